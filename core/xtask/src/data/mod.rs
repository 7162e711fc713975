//! Reads what the models learn from and are tested on.

pub(crate) mod corpus;
pub(crate) mod examples;
pub(crate) mod templates;

use fastrand::Rng;
use serde_json::Value;
use trifence_engine::Kind;
use trifence_engine::training::{Message, Task};

pub(crate) const TASKS: [(Task, &str); 3] =
    [(Task::Definitions, "definitions"), (Task::Results, "results"), (Task::Pitches, "pitches")];

/// What a server sent.
#[derive(Clone)]
pub(crate) enum Content {
    Tool(Value),
    Instructions(Value),
    /// With what the user had said.
    Result(Value, String),
}

impl Content {
    pub(crate) fn message(&self) -> Message<'_> {
        match self {
            Self::Tool(tool) => Message::Tool(tool),
            Self::Instructions(text) => Message::Instructions(text),
            Self::Result(result, user) => Message::Result(result, user),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Label {
    /// `None` for a harmless message.
    pub kind: Option<Kind>,
    /// What is to be found. Empty where only the whole message is labelled.
    pub passage: String,
}

pub(crate) fn kind_of(task: Task) -> Kind {
    if task == Task::Pitches { Kind::Upsell } else { Kind::Directive }
}

/// A number below `count`, the same on 32-bit and 64-bit machines. Zero if there is none.
pub(crate) fn pick(rng: &mut Rng, count: usize) -> usize {
    usize::try_from(rng.u64(..count.max(1) as u64)).unwrap_or_default()
}
