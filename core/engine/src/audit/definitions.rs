//! The latest definitions that each server in a tab has given, and which of them the chat has got.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::alerts::masked;
use super::lines::{self, Extent, Line, lines_of};
use crate::detect::excerpt;
use crate::detect::redaction::Redaction;
use crate::document::Document;
use crate::policy::{Admission, EffectivePolicy, Policy};
use crate::subject::Subject;
use crate::{json, stored};

/// Past this many bytes, definitions are listed without their text.
const MAX_BYTES: usize = 400_000;
const MAX_DEFINITIONS: usize = 2000;
/// A rule of thumb for English and JSON.
const BYTES_PER_TOKEN: usize = 4;

/// What the user's answer about a definition is bound to.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub digest: String,
    /// The ids of the rules that would hold it, whatever is muted or trusted.
    pub dangers: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Definition {
    pub lines: Arc<[Line]>,
    /// The start of its description.
    pub(super) summary: String,
    pub(super) tokens: usize,
    /// The id of the report about it.
    pub report: String,
    identity: Identity,
    /// `None` until it is delivered, and where a host lists it on its own servers.
    listed: Option<Listed>,
}

/// How one definition is shown, as far as that has been worked out.
#[derive(Default)]
pub(crate) struct Rendering {
    lines: OnceLock<Arc<[Line]>>,
    summary_and_tokens: OnceLock<(String, usize)>,
}

/// How things stood when the chat listed a definition.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Listed {
    admission: Admission,
    is_withheld: bool,
}

/// By server and tool. A server's instructions have no tool's name.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Definitions {
    servers: BTreeMap<String, BTreeMap<String, Definition>>,
    size: usize,
}

impl Definition {
    pub(super) fn admission(&self, name: &str, policy: Policy) -> Admission {
        policy.admission(name, &self.identity.digest, &self.identity.dangers)
    }

    /// Whether the chat has it.
    pub(super) fn is_given(&self) -> bool {
        self.listed.is_none_or(|it| !it.is_withheld)
    }

    /// Whether listing it again would come out differently.
    fn is_stale(&self, name: &str, policy: Policy) -> bool {
        let now = self.admission(name, policy);
        self.listed.is_some_and(|Listed { admission, is_withheld }| {
            now != admission
                && now != if is_withheld { Admission::Withheld } else { Admission::Given }
        })
    }
}

impl Definitions {
    /// `report` is the id of the report about it, if there is one.
    pub(crate) fn keep(
        &mut self,
        (server, subject): (&str, &Subject),
        (definition, rendering): (&Document, &Rendering),
        redactions: &[Redaction],
        identity: &Identity,
        report: &str,
    ) {
        let Some(name) = name_of(subject) else { return };
        let tools = self.servers.entry(server.to_owned()).or_default();
        self.size =
            self.size.saturating_sub(tools.remove(&name).map_or(0, |old| lines::size(&old.lines)));
        if tools.len() < MAX_DEFINITIONS {
            let lines = || lines_of(definition, redactions, None, Extent::Start).into();
            let lines = (self.size < MAX_BYTES).then(|| rendering.lines.get_or_init(lines));
            let (summary, tokens) = rendering.summary_and_tokens.get_or_init(|| {
                let description = json::text(&definition.value, "/description");
                (excerpt(description.unwrap_or_default()), tokens(&definition.value))
            });
            let definition = Definition {
                lines: lines.cloned().unwrap_or_default(),
                summary: summary.clone(),
                tokens: *tokens,
                report: report.to_owned(),
                identity: identity.clone(),
                listed: None,
            };
            self.size += lines::size(&definition.lines);
            tools.insert(name, definition);
        }
    }

    pub(crate) fn get(&self, server: &str, subject: &Subject) -> Option<&Definition> {
        self.servers.get(server)?.get(&name_of(subject)?)
    }

    pub(super) fn of_server(&self, server: &str) -> impl Iterator<Item = (&String, &Definition)> {
        self.servers.get(server).into_iter().flatten()
    }

    pub(crate) fn note_listed(&mut self, subject: &Subject, is_withheld: bool, policy: Policy) {
        let Some(name) = name_of(subject) else { return };
        if let Some(known) = self.servers.get_mut(policy.server).and_then(|it| it.get_mut(&name)) {
            known.listed = Some(Listed { admission: known.admission(&name, policy), is_withheld });
        }
    }

    /// The page is about to list afresh whatever it still uses.
    pub(crate) fn note_reload(&mut self) {
        self.servers.values_mut().flat_map(BTreeMap::values_mut).for_each(|it| it.listed = None);
    }

    /// Whether the user has removed the tool as it is now defined.
    pub(crate) fn is_withheld(&self, tool: &str, policy: Policy) -> bool {
        let known = self.servers.get(policy.server).and_then(|it| it.get(tool));
        known.is_some_and(|it| it.admission(tool, policy) == Admission::Withheld)
    }

    /// Whether the settings have changed what the chat should have since it connected.
    pub(crate) fn are_stale(&self, policy: &EffectivePolicy) -> bool {
        self.all(policy).any(|(name, it, policy)| it.is_stale(name, policy))
    }

    /// Whether the chat has a tool that it should no longer offer to its model.
    pub(crate) fn has_withdrawn(&self, policy: &EffectivePolicy) -> bool {
        self.all(policy).any(|(name, it, policy)| {
            it.listed.is_some_and(|it| !it.is_withheld)
                && it.admission(name, policy) == Admission::Withheld
        })
    }

    /// Whether that is so of the tool that a request to the model shows like this. Clients put a
    /// prefix before names, and have tools of their own.
    pub(crate) fn is_withdrawn(&self, shown: &str, about: &str, policy: &EffectivePolicy) -> bool {
        let fits = |name: &str, it: &Definition| {
            let is_described = || about.contains(it.summary.trim_end_matches('…'));
            !name.is_empty() && (shown == name || (shown.ends_with(name) && is_described()))
        };
        let mut fitting = self.all(policy).filter(|(name, it, _)| fits(name, it)).peekable();
        fitting.peek().is_some()
            && fitting.all(|(name, it, policy)| it.admission(name, policy) == Admission::Withheld)
    }

    fn all<'a>(
        &'a self,
        policy: &'a EffectivePolicy,
    ) -> impl Iterator<Item = (&'a String, &'a Definition, Policy<'a>)> {
        self.servers.iter().flat_map(move |(server, tools)| {
            tools.iter().map(move |(name, it)| (name, it, policy.on(server)))
        })
    }
}

/// An estimate of the room that a definition takes in a model's context.
pub(crate) fn tokens(definition: &Value) -> usize {
    stored::write(definition).len().div_ceil(BYTES_PER_TOKEN)
}

/// The subject that a definition is kept under this name for.
pub(crate) fn subject_named(name: &str) -> Subject {
    if name.is_empty() { Subject::Instructions } else { Subject::Tool(name.to_owned()) }
}

fn name_of(subject: &Subject) -> Option<String> {
    match masked(subject) {
        Subject::Tool(name) => Some(name),
        Subject::Instructions => Some(String::new()),
        _ => None,
    }
}
