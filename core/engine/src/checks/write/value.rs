//! The value of a field as it was read or written, in a form that two spellings of it share.
//!
//! A connector takes `"Done"` and answers `{"id": "3", "name": "Done"}`, so a value is compared by
//! its leaves. Two leaves that are not written alike, such as a name and an id, prove nothing.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::detect::{excerpt, quote, secrets};
use crate::document::key_name;
use crate::finding::Comparison;
use crate::json;
use crate::lexicon::{Field, Key};
use crate::rules::vocabulary as known;
use crate::taint::HashKey;
use crate::text::words;

/// A larger list or object is compared as a whole.
const MAX_LEAVES: usize = 48;
/// By these a person knows an object, the best first.
const NAMING_KEYS: [&str; 9] =
    ["name", "displayName", "login", "title", "plain_text", "email", "value", "dateTime", "date"];
const DATE: usize = "2027-01-31".len();
const MOMENT: usize = "2027-01-31T12:00:00".len();
const MIN_ID: usize = 10;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct FieldValue {
    /// Shortened, with secrets masked.
    pub shown: String,
    /// The leaves of each item of a list, or of the one value. A blank value has none.
    items: Vec<Vec<Leaf>>,
}

/// Fingerprints of its key, which is 0 for a value that stands alone, of its form and of its text.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Leaf(u16, u16, u32);

impl FieldValue {
    pub(super) fn new(key: &HashKey, field: &str, value: &Value) -> Self {
        let field_words = words(field);
        let reader = Reader {
            key,
            is_text: Key::new(field).is(Field::PROSE | Field::TITLE) || field == "name",
            is_choice: known::CHOICES.any_of(&field_words),
            is_version: known::HISTORY.any_of(&field_words),
        };
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let is_blank = value.is_null()
            || *value == ""
            || value.as_object().is_some_and(serde_json::Map::is_empty);
        let mut room = MAX_LEAVES;
        let items = values.iter().filter(|_| !is_blank).map(|item| {
            let mut leaves = Vec::new();
            reader.collect(item, "", &mut leaves, &mut room).map(|()| leaves)
        });
        let whole = || vec![vec![reader.leaf("", "whole", &value.to_string())]];
        let items = items.collect::<Option<_>>().unwrap_or_else(whole);

        let text = values.iter().take(MAX_LEAVES).map(spelled).collect::<Vec<_>>().join(", ");
        let is_secret = known::CREDENTIAL_FIELDS.any_of(&field_words)
            || known::CREDENTIAL_FIELDS.has(&field_words.concat())
            || (!reader.is_text && !secrets::in_field(field, &text).is_empty());
        Self {
            shown: if is_secret && !is_blank { quote::MASK.to_owned() } else { excerpt(&text) },
            items,
        }
    }

    /// How many fingerprints it takes.
    pub(super) fn weight(&self) -> usize {
        self.items.iter().map(Vec::len).sum()
    }

    /// What writing `new` over it does to `field`.
    pub(super) fn compare(&self, new: &Self, field: &str) -> Comparison {
        let is_whole = |it: &Self| it.items.len() == 1 && it.weight() == 1;
        let is_set = known::SETS.any_of(&words(field));
        if self.items.len() != new.items.len() {
            // A list may have been read as one line of text.
            let is_sure = self.items.is_empty()
                || new.items.is_empty()
                || !(is_whole(self) && self.shown.contains(','));
            return if is_sure { Comparison::Changed } else { Comparison::Unknown };
        }
        let is_same = |old: &[Leaf], new: &[Leaf]| compare(old, new) == Comparison::Same;
        let is_kept = |old: &Vec<Leaf>| new.items.iter().any(|new| is_same(old, new));
        if is_set && self.items.iter().all(is_kept) {
            return Comparison::Same;
        }
        let comparisons = self.items.iter().zip(&new.items).map(|(old, new)| compare(old, new));
        comparisons.max().unwrap_or(Comparison::Same)
    }
}

fn compare(old: &[Leaf], new: &[Leaf]) -> Comparison {
    let comparisons = new.iter().map(|Leaf(name, form, text)| {
        let peers = || old.iter().filter(|it| it.0 == *name || it.0 == 0 || *name == 0);
        if peers().any(|it| it.2 == *text) {
            Comparison::Same
        } else if peers().any(|it| it.1 == *form) {
            Comparison::Changed
        } else {
            Comparison::Unknown
        }
    });
    comparisons.max().unwrap_or(Comparison::Unknown)
}

struct Reader<'a> {
    key: &'a HashKey,
    /// The field holds prose, in which any difference is a change.
    is_text: bool,
    /// It holds one of a few choices, which connectors spell in either case.
    is_choice: bool,
    /// `1.10` is not `1.1` there.
    is_version: bool,
}

impl Reader<'_> {
    /// `None` once there is no more `room`.
    fn collect(
        &self,
        value: &Value,
        name: &str,
        leaves: &mut Vec<Leaf>,
        room: &mut usize,
    ) -> Option<()> {
        *room = room.checked_sub(1)?;
        match value {
            Value::Object(fields) => {
                let is_plumbing =
                    |key: &str| key == "self" || key == "annotations" || key.ends_with("_url");
                for (key, item) in fields.iter().filter(|(key, _)| !is_plumbing(key)) {
                    self.collect(item, key_name(key), leaves, room)?;
                }
            }
            Value::Array(items) => {
                // Otherwise a part of a list would pass for all of it, and a row for its reverse.
                leaves.push(self.leaf(name, "length", &format!("[{}]", items.len())));
                for (index, item) in items.iter().enumerate() {
                    self.collect(item, &format!("{name}/{index}"), leaves, room)?;
                }
            }
            _ => {
                let text = spelled(value);
                let (form, is_caseless) = self.form(&text, name);
                let text = match text.split_once('.') {
                    Some(_) if form == "number" && !self.is_version => {
                        text.trim_end_matches('0').trim_end_matches('.').to_owned()
                    }
                    _ if is_caseless => text.to_lowercase(),
                    _ => text,
                };
                leaves.push(self.leaf(name, form.as_str(), &text));
            }
        }
        Some(())
    }

    /// How a text is written, and whether its case says nothing.
    fn form(&self, text: &str, name: &str) -> (String, bool) {
        let digits = text.bytes().filter(u8::is_ascii_digit).count();
        let is_date = text.as_bytes().get(4) == Some(&b'-')
            && text
                .get(..DATE)
                .is_some_and(|it| it.bytes().filter(u8::is_ascii_digit).count() == 8);
        let (form, is_caseless) = match text {
            _ if self.is_text && name.is_empty() => ("prose", false),
            _ if ["true", "false"].iter().any(|it| text.eq_ignore_ascii_case(it)) => ("flag", true),
            _ if digits > 0 && text.parse::<f64>().is_ok() => ("number", false),
            // One moment is spelled differently in each zone.
            _ if is_date => return (format!("date {:?}", text.get(MOMENT..)), false),
            "me" => ("me", false),
            _ if text.contains('@') && !text.contains(' ') => ("mailbox", true),
            _ if text.len() >= MIN_ID && digits > 3 && !text.contains(' ') => ("id", false),
            _ => ("words", self.is_choice),
        };
        (form.to_owned(), is_caseless)
    }

    fn leaf(&self, name: &str, form: &str, text: &str) -> Leaf {
        let short = |text: &str| u16::try_from(self.key.hash(text) >> 48).unwrap_or_default();
        Leaf(
            if name.is_empty() { 0 } else { short(name) | 1 },
            short(form),
            self.key.short_hash(text),
        )
    }
}

/// A value as a person would read it.
fn spelled(value: &Value) -> String {
    match name_of(value).unwrap_or(value) {
        Value::Null => String::new(),
        Value::Number(number) => json::spell(number),
        other => json::unquoted(other),
    }
}

/// The name of an object that refers to something, or the value that it only wraps.
fn name_of(value: &Value) -> Option<&Value> {
    let fields = match value {
        Value::Array(items) => return name_of(items.first().filter(|_| items.len() == 1)?),
        Value::Object(fields) => fields,
        _ => return Some(value),
    };
    let named = NAMING_KEYS.iter().find_map(|key| fields.get(*key).filter(|it| it.is_string()));
    let typed = || name_of(fields.get(fields.get("type")?.as_str()?)?);
    let only = || name_of(fields.values().next().filter(|_| fields.len() == 1)?);
    let refers = fields.contains_key("id") || fields.contains_key("type") || fields.len() <= 2;
    named.filter(|_| refers).or_else(typed).or_else(only)
}
