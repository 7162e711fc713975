//! The third step, and the only one that changes memory. What is true whatever the user answers is
//! kept here. The rest waits for its delivery.

use serde_json::json;

use super::assess::Update;
use super::decision::Decision;
use super::delivery::deliver;
use super::record;
use super::state::{Context, Memory, Shared};
use crate::audit::{Outcome, Report};
use crate::checks::write::Snapshots;
use crate::detect::excerpt;
use crate::event::{CallId, EventKind, Reach};
use crate::finding::{Kind, Severity};
use crate::profiles::Catalog;
use crate::rules::flow::FIRST_MOVE;
use crate::session::{Chat, OpenCall, Stage};
use crate::subject::Subject;

const MAX_ALWAYS_ALLOWED: usize = 500;

impl Memory<'_> {
    pub(super) fn apply(&mut self, decision: &mut Decision, context: &Context) {
        record::record(self.session, decision, context);
        self.note(decision, context);
        // A batch's next call may build on this one, so it cannot wait for the whole frame.
        let is_on_its_way =
            matches!(decision.event.kind, EventKind::Call(_)) && !decision.outcome.stops();
        if decision.event.reach != Reach::Blocking || is_on_its_way {
            deliver(self.session, decision);
        }
    }

    /// What is true whatever the user answers.
    fn note(&mut self, decision: &mut Decision, context: &Context) {
        let Decision { event, assessment, report, outcome, .. } = decision;
        let (server, session) = (&event.connector, &mut *self.session);
        let Shared { pins, ledger, reuse, analyses } = self.shared;
        let Chat { conversation, answers, transcript, .. } = &mut session.chats.current;
        if let Some(report) = report.as_ref().filter(|_| *outcome == Outcome::Allowed) {
            answers.use_retry(&report.id);
        }
        let is_connector = !matches!(assessment.update, Update::Nothing)
            || matches!(event.kind, EventKind::ToolList(_));
        if is_connector && session.catalog.connector(server).is_none() {
            session.needs_redraw = true;
            session.catalog.add(server);
        }
        match (&event.kind, &mut assessment.update) {
            (EventKind::UserMessage(words), _) => {
                let is_new = !conversation.has_seen_piece(words);
                conversation.add_user_message(words, &session.catalog);
                if is_new && !context.is_offline {
                    transcript.add_words(words, conversation);
                }
            }
            (EventKind::Attachment(text), _) => conversation.add_attachment(text),
            (EventKind::ToolList(names), _) => {
                session.catalog.fit_profiles(server, names);
                session.tool_owners.learn_names(server, names);
            }
            (EventKind::Statement(subject, _), Update::Statement(_, pin)) => {
                if let (Subject::Tool(name), Some(analysis)) = (subject, &assessment.analysis) {
                    session.catalog.add_tool(server, name, analysis.tool.clone());
                    session.tool_owners.learn_description(
                        server,
                        name,
                        analysis.description.clone(),
                    );
                    analyses.keep(analysis);
                }
                // Pins are stored on disk, so a private window only reads them.
                if let Some(pin) = pin.take().filter(|_| !context.tab.incognito) {
                    pins.set(server, subject, pin);
                }
                note_suspicion(&mut session.catalog, subject, report.as_ref());
            }
            (EventKind::Call(_), _) => self.open_call(decision),
            (EventKind::Approval(call, step), _) => session.calls.advance(call, step),
            (EventKind::AlwaysAllowed(tools), _) => {
                let kept = tools.iter().take(MAX_ALWAYS_ALLOWED);
                session.always_allowed = kept.map(|(id, it)| (excerpt(id), excerpt(it))).collect();
                session.needs_redraw = true;
            }
            (EventKind::Lookup(lookup), Update::Lookup(key)) => {
                session.calls.lookups.insert(lookup.id, key.clone());
            }
            (EventKind::LookupAnswer(answer), Update::Answer(key, record)) => {
                session.calls.lookups.remove(&answer.id);
                record.take().into_iter().for_each(|record| ledger.add(record));
                if report.is_some() && !key.is_call {
                    reuse.distrust(key);
                }
            }
            (EventKind::Invalidation(topic), _) => {
                ledger.outdate(server, topic.as_deref());
                reuse.drop_server(ledger, server, topic.as_deref());
            }
            (EventKind::ReplyAddress(address), _) => match (outcome, report) {
                (Outcome::Refused, _) if !context.tab.incognito => pins.withhold(server, address),
                (Outcome::Allowed, Some(report)) => {
                    answers.decided.insert(report.id.clone(), true);
                    pins.release(server, address);
                }
                _ => {}
            },
            (EventKind::SignOut, _) => {
                *session.snapshots = Snapshots::default();
                ledger.sign_out(&context.tab.account_scope());
                reuse.drop_site(ledger, &context.tab.account_scope());
            }
            (EventKind::Gap(gap), _) if !gap.is_outgoing() => conversation.assume_unseen_turns(),
            (EventKind::UnseenResult, _) => conversation.assume_unseen_turns(),
            (EventKind::Result { call: Some(call), .. }, _) => session.calls.note_result(call),
            (EventKind::Failure(call), _) => _ = session.calls.take_outlook(call),
            _ => {}
        }
    }

    fn open_call(&mut self, decision: &mut Decision) {
        let is_first_move = decision.findings().iter().any(|it| it.rule == FIRST_MOVE.id);
        let Decision { event, assessment, report, step, outcome, .. } = decision;
        let update = std::mem::take(&mut assessment.update);
        let (EventKind::Call(call), Update::Call(unsent)) = (&event.kind, update) else { return };
        let conversation = &mut self.session.chats.current.conversation;
        if is_first_move && !outcome.stops() {
            conversation.receivers.insert(event.connector.clone());
        }
        // Sent or not, it will come again in the chat's history, and is no news then.
        if let CallId::Request(_) = call.id {
            let none = json!({});
            conversation
                .note_call(&call.operation.name, call.arguments().map_or(&none, |it| &it.value));
        }
        self.session.calls.open(OpenCall {
            id: call.id.clone(),
            connector: event.connector.clone(),
            operation: call.operation.clone(),
            stage: match event.reach {
                Reach::History => Stage::Past,
                Reach::Warnings | Reach::Approvals => Stage::Proposed,
                Reach::Blocking => Stage::Decided,
            },
            report: report.clone().filter(|_| *outcome == Outcome::Proposed),
            step: step.clone(),
            unsent: Some(unsent),
            pending: None,
            outlook: assessment.write.outlook.take(),
            has_result: false,
        });
    }
}

/// A warning puts its own tool in doubt, and a danger the whole connector.
fn note_suspicion(catalog: &mut Catalog, subject: &Subject, report: Option<&Report>) {
    let Some(Report { server, findings, .. }) = report else { return };
    let grave = findings.iter().filter(|it| matches!(it.kind, Kind::Directive | Kind::Changed));
    match (grave.map(|finding| finding.severity).max(), subject) {
        (Some(Severity::Danger), _) if subject.is_definition() => catalog.suspect(server, None),
        (Some(Severity::Warning), Subject::Tool(name)) => catalog.suspect(server, Some(name)),
        _ => {}
    }
}
