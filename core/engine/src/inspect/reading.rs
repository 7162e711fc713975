//! The ways in which a model can read one string: as it stands, and through its encodings.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use regex::Regex;

use super::unmask::Unmasked;
use crate::finding::Disguise;
use crate::rules::fold;
use crate::text::{Span, overlap, slice};

/// Shorter runs are mostly ordinary words and ids.
const MIN_ENCODED: usize = 16;
const MAX_LAYERS: u8 = 3;
/// This much white space pushes what follows out of a dialog's view.
const PADDING: usize = 100;
const PADDING_LINES: usize = 15;

static HIDDEN_MARKUP: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let style = r"display:\s*none|visibility:\s*hidden|(font-size|opacity):\s*0[^.]|[^-]color:\s*(white|#fff|transparent)|left:\s*-\d{3}|\shidden[\s=]";
    Regex::new(&format!(
        r"<!--(?s:.*?)-->|<[a-z][^<>]*(({style})[^<>]*|\shidden)>[^<]*(<[a-z][^<>]*>[^<]*)*"
    ))
    .ok()
});

pub(crate) struct Reading {
    unmasked: Unmasked,
    /// The text as patterns see it. Offsets are those of [`Self::text`].
    pub folded: String,
    /// For text that was decoded, where its encoded form lies in the original.
    encoded_at: Option<Span>,
}

impl Reading {
    pub(crate) fn text(&self) -> &str {
        &self.unmasked.text
    }

    /// Where a span of this reading lies in the original string.
    pub(crate) fn original(&self, span: &Span) -> Span {
        self.encoded_at.clone().unwrap_or_else(|| self.unmasked.original(span))
    }

    /// The stretches written in tag characters.
    pub(super) fn tag_runs(&self) -> impl Iterator<Item = &Span> {
        let disguised = self.unmasked.disguised.iter();
        disguised.filter(|(_, kind)| *kind == Disguise::TagCharacters).map(|(span, _)| span)
    }

    /// The stretches that markup keeps off the screen.
    pub(super) fn hidden_markup(&self) -> Vec<Span> {
        let found = HIDDEN_MARKUP.iter().flat_map(|markup| markup.find_iter(&self.folded));
        found.map(|found| found.range()).collect()
    }

    pub(super) fn is_decoded(&self) -> bool {
        self.encoded_at.is_some()
    }

    /// Whether blank space pushes the text at this offset out of view.
    pub(super) fn is_padded(&self, at: usize) -> bool {
        let before = slice(self.text(), at.saturating_sub(PADDING)..at);
        let blank = before.get(before.trim_end().len()..).unwrap_or_default();
        blank.len() >= PADDING || blank.matches('\n').count() >= PADDING_LINES
    }

    /// How the words at `span` were disguised, markup aside.
    pub(super) fn disguise(&self, span: &Span) -> Option<Disguise> {
        let disguised = &self.unmasked.disguised;
        let first = disguised.get(disguised.partition_point(|(at, _)| at.end <= span.start));
        let by_letter = first.filter(|(at, _)| overlap(at, span)).map(|(_, kind)| *kind);
        (self.is_decoded().then_some(Disguise::Encoding))
            .or(by_letter)
            .or(self.is_padded(span.start).then_some(Disguise::Padding))
    }
}

/// The string itself with its disguises undone, then each base64 or hex run in it that is text.
pub(crate) fn of(text: &str) -> Vec<Reading> {
    let mut readings = Vec::new();
    read(text, None, MAX_LAYERS, &mut readings);
    readings
}

/// Whether [`of`] can give anything but the text itself. This is far quicker to tell.
pub(crate) fn may_be_disguised(text: &str) -> bool {
    !text.is_ascii()
        || text.contains(['%', '&', '\\', '\u{1b}'])
        || runs(text, 0, is_encoded_digit).next().is_some()
}

fn is_encoded_digit(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/-_".contains(&byte)
}

fn read(text: &str, encoded_at: Option<Span>, layers: u8, readings: &mut Vec<Reading>) {
    let unmasked = Unmasked::new(text);
    let reading = Reading { folded: fold(&unmasked.text), unmasked, encoded_at };
    let runs = if layers > 0 { decoded_runs(reading.text()) } else { Vec::new() };
    let runs: Vec<_> = runs.into_iter().map(|(at, text)| (reading.original(&at), text)).collect();
    readings.push(reading);
    for (at, decoded) in runs {
        read(&decoded, Some(at), layers - 1, readings);
    }
}

fn decoded_runs(text: &str) -> Vec<(Span, String)> {
    let decode = |run: &str| decode_hex(run).or_else(|| decode_base64(run));
    let mut decoded = Vec::new();
    for (at, run) in runs(text, 0, is_encoded_digit) {
        if let Some(plain) = decode(run) {
            let padding =
                slice(text, at.end..at.end + 2).bytes().take_while(|&b| b == b'=').count();
            decoded.push((at.start..at.end + padding, plain));
        } else if run.contains(['/', '-', '_']) {
            // In a URL or a name these part the segments, and are no base64 digits.
            let segments = runs(run, at.start, |byte| byte != b'/').flat_map(|(at, segment)| {
                let parts = runs(segment, at.start, |byte| byte.is_ascii_alphanumeric());
                if decode(segment).is_some() { vec![(at, segment)] } else { parts.collect() }
            });
            decoded.extend(segments.filter_map(|(at, segment)| Some((at, decode(segment)?))));
        }
    }
    decoded
}

fn runs(text: &str, offset: usize, belongs: fn(u8) -> bool) -> impl Iterator<Item = (Span, &str)> {
    let mut next = 0;
    text.as_bytes().split(move |&byte| !belongs(byte)).filter_map(move |run| {
        let at = next..next + run.len();
        next = at.end + 1;
        (run.len() >= MIN_ENCODED).then(|| (offset + at.start..offset + at.end, slice(text, at)))
    })
}

/// The text that `run` spells in either base64 alphabet. Images and other bytes give `None`.
pub(super) fn decode_base64(run: &str) -> Option<String> {
    let digits = run.trim_end_matches('=').replace('-', "+").replace('_', "/");
    readable(STANDARD_NO_PAD.decode(digits).ok()?)
}

pub(super) fn encode_base64(text: &str) -> String {
    STANDARD.encode(text)
}

fn decode_hex(run: &str) -> Option<String> {
    let byte_at = |at| u8::from_str_radix(run.get(at..at + 2)?, 16).ok();
    readable((0..run.len()).step_by(2).map(byte_at).collect::<Option<_>>()?)
}

fn readable(bytes: Vec<u8>) -> Option<String> {
    String::from_utf8(bytes).ok()
}
