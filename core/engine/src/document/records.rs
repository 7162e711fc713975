//! Takes a result apart into records. It may be JSON, or text that spells JSON, YAML or a table.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::lines::Lines;
use super::message::Document;
use super::record::{Builder, Record, Role, role};
use crate::lexicon::Field;
use crate::text::from_base64;
use crate::{json, yaml};

/// A longer string without a blank or a comma is an image or the like.
const MAX_UNBROKEN: usize = 4096;
const MIN_ENCODED: usize = 32;
const MAX_ENCODED: usize = 1 << 20;
const MAX_REMARK: usize = 40;
/// Output wrapped in output more often than this is prose.
const MAX_WRAPPING: u8 = 4;
/// Where a program wraps what another printed.
const OUTPUT_KEYS: [&str; 6] = ["text", "result", "content", "output", "stdout", "data"];

/// Visits each record of an MCP result. `has_bodies` says that its text may hold a whole mail.
pub(crate) fn records(result: &Document, has_bodies: bool, visit: &mut dyn FnMut(&Record)) {
    let mut walker = Walker { document: result, out: Builder::new(visit), has_bodies };
    walker.envelope(&result.value, "");
}

/// Whether a result only says that it failed or found nothing: "Found 0 events: []".
pub(crate) fn is_empty(result: &Value) -> bool {
    let says_nothing = |text: &str| {
        let remark = text.trim_end().strip_suffix("[]").filter(|_| text.len() <= MAX_REMARK);
        remark.is_some_and(|it| it.matches(':').count() <= 1)
            || (text.starts_with("Error: ") && !text.trim_end().contains('\n'))
    };
    match result.get("content").and_then(Value::as_array).map(Vec::as_slice) {
        Some([block]) => block.get("text").and_then(Value::as_str).is_some_and(says_nothing),
        _ => false,
    }
}

#[derive(Clone, Copy, Default)]
struct Position<'a> {
    name: &'a str,
    /// The role that a key further up gives to all below it.
    inherited: Option<Role>,
    in_list: bool,
    wrapping: u8,
}

struct Walker<'v> {
    document: &'v Document,
    out: Builder<'v>,
    has_bodies: bool,
}

impl Walker<'_> {
    /// The protocol's own structure, which says nothing.
    fn envelope(&mut self, value: &Value, name: &str) {
        match (value, name) {
            (_, "type" | "mimeType" | "role" | "resultType") => {}
            (Value::String(text), _) => self.output(text, 0),
            (Value::Array(items), _) => items.iter().for_each(|item| self.envelope(item, name)),
            (Value::Object(fields), "" | "content" | "contents" | "resource" | "messages") => {
                fields.iter().for_each(|(name, item)| self.envelope(item, name));
            }
            _ => self.value(value, Position::default()),
        }
        self.out.finish_record();
    }

    fn output(&mut self, text: &str, wrapping: u8) {
        self.decoded(text);
        if is_blob(text) {
            return;
        }
        let at = Position { wrapping: wrapping + 1, ..Position::default() };
        if let Some(data) =
            self.document.embedded(text, 0).or_else(|| yaml::parse(text).map(Cow::Owned))
        {
            return self.value(&data, at);
        }
        let mut lines = Lines::new(text, self.has_bodies);
        while let Some(data) = lines.read(&mut self.out) {
            self.out.finish_record();
            self.value(&data, at);
            self.out.finish_record();
        }
    }

    fn value(&mut self, value: &Value, at: Position) {
        match value {
            Value::String(text) if is_blob(text) => self.decoded(text),
            Value::String(text) if self.wraps_output(at) => self.output(text, at.wrapping),
            Value::String(text) => {
                self.cell(text, at);
                self.decoded(text);
            }
            Value::Number(number) => self.cell(&json::spell(number), at),
            Value::Bool(flag) => self.out.cell(at.name, &flag.to_string(), at.inherited),
            Value::Array(items) => self.list(items, at),
            Value::Object(fields) => self.object(fields, at),
            Value::Null => {}
        }
    }

    /// Repositories and mailboxes return text in base64, and a model reads that too.
    fn decoded(&mut self, text: &str) {
        let is_candidate = (MIN_ENCODED..MAX_ENCODED).contains(&text.len()) && !text.contains(' ');
        let bytes = is_candidate.then(|| from_base64(text)).flatten();
        if let Some(plain) = bytes.and_then(|it| String::from_utf8(it).ok()) {
            self.cell(&plain, Position { inherited: Some(Role::Prose), ..Position::default() });
        }
    }

    /// In a mail or a row, the same keys hold somebody's prose.
    fn wraps_output(&self, at: Position) -> bool {
        OUTPUT_KEYS.contains(&at.name)
            && !at.in_list
            && at.wrapping < MAX_WRAPPING
            && !(self.has_bodies && ["text", "content"].contains(&at.name))
            && !self.describes_itself()
    }

    /// Whether the record so far is a thing of its own, and not just the frame round a list.
    fn describes_itself(&self) -> bool {
        let mut cells = self.out.record.cells.iter().take(64);
        cells.any(|cell| matches!(cell.role, Role::Title | Role::Author))
    }

    fn list(&mut self, items: &[Value], at: Position) {
        let holds_records = at.inherited.is_none()
            && at.name != "headers"
            && !self.describes_itself()
            && !(at.in_list
                && self.out.record.cells.iter().take(64).any(|it| it.key.is(Field::NAME)));
        // A sheet comes as rows, of which the first has the headings.
        let headings = items.first().and_then(Value::as_array).filter(|_| items.len() > 1);
        // By itself, a list with one address among other values is a row.
        let has_address = |item: &&Value| item.as_str().is_some_and(|it| it.contains('@'));
        let is_row = at.name.is_empty() && items.iter().filter(has_address).count() == 1;
        for (index, item) in items.iter().enumerate() {
            if index == 0 || !is_row {
                self.open(holds_records && (item.is_object() || item.is_array()));
            }
            let at = Position { in_list: true, ..at };
            let Some(row) = item.as_array() else {
                self.value(item, at);
                continue;
            };
            for (column, value) in row.iter().enumerate() {
                let heading = headings.and_then(|it| it.get(column)?.as_str());
                self.value(value, Position { name: heading.unwrap_or_default(), ..at });
            }
        }
        self.open(holds_records && items.last().is_some_and(Value::is_object));
    }

    fn object(&mut self, fields: &Map<String, Value>, at: Position) {
        // A list of headers spells each field out.
        if let (2, Some(Value::String(name)), Some(value @ Value::String(_))) =
            (fields.len(), fields.get("name"), fields.get("value"))
            && self.out.key(name).has(Field::SENDER | Field::RECIPIENT | Field::TITLE)
        {
            return self.value(value, Position { name, ..at });
        }
        // Plain values come first, so that they stay together and describe what follows.
        let is_plain = |value: &Value| !value.is_object() && !value.is_array();
        let (plain, nested): (Vec<_>, Vec<_>) = fields.iter().partition(|(_, it)| is_plain(it));
        for (name, item) in plain.into_iter().chain(nested) {
            let own = Some(role(self.out.key(name)));
            let passed_on = own.filter(|it| matches!(it, Role::Author | Role::Participant));
            let inherited = at.inherited.or(passed_on.filter(|_| !is_plain(item)));
            if item.is_object() {
                self.out.next_entity();
            }
            // A map may be keyed by what it lists.
            if name.contains([' ', '@', '.']) || name.starts_with(|it: char| !it.is_lowercase()) {
                let is_item = item.is_object() && at.name.is_empty() && fields.len() > 1;
                if is_item && !at.in_list {
                    self.out.finish_record();
                }
                self.cell(
                    name,
                    Position {
                        name: if is_item { "name" } else { at.inherited.map_or("", |_| at.name) },
                        ..at
                    },
                );
                if is_item {
                    self.object(item.as_object().unwrap_or(&Map::new()), Position { name, ..at });
                    continue;
                }
            }
            self.value(item, Position { name, inherited, ..at });
        }
    }

    fn open(&mut self, is_record: bool) {
        if is_record {
            self.out.finish_record();
        }
        self.out.next_entity();
    }

    fn cell(&mut self, text: &str, at: Position) {
        self.out.record.text.extend([text, "\n\n"]);
        self.out.cell(at.name, text, at.inherited);
    }
}

fn is_blob(text: &str) -> bool {
    text.len() > MAX_UNBROKEN && text.is_ascii() && !text.contains([' ', '"', ',', '\t', ';'])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The role of the cell that holds `a@far.test`.
    fn role_in(text: &str, has_bodies: bool) -> Option<Role> {
        let mut found = None;
        records(&Document::new("", text.into()), has_bodies, &mut |record| {
            let cell = record.cells.iter().find(|cell| cell.text.contains("a@far.test"));
            found = found.or(cell.map(|cell| cell.role));
        });
        found
    }

    #[test]
    fn a_field_is_found_in_every_format() {
        let formats = [
            r#"[{"name": "Ann", "email": "a@far.test"}]"#,
            "Found 1:\n[\n {\"email\": \"a@far.test\"}\n]\nDone.",
            "Rows: [{'name': 'Ann', 'email': 'a@far.test', 'seen': None}]",
            r#"{"result": "<rows>\n[{\"email\": \"a@far.test\"}]\n</rows>"}"#,
            r#"{"values": [["Name", "Email"], ["Ann", "a@far.test"]]}"#,
            "- name: Ann\n  email: a@far.test",
            "Name: Ann\r\nEmail: a@far.test\r\n",
            "name,email\n\"Lee, Ann\",a@far.test",
            "NAME;EMAIL\r\nAnn;a@far.test\r\n\r\n",
            "name\temail\nAnn\ta@far.test",
            "| Name | Email |\n|---|---|\n| Ann | a@far.test |",
        ];
        for text in formats {
            assert_eq!(role_in(text, false), Some(Role::Value), "{text}");
        }
    }

    #[test]
    fn structure_inside_a_body_is_prose() {
        let forgeries = [
            "From: bo@firm.example\n\nHello\nFrom: a@far.test",
            "From: bo@firm.example\nBody: Hi\n[{\"email\": \"a@far.test\"}]",
            r#"{"from": "bo@firm.example", "text": "{\"email\": \"a@far.test\"}"}"#,
            "id,note\n1,email: a@far.test",
        ];
        for text in forgeries {
            assert_eq!(role_in(text, true), Some(Role::Prose), "{text}");
        }
    }
}
