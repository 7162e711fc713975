//! One chat's memory.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fingerprint::HashKey;
use super::index::{Sensitivity, TaintIndex};
use super::intent::Intent;
use super::label::{Labels, Source};
use super::message;
use super::objects::Objects;
use super::pieces::Pieces;
use super::provenance::ProvenanceIndex;
use super::requests::{self, Requests};
use super::snapshots::{Snapshot, Snapshots};
use crate::finding::Quote;
use crate::inspect::{personal, secrets};
use crate::lexicon::sentences;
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
/// A new chat may well open with a path or an address from the last one, in fewer bytes than this.
const MIN_QUOTE: usize = 80;
const MAX_HEARD: usize = 8000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Conversation {
    /// Tells it from the others in its tab.
    pub serial: u32,
    pub key: HashKey,
    pub intent: Intent,
    pub labels: Labels,
    pub requests: Requests,
    /// Apart, so that they crowd out no request.
    pub hints: Requests,
    pub objects: Objects,
    pub(super) index: TaintIndex,
    pub(super) provenance: ProvenanceIndex,
    pub(super) pieces: Pieces,
    pub(super) snapshots: Snapshots,
    /// The connectors that have been handed another's data.
    pub receivers: BTreeSet<String>,
    /// The user's messages, and the ids of the calls in the chat's history.
    heard: FxHashSet<u64>,
    /// The calls that the page has made itself. A client may rename them in its history.
    calls: FxHashSet<u64>,
    /// Text was read that could have asked for something.
    pub(super) read_outsiders: bool,
    /// Something was read that is not on record, so the worst is assumed of it.
    has_gaps: bool,
}

impl Conversation {
    pub(crate) fn new(key: HashKey, serial: u32) -> Self {
        Self { serial, key, ..Self::default() }
    }

    /// Drops all that was read and said, and still knows the history that it has been through.
    pub(crate) fn forget(&mut self) {
        *self = Self {
            heard: std::mem::take(&mut self.heard),
            calls: std::mem::take(&mut self.calls),
            ..Self::new(self.key, self.serial)
        };
    }

    /// How much of its history it has been through.
    pub(crate) fn progress(&self) -> usize {
        self.heard.len() + self.calls.len()
    }

    /// Whether the user has said anything yet.
    pub(crate) fn has_begun(&self) -> bool {
        !self.heard.is_empty()
    }

    pub(crate) fn has_heard(&self, message: &str) -> bool {
        self.heard.contains(&self.key.print(message))
    }

    /// Says whether a piece of the chat's history is new, which it then no longer is.
    pub(crate) fn is_news(&mut self, piece: &str) -> bool {
        !self.has_heard(piece)
            && (self.heard.len() >= MAX_HEARD || self.heard.insert(self.key.print(piece)))
    }

    pub(crate) fn note_call(&mut self, tool: &str, arguments: &Value) {
        if self.calls.len() < MAX_HEARD {
            self.calls.insert(self.key.print(&format!("{tool}{arguments}")));
        }
    }

    pub(crate) fn has_made_call(&self, tool: &str, arguments: &Value) -> bool {
        self.calls.contains(&self.key.print(&format!("{tool}{arguments}")))
    }

    /// Notes that the model has read results which the engine never saw.
    pub(crate) fn assume_unseen_turns(&mut self) {
        self.has_gaps = true;
    }

    pub(crate) fn has_gaps(&self) -> bool {
        self.has_gaps
    }

    pub(crate) fn has_read_private(&self) -> bool {
        self.has_gaps || self.labels.private_sources().next().is_some()
    }

    pub(crate) fn has_read_outsiders(&self) -> bool {
        self.has_gaps || self.read_outsiders
    }

    /// Whether anything was read that has words, and so could have steered the agent.
    pub(crate) fn has_read_text(&self) -> bool {
        let is_text = |it: &Source| it.has_prose || it.store != Store::Records;
        self.has_read_outsiders()
            || self.requests.iter().next().is_some()
            || self.labels.private_sources().any(|(_, it, _)| is_text(it))
    }

    /// Whether a text repeats a passage of what was said or read here.
    pub(crate) fn is_quoted_in(&self, text: &str) -> bool {
        let lines =
            text.lines().flat_map(|line| [line, line.split_once(": ").map_or("", |it| it.1)]);
        let found = self.index.find(&self.key, &self.labels, text);
        found.iter().any(|it| it.sensitivity == Sensitivity::Passage && it.span.len() >= MIN_QUOTE)
            || (!self.has_heard(text)
                && lines.into_iter().any(|line| self.has_heard(line.trim().trim_matches('"'))))
    }

    pub(crate) fn snapshot(&self, id: &str) -> Option<&Snapshot> {
        self.snapshots.get(&self.key, id)
    }

    /// Takes in one of the user's messages. Hearing it again changes nothing.
    pub(crate) fn hear(&mut self, message: &str, catalog: &Catalog) {
        if !self.is_news(message) {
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
    pub(crate) fn attach(&mut self, text: &str) {
        if self.is_news(text) {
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
        let flagged = crate::inspect::injections_in(text).into_iter().map(|it| it.plain);
        self.read(source.into(), &text.into(), &flagged.collect::<Vec<_>>(), false);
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
