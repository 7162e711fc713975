//! Hands the agent traffic in a HAR file to the engine, as and when the page's hook would have.

use std::collections::BTreeSet;

use base64::prelude::*;
use trifence_engine::{
    MCP, Millis, Mode, Replay, SseEvent, SseSplitter, Traffic, TrafficKind, route_for,
    route_for_reply,
};

use super::har::{self, Entry};
use super::reply_stream::{self, ReplyStream};
use super::scanned::Scanned;
use crate::Result;

const NOT_SAVED: &str = "its response was not saved; export the HAR file with content";

struct Piece {
    at: Millis,
    traffic: Traffic,
    text: String,
}

#[derive(Default)]
struct Playlist {
    pieces: Vec<Piece>,
    /// The addresses that have taken MCP.
    endpoints: BTreeSet<String>,
    streams: Vec<ReplyStream>,
}

/// Says whether there is more in it than requests for lists, and errors.
pub(super) fn scan(text: &str, scanned: &mut Scanned) -> Result<bool> {
    let entries = har::entries(text)?;
    let origin = entries.iter().find_map(|it| it.request.headers.by_name().remove("origin"));
    let site = origin.unwrap_or_else(|| "this chat".to_owned());
    let (mut replay, pieces) = (Replay::new(Mode::Balanced), pieces(&entries)?);
    if pieces.is_empty() {
        return Err("it holds no MCP or chat traffic that Trifence knows".into());
    }
    let has_content = pieces.iter().any(|it| {
        it.traffic.client.is_some()
            || [r#""result""#, r#""tools/call""#].iter().any(|key| it.text.contains(key))
    });
    for Piece { at, traffic, text } in pieces {
        scanned.messages += usize::from(traffic.form != TrafficKind::HostEnd);
        for report in replay.traffic(&site, &traffic, &text, at) {
            scanned
                .add(&format!("entry {} ({})", traffic.connection, report.server), report.findings);
        }
    }
    Ok(has_content)
}

/// In the order in which they happened. An entry without a time follows the one before it.
fn pieces(entries: &[Entry]) -> Result<Vec<Piece>> {
    let mut at = 0;
    let timed = (1..).zip(entries).map(|(number, entry)| {
        at = entry.started_at().unwrap_or(at);
        (at, number, entry)
    });
    let mut timed: Vec<_> = timed.collect();
    timed.sort_by_key(|(at, ..)| *at);

    let mut playlist = Playlist::default();
    for &(at, number, entry) in &timed {
        playlist.add(at, number, entry).map_err(|cause| format!("entry {number}: {cause}"))?;
    }
    let (mut pieces, end) = (playlist.pieces, timed.last().map_or(0, |(at, ..)| *at));
    for ReplyStream { traffic, unplayed, .. } in playlist.streams {
        pieces.extend(unplayed.iter().map(|event| Piece::of_event(end, &traffic, event)));
    }
    pieces.sort_by_key(|piece| piece.at);
    Ok(pieces)
}

impl Playlist {
    fn add(&mut self, at: Millis, number: usize, entry: &Entry) -> Result<()> {
        let Entry { request, response, frames, .. } = entry;
        let (url, sent, received) = (&request.url, entry.sent(), entry.received()?);
        let (mut asked, mut headers) = (request.headers.by_name(), response.headers.by_name());
        headers.entry("content-type".into()).or_insert_with(|| response.content.mime_type.clone());
        let text = String::from_utf8_lossy(received.as_deref().unwrap_or_default());
        // Servers mislabel JSON and event streams as each other.
        let events = SseSplitter::whole(&text);
        let is_json = text.trim_start().starts_with(['{', '[']);
        let is_stream =
            !events.is_empty() || (response.content.mime_type.contains("event-stream") && !is_json);

        let is_endpoint = self.endpoints.contains(url) || MCP.is_endpoint(url, &asked);
        let mut said = frames.iter().map(|it| &it.data).chain(events.iter().map(|it| &it.data));
        let is_mcp = MCP.is_message(url, sent, is_endpoint)
            || said.any(|text| MCP.is_message(url, text, false))
            || (sent.is_empty() && events.iter().any(|it| is_endpoint || it.names_endpoint()));
        let shown = || {
            let said = frames.iter().map(|it| &it.data).chain(events.iter().map(|it| &it.data));
            said.map(String::as_str).chain([""]).find_map(|it| route_for_reply(&headers, it))
        };
        let route = route_for(url, sent).or_else(shown).filter(|_| !is_mcp);
        let (out, back) = match route {
            Some(_) => (TrafficKind::HostSent, TrafficKind::HostMessage),
            None if is_mcp => (TrafficKind::Sent, TrafficKind::Received),
            None => return Ok(()),
        };
        let traffic = Traffic {
            connection: number.to_string(),
            url: url.clone(),
            target: asked.remove("x-target-url"),
            authorization: asked.remove("authorization"),
            headers,
            client: route.map(|route| route.client.to_owned()),
            ..Traffic::default()
        };
        let piece = |at, form, text: &str| Piece::new(at, &traffic, form, text);
        let bytes = |at, form, bytes: &[u8]| {
            let mut piece = piece(at, form, &BASE64_STANDARD.encode(bytes));
            piece.traffic.is_base64 = true;
            piece
        };
        if is_mcp {
            self.pieces.extend((!sent.is_empty()).then(|| piece(at, out, sent)));
        } else {
            let sent = entry.sent_to_host()?;
            self.pieces.extend((!sent.is_empty()).then(|| bytes(at, out, &sent)));
        }
        self.pieces.extend(frames.iter().map(|it| {
            piece(it.at().max(at), if it.r#type == "send" { out } else { back }, &it.data)
        }));

        if is_mcp {
            self.endpoints.insert(url.clone());
            let requests = reply_stream::ids(sent, true);
            // A browser may write an empty text for a body that it did not keep.
            let is_missing = match (response.status, reply_stream::session_named_in(sent)) {
                (200, Some(session)) => !self.answer_on_stream(at, &session, &requests),
                (200, None) => text.is_empty(),
                // A proxy hides the endpoint. Its stream is played at the end.
                (202, _) => !self.answer_on_stream(at, url, &requests) && self.streams.is_empty(),
                _ => false,
            };
            if is_missing && !requests.is_empty() {
                return Err(NOT_SAVED.into());
            }
            self.add_events(at, &traffic, events);
            self.pieces.extend((!is_stream && !text.is_empty()).then(|| piece(at, back, &text)));
        } else if response.status == 200 && route.is_some_and(|route| route.reads_replies) {
            let is_needless = sent.is_empty() && !is_stream && !response.is_connect_stream();
            let body = received.as_deref().or(is_needless.then_some(&[])).ok_or(NOT_SAVED)?;
            // A poll or a stream is opened before the request whose effects it brings.
            let at = at.saturating_add(entry.waited());
            self.pieces.push(bytes(at, TrafficKind::HostChunk, body));
            self.pieces.push(piece(at, TrafficKind::HostEnd, ""));
        }
        Ok(())
    }

    fn add_events(&mut self, at: Millis, traffic: &Traffic, events: Vec<SseEvent>) {
        let due = match reply_stream::endpoint(&traffic.url, &events) {
            Some(endpoint) => {
                let mut stream = ReplyStream::new(endpoint, traffic, events);
                let due = stream.answer(&[]);
                self.streams.push(stream);
                due
            }
            None => events,
        };
        self.pieces.extend(due.iter().map(|it| Piece::of_event(at, traffic, it)));
    }

    /// Says whether there is a stream that answers the requests to an address or a session.
    fn answer_on_stream(&mut self, at: Millis, to: &str, requests: &[String]) -> bool {
        let Some(stream) = self.streams.iter_mut().rev().find(|it| it.serves(to)) else {
            return false;
        };
        let due = stream.answer(requests);
        self.pieces.extend(due.iter().map(|it| Piece::of_event(at, &stream.traffic, it)));
        true
    }
}

impl Piece {
    fn new(at: Millis, traffic: &Traffic, form: TrafficKind, text: &str) -> Self {
        Self { at, traffic: Traffic { form, ..traffic.clone() }, text: text.to_owned() }
    }

    fn of_event(at: Millis, traffic: &Traffic, event: &SseEvent) -> Self {
        Self::new(at, traffic, TrafficKind::Event, &event.with_data(&event.data))
    }
}
