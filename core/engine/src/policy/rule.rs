//! Reads a rule, and says which acts it matches.

use serde_json::Value;

use super::connector_pattern::{self, glob};
use super::problem::{Entry, PolicyProblem, Read, variant};
use super::{domain, pattern};
use crate::call_rule::{CallRule, RuleAction};
use crate::checks::footprint::{Destination, Footprint};
use crate::document::addresses::{self, is_within};
use crate::profiles::Effect;
use crate::text::file_name;

const KEYS: [&str; 7] = ["action", "effect", "tool", "connector", "site", "to", "notTo"];
const ACTIONS: &str = r#""allow", "ask", "deny""#;
const EFFECTS: &str = r#""read", "search", "run", "write", "delete", "publish", "send", "grant", "pay", "write, delete""#;
const DOMAINS: &str = r#"["firm.example"]"#;
pub(super) const CONNECTORS: &str = r#""https://*.firm.example/*", "Gmail""#;
const SEPARATORS: [char; 3] = [',', ';', '\n'];

impl TryFrom<Value> for CallRule {
    type Error = PolicyProblem;

    fn try_from(value: Value) -> Read<Self> {
        Self::read(&Entry::root(&value))
    }
}

impl CallRule {
    /// Without one of its keys a rule would match more than was meant, so one mistake voids it.
    pub(super) fn read(entry: &Entry) -> Read<Self> {
        let fields = entry.fields(r#"{"action": "ask", "effect": "delete"}"#)?;
        if let Some((name, field)) = fields.iter().find(|(name, _)| !KEYS.contains(name)) {
            return Err(field.unknown(name, &KEYS));
        }
        let field = |key| fields.iter().find(|(name, _)| *name == key).map(|(_, it)| it);
        let text = |key, examples, normalise: fn(&str) -> Option<String>| {
            let read =
                |it: &Entry| it.text(examples, |text| Some(each(text, normalise)?.join(", ")));
            field(key).map(read).transpose()
        };
        let action =
            field("action").cloned().unwrap_or_else(|| entry.field("action", &Value::Null));
        Ok(Self {
            action: action.text(ACTIONS, variant)?,
            effect: text("effect", EFFECTS, |it| variant::<Effect>(it).map(|_| it.to_lowercase()))?,
            tool: text("tool", r#""delete_*""#, |it| (!is_regex(it)).then(|| it.to_owned()))?,
            connector: text("connector", CONNECTORS, connector_pattern::normalise)?,
            site: text("site", r#""*.firm.example""#, |it| pattern::normalise(it).ok())?,
            to: field("to").map(domains).transpose()?,
            not_to: field("notTo").map(domains).transpose()?,
        })
    }

    pub(super) fn applies_on(&self, origin: &str) -> bool {
        any(self.site.as_ref(), |it| pattern::fit(it, origin).is_some())
    }

    pub(super) fn applies_to(&self, server: &str) -> bool {
        match &self.connector {
            Some(list) if self.action == RuleAction::Allow => {
                connector_pattern::covers(list.split(", "), server)
            }
            list => any(list.as_ref(), |it| connector_pattern::touches(it, server)),
        }
    }

    /// Whether it matches whatever its connectors are asked to do.
    pub(super) fn is_blanket(&self) -> bool {
        self.effect.is_none() && self.tool.is_none() && self.to.is_none() && self.not_to.is_none()
    }

    pub(super) fn names_tool(&self, tool: &str) -> bool {
        any(self.tool.as_ref(), |it| glob(it, tool))
    }

    pub(super) fn names_effect(&self, effect: Effect) -> bool {
        any(self.effect.as_ref(), |it| variant(it) == Some(effect))
    }

    /// Any part of an act is enough to stop it, and all of it must be covered to allow it.
    pub(super) fn matches(&self, tool: &str, act: &Footprint) -> bool {
        let Footprint { name, effects, destinations } = act;
        if self.action == RuleAction::Allow {
            let is_covered = |to: &Destination| to.host.is_some() && self.aims_at(to);
            let has_domains = self.to.is_some() || self.not_to.is_some();
            // The model chooses the name of an inner operation, and could borrow one.
            return self.names_tool(tool)
                && effects.last().is_some_and(|it| self.names_effect(*it))
                && (!has_domains
                    || (!destinations.is_empty() && destinations.iter().all(is_covered)));
        }
        let program = file_name(name.split(' ').next().unwrap_or_default());
        let reaches = |list: &Option<Vec<String>>, inside: bool| {
            list.as_ref().is_none_or(|list| destinations.iter().any(|to| is_in(to, list) == inside))
        };
        [tool, name, program].iter().any(|it| self.names_tool(it))
            && effects.iter().any(|it| self.names_effect(*it))
            && reaches(&self.to, true)
            && reaches(&self.not_to, false)
    }

    /// For a call of which only the registrable domains are known.
    pub(crate) fn would_have_matched(&self, origin: &str, server: &str, call: &Footprint) -> bool {
        let widened =
            |list: &Vec<String>| list.iter().map(|it| addresses::domain(it).to_owned()).collect();
        let (to, not_to) = (self.to.as_ref().map(widened), self.not_to.as_ref().map(widened));
        self.applies_on(origin)
            && self.applies_to(server)
            && Self { to, not_to, ..self.clone() }.matches(&call.name, call)
    }

    pub(super) fn aims_at(&self, to: &Destination) -> bool {
        self.to.as_ref().is_none_or(|it| is_in(to, it))
            && self.not_to.as_ref().is_none_or(|it| !is_in(to, it))
    }
}

/// The alternatives in a text, each in its stored form. `None` if there is none, or a bad one.
pub(super) fn each(text: &str, normalise: fn(&str) -> Option<String>) -> Option<Vec<String>> {
    let written = text.split(SEPARATORS).map(str::trim).filter(|it| !it.is_empty());
    written.map(normalise).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())
}

fn domains(list: &Entry) -> Read<Vec<String>> {
    // One person's address would stand for everybody at its domain.
    let normalise = |it: &str| domain::normalise(it).ok().filter(|_| !domain::is_mailbox(it));
    let mut domains = Vec::new();
    for item in list.items(DOMAINS)? {
        domains.extend(item.text(r#""firm.example""#, |it| each(it, normalise))?);
    }
    if domains.is_empty() { Err(list.bad(DOMAINS)) } else { Ok(domains) }
}

/// It would match no tool, and nobody would notice.
fn is_regex(pattern: &str) -> bool {
    pattern.contains(['^', '$', '|', '\\', '(', '[', '+']) || pattern.contains("_.*")
}

/// A key that is absent fits anything.
fn any(alternatives: Option<&String>, fits: impl Fn(&str) -> bool) -> bool {
    alternatives.is_none_or(|list| list.split(", ").any(fits))
}

fn is_in(to: &Destination, domains: &[String]) -> bool {
    to.host.as_ref().is_some_and(|host| domains.iter().any(|it| is_within(host, it)))
}
