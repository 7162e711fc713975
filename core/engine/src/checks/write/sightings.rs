//! Finds the records in a result, with their ids and their fields.

use serde_json::{Map, Value};

use crate::document::{self, Document};
use crate::json;
use crate::profiles::update::{Locator, singular};
use crate::rules::vocabulary as known;
use crate::text::words;

pub(super) const MAX_RECORDS: usize = 60;
/// Of one record.
const MAX_KEYS: usize = 150;
/// Envelopes round a record, and objects looked at in all.
const MAX_DEPTH: u8 = 6;
const MAX_VISITS: usize = 1000;
/// A longer text that is no JSON is a document, and no record.
const MAX_LISTING: usize = 16 << 10;
/// With no more fields than this, an object only says how a call went.
const MAX_RECEIPT: usize = 4;

/// A record as a result shows it.
pub(super) struct Sighting<'a> {
    /// Empty for a whole result that names no record.
    pub ids: Vec<Locator>,
    pub fields: Vec<(&'a str, &'a Value)>,
}

/// Visits each record. `kind` is the noun that the call has for them.
pub(super) fn find(result: &Document, kind: &str, visit: &mut dyn FnMut(Sighting)) {
    let mut finder = Finder { result, kind, visit, records: 0, visits: 0 };
    let data: Vec<_> = result.texts().filter_map(|it| result.embedded(it, 0)).collect();
    let structured =
        result.value.get("structuredContent").filter(|it| data.is_empty() && !only_wraps_text(it));
    if !data.is_empty() || structured.is_some() {
        data.iter().map(AsRef::as_ref).chain(structured).for_each(|it| finder.root(it));
    } else if json::text_size(&result.value) <= MAX_LISTING {
        let mut rows = Vec::new();
        document::records(result, false, &mut |record| {
            rows.extend(record.entities().map(|cells| {
                let named = cells.iter().filter(|it| !it.name.is_empty());
                named.map(|it| (it.name.clone(), it.text.as_str())).collect::<Value>()
            }));
        });
        rows.retain(|it| it.as_object().is_some_and(|it| it.len() > 1));
        rows.dedup();
        match rows.as_slice() {
            [only] => finder.root(only),
            _ => finder.descend(&rows.into(), 0),
        }
    }
}

fn only_wraps_text(value: &Value) -> bool {
    value.as_object().is_some_and(|it| it.len() == 1 && it.values().all(Value::is_string))
}

struct Finder<'a> {
    result: &'a Document,
    kind: &'a str,
    visit: &'a mut dyn FnMut(Sighting),
    records: usize,
    visits: usize,
}

impl Finder<'_> {
    fn root(&mut self, value: &Value) {
        let before = self.records;
        self.descend(value, 0);
        if let Some(object) = value.as_object().filter(|_| self.records == before) {
            (self.visit)(Sighting { ids: Vec::new(), fields: fields(object) });
        }
    }

    /// Stops at a record: what has an id inside one, such as its milestone, is a value of it.
    fn descend(&mut self, value: &Value, depth: u8) {
        self.visits += 1;
        if depth > MAX_DEPTH || self.records >= MAX_RECORDS || self.visits > MAX_VISITS {
            return;
        }
        match value {
            Value::Array(items) => {
                items.iter().take(MAX_VISITS).for_each(|it| self.descend(it, depth + 1));
            }
            Value::String(text) => {
                if let Some(data) = self.result.embedded(text, 1) {
                    self.descend(&data, depth + 1);
                }
            }
            Value::Object(object) => {
                let ids = self.ids(object);
                if !ids.is_empty() {
                    self.records += 1;
                    (self.visit)(Sighting { ids, fields: fields(object) });
                } else if !object.contains_key("title") {
                    object.values().take(MAX_KEYS).for_each(|it| self.descend(it, depth + 1));
                }
            }
            _ => {}
        }
    }

    fn ids(&self, object: &Map<String, Value>) -> Vec<Locator> {
        let is_id = |key: &str| match words(key).as_slice() {
            [last] => known::ID_FIELDS.has_exactly(last),
            [noun, last] => known::ID_FIELDS.has_exactly(last) && singular(noun) == self.kind,
            _ => false,
        };
        let scalars =
            object.iter().take(MAX_KEYS).filter(|(_, it)| it.is_string() || it.is_number());
        scalars
            .filter(|(key, _)| is_id(document::key_name(key)))
            .map(|(key, it)| Locator::new(key, it))
            .collect()
    }
}

/// With those of its `fields` or `properties` in their place.
fn fields(record: &Map<String, Value>) -> Vec<(&str, &Value)> {
    let is_receipt = |key: &str, value: &Value| {
        let is_verdict =
            value.as_str().is_none_or(|it| known::SUCCEEDING.has_exactly(&it.to_lowercase()));
        record.len() <= MAX_RECEIPT && (key == "message" || (key == "status" && is_verdict))
    };
    let mut fields = Vec::new();
    for (key, value) in record.iter().take(MAX_KEYS) {
        match value.as_object().filter(|_| known::PATCHES.has_exactly(key) || key == "data") {
            Some(inner) => {
                fields.extend(inner.iter().take(MAX_KEYS).map(|(key, it)| (key.as_str(), it)));
            }
            None if is_receipt(key, value) && !value.is_object() => {}
            None => fields.push((key.as_str(), value)),
        }
    }
    // Links to a record's other parts would crowd out what can be set.
    fields.retain(|(key, _)| !key.ends_with("_url") && !key.starts_with('_') && *key != "self");
    fields
}
