//! Traffic in which the page itself speaks MCP, so that a call can be held and text removed.

use serde::{Deserialize, Serialize};

use super::body::{Body, Decoded};
use super::envelope::{self, Opened};
use super::frame::Frame;
use super::requests::{Requests, Transit};
use super::signature::MCP;
use super::sse::SseEvent;
use super::traffic::{Capture, Delivery, TrafficKind};
use super::{app, http, mcp, server};
use crate::digest;
use crate::event::{Credential, Event, EventKind, Gap, Reach};
use crate::finding::CacheStatus;
use crate::recent::Recent;
use crate::subject::Sender;

/// Where a legacy endpoint or a proxy's session leads.
#[derive(Clone, Serialize, Deserialize)]
struct Link {
    server: String,
    /// The legacy stream that carries its replies.
    stream: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Direct {
    pub has_spoken: bool,
    /// By the digest of the endpoint or session, which holds a token.
    links: Recent<String, Link, 64>,
    /// The servers that have taken MCP. Whatever else goes to them is an extension of it.
    #[serde(default)]
    servers: Recent<String, (), 64>,
    requests: Requests,
}

impl Direct {
    pub(super) fn decode(&mut self, capture: Capture, site: &str) -> Decoded {
        let traffic = capture.traffic;
        let link = self.linked(&traffic.url).unwrap_or_else(|| Link {
            server: server::name(&traffic.url, traffic.target.as_deref(), site),
            stream: None,
        });
        let kinds = match traffic.form {
            TrafficKind::Failed => {
                let calls =
                    self.requests.of_connection(&traffic.connection).map(EventKind::Failure);
                let is_refused = matches!(traffic.status, Some(401 | 403));
                calls.chain(is_refused.then_some(EventKind::Invalidation(None))).collect()
            }
            TrafficKind::SignOut => vec![EventKind::SignOut],
            TrafficKind::Synchronous => vec![EventKind::Gap(Gap::Synchronous)],
            TrafficKind::Missed if capture.text.is_some_and(only_quotes_mcp) => Vec::new(),
            TrafficKind::Missed => vec![EventKind::Gap(Gap::Missed)],
            TrafficKind::Fault => vec![EventKind::Gap(Gap::EngineFault)],
            _ => return self.unpack(capture, link).unwrap_or_default(),
        };
        let events = kinds.into_iter().map(|kind| Event::new(&link.server, Reach::Warnings, kind));
        Decoded::new(events.collect(), Body::Untouched)
    }

    /// What a connector's view asks of the chat. A view does not say whose it is.
    pub(super) fn view(&mut self, text: Option<&str>, relays_calls: bool) -> Option<Decoded> {
        let frame = match parse(text, Sender::Client) {
            Ok(frame) => Some(frame).filter(|frame| !frame.is_batch())?,
            Err(gap) => return Some(Decoded::unread("", gap)),
        };
        let kind = app::read(frame.messages.first()?, self.requests.next_number(), relays_calls)?;
        let body = Body::Mcp { frame, event: None, reply_on: None, is_enveloped: false };
        Some(Decoded::new(vec![Event::new("", Reach::Blocking, kind)], body))
    }

    /// Takes a frame out of its event or envelope, and reads it. `None` for a handshake. The page
    /// cuts streams into events, so a worker that restarts in mid-stream loses nothing.
    fn unpack(&mut self, capture: Capture, mut link: Link) -> Option<Decoded> {
        let Capture { traffic, text, .. } = capture;
        let event = text.filter(|_| traffic.form == TrafficKind::Event).map(SseEvent::parse);
        if let Some(event) = event.as_ref().filter(|event| event.names_endpoint()) {
            link.stream = Some(traffic.connection.clone());
            self.link(&server::endpoint(&traffic.url, &event.data)?, link);
            return None;
        }
        let mut text = event.as_ref().map(|event| event.data.as_str()).or(text);
        let opened = text.and_then(|text| envelope::open(&traffic.url, text));
        self.has_spoken |= opened.is_some();
        match &opened {
            None => {}
            Some(Opened::Message { session, text: message }) => {
                (link, text) = (self.linked(session).unwrap_or(link), Some(message.as_str()));
            }
            Some(Opened::Connect(url)) => {
                self.link(
                    &traffic.connection,
                    Link { server: server::name(url, None, ""), ..link },
                );
                return None;
            }
            Some(Opened::Session(id)) => {
                self.link(id, self.linked(&traffic.connection)?);
                return None;
            }
            Some(Opened::Other) => return None,
        }

        let from = if traffic.form == TrafficKind::Sent { Sender::Client } else { Sender::Server };
        // The page hands in bytes only where it could not make text of them.
        let frame = if traffic.is_base64 { Err(Gap::Malformed(from)) } else { parse(text, from) };
        let is_foreign = |frame: &Frame| {
            self.servers.get(&link.server).is_none()
                && frame.messages.iter().all(|it| MCP.is_foreign(it))
        };
        if from == Sender::Client && frame.as_ref().is_ok_and(is_foreign) {
            return Some(Decoded::new(Vec::new(), Body::Settled(Delivery::Unrecognised)));
        }
        self.has_spoken = true;
        let frame = match frame {
            Ok(frame) if from == Sender::Server || frame.messages.iter().any(mcp::is_message) => {
                frame
            }
            Ok(_) => return Some(Decoded::unread(&link.server, Gap::NotMcp)),
            Err(gap) => return Some(Decoded::unread(&link.server, gap)),
        };
        self.servers.insert(link.server.clone(), ());
        let decoded = self.read(&frame, from, capture, &link.server);
        let body =
            Body::Mcp { frame, event, reply_on: link.stream, is_enveloped: opened.is_some() };
        Some(Decoded { body, ..decoded })
    }

    fn read(&mut self, frame: &Frame, from: Sender, capture: Capture, server: &str) -> Decoded {
        let Capture { traffic, account, is_reused, now, .. } = capture;
        let token = || http::credential(traffic.authorization.as_deref().unwrap_or_default());
        let credential = account.map_or_else(token, Credential::of_person);
        let (status, reach) = if is_reused {
            (CacheStatus::Memory, Reach::Warnings)
        } else {
            (http::cache_status(&traffic.headers), Reach::Blocking)
        };
        let transit = Transit { server, connection: &traffic.connection, credential, status, now };
        let mut decoded = Decoded::default();
        for (index, message) in frame.messages.iter().enumerate() {
            let (kinds, sent_at) = match from {
                Sender::Client => (mcp::sent(message, &transit, &mut self.requests), None),
                Sender::Server => mcp::received(message, &transit, &mut self.requests),
            };
            decoded.requested_at = decoded.requested_at.into_iter().chain(sent_at).min();
            let event = |kind| Event { message: index, ..Event::new(server, reach, kind) };
            decoded.events.extend(kinds.into_iter().map(event));
        }
        decoded
    }

    fn linked(&self, handle: &str) -> Option<Link> {
        if self.links.is_empty() {
            return None;
        }
        self.links.get(&digest::of(handle.into())).cloned()
    }

    fn link(&mut self, handle: &str, link: Link) {
        self.links.insert(digest::of(handle.into()), link);
    }
}

/// Whether it is JSON that has no message in it, though it looked like one from outside.
fn only_quotes_mcp(text: &str) -> bool {
    let is_other = |it: &serde_json::Value| it.is_object() && !mcp::is_message(it);
    Frame::parse(text, Sender::Client).is_ok_and(|frame| frame.messages.iter().all(is_other))
}

fn parse(text: Option<&str>, from: Sender) -> Result<Frame, Gap> {
    Frame::parse(text.ok_or(Gap::PastLimits(from))?, from)
}
