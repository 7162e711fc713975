//! What the servers in a tab have told the model about themselves.

use serde::Serialize;

use super::alerts::{Alerts, Report};
use super::definitions::{Definition, Definitions, subject_named};
use super::lines::Line;
use super::log::{AuditLog, Step};
use crate::checks::pins::{Diff, Pins};
use crate::policy::{Admission, EffectivePolicy, Policy};
use crate::profiles::{CapabilityFlags, Catalog};

/// A tool, or a server's instructions.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct InventoryTool {
    /// Empty for instructions.
    pub name: String,
    /// The start of its description.
    pub summary: String,
    pub lines: Vec<Line>,
    pub tokens: usize,
    pub abilities: CapabilityFlags,
    pub is_corrected: bool,
    pub is_off: bool,
    /// Whether the model gets it: it is neither switched off nor removed.
    pub is_given: bool,
    pub report: Option<Report>,
    /// How it has changed, until the user acknowledges that.
    pub change: Option<Diff>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct InventoryServer {
    pub name: String,
    pub is_off: bool,
    /// An estimate of the room that it takes in the model's context.
    pub tokens: usize,
    pub tools: Vec<InventoryTool>,
}

/// What the agent in a tab was told.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Inventory {
    /// The servers that the tab has used.
    pub servers: Vec<InventoryServer>,
    /// Whether the tools that are on can read private data, read outsiders' text and send.
    pub has_all_three: bool,
    /// The latest calls and results, the newest first.
    pub steps: Vec<Step>,
}

/// What an inventory is drawn from.
pub(crate) struct Records<'a> {
    pub definitions: &'a Definitions,
    pub catalog: &'a Catalog,
    pub alerts: &'a Alerts,
    pub log: &'a AuditLog,
    pub pins: &'a Pins,
}

impl Records<'_> {
    pub(crate) fn inventory(&self, policy: &EffectivePolicy) -> Inventory {
        let servers: Vec<_> = self.catalog.servers().map(|it| self.server(policy.on(it))).collect();
        let given = || servers.iter().flat_map(|it| &it.tools).filter(|it| it.is_given);
        let any = |has: fn(CapabilityFlags) -> bool| given().any(|tool| has(tool.abilities));
        Inventory {
            has_all_three: any(|it| it.private) && any(|it| it.outsiders) && any(|it| it.way_out),
            steps: self.log.steps().filter(|step| !step.subject.is_definition()).cloned().collect(),
            servers,
        }
    }

    /// How many definitions have a change that the user has not acknowledged.
    pub(crate) fn count_changed(&self) -> usize {
        let changed = |server: &String| {
            let subjects = self.definitions.of_server(server).map(|(name, _)| subject_named(name));
            subjects.filter_map(|it| self.pins.unacknowledged(server, &it)).count()
        };
        self.catalog.servers().map(changed).sum()
    }

    fn server(&self, policy: Policy) -> InventoryServer {
        let definitions = self.definitions.of_server(policy.server);
        let tools: Vec<_> = definitions.map(|(name, it)| self.tool(name, it, policy)).collect();
        let tokens = tools.iter().filter(|tool| tool.is_given).map(|tool| tool.tokens).sum();
        let (name, is_off) = (policy.server.to_owned(), policy.has_switched_off(""));
        InventoryServer { name, is_off, tokens, tools }
    }

    fn tool(&self, name: &str, definition: &Definition, policy: Policy) -> InventoryTool {
        let abilities = (!name.is_empty()).then(|| policy.flags(self.catalog, name));
        InventoryTool {
            name: name.to_owned(),
            summary: definition.summary.clone(),
            lines: definition.lines.to_vec(),
            tokens: definition.tokens,
            abilities: abilities.unwrap_or_default(),
            is_corrected: policy.correction(name).is_some(),
            is_off: policy.has_switched_off(name),
            is_given: definition.is_given()
                && definition.admission(name, policy) != Admission::Withheld,
            report: self.alerts.get(&definition.report).cloned(),
            change: self.pins.unacknowledged(policy.server, &subject_named(name)),
        }
    }
}
