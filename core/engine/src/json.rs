//! Reads JSON as a JavaScript client does, and finds things in it by JSON Pointer.

use std::borrow::Cow;

use serde_json::{Number, Value};

pub(crate) fn parse(bytes: &[u8]) -> Option<Value> {
    serde_json::from_str(&repair(&String::from_utf8_lossy(bytes))).ok()
}

pub(crate) fn text<'a>(value: &'a Value, path: &str) -> Option<&'a str> {
    value.pointer(path)?.as_str()
}

/// The items of the list at `path`, or none.
pub(crate) fn list<'a>(
    value: &'a Value,
    path: &str,
) -> impl DoubleEndedIterator<Item = &'a Value> + use<'a> {
    value.pointer(path).and_then(Value::as_array).into_iter().flatten()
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

/// The number of bytes in all the strings of `value`.
pub(crate) fn text_size(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(text_size).sum(),
        Value::Object(fields) => fields.values().map(text_size).sum(),
        Value::Null | Value::Bool(_) | Value::Number(_) => 0,
    }
}

/// `value` with each value replaced by its type. Keys that could be data are replaced too.
pub(crate) fn shape(value: &Value, depth: usize) -> Value {
    const MAX_DEPTH: usize = 8;
    const MAX_ENTRIES: usize = 24;
    let is_plain =
        |key: &str| key.len() <= 32 && key.bytes().all(|it| it.is_ascii_alphabetic() || it == b'_');
    match value {
        Value::Array(items) if depth < MAX_DEPTH => {
            items.iter().take(1).map(|item| shape(item, depth + 1)).collect()
        }
        Value::Object(fields) if depth < MAX_DEPTH => fields
            .iter()
            .take(MAX_ENTRIES)
            .map(|(key, item)| (if is_plain(key) { key } else { "*" }, shape(item, depth + 1)))
            .collect(),
        Value::Array(_) | Value::Object(_) => "…".into(),
        Value::String(_) => "string".into(),
        Value::Number(_) => "number".into(),
        Value::Bool(_) => "boolean".into(),
        Value::Null => Value::Null,
    }
}

/// A browser drops a byte order mark and parses half a surrogate pair, and
/// serde does neither. Left alone, either would hide a whole message from inspection.
pub(crate) fn repair(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut repaired = Cow::Borrowed(text);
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
    repaired
}

/// A number as JavaScript reads it, for which `7.0` is `7`.
pub(crate) fn spell(number: &Number) -> String {
    let text = number.to_string();
    text.strip_suffix(".0").map_or(text.clone(), str::to_owned)
}

/// Appends one escaped step to a JSON Pointer.
pub(crate) fn push_step(path: &mut String, step: &str) {
    path.push('/');
    if step.contains(['~', '/']) {
        *path += &step.replace('~', "~0").replace('/', "~1");
    } else {
        *path += step;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repairs_only_lone_surrogates() {
        assert_eq!(repair(r#""\ud83d\ude00 \\ud800 \ud800""#), r#""\ud83d\ude00 \\ud800 \ufffd""#);
    }
}
