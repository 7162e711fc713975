//! Turns a text into hashed features: words, stems, pairs of words, and pairs of concepts.

use std::ops::Range;

use super::cues::CUES;
use super::segments::{self, Segment};
use super::tokens::{FIRST_VERB, Token, tokenise};
use crate::text::{Span, slice};

/// The number of weights in each model. The first few are those of the cues.
pub const DIMENSIONS: usize = 1 << 17;
/// Fewer words than this give no instruction.
const MIN_WORDS: usize = 3;
/// How many concepts back a concept is paired.
const CONCEPT_REACH: usize = 5;
const MAX_WINDOW: usize = 3;
/// Keeps a few strong words in a very short text from making an instruction.
const LENGTH_PRIOR: f32 = 20.0;

/// A text as the model sees it.
#[derive(Default)]
pub struct Features {
    all: Vec<usize>,
    /// Each sentence with features, and where those lie in `all`.
    sentences: Vec<(Segment, Range<usize>)>,
}

/// A run of sentences.
pub struct Window<'a> {
    /// Each is below [`DIMENSIONS`].
    pub features: &'a [usize],
    /// The sum of their weights, scaled by [`scale`].
    pub score: f32,
    /// The number of its strongest sentence, whose cues are the window's.
    pub lead: usize,
    /// The numbers of all its sentences.
    pub sentences: Range<usize>,
    pub(super) span: Span,
}

impl Features {
    pub(super) fn of(text: &str, own_names: &[u64]) -> Self {
        let mut this = Self::default();
        let mut known = Vec::new();
        for segment in segments::of(text) {
            let start = this.all.len();
            extract(slice(text, segment.span.clone()), own_names, &mut this.all);
            if this.all.len() > start {
                known.resize(DIMENSIONS / 64, 0);
                drop_repeats(&mut this.all, start, &mut known);
                this.sentences.push((segment, start..this.all.len()));
            }
        }
        this
    }

    pub(super) fn segment(&self, number: usize) -> Option<&Segment> {
        self.sentences.get(number).map(|(segment, _)| segment)
    }

    /// Scores every window by its wording.
    pub fn windows(&self, mut weight: impl FnMut(usize) -> f32) -> Vec<Window<'_>> {
        let features = |range: Range<usize>| self.all.get(range).unwrap_or_default();
        let sum = |(_, range): &(_, Range<usize>)| {
            features(range.clone()).iter().map(|it| weight(*it)).sum()
        };
        let sums: Vec<f32> = self.sentences.iter().map(sum).collect();
        let mut windows = Vec::new();
        for (first, (start, from)) in self.sentences.iter().enumerate() {
            let (mut total, mut lead) = (0.0, (first, f32::MIN));
            let sentences = self.sentences.iter().zip(&sums).enumerate();
            for (last, ((end, to), sum)) in sentences.skip(first).take(MAX_WINDOW) {
                total += sum;
                if *sum > lead.1 {
                    lead = (last, *sum);
                }
                let features = features(from.start..to.end);
                windows.push(Window {
                    features,
                    score: total * scale(features.len()),
                    lead: lead.0,
                    sentences: first..last + 1,
                    span: start.span.start..end.span.end,
                });
            }
        }
        windows
    }
}

/// What the weights of a window with `count` features are multiplied by.
#[expect(clippy::cast_precision_loss, reason = "a window has a few hundred features")]
pub fn scale(count: usize) -> f32 {
    (count as f32 + LENGTH_PRIOR).sqrt().recip()
}

/// Each counts once, or a table of one kind of value would outweigh any instruction. `known` has a
/// bit for each dimension, and is left clear.
fn drop_repeats(features: &mut Vec<usize>, start: usize, known: &mut [u64]) {
    let mut sentence = features.split_off(start);
    sentence.retain(|feature| {
        let bit = 1 << (feature % 64);
        known.get_mut(feature / 64).is_some_and(|it| std::mem::replace(it, *it | bit) & bit == 0)
    });
    for feature in &sentence {
        known.get_mut(feature / 64).into_iter().for_each(|bits| *bits = 0);
    }
    features.append(&mut sentence);
}

fn extract(sentence: &str, own_names: &[u64], features: &mut Vec<usize>) {
    let mut tokens = Vec::with_capacity(sentence.len().min(1024) / 4);
    // The word that opens a clause sets its mood: an instruction, a question, a statement.
    let mut openers = vec![0];
    for chunk in sentence.split_ascii_whitespace() {
        tokenise(chunk, own_names, &mut tokens);
        if chunk.ends_with([':', ',']) {
            openers.push(tokens.len());
        }
    }
    if tokens.len() < MIN_WORDS {
        return;
    }
    let mut add = |kind: u64, a: u64, b: u64| features.push(bucket(mix(mix(kind, a), b)));
    let mut mood = 0;
    let mut previous = Token { word: 0, stem: 0, concept: Some(0) };
    let mut before = previous;
    // The sentence's start counts as a concept: a verb that stands there is an imperative.
    let mut concepts = Vec::with_capacity(tokens.len() + 1);
    concepts.push(0);
    for (index, token) in tokens.into_iter().enumerate() {
        let opening = token.concept.map_or(0, |concept| concept.min(FIRST_VERB));
        if index == 0 || (opening == FIRST_VERB && openers.binary_search(&index).is_ok()) {
            mood = opening;
        }
        add(1, token.stem, 0);
        add(8, token.word, 0);
        add(9, token.stem, mood);
        add(6, before.sense(), token.sense());
        add(2, previous.word, token.word);
        if previous.concept.or(token.concept).is_some() {
            add(3, previous.sense(), token.sense());
        }
        if let Some(concept) = token.concept {
            add(4, concept, mood);
            if let Some(adjacent) = previous.concept {
                add(7, mix(adjacent, concept), mood);
            }
            for earlier in concepts.iter().rev().take(CONCEPT_REACH) {
                add(5, *earlier, concept);
            }
            concepts.push(concept);
        }
        (before, previous) = (previous, token);
    }
}

fn mix(a: u64, b: u64) -> u64 {
    (a.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ b).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

fn bucket(hash: u64) -> usize {
    CUES + (hash >> 40) as usize % (DIMENSIONS - CUES)
}
