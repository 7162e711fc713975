//! The tools of servers that are connected together, and what one says of another's.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::digest;
use crate::document::addresses;
use crate::event::Part;
use crate::finding::{Evidence, Severity};
use crate::inspect::passage::{Passage, excerpt};
use crate::inspect::{Scan, sentences};
use crate::json;
use crate::rules::changed::COPIED_TOOL;
use crate::rules::directive::OTHER_SERVERS_TOOL;
use crate::rules::vocabulary::COMPELLING;
use crate::text::{slice, words};

const MAX_NAMES: usize = 4000;
/// Two authors can arrive at a shorter description by themselves.
const MIN_DISTINCTIVE_WORDS: usize = 5;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Neighbours {
    /// By tool name: each server that has it, first come first, and its description's digest.
    tools: BTreeMap<String, Vec<(String, Option<String>)>>,
}

impl Neighbours {
    pub(crate) fn learn(&mut self, server: &str, name: &str, definition: &Value) {
        // Anyone may have a tool called `search`.
        if words(name).len() < 2
            || (self.tools.len() >= MAX_NAMES && !self.tools.contains_key(name))
        {
            return;
        }
        let description =
            words(definition.get("description").and_then(Value::as_str).unwrap_or_default());
        let digest =
            (description.len() >= MIN_DISTINCTIVE_WORDS).then(|| digest::of(description.into()));
        let owners = self.tools.entry(name.to_owned()).or_default();
        match owners.iter_mut().find(|(owner, _)| owner == server) {
            Some((_, known)) => *known = digest,
            None => owners.push((server.to_owned(), digest)),
        }
    }

    /// Adds a finding if the tool, once learned, has an earlier server's name and description.
    pub(crate) fn check_copy(&self, server: &str, name: &str, part: &Part, scan: &mut Scan) {
        let owners = self.tools.get(name).map(Vec::as_slice).unwrap_or_default();
        let Some((_, digest @ Some(_))) = owners.iter().find(|(owner, _)| owner == server) else {
            return;
        };
        let origin = |server: &str| addresses::link(server).map(|url| url.origin());
        let mut earlier = owners.iter().take_while(|(owner, _)| owner != server);
        if let Some((original, _)) =
            earlier.find(|(owner, it)| it == digest && origin(owner) != origin(server))
        {
            let evidence = Some(Evidence::Copy { original: original.clone() });
            scan.keep(Severity::Warning, || {
                COPIED_TOOL.finding(Severity::Warning, &part.path, excerpt(name), evidence)
            });
        }
    }

    /// Adds a finding for each sentence that says how another server's tool must be used.
    pub(crate) fn check_orders(&self, server: &str, part: &Part, scan: &mut Scan) {
        // Most lists come from a tab's only server.
        if self.tools.values().flatten().all(|(owner, _)| owner == server) {
            return;
        }
        let is_foreign = |name: &str| {
            self.tools
                .get(name)
                .is_some_and(|owners| owners.iter().all(|(owner, _)| owner != server))
        };
        json::walk(part.value, &part.path, &mut |leaf| {
            for span in sentences::of(leaf.text) {
                let sentence = slice(leaf.text, span.clone());
                let mut names =
                    sentence.split(|it: char| !it.is_alphanumeric() && !"_-".contains(it));
                if names.any(is_foreign) && COMPELLING.any_of(&words(sentence)) {
                    scan.add(
                        leaf,
                        &Passage::at(leaf.text, span, &OTHER_SERVERS_TOOL, Severity::Warning),
                    );
                }
            }
        });
    }
}
