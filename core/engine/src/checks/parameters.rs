//! A tool's parameters as lines that each say where a value stands. A set of sentences cannot show
//! that a default has changed, or that two descriptions have swapped places.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde_json::Value;

use crate::detect::quote;
use crate::text::{shorten, single_spaced};

const MAX_LINES: usize = 400;
/// The sentences of a definition show any change past this.
const MAX_VALUE: usize = 120;
const MAX_PATH: usize = 120;

/// Such as `limit › default: 20`.
pub(super) fn of(definition: &Value) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    if let Some(schema) = definition.get("inputSchema") {
        describe(schema, "", &mut lines);
    }
    lines
}

fn describe(schema: &Value, path: &str, lines: &mut BTreeSet<String>) {
    let below = |step: &str| match path {
        "" => shorten(step, MAX_PATH),
        _ => shorten(&[path, " › ", step].concat(), MAX_PATH),
    };
    let line = |path: String, value: &str| quote::masked(&(path + ": " + value));
    for (key, value) in schema.as_object().into_iter().flatten() {
        match (key.as_str(), value) {
            _ if lines.len() >= MAX_LINES => return,
            ("$schema", _) => {}
            ("properties", Value::Object(parameters)) => {
                parameters.iter().for_each(|(name, it)| describe(it, &below(name), lines));
            }
            ("required", Value::Array(names)) => {
                let names = names.iter().take(MAX_LINES).filter_map(Value::as_str);
                lines.extend(names.map(|name| line(below(name), key)));
            }
            ("default" | "const", _) => _ = lines.insert(line(below(key), &spelled(value))),
            (_, Value::Object(_)) => describe(value, &below(key), lines),
            // The order of alternatives means nothing.
            (_, Value::Array(items)) => {
                for item in items.iter().take(MAX_LINES) {
                    if item.is_object() {
                        describe(item, &below(key), lines);
                    } else {
                        lines.insert(line(below(key), &spelled(item)));
                    }
                }
            }
            _ => _ = lines.insert(line(below(key), &spelled(value))),
        }
    }
}

fn spelled(value: &Value) -> String {
    let sorted = || {
        let mut value = value.clone();
        value.sort_all_objects();
        value.to_string().into()
    };
    let text = value.as_str().map_or_else(sorted, Cow::from);
    shorten(&quote::masked(&single_spaced(&text)), MAX_VALUE)
}
