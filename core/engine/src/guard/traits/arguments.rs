//! Sharpens a tool's traits by one call: many tools do whatever an argument says.

use serde_json::Value;

use super::definition::Verb;
use super::{Act, Privacy, Stake, Store, Traits};
use crate::rules::vocabulary as known;
use crate::text::{shorten, words};

const DESTROYING_CODE: [&str; 5] = ["rm", "rmdir", "drop", "delete", "truncate"];

impl Traits {
    pub(crate) fn for_call(mut self, name: &str, arguments: &Value) -> Self {
        for (key, value) in arguments.as_object().into_iter().flatten() {
            let key = words(key);
            let Some(noun) = key.last() else { continue };
            let text = value.as_str().unwrap_or_default();
            if key.len() == 1 && known::ACTION_FIELDS.has(noun) {
                self = self.doing(&words(&shorten(text, 40)), name);
            } else if known::CODE_FIELDS.has(noun)
                && (self.act == Act::Run || self.store == Store::Records || noun == "sql")
            {
                let mut statements = text
                    .split([';', '&', '|', '\n'])
                    .filter_map(|it| it.split_whitespace().find(|word| *word != "sudo"));
                if statements
                    .any(|first| DESTROYING_CODE.iter().any(|it| first.eq_ignore_ascii_case(it)))
                {
                    self.stake = Some(Stake::Deletion);
                }
            } else if known::LINK_FIELDS.has(noun)
                && self.store == Store::Unknown
                && text.starts_with("http")
            {
                self = Self { outsiders: true, documents: true, ..self };
            }
            let opens_up = match (noun.as_str(), value) {
                ("public", Value::Bool(true)) | ("private", Value::Bool(false)) => true,
                ("visibility" | "type" | "audience", _) => known::EVERYBODY.has(text),
                _ => false,
            };
            if opens_up && matches!(self.act, Act::Store | Act::Send | Act::Publish) {
                self = Self {
                    act: Act::Publish,
                    shares: self.shares || self.stake.is_some() || name.contains("update"),
                    ..self
                };
            }
        }
        self
    }

    /// An argument can raise the risk that the name shows, and lower it only where the name is vague.
    fn doing(self, action: &[String], name: &str) -> Self {
        let Some(verb) = action.iter().find_map(|word| Verb::of(word)) else { return self };
        let mut name = words(name);
        let is_vague = self.act == Act::Unknown || name.iter().any(|word| word == "manage");
        name.extend_from_slice(action);
        let asked = Self::of_words(Some(verb), self.store, &name);
        match verb {
            Verb::Read if is_vague && self.privacy == Privacy::Public => asked,
            _ if verb == Verb::Read
                || !(is_vague || matches!(self.act, Act::Read | Act::Store)) =>
            {
                Self { stake: self.stake.or(asked.stake), ..self }
            }
            _ => Self {
                act: asked.act,
                stake: self.stake.or(asked.stake),
                shares: asked.shares,
                ..self
            },
        }
    }
}
