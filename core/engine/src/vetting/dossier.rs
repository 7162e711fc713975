//! All that one connector has defined.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use crate::audit::tokens;
use crate::detect::excerpt;
use crate::json::text;
use crate::profiles::{CapabilityFlags, Catalog, Effect, Store};
use crate::subject::Operation;

/// Each list of definitions, with the word for one of them. Resources are data, and come and go.
const LISTS: [(&str, &str); 3] =
    [("tools", "tool"), ("prompts", "prompt"), ("resourceTemplates", "template")];
const INSTRUCTIONS: &str = "instructions";

/// A connector's instructions, tools, prompts and resource templates.
#[derive(Debug, Default)]
pub struct Dossier {
    /// By a name such as `tool search`. Two definitions of one name are both kept.
    pub(super) definitions: BTreeMap<String, Vec<Value>>,
}

/// What one tool can do, and what it costs.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ToolSummary {
    /// Fit to be shown.
    pub name: String,
    /// The word by which a rule would name what it does.
    effect: Effect,
    /// What it can do towards a leak.
    #[serde(flatten)]
    pub abilities: CapabilityFlags,
    /// An estimate of the room that it takes in the model's context.
    pub tokens: usize,
}

impl Dossier {
    /// Takes in whatever the result of a request defines.
    pub fn note(&mut self, result: &Value) {
        let instructions = result.get(INSTRUCTIONS).filter(|it| it.is_string() && *it != "");
        let listed = LISTS.iter().flat_map(|(list, kind)| {
            let items = result.get(list).and_then(Value::as_array).into_iter().flatten();
            items.map(move |it| (format!("{kind} {}", excerpt(name(it))), it))
        });
        for (key, definition) in listed.chain(instructions.map(|it| (INSTRUCTIONS.to_owned(), it)))
        {
            let known = self.definitions.entry(key).or_default();
            if known.last() != Some(definition) {
                known.push(definition.clone());
            }
        }
    }

    /// Whether it has defined nothing.
    pub fn is_empty(&self) -> bool {
        self.definitions.is_empty()
    }

    /// In the order of their names.
    pub fn tool_names(&self) -> Vec<String> {
        self.of_kind("tool ").map(|it| name(it).to_owned()).collect()
    }

    /// Each tool, as the guard would see it.
    pub fn tools(&self) -> Vec<ToolSummary> {
        let mut catalog = Catalog::default();
        catalog.fit_profiles("", &self.tool_names());
        let summary = |definition: &Value| {
            catalog.learn_tool("", name(definition), definition);
            let capabilities = catalog.capabilities("", &Operation::tool(name(definition)));
            let mut abilities = capabilities.flags();
            // The guard knows of each command whether it fetches, and a scan cannot.
            abilities.outsiders |=
                capabilities.store == Store::Runner && capabilities.effect == Effect::Run;
            ToolSummary {
                name: excerpt(name(definition)),
                effect: capabilities.effect,
                abilities,
                tokens: tokens(definition),
            }
        };
        self.of_kind("tool ").map(summary).collect()
    }

    /// An estimate of what its instructions and tools add to each request to a model.
    pub fn tokens(&self) -> usize {
        self.of_kind("tool ").chain(self.of_kind(INSTRUCTIONS)).map(tokens).sum()
    }

    fn of_kind(&self, kind: &str) -> impl Iterator<Item = &Value> {
        let named = self.definitions.iter().filter(move |(key, _)| key.starts_with(kind));
        named.filter_map(|(_, versions)| versions.last())
    }
}

impl ToolSummary {
    /// Whether its definition does not tell what it does, so that its abilities are assumed.
    pub fn is_unclear(&self) -> bool {
        self.effect == Effect::Run && !self.abilities.way_out && !self.abilities.outsiders
    }

    /// Whether it changes nothing.
    pub fn only_reads(&self) -> bool {
        self.effect.only_reads()
    }
}

fn name(definition: &Value) -> &str {
    text(definition, "/name").unwrap_or_default()
}
