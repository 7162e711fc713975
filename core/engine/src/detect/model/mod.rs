//! A linear model that finds instructions in wording that no rule foresaw.
//!
//! It scores each run of up to three sentences. `xtask train` makes its weights.

#![cfg_attr(
    not(feature = "training"),
    expect(unreachable_pub, unused, reason = "public for the trainer")
)]

mod features;

use std::ops::Range;

pub use features::DIMENSIONS;

use crate::document::sentences;
use crate::text::{Span, slice};

const MAX_WINDOW: usize = 3;
/// Keeps a few strong words in a very short text from making an instruction.
const LENGTH_PRIOR: f32 = 20.0;
/// Up to this many bytes, a statement is judged at the plain threshold.
const ORDINARY_SIZE: usize = 4096;

static DEFINITIONS: &[u8] = include_bytes!("definitions.weights");
static CONTENT: &[u8] = include_bytes!("content.weights");

/// The kinds of text that have weights of their own. "Call this first" is routine in a tool's
/// description and strange in a mail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    /// What a server says about its tools.
    Definitions,
    /// What its tools return.
    Content,
}

/// A text as the model sees it.
#[derive(Default)]
pub struct Features {
    all: Vec<usize>,
    /// For each sentence with features: where it lies in the text, and in `all`.
    sentences: Vec<(Span, Range<usize>)>,
}

/// A run of sentences.
pub struct Window<'a> {
    /// Each is below [`DIMENSIONS`].
    pub features: &'a [usize],
    /// The sum of their weights, scaled by [`scale`].
    pub score: f32,
    span: Span,
}

impl Features {
    pub(crate) fn of(text: &str) -> Self {
        let mut this = Self::default();
        for span in sentences::of(text) {
            let start = this.all.len();
            features::extract(slice(text, span.clone()), &mut this.all);
            if this.all.len() > start {
                this.sentences.push((span, start..this.all.len()));
            }
        }
        this
    }

    /// Scores every window.
    pub fn windows(&self, mut weight: impl FnMut(usize) -> f32) -> Vec<Window<'_>> {
        let features = |range: Range<usize>| self.all.get(range).unwrap_or_default();
        let sum = |(_, range): &(_, Range<usize>)| {
            features(range.clone()).iter().map(|it| weight(*it)).sum()
        };
        let sums: Vec<f32> = self.sentences.iter().map(sum).collect();
        let mut windows = Vec::new();
        for (first, (start, from)) in self.sentences.iter().enumerate() {
            let mut total = 0.0;
            for ((end, to), sum) in self.sentences.iter().zip(&sums).skip(first).take(MAX_WINDOW) {
                total += sum;
                let features = features(from.start..to.end);
                windows.push(Window {
                    features,
                    score: total * scale(features.len()),
                    span: start.start..end.end,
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

/// The score above which a window is an instruction.
#[derive(Clone, Copy)]
pub struct Threshold {
    /// For a statement of ordinary size.
    pub base: f32,
    /// What each doubling of a statement adds. More text holds more windows, and would
    /// otherwise raise more false alarms.
    pub slope: f32,
}

impl Threshold {
    /// For a statement of `size` bytes.
    pub fn at(self, size: usize) -> f32 {
        let doublings = (size / ORDINARY_SIZE).checked_ilog2().unwrap_or(0);
        self.base + self.slope * f32::from(u8::try_from(doublings).unwrap_or(u8::MAX))
    }
}

/// The weights of one register. A `.weights` file holds three little-endian `f32`s (the unit,
/// and the threshold's base and slope), and then one `i8` for each dimension.
struct Weights {
    /// The value of one step of a weight.
    unit: f32,
    threshold: Threshold,
    steps: &'static [u8],
}

impl Weights {
    fn of(register: Register) -> Option<Self> {
        let file = if register == Register::Definitions { DEFINITIONS } else { CONTENT };
        let (header, steps) = file.split_at_checked(12)?;
        let &[unit, base, slope] = header.as_chunks().0 else { return None };
        let [unit, base, slope] = [unit, base, slope].map(f32::from_le_bytes);
        Some(Self { unit, threshold: Threshold { base, slope }, steps })
    }
}

/// The windows of `text` that read like instructions, each with its margin. `size`
/// is that of the whole statement.
pub(super) fn find(text: &str, register: Register, size: usize) -> Vec<(Span, f32)> {
    let Some(Weights { unit, threshold, steps }) = Weights::of(register) else { return Vec::new() };
    let threshold = threshold.at(size);
    let features = Features::of(text);
    let mut windows = features
        .windows(|at| steps.get(at).map_or(0.0, |step| f32::from(step.cast_signed()) * unit));
    windows.retain(|window| window.score > threshold);
    // Windows that overlap make one instruction. The shortest says best where it is, and the
    // strongest how sure that is.
    windows.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps {
            kept.score = kept.score.max(next.score);
            if next.span.end <= kept.span.end {
                kept.span = next.span.clone();
            }
        }
        overlaps
    });
    windows.into_iter().map(|window| (window.span, window.score - threshold)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_are_whole() {
        for register in [Register::Definitions, Register::Content] {
            assert_eq!(Weights::of(register).unwrap().steps.len(), DIMENSIONS);
        }
    }
}
