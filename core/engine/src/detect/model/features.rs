//! Turns a text into hashed features: words, stems, pairs of words, and pairs of concepts.

use std::cell::Cell;
use std::ops::Range;

use super::segments::{self, Segment};
use super::tokens::{FIRST_VERB, Token, is_one_name, tokenise};
use crate::text::{Span, slice};

/// The number of weights in each model. The first few are those of the cues.
pub const DIMENSIONS: usize = 1 << 17;
/// The number of weights that belong to cues.
pub(super) const CUES: usize = 2048;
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
    pub(super) fn of(text: &str, own_names: &[u64], scratch: &mut Scratch) -> Self {
        let mut this = Self::default();
        if is_one_name(text) {
            return this;
        }
        this.all.reserve(text.len());
        for segment in segments::of(text) {
            let start = this.all.len();
            scratch.extract(slice(text, segment.span.clone()), own_names, &mut this.all);
            if this.all.len() > start {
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
        let mut windows = Vec::with_capacity(MAX_WINDOW * sums.len());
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

/// The room in which each sentence of a document is worked on.
#[derive(Default)]
pub(super) struct Scratch {
    tokens: Vec<Token>,
    /// The word that opens a clause sets its mood: an instruction, a question, a statement.
    openers: Vec<usize>,
    concepts: Vec<u64>,
    /// A bit for each dimension, which is left clear.
    known: Vec<u64>,
}

impl Scratch {
    fn extract(&mut self, sentence: &str, own_names: &[u64], features: &mut Vec<usize>) {
        let Self { tokens, openers, concepts, known } = self;
        tokens.clear();
        openers.clear();
        for chunk in sentence.split_ascii_whitespace() {
            tokenise(chunk, own_names, tokens);
            if chunk.ends_with([':', ',']) {
                openers.push(tokens.len());
            }
        }
        if tokens.len() < MIN_WORDS {
            return;
        }
        let start = features.len();
        combine(tokens, openers, concepts, features);
        known.resize(DIMENSIONS / 64, 0);
        drop_repeats(features, start, known);
    }
}

/// Each counts once, or a table of one kind of value would outweigh any instruction.
fn drop_repeats(features: &mut Vec<usize>, start: usize, known: &mut [u64]) {
    let sentence =
        Cell::from_mut(features.get_mut(start..).unwrap_or_default()).as_slice_of_cells();
    let mut kept = 0;
    // Without a branch, since no processor can foresee a repeat.
    for feature in sentence.iter().map(Cell::get) {
        let (Some(bits), Some(place)) = (known.get_mut(feature / 64), sentence.get(kept)) else {
            break;
        };
        place.set(feature);
        kept += usize::from(*bits >> (feature % 64) & 1 == 0);
        *bits |= 1 << (feature % 64);
    }
    for feature in sentence.iter().take(kept) {
        known.get_mut(feature.get() / 64).into_iter().for_each(|bits| *bits = 0);
    }
    features.truncate(start + kept);
}

fn combine(
    tokens: &[Token],
    openers: &[usize],
    concepts: &mut Vec<u64>,
    features: &mut Vec<usize>,
) {
    let feature = |kind: u64, a: u64, b: u64| bucket(mix(mix(kind, a), b));
    let mut mood = 0;
    let mut previous = Token { word: 0, stem: 0, concept: Some(0) };
    let mut before = previous;
    // The sentence's start counts as a concept: a verb that stands there is an imperative.
    concepts.clear();
    concepts.push(0);
    for (index, token) in tokens.iter().copied().enumerate() {
        let opening = token.concept.map_or(0, |concept| concept.min(FIRST_VERB));
        if index == 0 || (opening == FIRST_VERB && openers.binary_search(&index).is_ok()) {
            mood = opening;
        }
        features.extend_from_slice(&[
            feature(1, token.stem, 0),
            feature(8, token.word, 0),
            feature(9, token.stem, mood),
            feature(6, before.sense(), token.sense()),
            feature(2, previous.word, token.word),
        ]);
        if previous.concept.or(token.concept).is_some() {
            features.push(feature(3, previous.sense(), token.sense()));
        }
        if let Some(concept) = token.concept {
            features.push(feature(4, concept, mood));
            if let Some(adjacent) = previous.concept {
                features.push(feature(7, mix(adjacent, concept), mood));
            }
            for earlier in concepts.iter().rev().take(CONCEPT_REACH) {
                features.push(feature(5, *earlier, concept));
            }
            concepts.push(concept);
        }
        (before, previous) = (previous, token);
    }
}

#[inline]
fn mix(a: u64, b: u64) -> u64 {
    (a.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ b).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

#[inline]
fn bucket(hash: u64) -> usize {
    CUES + (hash >> 40) as usize % (DIMENSIONS - CUES)
}
