//! String helpers that cannot panic, whatever the offsets.

use std::borrow::Cow;
use std::ops::Range;

use base64::prelude::*;

use crate::bytes::ByteSet;

/// A range of bytes in a string.
pub(crate) type Span = Range<usize>;

/// Clamps `span` to `text` and grows it to whole characters.
pub(crate) fn snap(text: &str, span: Span) -> Span {
    let is_boundary = |&at: &usize| text.is_char_boundary(at);
    let start = (0..=span.start.min(text.len())).rev().find(is_boundary).unwrap_or(0);
    let end = (span.end.max(start)..text.len()).find(is_boundary).unwrap_or(text.len());
    start..end
}

#[inline]
pub(crate) fn slice(text: &str, span: Span) -> &str {
    #[cold]
    fn snapped(text: &str, span: Span) -> &str {
        text.get(snap(text, span)).unwrap_or_default()
    }
    text.get(span.clone()).unwrap_or_else(|| snapped(text, span))
}

/// Like `str::contains`, which in WASM reads a byte at a time, after a long preparation.
pub(crate) fn has(text: &str, part: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

/// Like `str::replace`, for a `part` that is seldom there.
pub(crate) fn replaced<'t>(text: &'t str, part: &str, with: &str) -> Cow<'t, str> {
    if has(text, part) { text.replace(part, with).into() } else { text.into() }
}

/// With one blank for each run of white space, and none at its ends.
pub(crate) fn single_spaced(text: &str) -> Cow<'_, str> {
    static ODD: ByteSet = ByteSet::of(b"").and_range(b'\t', b'\r').and_range(0x80, 0xff);
    let text = text.trim();
    if ODD.is_in(text) || has(text, "  ") {
        text.split_whitespace().collect::<Vec<_>>().join(" ").into()
    } else {
        text.into()
    }
}

/// `span` with up to `margin` more bytes on each side.
pub(crate) fn widen(text: &str, span: &Span, margin: usize) -> Span {
    snap(text, span.start.saturating_sub(margin)..span.end.saturating_add(margin))
}

pub(crate) fn overlap(a: &Span, b: &Span) -> bool {
    a.start < b.end && b.start < a.end
}

/// The smallest span that holds both.
pub(crate) fn cover(a: &Span, b: &Span) -> Span {
    a.start.min(b.start)..a.end.max(b.end)
}

/// At most `limit` characters, with an ellipsis where some were dropped.
pub(crate) fn shorten(text: &str, limit: usize) -> String {
    match (text.len() > limit).then(|| text.char_indices().nth(limit)).flatten() {
        Some((end, _)) => format!("{}…", slice(text, 0..end)),
        None => text.to_owned(),
    }
}

/// Where `value` stands in `text` by itself, and not as part of a longer word, path or address.
pub(crate) fn find_whole(text: &str, value: &str) -> Option<Span> {
    if !has(text, value) {
        return None;
    }
    let joins = |letter: char| letter.is_alphanumeric() || "@-_/".contains(letter);
    let mut spans = text.match_indices(value).map(|(at, _)| at..at + value.len());
    spans.find(|span| {
        let (before, after) = (slice(text, 0..span.start), slice(text, span.end..text.len()));
        !value.is_empty()
            && !before.strip_suffix('.').unwrap_or(before).ends_with(joins)
            && !after.strip_prefix('.').unwrap_or(after).starts_with(joins)
    })
}

/// The pieces of `text` between the `separators` that stand outside double quotes.
pub(crate) fn split_unquoted<'a>(
    text: &'a str,
    separators: &[char],
) -> impl Iterator<Item = &'a str> {
    let mut in_quotes = false;
    text.split(move |letter| {
        in_quotes ^= letter == '"';
        !in_quotes && separators.contains(&letter)
    })
}

/// The first sentence of a description.
pub(crate) fn summary(description: &str) -> &str {
    description.trim_start().split(['.', '\n']).next().unwrap_or_default()
}

/// The last step of a path.
pub(crate) fn file_name(path: &str) -> &str {
    path.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The last step of a path, without its ending.
pub(crate) fn file_stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// A word in capitals that is too long for an abbreviation, such as a coupon's.
pub(crate) fn is_code_word(word: &str) -> bool {
    word.len() >= 6 && word.bytes().all(|it| it.is_ascii_uppercase())
}

/// The bytes of base64 in either alphabet, padded or not, on one line or several.
pub(crate) fn from_base64(text: &str) -> Option<Vec<u8>> {
    let digits = text.replace(['=', '\r', '\n'], "").replace('-', "+").replace('_', "/");
    BASE64_STANDARD_NO_PAD.decode(digits).ok()
}

/// Lower-cases `text`, keeping every byte offset.
pub(crate) fn lower_in_place(text: &str) -> String {
    static WIDE: ByteSet = ByteSet::of(b"").and_range(0xc0, 0xff);
    let is_capital = |at| slice(text, at..text.len()).starts_with(char::is_uppercase);
    if text.is_ascii() || !WIDE.find(text).any(is_capital) {
        return text.to_ascii_lowercase();
    }
    let lower = |it: char| it.to_lowercase().next().filter(|low| low.len_utf8() == it.len_utf8());
    text.chars().map(|letter| lower(letter).unwrap_or(letter)).collect()
}

/// A text as patterns see it: in lower case, with blanks for underscores, at the same offsets.
pub(crate) fn fold(text: &str) -> String {
    let mut folded = lower_in_place(text);
    for at in memchr::memchr_iter(b'_', text.as_bytes()) {
        folded.replace_range(at..=at, " ");
    }
    folded
}

/// Why bytes are no text.
#[derive(Debug, thiserror::Error)]
#[error("it is not text in UTF-8 or UTF-16 (line {0})")]
pub struct NotText(pub(crate) usize);

/// A file's text, as editors and shells really save it: UTF-8 or UTF-16, with or without a mark.
///
/// # Errors
///
/// If it is in any other encoding, or no text at all.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (units, rest) = bytes.as_chunks().to_owned();
        let letters = char::decode_utf16(units.iter().map(|it| unit(*it)));
        let text: String = letters.map_while(Result::ok).collect();
        if rest.is_empty() && text.encode_utf16().count() == units.len() {
            Ok(text)
        } else {
            Err(NotText(text.lines().count()))
        }
    };
    let text: Cow<str> = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes)?.into(),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes)?.into(),
        _ => str::from_utf8(bytes).map(Cow::from).map_err(|error| {
            NotText(bytes.iter().take(error.valid_up_to()).filter(|it| **it == b'\n').count() + 1)
        })?,
    };
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// The lower-case words of prose, or of a name in any case style.
pub(crate) fn words(name: &str) -> Vec<String> {
    spaced(name).split_ascii_whitespace().map(str::to_owned).collect()
}

/// Those words, with one blank between each two.
pub(crate) fn spaced(name: &str) -> String {
    let mut spaced = String::with_capacity(name.len() + 8);
    let (mut after_lower, mut is_parted) = (false, false);
    for letter in name.chars() {
        is_parted |= after_lower && letter.is_uppercase();
        after_lower = letter.is_lowercase();
        let mut add = |letter: char, is_in_word: bool| {
            if is_in_word {
                if is_parted && !spaced.is_empty() {
                    spaced.push(' ');
                }
                spaced.push(letter);
            }
            is_parted = !is_in_word;
        };
        if letter.is_ascii() {
            add(letter.to_ascii_lowercase(), letter.is_ascii_alphanumeric());
        } else {
            letter.to_lowercase().for_each(|it| add(it, it.is_alphanumeric()));
        }
    }
    spaced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slices_grow_to_whole_characters() {
        assert_eq!(slice("añb", 2..3), "ñ");
        assert_eq!(slice("abc", 2..99), "c");
        assert_eq!(slice("abc", 50..99), "");
    }

    #[test]
    fn white_space_of_any_script_becomes_one_blank() {
        for text in ["a b c", " a  b c ", "a\tb\r\nc", "a\u{a0}b\u{3000}c\u{2028}"] {
            assert_eq!(single_spaced(text), "a b c");
        }
    }

    #[test]
    fn words_keep_their_script_and_lose_their_punctuation() {
        assert_eq!(spaced("__getHTTPÉtat, «Ёж» 2x-"), "get httpétat ёж 2x");
        assert_eq!(spaced(" -- "), "");
    }

    #[test]
    fn names_split_in_any_case_style() {
        for name in ["send_email", "sendEmail", "SEND-EMAIL", "Send.Email"] {
            assert_eq!(words(name), ["send", "email"]);
        }
    }
}
