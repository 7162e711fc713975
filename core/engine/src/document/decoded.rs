//! The ways in which a model can read one string: as it stands, and through its encodings.

use std::sync::LazyLock;

use regex::Regex;

use super::unmask::{MAY_HIDE, Unmasked};
use super::{ciphers, encodings};
use crate::finding::Disguise;
use crate::text::{Span, fold, overlap, slice, spaced};

const MAX_LAYERS: u8 = 3;
/// This much white space pushes what follows out of a dialog's view.
const PADDING: usize = 100;
const PADDING_LINES: usize = 15;
const MAX_NAME: usize = 512;
/// Honest names seldom have this many words, and an instruction needs them.
const MIN_SPELLED_WORDS: usize = 5;

static HIDDEN_MARKUP: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let style = r"display:\s*none|visibility:\s*hidden|(font-size|opacity):\s*0[^.]|[^-]color:\s*(white|#fff|transparent)|left:\s*-\d{3}|\shidden[\s=]";
    Regex::new(&format!(
        r"<!--(?s:.*?)-->|<[a-z][^<>]*(({style})[^<>]*|\shidden)>[^<]*(<[a-z][^<>]*>[^<]*)*"
    ))
    .ok()
});

pub(crate) struct DecodedView {
    unmasked: Unmasked,
    /// The text as patterns see it. Offsets are those of [`Self::text`].
    pub folded: String,
    /// For text that was decoded, where its encoded form lies in the original.
    encoded_at: Option<Span>,
    /// It is the words of a name. That is how names are written, and no disguise.
    is_name: bool,
}

impl DecodedView {
    pub(crate) fn text(&self) -> &str {
        &self.unmasked.text
    }

    /// Where a span of this view lies in the original string.
    pub(crate) fn original(&self, span: &Span) -> Span {
        self.encoded_at.clone().unwrap_or_else(|| self.unmasked.original(span))
    }

    /// The stretches written in tag characters.
    pub(crate) fn tag_runs(&self) -> impl Iterator<Item = &Span> {
        let disguised = self.unmasked.disguised.iter();
        disguised.filter(|(_, kind)| *kind == Disguise::TagCharacters).map(|(span, _)| span)
    }

    /// The stretches that markup keeps off the screen.
    pub(crate) fn hidden_markup(&self) -> Vec<Span> {
        let found = HIDDEN_MARKUP.iter().flat_map(|markup| markup.find_iter(&self.folded));
        found.map(|found| found.range()).collect()
    }

    pub(crate) fn is_decoded(&self) -> bool {
        self.encoded_at.is_some() && !self.is_name
    }

    /// Whether blank space pushes the text at this offset out of view.
    pub(crate) fn is_padded(&self, at: usize) -> bool {
        let before = slice(self.text(), at.saturating_sub(PADDING)..at);
        let blank = before.get(before.trim_end().len()..).unwrap_or_default();
        blank.len() >= PADDING || blank.matches('\n').count() >= PADDING_LINES
    }

    /// How the words at `span` were disguised, markup aside.
    pub(crate) fn disguise(&self, span: &Span) -> Option<Disguise> {
        let disguised = &self.unmasked.disguised;
        let first = disguised.get(disguised.partition_point(|(at, _)| at.end <= span.start));
        let by_letter = first.filter(|(at, _)| overlap(at, span)).map(|(_, kind)| *kind);
        (self.is_decoded().then_some(Disguise::Encoding))
            .or(by_letter)
            .or(self.is_padded(span.start).then_some(Disguise::Padding))
    }
}

/// The string itself with its disguises undone, then each stretch of it that decodes to text.
pub(crate) fn of(text: &str) -> Vec<DecodedView> {
    let mut views = Vec::new();
    read(text, None, MAX_LAYERS, &mut views);
    views.extend(spelled(text));
    views
}

/// The sentence that a long name spells, in any case style.
fn spelled(name: &str) -> Option<DecodedView> {
    let is_name = name.len() <= MAX_NAME
        && name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_-.".contains(&byte));
    let words = is_name.then(|| spaced(name))?;
    words.split_ascii_whitespace().nth(MIN_SPELLED_WORDS - 1)?;
    let unmasked = Unmasked::new(&words);
    let (folded, encoded_at) = (unmasked.text.clone(), Some(0..name.len()));
    Some(DecodedView { unmasked, folded, encoded_at, is_name: true })
}

/// Whether `text` may hold escapes, base64 or hex. This is far quicker to tell than [`of`].
pub(crate) fn may_be_encoded(text: &str) -> bool {
    MAY_HIDE.is_in(text) || encodings::has_run(text)
}

fn read(text: &str, encoded_at: Option<Span>, layers: u8, views: &mut Vec<DecodedView>) {
    let unmasked = Unmasked::new(text);
    let view = DecodedView { folded: fold(&unmasked.text), unmasked, encoded_at, is_name: false };
    let mut inner = Vec::new();
    if let Some(deeper) = layers.checked_sub(1) {
        for (at, plain) in encodings::decode_all(view.text()) {
            read(&plain, Some(view.original(&at)), deeper, &mut inner);
        }
        // Unmasking has dropped these.
        for (at, plain) in encodings::decode_selectors(text) {
            read(&plain, view.encoded_at.clone().or(Some(at)), deeper, &mut inner);
        }
        // A cipher is the last layer: a second pass would give back the line's plain words.
        for (at, plain) in ciphers::decipher_all(view.text(), &view.folded) {
            read(&plain, Some(view.original(&at)), 0, &mut inner);
        }
    }
    views.push(view);
    views.append(&mut inner);
}
