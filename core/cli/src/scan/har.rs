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
    /// How long it all took, in milliseconds, and the parts of that.
    time: Option<f64>,
    timings: Option<Timings>,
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
struct Timings {
    receive: Option<f64>,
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
    /// A form's fields, where the browser has taken it apart.
    params: Vec<Param>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Param {
    name: String,
    value: String,
    file_name: Option<String>,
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

    /// How long after its start the response began to arrive.
    pub(super) fn waited(&self) -> Millis {
        let receiving = self.timings.as_ref().and_then(|it| it.receive).filter(|it| *it >= 0.0);
        self.time.zip(receiving).map_or(0, |(all, receiving)| whole(all - receiving))
    }

    /// The request's body as the page hands it to a chat's dialect, which gets a form as JSON.
    pub(super) fn sent_to_host(&self) -> Result<Vec<u8>> {
        let (Body { encoding, params, .. }, text) = (&self.request.post_data, self.sent());
        let listed = params.iter().filter(|it| it.file_name.is_none());
        let mut fields: BTreeMap<_, _> = listed.map(|it| (&*it.name, &*it.value)).collect();
        fields.extend(form_fields(text));
        // Browsers write bytes that are no text one to a character.
        let is_binary = text.contains(|it: char| it < '\t' || ('\x0e'..'\x1e').contains(&it));
        let bytes = text.chars().map(u8::try_from).collect::<std::result::Result<Vec<_>, _>>();
        Ok(match bytes {
            _ if encoding == "base64" => {
                BASE64_STANDARD.decode(text).map_err(|_| "its request is not valid base64")?
            }
            _ if !fields.is_empty() && !text.starts_with(['{', '[']) => {
                serde_json::to_vec(&fields)?
            }
            Ok(bytes) if is_binary && str::from_utf8(&bytes).is_err() => bytes,
            _ => text.into(),
        })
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

impl Response {
    pub(super) fn is_connect_stream(&self) -> bool {
        self.content.mime_type.contains("connect+")
    }
}

impl Headers {
    /// By their names in lower case.
    pub(super) fn by_name(&self) -> BTreeMap<String, String> {
        self.0.iter().map(|it| (it.name.to_lowercase(), it.value.clone())).collect()
    }
}

impl Message {
    pub(super) fn at(&self) -> Millis {
        whole(self.time * 1000.0)
    }
}

#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "whole milliseconds")]
fn whole(milliseconds: f64) -> Millis {
    milliseconds as Millis
}

/// The text fields of a multipart form, whose first line is its boundary.
fn form_fields(body: &str) -> impl Iterator<Item = (&str, &str)> {
    let boundary = body.lines().next().filter(|it| it.starts_with("--"));
    boundary.into_iter().flat_map(|it| body.split(it)).filter_map(|part| {
        let (head, value) = part.split_once("\r\n\r\n").or(part.split_once("\n\n"))?;
        let name = head.split_once(" name=\"")?.1.split('"').next()?;
        (!head.contains("filename=")).then_some((name, value.trim_end_matches(['\r', '\n'])))
    })
}
