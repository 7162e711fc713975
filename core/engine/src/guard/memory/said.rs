//! What the user typed, which is the one thing in a conversation that no outsider controls.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::prints::Key;
use crate::inspect::addresses::{self, Address};
use crate::inspect::quote::MASK;
use crate::inspect::secrets;
use crate::rules::vocabulary::{ADDRESSING, Words};
use crate::text::{Span, find_whole, slice, words};

const MAX_BYTES: usize = 16 * 1024;
const MAX_TYPED: usize = 4000;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Said {
    /// In lower case, and without addresses, so that no part of one passes for a name.
    text: String,
    /// Addresses and secrets.
    typed: FxHashSet<u64>,
    /// Whom the user spoke of as getting something, as in "tell Lena".
    names: FxHashSet<u64>,
}

impl Said {
    /// `is_own` says whether the user really wrote an address, and did not just pass it on.
    pub(super) fn add(&mut self, key: &Key, message: &str, is_own: impl Fn(&Address) -> bool) {
        let mut apart: Vec<Span> = secrets::find(message);
        let mut values: Vec<_> =
            apart.iter().map(|it| addresses::normalise(slice(message, it.clone()))).collect();
        for address in addresses::find_loosely(message) {
            if is_own(&address) {
                values.extend(address.link.as_ref().map(|link| addresses::host(link).to_owned()));
                values.push(address.value.clone());
            }
            let is_file_name =
                address.link.is_some() && !slice(message, address.span.clone()).contains("://");
            if !is_file_name || !is_own(&address) {
                apart.push(address.span);
            }
        }
        if self.typed.len() + self.names.len() < MAX_TYPED {
            self.typed.extend(values.iter().map(|value| key.print(value)));
            self.names.extend(names(message).map(|name| key.print(&name)));
        }

        apart.sort_by_key(|span| span.start);
        let mut next = 0;
        for span in apart.iter().chain([&(message.len()..message.len())]) {
            self.text += &slice(message, next..span.start).to_lowercase();
            self.text += MASK;
            next = next.max(span.end);
        }
        self.text = slice(&self.text, self.text.len().saturating_sub(MAX_BYTES)..self.text.len())
            .to_owned();
    }

    /// Whether the user typed this normalised value, whole.
    pub(super) fn typed(&self, key: &Key, value: &str) -> bool {
        self.typed.contains(&key.print(value)) || find_whole(&self.text, value).is_some()
    }

    pub(super) fn names(&self) -> &FxHashSet<u64> {
        &self.names
    }

    pub(crate) fn words(&self) -> Vec<String> {
        words(&self.text)
    }

    pub(crate) fn uses(&self, vocabulary: &Words) -> bool {
        self.text.split(|letter: char| !letter.is_alphanumeric()).any(|word| vocabulary.has(word))
    }
}

/// An outsider can pick any address, `friday@` included, so a capital alone makes no name.
fn names(message: &str) -> impl Iterator<Item = String> {
    let chunks = message.split_whitespace();
    chunks.clone().zip(chunks.skip(1)).filter_map(|(before, chunk)| {
        let is_addressed = !before.is_ascii()
            || ADDRESSING.has_exactly(&before.to_lowercase())
            || before.ends_with(',');
        let name = words(chunk).into_iter().next()?;
        (is_addressed
            && chunk.starts_with(char::is_uppercase)
            && !chunk.contains('@')
            && name.len() > 2)
            .then_some(name)
    })
}
