//! The one path from an event to a verdict, shared by the browser and the command line.

mod frames;
mod matter;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::checks::cache::reuse::Reuse;
use crate::checks::cache::{Asked, Ledger};
use crate::checks::neighbours::Neighbours;
use crate::checks::pins::Pins;
use crate::checks::{change, flow, write};
use crate::event::{Call, Channel, Operation, Part, Statement, Subject, Ticket};
use crate::finding::{Finding, Kind, Severity, Source};
use crate::inspect::passage::excerpt;
use crate::inspect::{self, Genre, Scan};
use crate::policy::{Mode, Policy};
use crate::profiles::Catalog;
use crate::profiles::{self, Abilities, connector};
use crate::rules::choice::SWITCHED_OFF;
use crate::rules::flow::FIRST_MOVE;
use crate::taint::HashKey;
use crate::taint::{Conversation, Pending};
use crate::wire::requests::Requests;
pub(crate) use frames::{Examined, Transit};
pub(crate) use matter::Matter;

/// A result whose call is forgotten is judged by its tool alone.
const MAX_PENDING: usize = 256;

/// What a whole browser knows.
pub(crate) struct Commons {
    pub pins: Pins,
    pub ledger: Ledger,
    pub reuse: Reuse,
}

/// What one client knows of its connections.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Desk {
    pub requests: Requests,
    neighbours: Neighbours,
    /// What each recent call means for its result.
    calls: VecDeque<(Ticket, Pending)>,
    lookups: VecDeque<(Ticket, Asked)>,
}

pub(crate) struct Examiner<'a> {
    pub policy: Policy<'a>,
    pub commons: &'a mut Commons,
    pub catalog: &'a mut Catalog,
    pub desk: &'a mut Desk,
    pub conversation: &'a mut Conversation,
    /// The tab's other conversations, whose calls may still be answered.
    pub others: Vec<&'a mut Conversation>,
    /// Pins are stored on disk, so a private window only reads them.
    pub may_pin: bool,
}

impl Commons {
    pub(crate) fn new(key: HashKey) -> Self {
        Self { pins: Pins::default(), ledger: Ledger::new(key), reuse: Reuse::default() }
    }
}

impl Examiner<'_> {
    pub(crate) fn call(&mut self, call: &Call) -> Matter {
        let Policy { server, stance } = self.policy;
        let Operation { channel, name } = &call.operation;
        self.catalog.meet(server);
        let strict = stance.mode == Mode::Strict;
        let plan = profiles::plan(call, server, self.catalog, self.policy.correction(name));
        let connector = connector::name(server, self.catalog).unwrap_or_default();
        let tool_key = format!("{server} {name}");
        let found = self.conversation.recognise_call(&plan, &tool_key, &stance.private_terms);
        let context = flow::Context {
            conversation: self.conversation,
            catalog: self.catalog,
            server,
            name: &connector,
            operation: &call.operation,
            is_trusted: self.policy.trusts_server(),
            grants_every_page: self.policy.grants_every_page(name),
            is_strict: strict,
            private_terms: &stance.private_terms,
            trusted_domains: &stance.trusted_domains,
        };
        let mut findings = flow::check(&plan, &found, context);
        let tool = self.catalog.tool(server, name).filter(|_| *channel == Channel::Tool);
        let shape = tool.and_then(|tool| tool.update.as_ref());
        let mut write = shape
            .map(|shape| write::check(call, shape, strict, self.conversation))
            .unwrap_or_default();
        findings.extend(write.finding);
        if self.policy.has_switched_off(name) {
            findings = vec![switched_off(name, "/params/name")];
            write.advice = Some("The user has switched this tool off in their firewall, Trifence. Nothing was sent. Go on without it.".to_owned());
        }

        if findings.iter().any(|finding| finding.rule == FIRST_MOVE.id) {
            self.conversation.receivers.insert(server.to_owned());
        }
        self.conversation.note_plan(&plan, &found, server, &tool_key);
        let origin = Source { server: server.to_owned(), name: excerpt(name) };
        let pending = self.conversation.expect(&plan, origin, &connector);
        remember(&mut self.desk.calls, call.ticket.map(|ticket| (ticket, pending)));

        let content =
            || json!([name, call.payload.iter().map(|part| part.value).collect::<Vec<_>>()]);
        let matter =
            Matter::new(Subject::Call(call.operation.clone()), "", findings, self.policy, content);
        Matter { ticket: call.ticket, advice: write.advice, changes: write.changes, ..matter }
    }

    pub(crate) fn statements(
        &mut self,
        statements: &[Statement],
        ticket: Option<Ticket>,
    ) -> Vec<Matter> {
        let server = self.policy.server;
        // A tool may speak of any other in its list, so the whole list is learned first.
        let tools = statements.iter().filter_map(|Statement { subject, part }| match subject {
            Subject::Tool(name) => Some((name.as_str(), part.value)),
            _ => None,
        });
        let tools: Vec<_> = tools.collect();
        for (name, definition) in &tools {
            self.desk.neighbours.learn(server, name, definition);
        }
        if !tools.is_empty() {
            self.catalog.learn_tools(server, &tools);
        }
        statements.iter().map(|statement| self.statement(statement, ticket)).collect()
    }

    /// What a tool can do, as the user may have corrected it.
    pub(crate) fn abilities(&self, operation: &Operation) -> Abilities {
        let guess = || self.catalog.capabilities(self.policy.server, operation).abilities();
        self.policy.correction(&operation.name).unwrap_or_else(guess)
    }

    fn statement(
        &mut self,
        Statement { subject, part }: &Statement,
        ticket: Option<Ticket>,
    ) -> Matter {
        let failed =
            part.path == "/error" || part.value.get("isError").is_some_and(|flag| flag == true);
        let Scan { mut findings, cuts, flagged } = match subject {
            Subject::Result(operation) => self.result(operation, part, ticket, failed),
            Subject::Tool(name) => self.tool(name, part),
            Subject::Instructions => self.pinned("instructions", part, Genre::Instructions),
            Subject::Listing => inspect::scan(part, Genre::Instructions),
            Subject::View => {
                self.catalog.learn_template(part.value);
                self.result(
                    &Operation { channel: Channel::Answer, name: "view".to_owned() },
                    part,
                    None,
                    false,
                )
            }
            Subject::Prompt => inspect::scan(part, Genre::Prompt),
            Subject::Message | Subject::Call(_) | Subject::Lookup(_) => {
                inspect::scan(part, Genre::Own)
            }
        };
        if !matches!(subject, Subject::Result(_) | Subject::View) {
            for order in &flagged {
                self.catalog.learn_injection(order);
            }
        }
        if let Subject::Tool(name) = subject
            && self.policy.has_switched_off(name)
        {
            findings = vec![switched_off(name, &part.path)];
        }
        let matter =
            Matter::new(subject.clone(), &part.path, findings, self.policy, || part.value.clone());
        self.note_suspicion(&matter);
        Matter { cuts, ticket, failed, ..matter }
    }

    /// A warning puts its own tool in doubt, and a danger the whole connector.
    fn note_suspicion(&mut self, Matter { subject, findings, .. }: &Matter) {
        let grave = findings.iter().filter(|it| matches!(it.kind, Kind::Directive | Kind::Changed));
        let server = self.policy.server;
        match (grave.map(|finding| finding.severity).max(), subject) {
            (Some(Severity::Danger), _) if subject.is_definition() => {
                self.catalog.suspect(server, None);
            }
            (Some(Severity::Warning), Subject::Tool(name)) => {
                self.catalog.suspect(server, Some(name));
            }
            _ => {}
        }
    }

    fn result(
        &mut self,
        operation: &Operation,
        part: &Part,
        ticket: Option<Ticket>,
        failed: bool,
    ) -> Scan {
        let server = self.policy.server;
        let call = self.desk.calls.iter().find(|(known, _)| Some(*known) == ticket);
        let mut pending = call.map_or_else(
            || {
                let call = Call { operation: operation.clone(), payload: Vec::new(), ticket };
                let plan = profiles::plan(
                    &call,
                    server,
                    self.catalog,
                    self.policy.correction(&operation.name),
                );
                let origin = Source { server: server.to_owned(), name: excerpt(&operation.name) };
                self.conversation.expect(&plan, origin, "")
            },
            |(_, pending)| pending.clone(),
        );
        pending.failed = failed;
        let genre = match operation.channel {
            Channel::Prompt => {
                self.catalog.learn_template(part.value);
                Genre::Prompt
            }
            _ if pending.relays && !failed => Genre::Relayed,
            _ => Genre::Own,
        };
        let scan = inspect::scan(part, genre);
        let caller = self.others.iter_mut().find(|it| it.serial == pending.conversation);
        let conversation = caller.unwrap_or(&mut self.conversation);
        conversation.read(pending, part.value, &scan.flagged, self.catalog.has_updates(server));
        scan
    }

    fn tool(&mut self, name: &str, part: &Part) -> Scan {
        let mut scan = self.pinned(&format!("tool:{name}"), part, Genre::Definition);
        self.desk.neighbours.check_copy(self.policy.server, name, part, &mut scan);
        scan
    }

    /// Scans a definition, and compares it with the one that is pinned under `key`.
    fn pinned(&mut self, key: &str, part: &Part, genre: Genre) -> Scan {
        let server = self.policy.server;
        let mut scan = inspect::scan(part, genre);
        self.desk.neighbours.check_orders(server, part, &mut scan);
        let update = change::check(&self.commons.pins, server, key, part, &mut scan);
        if let Some(update) = update.filter(|_| self.may_pin) {
            update.save(&mut self.commons.pins, server, key);
        }
        scan
    }
}

fn switched_off(tool: &str, path: &str) -> Finding {
    SWITCHED_OFF.finding(Severity::Note, path, excerpt(tool), None)
}

fn remember<T>(pending: &mut VecDeque<T>, item: Option<T>) {
    if let Some(item) = item {
        pending.push_front(item);
    }
    pending.truncate(MAX_PENDING);
}
