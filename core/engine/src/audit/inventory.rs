//! What the servers in a tab have told the model about themselves.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::alerts::{Alerts, Report, masked};
use super::lines::{self, Line, lines_of};
use super::log::{AuditLog, Step};
use crate::detect::redaction::Redaction;
use crate::document::Document;
use crate::policy::{EffectivePolicy, Policy};
use crate::profiles::{CapabilityFlags, Catalog};
use crate::subject::Subject;

/// Past this many bytes, definitions are listed without their text.
const MAX_BYTES: usize = 400_000;
const MAX_DEFINITIONS: usize = 2000;
/// A rule of thumb for English and JSON.
const BYTES_PER_TOKEN: usize = 4;

#[derive(Serialize, Deserialize)]
struct Definition {
    lines: Vec<Line>,
    tokens: usize,
    /// The id of the report about it.
    report: String,
}

/// By server and tool. A server's instructions have no tool's name.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Definitions {
    servers: BTreeMap<String, BTreeMap<String, Definition>>,
    size: usize,
}

/// A tool, or a server's instructions.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct InventoryTool {
    /// Empty for instructions.
    pub name: String,
    pub lines: Vec<Line>,
    pub tokens: usize,
    pub abilities: CapabilityFlags,
    pub is_corrected: bool,
    pub is_off: bool,
    pub report: Option<Report>,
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

impl Definitions {
    /// `report` is the id of the report about it, if there is one.
    pub(crate) fn keep(
        &mut self,
        server: &str,
        subject: &Subject,
        definition: &Document,
        redactions: &[Redaction],
        report: &str,
    ) {
        let name = match masked(subject) {
            Subject::Tool(name) => name,
            Subject::Instructions => String::new(),
            _ => return,
        };
        let tools = self.servers.entry(server.to_owned()).or_default();
        self.size =
            self.size.saturating_sub(tools.remove(&name).map_or(0, |old| lines::size(&old.lines)));
        if tools.len() < MAX_DEFINITIONS {
            let has_room = self.size < MAX_BYTES;
            let lines = if has_room { lines_of(definition, redactions, None) } else { Vec::new() };
            self.size += lines::size(&lines);
            let tokens = definition.value.to_string().len().div_ceil(BYTES_PER_TOKEN);
            tools.insert(name, Definition { lines, tokens, report: report.to_owned() });
        }
    }

    fn of_server(&self, catalog: &Catalog, alerts: &Alerts, policy: Policy) -> InventoryServer {
        let definitions = self.servers.get(policy.server).into_iter().flatten();
        let tools = definitions.map(|(name, Definition { lines, tokens, report })| InventoryTool {
            name: name.clone(),
            lines: lines.clone(),
            tokens: *tokens,
            abilities: if name.is_empty() {
                CapabilityFlags::default()
            } else {
                policy.flags(catalog, name)
            },
            is_corrected: policy.correction(name).is_some(),
            is_off: policy.has_switched_off(name),
            report: alerts.get(report).cloned(),
        });
        let tools: Vec<_> = tools.collect();
        let tokens = tools.iter().filter(|tool| !tool.is_off).map(|tool| tool.tokens).sum();
        let (name, is_off) = (policy.server.to_owned(), policy.has_switched_off(""));
        InventoryServer { name, is_off, tokens, tools }
    }
}

impl Inventory {
    pub(crate) fn new(
        definitions: &Definitions,
        catalog: &Catalog,
        alerts: &Alerts,
        log: &AuditLog,
        policy: &EffectivePolicy,
    ) -> Self {
        let of_server = |server: &String| definitions.of_server(catalog, alerts, policy.on(server));
        let servers: Vec<_> = catalog.servers().map(of_server).collect();
        let is_on = |tool: &&InventoryTool| {
            !tool.is_off && !tool.report.as_ref().is_some_and(|it| it.outcome.stops())
        };
        let any = |has: fn(CapabilityFlags) -> bool| {
            servers.iter().flat_map(|it| &it.tools).filter(is_on).any(|tool| has(tool.abilities))
        };
        Self {
            has_all_three: any(|it| it.private) && any(|it| it.outsiders) && any(|it| it.way_out),
            steps: log.steps().filter(|step| !step.subject.is_definition()).cloned().collect(),
            servers,
        }
    }
}
