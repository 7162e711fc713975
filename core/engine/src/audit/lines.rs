//! A definition, a call or a result as the user reads it: line by line, with findings marked in
//! place and secrets masked.

use serde::{Deserialize, Serialize};

use crate::detect::redaction::{self, Redaction};
use crate::detect::{quote, secrets};
use crate::document::{Document, Leaf};
use crate::finding::Severity;
use crate::rules::vocabulary::CREDENTIAL_FIELDS;
use crate::taint::Conversation;
use crate::text::{Span, slice, snap, words};

/// The bytes of one subject that are kept. Marked passages are kept beyond that.
const MAX_BYTES: usize = 8000;
const MAX_LINES: usize = 200;
const MAX_MARKS: usize = 16;
const MAX_MARKED: usize = 2000;

/// How much of a document is put into lines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// As much as is worth keeping.
    Start,
    Whole,
}

/// One string of a message.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Line {
    /// Where it stands.
    pub label: String,
    /// Its text, in stretches. A stretch with a severity is a finding's passage.
    pub pieces: Vec<(String, Option<Severity>)>,
}

pub(super) fn size(lines: &[Line]) -> usize {
    lines
        .iter()
        .map(|line| {
            line.label.len() + line.pieces.iter().map(|(text, _)| text.len() + 8).sum::<usize>()
        })
        .sum()
}

/// Secrets that only `conversation` knows are masked too.
pub(crate) fn lines_of(
    document: &Document,
    redactions: &[Redaction],
    conversation: Option<&Conversation>,
    extent: Extent,
) -> Vec<Line> {
    let mut lines = Vec::new();
    let limit = |start: usize| if extent == Extent::Start { start } else { usize::MAX / 2 };
    let (mut room, mut marks_left, mut is_cut_short) = (limit(MAX_BYTES), MAX_MARKS, false);
    let marks_in = redaction::marks(redactions);
    document.walk(&mut |leaf| {
        let leaf = &Leaf { path: slice(leaf.path, document.path.len()..leaf.path.len()), ..*leaf };
        let marks = marks_in(leaf.text, marks_left);
        marks_left -= marks.len();
        let is_spent = room == 0 || lines.len() >= limit(MAX_LINES);
        is_cut_short |= is_spent;
        if marks.is_empty() && (is_spent || is_plumbing(leaf)) {
            return;
        }
        let key = leaf.field.unwrap_or_default();
        let masked = |span: Span, limit: usize| {
            let shown = snap(leaf.text, span.start..span.end.min(span.start + limit));
            let known =
                |text: &str| conversation.map(|it| it.known_secrets(text)).unwrap_or_default();
            quote::stretch(leaf.text, &shown, known) + if shown.end < span.end { "…" } else { "" }
        };
        let is_secret = !leaf.text.contains(' ')
            && leaf.text.len() < MAX_MARKED
            && (conversation.is_some() && CREDENTIAL_FIELDS.any_of(&words(key))
                || secrets::in_field(key, leaf.text).contains(&(0..leaf.text.len())));

        let mut pieces = Vec::new();
        let mut next = 0;
        let end = leaf.text.len()..leaf.text.len();
        for (span, severity) in marks
            .into_iter()
            .map(|(span, it)| (span, Some(it)))
            .chain([(end, None)])
            .filter(|_| !is_secret)
        {
            if span.start > next {
                pieces.push((masked(next..span.start, room), None));
                room = room.saturating_sub(span.start - next);
            }
            if span.end > next.max(span.start) {
                pieces.push((masked(next.max(span.start)..span.end, limit(MAX_MARKED)), severity));
            }
            next = next.max(span.end);
        }
        pieces.extend(is_secret.then(|| (quote::MASK.to_owned(), None)));
        let inner =
            leaf.field.filter(|field| !leaf.path.ends_with(field) && leaf.path.ends_with("/text"));
        let path = inner.unwrap_or(leaf.path).trim_start_matches('/');
        let label = path.strip_prefix("inputSchema/properties/").unwrap_or(path);
        lines.push(Line { label: quote::masked(slice(label, 0..120)), pieces });
    });
    lines.extend(is_cut_short.then(|| Line { label: "…".to_owned(), pieces: Vec::new() }));
    lines
}

/// Keys, and the protocol's own bookkeeping, would only hide what the server wrote.
fn is_plumbing(leaf: &Leaf) -> bool {
    leaf.field.is_none_or(|field| field == "type" && leaf.path.starts_with("/content"))
        || leaf.path == "/resultType"
        || leaf.path.starts_with("/_meta/io.modelcontextprotocol")
}
