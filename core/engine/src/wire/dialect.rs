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

/// Reads a request's body, or a socket's outgoing message. `None` for an unknown format.
type Sent = fn(&mut Reader, &[u8]) -> Option<()>;
/// Likewise for a frame of a reply, or a socket's incoming message, with the name of its event.
type Received = fn(&mut Reader, &str, &[u8]) -> Option<()>;

pub(crate) struct Dialect {
    pub route: Route,
    /// `None` if the traffic says nothing about who runs the tools.
    pub reach: Option<Reach>,
    /// Whether it was built from descriptions of a closed service, and never tried against it.
    pub is_untried: bool,
    /// That service's domain. Anywhere else, traffic that fits the route may only look like it.
    pub home: Option<&'static str>,
    pub sent: Sent,
    pub received: Received,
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
        Self { route, reach, is_untried: false, home: None, sent, received, deny: |_, _, _| None }
    }
}
