//! Runs a client's dialect over its traffic.

use std::collections::VecDeque;

use base64::prelude::*;
use serde_json::Value;

use super::direct::Fate;
use super::hold::Body;
use super::io::{Delivery, Form, Traffic};
use super::journal::Outcome;
use super::visit::Visit;
use crate::event::Subject;
use crate::examine::Matter;
use crate::finding::{Evidence, Severity};
use crate::happening::Happening;
use crate::policy::Policy;
use crate::rules::uninspected::{PAST_LIMITS, UNKNOWN_FORMAT};
use crate::wire::dialects::{self, Dialect, Reach, Reader, Scratch};
use crate::wire::stream::{Cutter, Framing, Piece};
use crate::{json, wire};

const MAX_STREAMS: usize = 16;

struct Stream {
    connection: String,
    cutter: Option<Cutter>,
    scratch: Scratch,
    /// The serial of the conversation that its request was made in.
    conversation: u32,
}

/// The open streams of a tab, the most recently used first. They hold raw text, and are never saved.
#[derive(Default)]
pub(super) struct Streams(VecDeque<Stream>);

impl Visit<'_> {
    pub(super) fn watch(&mut self, traffic: &Traffic, text: Option<&str>) -> Fate {
        let Some(dialect) = traffic.client.as_deref().and_then(dialects::named) else {
            return Fate::Settled(Delivery::Unchanged);
        };
        let bytes = text.and_then(|text| {
            if traffic.is_base64 { BASE64_STANDARD.decode(text).ok() } else { Some(text.into()) }
        });
        let Some(bytes) = bytes else {
            self.unread(traffic, &PAST_LIMITS);
            return Fate::Settled(if traffic.waits {
                Delivery::FAILED
            } else {
                Delivery::Unchanged
            });
        };

        let shown = self.tab.chats.current.conversation.serial;
        let streams = &mut self.tab.streams.0;
        let known = streams
            .iter()
            .position(|it| it.connection == traffic.connection)
            .and_then(|at| streams.remove(at));
        let mut stream = known.unwrap_or_else(|| Stream {
            connection: traffic.connection.clone(),
            cutter: None,
            scratch: Scratch::default(),
            conversation: shown,
        });
        // The user may turn to another chat while a reply is still coming.
        let is_reply = matches!(traffic.form, Form::HostChunk | Form::HostEnd);
        if is_reply {
            self.tab.chats.turn_to(stream.conversation);
        }
        let is_in_background = self.tab.chats.current.conversation.serial != shown;
        let framing = || {
            Cutter::new(Framing::of(traffic.headers.get("content-type").map_or("", String::as_str)))
        };
        let pieces = match traffic.form {
            Form::HostChunk => stream.cutter.get_or_insert_with(framing).push(&bytes),
            Form::HostEnd => {
                Ok(stream.cutter.as_mut().and_then(Cutter::finish).into_iter().collect())
            }
            _ => Ok(vec![Piece { event: String::new(), bytes: bytes.clone() }]),
        };
        if pieces.is_err() {
            self.unread(traffic, &PAST_LIMITS);
        }
        let path =
            url::Url::parse(&traffic.url).map(|url| url.path().to_owned()).unwrap_or_default();
        for piece in pieces.unwrap_or_default().iter().filter(|piece| !piece.bytes.is_empty()) {
            let (scratch, names) = (&mut stream.scratch, &mut self.tab.names);
            let mut reader = Reader {
                path: &path,
                connection: &traffic.connection,
                scratch,
                names,
                happenings: Vec::new(),
            };
            let understood = match traffic.form {
                Form::HostSent => (dialect.sent)(&mut reader, &piece.bytes),
                _ => (dialect.received)(&mut reader, &piece.event, &piece.bytes),
            };
            let happenings = reader.happenings;
            self.note_client(dialect, &happenings);
            self.follow(&happenings, false, traffic.waits);
            if understood.is_none() {
                self.unrecognised(dialect, traffic, &piece.bytes);
            }
        }
        stream.conversation = self.tab.chats.current.conversation.serial;
        if is_in_background {
            self.tab.chats.turn_to(shown);
        }
        if traffic.form != Form::HostEnd {
            self.tab.streams.0.push_front(stream);
            self.tab.streams.0.truncate(MAX_STREAMS);
        }
        Fate::Judged {
            body: Body::Hosted { dialect, bytes },
            server: String::new(),
            cancelled: Vec::new(),
        }
    }

    fn note_client(&mut self, dialect: &Dialect, happenings: &[Happening]) {
        let tab = &mut *self.tab;
        tab.has_changed |= !happenings.is_empty();
        let Some(reach) = dialect.reach else {
            tab.uses_tools |= !happenings.is_empty();
            return;
        };
        if happenings.iter().any(Happening::involves_tools) {
            let is_dispatch = happenings.iter().any(|it| matches!(it, Happening::Dispatch(_)));
            tab.reach = tab.reach.filter(|_| tab.client.is_some()).max(Some(if is_dispatch {
                Reach::Blocking
            } else {
                reach
            }));
            tab.client = Some(dialect.route.client.to_owned());
        }
    }

    /// A page with no sign of tools may just have a path or a key in common with a chat.
    fn unrecognised(&mut self, dialect: &Dialect, traffic: &Traffic, bytes: &[u8]) {
        if !self.tab.is_live() && !dialect.is_untried {
            return;
        }
        self.tab.chats.current.conversation.assume_unseen_turns();
        let parsed = serde_json::from_slice(bytes).unwrap_or(Value::Null);
        let shape = serde_json::json!({"client": dialect.route.client, "form": traffic.form, "shape": json::shape(&parsed, 0)});
        let evidence = Evidence::Shape { json: format!("{shape:#}") };
        let finding = UNKNOWN_FORMAT.finding(Severity::Warning, "", String::new(), Some(evidence));
        let server = wire::server::name(&self.place.site, None, "");
        let matter = Matter::new(
            Subject::Message,
            "",
            vec![finding],
            Policy { stance: self.stance, server: &server },
            || Value::Null,
        );
        if self.tab.journal.get_mut(&matter.digest).is_none() {
            self.record(&server, &matter, None, Outcome::Warned);
        }
    }
}
