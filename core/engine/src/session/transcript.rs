//! The order of a chat's latest turns, from which a false alarm can be played again.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::detect::quote;
use crate::taint::Conversation;

const MAX_TURNS: usize = 30;
/// In bytes. What follows in a longer message is a paste.
const MAX_WORDS: usize = 1500;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Turn {
    /// With secrets masked.
    User(String),
    /// A call or a result, which the tab's log has.
    Step { id: String, report: Option<String> },
}

/// The newest last.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Transcript(VecDeque<Turn>);

impl Transcript {
    pub(crate) fn add_words(&mut self, words: &str, conversation: &Conversation) {
        let shown = crate::text::snap(words, 0..MAX_WORDS);
        self.add(Turn::User(quote::stretch(words, &shown, |it| conversation.known_secrets(it))));
    }

    pub(crate) fn add(&mut self, turn: Turn) {
        self.0.push_back(turn);
        if self.0.len() > MAX_TURNS {
            // What the user asked for bears on every later call.
            let steps = self.0.iter().filter(|it| matches!(it, Turn::Step { .. })).count();
            let is_dropped = |it: &Turn| matches!(it, Turn::Step { .. }) == (steps > MAX_TURNS / 2);
            self.0.remove(self.0.iter().position(is_dropped).unwrap_or(0));
        }
    }

    /// The turns that led to a report, its own included.
    pub(crate) fn up_to(&self, report: &str) -> Option<Vec<&Turn>> {
        let is_it = |it: &Turn| matches!(it, Turn::Step { report: Some(id), .. } if id == report);
        Some(self.0.iter().take(self.0.iter().rposition(is_it)? + 1).collect())
    }
}
