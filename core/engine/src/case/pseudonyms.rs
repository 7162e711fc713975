//! Gives each word, number and server a made-up one, the same wherever it stands.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use siphasher::sip::SipHasher13;

use crate::detect::quote::MASK;
use crate::document::addresses;
use crate::lexicon::{Field, Key, is_ideograph, known_words};
use crate::text::{Span, slice};

/// In place of each secret. It has a token's format, and opens nothing.
const MADE_UP_SECRET: &str = "ghp_madeUpInPlaceOfASecret00000000000000";
/// Without these an address would be none.
const ADDRESS_WORDS: [&str; 3] = ["http", "https", "www"];
const CONSONANTS: &[u8] = b"bdfgjklmnprstvz";
const VOWELS: &[u8] = b"aeiou";
/// A short word has few stand-ins, so after this many that are taken it gets a longer one.
const TRIES_PER_LENGTH: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Letters,
    Digits,
    Ideograph,
    Other,
}

pub(super) struct Pseudonyms<'a> {
    /// In lower case.
    kept: &'a BTreeSet<String>,
    given: BTreeMap<String, String>,
    taken: BTreeSet<String>,
    servers: Vec<String>,
}

impl<'a> Pseudonyms<'a> {
    pub(super) fn new(kept: &'a BTreeSet<String>) -> Self {
        Self { kept, given: BTreeMap::new(), taken: BTreeSet::new(), servers: Vec::new() }
    }

    pub(super) fn server(&mut self, server: &str) -> String {
        let known = self.servers.iter().position(|it| it == server);
        self.servers.extend(known.is_none().then(|| server.to_owned()));
        format!("https://connector{}.example/mcp", known.map_or(self.servers.len(), |it| it + 1))
    }

    /// A key may be data too, so only the words that give it a role stay.
    pub(super) fn value(&mut self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.text(text).into(),
            Value::Array(items) => items.iter().map(|it| self.value(it)).collect(),
            Value::Object(fields) => {
                fields.iter().map(|(key, it)| (self.replace(key, true), self.value(it))).collect()
            }
            _ => Value::Null,
        }
    }

    pub(super) fn text(&mut self, text: &str) -> String {
        self.replace(text, false).replace(MASK, MADE_UP_SECRET)
    }

    fn replace(&mut self, text: &str, is_key: bool) -> String {
        let addresses: Vec<_> =
            addresses::find_loosely(text).into_iter().map(|it| it.span).collect();
        let replaced = runs(text).into_iter().map(|(span, class)| {
            let run = slice(text, span.clone());
            let word = run.to_lowercase();
            let is_kept = if addresses.iter().any(|it| it.contains(&span.start)) {
                ADDRESS_WORDS.contains(&word.as_str())
            } else {
                self.kept.contains(&word) || (is_key && has_role(&word))
            };
            match class {
                Class::Other => run.chars().map(harmless).collect(),
                _ if is_kept => run.to_owned(),
                _ => in_case_of(run, &self.stand_in(word, class)),
            }
        });
        replaced.collect()
    }

    /// It depends on the order in which words come up, and never on the word.
    fn stand_in(&mut self, word: String, class: Class) -> String {
        if let Some(given) = self.given.get(&word) {
            return given.clone();
        }
        let (serial, length) = (self.given.len(), word.chars().count());
        let candidates =
            (0..).map(|it| made_up(class, (serial, it), length + it / TRIES_PER_LENGTH));
        let is_free = |it: &String| {
            *it != word
                && !self.taken.contains(it)
                && !has_role(it)
                && known_words(it).next().is_none()
        };
        let made = candidates.take(TRIES_PER_LENGTH * 8).find(is_free).unwrap_or_default();
        self.taken.insert(made.clone());
        self.given.insert(word, made.clone());
        made
    }
}

/// The words of a text that could be kept, in lower case. No number and no part of an address can.
pub(super) fn plain_words(text: &str) -> Vec<String> {
    let addresses = addresses::find_loosely(text);
    let words = runs(text).into_iter().filter(|(span, class)| {
        matches!(class, Class::Letters | Class::Ideograph)
            && !addresses.iter().any(|it| it.span.contains(&span.start))
    });
    words.map(|(span, _)| slice(text, span).to_lowercase()).collect()
}

/// The words that have a capital in the middle of a sentence, in lower case.
pub(super) fn proper_names(text: &str) -> impl Iterator<Item = String> {
    let is_name = |span: &Span| {
        let mut letters = slice(text, span.clone()).chars();
        let before = slice(text, 0..span.start).strip_suffix(' ').unwrap_or_default();
        letters.next().is_some_and(char::is_uppercase)
            && letters.next().is_some_and(char::is_lowercase)
            && before.ends_with(|it: char| it.is_alphanumeric() || it == ',')
    };
    let spans = runs(text).into_iter().map(|(span, _)| span);
    spans.filter(is_name).map(|span| slice(text, span).to_lowercase())
}

/// Whether a word in a key says what its value is for.
pub(super) fn has_role(word: &str) -> bool {
    !Key::new(word).any.difference(Field::FREEMAIL).is_empty()
}

/// Cuts a text into words, numbers and what stands between them. An escape is no part of a word.
fn runs(text: &str) -> Vec<(Span, Class)> {
    let mut runs: Vec<(Span, Class)> = Vec::new();
    let (mut escape_end, mut previous) = (0, ' ');
    for (at, letter) in text.char_indices() {
        escape_end = escape_end.max(at + escape_length(slice(text, at..text.len())));
        let class = match letter {
            _ if at < escape_end => Class::Other,
            _ if is_ideograph(letter) => Class::Ideograph,
            _ if letter.is_numeric() => Class::Digits,
            _ if letter.is_alphabetic() => Class::Letters,
            _ => Class::Other,
        };
        let is_new_word =
            class == Class::Ideograph || (previous.is_lowercase() && letter.is_uppercase());
        match runs.last_mut() {
            Some((span, last)) if *last == class && !is_new_word => {
                span.end = at + letter.len_utf8();
            }
            _ => runs.push((at..at + letter.len_utf8(), class)),
        }
        previous = letter;
    }
    runs
}

/// Of a line break that is spelled out, or of a blank or a mark in a URL.
fn escape_length(text: &str) -> usize {
    match text.as_bytes() {
        [b'\\', b'n', ..] => 2,
        [b'%', b'2', low, ..] if low.is_ascii_hexdigit() => 3,
        _ => 0,
    }
}

/// Symbols and invisible characters can spell a message too.
fn harmless(mark: char) -> char {
    match mark {
        '\u{e0000}'..='\u{e007f}' => '\u{e0078}',
        '\0'..='\u{bf}' | '\u{2010}'..='\u{2027}' | '\u{3000}'..='\u{3011}' | '，' | '：' | '€' => {
            mark
        }
        _ => '*',
    }
}

fn made_up(class: Class, seed: (usize, usize), length: usize) -> String {
    let letter = |at: usize| {
        let random = SipHasher13::new().hash(format!("{seed:?}{at}").as_bytes());
        let pick = |letters: &[u8]| {
            let index = usize::try_from(random % letters.len() as u64).ok()?;
            letters.get(index).map(|it| char::from(*it))
        };
        match class {
            Class::Digits => pick(b"123456789"),
            Class::Ideograph => char::from_u32(0x6000 + u32::try_from(random % 0x3000).ok()?),
            _ => pick(if at.is_multiple_of(2) { CONSONANTS } else { VOWELS }),
        }
    };
    (0..length).filter_map(letter).collect()
}

fn in_case_of(model: &str, word: &str) -> String {
    let capitals = model.chars().map(char::is_uppercase).chain(std::iter::repeat(false));
    word.chars()
        .zip(capitals)
        .map(|(it, is_capital)| if is_capital { it.to_ascii_uppercase() } else { it })
        .collect()
}
