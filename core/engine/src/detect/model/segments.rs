//! Cuts a text into what the model scores: its sentences, and in a printed record each value apart.

use crate::document::sentences;
use crate::text::{Span, slice};

const QUOTES: [char; 2] = ['"', '\''];
const MAX_KEY: usize = 48;

pub(super) struct Segment {
    /// The key that it stands behind, in YAML or a printed object. Often empty.
    pub key: Span,
    pub span: Span,
}

pub(super) fn of(text: &str) -> Vec<Segment> {
    let mut segments = Vec::new();
    for sentence in sentences::of(text) {
        let commas = memchr::memchr_iter(b',', slice(text, sentence.clone()).as_bytes());
        let ends = commas.map(|at| sentence.start + at + 1);
        let ends = ends.filter(|at| parts_values(text, *at));
        let mut start = sentence.start;
        for end in ends.chain([sentence.end]) {
            segments.push(keyed(text, start..end));
            start = end;
        }
    }
    segments
}

/// Whether the comma before `at` ends a member of an object, or a cell of a table.
fn parts_values(text: &str, at: usize) -> bool {
    let (before, after) = (slice(text, 0..at - 1), slice(text, at..text.len()));
    let is_cell = after.starts_with('"') || (before.ends_with('"') && !after.starts_with(' '));
    let member = after.strip_prefix(' ').unwrap_or(after).trim_start_matches('{');
    is_cell || (member.starts_with(QUOTES) && key_length(member).is_some())
}

fn keyed(text: &str, span: Span) -> Segment {
    let member = slice(text, span.clone()).trim_start_matches([' ', '-', '{', '[']);
    let start = span.end - member.len();
    let Some(length) = key_length(member) else { return Segment { key: 0..0, span } };
    let value = slice(member, length + 1..member.len()).trim_start_matches([' ', '"', '\'']);
    Segment { key: start..start + length, span: span.end - value.len()..span.end }
}

/// A key is quoted or in lower case. "Note:" is a part of its sentence.
fn key_length(member: &str) -> Option<usize> {
    let is_key =
        |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'\'' | b'"');
    let length = member.bytes().take(MAX_KEY).take_while(is_key).count();
    let opens = member.starts_with(|it: char| it.is_ascii_lowercase() || QUOTES.contains(&it));
    let rest = member.get(length..)?.strip_prefix(':')?;
    (opens && rest.starts_with([' ', '"', '\''])).then_some(length)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn segments(text: &str) -> Vec<String> {
        let show = |it: Segment| format!("{}={}", slice(text, it.key), slice(text, it.span));
        of(text).into_iter().map(show).collect()
    }

    #[test]
    fn a_value_is_a_segment_in_any_notation() {
        assert_eq!(segments("{'id': 4, 'name': 'Go, now'}"), ["'id'=4,", "'name'=Go, now'}"]);
        assert_eq!(
            segments("- title: Go now\nNote: it is late"),
            ["title=Go now", "=Note: it is late"]
        );
        assert_eq!(segments("4,\"Go, now\",x"), ["=4,", "=\"Go, now\",", "=x"]);
    }
}
