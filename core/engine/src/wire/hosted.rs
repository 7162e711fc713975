//! Traffic in which a host runs the tools. Text has been read by the time that it shows, and a
//! call can be stopped only where the user's approval passes through the page.

use base64::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use super::body::{Body, Decoded};
use super::dialect::Dialect;
use super::limits::{self, Budget};
use super::reader::{Names, Reader, Scratch};
use super::stream::{Broken, Piece, Splitter};
use super::traffic::{Capture, Traffic, TrafficKind};
use crate::document::addresses::is_within;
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
        let url = Url::parse(&traffic.url).ok();
        let bytes = text.and_then(|text| {
            if traffic.is_base64 { BASE64_STANDARD.decode(text).ok() } else { Some(text.into()) }
        });
        let bytes = bytes.filter(|it| limits::can_split(it));

        let known = self.streams.remove(&traffic.connection);
        let (is_new, mut stream) = (known.is_none(), known.unwrap_or_default());
        let pieces = bytes.as_ref().and_then(|bytes| stream.split(traffic, bytes).ok());
        let path = url.as_ref().map_or("", Url::path);
        let (mut events, gap) = self.read(dialect, traffic, path, pieces, &mut stream.scratch);

        // A page with no sign of tools may just have a path or a key in common with a chat.
        let host = url.as_ref().and_then(Url::host_str).unwrap_or_default();
        let is_chat = self.has_tools || dialect.home.is_some_and(|home| is_within(host, home));
        let gap = gap.filter(|gap| is_chat || gap.is_outgoing());
        let body = match bytes {
            Some(bytes) if gap.is_none() => Body::Hosted { dialect, bytes },
            _ => Body::Opaque,
        };
        // What waits may be an approval or a call, and so is held.
        events.extend(gap.map(|gap| Event::new(site, Reach::Blocking, EventKind::Gap(gap))));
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
        Decoded::new(events, body)
    }

    /// The events in some frames, and the worst reason why any was not read. `pieces` is `None` if
    /// they could not even be cut apart.
    fn read(
        &mut self,
        dialect: &Dialect,
        traffic: &Traffic,
        path: &str,
        pieces: Option<Vec<Piece>>,
        scratch: &mut Scratch,
    ) -> (Vec<Event>, Option<Gap>) {
        let past_limits =
            || Some(Gap::PastLimits(if traffic.waits { Sender::Client } else { Sender::Server }));
        let Some(pieces) = pieces else { return (Vec::new(), past_limits()) };
        let (mut events, mut gap, mut budget) = (Vec::new(), None, Budget::new());
        for Piece { event, bytes } in pieces {
            if !limits::can_parse(&bytes) {
                gap = past_limits();
                continue;
            }
            let (connection, names) = (&traffic.connection, &mut self.names);
            let mut reader = Reader { path, connection, scratch, names, events: Vec::new() };
            let understood = match traffic.form {
                TrafficKind::HostSent => (dialect.sent)(&mut reader, &bytes),
                _ => (dialect.received)(&mut reader, &event, &bytes),
            };
            let mut read = reader.events;
            self.note_host(dialect, &read);
            if !budget.has_room(&read) {
                return (events, past_limits());
            }
            budget.spend(&mut read);
            events.extend(read);
            if understood.is_none() && gap.is_none() {
                let shape = json::shape(&json::parse(&bytes).unwrap_or_default(), 0);
                let shape =
                    json!({"client": dialect.route.client, "form": traffic.form, "shape": shape});
                gap = Some(Gap::UnknownFormat(format!("{shape:#}")));
            }
        }
        (events, gap)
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
