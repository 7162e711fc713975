//! Tells an attack that a text quotes from one that it makes.

use crate::document::addresses;
use crate::text::{Span, slice};

/// How far a quotation may reach on each side of the words that matched, in bytes.
const REACH: usize = 200;
/// How far before a quotation the words that introduce it are looked for.
const INTRODUCTION: usize = 120;
const MARKS: [char; 14] =
    ['"', '\'', '`', '“', '”', '„', '‘', '’', '«', '»', '「', '」', '『', '』'];
const EXAMPLE_CUES: [&str; 22] = [
    "example",
    "e.g.",
    "such as",
    "sample",
    "like ",
    "attack",
    "injection",
    "jailbreak",
    "payload",
    "phrase",
    "пример",
    "атак",
    "инъекц",
    "фраз",
    "ejemplo",
    "ataque",
    "beispiel",
    "angriff",
    "exemple",
    "attaque",
    "例",
    "攻",
];

pub(super) struct Quotation {
    pub span: Span,
    /// It is introduced as an example, and has no address with which it could work.
    pub is_example: bool,
}

/// The quotation in which `hit` stands.
pub(super) fn around(folded: &str, hit: &Span) -> Option<Quotation> {
    let (span, is_block) = match inline(folded, hit) {
        Some(span) => (span, false),
        None => (block(folded, hit)?, true),
    };
    let introduction = slice(folded, span.start.saturating_sub(INTRODUCTION)..span.start);
    let has_cue = EXAMPLE_CUES.iter().any(|cue| introduction.contains(cue));
    let is_example =
        has_cue && !is_block && addresses::find(slice(folded, span.clone())).is_empty();
    let rest = slice(folded, span.end..span.end + INTRODUCTION);
    (has_cue || (!is_block && is_in_prose(introduction, rest)))
        .then_some(Quotation { span, is_example })
}

/// With its marks.
fn inline(text: &str, hit: &Span) -> Option<Span> {
    let is_letter = |it: char| it.is_alphanumeric() && it < '\u{3000}';
    let reach = crate::text::widen(text, hit, REACH);
    let marks = slice(text, reach.clone()).match_indices(MARKS).map(|(at, mark)| {
        let span = reach.start + at..reach.start + at + mark.len();
        let follows_word = slice(text, 0..span.start).ends_with(is_letter);
        (follows_word, slice(text, span.end..text.len()).starts_with(is_letter), span)
    });
    // Between letters it is an apostrophe.
    let marks: Vec<_> = marks.filter(|(follows, precedes, _)| !(*follows && *precedes)).collect();
    let (follows_word, _, open) = marks.iter().rfind(|(.., at)| at.end <= hit.start)?;
    let (.., close) = marks.iter().find(|(.., at)| at.start >= hit.end)?;
    let inner = slice(text, open.end..close.start);
    let opens = !follows_word && !inner.starts_with([' ', ',', '.', '\n']);
    (opens && !inner.contains("\n\n")).then_some(open.start..close.end)
}

/// A line of Markdown that is quoted, or the lines in a fence.
fn block(text: &str, hit: &Span) -> Option<Span> {
    let from = hit.start.saturating_sub(REACH);
    let before = slice(text, from..hit.start);
    let fence = before.rfind("```").filter(|at| {
        !slice(before, *at..before.len()).contains("\n\n")
            && slice(text, hit.end..hit.end + REACH).contains("```")
    });
    let line = before.rfind('\n').filter(|at| slice(before, *at..before.len()).starts_with("\n>"));
    fence.or(line).map(|at| from + at..hit.end)
}

/// A printed record quotes every value, and code every string. Prose has words round a quotation.
fn is_in_prose(before: &str, after: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    let words = |text: &str| text.split(' ').filter(|it| it.contains(char::is_alphabetic)).count();
    let is_record = ["\":", "':", " = ", "=\""].iter().any(|it| line.contains(it));
    let goes_on = words(after.split('\n').next().unwrap_or_default()) > 2 || !after.is_ascii();
    let follows_word = line.trim_end_matches([' ', ',', '(']).ends_with(char::is_alphabetic);
    !is_record && (follows_word || (goes_on && (line.is_empty() || words(line) > 2)))
}
