//! A piece of traffic that has been decoded, and how it is written back with something stopped.

use serde_json::Value;

use super::dialect::Dialect;
use super::frame::{Edit, Frame};
use super::offered::{self, IsWithdrawn};
use super::sse::SseEvent;
use super::traffic::Delivery;
use super::{envelope, mcp};
use crate::Millis;
use crate::document::Document;
use crate::event::{CallId, Event, EventKind, Gap, Reach};

#[derive(Default)]
pub(crate) struct Decoded {
    pub events: Vec<Event>,
    pub body: Body,
    /// When the oldest request that it answers was sent.
    pub requested_at: Option<Millis>,
}

#[derive(Default)]
pub(crate) enum Body {
    /// Nothing in it can be stopped.
    #[default]
    Untouched,
    /// No verdict changes what becomes of it.
    Settled(Delivery),
    /// It goes whole or not at all.
    Opaque,
    Mcp {
        frame: Frame,
        /// The event that the frame came in.
        event: Option<SseEvent>,
        /// The legacy stream that carries its replies.
        reply_on: Option<String>,
        is_enveloped: bool,
    },
    Hosted {
        dialect: &'static Dialect,
        bytes: Vec<u8>,
    },
}

/// What is done about one event. The text is what the model is told.
pub(crate) enum Enforcement<'a> {
    /// The call is not sent.
    Refuse(&'a str),
    /// The whole reply gives way to an error.
    Withhold(&'a str),
    RemoveTool,
    Replace(Document),
}

impl Decoded {
    pub(super) fn new(events: Vec<Event>, body: Body) -> Self {
        Self { events, body, requested_at: None }
    }

    /// Traffic that waits for its verdict, and could not be read.
    pub(super) fn unread(server: &str, gap: Gap) -> Self {
        let may_be_call = gap.is_outgoing() && !matches!(gap, Gap::NotMcp);
        let body = if may_be_call { Body::Opaque } else { Body::Settled(Delivery::Unrecognised) };
        Self::new(vec![Event::new(server, Reach::Blocking, EventKind::Gap(gap))], body)
    }
}

impl Body {
    /// The reply that gives `result` to a lone request, and its delivery in place of sending that.
    pub(crate) fn answered(&self, result: &Value) -> Option<(String, Self)> {
        let Self::Mcp { frame, reply_on, is_enveloped: false, .. } = self else { return None };
        let request = frame.messages.first().filter(|_| !frame.is_batch())?;
        let reply = mcp::reply(request, result)?.to_string();
        let (replies, reply_on) = (vec![reply.clone()], reply_on.clone());
        Some((
            reply,
            Self::Settled(Delivery::Changed { text: None, replies, batch: false, reply_on }),
        ))
    }

    /// Takes tools out of a request to a model. The host's own traffic is left as it is.
    pub(crate) fn withdraw_tools(&mut self, is_withdrawn: IsWithdrawn) {
        if let Self::Hosted { dialect: Dialect { reach: None, .. }, bytes } = self
            && let text @ Some(_) = offered::without(bytes, is_withdrawn)
        {
            let (replies, reply_on) = Default::default();
            *self = Self::Settled(Delivery::Changed { text, replies, batch: false, reply_on });
        }
    }

    pub(crate) fn delivery(&self, actions: &[(&Event, Enforcement)]) -> Delivery {
        let refusal = actions.iter().find_map(|(_, action)| action.refusal());
        let changed =
            |text, replies| Delivery::Changed { text, replies, batch: false, reply_on: None };
        match (self, refusal) {
            (Self::Settled(delivery), _) => delivery.clone(),
            (Self::Opaque, Some(_)) => Delivery::FAILED,
            (Self::Hosted { dialect, bytes }, Some(reason)) => {
                let ids = actions.iter().filter_map(|(event, _)| match event.kind.call()? {
                    CallId::Hosted(id) => Some(id.as_str()),
                    CallId::Request(_) => None,
                });
                changed((dialect.deny)(bytes, &ids.collect::<Vec<_>>(), reason), Vec::new())
            }
            (Self::Mcp { is_enveloped: true, .. }, Some(reason)) => {
                changed(None, vec![envelope::refusal(reason)])
            }
            (Self::Mcp { frame, event, reply_on, is_enveloped }, _) if !actions.is_empty() => {
                let (text, replies) = rebuilt(frame, actions);
                let text =
                    text.map(|text| if *is_enveloped { envelope::inbound(&text) } else { text });
                let text =
                    text.map(|text| event.as_ref().map(|it| it.with_data(&text)).unwrap_or(text));
                let (batch, reply_on) = (frame.is_batch(), reply_on.clone());
                Delivery::Changed { text, replies, batch, reply_on }
            }
            _ => Delivery::Unchanged,
        }
    }
}

impl Enforcement<'_> {
    fn refusal(&self) -> Option<&str> {
        if let Self::Refuse(reason) = self { Some(reason) } else { None }
    }
}

/// What is left of a frame, and the replies that its client gets for the rest.
fn rebuilt(frame: &Frame, actions: &[(&Event, Enforcement)]) -> (Option<String>, Vec<String>) {
    let mut replies = Vec::new();
    let mut by_message = vec![Vec::new(); frame.messages.len()];
    for action in actions {
        by_message.get_mut(action.0.message).into_iter().for_each(|own| own.push(action));
    }
    let edits = frame.messages.iter().zip(by_message).map(|(message, own)| {
        let Some(reason) = own.iter().find_map(|(_, action)| action.refusal()) else {
            return if own.is_empty() { Edit::Keep } else { Edit::Replace(cleaned(message, &own)) };
        };
        let (edit, reply) = mcp::refuse(message, reason);
        replies.extend(reply.map(|reply| reply.to_string()));
        edit
    });
    (frame.rebuild(edits.collect()), replies)
}

/// A server's message without its poisoned tools and passages.
fn cleaned(message: &Value, actions: &[&(&Event, Enforcement)]) -> Value {
    let mut message = message.clone();
    let mut tools = Vec::new();
    for (event, action) in actions {
        match action {
            Enforcement::Refuse(reason) | Enforcement::Withhold(reason) => {
                return mcp::withheld(&message, reason);
            }
            Enforcement::RemoveTool => {
                tools.extend(event.kind.document().map(|it| it.path.as_str()));
            }
            Enforcement::Replace(Document { path, value, .. }) => {
                message.pointer_mut(path).into_iter().for_each(|part| part.clone_from(value));
            }
        }
    }
    mcp::drop_tools(&mut message, &tools);
    message
}
