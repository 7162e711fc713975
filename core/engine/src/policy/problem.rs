//! Reads a policy value by value, so that one mistake is named and costs nothing but itself.

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::detect::excerpt;

/// A misspelling is at least this much like the key that it stands for.
const MIN_LIKENESS: f64 = 0.6;

/// A part of a policy that does not apply, because it cannot be understood.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PolicyProblem {
    /// Where it stands, such as `rules[2].effect`.
    pub key: String,
    /// What is wrong there.
    pub fault: Fault,
}

/// What is wrong with a part of a policy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Fault {
    /// There is no such key.
    UnknownKey {
        /// The one that was probably meant.
        meant: Option<&'static str>,
    },
    /// The key cannot have this value.
    BadValue {
        /// As JSON. It is empty where it may hold a token.
        value: String,
        /// Values that it can have.
        examples: &'static str,
    },
}

pub(super) type Read<T> = Result<T, PolicyProblem>;

/// A value, and where it stands.
#[derive(Clone)]
pub(super) struct Entry<'a> {
    pub key: String,
    pub value: &'a Value,
}

impl<'a> Entry<'a> {
    pub(super) fn root(value: &'a Value) -> Self {
        Self { key: String::new(), value }
    }

    /// Each field, with its name.
    pub(super) fn fields(&self, examples: &'static str) -> Read<Vec<(&'a str, Self)>> {
        let fields = self.value.as_object().ok_or_else(|| self.bad(examples))?;
        Ok(fields.iter().map(|(name, value)| (name.as_str(), self.field(name, value))).collect())
    }

    pub(super) fn field(&self, name: &str, value: &'a Value) -> Self {
        let dot = if self.key.is_empty() { "" } else { "." };
        Self { key: format!("{}{dot}{}", self.key, excerpt(name)), value }
    }

    /// Each item of a list. A form leaves empty rows behind, which are none.
    pub(super) fn items(&self, examples: &'static str) -> Read<Vec<Self>> {
        let items = self.value.as_array().ok_or_else(|| self.bad(examples))?.iter().enumerate();
        let items = items.filter(|(_, it)| it.as_str().is_none_or(|it| !it.trim().is_empty()));
        Ok(items.map(|(at, value)| Self { key: format!("{}[{at}]", self.key), value }).collect())
    }

    /// What `parse` makes of a text.
    pub(super) fn text<T>(
        &self,
        examples: &'static str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Read<T> {
        self.value.as_str().map(str::trim).and_then(parse).ok_or_else(|| self.bad(examples))
    }

    pub(super) fn flag(&self) -> Read<bool> {
        self.value.as_bool().ok_or_else(|| self.bad("true, false"))
    }

    pub(super) fn bad(&self, examples: &'static str) -> PolicyProblem {
        let json = self.value.to_string();
        let value = if json.contains("://") { String::new() } else { excerpt(&json) };
        PolicyProblem { key: self.key.clone(), fault: Fault::BadValue { value, examples } }
    }

    pub(super) fn unknown(&self, name: &str, known: &[&'static str]) -> PolicyProblem {
        let name = excerpt(name).to_lowercase();
        let likeness = |it: &str| strsim::normalized_damerau_levenshtein(&it.to_lowercase(), &name);
        let meant = known.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let meant = meant.filter(|it| likeness(it) >= MIN_LIKENESS);
        PolicyProblem { key: self.key.clone(), fault: Fault::UnknownKey { meant } }
    }
}

/// The variant that has this name, which people write in any letter case.
pub(super) fn variant<T: DeserializeOwned>(name: &str) -> Option<T> {
    let parse = |name: &str| serde_json::from_value(name.into()).ok();
    let (first, rest) = name.split_at_checked(1)?;
    parse(&(first.to_lowercase() + rest)).or_else(|| parse(&name.to_lowercase()))
}

impl fmt::Display for PolicyProblem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let key = if self.key.is_empty() { "it" } else { &self.key };
        match &self.fault {
            Fault::UnknownKey { meant: None } => write!(out, "unknown key {key}"),
            Fault::UnknownKey { meant: Some(meant) } => {
                write!(out, "unknown key {key}; did you mean {meant}?")
            }
            Fault::BadValue { value, examples } => {
                let fault = match value.as_str() {
                    "" => "is not valid".to_owned(),
                    "null" => "cannot be left out".to_owned(),
                    value => format!("cannot be {value}"),
                };
                write!(out, "{key} {fault}; it takes values such as {examples}")
            }
        }
    }
}

impl std::error::Error for PolicyProblem {}
