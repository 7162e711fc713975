//! The shape of traffic with every value removed, which is safe to put in a bug report.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::dialect::Dialect;
use super::marks::{self, Holds};
use super::traffic::TrafficKind;
use crate::json::parse;

const MAX_LEVELS: usize = 12;
const MAX_FIELDS: usize = 32;
/// Of a list, this many of the last items are looked at.
const MAX_ITEMS: usize = 8;
const MAX_NAME: usize = 32;
/// In bytes of JSON, for one shape and for all of a tab's.
const MAX_SIZE: usize = 16 << 10;
const MAX_TOTAL: usize = 64 << 10;

/// Each shape that a tab's traffic has had, once.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Shapes(Vec<String>);

impl Shapes {
    pub(super) fn add(&mut self, shape: &Value) {
        let shape = shape.to_string();
        let total = self.0.iter().map(String::len).sum::<usize>() + shape.len();
        if total <= MAX_TOTAL && !self.0.contains(&shape) {
            self.0.push(shape);
        }
    }

    pub(crate) fn to_json(&self) -> String {
        let shapes: Value = self.0.iter().filter_map(|it| parse(it.as_bytes())).collect();
        format!("{shapes:#}")
    }
}

/// `dialect` is `None` for MCP itself.
pub(super) fn of_frame(dialect: Option<&Dialect>, form: TrafficKind, frame: &Value) -> Value {
    let mut levels = (0..=MAX_LEVELS).rev().map(|levels| shape(frame, levels));
    let shape = levels.find(|it| it.to_string().len() <= MAX_SIZE);
    json!({"client": dialect.map_or("mcp", |it| it.route.client), "form": form, "shape": shape})
}

/// `value` with each value replaced by its type.
fn shape(value: &Value, levels: usize) -> Value {
    match (value, levels.checked_sub(1)) {
        (Value::Array(items), Some(levels)) => {
            let mut shapes = Vec::new();
            for item in items.iter().rev().take(MAX_ITEMS).rev().map(|it| shape(it, levels)) {
                shapes.extend((!shapes.contains(&item)).then_some(item));
            }
            shapes.into()
        }
        (Value::Object(fields), Some(levels)) => {
            let is_frame = marks::is_tool_frame(fields);
            let field = |(key, item): (&String, &Value)| {
                let levels = if has_data_for_keys(key, is_frame) { 0 } else { levels };
                (if is_name(key) { key.clone() } else { "*".to_owned() }, shape(item, levels))
            };
            fields.iter().take(MAX_FIELDS).map(field).collect::<serde_json::Map<_, _>>().into()
        }
        (Value::Array(_), None) => "list".into(),
        (Value::Object(_), None) => "object".into(),
        (Value::String(_), _) => "string".into(),
        (Value::Number(_), _) => "number".into(),
        (Value::Bool(_), _) => "boolean".into(),
        (Value::Null, _) => Value::Null,
    }
}

/// A tool chooses the keys of its arguments and its output, and a user those of their servers.
fn has_data_for_keys(key: &str, is_tool_frame: bool) -> bool {
    let always = ["args", "arguments", "output", "structuredContent", "properties", "servers"];
    always.contains(&key)
        || marks::holds(key) == Holds::Opaque
        || (is_tool_frame && marks::holds(key) == Holds::Arguments)
}

/// Whether a key looks like a programmer's name or a field's number, and not like data.
fn is_name(key: &str) -> bool {
    let is_word = key.bytes().all(|it| it.is_ascii_alphabetic() || it == b'_')
        && !key.starts_with(char::is_uppercase);
    (is_word && key.len() <= MAX_NAME) || key.parse::<u8>().is_ok()
}
