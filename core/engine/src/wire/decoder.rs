//! Turns one tab's traffic into events, whichever way its chat runs tools.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::body::{Body, Decoded};
use super::direct::Direct;
use super::hosted::Hosted;
use super::signature::dialect;
use super::traffic::{Capture, TrafficKind};
use crate::event::{Event, EventKind, Gap, Reach};

/// It remembers only what framing needs: open requests, endpoints and unfinished streams.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Decoder {
    direct: Direct,
    hosted: Hosted,
    speaks_mcp: bool,
}

impl Decoder {
    /// `site` is the origin of the page.
    pub(crate) fn decode(&mut self, capture: Capture, site: &str) -> Decoded {
        let traffic = capture.traffic;
        if let Some(client) = traffic.client.as_ref().filter(|_| traffic.form != TrafficKind::Fault)
        {
            let decode = |dialect| self.hosted.decode(dialect, capture, site, self.speaks_mcp);
            return dialect(client).map(decode).unwrap_or_default();
        }
        let link = self.direct.link_of(traffic, site);
        let kinds = match traffic.form {
            TrafficKind::App => {
                let relays_calls = self.reach() == Some(Reach::Blocking);
                return capture
                    .text
                    .and_then(|it| self.direct.view(it, relays_calls))
                    .unwrap_or_default();
            }
            TrafficKind::Failed => self.direct.failure(traffic),
            TrafficKind::SignOut => vec![EventKind::SignOut],
            TrafficKind::Synchronous => vec![EventKind::Gap(Gap::Synchronous)],
            TrafficKind::Missed => vec![EventKind::Gap(Gap::Missed)],
            TrafficKind::Fault => vec![EventKind::Gap(Gap::EngineFault)],
            _ => {
                self.speaks_mcp = true;
                return self.direct.decode(capture, link);
            }
        };
        let events = kinds.into_iter().map(|kind| Event::new(&link.server, Reach::Warnings, kind));
        Decoded { events: events.collect(), ..Decoded::default() }
    }

    /// Gives `result` to the request in `body`, which then need not go to `server`.
    pub(crate) fn answer(
        &mut self,
        capture: Capture,
        body: &Body,
        server: &str,
        result: &Value,
    ) -> Option<Decoded> {
        self.direct.answer(capture, body, server, result)
    }

    /// The most that can be done about a call here. `None` before any sign of one.
    pub(crate) fn reach(&self) -> Option<Reach> {
        let hosted = self.hosted.host.as_ref().map(|(_, reach)| *reach);
        hosted.or(self.speaks_mcp.then_some(Reach::Blocking))
    }

    pub(crate) fn has_tools(&self) -> bool {
        self.speaks_mcp || self.hosted.has_tools()
    }

    /// Whether the host's format has never been tried against the live service.
    pub(crate) fn is_untried(&self) -> bool {
        self.hosted.host.iter().filter_map(|(client, _)| dialect(client)).any(|it| it.is_untried)
    }

    /// The name behind a host's id for a server.
    pub(crate) fn server_name<'a>(&'a self, id: &'a str) -> &'a str {
        self.hosted.names.get(id).map_or(id, String::as_str)
    }
}
