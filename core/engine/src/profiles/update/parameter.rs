//! One property of a JSON Schema, and what its name and description say.

use serde_json::{Map, Value, json};

use crate::json::{list, text};
use crate::lexicon::{Field, Key};
use crate::rules::vocabulary::{self as known, Words};
use crate::text::{shorten, words};

const MAX_DESCRIPTION: usize = 600;
pub(super) const MAX_KEY: usize = 80;
pub(super) const MAX_PARAMETERS: usize = 200;

pub(super) struct Parameter<'a> {
    pub key: &'a str,
    /// Those of its key.
    pub words: Vec<String>,
    /// With references and alternatives resolved.
    pub schema: &'a Value,
    pub is_required: bool,
    pub default: Option<&'a Value>,
    /// The words of its description.
    pub about: Vec<String>,
}

impl<'a> Parameter<'a> {
    /// `None` for a schema that does not simply list them.
    pub(super) fn all(schema: &'a Value, root: &'a Value) -> Option<Vec<Self>> {
        let listed = schema.get("properties").and_then(Value::as_object);
        let is_composed = ["oneOf", "anyOf", "allOf", "patternProperties"]
            .iter()
            .any(|it| schema.get(it).is_some());
        if is_composed || listed.is_some_and(|it| it.len() > MAX_PARAMETERS) {
            return None;
        }
        let required: Vec<_> = list(schema, "/required").take(MAX_PARAMETERS).collect();
        let parameters = listed.into_iter().flatten().map(|(key, declared)| {
            let schema = resolve(declared, root);
            let about = text(declared, "/description").or(text(schema, "/description"));
            Self {
                key,
                words: words(&shorten(key, MAX_KEY)),
                schema,
                is_required: required.iter().any(|it| *it == key),
                default: declared.get("default"),
                about: words(&shorten(about.unwrap_or_default(), MAX_DESCRIPTION)),
            }
        });
        Some(parameters.collect())
    }

    pub(super) fn last(&self) -> &str {
        self.words.last().map_or("", String::as_str)
    }

    /// What an id or a name stands for: the project in `project_id`.
    pub(super) fn noun(&self) -> &str {
        let is_noun =
            |it: &&String| !known::ID_FIELDS.has(it) && !["or", "name"].contains(&it.as_str());
        self.words.iter().rfind(is_noun).map_or("", String::as_str)
    }

    pub(super) fn is_a(&self, kind: &str) -> bool {
        text(self.schema, "/type") == Some(kind) || list(self.schema, "/type").any(|it| it == kind)
    }

    pub(super) fn is_scalar(&self) -> bool {
        !self.is_a("array") && !self.is_object()
    }

    pub(super) fn is_object(&self) -> bool {
        self.is_a("object") || self.schema.get("properties").is_some()
    }

    pub(super) fn is_id(&self) -> bool {
        known::ID_FIELDS.has_exactly(self.last()) && self.is_scalar()
    }

    pub(super) fn says(&self, words: &Words) -> bool {
        words.any_of(&self.about)
    }

    pub(super) fn says_word(&self, word: &str) -> bool {
        self.about.iter().any(|it| it == word)
    }

    /// `new_parent_id`, "The new parent".
    pub(super) fn is_new(&self) -> bool {
        self.words.iter().chain(self.about.iter().take(3)).any(|it| it == "new")
    }

    /// "The name of the task to update".
    pub(super) fn names_the_target(&self) -> bool {
        let aims = |pair: &[String]| matches!(pair, [to, verb] if (to == "to" || to == "and") && known::UPDATING.has_exactly(verb));
        self.about.windows(2).any(aims) && !self.says_word("new")
    }

    pub(super) fn null_is_nothing(&self) -> bool {
        let explains_null = self.says_word("null") || self.says_word("none");
        self.default.is_some_and(Value::is_null) && !(explains_null && self.says(&known::CLEARING))
    }

    /// "Omit it to unassign".
    pub(super) fn acts_by_absence(&self) -> bool {
        let mut places = (0..).zip(&self.about).filter(|(_, it)| known::OMITTING.has_exactly(it));
        places.any(|(at, _)| {
            let mut next = self.about.iter().skip(at).take(6);
            let verb = next.find(|it| known::CLEARING.has(it) || known::KEEPING.has(it));
            verb.is_some_and(|it| known::CLEARING.has(it))
        })
    }
}

/// Whether a wrapper's key is that of the real tool's arguments.
pub(in crate::profiles) fn holds_arguments(key: &str) -> bool {
    Key::new(key).is(Field::ARGUMENTS) || key == "request"
}

/// The schema behind a local reference, or the richest of several alternatives.
pub(super) fn resolve<'a>(schema: &'a Value, root: &'a Value) -> &'a Value {
    let follow = |schema: &'a Value| {
        let target = text(schema, "/$ref").and_then(|it| root.pointer(it.strip_prefix('#')?));
        target.unwrap_or(schema)
    };
    let alternatives = ["/anyOf", "/oneOf", "/allOf"].into_iter().flat_map(|it| list(schema, it));
    let alternatives: Vec<_> = alternatives.take(MAX_PARAMETERS).map(follow).collect();
    let kind = |it: &Value| text(it, "/type").map(str::to_owned);
    let of_kind = |fits: fn(Option<&str>) -> bool| -> Vec<&'a Value> {
        alternatives.iter().copied().filter(|it| fits(kind(it).as_deref())).collect()
    };
    let rich = of_kind(|it| matches!(it, None | Some("object" | "array")));
    match (rich.as_slice(), of_kind(|it| it != Some("null")).as_slice()) {
        ([only], _) | (_, [only]) => only,
        _ => follow(schema),
    }
}

/// A schema that these arguments fit, for a tool whose own was never seen.
pub(super) fn schema_of(arguments: &Map<String, Value>) -> Value {
    let property = |value: &Value| match value {
        Value::Object(_) => json!({"type": "object"}),
        Value::Array(_) => json!({"type": "array"}),
        Value::Number(_) => json!({"type": "number"}),
        _ => json!({"type": "string"}),
    };
    let properties = arguments.iter().take(MAX_PARAMETERS + 1);
    let properties: Value = properties.map(|(key, it)| (key.clone(), property(it))).collect();
    json!({"properties": properties, "additionalProperties": true})
}
