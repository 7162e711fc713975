//! Turns one tab's traffic into events, whichever way its chat runs tools.

use serde::{Deserialize, Serialize};

use super::body::Decoded;
use super::direct::Direct;
use super::hosted::Hosted;
use super::shape::{self, Shapes};
use super::signature::dialect;
use super::traffic::{Capture, TrafficKind};
use super::{limits, sse};
use crate::event::Reach;

/// It remembers only what framing needs: open requests, endpoints and unfinished streams.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Decoder {
    direct: Direct,
    hosted: Hosted,
    /// Kept only while the user tests the chat.
    pub shapes: Option<Shapes>,
}

impl Decoder {
    /// `site` is the origin of the page.
    pub(crate) fn decode(&mut self, capture: Capture, site: &str) -> Decoded {
        let relays_calls = self.reach() == Some(Reach::Blocking);
        if capture.traffic.client.is_none() {
            self.keep_shape(capture);
        }
        let decoded = match (&capture.traffic.client, capture.traffic.form) {
            (None, TrafficKind::App) => self.direct.view(capture.text, relays_calls),
            (None, _) | (_, TrafficKind::Fault) => Some(self.direct.decode(capture, site)),
            (Some(client), _) => {
                self.hosted.has_tools |= self.direct.has_spoken;
                let shapes = self.shapes.as_mut();
                dialect(client).map(|dialect| self.hosted.decode(dialect, capture, site, shapes))
            }
        };
        decoded.unwrap_or_default()
    }

    fn keep_shape(&mut self, Capture { traffic, text, .. }: Capture) {
        let Some((shapes, text)) = self.shapes.as_mut().zip(text) else { return };
        let event = (traffic.form == TrafficKind::Event).then(|| sse::SseEvent::parse(text).data);
        let frame = limits::parse_json(event.as_deref().unwrap_or(text)).unwrap_or_default();
        shapes.add(&shape::of_frame(None, traffic.form, &frame));
    }

    /// The most that can be done about a call here. `None` before any sign of one.
    pub(crate) fn reach(&self) -> Option<Reach> {
        let hosted = self.hosted.host.as_ref().map(|(_, reach)| *reach);
        hosted.or(self.direct.has_spoken.then_some(Reach::Blocking))
    }

    pub(crate) fn has_tools(&self) -> bool {
        self.direct.has_spoken || self.hosted.has_tools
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
