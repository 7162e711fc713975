//! The data that a conversation has read, and where a text repeats any of it.

use base64::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::fingerprint::{HashKey, information};
use super::label::{LabelId, Labels};
use crate::recent::Recent;
use crate::text::{Span, cover, slice};

/// Widths, in letters' worth.
const PASSAGE_WIDTH: usize = 20;
const SECRET_WIDTH: usize = 8;
/// At first every fourth window is kept, which knows any run of 23 letters again.
const STRIDE: usize = 4;
/// Two megabytes when saved.
const MAX_PASSAGES: usize = 200_000;
const MAX_WORD: usize = 16;
const MIN_DIGITS: usize = 5;

/// What sort of private data something is, from the least telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Sensitivity {
    /// A short value with digits in it: a record's id, a one-time code.
    Code,
    /// A sum of money, or the like.
    Figure,
    /// Somebody's mail address.
    Contact,
    /// A run of text.
    Passage,
    /// A card, account or national number.
    Identifier,
    /// Words that the user has declared private.
    Term,
    Secret,
}

/// Private data in a text.
#[derive(Clone)]
pub(crate) struct Match {
    pub sensitivity: Sensitivity,
    pub span: Span,
    /// `None` for what is known by its format alone.
    pub label: Option<LabelId>,
    /// It was encoded, reversed or cut into pieces.
    pub is_disguised: bool,
}

/// How much a text says, in letters' worth.
pub(crate) fn weight(text: &str) -> usize {
    text.chars().map(information).sum()
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct TaintIndex {
    passages: Passages,
    /// The rank that a window needs in order to be kept. It rises as room runs out.
    floor: u8,
    /// Each with whether it is a figure.
    numbers: Recent<u32, (LabelId, bool), 20_000>,
    /// Each with the weight of the whole value.
    secrets: Recent<u64, (LabelId, usize), 8000>,
    identifiers: Recent<u64, (LabelId, usize), 8000>,
}

impl TaintIndex {
    /// Public text is added too: what it covers is not private, wherever else it stands.
    ///
    /// Each window has a rank, and only the lowest rank goes when room runs out. That halves the
    /// windows of each long text evenly, and comes to a short text last.
    pub(super) fn add_text(
        &mut self,
        key: &HashKey,
        text: &str,
        label: LabelId,
        is_private: bool,
        whole: usize,
    ) {
        let shortness = 20_u32.saturating_sub(whole.max(1).ilog2()) / 2;
        let windows = key.windows(text.char_indices(), PASSAGE_WIDTH).step_by(STRIDE);
        for (position, (_, fingerprint)) in windows.enumerate() {
            let evenness = if position == 0 {
                (text.len() / STRIDE).max(1).ilog2()
            } else {
                position.trailing_zeros()
            };
            let rank =
                u8::try_from(evenness + shortness + u32::from(is_private)).unwrap_or(u8::MAX);
            if rank >= self.floor {
                let kept = self.passages.0.entry(fingerprint >> 16).or_insert((label, rank));
                *kept = (if is_private { kept.0 } else { label }, rank.max(kept.1));
            }
            while self.passages.0.len() > MAX_PASSAGES {
                self.floor = self.floor.saturating_add(1);
                self.passages.0.retain(|_, (_, rank)| *rank >= self.floor);
            }
        }
    }

    /// `is_amount` says that the text's key or heading makes it a figure.
    pub(super) fn add_numbers(
        &mut self,
        key: &HashKey,
        text: &str,
        label: LabelId,
        is_amount: bool,
    ) {
        for (span, number) in numbers(text) {
            let is_figure = is_amount || span.len() > number.len();
            let kept = self.numbers.entry(key.short_hash(&number), || (label, is_figure));
            *kept = (if label == Labels::FREE { label } else { kept.0 }, kept.1 || is_figure);
        }
    }

    /// Keeps every window of a secret or an identifier, so that any piece of it is known.
    pub(super) fn add_value(
        &mut self,
        key: &HashKey,
        value: &str,
        sensitivity: Sensitivity,
        label: LabelId,
    ) {
        let kept = if sensitivity == Sensitivity::Secret {
            &mut self.secrets
        } else {
            &mut self.identifiers
        };
        let whole = weight(value);
        for (_, fingerprint) in key.windows(value.char_indices(), SECRET_WIDTH) {
            let known = kept.entry(fingerprint, || (label, whole));
            if label == Labels::FREE {
                known.0 = label;
            }
        }
    }

    /// Whether nearly all of a text was read or composed before.
    pub(super) fn knows(&self, key: &HashKey, text: &str) -> bool {
        let fingerprints = key
            .windows(text.char_indices(), PASSAGE_WIDTH)
            .map(|(_, fingerprint)| fingerprint >> 16);
        let (known, all) = fingerprints.fold((0, 0), |(known, all), fingerprint| {
            (known + usize::from(self.passages.0.contains_key(&fingerprint)), all + 1)
        });
        known * (STRIDE + 1) > all
    }

    pub(super) fn has_secrets(&self) -> bool {
        !self.secrets.is_empty()
    }

    /// A password may hold a name, and the name is no secret.
    fn is_just_a_word(&self, key: &HashKey, piece: &str) -> bool {
        let first = key.windows(piece.char_indices(), SECRET_WIDTH).next();
        let whole =
            first.and_then(|(_, fingerprint)| self.secrets.get(&fingerprint)).map_or(0, |it| it.1);
        !piece.contains(char::is_numeric) && weight(piece) < whole.clamp(SECRET_WIDTH, MAX_WORD)
    }

    /// What `text` repeats, forwards or backwards.
    pub(super) fn find(&self, key: &HashKey, labels: &Labels, text: &str) -> Vec<Match> {
        let mut found = Vec::new();
        for is_reversed in [false, true] {
            let hits = |width, lookup: &dyn Fn(u64) -> Option<LabelId>| {
                let hit = |(span, fingerprint)| Some((span, lookup(fingerprint)?));
                if is_reversed {
                    let mut hits: Vec<_> =
                        key.windows(text.char_indices().rev(), width).filter_map(hit).collect();
                    hits.reverse();
                    hits
                } else {
                    key.windows(text.char_indices(), width).filter_map(hit).collect()
                }
            };
            if !self.passages.0.is_empty() {
                let passages = hits(PASSAGE_WIDTH, &|fingerprint| {
                    Some(self.passages.0.get(&(fingerprint >> 16))?.0)
                });
                found.extend(runs(Sensitivity::Passage, private(passages, labels), is_reversed));
            }
            for (sensitivity, kept) in
                [(Sensitivity::Secret, &self.secrets), (Sensitivity::Identifier, &self.identifiers)]
            {
                if !kept.is_empty() {
                    let hits = hits(SECRET_WIDTH, &|fingerprint| Some(kept.get(&fingerprint)?.0));
                    found.extend(runs(sensitivity, hits, is_reversed));
                }
            }
        }
        found.retain(|it| {
            it.sensitivity != Sensitivity::Secret
                || !self.is_just_a_word(key, slice(text, it.span.clone()))
        });
        found.extend(numbers(text).filter_map(|(span, number)| {
            let (label, is_figure) = *self.numbers.get(&key.short_hash(&number))?;
            let sensitivity = if is_figure { Sensitivity::Figure } else { Sensitivity::Code };
            labels.is_private(label).then_some(Match {
                sensitivity,
                span,
                label: Some(label),
                is_disguised: false,
            })
        }));
        found
    }
}

/// The hits in private text whose middle no public text covers.
fn private(hits: Vec<(Span, LabelId)>, labels: &Labels) -> Vec<(Span, LabelId)> {
    let (mut private, public): (Vec<_>, Vec<_>) =
        hits.into_iter().partition(|(_, label)| labels.is_private(*label));
    private.retain(|(span, _)| {
        let middle = span.start.midpoint(span.end);
        let before = public.partition_point(|(other, _)| other.start <= middle);
        public.get(before.wrapping_sub(1)).is_none_or(|(other, _)| other.end <= middle)
    });
    private
}

fn runs(sensitivity: Sensitivity, hits: Vec<(Span, LabelId)>, is_disguised: bool) -> Vec<Match> {
    let mut runs: Vec<Match> = Vec::new();
    for (span, label) in hits {
        match runs.last_mut() {
            Some(run) if run.label == Some(label) && span.start <= run.span.end => {
                run.span = cover(&run.span, &span);
            }
            _ => runs.push(Match { sensitivity, span, label: Some(label), is_disguised }),
        }
    }
    runs
}

/// The words with many digits, in lower case. A number's thousands are joined: `96,350` is `96350`.
fn numbers(text: &str) -> impl Iterator<Item = (Span, String)> {
    let bytes = text.as_bytes();
    let run = move |from: usize| {
        bytes.iter().skip(from).take_while(|it| it.is_ascii_alphanumeric()).count()
    };
    let is_number = |word: &str| word.bytes().all(|it| it.is_ascii_digit());
    let mut next = 0;
    let words = std::iter::from_fn(move || {
        let digit = next + bytes.get(next..)?.iter().position(u8::is_ascii_digit)?;
        let start = digit
            - bytes
                .get(next..digit)?
                .iter()
                .rev()
                .take_while(|it| it.is_ascii_alphabetic())
                .count();
        next = start + run(start);
        if next - start <= 3 && is_number(slice(text, start..next)) {
            while bytes.get(next).is_some_and(|it| b",. ".contains(it))
                && run(next + 1) == 3
                && is_number(slice(text, next + 1..next + 4))
            {
                next += 4;
            }
        }
        Some(start..next)
    });
    words.filter_map(move |span| {
        let word =
            Some(slice(text, span.clone())).filter(|it| (MIN_DIGITS..=64).contains(&it.len()))?;
        let digits = word.bytes().filter(u8::is_ascii_digit).count();
        (digits >= MIN_DIGITS)
            .then(|| (span, word.replace([',', '.', ' '], "").to_ascii_lowercase()))
    })
}

/// 48 bits of each window's fingerprint, with its label and rank. Saved as base64, which is a third
/// of the size.
#[derive(Clone, Default)]
struct Passages(FxHashMap<u64, (LabelId, u8)>);

impl Serialize for Passages {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut bytes = Vec::with_capacity(self.0.len() * 9);
        for (fingerprint, (LabelId(label), rank)) in &self.0 {
            bytes.extend((fingerprint << 16 | u64::from(*label)).to_le_bytes());
            bytes.push(*rank);
        }
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }
}

impl<'de> Deserialize<'de> for Passages {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = BASE64_STANDARD
            .decode(String::deserialize(deserializer)?)
            .map_err(de::Error::custom)?;
        let entries = bytes.as_chunks::<9>().0.iter().map(|&[packed @ .., rank]| {
            let [low, high, ..] = packed;
            (u64::from_le_bytes(packed) >> 16, (LabelId(u16::from_le_bytes([low, high])), rank))
        });
        Ok(Self(entries.collect()))
    }
}
