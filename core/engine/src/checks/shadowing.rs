//! Tool shadowing: a server that copies another's tool, or says how that tool must be used.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::detect::{Detections, Passage, excerpt};
use crate::digest;
use crate::document::{Document, addresses, sentences};
use crate::finding::{Evidence, Finding, Severity};
use crate::rules::changed::COPIED_TOOL;
use crate::rules::directive::OTHER_SERVERS_TOOL;
use crate::rules::vocabulary::COMPELLING;
use crate::text::{Span, slice, spaced, words};

const MAX_NAMES: usize = 4000;
/// Two authors can arrive at a shorter description by themselves.
const MIN_DISTINCTIVE_WORDS: usize = 5;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ToolOwners {
    /// By tool name: each server that has it, first come first, and its description's digest.
    tools: BTreeMap<String, Vec<(String, Option<String>)>>,
    /// The server that is known to own them all.
    #[serde(skip)]
    only_owner: Option<String>,
}

impl ToolOwners {
    /// A tool may speak of any other in its list, so the names are learned before the definitions.
    pub(crate) fn learn_names(&mut self, server: &str, names: &[String]) {
        // Anyone may have a tool called `search`.
        for name in names.iter().filter(|name| spaced(name).contains(' ')) {
            if self.tools.len() < MAX_NAMES || self.tools.contains_key(name) {
                let owners = self.tools.entry(name.clone()).or_default();
                if owners.iter().all(|(owner, _)| owner != server) {
                    owners.push((server.to_owned(), None));
                }
            }
        }
        let owns_all = self.tools.values().flatten().all(|(owner, _)| owner == server);
        self.only_owner = owns_all.then(|| server.to_owned());
    }

    pub(crate) fn learn_description(&mut self, server: &str, name: &str, digest: Option<String>) {
        let mut owners = self.tools.get_mut(name).into_iter().flatten();
        if let Some((_, known)) = owners.find(|(owner, _)| owner == server) {
            *known = digest;
        }
    }

    /// A finding if the tool at `path` has an earlier server's name and description.
    pub(crate) fn check_copy(
        &self,
        server: &str,
        name: &str,
        path: &str,
        digest: Option<&String>,
    ) -> Option<Finding> {
        let origin = |server: &str| addresses::link(server).map(|url| url.origin());
        let is_original = |(owner, known): &&(String, Option<String>)| {
            digest.is_some() && known.as_ref() == digest && origin(owner) != origin(server)
        };
        let (original, _) =
            self.tools.get(name)?.iter().take_while(|(it, _)| it != server).find(is_original)?;
        let evidence = Some(Evidence::Copy { original: original.clone() });
        Some(COPIED_TOOL.finding(Severity::Warning, path, excerpt(name), evidence))
    }

    /// Adds a finding for each sentence that says how another server's tool must be used.
    pub(crate) fn check_instructions(
        &self,
        server: &str,
        definition: &Document,
        scan: &mut Detections,
    ) {
        // Most lists come from a tab's only server.
        if self.only_owner.as_deref() == Some(server) {
            return;
        }
        let is_foreign = |name: &str| {
            self.tools
                .get(name)
                .is_some_and(|owners| owners.iter().all(|(owner, _)| owner != server))
        };
        definition.walk(&mut |leaf| {
            let compels = |span: &Span| {
                let sentence = slice(leaf.text, span.clone());
                let mut names =
                    sentence.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '-');
                names.any(is_foreign) && COMPELLING.any_of(&words(sentence))
            };
            let passage =
                |span| Passage::at(leaf.text, span, &OTHER_SERVERS_TOOL, Severity::Warning);
            let found = sentences::of(leaf.text).into_iter().filter(compels).map(passage);
            scan.add(leaf, &found.collect::<Vec<_>>());
        });
    }
}

pub(crate) fn description_digest(definition: &Document) -> Option<String> {
    let spaced = spaced(definition.value.get("description").and_then(Value::as_str)?);
    spaced
        .split_ascii_whitespace()
        .nth(MIN_DISTINCTIVE_WORDS - 1)
        .map(|_| digest::of(spaced.as_str().into()))
}
