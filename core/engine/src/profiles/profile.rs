//! What is known of well-known connectors. Each has one file in `profiles/`.

use super::capabilities::{Capabilities, Effect, Store, ToolRole};
use crate::text::words;

#[allow(clippy::needless_update, reason = "an entry may set every field")]
static PROFILES: &[Profile] = &include!(concat!(env!("OUT_DIR"), "/profiles.rs"));
/// The words of each tool's name, run together and in order, with its profile and group.
static TOOLS: &[(&str, u16, u16)] = &include!(concat!(env!("OUT_DIR"), "/profiled_tools.rs"));
/// Two connectors seldom share a name of this many words by chance.
const DISTINCTIVE_WORDS: usize = 3;
/// No name in a profile has more.
const MAX_WORDS: usize = 16;

/// Lists are parted by blanks.
pub(super) struct Profile {
    pub name: &'static str,
    /// Where the vendor's own server runs.
    pub domains: &'static str,
    store: Store,
    container: &'static str,
    tools: &'static [Group],
    pub updates: Updates,
}

/// What the names and schemas of a connector's updates do not show. From `containers` on, its fields list
/// the names of arguments.
pub(super) struct Updates {
    /// The tools that change nothing when they get an id alone.
    tools: &'static str,
    pub containers: &'static str,
    pub controls: &'static str,
    pub patches: &'static str,
}

/// Tools that do the same. From `container` on, its fields list the names of arguments.
pub(super) struct Group {
    /// Outside the tests, only [`TOOLS`] has them.
    #[cfg(test)]
    names: &'static str,
    effect: Effect,
    store: Option<Store>,
    results: Option<Visibility>,
    role: Option<ToolRole>,
    container: Option<&'static str>,
    pub recipients: &'static str,
    pub thread: &'static str,
    pub targets: &'static str,
    pub files: &'static str,
    pub sql: &'static str,
    pub shell: &'static str,
    pub code: &'static str,
}

enum Visibility {
    Public,
}

/// One tool of a profile.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub profile: &'static Profile,
    pub group: &'static Group,
}

impl Profile {
    const EMPTY: Self = Self {
        name: "",
        domains: "",
        store: Store::Unknown,
        container: "",
        tools: &[],
        updates: Updates::EMPTY,
    };
}

impl Group {
    pub(super) const EMPTY: Self = Self {
        #[cfg(test)]
        names: "",
        effect: Effect::Run,
        store: None,
        results: None,
        role: None,
        container: None,
        recipients: "",
        thread: "",
        targets: "",
        files: "",
        sql: "",
        shell: "",
        code: "",
    };
}

/// The entries for a name that is made of just these words.
fn named(words: &[String]) -> Vec<Entry> {
    let name = words.concat();
    let from =
        TOOLS.get(TOOLS.partition_point(|(it, ..)| *it < name.as_str())..).unwrap_or_default();
    let entry = |(_, profile, group): &(_, u16, u16)| {
        let profile = PROFILES.get(usize::from(*profile))?;
        Some(Entry { profile, group: profile.tools.get(usize::from(*group))? })
    };
    from.iter().take_while(|(it, ..)| *it == name).filter_map(entry).collect()
}

/// The entries for a tool's name, to which a gateway may have added a prefix.
fn entries(words: &[String]) -> Vec<Entry> {
    let suffixes = (0..words.len()).filter(|skipped| *skipped == 0 || skipped + 1 < words.len());
    let mut found = suffixes
        .filter(|skipped| words.len() - skipped <= MAX_WORDS)
        .filter_map(|skipped| words.get(skipped..).map(named));
    found.find(|it| !it.is_empty()).unwrap_or_default()
}

/// The names of the profiles that a server's tools fit, the best first. What a server calls itself
/// counts for nothing.
pub(super) fn fitting<'a>(tools: impl ExactSizeIterator<Item = &'a String>) -> Vec<String> {
    let listed = tools.len();
    let mut counts: Vec<(usize, &str)> = Vec::new();
    for entry in tools.flat_map(|tool| entries(&words(tool))) {
        match counts.iter_mut().find(|(_, name)| *name == entry.profile.name) {
            Some((count, _)) => *count += 1,
            None => counts.push((1, entry.profile.name)),
        }
    }
    counts.retain(|(count, _)| count * 2 >= listed || *count > 4);
    counts.sort_by_cached_key(|(count, _)| std::cmp::Reverse(*count));
    counts.into_iter().map(|(_, name)| name.to_owned()).collect()
}

pub(super) fn all() -> impl Iterator<Item = &'static Profile> {
    PROFILES.iter()
}

impl Updates {
    const EMPTY: Self = Self { tools: "", containers: "", controls: "", patches: "" };

    pub(super) fn of(entry: Option<Entry>) -> &'static Self {
        entry.map_or(&Self::EMPTY, |it| &it.profile.updates)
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
        let is_distinctive =
            |words: &[String]| words.len() >= DISTINCTIVE_WORDS && !named(words).is_empty();
        let distinctive = || is_distinctive(&words) || words.get(1..).is_some_and(is_distinctive);
        let rank = |entry: &Self| fitting.iter().position(|name| *name == entry.profile.name);
        let has_container = |entry: &Self| entry.container().split_whitespace().any(has);
        let is_unmistakable = |entry: &Self| {
            let is_browser = entry.profile.store == Store::Browser
                && words.first().is_some_and(|it| it == "browser");
            match entry.group.results {
                Some(_) => entry.group.effect == Effect::Search && words.len() > 1,
                None => distinctive() || has_container(entry) || is_browser,
            }
        };
        let candidates =
            entries(&words).into_iter().filter(|it| rank(it).is_some() || is_unmistakable(it));
        candidates.min_by_key(|it| (rank(it).is_none(), !has_container(it), rank(it)))
    }

    pub(super) fn container(self) -> &'static str {
        self.group.container.unwrap_or(self.profile.container)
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
    fn every_profile_is_found_by_its_own_tools() {
        for profile in PROFILES {
            let names = profile.tools.iter().flat_map(|group| group.names.split_whitespace());
            let names: Vec<_> = names.map(str::to_owned).collect();
            assert!(!profile.name.is_empty());
            assert_eq!(fitting(names.iter())[0], profile.name);
        }
    }
}
