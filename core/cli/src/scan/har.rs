//! Plays a HAR file from a browser's developer tools through the firewall, as one tab.

use std::collections::BTreeMap;

use base64::prelude::*;
use serde::Deserialize;
use trifence_engine::{Change, Effect, Firewall, Form, Mode, Place, Traffic, route_for};

use super::Scanned;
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
    firewall: Firewall,
    place: Place,
    scanned: Scanned,
}

pub(super) fn scan(text: &str) -> Result<Scanned> {
    let Har { log } = serde_json::from_str(text)
        .map_err(|cause| format!("it is not a valid HAR file: {cause}"))?;
    let place = Place { tab: 0, site: "this chat".to_owned(), incognito: false };
    let mut player =
        Player { firewall: Firewall::new([0; 16]), place, scanned: Scanned::default() };
    player.firewall.change(&player.place.site, Change::Mode { mode: Some(Mode::Monitor) });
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
        let lower = |headers: &[Header]| {
            headers
                .iter()
                .map(|it| (it.name.to_lowercase(), it.value.clone()))
                .collect::<BTreeMap<_, _>>()
        };
        let (asked, mut headers) = (lower(&request.headers), lower(&response.headers));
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
        let mut said = [sent, if is_stream { &text } else { "" }]
            .into_iter()
            .chain(frames.iter().map(|frame| frame.data.as_str()));
        let is_mcp = request.url.contains("/api/mcp/connect") || said.any(is_mcp);
        let route = route_for(&request.url, sent).filter(|_| !is_mcp);
        if !is_mcp && route.is_none() {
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
                url: request.url.clone(),
                target: asked.get("x-target-url").cloned(),
                authorization: asked.get("authorization").cloned(),
                headers: headers.clone(),
                client: route.map(|route| route.client.to_owned()),
                is_base64: form == Form::HostChunk,
                ..Traffic::default()
            };
            self.play(number, &traffic, text);
        };
        let (out, back) =
            if is_mcp { (Form::Sent, Form::Received) } else { (Form::HostSent, Form::HostMessage) };
        (!sent.is_empty()).then(|| play(out, sent));
        for frame in frames {
            play(if frame.r#type == "send" { out } else { back }, &frame.data);
        }
        if !is_mcp && has_reply {
            play(Form::HostChunk, &BASE64_STANDARD.encode(received.as_deref().unwrap_or_default()));
            play(Form::HostEnd, "");
        } else if is_stream && is_mcp {
            text.replace("\r\n", "\n")
                .split("\n\n")
                .filter(|event| event.contains("data:"))
                .for_each(|event| play(Form::Event, event));
        } else if is_mcp && !text.is_empty() {
            play(Form::Received, &text);
        }
        Ok(())
    }

    fn play(&mut self, number: usize, traffic: &Traffic, text: &str) {
        self.scanned.messages += usize::from(traffic.form != Form::HostEnd);
        // Each piece gets a moment of its own, by which its reports are told from earlier ones.
        let now = self.scanned.messages as u64 * 2 + u64::from(traffic.form == Form::HostEnd);
        let effects = self.firewall.inspect(&self.place, "", traffic, Some(text), now);
        if effects.iter().any(|effect| matches!(effect, Effect::ShowReports { .. })) {
            let new = self
                .firewall
                .overview(&self.place)
                .reports
                .into_iter()
                .rev()
                .filter(|it| it.at == now && it.count == 1);
            let findings = new.flat_map(|it| {
                it.findings
                    .into_iter()
                    .map(move |finding| (format!("entry {number} ({})", it.server), finding))
            });
            self.scanned.findings.extend(findings);
        }
    }
}

/// JSON-RPC also carries wallets and language servers.
fn is_mcp(text: &str) -> bool {
    let marks = [
        "\"tools/",
        "\"resources/",
        "\"prompts/",
        "\"notifications/",
        "\"server/discover",
        "\"protocolVersion\"",
    ];
    text.contains("\"jsonrpc\"") && marks.iter().any(|mark| text.contains(mark))
}
