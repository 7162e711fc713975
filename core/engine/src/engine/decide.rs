//! The second step: what becomes of an event? It depends on its arguments alone.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::analysis::content_id;
use super::assess::Assessment;
use super::decision::{DENIED, Decision, TOOL_IS_OFF};
use super::state::Context;
use crate::audit::{Alerts, Identity, Outcome, Report};
use crate::checks::self_test::is_mark;
use crate::detect::excerpt;
use crate::detect::redaction::Removal;
use crate::event::{Approval, Event, EventKind, Reach};
use crate::finding::{Finding, Kind, Severity};
use crate::lexicon::is_unspaced;
use crate::policy::{Action, Policy};
use crate::rules::choice::{SWITCHED_OFF, TEST_ADDRESS};
use crate::rules::flow::SECRET;
use crate::rules::is_denial;
use crate::session::{Answers, Chat};
use crate::subject::Subject;
use crate::{Millis, digest};

/// One pitch is told from another by this many letters of each of its first words.
const STEM: usize = 4;
const OPENING: usize = 24;

pub(super) fn decide(
    event: Event,
    mut assessment: Assessment,
    chat: &Chat,
    alerts: &Alerts,
    context: &Context,
) -> Decision {
    let (policy, answers, now) = (context.policy.on(&event.connector), &chat.answers, context.now);
    let Assessment { subject, detections, write, call_report, is_removed, analysis, .. } =
        &mut assessment;
    let subject = subject.as_ref().unwrap_or(&Subject::Message);
    let mut findings = std::mem::take(&mut detections.findings);
    let can_stop = event.reach == Reach::Blocking;
    let content_id = || match &*analysis {
        Some(known) => known.digest.clone(),
        None => content_id(policy.server, content(&event, subject, now)),
    };
    let identity = subject.is_definition().then(|| {
        let dangers = findings.iter().filter(|it| it.severity == Severity::Danger);
        Identity { digest: content_id(), dangers: dangers.map(|it| it.rule.clone()).collect() }
    });

    // The user knows what they have switched off, and every listing would tell them again.
    let is_off = can_stop && is_switched_off(subject, policy);
    let is_denied = findings.iter().any(|it| is_denial(&it.rule));
    if is_denied {
        // What else is wrong with a text does not matter if nobody will read it.
        let is_unread = can_stop && !matches!(subject, Subject::Call(_));
        findings.retain(|it| !is_unread || is_denial(&it.rule));
        write.advice = Some(DENIED.to_owned());
    } else if is_off && subject.is_definition() {
        findings.clear();
    } else if let Subject::Call(operation) = subject
        && (*is_removed || policy.has_switched_off(&operation.name))
    {
        let name = excerpt(&operation.name);
        findings = vec![SWITCHED_OFF.finding(Severity::Note, "/params/name", name, None)];
        write.advice = Some(TOOL_IS_OFF.to_owned());
    }
    // Nothing that quietens Trifence brings back what the user has removed.
    let was_removed = can_stop
        && identity
            .as_ref()
            .is_some_and(|it| earlier_answer(&it.digest, policy, answers) == Some(false));
    let action = match (is_off || is_denied, was_removed) {
        (true, _) => Action::Refuse,
        (_, true) => Action::Hold,
        _ => policy.judge(subject, &mut findings, &answers.grants),
    };
    // A planted mark of the self-test must not headline a real warning.
    findings.sort_by_key(|it| {
        Reverse((is_denial(&it.rule), it.severity > Severity::Note, !is_mark(it), it.severity))
    });

    // An answer covers exactly what was asked about. A warning covers its upsell anywhere.
    let id = call_report.clone().unwrap_or_else(|| match action {
        Action::Hold => content_id(),
        _ if findings.is_empty() => String::new(),
        _ => digest::of(json!([policy.server, summary(subject, &findings)])),
    });
    // An approval that was stopped may be sent again by the page alone.
    let was_read = call_report.is_some()
        && alerts.get(&id).is_some_and(|it| !it.outcome.stops() && it.was_read(now))
        && findings.iter().all(|it| it.rule != SECRET.id);
    let answer = (answers.may_retry(&id, now).then_some(true))
        .or(earlier_answer(&id, policy, answers))
        .or(was_read.then_some(true))
        // A test shows nothing unless it asks each time.
        .filter(|_| findings.iter().all(|it| it.rule != TEST_ADDRESS.id));
    let mut outcome = outcome(&event, action, call_report.is_some(), answer);

    for redaction in detections.redactions.iter_mut().filter(|_| can_stop) {
        redaction.removal = match policy.removal(subject, redaction) {
            Removal::Never if was_removed && redaction.severity == Severity::Danger => {
                Removal::IfStopped
            }
            removal => removal,
        };
    }
    let is_settled = |it: &Finding| it.kind == Kind::Upsell || it.severity == Severity::Note;
    let strips = detections.redactions.iter().any(|it| it.removal == Removal::Always);
    if matches!(outcome, Outcome::Warned | Outcome::Noted)
        && strips
        && findings.iter().all(is_settled)
    {
        outcome = Outcome::Stripped;
    }
    let report = Report::new(id, policy.server, subject, findings, outcome, now);
    let (chat, step) = (chat.conversation.serial, String::new());
    Decision { event, assessment, action, outcome, report, identity, chat, step, is_first: false }
}

fn is_switched_off(subject: &Subject, policy: Policy) -> bool {
    match subject {
        Subject::Tool(name) => policy.has_switched_off(name),
        _ => subject.is_definition() && policy.has_switched_off(""),
    }
}

/// Whether the user has allowed or stopped what has this id.
fn earlier_answer(id: &str, policy: Policy, answers: &Answers) -> Option<bool> {
    let review = policy.effective.site.reviews.get(id).map(|it| it.allowed);
    review.or(answers.decided.get(id).copied())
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
        (_, Action::Hold | Action::Refuse) if !can_stop => Outcome::AlreadyRead,
        (_, Action::Refuse) => Outcome::Refused,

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

/// What findings say, less what makes each copy of a pitch unique: its counts, and the tracking
/// parameters of its links. A change belongs to one definition.
fn summary(subject: &Subject, findings: &[Finding]) -> Value {
    let summaries = findings.iter().map(|finding| {
        let words = finding.excerpt.split_whitespace().filter_map(|it| it.split('?').next());
        let words: Vec<_> = match finding.kind {
            Kind::Upsell => words.map(without_counts).take(OPENING).collect(),
            _ => words.map(str::to_owned).collect(),
        };
        let to = finding.flow().map(|it| &it.destination);
        let of = (finding.kind == Kind::Changed).then_some(subject);
        json!([finding.rule, finding.severity, to, of, words])
    });
    summaries.collect()
}

/// "2 searches" and "1 search" are the same.
fn without_counts(word: &str) -> String {
    let is_one_word = !word.contains("://") && !word.contains(is_unspaced);
    let letters = word.chars().filter(|it| it.is_alphabetic());
    letters.take(if is_one_word { STEM } else { usize::MAX }).collect()
}
