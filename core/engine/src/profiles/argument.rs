//! A call's values, each with what its keys say about it.

use std::borrow::Cow;

use serde_json::Value;

use super::mime;
use crate::document::{Document, key_name};
use crate::json;
use crate::lexicon::{Field, Key, is_ideograph};
use crate::rules::vocabulary::CREDENTIAL_FIELDS;
use crate::text::words;

/// In one call.
pub(super) const MAX_ARGUMENTS: usize = 100_000;
/// A longer key could carry data itself.
const MAX_PLAIN_KEY: usize = 24;
const MAX_NAME: usize = 60;
const MAX_PATH: usize = 300;
const MAX_POINTER: usize = 160;

/// One value among a call's arguments.
pub(crate) struct Argument {
    /// A JSON Pointer, which goes on into JSON that is passed as text.
    pub pointer: String,
    /// The nearest key above it. Empty for a value that is itself a key.
    pub name: String,
    pub key: Key,
    /// The roles of the keys further up.
    pub above: Field,
    pub text: String,
}

impl Argument {
    pub(crate) fn is_under(&self, roles: Field) -> bool {
        (self.key.any | self.above).intersects(roles)
    }

    /// Whether one of its keys is among the blank-separated `names`.
    pub(super) fn is_among(&self, names: &str) -> bool {
        names.split_whitespace().any(|name| self.pointer.split('/').skip(3).any(|it| it == name))
    }

    pub(crate) fn is_credential(&self) -> bool {
        let words = words(&self.name);
        CREDENTIAL_FIELDS.any_of(&words) || CREDENTIAL_FIELDS.has(&words.concat())
    }

    /// The pointer to the object that holds it.
    pub(super) fn parent(&self) -> &str {
        self.pointer.rsplit_once('/').map_or("", |(parent, _)| parent)
    }

    /// Whether it is short, and may name something. A date, a number or a link does not.
    pub(crate) fn is_name(&self) -> bool {
        self.text.len() <= MAX_NAME
            && self.text.matches(char::is_alphabetic).count() > 1
            && !self.text.starts_with(char::is_numeric)
            && !self.text.contains("://")
            && !self.key.is(Field::PROSE | Field::TITLE)
    }

    /// Whether it is text that somebody could read, rather than an address or a setting.
    pub(crate) fn is_prose(&self) -> bool {
        let text = self.text.trim();
        let has_words = text.contains(' ') || text.chars().any(is_ideograph);
        !text.is_empty()
            && (self.key.is(Field::PROSE | Field::TITLE)
                || (has_words && !self.key.is(Field::RECIPIENT | Field::PARTY | Field::PATH)))
    }
}

/// Stops once there are more than [`MAX_ARGUMENTS`].
pub(super) fn flatten(payload: &[Document]) -> Vec<Argument> {
    let mut arguments = Vec::new();
    for document in payload {
        let at = Position { name: "", key: Key::default(), above: Field::empty(), nesting: 0 };
        let mut flattener = Flattener { document, arguments: &mut arguments };
        flattener.value(&document.value, document.path.clone(), at);
    }
    arguments
}

#[derive(Clone, Copy)]
struct Position<'a> {
    name: &'a str,
    key: Key,
    above: Field,
    nesting: u8,
}

struct Flattener<'a> {
    document: &'a Document,
    arguments: &'a mut Vec<Argument>,
}

impl Flattener<'_> {
    fn value(&mut self, value: &Value, pointer: String, at: Position) {
        match value {
            _ if self.arguments.len() > MAX_ARGUMENTS => {}
            Value::String(text) => {
                let mail = || mime::open(at.name, text).map(Cow::Owned);
                match self.document.embedded(text, at.nesting).or_else(mail) {
                    Some(inner) => {
                        self.value(&inner, pointer, Position { nesting: at.nesting + 1, ..at });
                    }
                    None => self.push(text.clone(), pointer, at),
                }
            }
            Value::Number(number) => self.push(json::spell(number), pointer, at),
            Value::Bool(flag) => self.push(flag.to_string(), pointer, at),
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.value(item, format!("{pointer}/{index}"), at);
                }
            }
            Value::Object(fields) => {
                let above = at.above | at.key.any;
                for (name, item) in fields {
                    let mut pointer = pointer.clone();
                    // The limits count the paths in a message, but not those inside its strings.
                    if at.nesting == 0 || pointer.len() < MAX_POINTER {
                        json::push_step(
                            &mut pointer,
                            if at.nesting == 0 { name } else { key_name(name) },
                        );
                    }
                    if name.len() > MAX_PLAIN_KEY || name.contains('@') {
                        let at = Position { name: "", key: Key::default(), above, ..at };
                        self.push(name.clone(), pointer.clone(), at);
                    }
                    let name = key_name(name);
                    self.value(item, pointer, Position { name, key: Key::new(name), above, ..at });
                }
            }
            Value::Null => {}
        }
    }

    fn push(&mut self, text: String, pointer: String, at: Position) {
        let Position { name, mut key, above, .. } = at;
        if Field::CODE.contains(key.last) && is_path(&text) {
            key = Key { any: key.any | Field::PATH, last: Field::PATH, noun: Field::PATH };
        }
        self.arguments.push(Argument { pointer, name: name.to_owned(), key, above, text });
    }
}

/// Whether a value is a file's whole path, whatever its key.
fn is_path(text: &str) -> bool {
    let is_rooted =
        ["/", "~/", "./"].iter().any(|it| text.starts_with(it)) || text.get(1..3) == Some(":\\");
    let ending = text.rsplit_once('.').map_or("", |(_, ending)| ending);
    is_rooted
        && text.len() <= MAX_PATH
        && !text.contains(['\n', '(', '?'])
        && (2..=5).contains(&ending.len())
        && ending.bytes().all(|it| it.is_ascii_alphanumeric())
}
