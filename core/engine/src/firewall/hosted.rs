//! Traffic in which a host runs the tools. Text has been read by the time that it shows, and a
//! call can be stopped only where the user's approval passes through the page.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::hold::Item;
use super::journal::{Outcome, Report};
use super::visit::Visit;
use crate::event::{Call, Channel, Operation, Part, Statement, Subject, Ticket};
use crate::examine::Matter;
use crate::finding::Severity;
use crate::happening::{Happening, ToolCall};
use crate::inspect::passage::excerpt;
use crate::policy::{Action, Policy};
use crate::rules::choice::STANDING_APPROVAL;
use crate::rules::flow::SECRET;
use crate::{Millis, digest};

const MAX_CALLS: usize = 64;
const MAX_UNPROTECTED: usize = 500;
/// A warning that was drawn less long before the click cannot have been read.
const READING_TIME: Millis = 1500;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    /// It was first seen in a chat's history.
    Past,
    /// The host may ask about it, or just run it.
    Proposed,
    Answered,
    /// The page runs it, and it has been judged there.
    Dispatched,
}

#[derive(Clone, Serialize, Deserialize)]
struct HostedCall {
    /// Fingerprints of its id, and of the ids of the questions about it.
    ids: Vec<u64>,
    ticket: Ticket,
    server: String,
    operation: Operation,
    stage: Stage,
    action: Action,
    report: Option<Report>,
    step: String,
}

/// The latest calls that hosts have shown, the newest first.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct HostedCalls(VecDeque<HostedCall>);

impl Visit<'_> {
    /// `can_wait` says whether the page is holding the traffic back for a verdict.
    pub(super) fn follow(&mut self, happenings: &[Happening], is_past: bool, can_wait: bool) {
        for happening in happenings {
            let chats = &mut self.tab.chats;
            match happening {
                Happening::NewChat => chats.begin(),
                Happening::In { chat, whole } => chats.enter(chat, *whole, &self.siblings),
                Happening::AlsoKnownAs(id) => chats.alias(id),
                Happening::Turn(history) if chats.is_aside(history) => {}
                Happening::Turn(history) => {
                    chats.follow(history, &self.siblings);
                    self.follow(history, true, false);
                }
                Happening::Past(history) => self.follow(history, true, false),
                Happening::User(words) => chats.current.conversation.hear(words, &self.tab.catalog),
                Happening::Attachment(text) => chats.current.conversation.attach(text),
                Happening::Reply => {}
                Happening::Tools { server, tools } => self.definitions(&excerpt(server), tools),
                Happening::Instructions { server, text } => self.read(
                    &excerpt(server),
                    vec![(Subject::Instructions, &text.as_str().into())],
                    None,
                ),
                Happening::Ask { call, approval } => self.asked(call, approval),
                Happening::Answer { id, approved, standing } => {
                    self.answered(id, *approved, *standing, can_wait);
                }
                Happening::Dispatch(call) if can_wait => self.dispatched(call),
                Happening::Call(call) | Happening::Dispatch(call) => self.proposed(call, is_past),
                Happening::Result { call, result } => self.returned(call, result),
                Happening::AlwaysAllowed(tools) => {
                    self.tab.always_allowed = tools
                        .iter()
                        .take(MAX_UNPROTECTED)
                        .map(|(server, tool)| (excerpt(server), excerpt(tool)))
                        .collect();
                    self.has_news = true;
                }
            }
        }
    }

    fn definitions(&mut self, server: &str, tools: &[Value]) {
        let name =
            |tool: &Value| tool.get("name").and_then(Value::as_str).unwrap_or_default().to_owned();
        if !tools.is_empty() {
            self.read(
                server,
                tools.iter().map(|tool| (Subject::Tool(name(tool)), tool)).collect(),
                None,
            );
        }
    }

    fn read(&mut self, server: &str, values: Vec<(Subject, &Value)>, ticket: Option<Ticket>) {
        self.meet(server);
        let statements: Vec<_> = values
            .into_iter()
            .map(|(subject, value)| Statement {
                subject,
                part: Part { path: String::new(), value },
            })
            .collect();
        for (matter, statement) in
            self.examiner(server).statements(&statements, ticket).iter().zip(&statements)
        {
            let outcome = match matter.action {
                Action::Pass | Action::Refuse => Outcome::Noted,
                Action::Warn => Outcome::Warned,
                Action::Hold => Outcome::AlreadyRead,
            };
            self.record(server, matter, Some(statement.part.value), outcome);
        }
    }

    fn find(&mut self, id: &str) -> Option<&mut HostedCall> {
        let id = self.tab.key.print(id);
        self.tab.hosted.0.iter_mut().find(|call| call.ids.contains(&id))
    }

    /// Judges a call, and puts it in the table in place of an earlier version.
    fn judge(&mut self, call: &ToolCall, stage: Stage) -> (HostedCall, Matter) {
        let earlier = self.find(&call.id).cloned();
        let (server, name) = match (&call.server, &earlier) {
            // An edited call keeps its tool.
            (None, Some(earlier)) if call.name.is_empty() => {
                (earlier.server.clone(), earlier.operation.name.clone())
            }
            (Some(server), _) => (excerpt(server), excerpt(&call.name)),
            (None, _) => {
                let (server, name) =
                    self.tab.catalog.resolve(&call.name).unwrap_or((&self.place.site, &call.name));
                (server.to_owned(), excerpt(name))
            }
        };
        let id = self.tab.key.print(&call.id);
        let (operation, ticket) = (Operation { channel: Channel::Tool, name }, Ticket(id));
        let payload = vec![Part { path: "/params/arguments".to_owned(), value: &call.arguments }];
        let matter = self.examiner(&server).call(&Call {
            operation: operation.clone(),
            payload,
            ticket: Some(ticket),
        });
        let report = Report::new(&server, &matter, Outcome::Proposed, self.now);
        let (ids, step) = earlier.map_or((vec![id], String::new()), |it| (it.ids, it.step));
        self.tab.hosted.0.retain(|it| it.ticket != ticket);
        (
            HostedCall {
                ids,
                ticket,
                server,
                operation,
                stage,
                action: matter.action,
                report,
                step,
            },
            matter,
        )
    }

    fn keep(&mut self, call: HostedCall) {
        self.tab.hosted.0.push_front(call);
        self.tab.hosted.0.truncate(MAX_CALLS);
    }

    fn proposed(&mut self, call: &ToolCall, is_past: bool) {
        let is_done = self
            .find(&call.id)
            .is_some_and(|it| matches!(it.stage, Stage::Answered | Stage::Dispatched));
        let conversation = &mut self.tab.chats.current.conversation;
        if !conversation.is_news(&digest::of(json!([call.id, call.arguments]))) || is_done {
            return;
        }
        // The page's own MCP traffic has shown this call and its result already.
        let name =
            self.tab.catalog.resolve(&call.name).map_or(call.name.as_str(), |(_, name)| name);
        if is_past && conversation.has_made_call(name, &call.arguments) {
            conversation.is_news(&call.id);
            return;
        }
        let (mut hosted, matter) =
            self.judge(call, if is_past { Stage::Past } else { Stage::Proposed });
        if !is_past {
            self.meet(&hosted.server);
            let outcome =
                if matter.action == Action::Pass { Outcome::Noted } else { Outcome::Proposed };
            hosted.step = self.record(&hosted.server, &matter, Some(&call.arguments), outcome).0;
        }
        self.keep(hosted);
    }

    fn asked(&mut self, call: &str, approval: &str) {
        let approval = self.tab.key.print(approval);
        let Some(call) = self.find(call) else { return };
        if !call.ids.contains(&approval) && call.ids.len() < MAX_CALLS {
            call.ids.push(approval);
        }
        // A question that is still open when a chat is reloaded gets its warning too.
        if call.stage == Stage::Past {
            call.stage = Stage::Proposed;
            if let Some(report) = call.report.clone().filter(|_| call.action > Action::Pass) {
                self.tab.journal.add(report);
                self.has_news = true;
            }
        }
    }

    fn dispatched(&mut self, call: &ToolCall) {
        let (hosted, matter) = self.judge(call, Stage::Dispatched);
        self.meet(&hosted.server);
        // The host has announced the same call under an id of its own, and that was only a copy.
        let copies = self
            .tab
            .hosted
            .0
            .iter_mut()
            .filter(|it| it.stage == Stage::Proposed && it.operation == hosted.operation);
        copies.for_each(|copy| copy.stage = Stage::Dispatched);
        self.weigh(&hosted.server, matter, Some(&call.arguments), (0, call.id.clone()));
        self.keep(hosted);
    }

    fn answered(&mut self, id: &str, approved: bool, standing: bool, can_wait: bool) {
        let Some(call) = self.find(id) else { return };
        call.stage = Stage::Answered;
        let call = call.clone();
        if !approved {
            return self.conclude(&call, Outcome::Declined);
        }
        if standing && can_wait && self.examiner(&call.server).abilities(&call.operation).way_out {
            let finding =
                STANDING_APPROVAL.finding(Severity::Danger, "", call.operation.name.clone(), None);
            let policy = Policy { stance: self.stance, server: &call.server };
            let matter = Matter::new(
                Subject::Call(call.operation.clone()),
                "",
                vec![finding],
                policy,
                || json!([STANDING_APPROVAL.id, call.operation]),
            );
            self.weigh(&call.server, matter, None, (0, id.to_owned()));
        }
        let Some(mut report) = call.report.clone().filter(|_| call.action > Action::Pass) else {
            return;
        };

        let logged = self.tab.journal.get_mut(&report.id).map(|it| (it.outcome, it.drawn_at));
        let was_in_view = logged
            .and_then(|(_, drawn_at)| drawn_at)
            .is_some_and(|at| at + READING_TIME <= self.now);
        let has_secret = report.findings.iter().any(|finding| finding.rule == SECRET.id);
        let outcome = match (call.action, self.tab.chats.current.answers.get(&report.id)) {
            _ if !can_wait => Outcome::Allowed,
            (Action::Refuse, _) => Outcome::Refused,
            (Action::Hold, _)
                if logged.is_some_and(|(outcome, _)| outcome == Outcome::RetryAllowed) =>
            {
                Outcome::Allowed
            }
            (Action::Hold, Some(false)) => Outcome::StoppedAgain,
            (Action::Hold, None) if has_secret || !was_in_view => Outcome::Waiting,
            _ => Outcome::Allowed,
        };
        self.conclude(&call, outcome);
        report.set_outcome(outcome);
        let (question, path) = (self.question(report), id.to_owned());
        self.items.push(Item {
            question,
            step: call.step,
            message: 0,
            path,
            advice: None,
            stripped: Vec::new(),
            removable: Vec::new(),
        });
    }

    fn conclude(&mut self, call: &HostedCall, outcome: Outcome) {
        self.tab.timeline.settle(&call.step, outcome);
        let Some(report) = call.report.as_ref().filter(|_| call.action > Action::Pass) else {
            return;
        };
        if self.tab.journal.get_mut(&report.id).is_none() {
            self.tab.journal.add(report.clone());
        }
        self.tab
            .journal
            .get_mut(&report.id)
            .into_iter()
            .for_each(|logged| logged.set_outcome(outcome));
        self.has_news = true;
    }

    fn returned(&mut self, id: &str, result: &Value) {
        let call = self.find(id).cloned();
        let piece = if id.is_empty() { &digest::of(result.clone()) } else { id };
        if !self.tab.chats.current.conversation.is_news(piece) {
            return;
        }
        let Some(call) = call else {
            // Nothing is known of the tool, so its result counts as private and as an outsider's.
            let operation = Operation { channel: Channel::Resource, name: "unknown".to_owned() };
            return self.read(
                &self.place.site.clone(),
                vec![(Subject::Result(operation), result)],
                None,
            );
        };
        if call.stage == Stage::Proposed && call.action > Action::Pass {
            self.conclude(&call, Outcome::AlreadyRan);
        }
        self.read(&call.server, vec![(Subject::Result(call.operation), result)], Some(call.ticket));
    }
}
