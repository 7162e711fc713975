//! Sorts the arguments of one call by their roles.

use serde_json::{Map, Value};

use super::fields::{Fields, Role};
use super::name::{Name, Verb};
use super::patch::{Assignment, Locator, Patch, Update};
use super::roles::{Part, only_picks};
use super::shape::{Empty, Shape};
use crate::document::key_name;
use crate::json;
use crate::profiles::profile::Updates;
use crate::rules::vocabulary as known;
use crate::text::words;

/// Patches inside patches, where no schema ends them.
const MAX_DEPTH: usize = 4;
/// Objects in one call that are looked into. Any further one counts as a change.
const MAX_OBJECTS: usize = 500;

impl Shape {
    /// `None` where these arguments make the tool create or delete.
    pub(super) fn sort(
        &self,
        tool: &str,
        arguments: &Map<String, Value>,
        profile: &Updates,
    ) -> Option<Update> {
        let name = &Name::new(tool);
        let given = |part| {
            let fits = |key: &str| matches!(self.fields.role(key), Some(Role::Plumbing(it)) if *it == part);
            arguments.iter().find(|(key, value)| fits(key) && !is_blank(value)).map(|it| it.1)
        };
        let is_update = match (name.verb, self.fields.has(Part::Mode)) {
            (Some(Verb::Updates), _) => true,
            (_, true) => {
                given(Part::Mode).and_then(Value::as_str).is_some_and(|it| only_picks(it, name))
            }
            (_, false) => given(Part::Id).is_some(),
        };
        if !is_update {
            return None;
        }
        let appends = arguments.iter().any(|(key, value)| {
            let verb =
                value.as_str().filter(|_| key == "mode" || known::SELECTORS.has_exactly(key));
            verb.is_some_and(|it| known::APPENDING.any_of(&words(key_name(it))))
        });
        let mut sorter =
            Sorter { name, profile, appends, room: MAX_OBJECTS, found: Found::default() };
        let mut patch = Patch::default();
        sorter.object(arguments, &self.fields, Place::default(), &mut patch);
        patch.locate_by(|key| {
            matches!(self.fields.role(key), Some(Role::Value { may_locate: true, .. }))
        });
        let Found { mut items, strays, has_empty_patch, is_dry_run } = sorter.found;
        if items.is_empty() || !patch.assignments.is_empty() {
            items.splice(..0, patch.for_each_id());
        }
        let is_empty = items.iter().all(|it| it.assignments.is_empty())
            && match self.empty {
                Empty::Always => true,
                Empty::WithEmptyPatch => has_empty_patch,
                Empty::Never => false,
            };
        let settable = if is_empty { self.settable() } else { Vec::new() };
        let may_create = self.empty != Empty::Always;
        Some(Update { patches: items, is_empty, may_create, is_dry_run, strays, settable })
    }
}

#[derive(Default)]
struct Found {
    /// The records of a batch.
    items: Vec<Patch>,
    strays: Vec<String>,
    has_empty_patch: bool,
    is_dry_run: bool,
}

#[derive(Clone, Copy, Default)]
struct Place<'a> {
    /// The name of the patch that is being read.
    name: &'a str,
    depth: usize,
}

struct Sorter<'a> {
    name: &'a Name,
    profile: &'a Updates,
    appends: bool,
    room: usize,
    found: Found,
}

impl Sorter<'_> {
    fn object(
        &mut self,
        object: &Map<String, Value>,
        fields: &Fields,
        at: Place,
        patch: &mut Patch,
    ) {
        // What is inside a patch depends on whether the record has been named.
        for (key, value) in object.iter().filter(|(_, it)| !is_blank(it)) {
            let locator = || Locator::new(key, value);
            match fields.role(key) {
                Some(Role::Plumbing(Part::Id)) => patch.id = Some(locator()),
                Some(Role::Plumbing(Part::Container)) => patch.containers.push(locator()),
                _ => {}
            }
        }
        let first = patch.assignments.len();
        for (key, value) in object {
            let name = if at.name.is_empty() {
                key_name(key).to_owned()
            } else {
                format!("{}.{}", at.name, key_name(key))
            };
            let key_words = words(key_name(key));
            let is_remark = key == "comment" && at.depth == 0 && !self.name.has(key);
            let is_partial = self.appends
                || is_remark
                || is_addition(&key_words)
                || known::DELTAS.any_of(&key_words);
            let sets = match (fields.role(key), value) {
                (Some(Role::Plumbing(Part::Mode)), Value::String(mode)) => {
                    !only_picks(mode, self.name)
                }
                (Some(Role::Plumbing(_)), _) => {
                    self.found.is_dry_run |=
                        *value == true && known::REHEARSING.has_exactly(&key_words.concat());
                    false
                }
                (Some(Role::Value { null_is_nothing: true, .. } | Role::Patch(_)), Value::Null) => {
                    false
                }
                (Some(Role::Patch(inner)), _) => {
                    !self.patch(value, inner, Place { name: &name, depth: at.depth + 1 }, patch)
                }
                (None, _) if fields.is_closed => {
                    self.found.strays.push(key.clone());
                    false
                }
                _ if is_addition(&key_words)
                    && (is_blank(value) || value.as_array().is_some_and(Vec::is_empty)) =>
                {
                    self.found.has_empty_patch = true;
                    false
                }
                _ => true,
            };
            if sets {
                let field = key_name(key).to_owned();
                patch.assignments.push(Assignment {
                    name,
                    field,
                    old: None,
                    new: value.clone(),
                    is_partial,
                });
            }
        }
        if let Some(joined) = patch.assignments.get(first..).and_then(joined) {
            patch.assignments.truncate(first);
            patch.assignments.push(joined);
        }
    }

    /// Says whether it could be looked into.
    fn patch(&mut self, value: &Value, fields: &Fields, at: Place, patch: &mut Patch) -> bool {
        let parsed = value.as_str().and_then(|it| json::parse(it.as_bytes()));
        let value = parsed.as_ref().unwrap_or(value);
        let size = value.as_array().map_or(1, Vec::len);
        let Some(room) = self.room.checked_sub(size).filter(|_| at.depth <= MAX_DEPTH) else {
            return false;
        };
        self.room = room;
        let before = patch.assignments.len();
        match value {
            Value::Object(object) => {
                let guessed = self.guess(object, fields).filter(|_| patch.id.is_none());
                self.object(object, guessed.as_ref().unwrap_or(fields), at, patch);
            }
            Value::Array(items) => items.iter().for_each(|it| self.item(it, fields, at, patch)),
            _ => return false,
        }
        self.found.has_empty_patch |= patch.assignments.len() == before;
        true
    }

    /// One record of a batch, or else one edit of the record that the call names.
    fn item(&mut self, item: &Value, fields: &Fields, at: Place, patch: &mut Patch) {
        let edit = |old, new| Assignment {
            name: at.name.to_owned(),
            field: at.name.to_owned(),
            old,
            new,
            is_partial: true,
        };
        let Some(object) = item.as_object() else {
            return patch.assignments.push(edit(None, item.clone()));
        };
        let guessed = self.guess(object, fields);
        let mut own = Patch { containers: patch.containers.clone(), ..Patch::default() };
        let strays = self.found.strays.len();
        self.object(object, guessed.as_ref().unwrap_or(fields), Place { name: "", ..at }, &mut own);
        if own.id.is_some() && patch.id.is_none() {
            return self.found.items.push(own);
        }
        match own.assignments.iter().find(|it| it.old.is_some()) {
            Some(pair) => patch.assignments.push(edit(pair.old.clone(), pair.new.clone())),
            // A misnamed key in an edit is the server's to report.
            None if object.is_empty() => {}
            None => patch.assignments.push(edit(None, item.clone())),
        }
        self.found.strays.truncate(strays);
    }

    /// The roles in an object of which the schema says nothing.
    fn guess(&self, object: &Map<String, Value>, fields: &Fields) -> Option<Fields> {
        let mut guessed = fields
            .listed
            .is_empty()
            .then(|| Fields::of_values(object, self.name, self.profile))??;
        // A record's own fields can have any name, `reason` and `version` included.
        guessed
            .listed
            .retain(|(_, role)| !matches!(role, Role::Plumbing(Part::Control | Part::Mode)));
        Some(guessed)
    }
}

/// Two arguments that are one assignment: `old_text` and `new_text`, or `field` and `value`.
fn joined(assignments: &[Assignment]) -> Option<Assignment> {
    let assignments = Some(assignments).filter(|it| (2..=4).contains(&it.len()))?;
    let find =
        |fits: &dyn Fn(&[String]) -> bool| assignments.iter().find(|it| fits(&words(&it.field)));
    let starts =
        |key: &[String], verbs: &[&str]| key.first().is_some_and(|it| verbs.contains(&it.as_str()));
    let is_text =
        |key: &[String]| key.len() == 1 || key.last().is_some_and(|it| known::TEXTS.has(it));
    let old = find(&|key| starts(key, &["old", "find", "search"]) && is_text(key));
    let new = find(&|key| starts(key, &["new", "replace", "replacement"]) && is_text(key));
    // Beside a pair, a switch or a count only says how it is applied.
    let texts = assignments.iter().filter(|it| it.new.is_string()).count();
    if let (Some(old), Some(new), 2) = (old, new, texts) {
        return Some(Assignment { old: Some(old.new.clone()), is_partial: true, ..new.clone() });
    }
    let field = find(&|key| ["field", "fieldname", "key"].contains(&key.concat().as_str()))?;
    let value = find(&|key| ["value", "newvalue"].contains(&key.concat().as_str()))?;
    let name = key_name(field.new.as_str().filter(|_| assignments.len() == 2)?).to_owned();
    Some(Assignment { field: name.clone(), name, ..value.clone() })
}

/// `addLabelIds`, `labels_to_remove`: with nothing in them, they leave the field as it is.
fn is_addition(key: &[String]) -> bool {
    let verb = match key {
        [_, noun] if noun == "ons" => return false,
        [.., to, verb] if to == "to" => verb,
        [verb, _, ..] => verb,
        _ => return false,
    };
    ["remove", "removed", "added"].contains(&verb.as_str()) || known::APPENDING.has_exactly(verb)
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || *value == ""
}
