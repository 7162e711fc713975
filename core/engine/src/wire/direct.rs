//! Traffic in which the page itself speaks MCP, so that a call can be held and text removed.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::body::{Body, Decoded};
use super::envelope::{self, Opened};
use super::frame::Frame;
use super::mcp::{self, Transit};
use super::requests::{Path, Requests};
use super::sse::SseEvent;
use super::traffic::{Capture, Delivery, Traffic, TrafficKind};
use super::{app, http, server};
use crate::digest;
use crate::event::{Credential, Event, EventKind, Gap, Reach};
use crate::finding::CacheStatus;
use crate::subject::Sender;

const MAX_LINKS: usize = 64;

/// Where a legacy endpoint or a proxy's session leads.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Link {
    pub server: String,
    /// The legacy stream that carries its replies.
    stream: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Direct {
    /// By the digest of the endpoint or session, which holds a token. The newest first.
    links: VecDeque<(String, Link)>,
    requests: Requests,
}

impl Direct {
    /// The server behind some traffic of `site`.
    pub(super) fn link_of(&self, traffic: &Traffic, site: &str) -> Link {
        self.linked(&traffic.url).unwrap_or_else(|| Link {
            server: server::name(&traffic.url, traffic.target.as_deref(), site),
            stream: None,
        })
    }

    /// Takes a frame out of its event or envelope, and reads it. The page cuts streams into
    /// events, so a worker that restarts in mid-stream loses nothing.
    pub(super) fn decode(&mut self, capture: Capture, mut link: Link) -> Decoded {
        let Capture { traffic, text, .. } = capture;
        let event = text.filter(|_| traffic.form == TrafficKind::Event).map(SseEvent::parse);
        if let Some(event) = event.as_ref().filter(|event| event.names_endpoint()) {
            let stream = Some(traffic.connection.clone());
            self.link(
                server::endpoint(&traffic.url, &event.data).as_deref(),
                Link { stream, ..link },
            );
            return Decoded::default();
        }
        let mut text = event.as_ref().map(|event| event.data.as_str()).or(text);
        let opened = text.and_then(|text| envelope::open(&traffic.url, text));
        if let Some(Opened::Message { session, text: message }) = &opened {
            (link, text) = (self.linked(session).unwrap_or(link), Some(message.as_str()));
        } else if let Some(handshake) = opened {
            self.shake_hands(&traffic.connection, handshake);
            return Decoded::default();
        }

        let from = if traffic.form == TrafficKind::Sent { Sender::Client } else { Sender::Server };
        let frame = match text.map_or(Err(Gap::PastLimits(from)), |it| Frame::parse(it, from)) {
            Ok(frame) if from == Sender::Server || frame.messages.iter().any(mcp::is_message) => {
                frame
            }
            unread => {
                let gap = EventKind::Gap(unread.err().unwrap_or(Gap::NotMcp));
                let events = vec![Event::new(&link.server, Reach::Blocking, gap)];
                return Decoded { events, body: Body::Unreadable, requested_at: None };
            }
        };
        let transit = transit(capture, &link.server, http::cache_status(&traffic.headers));
        let mut decoded = Decoded::default();
        for (index, message) in frame.messages.iter().enumerate() {
            let (kinds, sent_at) = match from {
                Sender::Client => (mcp::sent(message, &transit, &mut self.requests), None),
                Sender::Server => mcp::received(message, &transit, &mut self.requests),
            };
            decoded.requested_at = decoded.requested_at.into_iter().chain(sent_at).min();
            let event =
                |kind| Event { message: index, ..Event::new(&link.server, Reach::Blocking, kind) };
            decoded.events.extend(kinds.into_iter().map(event));
        }
        let is_enveloped = opened.is_some();
        Decoded { body: Body::Mcp { frame, event, reply_on: link.stream, is_enveloped }, ..decoded }
    }

    /// Answers the lone request in `body` without sending it.
    pub(super) fn answer(
        &mut self,
        capture: Capture,
        body: &Body,
        server: &str,
        result: &Value,
    ) -> Option<Decoded> {
        let Body::Mcp { frame, reply_on, is_enveloped: false, .. } = body else { return None };
        let reply = mcp::reply(frame.messages.first().filter(|_| !frame.is_batch())?, result)?;
        let transit = transit(capture, server, CacheStatus::Memory);
        let (kinds, _) = mcp::received(&reply, &transit, &mut self.requests);
        let (replies, reply_on) = (vec![reply.to_string()], reply_on.clone());
        Some(Decoded {
            events: kinds
                .into_iter()
                .map(|kind| Event::new(server, Reach::Warnings, kind))
                .collect(),
            body: Body::Settled(Delivery::Changed { text: None, replies, batch: false, reply_on }),
            requested_at: None,
        })
    }

    /// What an exchange that ended in an HTTP error, or in no answer, means.
    pub(super) fn failure(&self, traffic: &Traffic) -> Vec<EventKind> {
        let calls = self.requests.of_connection(&traffic.connection).map(EventKind::Failure);
        let is_refused = matches!(traffic.status, Some(401 | 403));
        calls.chain(is_refused.then_some(EventKind::Invalidation(None))).collect()
    }

    /// What a connector's view asks of the chat. A view does not say whose it is.
    pub(super) fn view(&mut self, text: &str, relays_calls: bool) -> Option<Decoded> {
        let frame = Frame::parse(text, Sender::Client).ok().filter(|frame| !frame.is_batch())?;
        let kind = app::read(frame.messages.first()?, self.requests.next_call(), relays_calls)?;
        let body = Body::Mcp { frame, event: None, reply_on: None, is_enveloped: false };
        Some(Decoded {
            events: vec![Event::new("", Reach::Blocking, kind)],
            body,
            requested_at: None,
        })
    }

    fn shake_hands(&mut self, connection: &str, handshake: Opened) {
        match (handshake, self.linked(connection)) {
            (Opened::Connect(url), _) => {
                self.link(
                    Some(connection),
                    Link { server: server::name(&url, None, ""), stream: None },
                );
            }
            (Opened::Session(id), Some(link)) => self.link(Some(&id), link),
            _ => {}
        }
    }

    fn linked(&self, handle: &str) -> Option<Link> {
        let handle = self.links.front().map(|_| digest::of(handle.into()))?;
        self.links.iter().find(|(known, _)| *known == handle).map(|(_, link)| link.clone())
    }

    fn link(&mut self, handle: Option<&str>, link: Link) {
        if let Some(handle) = handle {
            self.links.push_front((digest::of(handle.into()), link));
            self.links.truncate(MAX_LINKS);
        }
    }
}

fn transit<'a>(capture: Capture<'a>, server: &'a str, status: CacheStatus) -> Transit<'a> {
    let Capture { traffic, account, now, .. } = capture;
    let credential = account.map_or_else(
        || http::credential(traffic.authorization.as_deref().unwrap_or_default()),
        Credential::of_person,
    );
    Transit { path: Path { server, connection: &traffic.connection }, credential, status, now }
}
