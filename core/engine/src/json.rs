//! Reads JSON as a JavaScript client does, and visits every piece of text in it.

use std::borrow::Cow;

use serde_json::{Map, Number, Value};

use crate::text::slice;

/// One string or object key.
pub(crate) struct Leaf<'a> {
    pub text: &'a str,
    /// A JSON Pointer. For JSON nested in a string, it points at that string.
    pub path: &'a str,
    /// The nearest key above this value. `None` when the leaf is itself a key.
    pub field: Option<&'a str>,
    /// The object that holds `field`.
    pub parent: Option<&'a Map<String, Value>>,
}

/// Calls `visit` for every string, number and key in `value`, which sits at `path`.
pub(crate) fn walk(value: &Value, path: &str, visit: &mut dyn FnMut(&Leaf)) {
    let root = Position { field: "", parent: None, nesting: 0 };
    Walker { path: path.to_owned(), visit }.value(value, root);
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

/// Replaces each string and key for which `edit` returns new text. Says whether any changed.
pub(crate) fn rewrite(value: &mut Value, edit: &dyn Fn(&str) -> Option<String>) -> bool {
    rewrite_at(value, edit, 0)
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

#[derive(Clone, Copy)]
struct Position<'a> {
    field: &'a str,
    parent: Option<&'a Map<String, Value>>,
    nesting: u8,
}

struct Walker<'v> {
    path: String,
    visit: &'v mut dyn FnMut(&Leaf),
}

impl Walker<'_> {
    fn value(&mut self, value: &Value, at: Position) {
        match value {
            Value::String(text) => match nested(text, at.nesting) {
                Some(inner) => {
                    self.value(&inner, Position { nesting: at.nesting + 1, ..at });
                }
                None => self.leaf(text, Some(at.field), at),
            },
            Value::Number(number) => self.leaf(&spell(number), Some(at.field), at),
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.below(&index.to_string(), at, |walker| walker.value(item, at));
                }
            }
            Value::Object(fields) => {
                for (field, item) in fields {
                    let at = Position { field, parent: Some(fields), ..at };
                    self.below(field, at, |walker| {
                        walker.leaf(field, None, at);
                        walker.value(item, at);
                    });
                }
            }
            Value::Null | Value::Bool(_) => {}
        }
    }

    fn below(&mut self, step: &str, at: Position, then: impl FnOnce(&mut Self)) {
        let length = self.path.len();
        if at.nesting == 0 {
            push_step(&mut self.path, step);
        }
        then(self);
        self.path.truncate(length);
    }

    fn leaf(&mut self, text: &str, field: Option<&str>, at: Position) {
        (self.visit)(&Leaf { text, path: &self.path, field, parent: at.parent });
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
    if step.contains(['~', '/']) {
        *path += &step.replace('~', "~0").replace('/', "~1");
    } else {
        *path += step;
    }
}

fn rewrite_at(value: &mut Value, edit: &dyn Fn(&str) -> Option<String>, nesting: u8) -> bool {
    let mut changed = false;
    match value {
        Value::String(text) => {
            let edited = match nested(text, nesting) {
                Some(mut inner) => {
                    rewrite_at(&mut inner, edit, nesting + 1).then(|| inner.to_string())
                }
                None => edit(text),
            };
            if let Some(edited) = edited {
                *text = edited;
                changed = true;
            }
        }
        Value::Array(items) => {
            for item in items {
                changed |= rewrite_at(item, edit, nesting);
            }
        }
        Value::Object(fields) => {
            for (key, mut item) in std::mem::take(fields) {
                let new_key = edit(&key);
                changed |= rewrite_at(&mut item, edit, nesting) | new_key.is_some();
                fields.insert(new_key.unwrap_or(key), item);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
    changed
}

const MAX_NESTING: u8 = 4;

/// The object or array that `text` spells, if parsing it loses nothing.
pub(crate) fn nested(text: &str, nesting: u8) -> Option<Value> {
    if nesting >= MAX_NESTING || !text.trim_start().starts_with(['{', '[']) {
        return None;
    }
    let value = serde_json::from_str(&repair(text)).ok()?;
    // The model reads the text itself, so it sees what a repeated key hides from a parser.
    (count_strings(&value) == count_literals(text)).then_some(value)
}

fn count_strings(value: &Value) -> usize {
    match value {
        Value::String(_) => 1,
        Value::Array(items) => items.iter().map(count_strings).sum(),
        Value::Object(fields) => fields.len() + fields.values().map(count_strings).sum::<usize>(),
        Value::Null | Value::Bool(_) | Value::Number(_) => 0,
    }
}

fn count_literals(json: &str) -> usize {
    let is_escaped =
        |at| slice(json, 0..at).bytes().rev().take_while(|&b| b == b'\\').count() % 2 == 1;
    json.match_indices('"').filter(|&(at, _)| !is_escaped(at)).count() / 2
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn leaves(value: &Value) -> Vec<String> {
        let mut found = Vec::new();
        walk(value, "", &mut |leaf| found.push(format!("{} {}", leaf.path, leaf.text)));
        found
    }

    #[test]
    fn visits_keys_and_nested_json_with_escaped_paths() {
        let value = json!({"a/b": [r#"{"k":"v \"q\""}"#]});
        assert_eq!(leaves(&value), ["/a~1b a/b", "/a~1b/0 k", "/a~1b/0 v \"q\""]);
    }

    #[test]
    fn nested_json_with_a_repeated_key_stays_text() {
        let text = r#"{"k":"hidden","k":"shown"}"#;
        assert_eq!(leaves(&json!(text)), [format!(" {text}")]);
    }

    #[test]
    fn rewrites_inside_nested_json_and_leaves_the_rest_alone() {
        let mut value = json!([r#"{"k": "old"}"#, r#"{"k": "other"}"#, {"old": 1}]);
        assert!(rewrite(&mut value, &|text| (text == "old").then(|| "new".into())));
        assert_eq!(value, json!([r#"{"k":"new"}"#, r#"{"k": "other"}"#, {"new": 1}]));
    }

    #[test]
    fn repairs_only_lone_surrogates() {
        assert_eq!(repair(r#""\ud83d\ude00 \\ud800 \ud800""#), r#""\ud83d\ude00 \\ud800 \ufffd""#);
    }
}
