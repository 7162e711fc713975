//! What a file in `dialects/` says about its chat client.

use serde::Serialize;

use super::reader::Reader;
use crate::event::Reach;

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

/// `None` from a reading function means that the format is not recognised.
pub(crate) struct Dialect {
    pub route: Route,
    /// `None` if the traffic says nothing about who runs the tools.
    pub reach: Option<Reach>,
    /// Whether it was built from descriptions of a closed service, and never tried against it.
    pub is_untried: bool,
    /// Reads a request's body, or a socket's outgoing message.
    pub sent: fn(&mut Reader, &[u8]) -> Option<()>,
    /// Reads one frame of a reply, or a socket's incoming message.
    pub received: fn(&mut Reader, &str, &[u8]) -> Option<()>,
    /// The message with the approvals or calls of these ids turned into denials. `None` where
    /// that format is not confirmed, and the request fails instead.
    pub deny: fn(&[u8], &[&str], &str) -> Option<String>,
}

pub(crate) fn cannot_deny(_: &[u8], _: &[&str], _: &str) -> Option<String> {
    None
}
