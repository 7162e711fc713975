//! What a dialect has read in a frame, or knows to be no tool's text. It goes by value, because
//! formats repeat the same text in several places.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::marks::{self, Holds};
use crate::json::has_string;

#[derive(Default)]
pub(super) struct Account {
    strings: HashSet<String>,
    /// Apart, because a call that repeats a result says nothing of whether that result was read.
    arguments: HashSet<String>,
    /// The names of the fields that hold true or false.
    flags: HashSet<String>,
    /// It has met a call, and found no place for its arguments.
    pub lacks_arguments: bool,
}

impl Account {
    pub(super) fn add_text(&mut self, text: &str) {
        insert(&mut self.strings, text);
    }

    pub(super) fn add(&mut self, value: &Value) {
        self.add_within(value, false);
    }

    pub(super) fn add_arguments(&mut self, value: &Value) {
        self.add_within(value, value.is_object());
    }

    pub(super) fn add_piece_of_arguments(&mut self, piece: &str) {
        self.add_text(piece);
        insert(&mut self.arguments, piece);
    }

    pub(super) fn add_field(&mut self, key: &str, value: &Value) {
        self.add_within(value, holds_arguments(key, value));
    }

    fn add_within(&mut self, value: &Value, in_arguments: bool) {
        match value {
            Value::String(text) if in_arguments => insert(&mut self.arguments, text),
            Value::String(text) => self.add_text(text),
            Value::Array(items) => items.iter().for_each(|it| self.add_within(it, in_arguments)),
            Value::Object(fields) => {
                for (key, item) in fields {
                    item.is_boolean().then(|| insert(&mut self.flags, key));
                    self.add_within(item, in_arguments || holds_arguments(key, item));
                }
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    pub(super) fn has(&self, text: &str, in_arguments: bool) -> bool {
        self.strings.contains(text) || (in_arguments && self.arguments.contains(text))
    }

    pub(super) fn has_output(&self, value: &Value, in_arguments: bool) -> bool {
        has_string(value, &|it| self.has(it, in_arguments))
    }

    pub(super) fn has_arguments(&self, value: &Value) -> bool {
        has_string(value, &|it| self.arguments.contains(it))
            || (self.has_output(value, false)
                && !has_string(value, &|it| !it.is_empty() && !self.has(it, false)))
    }

    pub(super) fn has_some_field(&self, fields: &Map<String, Value>) -> bool {
        fields.iter().any(|(key, it)| self.flags.contains(key) || self.has_output(it, true))
    }
}

pub(super) fn holds_arguments(key: &str, value: &Value) -> bool {
    value.is_object() && marks::holds(key) == Holds::Arguments
}

fn insert(set: &mut HashSet<String>, text: &str) {
    if !text.is_empty() && !set.contains(text) {
        set.insert(text.to_owned());
    }
}
