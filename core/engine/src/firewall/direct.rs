//! Traffic in which the page itself speaks MCP, so that a call can be held and text removed.

use serde_json::{Value, json};

use super::hold::Body;
use super::io::{Delivery, Form, Traffic};
use super::visit::{PATIENCE, Visit};
use crate::event::{Event, Operation, Provenance, RequestId, Sender, Subject};
use crate::examine::{Examined, Transit};
use crate::finding::Severity;
use crate::rules::Rule;
use crate::wire::dialects::Reach;
use crate::wire::envelope::{self, Opened};
use crate::wire::frame::Frame;
use crate::wire::sse::SseEvent;
use crate::wire::{app, http, server};

/// What a frame came to.
pub(super) enum Fate {
    /// Nothing in it needs judging.
    Settled(Delivery),
    Judged {
        body: Body,
        server: String,
        cancelled: Vec<RequestId>,
    },
}

impl Visit<'_> {
    pub(super) fn mcp(&mut self, traffic: &Traffic, text: Option<&str>) -> Fate {
        let (mut server, reply_on) = self.tab.route(traffic, &self.place.site);
        let event = text.filter(|_| traffic.form == Form::Event).map(SseEvent::parse);
        if let Some(event) = event.as_ref().filter(|event| event.name == "endpoint") {
            self.tab.link_endpoint(traffic, server, &event.data);
            return Fate::Settled(Delivery::Unchanged);
        }
        let mut text = event.as_ref().map(|event| event.data.as_str()).or(text);
        let opened = text.and_then(|text| envelope::open(&traffic.url, text));
        match &opened {
            None => {}
            Some(Opened::Message { session, text: message }) => {
                server = self.tab.linked(session).map_or(server, |link| link.0);
                text = Some(message);
            }
            Some(handshake) => {
                match handshake {
                    Opened::Connect(url) => {
                        self.tab.link(&traffic.connection, server::name(url, None, ""), None);
                    }
                    Opened::Session(id) => self
                        .tab
                        .linked(&traffic.connection)
                        .into_iter()
                        .for_each(|(server, _)| self.tab.link(id, server, None)),
                    _ => {}
                }
                return Fate::Settled(Delivery::Unchanged);
            }
        }

        let from = if traffic.form == Form::Sent { Sender::Client } else { Sender::Server };
        let credential = http::credential(traffic.authorization.as_deref().unwrap_or_default());
        let (site, provenance) = (&self.place.account_scope(), http::provenance(&traffic.headers));
        let transit = Transit {
            from,
            site,
            connection: &traffic.connection,
            credential: &credential,
            provenance,
            now: self.now,
        };
        let mut examined = self.examiner(&server).examine(text, transit);
        let (cancelled, reused) = (
            std::mem::take(&mut examined.cancelled),
            examined.reused.take().filter(|_| opened.is_none()),
        );
        let frame = self.take_in(&server, examined);
        if let Some(reply) = reused {
            let examined = self.examiner(&server).examine(
                Some(&reply),
                Transit { from: Sender::Server, provenance: Provenance::Memory, ..transit },
            );
            self.take_in(&server, examined);
            self.items.clear();
            return Fate::Settled(Delivery::Changed {
                text: None,
                replies: vec![reply],
                batch: false,
                reply_on,
            });
        }
        Fate::Judged {
            body: Body::Mcp { from, frame, event, reply_on, is_enveloped: opened.is_some() },
            server,
            cancelled,
        }
    }

    /// Reports traffic that could not be read, for the reason that `rule` gives.
    pub(super) fn unread(&mut self, traffic: &Traffic, rule: &Rule) {
        let (server, now) = (self.tab.route(traffic, &self.place.site).0, self.now);
        let examined = self.examiner(&server).unread(rule, Severity::Warning, Sender::Server, now);
        self.take_in(&server, examined);
    }

    /// Notes that an exchange ended in an HTTP error, or in no answer at all.
    pub(super) fn failed(&mut self, traffic: &Traffic) {
        for ticket in self.tab.desk.requests.of_connection(&traffic.connection) {
            self.tab.timeline.fail(ticket);
        }
        if matches!(traffic.status, Some(401 | 403)) {
            let server = self.tab.route(traffic, &self.place.site).0;
            self.commons.reuse.drop_server(&self.commons.ledger, &server, None);
        }
    }

    /// Judges what a connector's view asks of the chat.
    pub(super) fn app(&mut self, text: Option<&str>) -> Fate {
        let frame = text.and_then(|text| Frame::parse(text).ok()).filter(|frame| !frame.is_batch());
        let message =
            frame.as_ref().and_then(|frame| frame.messages.first()).unwrap_or(&Value::Null);
        // A view does not say whose it is. It is opened by the call before it.
        let server =
            self.tab.timeline.steps().next().map_or(&self.place.site, |step| &step.server).clone();
        let is_seen_again = self.tab.reach == Some(Reach::Blocking)
            && message.get("method").is_some_and(|it| it == "tools/call");
        let matters = match app::event(message).filter(|_| !is_seen_again) {
            Some(Event::Call(call)) => vec![self.examiner(&server).call(&call)],
            Some(Event::Said(statements)) => self.examiner(&server).statements(&statements, None),
            _ => return Fate::Settled(Delivery::Unchanged),
        };
        let from = if matters.iter().any(|it| it.subject == Subject::View) {
            Sender::Server
        } else {
            Sender::Client
        };
        for matter in matters {
            let (value, path) = (message.get("params"), matter.path.clone());
            self.weigh(&server, matter, value, (0, path));
        }
        Fate::Judged {
            body: Body::Mcp { from, frame, event: None, reply_on: None, is_enveloped: false },
            server,
            cancelled: Vec::new(),
        }
    }

    fn take_in(
        &mut self,
        server: &str,
        Examined { frame, matters, requested_at, .. }: Examined,
    ) -> Option<Frame> {
        // A reply that comes after its client's usual limit shows a more patient client.
        self.deadline = requested_at
            .map(|at| at + PATIENCE)
            .filter(|at| *at > self.now)
            .unwrap_or(self.deadline);
        if frame.is_some() {
            self.meet(server);
            self.tab.reach.get_or_insert(Reach::Blocking);
        }
        for (index, matter) in matters {
            let message = frame.as_ref().and_then(|frame| frame.messages.get(index));
            let is_call = matches!(matter.subject, Subject::Call(_));
            let value = message.and_then(|it| {
                if is_call {
                    it.pointer("/params/arguments").or(it.pointer("/params/uri"))
                } else {
                    it.pointer(&matter.path)
                }
            });
            if let Subject::Call(Operation { name, .. }) = &matter.subject {
                self.tab.chats.current.conversation.note_call(name, value.unwrap_or(&json!({})));
            }
            let path = matter.path.clone();
            self.weigh(server, matter, value, (index, path));
        }
        frame
    }
}
