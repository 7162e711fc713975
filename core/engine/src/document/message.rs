//! A message, or one part of it, parsed once for every detector and check that reads it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::OnceLock;

use serde_json::{Map, Value};

use crate::text::slice;
use crate::{digest, json};

const MAX_NESTING: u8 = 4;
const MAX_KEY: usize = 128;

/// By the string that spells it. `None` for a string that only opens like JSON.
type Embedded = HashMap<String, Option<Value>>;

pub(crate) struct Document {
    /// A JSON Pointer to it in its message.
    pub path: String,
    pub value: Value,
    /// It was past the limits, and `value` is only its digest.
    pub is_unread: bool,
    /// Filled on first use: most of a chat's history is sent again, and never read again.
    embedded: OnceLock<Embedded>,
}

/// One string or object key.
pub(crate) struct Leaf<'a> {
    pub text: &'a str,
    /// A JSON Pointer. For JSON nested in a string, it points at that string.
    pub path: &'a str,
    /// The nearest key above this value. `None` when the leaf is itself a key.
    pub field: Option<&'a str>,
    /// The object that holds `field`.
    pub parent: Option<&'a Map<String, Value>>,
    /// The nearest key above `parent`.
    pub section: &'a str,
}

impl<'a> Leaf<'a> {
    /// A text that stands by itself.
    pub(crate) fn bare(text: &'a str) -> Self {
        Self { text, path: "", field: Some(""), parent: None, section: "" }
    }
}

impl Document {
    pub(crate) fn new(path: &str, value: Value) -> Self {
        Self { path: path.to_owned(), value, is_unread: false, embedded: OnceLock::new() }
    }

    /// What stands in for it if it is too much to read.
    pub(crate) fn unread(self) -> Self {
        Self { is_unread: true, ..Self::new(&self.path, digest::of(self.value).into()) }
    }

    /// The part of `message` at `path`.
    pub(crate) fn at(message: &Value, path: &str) -> Option<Self> {
        Some(Self::new(path, json::at(message, path)?.clone()))
    }

    /// Whether it is a result that reports a failure.
    pub(crate) fn is_error(&self) -> bool {
        self.value.get("isError").is_some_and(|flag| flag == true)
    }

    /// The text blocks of a tool's result, or of a resource. A host may give a text without its block.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        let blocks =
            json::list(&self.value, "/content").chain(json::list(&self.value, "/contents"));
        blocks.filter_map(|it| json::text(it, "/text")).chain(self.value.as_str())
    }

    /// The object or array that `text` spells, which is itself inside `nesting` such strings.
    pub(crate) fn embedded(&self, text: &str, nesting: u8) -> Option<Cow<'_, Value>> {
        if !may_embed(text, nesting) {
            return None;
        }
        let embedded = self.embedded.get_or_init(|| {
            let mut embedded = Embedded::new();
            index(&self.value, 0, &mut embedded);
            embedded
        });
        match embedded.get(text) {
            Some(known) => known.as_ref().map(Cow::Borrowed),
            // It was inside YAML or a mail.
            None => parse(text).map(Cow::Owned),
        }
    }

    /// Calls `visit` for every string, number and key.
    pub(crate) fn walk(&self, visit: &mut dyn FnMut(&Leaf)) {
        let root = Position { field: "", parent: None, section: "", nesting: 0 };
        Walker { document: self, path: self.path.clone(), visit }.value(&self.value, root);
    }

    /// A copy with each string and key replaced for which `edit` returns new text.
    pub(crate) fn rewritten(&self, edit: &dyn Fn(&str) -> Option<String>) -> Self {
        Self::new(&self.path, self.rewrite(&self.value, edit, 0))
    }

    fn rewrite(&self, value: &Value, edit: &dyn Fn(&str) -> Option<String>, nesting: u8) -> Value {
        let rewrite = |item| self.rewrite(item, edit, nesting);
        match value {
            Value::String(text) => {
                let edited = self.embedded(text, nesting).map_or_else(
                    || edit(text),
                    |old| {
                        let new = self.rewrite(&old, edit, nesting + 1);
                        (new != *old).then(|| new.to_string())
                    },
                );
                edited.unwrap_or_else(|| text.clone()).into()
            }
            Value::Array(items) => items.iter().map(rewrite).collect(),
            Value::Object(fields) => fields
                .iter()
                .map(|(key, item)| (edit(key).unwrap_or_else(|| key.clone()), rewrite(item)))
                .collect(),
            other => other.clone(),
        }
    }
}

#[derive(Clone, Copy)]
struct Position<'a> {
    field: &'a str,
    parent: Option<&'a Map<String, Value>>,
    section: &'a str,
    nesting: u8,
}

struct Walker<'v> {
    document: &'v Document,
    path: String,
    visit: &'v mut dyn FnMut(&Leaf),
}

impl Walker<'_> {
    fn value(&mut self, value: &Value, at: Position) {
        match value {
            Value::String(text) => match self.document.embedded(text, at.nesting) {
                Some(inner) => {
                    self.value(&inner, Position { nesting: at.nesting + 1, ..at });
                }
                None => self.leaf(text, Some(at.field), at),
            },
            Value::Number(number) => self.leaf(&json::spell(number), Some(at.field), at),
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.below(&index.to_string(), at, |walker| walker.value(item, at));
                }
            }
            Value::Object(fields) => {
                for (field, item) in fields {
                    let (parent, section) = (Some(fields), at.field);
                    let at = Position { field: key_name(field), parent, section, ..at };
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
            json::push_step(&mut self.path, step);
        }
        then(self);
        self.path.truncate(length);
    }

    fn leaf(&mut self, text: &str, field: Option<&str>, at: Position) {
        let Position { parent, section, .. } = at;
        (self.visit)(&Leaf { text, path: &self.path, field, parent, section });
    }
}

/// As much of a key as names its values. Each of them would pay for more.
pub(crate) fn key_name(key: &str) -> &str {
    slice(key, 0..key.len().min(MAX_KEY))
}

fn may_embed(text: &str, nesting: u8) -> bool {
    nesting < MAX_NESTING && text.trim_start().starts_with(['{', '['])
}

fn index(value: &Value, nesting: u8, embedded: &mut Embedded) {
    match value {
        Value::String(text) if may_embed(text, nesting) && !embedded.contains_key(text) => {
            let parsed = parse(text);
            index(parsed.as_ref().unwrap_or(&Value::Null), nesting + 1, embedded);
            embedded.insert(text.clone(), parsed);
        }
        Value::Array(items) => items.iter().for_each(|item| index(item, nesting, embedded)),
        Value::Object(fields) => fields.values().for_each(|item| index(item, nesting, embedded)),
        _ => {}
    }
}

/// `None` where parsing would lose something. The model reads the text itself, so it sees what a
/// repeated key hides from a parser.
fn parse(text: &str) -> Option<Value> {
    let value = json::parse(text.as_bytes())?;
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
    memchr::memchr_iter(b'"', json.as_bytes()).filter(|at| !is_escaped(*at)).count() / 2
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn leaves(value: Value) -> Vec<String> {
        let mut found = Vec::new();
        Document::new("", value).walk(&mut |it| found.push(format!("{} {}", it.path, it.text)));
        found
    }

    #[test]
    fn visits_keys_and_embedded_json_with_escaped_paths() {
        let value = json!({"a/b": [r#"{"k":"v \"q\""}"#]});
        assert_eq!(leaves(value), ["/a~1b a/b", "/a~1b/0 k", "/a~1b/0 v \"q\""]);
    }

    #[test]
    fn embedded_json_with_a_repeated_key_stays_text() {
        let text = r#"{"k":"hidden","k":"shown"}"#;
        assert_eq!(leaves(json!(text)), [format!(" {text}")]);
    }

    #[test]
    fn embedded_json_is_lent_from_one_parse_at_every_depth() {
        let document = Document::new("", json!({"text": json!(["[1]"]).to_string()}));
        assert!(matches!(document.embedded("[1]", 1), Some(Cow::Borrowed(_))));
    }

    #[test]
    fn rewrites_inside_embedded_json_and_leaves_the_rest_alone() {
        let old = Document::new("", json!([r#"{"k": "old"}"#, r#"{"k": "other"}"#, {"old": 1}]));
        let new = old.rewritten(&|text| (text == "old").then(|| "new".into()));
        assert_eq!(new.value, json!([r#"{"k":"new"}"#, r#"{"k": "other"}"#, {"new": 1}]));
    }
}
