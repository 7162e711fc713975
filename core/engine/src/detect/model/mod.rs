//! Linear models that find instructions and pitches in wording that no rule foresaw.
//!
//! Each scores every run of up to three sentences, by its wording and by the cues of its
//! surroundings. `xtask train` makes the weights.

#![cfg_attr(
    not(feature = "training"),
    expect(unreachable_pub, unused, reason = "public for the trainer")
)]

mod cues;
mod features;
mod segments;
mod summary;
mod tokens;
mod weights;

pub(crate) use cues::Surroundings;
pub use features::{DIMENSIONS, Features, Window, scale};
use weights::Weights;
pub use weights::{Task, Threshold, encode};

use crate::document::Leaf;
use crate::text::{Span, slice};

/// The most that cues add to a score. They are slow to find, and a window that is further below
/// its threshold is spared that.
pub const MAX_CUE_SCORE: f32 = 0.8;

/// One view of a string, ready to be scored.
pub(crate) struct Reading<'a> {
    pub leaf: &'a Leaf<'a>,
    pub text: &'a str,
    pub features: Features,
    pub surroundings: &'a Surroundings<'a>,
}

/// A window that scores above its threshold.
pub(super) struct Guess {
    pub span: Span,
    pub margin: f32,
}

impl<'a> Reading<'a> {
    pub(crate) fn new(leaf: &'a Leaf, text: &'a str, surroundings: &'a Surroundings) -> Self {
        let features =
            Features::of(text, &surroundings.own_names, &mut surroundings.scratch.borrow_mut());
        Self { leaf, text, features, surroundings }
    }

    /// The sentence with this number and its cues, each of which is below [`DIMENSIONS`].
    pub(crate) fn sentence(&self, number: usize) -> Option<(&str, Vec<usize>)> {
        let segment = self.features.segment(number)?;
        let cues = self.surroundings.cues(self.leaf, self.text, segment);
        Some((slice(self.text, segment.span.clone()), cues))
    }

    /// In order, and never overlapping. None has a sentence that `is_excused`.
    pub(super) fn guesses(&self, task: Task, is_excused: &dyn Fn(&Span) -> bool) -> Vec<Guess> {
        let Some(weights) = Weights::of(task) else { return Vec::new() };
        let threshold = weights.threshold.at(self.surroundings.size);
        let mut windows = self.features.windows(|it| weights.get(it));
        windows.retain(|window| window.score + MAX_CUE_SCORE > threshold);
        let is_excused =
            |number| self.features.segment(number).is_some_and(|it| is_excused(&it.span));
        windows.retain(|window| !window.sentences.clone().any(is_excused));
        let mut known = rustc_hash::FxHashMap::default();
        for window in &mut windows {
            window.score += *known.entry(window.lead).or_insert_with(|| {
                let cues = self.sentence(window.lead).into_iter().flat_map(|(_, cues)| cues);
                cues.map(|it| weights.get(it)).sum::<f32>().min(MAX_CUE_SCORE)
            });
        }
        windows.retain(|window| window.score > threshold);
        // Windows that overlap make one passage. The shortest says best where it is, and the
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
        windows
            .into_iter()
            .map(|it| Guess { span: it.span, margin: it.score - threshold })
            .collect()
    }
}
