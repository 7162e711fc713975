//! The parts of a HAR file that matter, as Chromium and Firefox write them.

use std::collections::BTreeMap;

use base64::prelude::*;
use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;
use trifence_engine::{Millis, repair_json};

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
#[serde(rename_all = "camelCase")]
pub(super) struct Entry {
    #[serde(default)]
    started_date_time: String,
    pub request: Request,
    #[serde(default)]
    pub response: Response,
    /// Only Chromium records these, and the next.
    #[serde(default, rename = "_webSocketMessages")]
    pub frames: Vec<Message>,
    #[serde(default, rename = "_eventSourceMessages")]
    events: Vec<Message>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Request {
    pub url: String,
    #[serde(default)]
    pub headers: Headers,
    #[serde(default)]
    post_data: Body,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Response {
    pub status: u16,
    pub headers: Headers,
    pub content: Body,
}

#[derive(Default, Deserialize)]
pub(super) struct Headers(Vec<Header>);

#[derive(Deserialize)]
struct Header {
    name: String,
    value: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Body {
    pub mime_type: String,
    text: Option<String>,
    encoding: String,
}

/// A socket's frame, or an event of an `EventSource`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Message {
    pub r#type: String,
    pub data: String,
    event_name: String,
    /// In seconds.
    time: f64,
}

/// Told without parsing the values, of which a HAR file may have any number.
pub(super) fn is_one(json: &str) -> bool {
    #[derive(Deserialize)]
    struct Keys {
        #[serde(rename = "log")]
        _log: IgnoredAny,
    }
    json.starts_with('{') && serde_json::from_str::<Keys>(json).is_ok()
}

pub(super) fn entries(text: &str) -> Result<Vec<Entry>> {
    let Har { log } = serde_json::from_str(&repair_json(text))
        .map_err(|cause| format!("it is not a valid HAR file: {cause}"))?;
    Ok(log.entries)
}

impl Entry {
    pub(super) fn started_at(&self) -> Option<Millis> {
        self.started_date_time.parse::<Timestamp>().ok()?.as_millisecond().try_into().ok()
    }

    pub(super) fn sent(&self) -> &str {
        self.request.post_data.text.as_deref().unwrap_or_default()
    }

    /// `None` if the browser did not keep it.
    pub(super) fn received(&self) -> Result<Option<Vec<u8>>> {
        let events = self.events.iter().map(|Message { event_name, data, .. }| {
            format!("event: {event_name}\ndata: {}\n\n", data.replace('\n', "\ndata: "))
        });
        let Body { text, encoding, .. } = &self.response.content;
        Ok(match text {
            _ if !self.events.is_empty() => Some(events.collect::<String>().into_bytes()),
            Some(text) if encoding == "base64" => {
                Some(BASE64_STANDARD.decode(text).map_err(|_| "its response is not valid base64")?)
            }
            text => text.clone().map(String::into_bytes),
        })
    }
}

impl Headers {
    /// By their names in lower case.
    pub(super) fn by_name(&self) -> BTreeMap<String, String> {
        self.0.iter().map(|it| (it.name.to_lowercase(), it.value.clone())).collect()
    }
}

impl Message {
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "whole milliseconds"
    )]
    pub(super) fn at(&self) -> Millis {
        (self.time * 1000.0) as Millis
    }
}
