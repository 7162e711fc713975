//! The one path from an event to a verdict, shared by the browser and the command line.

mod frames;
mod matter;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::event::{Call, Channel, Operation, Part, Statement, Subject, Ticket};
use crate::finding::{Finding, Severity, Source};
use crate::guard::cache::reuse::Reuse;
use crate::guard::cache::{Asked, Ledger};
use crate::guard::catalog::Catalog;
use crate::guard::flow::{self, Peer};
use crate::guard::memory::prints::Key;
use crate::guard::memory::{Conversation, Read};
use crate::guard::neighbours::Neighbours;
use crate::guard::pins::Pins;
use crate::guard::traits::Traits;
use crate::guard::{change, write};
use crate::inspect::passage::excerpt;
use crate::inspect::{self, Genre, Scan};
use crate::policy::{Mode, Policy};
use crate::rules::choice::SWITCHED_OFF;
use crate::wire::requests::Requests;
use crate::wire::server::nickname;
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
    calls: VecDeque<(Ticket, Traits, Option<String>)>,
    lookups: VecDeque<(Ticket, Asked)>,
}

pub(crate) struct Examiner<'a> {
    pub policy: Policy<'a>,
    pub commons: &'a mut Commons,
    pub catalog: &'a mut Catalog,
    pub desk: &'a mut Desk,
    pub conversation: &'a mut Conversation,
    /// Pins are stored on disk, so a private window only reads them.
    pub may_pin: bool,
}

impl Commons {
    pub(crate) fn new(key: Key) -> Self {
        Self { pins: Pins::default(), ledger: Ledger::new(key), reuse: Reuse::default() }
    }
}

impl Examiner<'_> {
    pub(crate) fn call(&mut self, call: &Call) -> Matter {
        let Policy { server, stance } = self.policy;
        let Operation { channel, name } = &call.operation;
        self.catalog.meet(server);
        let nickname = nickname(server);
        let strict = stance.mode == Mode::Strict;
        let peer = Peer {
            name: server,
            nickname: nickname.as_deref(),
            trusted: self.policy.trusts_server(),
            strict,
            private_terms: &stance.private_terms,
            trusted_domains: &stance.trusted_domains,
        };
        let traits = self.traits(&call.operation).for_call(name, call.arguments());
        let tool = self.catalog.tool(server, name).filter(|_| *channel == Channel::Tool);
        let shape = tool.and_then(|tool| tool.update.as_ref());
        let mut write = shape
            .map(|shape| write::check(call, shape, strict, self.conversation))
            .unwrap_or_default();
        let flow::Checked { mut findings, venue } =
            flow::check(call, traits, peer, self.catalog, self.conversation);
        findings.extend(write.finding);
        if self.policy.has_switched_off(name) {
            findings = vec![switched_off(name, "/params/name")];
            write.advice = Some("The user has switched this tool off in their firewall, Trifence. Nothing was sent. Go on without it.".to_owned());
        }
        remember(&mut self.desk.calls, call.ticket.map(|ticket| (ticket, traits, venue)));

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
        let mut vendor = None;
        for Statement { subject, part } in statements {
            if let Subject::Tool(name) = subject {
                let vendor = vendor.get_or_insert_with(|| nickname(server).unwrap_or_default());
                self.catalog.learn_tool(server, vendor, name, part.value);
                self.desk.neighbours.learn(server, name, part.value);
            }
        }
        statements.iter().map(|statement| self.statement(statement, ticket)).collect()
    }

    /// A tool's traits, as the user may have corrected them.
    pub(crate) fn traits(&self, operation: &Operation) -> Traits {
        let server = self.policy.server;
        let guess = self.catalog.traits(server, || nickname(server).unwrap_or_default(), operation);
        self.policy
            .correction(&operation.name)
            .map_or(guess, |abilities| guess.corrected(abilities))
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
                self.catalog.learn_order(order);
            }
        }
        if let Subject::Tool(name) = subject
            && self.policy.has_switched_off(name)
        {
            findings = vec![switched_off(name, &part.path)];
        }
        let matter =
            Matter::new(subject.clone(), &part.path, findings, self.policy, || part.value.clone());
        Matter { cuts, ticket, failed, ..matter }
    }

    fn result(
        &mut self,
        operation: &Operation,
        part: &Part,
        ticket: Option<Ticket>,
        failed: bool,
    ) -> Scan {
        let server = self.policy.server;
        let call = self.desk.calls.iter().find(|(known, ..)| Some(*known) == ticket);
        let (traits, venue) = call.map_or_else(
            || (self.traits(operation), None),
            |(_, traits, venue)| (*traits, venue.clone()),
        );
        let genre = match operation.channel {
            Channel::Prompt => {
                self.catalog.learn_template(part.value);
                Genre::Prompt
            }
            _ if (traits.outsiders || traits.documents) && !failed => Genre::Relayed,
            _ => Genre::Own,
        };
        let scan = inspect::scan(part, genre);
        let source = Source { server: server.to_owned(), name: excerpt(&operation.name) };
        let read =
            Read { source: Some(source), privacy: traits.privacy, store: traits.store, venue };
        self.conversation.read(read, traits, part.value, &scan.flagged);
        if !failed && self.catalog.has_updates(server) {
            self.conversation.keep_records(traits, part.value);
        }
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
