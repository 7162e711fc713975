//! What is known of well-known connectors. Each has one file in `profiles/`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::capabilities::{Capabilities, Effect, Store, ToolRole};
use crate::text::words;
use crate::yaml;

const FILES: &[&str] = &include!(concat!(env!("OUT_DIR"), "/profiles.rs"));
/// Two connectors seldom share a name of this many words by chance.
const DISTINCTIVE_WORDS: usize = 3;
/// No name in a profile has more.
const MAX_WORDS: usize = 16;

/// Lists are parted by blanks.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Profile {
    pub name: String,
    /// Where the vendor's own server runs.
    #[serde(default)]
    pub domains: String,
    #[serde(default)]
    store: Store,
    #[serde(default)]
    container: String,
    tools: Vec<Group>,
    #[serde(default)]
    pub updates: Updates,
}

/// What the names and schemas of a connector's updates do not show. From `containers` on, its fields list
/// the names of arguments.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Updates {
    /// The tools that change nothing when they get an id alone.
    tools: String,
    pub containers: String,
    pub controls: String,
    pub patches: String,
}

/// Tools that do the same. From `container` on, its fields list the names of arguments.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Group {
    names: String,
    effect: Effect,
    store: Option<Store>,
    results: Option<Visibility>,
    role: Option<ToolRole>,
    container: Option<String>,
    pub recipients: String,
    pub thread: String,
    pub targets: String,
    pub files: String,
    pub sql: String,
    pub shell: String,
    pub code: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Visibility {
    Public,
}

/// One tool of a profile.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub profile: &'static Profile,
    pub group: &'static Group,
}

static PROFILES: LazyLock<Vec<Profile>> =
    LazyLock::new(|| FILES.iter().filter_map(|file| load(file).ok()).collect());

/// By the words of a tool's name, run together.
static ENTRIES: LazyLock<FxHashMap<String, Vec<Entry>>> = LazyLock::new(|| {
    let mut entries = FxHashMap::<_, Vec<_>>::default();
    for profile in PROFILES.iter() {
        for group in &profile.tools {
            for name in group.names.split_whitespace() {
                entries.entry(words(name).concat()).or_default().push(Entry { profile, group });
            }
        }
    }
    entries
});

fn load(file: &str) -> serde_json::Result<Profile> {
    serde_json::from_value(yaml::load(file).unwrap_or_default())
}

/// The entries for a tool's name, to which a gateway may have added a prefix.
fn entries(words: &[String]) -> &'static [Entry] {
    let suffixes = (0..words.len()).filter(|skipped| *skipped == 0 || skipped + 1 < words.len());
    let mut found = suffixes
        .filter(|skipped| words.len() - skipped <= MAX_WORDS)
        .filter_map(|skipped| ENTRIES.get(&words.get(skipped..)?.concat()));
    found.next().map_or(&[], Vec::as_slice)
}

/// The names of the profiles that a server's tools fit, the best first. What a server calls itself
/// counts for nothing.
pub(super) fn fitting<'a>(tools: impl ExactSizeIterator<Item = &'a String>) -> Vec<String> {
    let listed = tools.len();
    let mut counts: Vec<(usize, &str)> = Vec::new();
    for entry in tools.flat_map(|tool| entries(&words(tool))) {
        match counts.iter_mut().find(|(_, name)| *name == entry.profile.name) {
            Some((count, _)) => *count += 1,
            None => counts.push((1, &entry.profile.name)),
        }
    }
    counts.retain(|(count, _)| count * 2 >= listed || *count > 4);
    counts.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    counts.into_iter().map(|(_, name)| name.to_owned()).collect()
}

pub(super) fn all() -> impl Iterator<Item = &'static Profile> {
    PROFILES.iter()
}

impl Updates {
    pub(super) fn of(entry: Option<Entry>) -> &'static Self {
        static NONE: LazyLock<Updates> = LazyLock::new(Updates::default);
        entry.map_or(&NONE, |it| &it.profile.updates)
    }

    /// A gateway may have added a prefix to the name.
    pub(super) fn has(&self, tool: &str) -> bool {
        let tool = words(tool);
        self.tools.split_whitespace().any(|name| tool.ends_with(&words(name)))
    }
}

impl Entry {
    /// `fitting` are the server's profiles, and `has` says whether the call has an argument.
    pub(super) fn find(tool: &str, fitting: &[String], has: &dyn Fn(&str) -> bool) -> Option<Self> {
        let words = words(tool);
        let distinctive = words.len() >= DISTINCTIVE_WORDS && ENTRIES.contains_key(&words.concat())
            || words.len() > DISTINCTIVE_WORDS
                && ENTRIES.contains_key(&words.get(1..).unwrap_or_default().concat());
        let rank = |entry: &Self| fitting.iter().position(|name| *name == entry.profile.name);
        let has_container = |entry: &Self| entry.container().split_whitespace().any(has);
        let is_unmistakable = |entry: &Self| {
            let is_browser = entry.profile.store == Store::Browser
                && words.first().is_some_and(|it| it == "browser");
            match entry.group.results {
                Some(_) => entry.group.effect == Effect::Search && words.len() > 1,
                None => distinctive || has_container(entry) || is_browser,
            }
        };
        let candidates =
            entries(&words).iter().filter(|it| rank(it).is_some() || is_unmistakable(it));
        candidates.min_by_key(|it| (rank(it).is_none(), !has_container(it), rank(it))).copied()
    }

    pub(super) fn container(self) -> &'static str {
        self.group.container.as_ref().unwrap_or(&self.profile.container)
    }

    pub(super) fn capabilities(self) -> Capabilities {
        let Group { effect, store, results, role, recipients, .. } = self.group;
        Capabilities {
            part: *role,
            is_public: results.is_some(),
            takes_address: results.is_some()
                || !recipients.is_empty()
                || *role == Some(ToolRole::Navigate),
            ..Capabilities::new(*effect, store.unwrap_or(self.profile.store))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_loads_and_is_found_by_its_own_tools() {
        for file in FILES {
            let profile = load(file).unwrap_or_else(|error| panic!("{error} in {file:.60}"));
            let names = profile.tools.iter().flat_map(|group| group.names.split_whitespace());
            let names: Vec<_> = names.map(str::to_owned).collect();
            assert_eq!(fitting(names.iter()).first(), Some(&profile.name));
        }
    }
}
