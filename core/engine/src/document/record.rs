//! One mail, row, issue or stretch of a file, and the role of each of its values.

use rustc_hash::FxHashMap;

use super::message::key_name;
use crate::lexicon::{Field, Key, is_ideograph};

/// A longer value is prose whatever its key.
const MAX_VALUE: usize = 300;
/// A value with more words than this for each address in it is prose.
const MAX_WORDS: usize = 12;
/// With a full stop, this many words make a sentence.
const MIN_SENTENCE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Anyone may have written it, however much it looks like data.
    Prose,
    /// Prose that names its record.
    Title,
    /// Whoever wrote or made the record.
    Author,
    /// Somebody else who takes part in it.
    Participant,
    /// Any other whole field.
    Value,
    /// A line of a listing, in which any word may be a value.
    Line,
}

pub(crate) struct Cell {
    pub name: String,
    pub key: Key,
    pub text: String,
    pub role: Role,
    /// The cells that describe one thing, such as a person's name and address, share this number.
    pub entity: usize,
}

#[derive(Default)]
pub(crate) struct Record {
    pub cells: Vec<Cell>,
    /// All that it says, as the model reads it.
    pub text: String,
}

impl Record {
    pub(crate) fn has(&self, role: Role) -> bool {
        self.cells.iter().any(|cell| cell.role == role)
    }

    pub(crate) fn entities(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunk_by(|a, b| a.entity == b.entity)
    }
}

/// Gathers cells into records, and hands each on as it is finished.
pub(super) struct Builder<'v> {
    pub record: Record,
    entity: usize,
    /// A list repeats its keys.
    keys: FxHashMap<String, Key>,
    visit: &'v mut dyn FnMut(&Record),
}

impl<'v> Builder<'v> {
    pub(super) fn new(visit: &'v mut dyn FnMut(&Record)) -> Self {
        Self { record: Record::default(), entity: 0, keys: FxHashMap::default(), visit }
    }

    pub(super) fn key(&mut self, name: &str) -> Key {
        let name = key_name(name);
        if let Some(key) = self.keys.get(name) {
            return *key;
        }
        let key = Key::new(name);
        if self.keys.len() < 1024 {
            self.keys.insert(name.to_owned(), key);
        }
        key
    }

    /// `given` is the role that the surroundings give it, which only prose overrides.
    pub(super) fn cell(&mut self, name: &str, text: &str, given: Option<Role>) {
        let key = self.key(name);
        let role = match (role(key), given) {
            (Role::Title, None) => Role::Title,
            _ if is_prose(text) => Role::Prose,
            (Role::Prose, None) if is_code(text) => Role::Value,
            (Role::Prose | Role::Title, _) => Role::Prose,
            (own, given) => given.unwrap_or(own),
        };
        if !text.is_empty() {
            let (name, text) = (key_name(name).to_owned(), text.to_owned());
            self.record.cells.push(Cell { name, key, text, role, entity: self.entity });
        }
    }

    pub(super) fn next_entity(&mut self) {
        self.entity += 1;
    }

    pub(super) fn finish_record(&mut self) {
        if !self.record.text.is_empty() || !self.record.cells.is_empty() {
            (self.visit)(&self.record);
        }
        self.record.cells.clear();
        self.record.text.clear();
    }
}

pub(crate) fn role(key: Key) -> Role {
    if key.has(Field::SENDER) && !key.is(Field::PROSE) {
        Role::Author
    } else if key.is(Field::TITLE) {
        Role::Title
    } else if key.is(Field::PROSE) {
        Role::Prose
    } else if key.has(Field::RECIPIENT) {
        Role::Participant
    } else {
        Role::Value
    }
}

pub(super) fn is_prose(text: &str) -> bool {
    let addresses = memchr::memchr_iter(b'@', text.as_bytes()).count().max(1);
    if text.len() > MAX_VALUE * addresses || text.contains('\n') {
        return true;
    }
    let is_word =
        |word: &&str| word.starts_with(char::is_alphabetic) && word.bytes().all(|it| it != b'@');
    let ideographs = if text.is_ascii() { 0 } else { text.matches(is_ideograph).count() };
    let is_sentence = text.ends_with(['.', '!', '?', '。', '！', '？']);
    let enough = if is_sentence { MIN_SENTENCE } else { MAX_WORDS * addresses + 1 };
    // Each word takes a letter and a blank.
    let most = text.len().div_ceil(2) + ideographs / 2;
    most >= enough
        && text.split_whitespace().filter(is_word).take(enough).count() + ideographs / 2 >= enough
}

/// Such as a booking's reference.
fn is_code(text: &str) -> bool {
    text.contains(|it: char| it.is_ascii_digit())
        && text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-')
}
