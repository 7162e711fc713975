//! Whether a tool is an update, and when a call of it surely changes nothing.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::fields::{Fields, Role};
use super::name::{Name, Verb};
use super::parameter::Parameter;
use super::roles::Part;
use crate::json::text;
use crate::profiles::profile::Updates;
use crate::rules::vocabulary as known;
use crate::text::{shorten, summary, words};

const MAX_DESCRIPTION: usize = 1000;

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
        let fields = Fields::of_schema(schema, &parameters, &name, profile)?;
        let description =
            shorten(text(definition, "/description").unwrap_or_default(), MAX_DESCRIPTION);
        let empty = Empty::of(&fields, &name, &description, &parameters, profile.has(tool))?;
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
        let empty = match Empty::of(&fields, &name, "", &[], profile.has(tool))? {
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

impl Empty {
    /// `None` for a tool that is no update. `is_profiled` says that a profile knows it for one.
    fn of(
        fields: &Fields,
        name: &Name,
        description: &str,
        parameters: &[Parameter],
        is_profiled: bool,
    ) -> Option<Self> {
        let summary = words(summary(description));
        let role = |it: &Parameter| fields.role(it.key);
        let id = parameters.iter().find(|it| matches!(role(it), Some(Role::Plumbing(Part::Id))));
        let values: Vec<_> =
            parameters.iter().filter(|it| matches!(role(it), Some(Role::Value { .. }))).collect();
        let has_id = fields.has(Part::Id);

        // An update that fetches its news from elsewhere needs no field, and has none that is a change.
        let refreshes = summary.iter().any(|it| known::REFRESHING.has(it) && !name.has(it))
            && !summary.windows(2).any(|it| it == ["pull", "request"])
            && !(has_id
                && summary.first().is_some_and(|it| known::UPDATING.has(it))
                && values.len() > 2);
        let is_forced = !has_id && fields.role("force").is_some();
        let is_other_job = summary.first().is_some_and(|it| known::LOOKING.has(it));
        let is_moded = fields.has(Part::Mode) && (has_id || fields.has(Part::Container));
        let says_update =
            name.has("update") || name.has("upsert") || known::UPDATING.any_of(&words(description));
        // An optional `id` among a record's many fields says as much.
        let is_form = id.is_some_and(|it| it.key == "id" && !it.is_required) && values.len() > 2;
        let empty = match name.verb {
            _ if is_profiled => return Some(Self::Always),
            _ if refreshes || is_forced || (is_other_job && !is_moded) => return None,
            Some(Verb::Updates) => Self::Always,
            _ if is_moded => Self::Always,
            _ if !has_id => return None,
            Some(Verb::Saves) if !says_update && !is_form => return None,
            Some(Verb::Saves) if id.is_some_and(|it| !it.is_required) => Self::Always,
            Some(Verb::Changes) => Self::WithEmptyPatch,
            Some(Verb::Saves | Verb::Sets) => Self::Never,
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
        Some(if overwrites || acts { Self::Never } else { empty })
    }
}
