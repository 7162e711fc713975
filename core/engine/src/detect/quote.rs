//! Makes evidence: bounded pieces of text in which no secret can be read.

use std::cell::LazyCell;

use super::secrets;
use crate::finding::Quote;
use crate::text::{Span, overlap, shorten, slice, snap, widen};

pub(crate) const MASK: &str = "••••••••";
/// Bytes shown on each side of a passage.
pub(crate) const CONTEXT: usize = 160;
/// Bytes searched beyond the context, so that a secret cut by its edge is still known.
const LOOKOUT: usize = 4096;
pub(crate) const MAX_PASSAGE: usize = 2000;
pub(super) const EXCERPT_LENGTH: usize = 200;

/// The passage at `span` with some of the text round it.
pub(crate) fn around(text: &str, span: &Span) -> Quote {
    hiding(text, span, &[])
}

/// Like [`around`], and also masks `known_secrets`, which no format would give away.
pub(crate) fn hiding(text: &str, span: &Span, known_secrets: &[Span]) -> Quote {
    let span = snap(text, span.clone());
    let shown = widen(text, &span, CONTEXT);
    masking(text, span, &secrets_in(text, widen(text, &shown, LOOKOUT), known_secrets))
}

/// Like [`hiding`], with nothing left out.
pub(crate) fn whole(text: &str, span: &Span, known_secrets: &[Span]) -> Quote {
    let span = snap(text, span.clone());
    let secrets = secrets_in(text, 0..text.len(), known_secrets);
    Quote {
        before: mask(text, 0..span.start, &secrets),
        after: mask(text, span.end..text.len(), &secrets),
        passage: mask(text, span, &secrets),
    }
}

/// The secrets in a part of `text` and the `known` ones, in order.
fn secrets_in(text: &str, searched: Span, known: &[Span]) -> Vec<Span> {
    let found = secrets::find(slice(text, searched.clone())).into_iter();
    let mut secrets: Vec<_> =
        found.map(|at| searched.start + at.start..searched.start + at.end).collect();
    secrets.extend_from_slice(known);
    secrets.sort_by_cached_key(|secret| secret.start);
    secrets
}

/// Like [`around`], for many passages of one text, which is searched for secrets only once.
pub(crate) fn quoting(text: &str) -> impl Fn(&Span) -> Quote {
    let secrets = LazyCell::new(|| secrets::find(text));
    move |span| {
        let shown = widen(text, span, CONTEXT);
        let first = secrets.partition_point(|it| it.end <= shown.start);
        let end = secrets.partition_point(|it| it.start < shown.end);
        masking(text, snap(text, span.clone()), secrets.get(first..end).unwrap_or_default())
    }
}

fn masking(text: &str, span: Span, secrets: &[Span]) -> Quote {
    let shown = widen(text, &span, CONTEXT);
    let ellipsis = |cut| if cut { "…" } else { "" };
    Quote {
        before: ellipsis(shown.start > 0).to_owned()
            + &mask(text, shown.start..span.start, secrets),
        passage: shorten(&mask(text, span.clone(), secrets), MAX_PASSAGE),
        after: mask(text, span.end..shown.end, secrets) + ellipsis(shown.end < text.len()),
    }
}

/// The text at `span`, whole, with its secrets masked. `known` finds those without a format.
pub(crate) fn stretch(text: &str, span: &Span, known: impl Fn(&str) -> Vec<Span>) -> String {
    let searched = widen(text, span, CONTEXT);
    let around = slice(text, searched.clone());
    let found = secrets::find(around).into_iter().chain(known(around));
    let mut secrets: Vec<_> =
        found.map(|at| searched.start + at.start..searched.start + at.end).collect();
    secrets.sort_by_cached_key(|secret| secret.start);
    mask(text, span.clone(), &secrets)
}

/// `text`, shortened, with its secrets masked.
pub(crate) fn masked(text: &str) -> String {
    match secrets::find(text).as_slice() {
        [] => shorten(text, MAX_PASSAGE),
        secrets => shorten(&mask(text, 0..text.len(), secrets), MAX_PASSAGE),
    }
}

/// The start of `text`, with secrets masked.
pub(crate) fn excerpt(text: &str) -> String {
    shorten(&masked(text.trim()), EXCERPT_LENGTH)
}

fn mask(text: &str, part: Span, secrets: &[Span]) -> String {
    let mut masked = String::new();
    let mut next = part.start;
    for secret in secrets.iter().filter(|secret| !part.is_empty() && overlap(secret, &part)) {
        if secret.start >= next || masked.is_empty() {
            masked += text.get(next..secret.start).unwrap_or_default();
            masked += MASK;
        }
        next = next.max(secret.end);
    }
    masked + text.get(next..part.end).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_across_the_passages_edge_is_masked_on_both_sides() {
        let quote = around("key: password=abc123def456 end", &(17..30));
        assert_eq!(quote.before, format!("key: password={MASK}"));
        assert_eq!(quote.passage, format!("{MASK} end"));
    }
}
