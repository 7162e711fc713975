//! The third step, and the only one that changes memory.
//!
//! What is true whatever the user answers is kept at once. What the model reads, and what a call
//! leaves behind, is kept only when it has been delivered.

use std::collections::BTreeSet;

use serde_json::json;

use super::assess::Update;
use super::decide::Decision;
use super::record;
use super::state::{Context, Memory, Shared};
use crate::audit::Outcome;
use crate::checks::pins::Pins;
use crate::detect::passage::excerpt;
use crate::detect::{self, TextKind};
use crate::document::Document;
use crate::event::{Call, CallId, Event, EventKind, Gap, Reach};
use crate::finding::{CacheStatus, Kind, Severity};
use crate::policy::Action;
use crate::rules::flow::FIRST_MOVE;
use crate::session::Stage;
use crate::subject::{Sender, Subject};

const MAX_ALWAYS_ALLOWED: usize = 500;

impl Memory<'_> {
    pub(super) fn apply(&mut self, decision: &mut Decision, context: &Context) {
        record::record(self.session, decision, context);
        self.note_event(&decision.event, context);
        self.note_assessment(decision, context);
        // A batch's next call may build on this one, so it cannot wait for the whole frame.
        let is_on_its_way =
            matches!(decision.event.kind, EventKind::Call(_)) && !decision.outcome.stops();
        if decision.event.reach != Reach::Blocking || is_on_its_way {
            self.deliver(&[decision], context);
        }
    }

    /// Takes in the events of one frame, as their final outcomes let them through.
    pub(super) fn deliver(&mut self, decisions: &[&Decision], context: &Context) {
        let messages = |test: fn(&Decision) -> bool| -> BTreeSet<_> {
            decisions.iter().filter(|it| test(it)).map(|it| it.event.message).collect()
        };
        let withheld = messages(|it| {
            matches!(it.event.kind, EventKind::LookupAnswer(_)) && it.outcome.stops()
        });
        let flawed = messages(|it| it.action > Action::Pass);
        for decision in decisions.iter().filter(|it| !withheld.contains(&it.event.message)) {
            let Decision { event, action, outcome, .. } = decision;
            match (&event.kind, &decision.assessment.update) {
                (EventKind::Call(Call { id, .. }) | EventKind::Approval { call: id, .. }, _) => {
                    if outcome.stops() {
                        self.session.calls.stop(id);
                    } else if *outcome != Outcome::Proposed || *action < Action::Hold {
                        self.session.send(id);
                    }
                }
                (EventKind::Statement { subject: Subject::Tool(_), .. }, _) if outcome.stops() => {}
                (EventKind::Statement { document, .. } | EventKind::Result { document, .. }, _) => {
                    self.read(decision, document);
                }
                (EventKind::LookupAnswer(answer), Update::Answer(key, _)) => {
                    let is_clean = decision.report.is_none() && !flawed.contains(&event.message);
                    if is_clean
                        && context.policy.site.reuse_answers
                        && answer.status != CacheStatus::Memory
                    {
                        self.shared.reuse.keep(key, &answer.result, context.now);
                    }
                }
                _ => {}
            }
        }
    }

    /// What needs no assessment.
    fn note_event(&mut self, event: &Event, context: &Context) {
        let (server, session) = (&event.connector, &mut *self.session);
        let Shared { ledger, reuse, .. } = self.shared;
        let conversation = &mut session.chats.current.conversation;
        if event.kind.document().is_some()
            || matches!(event.kind, EventKind::Call(_) | EventKind::Lookup(_))
        {
            session.has_news |= session.catalog.connector(server).is_none();
            session.catalog.meet(server);
        }
        match &event.kind {
            EventKind::UserMessage(words) => conversation.add_user_message(words, &session.catalog),
            EventKind::Attachment(text) => conversation.add_attachment(text),
            EventKind::ToolList(names) => {
                session.has_news |= session.catalog.connector(server).is_none();
                session.catalog.fit_profiles(server, names);
                session.tool_owners.learn_names(server, names);
            }
            EventKind::Statement { subject: Subject::Tool(name), document } => {
                session.catalog.learn_tool(server, name, &document.value);
                session.tool_owners.learn_description(server, name, document);
            }
            // Sent or not, it will come again in the chat's history, and is no news then.
            EventKind::Call(call @ Call { id: CallId::Request(_), .. }) => {
                let none = json!({});
                conversation.note_call(
                    &call.operation.name,
                    call.arguments().map_or(&none, |it| &it.value),
                );
            }
            EventKind::ApprovalRequest { call, question } => {
                session.calls.alias(call, question);
                let reopened = session.calls.get_mut(call).filter(|it| it.stage == Stage::Past);
                reopened.into_iter().for_each(|it| it.stage = Stage::Proposed);
            }
            EventKind::Approval { call, .. } => {
                session.calls.get_mut(call).into_iter().for_each(|it| it.stage = Stage::Decided);
            }
            EventKind::AlwaysAllowed(tools) => {
                let kept = tools.iter().take(MAX_ALWAYS_ALLOWED);
                session.always_allowed =
                    kept.map(|(id, tool)| (excerpt(id), excerpt(tool))).collect();
                session.has_news = true;
            }
            EventKind::Invalidation(topic) => {
                topic.iter().for_each(|topic| ledger.outdate(server, topic));
                reuse.drop_server(ledger, server, topic.as_deref());
            }
            EventKind::SignOut => {
                ledger.sign_out(&context.tab.account_scope());
                reuse.drop_site(ledger, &context.tab.account_scope());
            }
            EventKind::Gap(
                Gap::PastLimits(Sender::Client) | Gap::Malformed(Sender::Client) | Gap::NotMcp,
            ) => {}
            EventKind::Gap(_) => conversation.assume_unseen_turns(),
            _ => {}
        }
    }

    /// What the assessment has learned of the connector, and what later events will need of it.
    fn note_assessment(&mut self, decision: &mut Decision, context: &Context) {
        let is_first_move = decision.findings().iter().any(|it| it.rule == FIRST_MOVE.id);
        let grave = decision
            .findings()
            .iter()
            .filter(|it| matches!(it.kind, Kind::Directive | Kind::Changed));
        let suspicion = grave.map(|finding| finding.severity).max();
        let Decision { event, assessment, report, step, action, outcome, .. } = decision;
        let (server, session, shared) = (&event.connector, &mut *self.session, &mut *self.shared);
        match (&event.kind, &mut assessment.update) {
            (EventKind::Call(call), update) => {
                if is_first_move && !outcome.stops() {
                    session.chats.current.conversation.receivers.insert(server.clone());
                }
                let Update::Call(unsent) = std::mem::take(update) else { return };
                let Some(open) = session.calls.open(call, server, event.reach) else { return };
                open.unsent = Some(unsent);
                open.report = report
                    .clone()
                    .filter(|_| *action > Action::Pass && *outcome == Outcome::Proposed);
                open.step.clone_from(step);
            }
            (EventKind::Statement { subject, .. }, Update::Statement(_, pin)) => {
                // Pins are stored on disk, so a private window only reads them.
                if let Some((key, pin)) =
                    Pins::key(subject).zip(pin.take()).filter(|_| !context.tab.incognito)
                {
                    shared.pins.set(server, &key, pin);
                }
                // A warning puts its own tool in doubt, and a danger the whole connector.
                match (suspicion, subject) {
                    (Some(Severity::Danger), _) if subject.is_definition() => {
                        session.catalog.suspect(server, None)
                    }
                    (Some(Severity::Warning), Subject::Tool(name)) => {
                        session.catalog.suspect(server, Some(name))
                    }
                    _ => {}
                }
            }
            (EventKind::Lookup(lookup), Update::Lookup(key, _)) => {
                shared.reuse.expire(key, context.now);
                session.calls.add_lookup(&lookup.id, key.clone());
            }
            (_, Update::Answer(key, record)) => {
                record.take().into_iter().for_each(|record| shared.ledger.add(record));
                report.iter().for_each(|_| shared.reuse.distrust(key));
            }
            _ => {}
        }
    }

    /// Takes in a text as the model gets it.
    fn read(&mut self, decision: &Decision, original: &Document) {
        let assessment = &decision.assessment;
        let (Update::Statement(kind, _) | Update::Result(kind, _)) = &assessment.update else {
            return;
        };
        let redacted = decision.redacted();
        let rescanned = redacted.as_ref().map(|document| detect::scan(document, *kind));
        let flagged = &rescanned.as_ref().unwrap_or(&assessment.detections).flagged;
        let (document, session) = (redacted.as_ref().unwrap_or(original), &mut *self.session);

        let Update::Result(_, pending) = &assessment.update else {
            return flagged.iter().for_each(|passage| session.catalog.learn_injection(passage));
        };
        if *kind == TextKind::Prompt || assessment.subject == Some(Subject::View) {
            session.catalog.learn_template(document);
        }
        let keeps_fields = session.catalog.has_updates(&decision.event.connector);
        let conversation = session.chats.conversation_mut(pending.conversation);
        conversation.read((**pending).clone(), document, flagged, keeps_fields);
    }
}
