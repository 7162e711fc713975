//! One chat's memory.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::captions::Captions;
use super::fingerprint::HashKey;
use super::index::{Sensitivity, TaintIndex};
use super::intent::Intent;
use super::label::{Labels, Source};
use super::objects::Objects;
use super::pieces::Pieces;
use super::provenance::ProvenanceIndex;
use super::requests::Requests;
use crate::profiles::Store;

/// A new chat may well open with a path or an address from the last one, in fewer bytes than this.
const MIN_QUOTE: usize = 80;
const MAX_SEEN: usize = 8000;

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
    pub(super) captions: Captions,
    pub(super) pieces: Pieces,
    /// The connectors that have been handed another's data.
    pub receivers: BTreeSet<String>,
    /// The user's messages, and the ids of the calls in the chat's history.
    seen: FxHashSet<u64>,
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
            seen: std::mem::take(&mut self.seen),
            calls: std::mem::take(&mut self.calls),
            ..Self::new(self.key, self.serial)
        };
    }

    /// How much of its history it has been through.
    pub(crate) fn progress(&self) -> usize {
        self.seen.len() + self.calls.len()
    }

    /// Whether the user has said anything yet.
    pub(crate) fn has_begun(&self) -> bool {
        !self.seen.is_empty()
    }

    pub(crate) fn has_seen_piece(&self, message: &str) -> bool {
        self.seen.contains(&self.key.hash(message))
    }

    /// Notes a piece of the chat's history, and says whether it was new.
    pub(crate) fn mark_seen(&mut self, piece: &str) -> bool {
        !self.has_seen_piece(piece)
            && (self.seen.len() >= MAX_SEEN || self.seen.insert(self.key.hash(piece)))
    }

    pub(crate) fn note_call(&mut self, tool: &str, arguments: &Value) {
        if self.calls.len() < MAX_SEEN {
            self.calls.insert(self.key.hash(&format!("{tool}{arguments}")));
        }
    }

    pub(crate) fn has_made_call(&self, tool: &str, arguments: &Value) -> bool {
        self.calls.contains(&self.key.hash(&format!("{tool}{arguments}")))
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
            || (!self.has_seen_piece(text)
                && lines.into_iter().any(|line| self.has_seen_piece(line.trim().trim_matches('"'))))
    }

    /// The fingerprint under which labels know a container or an id.
    pub(crate) fn place(&self, name: &str) -> u32 {
        self.key.short_hash(name)
    }
}
