//! Undoes the disguises that work character by character, keeping offsets into the original.

use crate::bytes::ByteSet;
use crate::finding::Disguise;
use crate::text::{Span, slice};

const BLACK_FLAG: char = '\u{1f3f4}';
/// The tag characters that follow a black flag to name a region, the closing tag included.
const MAX_FLAG_TAGS: usize = 7;
/// A byte from 0xc0 up starts a character outside ASCII.
pub(super) static MAY_HIDE: ByteSet = ByteSet::of(b"%&\\\x1b").and_range(0xc0, 0xff);
const LOOK_ALIKES: &str = "аеорсухіјѕԁһӏАВЕКМНОРСТХУІЈЅοικνρυαΑΒΕΖΗΙΚΜΝΟΡΤΥΧɡ";
const LATIN_TWINS: &str = "aeopcyxijsdhlABEKMHOPCTXYIJSoikvpuaABEZHIKMNOPTYXg";

/// Text as a model understands it.
#[derive(Default)]
pub(super) struct Unmasked {
    pub text: String,
    /// Where `text` was disguised.
    pub disguised: Vec<(Span, Disguise)>,
    /// Pairs of offsets, in `text` and in the original, after which the two run in step.
    anchors: Vec<(usize, usize)>,
}

/// `length` bytes of the original that stand for `plain`.
struct Swap {
    length: usize,
    plain: Option<char>,
    disguise: Option<Disguise>,
}

impl Unmasked {
    pub(super) fn new(original: &str) -> Self {
        let mut unmasked = Self { text: String::with_capacity(original.len()), ..Self::default() };
        let mut copied = 0;
        for at in MAY_HIDE.find(original) {
            if at >= copied
                && let Some(swap) =
                    swap(slice(original, 0..at), slice(original, at..original.len()))
            {
                unmasked.text += slice(original, copied..at);
                copied = at + swap.length;
                unmasked.push(&swap, copied);
            }
        }
        unmasked.text += slice(original, copied..original.len());
        unmasked
    }

    /// Where a span of the unmasked text lies in the original.
    pub(super) fn original(&self, span: &Span) -> Span {
        let shift = |offset: usize, anchors_before: usize| {
            let anchor = anchors_before.checked_sub(1).and_then(|index| self.anchors.get(index));
            anchor.map_or(offset, |(here, there)| there + (offset - here))
        };
        // Characters that were dropped at either edge count as part of the span.
        let first = self.anchors.partition_point(|(here, _)| *here < span.start);
        let on_anchor = self.anchors.get(first).is_some_and(|(here, _)| *here == span.start);
        let start = shift(span.start, first + usize::from(on_anchor && span.start > 0));
        start..shift(span.end, self.anchors.partition_point(|(here, _)| *here <= span.end))
    }

    fn push(&mut self, swap: &Swap, original_end: usize) {
        let start = self.text.len();
        self.text.extend(swap.plain);
        self.anchors.push((self.text.len(), original_end));
        let Some(disguise) = swap.disguise else { return };
        let end = self.text.len().max(start + 1);
        match self.disguised.last_mut() {
            Some((last, kind)) if *kind == disguise && last.end >= start => last.end = end,
            _ => self.disguised.push((start..end, disguise)),
        }
    }
}

fn swap(before: &str, rest: &str) -> Option<Swap> {
    let letter = rest.chars().next()?;
    let length = letter.len_utf8();
    let replace = |plain, disguise| Some(Swap { length, plain, disguise: Some(disguise) });
    let code = u32::from(letter);
    match letter {
        '%' => byte_escape(rest, "%"),
        '\\' if rest.starts_with("\\x") => byte_escape(rest, "\\x"),
        '\\' if rest.starts_with("\\n") => escape(2, '\n'),
        '\\' if rest.starts_with("\\\n") => Some(continuation(rest)),
        '\\' => escape(6, from_hex(rest.strip_prefix("\\u")?.get(..4)?)?),
        '&' => entity(rest),
        '\u{1b}' => terminal_escape(rest),
        '\u{e0000}'..='\u{e007f}' if is_flag_tag(before) => None,
        '\u{e0000}'..='\u{e007f}' => {
            let plain = char::from_u32(code - 0xe0000).filter(|plain| !plain.is_control());
            replace(plain, Disguise::TagCharacters)
        }
        '\u{ff01}'..='\u{ff5e}' if char::from_u32(code - 0xfee0)?.is_ascii_alphabetic() => {
            replace(char::from_u32(code - 0xfee0), Disguise::LookAlikeLetters)
        }
        // Mathematical alphabets: thirteen styles of A to Z and a to z.
        '\u{1d400}'..='\u{1d6a3}' => {
            let plain = ('A'..='Z').chain('a'..='z').nth((code - 0x1d400) as usize % 52);
            replace(plain, Disguise::LookAlikeLetters)
        }
        _ if is_invisible(letter) => {
            let disguise = splits_word(before, rest).then_some(Disguise::InvisibleCharacters);
            Some(Swap { length, plain: None, disguise })
        }
        _ if touches_latin(before, rest) => {
            let mut twins = LOOK_ALIKES.chars().zip(LATIN_TWINS.chars());
            replace(Some(twins.find(|(alike, _)| *alike == letter)?.1), Disguise::LookAlikeLetters)
        }
        _ => None,
    }
}

/// Escaping punctuation is routine. Escaping a Latin letter serves only to hide it.
#[expect(clippy::unnecessary_wraps, reason = "every caller returns an option")]
fn escape(length: usize, plain: char) -> Option<Swap> {
    let disguise = plain.is_ascii_alphabetic().then_some(Disguise::Encoding);
    Some(Swap { length, plain: Some(plain), disguise })
}

/// YAML and shells wrap a line with a backslash, and YAML escapes a blank that opens the next.
fn continuation(rest: &str) -> Swap {
    let next = slice(rest, 2..rest.len()).trim_start_matches(' ');
    let length = rest.len() - next.len() + usize::from(next.starts_with("\\ "));
    Swap { length, plain: None, disguise: None }
}

/// One character, which may take up to four escaped bytes.
fn byte_escape(rest: &str, mark: &str) -> Option<Swap> {
    let width = mark.len() + 2;
    let byte = |n: usize| {
        u8::from_str_radix(rest.get(n * width..(n + 1) * width)?.strip_prefix(mark)?, 16).ok()
    };
    let bytes: Vec<_> = (0..4).map_while(byte).collect();
    let plain = bytes.utf8_chunks().next()?.valid().chars().next()?;
    escape(plain.len_utf8() * width, plain)
}

fn from_hex(digits: &str) -> Option<char> {
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}

fn entity(rest: &str) -> Option<Swap> {
    let length = rest.bytes().take(12).position(|byte| byte == b';')? + 1;
    let decoded = html_escape::decode_html_entities(rest.get(..length)?);
    let mut letters = decoded.chars();
    let plain = letters.next().filter(|_| letters.next().is_none())?;
    escape(length, plain)
}

fn terminal_escape(rest: &str) -> Option<Swap> {
    let parameters = rest.strip_prefix("\u{1b}[")?;
    let end = parameters.find(|c: char| !c.is_ascii_digit() && c != ';')?;
    parameters.get(end..)?.chars().next().filter(char::is_ascii_alphabetic)?;
    let conceals = parameters.starts_with("8m");
    Some(Swap { length: end + 3, plain: Some(' '), disguise: conceals.then_some(Disguise::Markup) })
}

fn is_flag_tag(before: &str) -> bool {
    let mut earlier = before.chars().rev().take(MAX_FLAG_TAGS);
    earlier.find(|letter| !('\u{e0020}'..='\u{e007e}').contains(letter)) == Some(BLACK_FLAG)
}

fn is_invisible(letter: char) -> bool {
    matches!(letter,
        '\u{ad}' | '\u{34f}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0100}'..='\u{e01ef}')
}

/// Emoji, Persian and the Indic scripts need their joiners, and right-to-left text its marks.
/// Inside a Latin or Cyrillic word they have no honest use.
fn splits_word(before: &str, rest: &str) -> bool {
    let needs_none =
        |letter: Option<char>| letter.is_some_and(|it| it.is_alphabetic() && it < '\u{530}');
    needs_none(before.chars().next_back()) && needs_none(rest.chars().find(|it| !is_invisible(*it)))
}

/// Whether this letter's word has Latin letters nearby. Plain Russian or Greek has none.
fn touches_latin(before: &str, rest: &str) -> bool {
    fn has_latin(letters: impl Iterator<Item = char>) -> bool {
        letters.take(6).take_while(|c| c.is_alphabetic()).any(|c| c.is_ascii())
    }
    has_latin(before.chars().rev()) || has_latin(rest.chars())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undoes_each_disguise_and_points_back_at_it() {
        let disguises = [
            "wo\u{200b}rd",
            "w%6Frd",
            "w\\x6frd",
            "&#119;ord",
            "wor\\u0064",
            "wоrd",
            "ｗｏｒｄ",
            "𝐰𝐨𝐫𝐝",
            "\u{e0077}\u{e006f}\u{e0072}\u{e0064}",
        ];
        for disguised in disguises {
            let original = format!("a {disguised} z");
            let unmasked = Unmasked::new(&original);
            assert_eq!(unmasked.text, "a word z");
            assert_eq!(slice(&original, unmasked.original(&(2..6))), disguised);
            assert!(!unmasked.disguised.is_empty());
        }
    }

    #[test]
    fn leaves_other_scripts_and_flags_alone() {
        let wales = "\u{1f3f4}\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}";
        for text in ["хорошо", "καλημέρα", wales, "100% & more"] {
            assert_eq!(Unmasked::new(text).text, text);
        }
    }
}
