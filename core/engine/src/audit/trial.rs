//! Tries a rule on a call of which only the log's entry is left.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::log::HIDDEN;
use crate::call_rule::CallRule;
use crate::checks::footprint::{Destination, Footprint};
use crate::profiles::{Catalog, Effect};
use crate::subject::Subject;

/// The keys of a [`LogEntry`](super::LogEntry) that bear on a rule.
#[derive(Debug, Deserialize)]
pub struct LoggedCall {
    pub(crate) id: String,
    site: String,
    server: String,
    subject: Subject,
    #[serde(default)]
    domains: Vec<String>,
    #[serde(default)]
    effects: BTreeSet<Effect>,
}

impl LoggedCall {
    /// As far as the log can tell: it has no subdomains, and no names of inner operations.
    pub(crate) fn matches(&self, rule: &CallRule) -> bool {
        let Self { site, server, subject: Subject::Call(operation), domains, effects, .. } = self
        else {
            return false;
        };
        let destination = |name: &String| Destination {
            name: name.clone(),
            host: (name != HIDDEN).then(|| name.clone()),
        };
        let mut call = Footprint {
            name: operation.name.clone(),
            effects: effects.clone(),
            destinations: domains.iter().map(destination).collect(),
        };
        // An entry of release 0.1.0 has none.
        if effects.is_empty() {
            call.effects.insert(Catalog::default().capabilities(server, operation).effect);
        }
        rule.would_have_matched(site, server, &call)
    }
}
