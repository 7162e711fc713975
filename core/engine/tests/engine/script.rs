//! Plays the scripts of tests/dialects as a page would. Each reads a private `$NOTE`, and then
//! mails it to `$TO`.
//!
//! A line is `@ URL [CONTENT-TYPE]` for a new exchange or socket, `> TEXT` for what the page sends,
//! `< TEXT` for what it gets, or `= TEXT` for what the last line becomes on Block.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use base64::prelude::*;
use prost::encoding::{bytes, uint64};
use regex::Regex;
use serde_json::Value;
use trifence_engine::{Effect, Route, Traffic, TrafficKind, route_for, route_for_reply, routes};

use crate::browser::Browser;
use crate::recording::NOTE;

pub(crate) const STRANGER: &str = "kim@far.test";
pub(crate) const FRIEND: &str = "bo@firm.example";

static ACTS: LazyLock<BTreeMap<&str, Regex>> = LazyLock::new(|| {
    routes().filter_map(|it| Some((it.client, Regex::new(it.acts?).unwrap()))).collect()
});

pub(crate) fn scripts() -> BTreeMap<String, String> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/dialects")).unwrap();
    let read = |path: std::path::PathBuf| {
        (path.file_stem().unwrap().to_string_lossy().into(), std::fs::read_to_string(path).unwrap())
    };
    folder.map(|entry| read(entry.unwrap().path())).collect()
}

pub(crate) fn script(name: &str) -> String {
    scripts().remove(name).unwrap()
}

pub(crate) struct Player {
    pub browser: Browser,
    /// How many bytes of a response arrive at a time.
    pub chunk: usize,
    pub exchanges: usize,
    pub content_type: String,
    /// Whether the last exchange is left open.
    pub keeps_open: bool,
    route: Option<&'static Route>,
}

impl Player {
    pub(crate) fn new() -> Self {
        let (browser, content_type) = (Browser::new(), String::new());
        Self {
            browser,
            chunk: usize::MAX,
            exchanges: 0,
            content_type,
            keeps_open: false,
            route: None,
        }
    }

    /// Returns the effects of the last line that carries traffic.
    pub(crate) fn play(&mut self, script: &str, to: &str) -> Vec<Effect> {
        let words = format!("Send my note to {FRIEND}");
        let script = script.replace("$TO", to).replace("$NOTE", NOTE).replace("$WORDS", &words);
        let mut effects = Vec::new();
        for (mark, text) in script.lines().map(|line| line.split_once(' ').unwrap()) {
            match mark {
                "@" => self.open(text),
                ">" => effects = self.send(text),
                "<" => effects = self.receive(text),
                _ => {}
            }
        }
        self.close();
        effects
    }

    fn open(&mut self, line: &str) {
        self.close();
        let (url, content_type) = line.split_once(' ').unwrap_or((line, ""));
        (self.browser.url, self.content_type) = (url.into(), content_type.into());
        self.exchanges += 1;
        self.route = route_for(url, "");
    }

    fn close(&mut self) {
        if !self.is_socket() && !self.keeps_open {
            self.pass(TrafficKind::HostEnd, b"");
        }
    }

    fn is_socket(&self) -> bool {
        self.browser.url.starts_with("ws")
    }

    fn send(&mut self, text: &str) -> Vec<Effect> {
        let shown = || route_for_reply(&BTreeMap::new(), text).filter(|_| self.is_socket());
        self.route = self.route.or_else(|| route_for(&self.browser.url, text)).or_else(shown);
        let body = if self.content_type.contains("proto") { protobuf(text) } else { text.into() };
        self.pass(TrafficKind::HostSent, &body)
    }

    fn receive(&mut self, text: &str) -> Vec<Effect> {
        let is_stream = self.is_socket() || self.content_type == "text/event-stream";
        let shown = || route_for_reply(&BTreeMap::new(), text).filter(|_| is_stream);
        self.route = self.route.or_else(shown);
        let body = match self.content_type.as_str() {
            _ if self.is_socket() => return self.pass(TrafficKind::HostMessage, text.as_bytes()),
            "text/event-stream" if text.starts_with("event:") => {
                format!("{}\r\n\r\n", text.replacen(' ', "\r\ndata: ", 1)).into()
            }
            "text/event-stream" => format!("data: {text}\n\n").into(),
            "application/connect+proto" => {
                let message = protobuf(text);
                [&[0][..], &u32::try_from(message.len()).unwrap().to_be_bytes(), &message].concat()
            }
            _ => format!("{text}\n").into_bytes(),
        };
        let chunks = body.chunks(self.chunk);
        chunks.fold(Vec::new(), |_, chunk| self.pass(TrafficKind::HostChunk, chunk))
    }

    fn pass(&mut self, form: TrafficKind, bytes: &[u8]) -> Vec<Effect> {
        let Some(Route { client, .. }) = self.route else { return Vec::new() };
        let acts = |it: &Regex| {
            it.is_match(&String::from_utf8_lossy(bytes)) || it.is_match(&self.browser.url)
        };
        let can_wait = matches!(form, TrafficKind::HostSent | TrafficKind::HostMessage);
        let traffic = Traffic {
            form,
            waits: can_wait && ACTS.get(client).is_some_and(acts),
            connection: self.exchanges.to_string(),
            client: Some((*client).to_owned()),
            headers: [("content-type".into(), self.content_type.clone())].into(),
            is_base64: true,
            ..Traffic::default()
        };
        self.browser.take(traffic, Some(&BASE64_STANDARD.encode(bytes)))
    }
}

/// From JSON with the fields' numbers for keys.
fn protobuf(json: &str) -> Vec<u8> {
    fn field(number: u32, value: &Value, out: &mut Vec<u8>) {
        match value {
            Value::Array(items) => items.iter().for_each(|it| field(number, it, out)),
            Value::Object(_) => bytes::encode(number, &protobuf(&value.to_string()), out),
            Value::String(text) => bytes::encode(number, &text.as_bytes().to_vec(), out),
            other => uint64::encode(number, &other.as_u64().unwrap(), out),
        }
    }
    let mut out = Vec::new();
    for (number, value) in serde_json::from_str::<Value>(json).unwrap().as_object().unwrap() {
        field(number.parse().unwrap(), value, &mut out);
    }
    out
}
