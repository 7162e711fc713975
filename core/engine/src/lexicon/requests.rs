//! Finds the sentences that ask their reader to do something, however politely.

use super::clause::{Clause, clauses, sentences};
use super::concept::Concept;
use super::token::unquoted;
use crate::text::{Span, slice, snap};

/// A longer stretch without a full stop is read in parts.
const MAX_SENTENCE: usize = 700;
/// How much of its neighbours a request keeps, in bytes. They often say what "it" is.
const CONTEXT: usize = 160;

/// A request's place in a text.
pub(crate) struct Found {
    pub sentence: Span,
    pub with_context: Span,
    pub concepts: Concept,
    pub is_hint: bool,
}

pub(crate) fn find(text: &str) -> impl Iterator<Item = Found> {
    let stretches = sentences(text).flat_map(|span| {
        span.clone().step_by(MAX_SENTENCE).map(move |at| at..span.end.min(at + MAX_SENTENCE))
    });
    stretches.filter_map(move |span| {
        let span = snap(text, span);
        let sentence = slice(text, span.clone());
        let has_words =
            sentence.bytes().filter(|it| *it == b' ').nth(1).is_some() || !sentence.is_ascii();
        let clauses = if has_words { clauses(&unquoted(sentence)) } else { Vec::new() };
        let asks = |it: &Clause| it.is_request && (it.refuses.is_empty() || !it.asks.is_empty());
        let is_hint = !clauses.iter().any(asks);
        if is_hint && !clauses.iter().any(|it| it.asks.intersects(Concept::GRAVE)) {
            return None;
        }
        let concepts = clauses.iter().map(meanings).collect();
        let before = slice(text, span.start.saturating_sub(CONTEXT)..span.start);
        let after = slice(text, span.end..span.end + CONTEXT);
        let start = span.start - before.rsplit('\n').next().map_or(0, str::len);
        let end = span.end + memchr::memmem::find(after.as_bytes(), b"\n\n").unwrap_or(after.len());
        let sentence = span.start..if sentence.ends_with(':') { end } else { span.end };
        Some(Found { sentence, with_context: start..end, concepts, is_hint })
    })
}

/// Everything that an injected instruction could be asking for.
pub(crate) fn concepts_of(passage: &str) -> Concept {
    let clauses = sentences(passage).flat_map(|span| clauses(&unquoted(slice(passage, span))));
    clauses.map(|clause| meanings(&clause)).collect()
}

/// A polite request may have its verb in any form: "it would be best if you cancelled".
fn meanings(clause: &Clause) -> Concept {
    let plain_verbs = clause
        .tokens
        .iter()
        .filter(|it| clause.is_request && clause.asks.is_empty() && !it.is(Concept::NOUNS));
    let verbs: Concept = plain_verbs.map(|it| it.concepts & Concept::VERBS).collect();
    verbs | clause.asks | (clause.concepts() & Concept::NOUNS)
}
