//! Traffic in which a host runs the tools. Text has been read by the time that it shows, and a
//! call can be stopped only where the user's approval passes through the page.

use base64::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use super::body::{Body, Decoded};
use super::dialect::Dialect;
use super::limits::{self, Budget};
use super::reader::{Fit, Names, Origin, Reader};
use super::scratch::Scratch;
use super::shape::{self, Shapes};
use super::stream::{Broken, Piece, Splitter};
use super::traffic::{Capture, Traffic, TrafficKind};
use crate::document::addresses::is_within;
use crate::event::{ChatRef, Event, EventKind, Gap, Reach};
use crate::recent::Recent;
use crate::subject::Sender;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Hosted {
    /// The dialect of the host that runs the tools, if one does, and the most that it has allowed.
    pub host: Option<(String, Reach)>,
    /// Whether the page has shown itself to be an agent's.
    pub has_tools: bool,
    pub names: Names,
    /// By connection. They hold raw text, and are never saved.
    #[serde(skip)]
    splitters: Recent<String, Option<Splitter>, 16>,
    /// Likewise, by connection or by the stream that several make up.
    #[serde(skip)]
    scratches: Recent<String, Scratch, 16>,
}

/// One piece of traffic while it is read.
struct Reading<'a> {
    dialect: &'a Dialect,
    traffic: &'a Traffic,
    path: &'a str,
    scratch: Scratch,
    shapes: Option<&'a mut Shapes>,
    budget: Budget,
    events: Vec<Event>,
    /// The worst reason why some of it was not read.
    gap: Option<Gap>,
}

impl Hosted {
    /// `shapes` gets the shape of each frame.
    pub(super) fn decode(
        &mut self,
        dialect: &'static Dialect,
        capture: Capture,
        site: &str,
        shapes: Option<&mut Shapes>,
    ) -> Decoded {
        let Capture { traffic, text, .. } = capture;
        let url = Url::parse(&traffic.url).ok();
        let bytes = text.and_then(|text| {
            if traffic.is_base64 { BASE64_STANDARD.decode(text).ok() } else { Some(text.into()) }
        });
        let bytes = bytes.filter(|it| limits::can_split(it));

        let known = self.splitters.remove(&traffic.connection);
        let (is_new, mut splitter) = (known.is_none(), known.flatten());
        let pieces = bytes.as_ref().and_then(|bytes| split(&mut splitter, traffic, bytes).ok());
        let stream = url.as_ref().and_then(|url| joined_stream(dialect, url));
        let key = stream.as_ref().unwrap_or(&traffic.connection);
        let mut reading = Reading {
            dialect,
            traffic,
            path: url.as_ref().map_or("", Url::path),
            scratch: self.scratches.remove(key).unwrap_or_default(),
            shapes,
            budget: Budget::new(),
            events: Vec::new(),
            gap: None,
        };
        if pieces.and_then(|pieces| self.read(&mut reading, pieces)).is_none() {
            reading.gap = Some(past_limits(traffic));
        }
        let Reading { scratch, mut events, gap, .. } = reading;
        if traffic.form != TrafficKind::HostEnd {
            self.splitters.insert(traffic.connection.clone(), splitter);
        }
        if traffic.form != TrafficKind::HostEnd || stream.is_some() {
            self.scratches.insert(key.clone(), scratch);
        }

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
        Decoded::new(events, body)
    }

    /// `None` if the frames hold too many events.
    fn read(&mut self, reading: &mut Reading, pieces: Vec<Piece>) -> Option<()> {
        let Reading { dialect, traffic, path, .. } = *reading;
        for Piece { event, bytes } in pieces {
            if !limits::can_parse(&bytes) {
                reading.gap = Some(past_limits(traffic));
                continue;
            }
            let parsed = (dialect.parse)(path, &bytes);
            let frame = parsed.as_ref().unwrap_or(&Value::Null);
            if let Some(shapes) = &mut reading.shapes {
                shapes.add(&shape::of_frame(Some(dialect), traffic.form, frame));
            }
            let read = |reader: &mut Reader| match traffic.form {
                TrafficKind::HostSent => (dialect.sent)(reader, parsed.as_ref()?),
                _ => (dialect.received)(reader, &event, parsed.as_ref()?),
            };
            self.take(reading, &bytes, frame, |reader| reader.frame(frame, read))?;
        }
        if traffic.form == TrafficKind::HostEnd {
            self.take(reading, &[], &Value::Null, dialect.ended)?;
        }
        Some(())
    }

    /// Adds what `read` makes of one frame.
    fn take(
        &mut self,
        reading: &mut Reading,
        bytes: &[u8],
        frame: &Value,
        read: impl FnOnce(&mut Reader),
    ) -> Option<()> {
        let Reading { dialect, traffic, path, .. } = *reading;
        let from =
            if traffic.form == TrafficKind::HostSent { Sender::Client } else { Sender::Server };
        let origin = Origin { path, connection: &traffic.connection, from, bytes };
        let mut reader = Reader::new(origin, &mut reading.scratch, &mut self.names);
        read(&mut reader);
        let Reader { mut events, fit, shows_tools, .. } = reader;
        self.has_tools |= shows_tools;
        self.note_host(reading, &events);
        reading.budget.has_room(&events).then_some(())?;
        reading.budget.spend(&mut events);
        reading.events.extend(events);

        let shape = || format!("{:#}", shape::of_frame(Some(dialect), traffic.form, frame));
        reading.gap = reading.gap.take().or_else(|| match fit {
            Fit::Understood => None,
            Fit::Unknown => Some(Gap::UnknownFormat(shape())),
            Fit::Changed => Some(Gap::FormatChanged(shape())),
        });
        Some(())
    }

    fn note_host(&mut self, Reading { dialect, traffic, .. }: &Reading, events: &[Event]) {
        let Some(reach) = dialect.reach else {
            self.has_tools |= !events.is_empty();
            return;
        };
        if events.iter().any(involves_tools) {
            let calls = events.iter().filter(|it| matches!(it.kind, EventKind::Call(_)));
            let calls = calls.filter(|_| traffic.waits);
            let earlier = self.host.as_ref().map(|(_, reach)| *reach);
            let most = calls.map(|it| it.reach).chain(earlier).fold(reach, Reach::max);
            self.has_tools = true;
            self.host = Some((dialect.route.client.to_owned(), most));
        }
    }
}

fn split(
    splitter: &mut Option<Splitter>,
    traffic: &Traffic,
    bytes: &[u8],
) -> Result<Vec<Piece>, Broken> {
    let content_type = traffic.headers.get("content-type").map_or("", String::as_str);
    match traffic.form {
        TrafficKind::HostChunk => {
            splitter.get_or_insert_with(|| Splitter::new(content_type)).push(bytes)
        }
        TrafficKind::HostEnd => Ok(splitter.iter_mut().filter_map(Splitter::finish).collect()),
        _ if bytes.is_empty() => Ok(Vec::new()),
        _ => Ok(vec![Piece { event: String::new(), bytes: bytes.to_vec() }]),
    }
}

fn joined_stream(dialect: &Dialect, url: &Url) -> Option<String> {
    let parameter = dialect.stream_parameter?;
    Some(url.query_pairs().find(|(key, _)| key == parameter)?.1.into_owned())
}

fn past_limits(traffic: &Traffic) -> Gap {
    Gap::PastLimits(if traffic.waits { Sender::Client } else { Sender::Server })
}

fn involves_tools(event: &Event) -> bool {
    match &event.kind {
        EventKind::Chat(ChatRef::History(events)) => events.iter().any(involves_tools),
        EventKind::AlwaysAllowed(tools) => !tools.is_empty(),
        kind => kind.document().is_some(),
    }
}
