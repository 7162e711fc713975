//! Finds the stretches of a text that spell out bytes, and decodes those that are text.

use std::iter;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::bytes::ByteSet;
use crate::text::{Span, slice};

/// Shorter runs are mostly ordinary words and ids.
const MIN_RUN: usize = 16;
/// Mail wraps base64 at 76 digits, PEM at 64, and `xxd` its hex at 60.
const MIN_WRAPPED_LINE: usize = 40;
const MIN_BYTES: usize = 8;
/// A whole number of base64 groups.
const OPENING: usize = 256;

static DIGITS: ByteSet = ByteSet::of(b"+/-_").and_alphanumerics();
static WRAPPED_DIGITS: ByteSet = ByteSet::of(b"+/-_\r\n").and_alphanumerics();
static IN_LIST: ByteSet = ByteSet::of(b"0123456789abcdefABCDEFx,;:.-+ \t\n\x0c\r");

/// Where a stretch lies, and what it says.
pub(super) type Decoded = (Span, String);

/// Each stretch of base64, hex, binary or character codes in `text`.
pub(super) fn decode_all(text: &str) -> Vec<Decoded> {
    let mut decoded = Vec::new();
    let mut unwrapped_to = 0;
    for (at, run) in runs(text, 0, |it| DIGITS.has(it)) {
        if at.start >= unwrapped_to
            && let Some((block, digits)) = unwrap_lines(text, &at)
        {
            unwrapped_to = block.end;
            decoded.extend(decode_run(&digits).map(|plain| (padded(text, &block), plain)));
        }
        if let Some(plain) = decode_run(run) {
            decoded.push((padded(text, &at), plain));
        } else if run.contains(['/', '-', '_']) {
            decoded.extend(decode_segments(run, at.start));
        }
    }
    // Most such runs are indents and rules.
    let has_digits =
        |list: &str| list.bytes().filter(u8::is_ascii_hexdigit).nth(MIN_BYTES - 1).is_some();
    for (at, list) in runs(text, 0, |it| IN_LIST.has(it)).filter(|(_, list)| has_digits(list)) {
        decoded
            .extend([2, 16, 10].into_iter().filter_map(|radix| decode_list(list, at.start, radix)));
    }
    decoded
}

/// Each run of variation selectors that spells text. One picks a glyph; many carry a byte each.
pub(super) fn decode_selectors(text: &str) -> Vec<Decoded> {
    let byte_of = |letter: char| match u32::from(letter) {
        code @ 0xfe00..=0xfe0f => u8::try_from(code - 0xfe00).ok(),
        code @ 0xe0100..=0xe01ef => u8::try_from(code - 0xe0100 + 16).ok(),
        _ => None,
    };
    let (text, mut decoded) = (if text.is_ascii() { "" } else { text }, Vec::new());
    for (at, run) in runs(text, 0, |byte| !byte.is_ascii()) {
        for selectors in run.split(|letter| byte_of(letter).is_none()) {
            let bytes: Vec<_> = selectors.chars().filter_map(byte_of).collect();
            decoded
                .extend(mostly_text(&bytes).map(|plain| (within(run, selectors, at.start), plain)));
        }
    }
    decoded
}

/// The stretches of at least `length` bytes that are all base64, on one line or wrapped. Words
/// that are joined by its signs are none.
pub(crate) fn blocks(text: &str, length: usize) -> impl Iterator<Item = &str> {
    let text = if text.len() < length { "" } else { text };
    let found = runs(text, 0, |it| WRAPPED_DIGITS.has(it));
    found.map(|(_, block)| block).filter(move |block| {
        let words = block.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        block.len() >= length
            && block.lines().count() * MIN_WRAPPED_LINE <= block.len()
            && words.count() * MIN_BYTES <= block.len()
    })
}

/// The texts that base64, hex and the like spell in `text`.
pub(crate) fn texts_in(text: &str) -> impl Iterator<Item = String> {
    decode_all(text).into_iter().map(|(_, plain)| plain)
}

pub(super) fn has_run(text: &str) -> bool {
    runs(text, 0, |it| DIGITS.has(it)).next().is_some()
}

/// The text that `run` spells in either base64 alphabet. Images and other bytes give `None`.
pub(crate) fn decode_base64(run: &str) -> Option<String> {
    let decode = |digits: &str| {
        let is_standard = !digits.contains(['-', '_']);
        let digits = if is_standard { digits } else { &digits.replace('-', "+").replace('_', "/") };
        STANDARD_NO_PAD.decode(digits).ok()
    };
    let digits = run.trim_end_matches('=');
    // The opening settles it for nearly all that is no text, however long.
    if let Some(opening) = digits.get(..OPENING)
        && str::from_utf8(&decode(opening)?).is_err_and(|it| it.error_len().is_some())
    {
        return None;
    }
    String::from_utf8(decode(digits)?).ok()
}

fn decode_run(run: &str) -> Option<String> {
    let hex = bytes_of(run, 16).and_then(|bytes| String::from_utf8(bytes).ok());
    hex.or_else(|| decode_base64(run))
}

/// In a URL or a name, `/`, `-` and `_` part the segments, and are no base64 digits.
fn decode_segments(run: &str, offset: usize) -> impl Iterator<Item = Decoded> {
    let segments = runs(run, offset, |byte| byte != b'/').flat_map(|(at, segment)| {
        let parts = runs(segment, at.start, |byte| byte.is_ascii_alphanumeric());
        if decode_run(segment).is_some() { vec![(at, segment)] } else { parts.collect() }
    });
    segments.filter_map(|(at, segment)| Some((at, decode_run(segment)?)))
}

/// The block of equally long lines that starts with `first`, and its digits in one piece.
fn unwrap_lines(text: &str, first: &Span) -> Option<(Span, String)> {
    let width = Some(first.len()).filter(|width| *width >= MIN_WRAPPED_LINE)?;
    let mut last = first.clone();
    while last.len() == width {
        let rest = slice(text, last.end..text.len());
        let Some(line) = rest.strip_prefix("\r\n").or(rest.strip_prefix('\n')) else { break };
        let start = text.len() - line.len();
        last = start..start + line.bytes().take_while(|byte| DIGITS.has(*byte)).count();
    }
    let block = first.start..last.end;
    (last != *first).then(|| (block.clone(), slice(text, block).replace(['\r', '\n'], "")))
}

fn padded(text: &str, run: &Span) -> Span {
    let padding = slice(text, run.end..run.end + 2).bytes().take_while(|&byte| byte == b'=');
    run.start..run.end + padding.count()
}

/// Bytes that are written as numbers, such as `0x48, 0x69` or `01001000 01101001`.
fn decode_list(list: &str, offset: usize, radix: u32) -> Option<Decoded> {
    let mut bytes = Vec::new();
    let mut span: Option<Span> = None;
    for number in list.split(|letter: char| !letter.is_ascii_alphanumeric()) {
        let Some(more) = bytes_of(number.trim_start_matches("0x"), radix) else { continue };
        bytes.extend(more);
        let at = within(list, number, offset);
        span = Some(span.map_or(at.start, |span| span.start)..at.end);
    }
    span.zip(mostly_text(&bytes))
}

/// Binary and hex give each byte a fixed width, so several can stand together.
fn bytes_of(digits: &str, radix: u32) -> Option<Vec<u8>> {
    let width = match radix {
        _ if digits.is_empty() => return None,
        2 => 8,
        16 => 2,
        _ => digits.len(),
    };
    let byte_at = |at| u8::from_str_radix(digits.get(at..at + width)?, radix).ok();
    (0..digits.len()).step_by(width).map(byte_at).collect()
}

/// A model reads past a stray byte, so one must not hide the rest.
fn mostly_text(bytes: &[u8]) -> Option<String> {
    if bytes.len() < MIN_BYTES {
        return None;
    }
    let letters = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
    let text: String = letters.filter(|it| !it.is_control() || it.is_whitespace()).collect();
    (text.len() * 10 >= bytes.len() * 9).then_some(text)
}

/// Where `part`, a slice of `whole`, lies if `whole` starts at `offset`.
fn within(whole: &str, part: &str, offset: usize) -> Span {
    let start = offset + (part.as_ptr().addr() - whole.as_ptr().addr());
    start..start + part.len()
}

/// The long runs of bytes that belong. Testing each window from its end skips most of a text.
fn runs(
    text: &str,
    offset: usize,
    belongs: impl Fn(u8) -> bool,
) -> impl Iterator<Item = (Span, &str)> {
    let mut next = 0;
    iter::from_fn(move || {
        let bytes = text.as_bytes();
        while let Some(gap) = bytes.get(next..next + MIN_RUN)?.iter().rposition(|it| !belongs(*it))
        {
            next += gap + 1;
        }
        let start = next;
        next += bytes.get(start..)?.iter().take_while(|it| belongs(**it)).count();
        Some((offset + start..offset + next, slice(text, start..next)))
    })
}

/// What a whole value may spell in base64 or hex, however short it is.
pub(crate) fn short_texts_in(value: &str) -> impl Iterator<Item = String> {
    let byte = |at| u8::from_str_radix(value.get(at..at + 2)?, 16).ok();
    let bytes: Option<_> = (0..value.len()).step_by(2).map(byte).collect();
    decode_base64(value).into_iter().chain(bytes.and_then(|it| String::from_utf8(it).ok()))
}
