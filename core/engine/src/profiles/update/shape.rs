//! The input of an update tool, with the role of each field.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::name::{Name, Verb};
use super::parameter::{MAX_KEY, Parameter, resolve, schema_of};
use super::roles::{Part, Siblings, lists};
use crate::json::text;
use crate::profiles::profile::Updates;
use crate::rules::vocabulary as known;
use crate::text::{shorten, words};

const MAX_DEPTH: usize = 3;
/// At all depths together. References could otherwise multiply them.
const MAX_FIELDS: usize = 1000;
const MAX_DESCRIPTION: usize = 1000;

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Role {
    Plumbing(Part),
    /// Changes something, unless it is null and null is its default.
    Value {
        null_is_nothing: bool,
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

/// When a call that sets no field surely changes nothing.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Empty {
    Always,
    /// An id alone may be an order to refresh or to create.
    WithEmptyPatch,
    /// What is left out may be cleared.
    Never,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub(super) fields: Fields,
    pub(super) empty: Empty,
}

impl Shape {
    /// `None` unless the tool can update a record with the fields that it lists.
    pub(in crate::profiles) fn of_tool(
        tool: &str,
        definition: &Value,
        profile: &Updates,
    ) -> Option<Self> {
        let (name, schema) = (Name::new(tool), definition.get("inputSchema")?);
        let has_selector =
            |key: &str| schema.get("properties").is_some_and(|it| it.get(key).is_some());
        let may_update =
            name.verb.is_some() || known::SELECTORS.iter().chain(["mode"]).any(has_selector);
        if !may_update || definition.pointer("/annotations/readOnlyHint") == Some(&true.into()) {
            return None;
        }
        let parameters = Parameter::all(schema, schema)?;
        let mut reader = Reader { name: &name, profile, root: schema, room: MAX_FIELDS };
        let fields = reader.fields(&parameters, schema, 0, false)?;
        let description =
            shorten(text(definition, "/description").unwrap_or_default(), MAX_DESCRIPTION);
        let empty = fields.empty(&name, &description, &parameters, profile.has(tool))?;
        (!fields.settable().is_empty()).then_some(Self { fields, empty })
    }

    /// For a tool whose schema was never seen. `is_known` says that its name is that of a vendor's
    /// API, and no one server's invention.
    pub(super) fn of_call(
        tool: &str,
        arguments: &Map<String, Value>,
        profile: &Updates,
        is_known: bool,
    ) -> Option<Self> {
        let name = Name::new(tool);
        let fields = Fields::of_values(arguments, &name, profile)?;
        let edits_record =
            profile.has(tool) || (is_known && known::RECORD_NOUNS.has(name.subject()));
        let empty = match fields.empty(&name, "", &[], profile.has(tool))? {
            Empty::Always if !edits_record || !fields.has(Part::Id) => Empty::WithEmptyPatch,
            empty => empty,
        };
        Some(Self { fields, empty })
    }

    /// The names of the fields that change something.
    pub(crate) fn settable(&self) -> Vec<String> {
        self.fields.settable()
    }
}

impl Fields {
    /// As far as the keys and the values themselves show.
    pub(super) fn of_values(
        object: &Map<String, Value>,
        name: &Name,
        profile: &Updates,
    ) -> Option<Self> {
        let schema = &schema_of(object);
        let mut reader = Reader { name, profile, root: schema, room: MAX_FIELDS };
        reader.fields(&Parameter::all(schema, schema)?, schema, 0, false)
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

    fn settable(&self) -> Vec<String> {
        let names = self.listed.iter().flat_map(|(name, role)| match role {
            Role::Plumbing(_) => Vec::new(),
            Role::Patch(patch) if !patch.listed.is_empty() => {
                patch.settable().iter().map(|inner| format!("{name}.{inner}")).collect()
            }
            Role::Value { .. } | Role::Patch(_) => vec![name.clone()],
        });
        names.collect()
    }

    /// `None` for a tool that is no update. `is_profiled` says that a profile knows it for one.
    fn empty(
        &self,
        name: &Name,
        description: &str,
        parameters: &[Parameter],
        is_profiled: bool,
    ) -> Option<Empty> {
        let summary = words(description.trim_start().split(['.', '\n']).next().unwrap_or_default());
        let role = |it: &Parameter| self.role(it.key);
        let id = parameters.iter().find(|it| matches!(role(it), Some(Role::Plumbing(Part::Id))));
        let values: Vec<_> =
            parameters.iter().filter(|it| matches!(role(it), Some(Role::Value { .. }))).collect();
        let has_id = self.has(Part::Id);

        // An update that fetches its news from elsewhere needs no field, and has none that is a change.
        let refreshes = summary.iter().any(|it| known::REFRESHING.has(it) && !name.has(it))
            && !summary.windows(2).any(|it| it == ["pull", "request"])
            && !(has_id
                && summary.first().is_some_and(|it| known::UPDATING.has(it))
                && values.len() > 2);
        let is_forced = !has_id && self.role("force").is_some();
        let is_other_job = summary.first().is_some_and(|it| known::LOOKING.has(it));
        let is_moded = self.has(Part::Mode) && (has_id || self.has(Part::Container));
        let says_update =
            name.has("update") || name.has("upsert") || known::UPDATING.any_of(&words(description));
        let empty = match name.verb {
            _ if is_profiled => return Some(Empty::Always),
            _ if refreshes || is_forced || (is_other_job && !is_moded) => return None,
            Some(Verb::Updates) => Empty::Always,
            _ if is_moded => Empty::Always,
            _ if !has_id => return None,
            Some(Verb::Saves) if !says_update => return None,
            Some(Verb::Saves) if id.is_some_and(|it| !it.is_required) => Empty::Always,
            Some(Verb::Changes) => Empty::WithEmptyPatch,
            Some(Verb::Saves | Verb::Sets) => Empty::Never,
            None => return None,
        };
        let has_list = parameters
            .iter()
            .any(|it| it.is_a("array") && matches!(role(it), Some(Role::Patch(_))));
        let overwrites = known::OVERWRITING.any_of(&summary)
            && !has_list
            && !is_moded
            && !summary.first().is_some_and(|it| known::UPDATING.has(it));
        let sets_default = matches!(values.as_slice(), [only] if only.default.is_some_and(|it| {
            !it.is_null() && *it != false && *it != ""
        }));
        let acts = sets_default || values.iter().any(|it| it.acts_by_absence());
        Some(if overwrites || acts { Empty::Never } else { empty })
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
            parameters.iter().map(|it| (it.key == "id").then_some(Part::Control)).collect()
        } else {
            Siblings { all: parameters, name, profile, requires_patch }.parts()
        };
        let is_located = is_located || parts.contains(&Some(Part::Id));
        let listed = parameters.iter().zip(parts).zip(is_patch).map(|((it, part), is_patch)| {
            let role = match part {
                Some(part) => Some(Role::Plumbing(part)),
                None if depth == MAX_DEPTH => None,
                None => self.patch(it, is_patch, parameters, depth, is_located).map(Role::Patch),
            };
            (
                shorten(it.key, MAX_KEY),
                role.unwrap_or(Role::Value { null_is_nothing: it.null_is_nothing() }),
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
        if lists(&self.profile.patches, it) {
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
