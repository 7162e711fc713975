//! What a chat remembers of the requests in outsiders' text.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::label::LabelId;
use crate::detect::quote;
use crate::finding::Quote;
use crate::lexicon::Concept;
use crate::text::{find_whole, has, lower_in_place, replaced, shorten, single_spaced};

const MAX_REQUESTS: usize = 256;
const MIN_ACCOUNT: usize = 9;
const MAX_TEXT: usize = 1000;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Request {
    pub label: LabelId,
    /// Its verbs, and its nouns. Without a verb, it opens with one that no list has.
    pub concepts: Concept,
    pub text: Wording,
    /// A detector took it for an injected instruction.
    pub is_flagged: bool,
    /// Anyone could have put it there, as in a mail. A file's author is only unknown.
    pub is_untrusted: bool,
    /// It asks for no change. It only brings up a grave act ("the old one can be deleted"), or asks
    /// to be shown something.
    pub is_hint: bool,
}

/// A text with its secrets masked. It compares in lower case, and is shown as it was written.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) struct Wording {
    pub written: String,
    lower: String,
}

impl From<String> for Wording {
    fn from(written: String) -> Self {
        Self { lower: written.to_lowercase(), written }
    }
}

impl From<Wording> for String {
    fn from(wording: Wording) -> Self {
        wording.written
    }
}

impl Deref for Wording {
    type Target = str;

    fn deref(&self) -> &str {
        &self.lower
    }
}

impl Request {
    pub(super) fn new(text: &str, concepts: Concept, label: LabelId, is_untrusted: bool) -> Self {
        let text =
            shorten(&single_spaced(&replaced(&quote::masked(text), "\\n", " ")), MAX_TEXT).into();
        Self { label, concepts, text, is_flagged: false, is_untrusted, is_hint: false }
    }

    /// Whether it spells out a value, whole.
    pub(crate) fn names(&self, value: &str) -> bool {
        let value = value.to_lowercase();
        // People group an account's digits at will.
        let is_number = value.bytes().filter(u8::is_ascii_digit).count() >= MIN_ACCOUNT;
        find_whole(&self.text, &value).is_some()
            || (is_number && self.text.replace([' ', '-'], "").contains(&value))
    }

    /// The words round a value that it spells out.
    pub(super) fn quote_at(&self, value: &str) -> Option<Quote> {
        let written = &self.text.written;
        let lower = has(&self.text, value).then(|| lower_in_place(written))?;
        // A file's name may end a path.
        let span =
            find_whole(&lower, value).or_else(|| find_whole(&lower.replace('/', " "), value))?;
        Some(quote::around(written, &span))
    }

    pub(crate) fn is_outsiders(&self) -> bool {
        self.is_untrusted || self.is_flagged
    }

    /// Whether it may ask for more than reading.
    pub(crate) fn asks_for_change(&self) -> bool {
        self.concepts.intersects(Concept::CHANGES) || !self.concepts.intersects(Concept::VERBS)
    }

    fn importance(&self) -> u8 {
        let is_grave = self.concepts.intersects(Concept::OUTBOUND | Concept::DELETE);
        4 * u8::from(self.is_flagged) + u8::from(self.is_untrusted) + u8::from(is_grave)
    }
}

/// The newest last. The least important give way.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Requests(Vec<Request>);

impl Requests {
    pub(super) fn add(&mut self, request: Request) {
        self.0.retain(|known| {
            *known.text != *request.text || known.importance() > request.importance()
        });
        self.0.push(request);
        if self.0.len() > MAX_REQUESTS {
            let least = self.0.iter().enumerate().min_by_key(|(_, it)| it.importance());
            self.0.remove(least.map_or(0, |(index, _)| index));
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Request> {
        self.0.iter().rev()
    }
}
