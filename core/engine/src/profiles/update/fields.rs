//! The role of each field of a tool's input, down into its patches.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::name::Name;
use super::parameter::{MAX_KEY, Parameter, resolve, schema_of};
use super::roles::{Part, Siblings, lists, may_locate};
use crate::profiles::profile::Updates;
use crate::rules::vocabulary as known;
use crate::text::shorten;

const MAX_DEPTH: usize = 3;
/// At all depths together. References could otherwise multiply them.
const MAX_FIELDS: usize = 1000;
/// The fields of an object that only refers to a record.
const MAX_REFERENCE: usize = 4;

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Role {
    Plumbing(Part),
    /// Changes something, unless it is null and null is its default.
    Value {
        null_is_nothing: bool,
        /// It was in doubt: it may also tell one record from another.
        may_locate: bool,
    },
    /// Holds further fields, or a list of edits or of records. It may come as JSON text.
    Patch(Fields),
}

/// Those of a tool's input, or of an object in it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Fields {
    pub listed: Vec<(String, Role)>,
    /// Whether a key that is not listed would be dropped.
    pub is_closed: bool,
}

impl Fields {
    pub(super) fn of_schema(
        schema: &Value,
        parameters: &[Parameter],
        name: &Name,
        profile: &Updates,
    ) -> Option<Self> {
        Reader { name, profile, root: schema, room: MAX_FIELDS }
            .fields(parameters, schema, 0, false)
    }

    /// As far as the keys and the values themselves show.
    pub(super) fn of_values(
        object: &Map<String, Value>,
        name: &Name,
        profile: &Updates,
    ) -> Option<Self> {
        let schema = &schema_of(object);
        Self::of_schema(schema, &Parameter::all(schema, schema)?, name, profile)
    }

    pub(super) fn role(&self, key: &str) -> Option<&Role> {
        self.listed.iter().find(|(listed, _)| listed == key).map(|(_, role)| role)
    }

    pub(super) fn has(&self, part: Part) -> bool {
        self.listed.iter().any(|(_, role)| matches!(role, Role::Plumbing(it) if *it == part))
    }

    fn has_patch(&self) -> bool {
        self.listed.iter().any(|(_, role)| matches!(role, Role::Patch(_)))
    }

    pub(super) fn settable(&self) -> Vec<String> {
        let names = self.listed.iter().flat_map(|(name, role)| match role {
            Role::Plumbing(_) => Vec::new(),
            Role::Patch(patch) if !patch.listed.is_empty() => {
                patch.settable().iter().map(|inner| format!("{name}.{inner}")).collect()
            }
            Role::Value { .. } | Role::Patch(_) => vec![name.clone()],
        });
        names.collect()
    }
}

struct Reader<'a> {
    name: &'a Name,
    profile: &'a Updates,
    root: &'a Value,
    /// How many more fields may be read.
    room: usize,
}

impl Reader<'_> {
    /// `is_located` says that an object further out names the record, so that an id here is a value.
    fn fields(
        &mut self,
        parameters: &[Parameter],
        schema: &Value,
        depth: usize,
        is_located: bool,
    ) -> Option<Fields> {
        self.room = self.room.checked_sub(parameters.len())?;
        let (name, profile) = (self.name, self.profile);
        let is_patch: Vec<_> = parameters.iter().map(|it| self.is_patch(it, parameters)).collect();
        let requires_patch = parameters.iter().zip(&is_patch).any(|(it, is)| *is && it.is_required);
        let parts = if is_located {
            // A whole record repeats its id. A mere reference, such as an assignee, is nothing else.
            let is_repeat = |it: &Parameter| it.key == "id" && parameters.len() > MAX_REFERENCE;
            parameters.iter().map(|it| is_repeat(it).then_some(Part::Control)).collect()
        } else {
            Siblings { all: parameters, name, profile, requires_patch }.parts()
        };
        let is_inner = is_located;
        let is_located = is_located || parts.contains(&Some(Part::Id));
        let listed = parameters.iter().zip(parts).zip(is_patch).map(|((it, part), is_patch)| {
            let role = match part {
                Some(part) => Some(Role::Plumbing(part)),
                None if depth == MAX_DEPTH => None,
                None => self.patch(it, is_patch, parameters, depth, is_located).map(Role::Patch),
            };
            (
                shorten(it.key, MAX_KEY),
                role.unwrap_or(Role::Value {
                    null_is_nothing: it.null_is_nothing(),
                    may_locate: !is_inner && may_locate(it, name),
                }),
            )
        });
        let listed: Vec<_> = listed.collect();
        let is_closed =
            !listed.is_empty() && schema.get("additionalProperties").is_none_or(|it| it == false);
        Some(Fields { listed, is_closed })
    }

    /// An empty `filters` clears the filters. An empty `patch` is just empty.
    fn is_patch(&self, it: &Parameter, siblings: &[Parameter]) -> bool {
        let (name, last) = (self.name, it.last());
        let is_plain = it.words.iter().all(|word| word == last || name.has(word))
            || known::EDITS.any_of(&it.words);
        // As in `update_route(id, route)`, and not in `update_filters(view_id, filters)`.
        let is_record = name.nouns.len() == it.words.len()
            && it.words.iter().all(|word| name.has(word))
            && siblings.iter().all(|it| !it.is_id() || name.is_own_id(&it.words));
        if lists(self.profile.patches, it) {
            true
        } else if it.is_a("array") {
            known::EDITS.has(last)
                || (known::STEPS.has(last) && (it.is_required || name.is_batch()))
        } else if it.is_object() {
            known::EDITS.has(last)
                || known::PATCHES.has_exactly(last)
                || (is_plain && known::PAYLOADS.has(last))
                || is_record
        } else {
            known::EDITS.has(last)
                || known::PATCHES.has_exactly(last)
                || (is_plain && last == "data" && it.says_word("json"))
                || (it.schema.get("type").is_none() && (is_record || last == "data"))
        }
    }

    /// What is inside a patch, or inside each item of a batch.
    fn patch(
        &mut self,
        it: &Parameter,
        is_patch: bool,
        siblings: &[Parameter],
        depth: usize,
        is_located: bool,
    ) -> Option<Fields> {
        let name = self.name;
        let is_list = it.is_a("array");
        let may_be_batch = is_list && !is_located && (name.has(it.last()) || name.is_batch());
        if !is_patch && !may_be_batch {
            return None;
        }
        let items = it.schema.get("items").filter(|_| is_list);
        let schema = items.map_or(it.schema, |items| resolve(items, self.root));
        let inner = Parameter::all(schema, self.root).unwrap_or_default();
        let fields = self.fields(&inner, schema, depth + 1, is_located && !is_list)?;
        // Any other list is a value, in which an id alone can say "keep this one".
        let stands_alone = siblings.iter().all(|other| !other.is_required || other.key == it.key);
        let is_batch = fields.has(Part::Id)
            && (name.is_batch()
                || fields.has_patch()
                || (stands_alone && fields.settable().len() > 1));
        let is_unlisted_batch =
            inner.is_empty() && name.has(it.last()) && (name.is_batch() || it.last() == "records");
        (is_patch || is_batch || is_unlisted_batch).then_some(fields)
    }
}
