//! What enters a chat's memory only once it is delivered: a call that is sent, a text that is read.

use std::collections::BTreeSet;

use super::assess::Update;
use super::decision::Decision;
use crate::audit::Outcome;
use crate::detect::{self, TextKind};
use crate::document::Document;
use crate::event::{Approval, EventKind, Reach};
use crate::policy::Action;
use crate::session::Session;
use crate::subject::Subject;

/// Takes in the events of a frame that have waited for it, unless their message is withheld.
pub(super) fn deliver_frame(session: &mut Session, decisions: &[Decision]) {
    let answers = decisions.iter().filter(|it| matches!(it.event.kind, EventKind::LookupAnswer(_)));
    let withheld: BTreeSet<_> =
        answers.filter(|it| it.outcome.stops()).map(|it| it.event.message).collect();
    let waited = decisions.iter().filter(|it| it.event.reach == Reach::Blocking);
    waited.filter(|it| !withheld.contains(&it.event.message)).for_each(|it| deliver(session, it));
}

/// Takes in an event, as far as its outcome lets it through.
pub(super) fn deliver(session: &mut Session, decision: &Decision) {
    let Decision { event, action, outcome, .. } = decision;
    match (&event.kind, event.kind.call()) {
        (EventKind::Approval(_, Approval::Requested(_) | Approval::Standing), _) => {}
        (_, Some(_)) if *outcome == Outcome::Proposed && *action >= Action::Hold => {}
        (_, Some(call)) if outcome.stops() => session.calls.stop(call),
        (_, Some(call)) => session.send(call),
        (EventKind::Statement(Subject::Tool(_), _), _) if outcome.stops() => {}
        _ if decision.is_shut_out() => {}
        (kind, None) => kind.document().into_iter().for_each(|it| read(session, decision, it)),
    }
}

/// Takes in a text as the model gets it.
fn read(session: &mut Session, decision: &Decision, original: &Document) {
    let assessment = &decision.assessment;
    let (Update::Statement(kind, _) | Update::Result(kind, _)) = &assessment.update else {
        return;
    };
    let redacted = decision.redacted();
    let context = match &assessment.update {
        Update::Result(_, pending) => session.chats.current.conversation.context_of(pending, *kind),
        _ => (*kind).into(),
    };
    let rescanned = redacted.as_ref().map(|document| detect::scan(document, context));
    let flagged = &rescanned.as_ref().unwrap_or(&assessment.detections).flagged;
    let document = redacted.as_ref().unwrap_or(original);

    let Update::Result(_, pending) = &assessment.update else {
        return flagged.iter().for_each(|passage| session.catalog.learn_injection(passage));
    };
    let is_view = assessment.subject == Some(Subject::View);
    if *kind == TextKind::Prompt || is_view {
        session.catalog.learn_template(document);
    }
    // An App makes calls itself, and knows what it wrote even if the model never reads it.
    if is_view {
        assessment.detections.flagged.iter().for_each(|it| session.catalog.learn_injection(it));
    }
    let conversation = session.chats.conversation_mut(pending.conversation);
    conversation.read((**pending).clone(), document, flagged);
    if let EventKind::Result { call: Some(call), .. } = &decision.event.kind
        && let Some(outlook) = session.calls.take_outlook(call)
    {
        let belied = session.snapshots.learn(&conversation.key, outlook, original);
        if let Some(call) = session.calls.get(call).filter(|_| !belied.is_empty()) {
            session.log.doubt(&call.step, &belied);
        }
    }
}
