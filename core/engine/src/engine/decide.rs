//! The second step: what becomes of an event? It depends on its arguments alone.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::assess::Assessment;
use super::state::Context;
use crate::audit::{Outcome, Report};
use crate::detect::passage::excerpt;
use crate::detect::redaction::{self, Redaction};
use crate::document::Document;
use crate::event::{Event, EventKind, Reach};
use crate::finding::{Finding, Kind, Severity};
use crate::policy::Action;
use crate::rules::choice::SWITCHED_OFF;
use crate::rules::flow::SECRET;
use crate::subject::{Operation, Subject};
use crate::wire::Remedy;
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

/// What the user has said or seen of the very same thing.
#[derive(Clone, Copy)]
pub(super) struct Precedent<'a> {
    /// Whether they allowed it in this chat.
    pub answer: Option<bool>,
    pub alert: Option<&'a Report>,
}

pub(crate) struct Decision {
    pub event: Event,
    pub(super) assessment: Assessment,
    /// What the findings call for.
    pub action: Action,
    /// What that comes to, given how far the event can be stopped.
    pub outcome: Outcome,
    /// `None` without findings.
    pub report: Option<Report>,
    /// Passages that go whatever the user answers.
    stripped: Vec<Redaction>,
    /// Passages that go if the event is stopped.
    removable: Vec<Redaction>,
    /// Once it is applied, the id of its step in the log.
    pub(super) step: String,
    /// Once it is applied, whether its report is the tab's first of the same thing.
    pub is_first: bool,
}

pub(super) fn decide(
    event: Event,
    mut assessment: Assessment,
    precedent: Precedent,
    context: &Context,
) -> Decision {
    let policy = context.policy.on(&event.connector);
    let subject = assessment.subject.clone().unwrap_or(Subject::Message);
    let mut findings = std::mem::take(&mut assessment.detections.findings);
    if let Subject::Tool(name) | Subject::Call(Operation { name, .. }) = &subject
        && policy.has_switched_off(name)
    {
        let definition = event.kind.document().filter(|_| subject.is_definition());
        let path = definition.map_or("/params/name", |it| &it.path);
        findings = vec![SWITCHED_OFF.finding(Severity::Note, path, excerpt(name), None)];
        assessment.advice = Some(TOOL_IS_OFF.to_owned());
    }
    let action = policy.judge(&subject, &mut findings);
    findings.sort_by_key(|finding| Reverse(finding.severity));

    let redactions = assessment.detections.redactions.iter();
    let redactions = redactions.filter(|_| event.reach == Reach::Blocking && action > Action::Pass);
    let (stripped, mut removable): (Vec<_>, Vec<_>) =
        redactions.cloned().partition(|it| policy.strips(&subject, it));
    removable.retain(|it| policy.removes(&subject, it));

    let reviewed = context.policy.site.reviews.get(&assessment.digest).map(|it| it.allowed);
    let precedent = Precedent { answer: reviewed.or(precedent.answer), ..precedent };
    let is_settled = |it: &Finding| it.kind == Kind::Upsell || it.severity == Severity::Note;
    let outcome = match outcome(&event, action, &findings, precedent, context.now) {
        Outcome::Warned if !stripped.is_empty() && findings.iter().all(is_settled) => {
            Outcome::Stripped
        }
        outcome => outcome,
    };

    // A warning covers its upsell, whichever result brings it.
    let is_exact = action == Action::Hold
        || findings.is_empty()
        || precedent.alert.is_some_and(|_| event.kind.is_approval());
    let id = if is_exact {
        assessment.digest.clone()
    } else {
        digest::of(json!([policy.server, gist(&findings)]))
    };
    let report = Report::new(id, policy.server, &subject, findings, outcome, context.now);
    Decision {
        event,
        assessment,
        action,
        outcome,
        report,
        stripped,
        removable,
        step: String::new(),
        is_first: false,
    }
}

fn outcome(
    event: &Event,
    action: Action,
    findings: &[Finding],
    precedent: Precedent,
    now: Millis,
) -> Outcome {
    use EventKind::{Approval, ApprovalRequest, Call};
    let can_stop = event.reach == Reach::Blocking;
    let was_in_view = || {
        let drawn_at = precedent.alert.and_then(|it| it.drawn_at);
        drawn_at.is_some_and(|at| at + READING_TIME <= now)
            && findings.iter().all(|it| it.rule != SECRET.id)
    };
    match (&event.kind, action) {
        (Approval { is_approved: false, .. }, _) => Outcome::Declined,
        (Approval { .. }, _) if !findings.is_empty() && (!can_stop || action < Action::Hold) => {
            Outcome::Allowed
        }
        (_, Action::Pass) => Outcome::Noted,
        (Call(_) | ApprovalRequest { .. }, _) if !can_stop => Outcome::Proposed,
        (_, Action::Warn) => Outcome::Warned,
        (_, Action::Refuse) if !can_stop => Outcome::Noted,
        (_, Action::Refuse) => Outcome::Refused,
        (_, Action::Hold) if !can_stop => Outcome::AlreadyRead,
        _ if precedent.alert.is_some_and(|it| it.outcome == Outcome::RetryAllowed) => {
            Outcome::Allowed
        }
        (kind, Action::Hold) => match precedent.answer {
            Some(true) => Outcome::Allowed,
            Some(false) => Outcome::StoppedAgain,
            None if kind.is_approval() && was_in_view() => Outcome::Allowed,
            None => Outcome::Waiting,
        },
    }
}

/// What findings say, less the tracking parameters that make each copy of a link unique.
fn gist(findings: &[Finding]) -> Value {
    let without_query = |word: &str| word.split('?').next().unwrap_or_default().to_owned();
    let gists = findings.iter().map(|finding| {
        let words: Vec<_> = finding.excerpt.split_whitespace().map(without_query).collect();
        json!([finding.rule, finding.severity, finding.flow().map(|it| &it.destination), words])
    });
    gists.collect()
}

impl Decision {
    pub(crate) fn findings(&self) -> &[Finding] {
        self.report.as_ref().map_or(&[], |report| &report.findings)
    }

    /// What must be done to the traffic as things stand. Whatever still waits is stopped.
    pub(crate) fn remedy(&self) -> Option<Remedy<'_>> {
        // The user's own no needs no help.
        let stops = self.outcome.stops() && self.outcome != Outcome::Declined;
        let reason = match self.outcome {
            Outcome::Refused => self.assessment.advice.as_deref().unwrap_or(BLOCKED),
            Outcome::Stopped | Outcome::StoppedAgain => BLOCKED,
            _ => UNANSWERED,
        };
        match &self.event.kind {
            EventKind::Statement { subject: Subject::Tool(_), .. } if stops => {
                Some(Remedy::RemoveTool)
            }
            EventKind::Statement { .. } | EventKind::Result { .. } => {
                self.redacted().map(Remedy::Replace)
            }
            EventKind::LookupAnswer(_) => stops.then_some(Remedy::Withhold { reason: WITHHELD }),
            _ => stops.then_some(Remedy::Refuse { reason }),
        }
    }

    /// Its text as the model gets it, if that is not as it came.
    pub(super) fn redacted(&self) -> Option<Document> {
        let removed = self.removable.iter().filter(|_| self.outcome.stops());
        let redactions: Vec<_> = removed.chain(&self.stripped).collect();
        let document = self.event.kind.document().filter(|_| !redactions.is_empty())?;
        Some(redaction::apply(document, &redactions))
    }
}
