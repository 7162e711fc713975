//! What the servers in a tab have told the model about themselves.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::journal::Report;
use super::lines::{self, Line};
use super::tab::Tab;
use super::timeline::Step;
use crate::event::{Channel, Operation, Subject};
use crate::examine::Matter;
use crate::policy::{Policy, Stance};
use crate::profiles::Abilities;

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
pub(super) struct Definitions {
    servers: BTreeMap<String, BTreeMap<String, Definition>>,
    size: usize,
}

/// A tool, or a server's instructions.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ToldTool {
    /// Empty for instructions.
    pub name: String,
    pub lines: Vec<Line>,
    pub tokens: usize,
    pub abilities: Abilities,
    pub is_corrected: bool,
    pub is_off: bool,
    pub report: Option<Report>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ToldServer {
    pub name: String,
    pub is_off: bool,
    /// An estimate of the room that it takes in the model's context.
    pub tokens: usize,
    pub tools: Vec<ToldTool>,
}

/// What the agent in a tab was told.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Told {
    /// The servers that the tab has used.
    pub servers: Vec<ToldServer>,
    /// Whether the tools that are on can read private data, read outsiders' text and send.
    pub has_all_three: bool,
    /// The latest calls and results, the newest first.
    pub steps: Vec<Step>,
}

impl Definitions {
    pub(super) fn keep(&mut self, server: &str, matter: &Matter, value: &Value) {
        let name = match matter.subject.masked() {
            Subject::Tool(name) => name,
            Subject::Instructions => String::new(),
            _ => return,
        };
        let tools = self.servers.entry(server.to_owned()).or_default();
        self.size =
            self.size.saturating_sub(tools.remove(&name).map_or(0, |old| lines::size(&old.lines)));
        if tools.len() < MAX_DEFINITIONS {
            let lines = if self.size < MAX_BYTES {
                lines::of(value, &matter.cuts, None)
            } else {
                Vec::new()
            };
            self.size += lines::size(&lines);
            let tokens = value.to_string().len().div_ceil(BYTES_PER_TOKEN);
            tools.insert(name, Definition { lines, tokens, report: matter.digest.clone() });
        }
    }
}

impl Told {
    pub(super) fn new(tab: Option<&Tab>, stance: &Stance) -> Self {
        let servers: Vec<_> = tab
            .iter()
            .flat_map(|tab| {
                tab.servers.iter().map(|server| ToldServer::new(tab, Policy { stance, server }))
            })
            .collect();
        let is_on = |tool: &&ToldTool| {
            !tool.is_off && !tool.report.as_ref().is_some_and(|it| it.outcome.stops())
        };
        let any = |has: fn(Abilities) -> bool| {
            servers.iter().flat_map(|it| &it.tools).filter(is_on).any(|tool| has(tool.abilities))
        };
        Self {
            has_all_three: any(|it| it.private) && any(|it| it.outsiders) && any(|it| it.way_out),
            steps: tab
                .iter()
                .flat_map(|tab| tab.timeline.steps())
                .filter(|step| !step.subject.is_definition())
                .cloned()
                .collect(),
            servers,
        }
    }
}

impl ToldServer {
    fn new(tab: &Tab, policy: Policy) -> Self {
        let definitions = tab.definitions.servers.get(policy.server).into_iter().flatten();
        let tools = definitions.map(|(name, Definition { lines, tokens, report })| {
            let operation = Operation { channel: Channel::Tool, name: name.clone() };
            let correction = policy.correction(name);
            let guess = || tab.catalog.capabilities(policy.server, &operation).abilities();
            ToldTool {
                name: name.clone(),
                lines: lines.clone(),
                tokens: *tokens,
                abilities: if name.is_empty() {
                    Abilities::default()
                } else {
                    correction.unwrap_or_else(guess)
                },
                is_corrected: correction.is_some(),
                is_off: policy.has_switched_off(name),
                report: tab.journal.reports().find(|it| it.id == *report).cloned(),
            }
        });
        let tools: Vec<_> = tools.collect();
        let tokens = tools.iter().filter(|tool| !tool.is_off).map(|tool| tool.tokens).sum();
        Self { name: policy.server.to_owned(), is_off: policy.has_switched_off(""), tokens, tools }
    }
}
