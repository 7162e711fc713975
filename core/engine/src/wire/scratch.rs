//! What a dialect keeps between the frames of one connection.

use std::collections::BTreeMap;

use serde_json::Value;

use super::limits::MAX_MESSAGE;
use crate::json::{Outline, parse};

const MAX_PARTIAL: usize = 64;

#[derive(Default)]
pub(crate) struct Scratch {
    /// By the stream's own key.
    partial: BTreeMap<String, Partial>,
    pub(super) state: Value,
    /// Whether its request has said which chat it belongs to.
    pub(super) knows_chat: bool,
}

/// The frame that opened something, and the text that has followed.
#[derive(Default)]
struct Partial {
    opening: Value,
    text: String,
    outline: Outline,
}

impl Scratch {
    /// Starts to collect something that streams in pieces.
    pub(super) fn open(&mut self, key: &str, opening: &Value) {
        if self.partial.len() >= MAX_PARTIAL {
            self.partial.pop_first();
        }
        let partial = Partial { opening: opening.clone(), ..Partial::default() };
        self.partial.insert(key.to_owned(), partial);
    }

    pub(super) fn opening(&mut self, key: &str) -> Option<&mut Value> {
        self.partial.get_mut(key).map(|it| &mut it.opening)
    }

    /// `None` unless `key` is open and has room.
    pub(super) fn append(&mut self, key: &str, piece: &str) -> Option<()> {
        let partial = self.partial.get_mut(key).filter(|it| it.text.len() < MAX_MESSAGE)?;
        partial.text += piece;
        Some(())
    }

    /// Like [`Self::append`], for a call's arguments. Once they are complete, returns the opening
    /// and the arguments, which stay text if they are too much to parse.
    pub(super) fn append_json(&mut self, key: &str, piece: &str) -> Option<(Value, Value)> {
        self.append(key, piece)?;
        let Partial { opening, text, outline } = self.partial.get_mut(key)?;
        let was_open = outline.ended == 0;
        outline.add(piece.as_bytes());
        let is_cut_off = text.len() >= MAX_MESSAGE;
        let arguments = match () {
            () if !was_open || (outline.ended == 0 && !is_cut_off) => return None,
            () if is_cut_off || !outline.fits() => text.as_str().into(),
            () => parse(text.as_bytes())?,
        };
        Some((opening.clone(), arguments))
    }

    pub(super) fn close(&mut self, key: &str) -> Option<(Value, String)> {
        self.partial.remove(key).map(|it| (it.opening, it.text))
    }
}
