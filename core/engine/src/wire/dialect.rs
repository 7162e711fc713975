//! What a file in `dialects/` says about its chat client.

use serde::Serialize;
use serde_json::Value;

use super::reader::Reader;
use crate::event::Reach;
use crate::json;

/// How a page knows a client's traffic. Each pattern means the same in Rust and in JavaScript.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Route {
    /// The name under which the page hands the traffic in.
    pub client: &'static str,
    /// Matches the address of an exchange or a socket.
    pub url: Option<&'static str>,
    /// All of these match the body of a request, wherever it goes.
    pub body: &'static [&'static str],
    /// Matches what must wait for a verdict: an approval, or a call that the page runs.
    pub acts: Option<&'static str>,
    /// Whether the replies are read too.
    pub reads_replies: bool,
}

/// How a page knows a client by what comes back, where no route fitted the request.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Sign {
    /// The client of the route that is meant.
    pub client: &'static str,
    /// A header that only its responses have.
    pub header: Option<&'static str>,
    /// Matches near the start of an event stream, or of a socket's message.
    pub frame: Option<&'static str>,
}

/// Reads a request's body, or a socket's outgoing message. `None` for an unknown format.
type Sent = fn(&mut Reader, &Value) -> Option<()>;
/// Likewise for a frame of a reply, or a socket's incoming message, with the name of its event.
type Received = fn(&mut Reader, &str, &Value) -> Option<()>;

pub(crate) struct Dialect {
    pub route: Route,
    /// These two make its [`Sign`].
    pub header: Option<&'static str>,
    pub frame: Option<&'static str>,
    /// `None` if the traffic says nothing about who runs the tools.
    pub reach: Option<Reach>,
    /// Whether it was built from descriptions of a closed service, and never tried against it.
    pub is_untried: bool,
    /// That service's domain. Anywhere else, traffic that fits the route may only look like it.
    pub home: Option<&'static str>,
    /// The query parameter that joins several connections into one stream.
    pub stream_parameter: Option<&'static str>,
    /// Turns a frame's bytes, at a path, into what the dialect and the generic reader go through.
    pub parse: fn(&str, &[u8]) -> Option<Value>,
    pub sent: Sent,
    pub received: Received,
    /// Says what is still open when a reply ends.
    pub ended: fn(&mut Reader),
    /// The message with the approvals or calls of these ids turned into denials. `None` where
    /// that format is not confirmed, and the request fails instead.
    pub deny: fn(&[u8], &[&str], &str) -> Option<String>,
}

impl Route {
    pub(super) const fn by_url(client: &'static str, pattern: &'static str) -> Self {
        Self { url: Some(pattern), ..Self::by_body(client, &[]) }
    }

    pub(super) const fn by_body(client: &'static str, body: &'static [&'static str]) -> Self {
        Self { client, url: None, body, acts: None, reads_replies: true }
    }

    pub(super) const fn holding(self, pattern: &'static str) -> Self {
        Self { acts: Some(pattern), ..self }
    }
}

impl Dialect {
    /// For a host whose approvals can be held if its route says how to know them, and whose
    /// denial is not confirmed.
    pub(super) const fn new(route: Route, sent: Sent, received: Received) -> Self {
        let reach = Some(if route.acts.is_some() { Reach::Approvals } else { Reach::Warnings });
        Self {
            route,
            header: None,
            frame: None,
            reach,
            is_untried: false,
            home: None,
            stream_parameter: None,
            parse: |_, bytes| Some(json_or_text(bytes)),
            sent,
            received,
            ended: |_| {},
            deny: |_, _, _| None,
        }
    }
}

/// Streams also carry words such as `[DONE]`.
pub(super) fn json_or_text(bytes: &[u8]) -> Value {
    json::parse(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes).trim().into())
}
