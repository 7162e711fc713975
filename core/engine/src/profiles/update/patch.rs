//! What one call of an update tool does to each record that it names.

use serde_json::Value;

use super::name::Name;
use crate::document::key_name;
use crate::json;

/// A longer list of ids counts as one record.
const MAX_IDS: usize = 25;

/// What a call of an update tool comes to.
pub(crate) struct Update {
    /// One for each record that it names, whether or not it sets anything there.
    pub patches: Vec<Patch>,
    /// It surely changes nothing.
    pub is_empty: bool,
    /// It only asks what would happen.
    pub is_dry_run: bool,
    /// For all that is known of the tool, its record need not exist yet.
    pub may_create: bool,
    /// Keys that the tool does not have, and would drop.
    pub strays: Vec<String>,
    /// The fields that it could set, if a schema says.
    pub settable: Vec<String>,
}

/// What is done to one record.
#[derive(Clone, Default)]
pub(crate) struct Patch {
    pub id: Option<Locator>,
    pub containers: Vec<Locator>,
    pub assignments: Vec<Assignment>,
}

#[derive(Clone)]
pub(crate) struct Locator {
    pub key: String,
    pub value: String,
}

#[derive(Clone)]
pub(crate) struct Assignment {
    /// With the patches that hold it: `fields.summary`.
    pub name: String,
    /// Without them.
    pub field: String,
    /// The text that it replaces, where the call itself says.
    pub old: Option<Value>,
    pub new: Value,
    /// It adds to a field or edits a part of one, so its value is not the field's.
    pub is_partial: bool,
}

impl Locator {
    pub(crate) fn new(key: &str, value: &Value) -> Self {
        let value = value.as_number().map_or_else(|| json::unquoted(value), json::spell);
        Self { key: key_name(key).to_owned(), value }
    }

    /// Stands for the one record of a tool that takes no id, such as the user's profile.
    pub(crate) fn alone(tool: &Name) -> Self {
        Self { key: String::new(), value: tool.kind().to_owned() }
    }
}

impl Patch {
    /// Keeps records apart by the arguments that `may_locate`. Where nothing else names the record
    /// and something else is set, they are its name and no change.
    pub(super) fn locate_by(&mut self, may_locate: impl Fn(&str) -> bool) {
        let doubtful = self.assignments.iter().filter(|it| may_locate(&it.name));
        let mut locators: Vec<_> = doubtful.map(|it| Locator::new(&it.name, &it.new)).collect();
        if self.id.is_none() && locators.len() < self.assignments.len() {
            self.assignments.retain(|it| !may_locate(&it.name));
            self.id = locators.pop();
        }
        self.containers.append(&mut locators);
    }

    /// A bulk update names its records in a list.
    pub(super) fn for_each_id(self) -> Vec<Self> {
        let list =
            self.id.as_ref().and_then(|id| Some((&id.key, json::parse(id.value.as_bytes())?)));
        match list {
            Some((key, Value::Array(ids))) if (1..=MAX_IDS).contains(&ids.len()) => ids
                .iter()
                .map(|id| Self { id: Some(Locator::new(key, id)), ..self.clone() })
                .collect(),
            _ => vec![self],
        }
    }
}
