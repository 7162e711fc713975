//! What a page hands in, and what it gets back.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::limits;
use crate::Millis;

/// What a piece of traffic is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum TrafficKind {
    /// MCP in a request body or socket message, about to leave.
    #[default]
    Sent,
    /// MCP in a whole response body or socket message.
    Received,
    /// MCP in one server-sent event, with its field names.
    Event,
    /// What a connector's view posts to the chat.
    App,
    /// A chat's own request body or socket message.
    HostSent,
    /// A socket message from a chat's host.
    HostMessage,
    /// Any stretch of a response body from a chat's host.
    HostChunk,
    /// The end of such a body.
    HostEnd,
    /// An MCP exchange ended in an HTTP error, or in no answer.
    Failed,
    /// The page signs the user out.
    SignOut,
    /// A synchronous request, which cannot wait for a verdict.
    Synchronous,
    /// MCP that went past the page's hook.
    Missed,
    /// Stands in for traffic on which the engine failed.
    Fault,
}

/// What the page knows about a piece of traffic, its text aside.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Traffic {
    /// What it is.
    pub form: TrafficKind,
    /// The page's name for the HTTP exchange or socket.
    pub connection: String,
    /// The absolute URL of that exchange or socket.
    pub url: String,
    /// The `X-Target-URL` header, by which some clients address their proxy.
    pub target: Option<String>,
    /// The request's `Authorization` header. Only a keyed fingerprint of it is kept.
    pub authorization: Option<String>,
    /// The response's status.
    pub status: Option<u16>,
    /// The response's content type and cache headers, by their names in lower case.
    pub headers: BTreeMap<String, String>,
    /// For a chat's own traffic, the client whose route it fits.
    pub client: Option<String>,
    /// Whether the page holds such traffic back for a verdict.
    pub waits: bool,
    /// Whether the text stands for bytes.
    pub is_base64: bool,
}

/// One piece of traffic, with its text and its circumstances.
#[derive(Clone, Copy)]
pub(crate) struct Capture<'a> {
    pub traffic: &'a Traffic,
    /// `None` if it was too large to hand over, or to read.
    pub text: Option<&'a str>,
    /// A recording's label for the signed-in person, which stands in for a token.
    pub account: Option<&'a str>,
    /// Whether it is an answer that the engine has given from memory.
    pub is_reused: bool,
    pub now: Millis,
}

impl<'a> Capture<'a> {
    pub(crate) fn new(traffic: &'a Traffic, text: Option<&'a str>, now: Millis) -> Self {
        // Bytes are measured once they are decoded.
        let text = text.filter(|it| traffic.is_base64 || limits::can_split(it.as_bytes()));
        Self { traffic, text, account: None, is_reused: false, now }
    }
}

/// What the page is to do with a piece of traffic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Delivery {
    /// Pass the original bytes on.
    Unchanged,
    /// Pass them on and leave the response alone: this is no MCP that the engine can read.
    Unrecognised,
    /// Pass other text on, or nothing. With neither text nor replies, the request fails.
    Changed {
        /// What takes the original's place.
        text: Option<String>,
        /// Messages that the client gets as if from the server.
        replies: Vec<String>,
        /// Whether the replies answer a batch.
        batch: bool,
        /// The legacy SSE connection on which the client expects its replies.
        reply_on: Option<String>,
    },
}

impl Delivery {
    /// The request fails, as it would without a network.
    pub(super) const FAILED: Self =
        Self::Changed { text: None, replies: Vec::new(), batch: false, reply_on: None };
}
