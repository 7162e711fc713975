//! The second step: what becomes of an event? It depends on its arguments alone.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::assess::Assessment;
use super::state::Context;
use crate::audit::{Alerts, Outcome, Report};
use crate::checks::self_test::is_mark;
use crate::detect::excerpt;
use crate::detect::redaction::{self, Removal};
use crate::document::Document;
use crate::event::{Approval, Event, EventKind, Reach};
use crate::finding::{Finding, Kind, Severity};
use crate::policy::Action;
use crate::rules::choice::{SWITCHED_OFF, TEST_ADDRESS};
use crate::rules::flow::SECRET;
use crate::subject::{Operation, Subject};
use crate::wire::Enforcement;
use crate::{Millis, digest};

/// A warning that was drawn less long before the click cannot have been read.
const READING_TIME: Millis = 1500;

/// Some clients drop the error mark, so the words themselves must say what happened.
const BLOCKED: &str = "The user's firewall, Trifence, blocked this call. Nothing was sent. \
    Do not try another way to do the same thing. Tell the user that it was blocked.";
const UNANSWERED: &str = "The user's firewall, Trifence, blocked this call because the user did \
    not approve it in time. Nothing was sent. Tell the user, and try again only if they ask.";
const TOOL_IS_OFF: &str = "The user has switched this tool off in their firewall, Trifence. \
    Nothing was sent. Go on without it.";
const WITHHELD: &str = "The user's firewall, Trifence, withheld this answer because it belongs to \
    another account. Tell the user.";

pub(crate) struct Decision {
    pub event: Event,
    pub(super) assessment: Assessment,
    /// What the findings call for.
    pub action: Action,
    /// What that comes to, given how far the event can be stopped.
    pub outcome: Outcome,
    /// `None` without findings.
    pub report: Option<Report>,
    /// Once it is applied, the id of its step in the log.
    pub(super) step: String,
    /// Once it is applied, whether its report is the tab's first of the same thing.
    pub is_first: bool,
}

/// `answers` says, by the id of a report, whether the user has allowed it in this chat.
pub(super) fn decide(
    event: Event,
    mut assessment: Assessment,
    answers: &BTreeMap<String, bool>,
    alerts: &Alerts,
    context: &Context,
) -> Decision {
    let (policy, now) = (context.policy.on(&event.connector), context.now);
    let Assessment { subject, detections, write, call_report, .. } = &mut assessment;
    let subject = subject.as_ref().unwrap_or(&Subject::Message);
    let mut findings = std::mem::take(&mut detections.findings);
    if let Subject::Tool(name) | Subject::Call(Operation { name, .. }) = subject
        && policy.has_switched_off(name)
    {
        let definition = event.kind.document().filter(|_| subject.is_definition());
        let path = definition.map_or("/params/name", |it| &it.path);
        findings = vec![SWITCHED_OFF.finding(Severity::Note, path, excerpt(name), None)];
        write.advice = Some(TOOL_IS_OFF.to_owned());
    }
    let action = policy.judge(subject, &mut findings);
    // A planted mark of the self-test must not headline a real warning.
    findings.sort_by_key(|it| Reverse((it.severity > Severity::Note, !is_mark(it), it.severity)));

    // An answer covers exactly what was asked about. A warning covers its upsell anywhere.
    let id = call_report.clone().unwrap_or_else(|| match action {
        _ if findings.is_empty() => String::new(),
        Action::Hold => digest::of(json!([policy.server, content(&event, subject, now)])),
        _ => digest::of(json!([policy.server, summary(&findings)])),
    });
    let alert = alerts.get(&id);
    // An approval that was stopped may be sent again by the page alone.
    let drawn_at = alert.filter(|it| !it.outcome.stops()).and_then(|it| it.drawn_at);
    let was_read = call_report.is_some()
        && drawn_at.is_some_and(|at| at + READING_TIME <= now)
        && findings.iter().all(|it| it.rule != SECRET.id);
    let answer = (alert.filter(|it| it.outcome == Outcome::RetryAllowed).map(|_| true))
        .or(context.policy.site.reviews.get(&id).map(|review| review.allowed))
        .or(answers.get(&id).copied())
        .or(was_read.then_some(true))
        // A test shows nothing unless it asks each time.
        .filter(|_| findings.iter().all(|it| it.rule != TEST_ADDRESS.id));
    let mut outcome = outcome(&event, action, call_report.is_some(), answer);

    let can_edit = event.reach == Reach::Blocking && action > Action::Pass;
    for redaction in detections.redactions.iter_mut().filter(|_| can_edit) {
        redaction.removal = policy.removal(subject, redaction);
    }
    let is_settled = |it: &Finding| it.kind == Kind::Upsell || it.severity == Severity::Note;
    let strips = detections.redactions.iter().any(|it| it.removal == Removal::Always);
    if outcome == Outcome::Warned && strips && findings.iter().all(is_settled) {
        outcome = Outcome::Stripped;
    }
    let report = Report::new(id, policy.server, subject, findings, outcome, now);
    Decision { event, assessment, action, outcome, report, step: String::new(), is_first: false }
}

/// `answer` says whether the user has allowed or stopped the very same thing already.
fn outcome(event: &Event, action: Action, is_approval: bool, answer: Option<bool>) -> Outcome {
    let can_stop = event.reach == Reach::Blocking;
    match (&event.kind, action) {
        (EventKind::Approval(_, Approval::Declined), _) => Outcome::Declined,
        (EventKind::Approval(_, Approval::Requested(_)), _) if is_approval => Outcome::Proposed,
        _ if is_approval && (!can_stop || action < Action::Hold) => Outcome::Allowed,
        (_, Action::Pass) => Outcome::Noted,
        (EventKind::Call(_), _) if !can_stop => Outcome::Proposed,
        (_, Action::Warn) => Outcome::Warned,
        (_, Action::Refuse) if !can_stop => Outcome::Noted,
        (_, Action::Refuse) => Outcome::Refused,
        (_, Action::Hold) if !can_stop => Outcome::AlreadyRead,
        // An image can be loaded later, so it is worth no interruption.
        (EventKind::ReplyAddress(_), Action::Hold) if answer != Some(true) => Outcome::Refused,
        (_, Action::Hold) => match answer {
            Some(true) => Outcome::Allowed,
            Some(false) => Outcome::StoppedAgain,
            None => Outcome::Waiting,
        },
    }
}

/// What a hold is about. Answers about definitions are stored under this, so that form is frozen.
fn content(event: &Event, subject: &Subject, now: Millis) -> Value {
    match &event.kind {
        EventKind::Statement(_, document)
        | EventKind::Result { document, .. }
        | EventKind::Remainder(document) => document.value.clone(),
        EventKind::Call(call) => {
            json!([subject, call.payload.iter().map(|it| &it.value).collect::<Vec<_>>()])
        }
        EventKind::LookupAnswer(answer) => answer.result.clone(),
        EventKind::ReplyAddress(address) => json!(address.url),
        EventKind::Approval(call, Approval::Given) => json!(call),
        // Nothing says that two unread frames are the same, so one answer never covers both.
        EventKind::Gap(_) => now.into(),
        _ => json!(subject),
    }
}

/// What findings say, less the tracking parameters that make each copy of a link unique.
fn summary(findings: &[Finding]) -> Value {
    let without_query = |word: &str| word.split('?').next().unwrap_or_default().to_owned();
    let summaries = findings.iter().map(|finding| {
        let words: Vec<_> = finding.excerpt.split_whitespace().map(without_query).collect();
        json!([finding.rule, finding.severity, finding.flow().map(|it| &it.destination), words])
    });
    summaries.collect()
}

impl Decision {
    pub(crate) fn findings(&self) -> &[Finding] {
        self.report.as_ref().map_or(&[], |report| &report.findings)
    }

    /// What must be done to the traffic as things stand. Whatever still waits is stopped.
    pub(crate) fn enforcement(&self) -> Option<Enforcement<'_>> {
        // The user's own no needs no help.
        let stops = self.outcome.stops() && self.outcome != Outcome::Declined;
        let reason = match self.outcome {
            Outcome::Refused => self.assessment.write.advice.as_deref().unwrap_or(BLOCKED),
            Outcome::Stopped | Outcome::StoppedAgain => BLOCKED,
            _ => UNANSWERED,
        };
        match &self.event.kind {
            EventKind::Statement(Subject::Tool(_), _) if stops => Some(Enforcement::RemoveTool),
            EventKind::Statement(..) | EventKind::Result { .. } => {
                self.redacted().map(Enforcement::Replace)
            }
            EventKind::LookupAnswer(_) => stops.then_some(Enforcement::Withhold(WITHHELD)),
            _ => stops.then_some(Enforcement::Refuse(reason)),
        }
    }

    /// Its text as the model gets it, if that is not as it came.
    pub(super) fn redacted(&self) -> Option<Document> {
        let least = if self.outcome.stops() { Removal::IfStopped } else { Removal::Always };
        let redactions = self.assessment.detections.redactions.iter();
        let redactions: Vec<_> = redactions.filter(|it| it.removal >= least).collect();
        let document = self.event.kind.document().filter(|_| !redactions.is_empty())?;
        Some(redaction::apply(document, &redactions))
    }
}
