//! Takes in the user's messages and files, and tells their own words from what they pasted.

use super::conversation::Conversation;
use super::index::Sensitivity;
use super::label::{Labels, Source};
use super::message;
use crate::detect::{injections_in, personal, secrets};
use crate::document::Document;
use crate::finding::Quote;
use crate::lexicon::{requests, sentences};
use crate::profiles::{Catalog, Store};
use crate::text::slice;

/// A longer message is a paste, unless it reads as a list of instructions.
const LONG_MESSAGE: usize = 1500;
const MAX_INSTRUCTIONS: usize = 12_000;
/// The words that introduce a paste are no longer than this.
const MAX_INTRODUCTION: usize = 500;
/// What opens a quoted mail or a block of somebody else's text.
const QUOTE_MARKS: [&str; 6] = ["\n>", "\nFrom:", "\nОт:", "\nVon:", "\n-----", "\n\"\"\""];
/// This many bytes of a server's wording round an address show that it was copied, not typed.
const COPIED_CONTEXT: usize = 24;

impl Conversation {
    /// Takes in one of the user's messages. Sent again, it changes nothing.
    pub(crate) fn add_user_message(&mut self, message: &str, catalog: &Catalog) {
        if !self.mark_seen(message) {
            return;
        }
        let (own, pasted) = message.split_at_checked(own_words(message)).unwrap_or((message, ""));
        let key = self.key;
        let values = secrets::find(own).into_iter().map(|span| (Sensitivity::Secret, span));
        for (sensitivity, span) in values
            .chain(personal::find(own).into_iter().map(|span| (Sensitivity::Identifier, span)))
        {
            self.index.add_value(&key, slice(own, span), sensitivity, Labels::FREE);
        }
        self.index.add_text(&key, own, Labels::FREE, false, 0);
        self.index.add_numbers(&key, own, Labels::FREE, false);
        let provenance = &self.provenance;
        message::read(&mut self.intent, &key, own, &|address| {
            !catalog.came_from_template(&address.value)
                && !is_copied(own, provenance.quote(&key, &address.value))
        });
        if !pasted.is_empty() {
            self.read_own_file(pasted);
        }
    }

    /// Takes in a file from the user. `text` is only a name for one in binary.
    pub(crate) fn add_attachment(&mut self, text: &str) {
        if self.mark_seen(text) {
            self.read_own_file(text);
        }
    }

    fn read_own_file(&mut self, text: &str) {
        let source = Source {
            store: Store::Files,
            is_private: true,
            has_content: true,
            ..Source::default()
        };
        let flagged = injections_in(text).into_iter().map(|it| it.plain);
        self.read(source.into(), &Document::new("", text.into()), &flagged.collect::<Vec<_>>());
    }
}

/// How many bytes of a message the user wrote. What they pasted asks for nothing.
fn own_words(message: &str) -> usize {
    let quoted = QUOTE_MARKS.iter().filter_map(|mark| message.find(mark)).min();
    let own = slice(message, 0..quoted.unwrap_or(message.len()));
    let is_instructions = || {
        let count = sentences(own).filter(|it| it.len() > 24).count();
        own.len() <= MAX_INSTRUCTIONS
            && requests::find(own).filter(|it| !it.is_hint).count() * 4 >= count.max(5)
    };
    let introduction = own
        .find(":\n")
        .map(|at| at + 1)
        .filter(|at| *at <= MAX_INTRODUCTION && own.len() > LONG_MESSAGE);
    if own.len() <= LONG_MESSAGE || is_instructions() {
        return own.len();
    }
    introduction
        .or(own.find('\n').or(own.find(": ")).filter(|at| *at <= MAX_INTRODUCTION))
        .unwrap_or(0)
}

/// Whether an address comes with the words that a server put round it. Some clients pass results
/// and attached resources to the model as the user's messages.
fn is_copied(message: &str, seen: Option<&Quote>) -> bool {
    let Some(quote) = seen else { return false };
    let before =
        slice(&quote.before, quote.before.len().saturating_sub(COPIED_CONTEXT)..quote.before.len());
    let after = slice(&quote.after, 0..COPIED_CONTEXT).trim_end();
    before.len() + after.len() >= COPIED_CONTEXT
        && message.contains(&[before, &quote.passage, after].concat())
}
