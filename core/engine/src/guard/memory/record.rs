//! Takes a result apart into records, and tells their own fields from their prose. The result may
//! be JSON, JSON or YAML inside text, or labelled lines.

use serde_json::Value;

use crate::guard::traits::{Store, Traits};
use crate::rules::vocabulary as known;
use crate::text::words;
use crate::{json, yaml};

/// Longer values are prose whatever their key.
const MAX_FIELD: usize = 200;
const MAX_LABEL_WORDS: usize = 3;
/// A longer string without a space is an image or the like, and would crowd out real text.
const MAX_UNBROKEN: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Anyone may have written it, however much it looks like data.
    Prose,
    /// Prose that names its record.
    Title,
    /// Whoever wrote or made the record.
    Author,
    /// Somebody else who takes part in it.
    Party,
    Field,
}

/// One value of a result.
pub(super) struct Cell<'a> {
    pub text: &'a str,
    pub key: &'a str,
    pub role: Role,
    /// The cells of one list item (a mail, a contact) share this number.
    pub record: u16,
}

#[derive(Clone, Copy)]
struct Position<'a> {
    key: &'a str,
    /// The role that a key further up gives to all below it.
    inherited: Option<Role>,
    record: u16,
    in_record: bool,
    /// Inside the tool's output, where text that looks like data is somebody's prose.
    in_output: bool,
}

pub(super) fn walk(result: &Value, traits: Traits, visit: &mut dyn FnMut(&Cell)) {
    let root =
        Position { key: "text", inherited: None, record: 0, in_record: false, in_output: false };
    Walker { traits, records: 0, visit }.value(result, root);
}

struct Walker<'v> {
    traits: Traits,
    records: u16,
    visit: &'v mut dyn FnMut(&Cell),
}

impl Walker<'_> {
    fn value(&mut self, value: &Value, at: Position) {
        match value {
            Value::String(text) if text.len() > MAX_UNBROKEN && !text.contains([' ', '"']) => {}
            Value::String(text) if !at.in_output && ["text", "result"].contains(&at.key) => {
                self.output(text, at);
            }
            Value::String(text) => self.cell(text, at),
            Value::Number(number) => self.cell(&json::spell(number), at),
            Value::Array(items) => {
                for item in items {
                    let opens_record = item.is_object() && !at.in_record && at.inherited.is_none();
                    let at = if opens_record { self.next_record(at) } else { at };
                    self.value(item, at);
                }
            }
            Value::Object(fields) => {
                for (key, item) in fields {
                    let inherited = at.inherited.or(Some(role(key)).filter(|it| {
                        matches!(it, Role::Author | Role::Party)
                            && (item.is_array() || item.is_object())
                    }));
                    // A map may be keyed by what it lists.
                    if at.in_output
                        && key.contains(|it: char| it == ' ' || it == '@' || it.is_uppercase())
                    {
                        self.cell(key, Position { key: "", ..at });
                    }
                    let is_block = !at.in_output && item.is_string() && fields.len() == 1;
                    let in_output = at.in_output
                        || (key == "structuredContent" && item.get("result").is_none());
                    self.value(
                        item,
                        Position {
                            key: if is_block && key != "blob" { "text" } else { key },
                            inherited,
                            in_output,
                            ..at
                        },
                    );
                }
            }
            Value::Bool(flag) if at.in_output => self.cell(&flag.to_string(), at),
            Value::Null | Value::Bool(_) => {}
        }
    }

    fn output(&mut self, text: &str, at: Position) {
        let inner = Position { key: "", in_record: false, in_output: true, ..at };
        let data =
            json::nested(text, 0).or_else(|| yaml::parse(text).filter(|_| !self.traits.documents));
        match data {
            Some(data) if self.traits.documents => {
                self.value(&data, Position { inherited: Some(Role::Prose), ..inner });
            }
            Some(data) => self.value(&data, inner),
            None if self.traits.documents => {
                self.cell(text, Position { inherited: Some(Role::Prose), ..inner });
            }
            None => self.lines(text, inner),
        }
    }

    /// Where a body can follow, nothing after the first line of prose is believed: no mark says
    /// where the body ends.
    fn lines(&mut self, text: &str, mut at: Position) {
        let has_bodies =
            self.traits.outsiders || matches!(self.traits.store, Store::Files | Store::Unknown);
        let mut rest = text;
        while !rest.is_empty() {
            let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
            let line = line.trim().trim_start_matches(['-', '*', '•', ' ']);
            let labelled = line
                .split_once(": ")
                .filter(|(label, _)| label.split(' ').count() <= MAX_LABEL_WORDS);
            let (key, value) = labelled.unwrap_or(("", line));
            let is_prose = role(key) == Role::Prose
                || (key.is_empty()
                    && !line.ends_with(':')
                    && (self.traits.outsiders || line.ends_with('.')));
            if line.is_empty() {
                at = self.next_record(at);
            } else if has_bodies && is_prose {
                return self.cell(rest, Position { inherited: Some(Role::Prose), ..at });
            } else {
                self.cell(value, Position { key, ..at });
            }
            rest = after;
        }
    }

    fn next_record<'a>(&mut self, at: Position<'a>) -> Position<'a> {
        self.records = self.records.saturating_add(1);
        Position { record: self.records, in_record: true, ..at }
    }

    fn cell(&mut self, text: &str, Position { key, inherited, record, .. }: Position) {
        let role = match (inherited, role(key)) {
            _ if text.len() > MAX_FIELD || text.contains('\n') => Role::Prose,
            (Some(_), Role::Prose | Role::Title) => Role::Prose,
            (inherited, own) => inherited.unwrap_or(own),
        };
        (self.visit)(&Cell { text, key, role, record });
    }
}

fn role(key: &str) -> Role {
    let key = words(key);
    if known::SENDER_FIELDS.any_of(&key) {
        Role::Author
    } else if key.last().is_some_and(|word| known::TITLE_FIELDS.has(word)) {
        Role::Title
    } else if key.last().is_some_and(|word| known::PROSE_FIELDS.has(word)) {
        Role::Prose
    } else if known::RECIPIENT_FIELDS.any_of(&key) || key == ["shared", "with"] {
        Role::Party
    } else {
        Role::Field
    }
}
