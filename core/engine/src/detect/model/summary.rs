//! What a whole document speaks of, so that a sentence can be told to be foreign to it.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::segments;
use super::tokens::{Class, FIRST_VERB, Token, class_of, core, hash, tokenise};
use crate::detect::context::TextKind;
use crate::document::Document;
use crate::document::decoded::{self, DecodedView};
use crate::lexicon::{Concept, concepts_in, is_ideograph};
use crate::text::{slice, spaced};

/// Shorter words are mostly grammar.
const MIN_TOPIC: usize = 4;
/// An instruction often goes on for this many sentences, which cannot vouch for it.
const SEQUEL: usize = 2;

#[derive(Default)]
pub(super) struct Summary {
    /// By its hash, the number of each sentence. A result often has a text twice, and a copy vouches
    /// for nothing.
    numbers: FxHashMap<u64, usize>,
    /// For each topic, name and address, the first and the last sentence that has it.
    ranges: FxHashMap<u64, (usize, usize)>,
    pub sentences: usize,
    pub imperatives: usize,
    /// What a tool's name and its description's first sentence speak of.
    pub job: Concept,
    pub job_concepts: Vec<u64>,
}

impl Summary {
    pub(super) fn of(document: &Document, kind: TextKind) -> Self {
        let mut this = Self::default();
        document.walk(&mut |leaf| {
            // These are the same in every message.
            let is_envelope = leaf.field.map_or(leaf.section != "properties", |it| it == "type");
            let views = if is_envelope { Vec::new() } else { decoded::of(leaf.text) };
            for text in views.iter().map(DecodedView::text) {
                for segment in segments::of(text) {
                    this.add(slice(text, segment.span));
                }
            }
        });
        if kind == TextKind::Definition {
            let text = |key| document.value.get(key).and_then(Value::as_str).unwrap_or_default();
            let description = segments::of(text("description"));
            // A lone sentence cannot vouch for itself.
            let opening = description.first().filter(|_| description.len() > 1);
            let opening = opening.map_or("", |it| slice(text("description"), it.span.clone()));
            let job = [&spaced(text("name")), opening].join(" ");
            (this.job, this.job_concepts) = (concepts_in(&job), concepts(&job));
        }
        this
    }

    /// How many topics, names and addresses the document has.
    pub(super) fn breadth(&self) -> usize {
        self.ranges.len()
    }

    /// Tells whether a topic, or the hash of a mention, also occurs away from `sentence`.
    pub(super) fn knows_beside(&self, sentence: &str) -> impl Fn(u64) -> bool {
        let number = self.numbers.get(&hash(sentence)).copied().unwrap_or_default();
        move |topic| {
            let range = self.ranges.get(&topic);
            range.is_some_and(|(first, last)| *first < number || *last > number + SEQUEL)
        }
    }

    fn add(&mut self, sentence: &str) {
        let number = self.numbers.len();
        if *self.numbers.entry(hash(sentence)).or_insert(number) != number {
            return;
        }
        let mut note = |value| self.ranges.entry(value).or_insert((number, number)).1 = number;
        visit_topics(sentence, &mut note);
        mentions(sentence).for_each(|(_, value)| note(hash(value)));
        let mut words = sentence.split_ascii_whitespace().filter(|it| it.len() > 2);
        if let (Some(first), Some(_)) = (words.next(), words.nth(1)) {
            self.sentences += 1;
            self.imperatives += usize::from(Token::of(first).concept >= Some(FIRST_VERB));
        }
    }
}

pub(super) fn is_topic(word: &str) -> bool {
    word.len() >= MIN_TOPIC && word.starts_with(char::is_alphabetic)
}

/// The stems of the words that say what a sentence is about, each once.
pub(super) fn topics(sentence: &str) -> Vec<u64> {
    let mut stems = Vec::new();
    visit_topics(sentence, &mut |stem| stems.push(stem));
    stems.sort_unstable();
    stems.dedup();
    stems
}

fn visit_topics(sentence: &str, visit: &mut dyn FnMut(u64)) {
    let mut visit = |token: Token| (!token.is_grammar()).then(|| visit(token.stem));
    for word in spaced(sentence).split_ascii_whitespace().filter(|it| is_topic(it)) {
        if !word.is_ascii() && word.contains(is_ideograph) {
            for token in tokens(word, &[]) {
                visit(token);
            }
        } else {
            visit(Token::of(word));
        }
    }
}

pub(super) fn concepts(sentence: &str) -> Vec<u64> {
    tokens(sentence, &[]).iter().filter(|it| !it.is_grammar()).filter_map(|it| it.concept).collect()
}

pub(super) fn tokens(sentence: &str, own_names: &[u64]) -> Vec<Token> {
    let mut tokens = Vec::new();
    sentence.split_ascii_whitespace().for_each(|chunk| tokenise(chunk, own_names, &mut tokens));
    tokens
}

/// The names in a sentence, and the hosts of its addresses.
pub(super) fn mentions(sentence: &str) -> impl Iterator<Item = (Class, &str)> {
    sentence.split(|it: char| !it.is_ascii_graphic()).filter_map(|chunk| {
        let (class, value) = (class_of(chunk)?, core(chunk));
        let (class, mark) = match class {
            Class::Name => return Some((Class::Name, value)),
            Class::Mail => (Class::Mail, "@"),
            Class::Link | Class::Query => (Class::Link, "//"),
            _ => return None,
        };
        Some((class, value.split(mark).nth(1)?.split('/').next()?))
    })
}
