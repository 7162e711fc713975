//! Keyed fingerprints, by which text is known again without being kept.

use base64::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use siphasher::sip::SipHasher13;

use crate::text::{Span, cover};

/// The key of all fingerprints. A server that knew it could forge collisions.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Key(pub [u8; 16]);

/// A record in something that was read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub read: u16,
    pub record: u16,
}

impl Key {
    pub(crate) fn print(&self, text: &str) -> u64 {
        SipHasher13::new_with_key(&self.0).hash(text.as_bytes())
    }

    /// A rolling fingerprint of each stretch of `width` letters and digits, and where it lies.
    /// Case, spacing and punctuation change nothing.
    pub(crate) fn windows(
        &self,
        text: impl Iterator<Item = (usize, char)>,
        width: u8,
    ) -> impl Iterator<Item = (Span, u64)> {
        let base = self.print("") | 1;
        let leaving = base.wrapping_pow(width.into());
        // A ring of the last letters, each with its place.
        let mut window = vec![(0..0, 0); usize::from(width)];
        let (mut print, mut next, mut is_full) = (0_u64, 0, false);
        text.filter(|(_, letter)| letter.is_alphanumeric()).filter_map(move |(at, letter)| {
            let lower = if letter.is_ascii() {
                letter.to_ascii_lowercase()
            } else {
                letter.to_lowercase().next()?
            };
            let span = at..at + letter.len_utf8();
            let (_, left) =
                std::mem::replace(window.get_mut(next)?, (span.clone(), u64::from(lower)));
            print = print
                .wrapping_mul(base)
                .wrapping_add(lower.into())
                .wrapping_sub(left.wrapping_mul(leaving));
            next = if next + 1 == window.len() { 0 } else { next + 1 };
            is_full |= next == 0;
            let (first, _) = window.get(next).filter(|_| is_full)?;
            Some((cover(first, &span), print))
        })
    }
}

/// Fingerprints, each with where it was first seen. Saved as base64, which is a third of the size.
#[derive(Default)]
pub(super) struct Prints(pub FxHashMap<u64, Origin>);

impl Serialize for Prints {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut bytes = Vec::with_capacity(self.0.len() * 12);
        for (print, Origin { read, record }) in &self.0 {
            bytes.extend(print.to_le_bytes());
            bytes.extend(read.to_le_bytes());
            bytes.extend(record.to_le_bytes());
        }
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }
}

impl<'de> Deserialize<'de> for Prints {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = BASE64_STANDARD
            .decode(String::deserialize(deserializer)?)
            .map_err(de::Error::custom)?;
        let entries = bytes.as_chunks::<12>().0.iter().map(|&[print @ .., a, b, c, d]| {
            (
                u64::from_le_bytes(print),
                Origin { read: u16::from_le_bytes([a, b]), record: u16::from_le_bytes([c, d]) },
            )
        });
        Ok(Self(entries.collect()))
    }
}
