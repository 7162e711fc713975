//! Puts a decision on record, in the tab's alerts, its log and its inventory.

use super::decision::Decision;
use super::state::Context;
use crate::audit::{Extent, Outcome, Rendering, Step, lines_of};
use crate::checks::write::Write;
use crate::document::{Document, Failure};
use crate::event::{Approval, CallId, EventKind, Reach};
use crate::finding::Finding;
use crate::session::{Session, Stage, Turn};
use crate::subject::Subject;

pub(super) fn record(session: &mut Session, decision: &mut Decision, context: &Context) {
    let earlier = decision.report.as_ref().and_then(|it| session.alerts.get(&it.id));
    let earlier = earlier.map(|it| it.outcome);
    match &decision.event.kind {
        // An old call is no news to a user, and is just what whoever scans a recording looks for.
        EventKind::Call(_) if decision.event.reach == Reach::History && !context.is_offline => {
            return;
        }
        // Every further frame of a stream would say the same.
        EventKind::Gap(gap) if gap.shape().is_some() && earlier.is_some() => return,
        reply @ EventKind::Failure(call) => follow_up(session, reply, call, None),
        reply @ EventKind::Result { call: Some(id), document, .. } => {
            follow_up(session, reply, id, Some(document));
        }
        _ => {}
    }
    prove(session, &decision.event.kind, decision.findings(), decision.outcome);
    decision.is_first = earlier.is_none();
    // An approval is one more turn in the story of its call, and has no step of its own.
    let call = match &decision.event.kind {
        EventKind::Approval(id, step) if !matches!(step, Approval::Standing) => {
            session.calls.get(id)
        }
        _ => None,
    };
    let step = call.map(|it| it.step.clone());
    if let Some(report) = decision.report.as_ref().filter(|_| decision.is_first || step.is_none()) {
        session.alerts.raise(report.clone(), decision.chat);
        session.needs_redraw = true;
    }
    if let Some(step) = step.as_ref().filter(|_| decision.outcome != Outcome::Noted) {
        decision.step.clone_from(step);
        settle(session, decision, decision.outcome);
    } else if step.is_none() && !context.is_offline {
        decision.step = log(session, decision, earlier, context).unwrap_or_default();
    }
}

/// Gives another outcome to a decision that is on record.
pub(super) fn settle(session: &mut Session, decision: &mut Decision, outcome: Outcome) {
    decision.outcome = outcome;
    session.log.settle(outcome, |step| step.id == decision.step);
    if let Some(report) = &mut decision.report {
        report.set_outcome(outcome);
        session.alerts.settle(&report.id, outcome);
        session.needs_redraw = true;
    }
}

fn prove(session: &mut Session, event: &EventKind, findings: &[Finding], outcome: Outcome) {
    let Some(proof) = &mut session.proof else { return };
    let before = proof.clone();
    proof.note(event, findings, outcome);
    session.needs_redraw |= *proof != before;
}

/// What a reply shows of its call.
fn follow_up(session: &mut Session, reply: &EventKind, call: &CallId, result: Option<&Document>) {
    let Some(call) = session.calls.get(call) else { return };
    if let Some(report) = call.report.as_ref().filter(|_| call.stage == Stage::Proposed) {
        session.log.settle(Outcome::AlreadyRan, |step| step.id == call.step);
        session.alerts.settle(&report.id, Outcome::AlreadyRan);
        session
            .proof
            .iter_mut()
            .for_each(|it| it.note(reply, &report.findings, Outcome::AlreadyRan));
        session.needs_redraw = true;
    }
    // The result of any other call may well speak of an error that is not its own.
    let has_failed = |step: &Step| {
        result.is_none_or(|it| {
            it.is_error() || (!step.records.is_empty() && Failure::of(it).is_some())
        })
    };
    session
        .log
        .settle(Outcome::Failed, |it| it.id == call.step && !it.outcome.stops() && has_failed(it));
}

/// Returns the id of the step, if it is worth one. `earlier` is what became of it the last time.
fn log(
    session: &mut Session,
    decision: &Decision,
    earlier: Option<Outcome>,
    context: &Context,
) -> Option<String> {
    let Decision { event, assessment, report, outcome, .. } = decision;
    let (subject, redactions) = (assessment.subject.as_ref()?, &assessment.detections.redactions);
    if let Some((document, identity)) = event.kind.document().zip(decision.identity.as_ref()) {
        let (of, report) = ((&*event.connector, subject), report.as_ref().map_or("", |it| &it.id));
        let fresh = Rendering::default();
        let rendering = assessment.analysis.as_ref().filter(|_| redactions.is_empty());
        let rendering = rendering.map_or(&fresh, |it| &it.rendering);
        session.definitions.keep(of, (document, rendering), redactions, identity, report);
    }

    let is_exchange = matches!(subject, Subject::Call(_) | Subject::Result(_) | Subject::View);
    let is_read = matches!(subject, Subject::Lookup(what) if what.contains(':') || context.policy.site.reuse_answers);
    let is_repeat = subject.is_definition() && earlier == Some(*outcome);
    if !is_exchange && !is_read && (report.is_none() || is_repeat) {
        return None;
    }
    let mut step = Step::new(context.now, &event.connector, subject, *outcome, decision.findings());
    let Write { records, changes, unlisted, .. } = &assessment.write;
    (step.records, step.changes) = (records.clone(), changes.clone());
    step.unlisted = Some(*unlisted).filter(|it| *it > 0);
    step.chat = (!subject.is_definition()).then(|| session.chats.name_of_current(context.tab.tab));
    step.note_acts(&assessment.acts);
    if let EventKind::LookupAnswer(answer) = &event.kind {
        step.provenance = Some(answer.status);
    } else if let Some(document) = event.kind.document().filter(|_| is_exchange) {
        let conversation = Some(&session.chats.current.conversation);
        step.lines = lines_of(document, redactions, conversation, Extent::Start);
    }
    let id = session.log.add(context.tab.tab, step);
    if is_exchange {
        let report = report.as_ref().map(|it| it.id.clone());
        session.chats.current.transcript.add(Turn::Step { id: id.clone(), report });
    }
    Some(id)
}
