//! The definitions that a team has reviewed. This format is kept in people's repositories, and
//! every release must open it.
//!
//! The browser's pins forgive a rewording, so as to stay quiet. A lock forgives nothing but order.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::dossier::Dossier;
use crate::detect::{excerpt, quote};
use crate::digest;
use crate::document::sentences;
use crate::finding::{Evidence, Finding, Severity};
use crate::rules::changed::SINCE_LOCK;
use crate::stored::{self, StoredError};
use crate::text::slice;

const VERSION: u32 = 1;
/// Lists whose order means nothing, and differs from one start of a server to the next.
const SETS: [&str; 3] = ["required", "enum", "type"];

type Definitions = BTreeMap<String, Value>;

/// Each connector's definitions, with secrets masked.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    version: u32,
    connectors: BTreeMap<String, Definitions>,
}

impl Default for Lock {
    fn default() -> Self {
        Self { version: VERSION, connectors: BTreeMap::new() }
    }
}

impl Lock {
    /// Opens what [`Self::to_json`] gave, in this release or an earlier one.
    ///
    /// # Errors
    ///
    /// If the text is something else, or comes from a later release.
    pub fn from_json(text: &str) -> Result<Self, StoredError> {
        stored::open(text, VERSION)
    }

    /// The same definitions give the same text.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// Gives the only connector another name, if `dossier` has one of its tools: a file may have
    /// moved, or a test server have got another port.
    pub fn follow(&mut self, name: &str, dossier: &Dossier) {
        let is_same = |known: &Definitions| {
            known.keys().any(|it| it.starts_with("tool ") && dossier.definitions.contains_key(it))
        };
        if self.connectors.len() == 1 && self.connectors.values().all(is_same) {
            let known = std::mem::take(&mut self.connectors).into_values();
            self.connectors = known.map(|it| (name.to_owned(), it)).collect();
        }
    }

    /// One finding for each definition that is new, has changed or is gone, each with that
    /// definition's name. Unless the dossier `is_whole`, what it lacks may still be there.
    pub fn compare(&self, name: &str, dossier: &Dossier, is_whole: bool) -> Vec<(String, Finding)> {
        let (none, new) = (Definitions::new(), locked(dossier));
        let old = self.connectors.get(name).unwrap_or(&none);
        let keys: BTreeSet<_> = new.keys().chain(old.keys().filter(|_| is_whole)).collect();
        let changed = keys.into_iter().filter(|key| old.get(*key) != new.get(*key));
        changed.map(|key| (key.clone(), change(old.get(key), new.get(key)))).collect()
    }

    /// Takes a connector's definitions as reviewed.
    pub fn accept(&mut self, name: &str, dossier: &Dossier) {
        self.connectors.insert(name.to_owned(), locked(dossier));
    }
}

fn locked(dossier: &Dossier) -> Definitions {
    let lock = |versions: &Vec<Value>| match versions.as_slice() {
        [only] => canonical(only, ""),
        all => all.iter().map(|it| canonical(it, "")).collect(),
    };
    dossier.definitions.iter().map(|(key, versions)| (key.clone(), lock(versions))).collect()
}

fn canonical(value: &Value, key: &str) -> Value {
    match value {
        Value::String(text) => without_secrets(text).into(),
        Value::Object(fields) => {
            let fields = fields.iter().map(|(key, it)| (without_secrets(key), canonical(it, key)));
            fields.collect::<BTreeMap<_, _>>().into_iter().collect()
        }
        Value::Array(items) => {
            let mut items: Vec<_> = items.iter().map(|it| canonical(it, "")).collect();
            if SETS.contains(&key) {
                items.sort_by_cached_key(Value::to_string);
            }
            items.into()
        }
        plain => plain.clone(),
    }
}

/// An order can pose as a secret, so a digest stands for what is masked.
fn without_secrets(text: &str) -> String {
    let masked = quote::masked(text);
    if masked == text { masked } else { format!("{masked} ~{:.12}", digest::of(text.into())) }
}

fn change(old: Option<&Value>, new: Option<&Value>) -> Finding {
    let diff = |by_sentence| {
        let [old, new] = [old, new].map(|value| {
            let mut all = Vec::new();
            if let Some(value) = value {
                lines(value, "", by_sentence, &mut all);
            }
            all
        });
        (beyond(&new, &old), beyond(&old, &new))
    };
    // Where only the order of sentences has changed, the whole text shows that.
    let (added, removed) =
        Some(diff(true)).filter(|(a, b)| a.len() + b.len() > 0).unwrap_or_else(|| diff(false));
    let summary = match (old, new) {
        (None, _) => "It is new.".to_owned(),
        (_, None) => "It is gone.".to_owned(),
        _ => excerpt(&if added.is_empty() { &removed } else { &added }.join(" ")),
    };
    SINCE_LOCK.finding(Severity::Warning, "", summary, Some(Evidence::Change { added, removed }))
}

fn beyond(these: &[String], those: &[String]) -> Vec<String> {
    let those: BTreeSet<_> = those.iter().collect();
    these.iter().filter(|it| !those.contains(it)).cloned().collect()
}

/// Each value after its path, such as `inputSchema.properties.to.type: string`.
fn lines(value: &Value, path: &str, by_sentence: bool, all: &mut Vec<String>) {
    let line =
        |text: &str| if path.is_empty() { text.to_owned() } else { format!("{path}: {text}") };
    let below =
        |step: &str| if path.is_empty() { step.to_owned() } else { format!("{path}.{step}") };
    match value {
        Value::String(text) if by_sentence && !text.trim().is_empty() => {
            all.extend(sentences::of(text).into_iter().map(|span| line(slice(text, span).trim())));
        }
        Value::Object(fields) if !fields.is_empty() => {
            fields.iter().for_each(|(key, it)| lines(it, &below(key), by_sentence, all));
        }
        Value::Array(items) if items.iter().any(Value::is_object) => {
            for (at, item) in items.iter().enumerate() {
                lines(item, &below(&at.to_string()), by_sentence, all);
            }
        }
        whole => all.push(line(&whole.to_string())),
    }
}
