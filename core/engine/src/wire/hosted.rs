//! Traffic in which a host runs the tools. Text has been read by the time that it shows, and a
//! call can be stopped only where the user's approval passes through the page.

use base64::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::body::{Body, Decoded};
use super::dialect::Dialect;
use super::limits::{self, Budget};
use super::reader::{Names, Reader, Scratch};
use super::server;
use super::stream::{Broken, Piece, Splitter};
use super::traffic::{Capture, Delivery, Traffic, TrafficKind};
use crate::event::{ChatRef, Event, EventKind, Gap, Reach};
use crate::json;
use crate::recent::Recent;
use crate::subject::Sender;

#[derive(Default)]
struct Stream {
    splitter: Option<Splitter>,
    scratch: Scratch,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Hosted {
    /// The dialect of the host that runs the tools, if one does, and the most that it has allowed.
    pub host: Option<(String, Reach)>,
    /// Whether the page has shown itself to be an agent's.
    pub has_tools: bool,
    pub names: Names,
    /// By connection. They hold raw text, and are never saved.
    #[serde(skip)]
    streams: Recent<String, Stream, 16>,
}

impl Hosted {
    pub(super) fn decode(
        &mut self,
        dialect: &'static Dialect,
        capture: Capture,
        site: &str,
    ) -> Decoded {
        let Capture { traffic, text, .. } = capture;
        let gap = |url, gap| {
            Event::new(&server::name(url, None, ""), Reach::Warnings, EventKind::Gap(gap))
        };
        let too_large = || gap(&traffic.url, Gap::PastLimits(Sender::Server));
        let bytes = text.and_then(|text| {
            if traffic.is_base64 { BASE64_STANDARD.decode(text).ok() } else { Some(text.into()) }
        });
        let Some(bytes) = bytes.filter(|it| limits::can_split(it)) else {
            let body =
                if traffic.waits { Body::Settled(Delivery::FAILED) } else { Body::Untouched };
            return Decoded::new(vec![too_large()], body);
        };

        let known = self.streams.remove(&traffic.connection);
        let (is_new, mut stream) = (known.is_none(), known.unwrap_or_default());
        let pieces = stream.split(traffic, &bytes);
        let (mut events, mut budget) = (Vec::new(), Budget::new());
        let (mut is_past_limits, mut is_unknown) = (pieces.is_err(), false);
        let path =
            url::Url::parse(&traffic.url).map(|url| url.path().to_owned()).unwrap_or_default();
        for Piece { event, bytes } in pieces.unwrap_or_default() {
            if !limits::can_parse(&bytes) {
                is_past_limits = true;
                continue;
            }
            let (path, connection, names) = (&path, &traffic.connection, &mut self.names);
            let mut reader = Reader {
                path,
                connection,
                scratch: &mut stream.scratch,
                names,
                events: Vec::new(),
            };
            let understood = match traffic.form {
                TrafficKind::HostSent => (dialect.sent)(&mut reader, &bytes),
                _ => (dialect.received)(&mut reader, &event, &bytes),
            };
            let mut read = reader.events;
            self.note_host(dialect, &read);
            if !budget.has_room(&read) {
                is_past_limits = true;
                break;
            }
            budget.spend(&mut read);
            events.extend(read);
            // A page with no sign of tools may just have a path or a key in common with a chat.
            if understood.is_none() && !is_unknown && (self.has_tools || dialect.is_untried) {
                is_unknown = true;
                let shape = json::shape(&json::parse(&bytes).unwrap_or_default(), 0);
                let shape =
                    json!({"client": dialect.route.client, "form": traffic.form, "shape": shape});
                events.push(gap(site, Gap::UnknownFormat(format!("{shape:#}"))));
            }
        }
        events.extend(is_past_limits.then(too_large));
        for event in events.iter_mut().filter(|_| !traffic.waits) {
            event.reach = event.reach.min(Reach::Approvals);
        }

        if is_new || !events.is_empty() {
            let turn = |to: fn(String) -> ChatRef| {
                Event::new("", Reach::Warnings, EventKind::Chat(to(traffic.connection.clone())))
            };
            if matches!(traffic.form, TrafficKind::HostChunk | TrafficKind::HostEnd) {
                events.insert(0, turn(ChatRef::EnterStream));
            }
            events.push(turn(ChatRef::LeaveStream));
        }
        if traffic.form != TrafficKind::HostEnd {
            self.streams.insert(traffic.connection.clone(), stream);
        }
        if is_past_limits && traffic.waits {
            return Decoded::new(events, Body::Settled(Delivery::FAILED));
        }
        Decoded::new(events, Body::Hosted { dialect, bytes })
    }

    fn note_host(&mut self, dialect: &Dialect, events: &[Event]) {
        let Some(reach) = dialect.reach else {
            self.has_tools |= !events.is_empty();
            return;
        };
        if events.iter().any(involves_tools) {
            let calls = events.iter().filter(|it| matches!(it.kind, EventKind::Call(_)));
            let earlier = self.host.as_ref().map(|(_, reach)| *reach);
            let most = calls.map(|it| it.reach).chain(earlier).fold(reach, Reach::max);
            self.has_tools = true;
            self.host = Some((dialect.route.client.to_owned(), most));
        }
    }
}

impl Stream {
    fn split(&mut self, traffic: &Traffic, bytes: &[u8]) -> Result<Vec<Piece>, Broken> {
        let content_type = traffic.headers.get("content-type").map_or("", String::as_str);
        match traffic.form {
            TrafficKind::HostChunk => {
                self.splitter.get_or_insert_with(|| Splitter::new(content_type)).push(bytes)
            }
            TrafficKind::HostEnd => {
                Ok(self.splitter.iter_mut().filter_map(Splitter::finish).collect())
            }
            _ if bytes.is_empty() => Ok(Vec::new()),
            _ => Ok(vec![Piece { event: String::new(), bytes: bytes.to_vec() }]),
        }
    }
}

fn involves_tools(event: &Event) -> bool {
    match &event.kind {
        EventKind::Chat(ChatRef::History(events)) => events.iter().any(involves_tools),
        EventKind::AlwaysAllowed(tools) => !tools.is_empty(),
        kind => kind.document().is_some(),
    }
}
