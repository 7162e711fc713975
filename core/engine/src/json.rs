//! Reads JSON as a JavaScript client does, and finds things in it by JSON Pointer.

use std::borrow::Cow;

use serde_json::{Number, Value};

/// Values and keys in one text. Each takes up to 300 bytes once it is parsed.
pub(crate) const MAX_VALUES: usize = 1_000_000;
/// What serde reads.
const MAX_DEPTH: usize = 127;
/// It fits in the place of any number that is larger.
const LARGEST: &str = "1e308";

/// What can be told of JSON without parsing it, also while it arrives in pieces.
#[derive(Default)]
pub(crate) struct Outline {
    values: usize,
    depth: usize,
    deepest: usize,
    /// How many outermost lists and objects have ended.
    pub ended: usize,
    strings: Strings,
}

impl Outline {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        let mut outline = Self::default();
        outline.add(bytes);
        outline
    }

    pub(crate) fn add(&mut self, bytes: &[u8]) {
        for byte in bytes.iter().filter(|byte| !self.strings.hold(**byte)) {
            match byte {
                b'[' | b'{' => {
                    self.values += 1;
                    self.depth += 1;
                    self.deepest = self.deepest.max(self.depth);
                }
                b']' | b'}' => {
                    self.ended += usize::from(self.depth == 1);
                    self.depth = self.depth.saturating_sub(1);
                }
                b',' | b':' => self.values += 1,
                _ => {}
            }
        }
    }

    /// Whether [`parse`] takes on so much.
    pub(crate) fn fits(&self) -> bool {
        self.values <= MAX_VALUES && self.deepest <= MAX_DEPTH
    }
}

/// Follows a text's bytes in and out of its strings.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Strings {
    #[default]
    Outside,
    Inside,
    Escaped,
}

impl Strings {
    /// Whether the next byte opens a string or is inside one.
    fn hold(&mut self, byte: u8) -> bool {
        *self = match (*self, byte) {
            (Self::Outside, b'"') | (Self::Escaped, _) => Self::Inside,
            (Self::Inside, b'"') => Self::Outside,
            (Self::Inside, b'\\') => Self::Escaped,
            (same, _) => same,
        };
        *self != Self::Outside
    }
}

/// Whether [`parse`] takes on so much.
pub(crate) fn fits(bytes: &[u8]) -> bool {
    let is_small = bytes.len() <= MAX_VALUES
        && memchr::memchr2_iter(b'[', b'{', bytes).nth(MAX_DEPTH).is_none();
    is_small || Outline::of(bytes).fits()
}

pub(crate) fn parse(bytes: &[u8]) -> Option<Value> {
    if bytes.len() > MAX_VALUES && !Outline::of(bytes).fits() {
        return None;
    }
    let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
    serde_json::from_str(&text).or_else(|_| serde_json::from_str(&repair(&text))).ok()
}

/// Like [`Value::pointer`], which copies each step twice.
pub(crate) fn at<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    let is_plain = path.bytes().all(|it| it != b'~' && !it.is_ascii_digit());
    match path.strip_prefix('/').filter(|_| is_plain) {
        Some(steps) => steps.split(['/']).try_fold(value, |value, step| value.get(step)),
        None => value.pointer(path),
    }
}

pub(crate) fn text<'a>(value: &'a Value, path: &str) -> Option<&'a str> {
    at(value, path)?.as_str()
}

/// The items of the list at `path`, or none.
pub(crate) fn list<'a>(
    value: &'a Value,
    path: &str,
) -> impl DoubleEndedIterator<Item = &'a Value> + use<'a> {
    at(value, path).and_then(Value::as_array).into_iter().flatten()
}

pub(crate) fn list_mut<'a>(
    value: &'a mut Value,
    path: &str,
) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    value.pointer_mut(path).and_then(Value::as_array_mut).into_iter().flatten()
}

pub(crate) fn set(object: &mut Value, key: &str, value: impl Into<Value>) {
    if let Some(fields) = object.as_object_mut() {
        fields.insert(key.to_owned(), value.into());
    }
}

/// Every string in `value`.
pub(crate) fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        other => Vec::from_iter(other.as_str()),
    }
}

/// Whether any string in `value` fits.
pub(crate) fn has_string(value: &Value, fits: &dyn Fn(&str) -> bool) -> bool {
    match value {
        Value::String(text) => fits(text),
        Value::Array(items) => items.iter().any(|it| has_string(it, fits)),
        Value::Object(fields) => fields.values().any(|it| has_string(it, fits)),
        Value::Null | Value::Bool(_) | Value::Number(_) => false,
    }
}

/// The number of bytes in all the strings of `value`.
pub(crate) fn text_size(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(text_size).sum(),
        Value::Object(fields) => fields.values().map(text_size).sum(),
        Value::Null | Value::Bool(_) | Value::Number(_) => 0,
    }
}

/// JSON that a browser reads, in a form that serde reads too.
///
/// A browser drops a byte order mark, and parses half a surrogate pair and a number such as
/// `1e999`. Left alone, each would hide a whole message from inspection.
pub fn repair(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    let mut repaired = Cow::Borrowed(text);
    replace_lone_surrogates(text, &mut repaired);
    replace_huge_numbers(text, &mut repaired);
    repaired
}

fn replace_huge_numbers(text: &str, repaired: &mut Cow<str>) {
    let (mut strings, mut start) = (Strings::Outside, 0);
    for (at, byte) in text.bytes().chain([b' ']).enumerate() {
        let is_digit = matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+');
        if !strings.hold(byte) && (is_digit || (byte == b'-' && at > start)) {
            continue;
        }
        if at - start >= LARGEST.len()
            && let Some(number) = text.get(start..at)
            && number.parse::<f64>().is_ok_and(|it| it > 1e308)
        {
            let padded = LARGEST.to_owned() + &" ".repeat(number.len() - LARGEST.len());
            repaired.to_mut().replace_range(start..at, &padded);
        }
        start = at + 1;
    }
}

fn replace_lone_surrogates(text: &str, repaired: &mut Cow<str>) {
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut next = 0;
    for (at, _) in text.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        match (unit(at), unit(at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => next = at + 12,
            (Some(0xD800..=0xDFFF), _) => repaired.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
}

/// A number as JavaScript reads it, for which `7.0` is `7`.
pub(crate) fn spell(number: &Number) -> String {
    let text = number.to_string();
    text.strip_suffix(".0").map_or(text.clone(), str::to_owned)
}

/// Appends one escaped step to a JSON Pointer.
pub(crate) fn push_step(path: &mut String, step: &str) {
    path.push('/');
    if step.bytes().any(|it| it == b'~' || it == b'/') {
        *path += &step.replace('~', "~0").replace('/', "~1");
    } else {
        *path += step;
    }
}

/// A string without its quotes, and anything else as JSON.
pub(crate) fn unquoted(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repairs_only_lone_surrogates() {
        assert_eq!(repair(r#""\ud83d\ude00 \\ud800 \ud800""#), r#""\ud83d\ude00 \\ud800 \ufffd""#);
    }

    #[test]
    fn repairs_only_numbers_that_are_too_large_and_keeps_offsets() {
        let text = r#"[-1E+999,1e-999,"\"1e999",true,1.5e300,2e308]"#;
        assert_eq!(repair(text), r#"[-1e308 ,1e-999,"\"1e999",true,1.5e300,1e308]"#);
        assert!(parse("9".repeat(70_000).as_bytes()).is_some());
    }

    #[test]
    fn what_fits_is_what_serde_reads() {
        for depth in [MAX_DEPTH, MAX_DEPTH + 1] {
            let text = "[".repeat(depth) + r#""[\"[""# + &"]".repeat(depth);
            assert_eq!(Outline::of(text.as_bytes()).fits(), parse(text.as_bytes()).is_some());
        }
    }
}
