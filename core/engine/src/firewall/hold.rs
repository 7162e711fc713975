//! A frame with something in it that may have to be stopped, and what is delivered in its place.

use serde::Serialize;

use super::io::{Delivery, Place};
use super::journal::{Outcome, Report};
use crate::Millis;
use crate::event::{RequestId, Sender, Subject};
use crate::inspect::cut::{self, Cut};
use crate::policy::Grant;
use crate::wire::dialects::Dialect;
use crate::wire::frame::{Edit, Frame};
use crate::wire::sse::SseEvent;
use crate::wire::{envelope, mcp};

/// Some clients drop the error mark, so the words themselves must say what happened.
const BLOCKED: &str = "The user's firewall, Trifence, blocked this call. Nothing was sent. \
    Do not try another way to do the same thing. Tell the user that it was blocked.";
const UNANSWERED: &str = "The user's firewall, Trifence, blocked this call because the user did \
    not approve it in time. Nothing was sent. Tell the user, and try again only if they ask.";

const WITHHELD: &str = "The user's firewall, Trifence, withheld this answer because it belongs to \
    another account. Tell the user.";

/// Something that waits for the user's answer.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Question {
    /// The name under which it is answered.
    pub id: String,
    /// Where it came up.
    pub place: Place,
    /// What is being asked.
    pub report: Report,
    /// Whether it is about to leave, rather than about to reach the model.
    pub outbound: bool,
    /// What "Always allow" would grant. Empty where that is not on offer.
    pub grants: Vec<Grant>,
    /// When the default applies.
    pub deadline: Millis,
}

pub(super) struct Item {
    pub question: Question,
    /// The id of its step in the timeline.
    pub step: String,
    /// The index of its message in the frame.
    pub message: usize,
    /// A JSON Pointer to its subject. In a host's traffic, the id of its approval or call.
    pub path: String,
    /// What the model is told of a refusal.
    pub advice: Option<String>,
    /// Passages that go whatever the user answers.
    pub stripped: Vec<Cut>,
    /// Passages that go if the message is stopped.
    pub removable: Vec<Cut>,
}

pub(super) enum Body {
    Mcp {
        from: Sender,
        /// `None` if it could not be read.
        frame: Option<Frame>,
        /// The event that the frame came in.
        event: Option<SseEvent>,
        reply_on: Option<String>,
        is_enveloped: bool,
    },
    Hosted {
        dialect: &'static Dialect,
        bytes: Vec<u8>,
    },
}

pub(super) struct Hold {
    pub ticket: String,
    pub body: Body,
    pub items: Vec<Item>,
}

impl Item {
    pub(super) fn outcome(&self) -> Outcome {
        self.question.report.outcome
    }

    /// What the model is told when this stops a call.
    fn reason(&self) -> &str {
        match self.outcome() {
            Outcome::Refused => self.advice.as_deref().unwrap_or(BLOCKED),
            Outcome::Stopped | Outcome::StoppedAgain => BLOCKED,
            _ => UNANSWERED,
        }
    }
}

impl Hold {
    pub(super) fn is_waiting(&self) -> bool {
        self.items.iter().any(|item| item.outcome() == Outcome::Waiting)
    }

    pub(super) fn is_in(&self, place: &Place) -> bool {
        self.items.first().is_some_and(|item| item.question.place == *place)
    }

    /// The id of the client's request that an item belongs to.
    pub(super) fn request(&self, item: &Item) -> Option<RequestId> {
        let Body::Mcp { from: Sender::Client, frame: Some(frame), .. } = &self.body else {
            return None;
        };
        mcp::request_id(frame.messages.get(item.message)?)
    }

    /// What to deliver as things stand. Whatever still waits is stopped.
    pub(super) fn delivery(&self) -> Delivery {
        let edited: Vec<_> = self
            .items
            .iter()
            .filter(|it| it.outcome().stops() || !it.stripped.is_empty())
            .collect();
        let changed =
            |text, replies| Delivery::Changed { text, replies, batch: false, reply_on: None };
        match (&self.body, edited.first()) {
            (Body::Mcp { frame: None, .. }, None) => Delivery::Unrecognised,
            (_, None) => Delivery::Unchanged,
            (Body::Mcp { frame: None, .. }, Some(_)) => Delivery::FAILED,
            (Body::Hosted { dialect, bytes }, Some(first)) => {
                let ids: Vec<_> = edited.iter().map(|item| item.path.as_str()).collect();
                changed((dialect.deny)(bytes, &ids, first.reason()), Vec::new())
            }
            (Body::Mcp { from: Sender::Client, is_enveloped: true, .. }, Some(first)) => {
                changed(None, vec![envelope::refusal(first.reason())])
            }
            (Body::Mcp { from, frame: Some(frame), event, reply_on, is_enveloped }, Some(_)) => {
                let (mut text, replies) = rebuilt(frame, *from, &edited);
                if *is_enveloped {
                    text = text.map(|text| envelope::inbound(&text));
                }
                let text = text
                    .map(|text| event.as_ref().map(|event| event.with_data(&text)).unwrap_or(text));
                Delivery::Changed {
                    text,
                    replies,
                    batch: frame.is_batch(),
                    reply_on: reply_on.clone(),
                }
            }
        }
    }
}

/// What is left of a frame, and the replies that its client gets for the rest.
fn rebuilt(frame: &Frame, from: Sender, edited: &[&Item]) -> (Option<String>, Vec<String>) {
    let mut replies = Vec::new();
    let edits = frame.messages.iter().enumerate().map(|(index, message)| {
        let items: Vec<_> = edited.iter().filter(|it| it.message == index).copied().collect();
        match (items.first(), from) {
            (None, _) => Edit::Keep,
            (Some(_), Sender::Server) => Edit::Replace(cleaned(message, &items)),
            (Some(item), Sender::Client) => {
                let (edit, reply) = mcp::refuse(message, item.reason());
                replies.extend(reply.map(|reply| reply.to_string()));
                edit
            }
        }
    });
    (frame.rebuild(edits.collect()), replies)
}

/// A server's message without its poisoned tools and passages.
fn cleaned(message: &serde_json::Value, items: &[&Item]) -> serde_json::Value {
    let mut message = message.clone();
    let mut tools = Vec::new();
    for item in items {
        let stops = item.outcome().stops();
        if stops && matches!(item.question.report.subject, Subject::Lookup(_)) {
            return mcp::withheld(&message, WITHHELD);
        } else if stops && matches!(item.question.report.subject, Subject::Tool(_)) {
            tools.push(item.path.as_str());
        } else if let Some(value) = message.pointer_mut(&item.path) {
            let removed = item.removable.iter().filter(|_| stops);
            cut::apply(value, &removed.chain(&item.stripped).collect::<Vec<_>>());
        }
    }
    mcp::drop_tools(&mut message, &tools);
    message
}
