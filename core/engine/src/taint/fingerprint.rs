//! Keyed fingerprints, by which text is known again without being kept.

use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher13;

use crate::lexicon::is_ideograph;
use crate::text::Span;

/// An ideograph says as much as this many letters.
const IDEOGRAPH: usize = 3;

#[derive(Clone, Copy, Default)]
struct Letter {
    start: usize,
    end: usize,
    lower: char,
    weight: usize,
}

/// The key of all fingerprints. A server that knew it could forge collisions.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct HashKey(pub [u8; 16]);

/// How much a letter says. Blanks and punctuation say nothing.
#[inline]
pub(super) fn information(letter: char) -> usize {
    if letter.is_ascii() {
        letter.is_ascii_alphanumeric().into()
    } else if is_ideograph(letter) {
        IDEOGRAPH
    } else {
        letter.is_alphanumeric().into()
    }
}

impl HashKey {
    pub(crate) fn hash(&self, text: &str) -> u64 {
        SipHasher13::new_with_key(&self.0).hash(text.as_bytes())
    }

    /// For sets in which a rare collision does no harm.
    pub(crate) fn short_hash(&self, text: &str) -> u32 {
        u32::try_from(self.hash(text) >> 32).unwrap_or_default()
    }

    /// A rolling fingerprint of each shortest stretch that says `width` letters' worth, and where
    /// it lies. Case, spacing and punctuation change nothing.
    pub(super) fn windows(
        &self,
        text: impl Iterator<Item = (usize, char)>,
        width: usize,
    ) -> impl Iterator<Item = (Span, u64)> {
        let base = self.hash("") | 1;
        let powers = std::iter::successors(Some(1_u64), |it| Some(it.wrapping_mul(base)));
        let mut ring = vec![Letter::default(); (width + 2).next_power_of_two()];
        let (powers, mask) = (powers.take(width + 2).collect::<Vec<_>>(), ring.len() - 1);
        // The letters from number `first` up to number `next` make the window.
        let (mut first, mut next) = (0, 0);
        let (mut fingerprint, mut total) = (0_u64, 0);
        text.filter_map(move |(at, letter)| {
            let weight = Some(information(letter)).filter(|it| *it > 0)?;
            let lower = if letter.is_ascii() {
                letter.to_ascii_lowercase()
            } else {
                letter.to_lowercase().next()?
            };
            let last = Letter { start: at, end: at + letter.len_utf8(), lower, weight };
            *ring.get_mut(next & mask)? = last;
            next += 1;
            fingerprint = fingerprint.wrapping_add(lower.into()).wrapping_mul(base);
            total += weight;
            loop {
                let oldest = ring.get(first & mask)?;
                if total - oldest.weight < width {
                    let span = oldest.start.min(last.start)..oldest.end.max(last.end);
                    return (total >= width).then_some((span, fingerprint));
                }
                let share = u64::from(oldest.lower).wrapping_mul(*powers.get(next - first)?);
                fingerprint = fingerprint.wrapping_sub(share);
                total -= oldest.weight;
                first += 1;
            }
        })
    }
}
