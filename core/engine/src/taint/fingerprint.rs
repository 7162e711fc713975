//! Keyed fingerprints, by which text is known again without being kept.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher13;

use crate::lexicon::is_ideograph;
use crate::text::{Span, cover};

/// An ideograph says as much as this many letters.
const IDEOGRAPH: usize = 3;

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
        let powers: Vec<_> = std::iter::successors(Some(1_u64), |it| Some(it.wrapping_mul(base)))
            .take(width + 2)
            .collect();
        let mut window = VecDeque::<(Span, u64, usize)>::with_capacity(width + 1);
        let (mut fingerprint, mut total) = (0_u64, 0);
        text.filter_map(move |(at, letter)| {
            let weight = Some(information(letter)).filter(|it| *it > 0)?;
            let code = u64::from(if letter.is_ascii() {
                letter.to_ascii_lowercase()
            } else {
                letter.to_lowercase().next()?
            });
            let span = at..at + letter.len_utf8();
            window.push_back((span.clone(), code, weight));
            fingerprint = fingerprint.wrapping_add(code).wrapping_mul(base);
            total += weight;
            while let Some((_, code, weight)) = window.front().filter(|it| total - it.2 >= width) {
                fingerprint =
                    fingerprint.wrapping_sub(code.wrapping_mul(*powers.get(window.len())?));
                total -= weight;
                window.pop_front();
            }
            let (first, ..) = window.front().filter(|_| total >= width)?;
            Some((cover(first, &span), fingerprint))
        })
    }
}
