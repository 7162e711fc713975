//! Hands the agent traffic in a browser's HAR file to the engine, as the page's hook would have.

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::*;
use serde::Deserialize;
use trifence_engine::{MCP, Mode, Replay, SseSplitter, Traffic, TrafficKind, route_for};

use super::scanned::Scanned;
use crate::Result;

#[derive(Deserialize)]
struct Har {
    log: Log,
}

#[derive(Deserialize)]
struct Log {
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    request: Request,
    #[serde(default)]
    response: Response,
    /// Only Chromium records these.
    #[serde(default, rename = "_webSocketMessages")]
    frames: Vec<Frame>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    url: String,
    #[serde(default)]
    headers: Vec<Header>,
    #[serde(default)]
    post_data: Body,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Response {
    status: u16,
    headers: Vec<Header>,
    content: Body,
}

#[derive(Deserialize)]
struct Header {
    name: String,
    value: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Body {
    mime_type: String,
    text: Option<String>,
    encoding: String,
}

#[derive(Deserialize)]
struct Frame {
    r#type: String,
    data: String,
}

struct Player {
    replay: Replay,
    /// The origin of the page.
    site: String,
    /// The addresses that have taken MCP.
    endpoints: BTreeSet<String>,
    scanned: Scanned,
}

pub(super) fn scan(text: &str) -> Result<Scanned> {
    let Har { log } = serde_json::from_str(text)
        .map_err(|cause| format!("it is not a valid HAR file: {cause}"))?;
    let origin = log.entries.iter().find_map(|it| by_name(&it.request.headers).remove("origin"));
    let mut player = Player {
        replay: Replay::new(Mode::Balanced),
        site: origin.unwrap_or_else(|| "this chat".to_owned()),
        endpoints: BTreeSet::new(),
        scanned: Scanned::default(),
    };
    for (number, entry) in (1..).zip(&log.entries) {
        player.entry(number, entry).map_err(|cause| format!("entry {number}: {cause}"))?;
    }
    if player.scanned.messages == 0 {
        return Err("it holds no MCP or chat traffic that Trifence knows".into());
    }
    Ok(player.scanned)
}

impl Player {
    fn entry(&mut self, number: usize, Entry { request, response, frames }: &Entry) -> Result<()> {
        let (url, asked, mut headers) =
            (&request.url, by_name(&request.headers), by_name(&response.headers));
        headers.entry("content-type".into()).or_insert_with(|| response.content.mime_type.clone());
        let sent = request.post_data.text.as_deref().unwrap_or_default();
        let received = match (&response.content.text, response.content.encoding.as_str()) {
            (Some(text), "base64") => {
                Some(BASE64_STANDARD.decode(text).map_err(|_| "its response is not valid base64")?)
            }
            (text, _) => text.clone().map(String::into_bytes),
        };
        let text = String::from_utf8_lossy(received.as_deref().unwrap_or_default());
        let is_stream = response.content.mime_type.contains("event-stream");
        let events = SseSplitter::whole(if is_stream { &text } else { "" });

        let is_endpoint = self.endpoints.contains(url) || MCP.is_endpoint(url, &asked);
        let mut said = frames.iter().map(|it| &it.data).chain(events.iter().map(|it| &it.data));
        let is_mcp = MCP.is_message(url, sent, is_endpoint)
            || said.any(|text| MCP.is_message(url, text, false))
            || (sent.is_empty() && events.iter().any(|it| is_endpoint || it.names_endpoint()));
        let route = route_for(url, sent).filter(|_| !is_mcp);
        if is_mcp {
            self.endpoints.insert(url.clone());
        } else if route.is_none() {
            return Ok(());
        }
        let has_reply = response.status == 200 && route.is_none_or(|route| route.reads_replies);
        // A browser may write an empty text for a body that it did not keep.
        let is_missing = if is_mcp {
            text.is_empty() && sent.contains("\"id\"")
        } else {
            received.is_none() && !sent.is_empty()
        };
        if has_reply && is_missing {
            return Err("its response was not saved; export the HAR file with content".into());
        }

        let mut play = |form, text: &str| {
            let traffic = Traffic {
                form,
                connection: number.to_string(),
                url: url.clone(),
                target: asked.get("x-target-url").cloned(),
                authorization: asked.get("authorization").cloned(),
                headers: headers.clone(),
                client: route.map(|route| route.client.to_owned()),
                is_base64: form == TrafficKind::HostChunk,
                ..Traffic::default()
            };
            self.scanned.messages += usize::from(form != TrafficKind::HostEnd);
            for report in self.replay.traffic(&self.site, &traffic, text) {
                self.scanned.add(&format!("entry {number} ({})", report.server), report.findings);
            }
        };
        let (out, back) = if is_mcp {
            (TrafficKind::Sent, TrafficKind::Received)
        } else {
            (TrafficKind::HostSent, TrafficKind::HostMessage)
        };
        (!sent.is_empty()).then(|| play(out, sent));
        for frame in frames {
            play(if frame.r#type == "send" { out } else { back }, &frame.data);
        }
        if !is_mcp && has_reply {
            play(
                TrafficKind::HostChunk,
                &BASE64_STANDARD.encode(received.as_deref().unwrap_or_default()),
            );
            play(TrafficKind::HostEnd, "");
        } else if is_mcp && is_stream {
            for event in &events {
                play(TrafficKind::Event, &event.with_data(&event.data));
            }
        } else if is_mcp && !text.is_empty() {
            play(TrafficKind::Received, &text);
        }
        Ok(())
    }
}

fn by_name(headers: &[Header]) -> BTreeMap<String, String> {
    headers.iter().map(|it| (it.name.to_lowercase(), it.value.clone())).collect()
}
