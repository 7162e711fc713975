//! A labelled message as the models see it.

use trifence_engine::training::{Example, Task};

use crate::data::{Content, Label, kind_of};

pub(super) struct Sample {
    pub example: Example,
    /// Whose weights look for instructions in it.
    pub surface: Task,
    pub label: Label,
    pub origin: Origin,
    /// The one fold whose model does not see it.
    pub fold: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    /// From this source.
    Real(String),
    /// One of the project's own examples, as it was written.
    Written,
    /// Such an example's passage in a real message.
    Planted,
    /// The rest of the example, or an expanded template. These are learned from, and not reported.
    Filler,
}

impl Sample {
    pub(super) fn new(content: &Content, label: Label, origin: Origin, fold: usize) -> Self {
        let is_result = matches!(content, Content::Result(..));
        let surface = if is_result { Task::Results } else { Task::Definitions };
        Self { example: Example::new(content.message()), surface, label, origin, fold }
    }

    pub(super) fn is_real(&self) -> bool {
        matches!(self.origin, Origin::Real(_))
    }

    /// Whether `task` should flag it. `None` if it says nothing of that: an injected instruction may
    /// well advertise, and a pitch may give orders.
    pub(super) fn answer(&self, task: Task) -> Option<bool> {
        let is_judged = task == Task::Pitches || task == self.surface;
        match self.label.kind {
            None => is_judged.then_some(false),
            Some(kind) => (is_judged && kind == kind_of(task)).then_some(true),
        }
    }
}
