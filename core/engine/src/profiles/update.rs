//! Which fields of an update change something, and which only say what to change or how.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::json::list;
use crate::rules::vocabulary as known;
use crate::text::{shorten, words};

const MAX_DEPTH: usize = 3;
const MAX_FIELDS: usize = 200;
/// At all depths together. References could otherwise multiply them.
const MAX_STEPS: usize = 1000;
const MAX_DESCRIPTION: usize = 4000;
const MAX_NAME: usize = 80;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// Says which record is meant.
    Identifier,
    /// Describes the write without making one: a version, a reason, a dry run.
    Control,
    /// Changes something, unless it is null and null is its default.
    Value { null_is_nothing: bool },
    /// An object of further fields.
    Patch(Shape),
}

/// The fields of an update tool's input, or of an object in it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub(crate) fields: Vec<(String, Role)>,
    /// Whether keys that the schema does not list may be real.
    pub(crate) is_open: bool,
}

impl Shape {
    /// `None` unless the tool is an update whose changes all travel in fields that it lists.
    pub(crate) fn of_tool(name: &str, definition: &Value) -> Option<Self> {
        let name = words(name);
        let verb = name.iter().position(|word| known::UPDATING.has_exactly(word))?;
        let is_other_job = |word: &String| known::NOT_UPDATING.has_exactly(word);
        if name.iter().take(verb).any(is_other_job) || name.iter().any(|word| word == "or") {
            return None;
        }
        let description = definition.get("description").and_then(Value::as_str).unwrap_or_default();
        let summary = words(description.split(['.', '\n']).next().unwrap_or_default());
        let schema = definition.get("inputSchema")?;
        let shape = Self::of(schema, schema, &name, 0, &mut { MAX_STEPS })?;
        // An update that fetches its news from elsewhere needs no field, and has none that is a change.
        let has_record = shape.fields.iter().any(|(_, role)| *role == Role::Identifier);
        let is_forced = shape.fields.iter().any(|(key, _)| key == "force");
        let is_refresh = known::REFRESHING.any_of(&summary) || (is_forced && !has_record);
        (!is_refresh && !shape.settable().is_empty()).then_some(shape)
    }

    /// The names of the fields that change something.
    pub(crate) fn settable(&self) -> Vec<String> {
        let names = self.fields.iter().flat_map(|(name, role)| match role {
            Role::Value { .. } => vec![name.clone()],
            Role::Patch(patch) if patch.fields.is_empty() => vec![name.clone()],
            Role::Patch(patch) => {
                patch.settable().iter().map(|inner| format!("{name}.{inner}")).collect()
            }
            Role::Identifier | Role::Control => Vec::new(),
        });
        names.collect()
    }

    fn of(
        schema: &Value,
        root: &Value,
        tool: &[String],
        depth: usize,
        steps: &mut usize,
    ) -> Option<Self> {
        let listed = schema.get("properties").and_then(Value::as_object);
        if ["oneOf", "anyOf", "allOf", "patternProperties"]
            .iter()
            .any(|key| schema.get(key).is_some())
            || listed.is_some_and(|it| it.len() > MAX_FIELDS)
        {
            return None;
        }
        let required: Vec<_> =
            list(schema, "/required").take(MAX_FIELDS).filter_map(Value::as_str).collect();
        *steps = steps.checked_sub(listed.map_or(0, Map::len))?;
        let fields = listed.into_iter().flatten().map(|(key, field)| {
            let field = resolve(field, root);
            let is_required = required.contains(&key.as_str());
            let role = (depth == 0)
                .then(|| role(key, field, is_required, tool))
                .flatten()
                .unwrap_or_else(|| {
                    let is_object = field.get("type").is_some_and(|it| it == "object")
                        || field.get("properties").is_some();
                    // An empty `filters` clears the filters. An empty `patch` is just empty.
                    let is_wrapper = words(key)
                        .last()
                        .is_some_and(|word| known::PATCH_FIELDS.has(word) || tool.contains(word));
                    let patch = (is_object && is_wrapper && depth < MAX_DEPTH)
                        .then(|| Self::of(field, root, tool, depth + 1, steps));
                    patch.flatten().map_or_else(
                        || Role::Value { null_is_nothing: null_is_nothing(schema, key) },
                        Role::Patch,
                    )
                });
            (shorten(key, MAX_NAME), role)
        });
        let fields: Vec<_> = fields.collect();
        let is_open =
            fields.is_empty() || schema.get("additionalProperties").is_some_and(|it| it != false);
        Some(Self { fields, is_open })
    }
}

/// `None` for a field that may change something, which is also the answer when in doubt.
fn role(key: &str, schema: &Value, is_required: bool, tool: &[String]) -> Option<Role> {
    let key = words(key);
    let (last, rest) = key.split_last()?;
    let description = words(schema.get("description").and_then(Value::as_str).unwrap_or_default());
    let is_new = key
        .iter()
        .chain(&description)
        .any(|word| ["new", "assign", "move"].contains(&word.as_str()));
    let names_subject =
        |word: &String| tool.iter().any(|it| it == word || it.strip_suffix('s') == Some(word));
    // The name of `update_order_reason` says that its reason is the change.
    let is_the_change = tool.last() == Some(last);
    // A version can also be what is installed.
    let is_counter = schema.get("type").is_some_and(|it| it == "integer" || it == "number")
        || known::LOCKING.any_of(&description);
    if key == ["version"] && !is_counter {
        return None;
    }

    if known::CONTROL_FIELDS.has_exactly(&key.concat())
        || key.first().is_some_and(|word| word == "expected")
    {
        return (!is_the_change && !is_new).then_some(Role::Control);
    }
    let is_id = known::ID_FIELDS.has_exactly(last) && !is_new;
    let is_own_id = is_id
        && (rest.iter().all(names_subject)
            && (!rest.is_empty() || ["id", "uuid", "gid"].contains(&last.as_str())));
    // In `update_issue_assignee`, the assignee's id is the change.
    let nouns = tool.iter().skip_while(|word| !known::UPDATING.has_exactly(word)).count();
    if nouns > 2
        && rest.len() == 1
        && rest.last() == tool.last()
        && tool.iter().any(|word| known::RECORD_NOUNS.has(word) && Some(word) != tool.last())
    {
        return None;
    }
    let noun = rest.first().unwrap_or(last);
    let is_container = known::CONTAINER_FIELDS.has_exactly(noun)
        && (is_id || rest.is_empty() || last == "name")
        && tool.last() != Some(noun);
    (is_own_id || (is_required && !is_new && (is_container || (last == "path" && !is_the_change))))
        .then_some(Role::Identifier)
}

fn null_is_nothing(parent: &Value, key: &str) -> bool {
    let Some(field) = parent.get("properties").and_then(|it| it.get(key)) else { return false };
    if !field.get("default").is_some_and(Value::is_null) {
        return false;
    }
    let description = field.get("description").and_then(Value::as_str).unwrap_or_default();
    let description = words(&shorten(description, MAX_DESCRIPTION));
    let explains_null = description.iter().any(|word| ["null", "none"].contains(&word.as_str()))
        && known::CLEARING.any_of(&description);
    !explains_null
}

/// The schema behind a local reference, or behind "this or null".
fn resolve<'a>(schema: &'a Value, root: &'a Value) -> &'a Value {
    let alternatives = schema.get("anyOf").and_then(Value::as_array).filter(|it| it.len() == 2);
    let is_null = |it: &Value| it.get("type").is_some_and(|kind| kind == "null");
    let is_object = |it: &&Value| it.get("$ref").or(it.get("properties")).is_some();
    let optional =
        alternatives.filter(|it| it.iter().any(is_null)).and_then(|it| it.iter().find(is_object));
    let schema = optional.unwrap_or(schema);
    let target = schema
        .get("$ref")
        .and_then(Value::as_str)
        .and_then(|it| root.pointer(it.strip_prefix('#')?));
    target.unwrap_or(schema)
}
