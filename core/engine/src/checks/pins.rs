//! What each server first said about itself. This format is stored on disk, and every release
//! must open it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::withheld::Withheld;
use crate::event::ReplyAddress;
use crate::stored::{self, StoredError};
use crate::subject::Subject;
use crate::wire::server::without_tokens;

const VERSION: u32 = 1;
/// Bytes of pinned text, well inside the browser's quota. Past it, the oldest servers go.
const MAX_SIZE: usize = 4_000_000;
/// One server cannot push the others out. Its definitions past this are not pinned.
const MAX_SERVER_SIZE: usize = 800_000;
const MAX_LINES_SHOWN: usize = 20;

/// One definition, in a form in which order means nothing.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pin {
    /// Its sentences and keys, with secrets masked.
    pub lines: Arc<BTreeSet<String>>,
    /// The last value seen of each annotation that speaks of safety.
    pub hints: BTreeMap<String, bool>,
    /// `None` in a pin of the first release.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parameters: Option<Arc<BTreeSet<String>>>,
    /// What it was before it changed, until the user has acknowledged that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier: Option<Box<Pin>>,
}

/// How a definition has changed.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Diff {
    pub added: Vec<String>,
    pub removed: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct Server {
    /// By `tool:NAME`, or `instructions`.
    pins: BTreeMap<String, Pin>,
    /// Greater for a server whose pins changed later.
    turn: u64,
    #[serde(skip)]
    size: usize,
}

/// The pinned definitions of every server, and the images that were withheld on each site.
#[derive(Serialize, Deserialize)]
pub(crate) struct Pins {
    version: u32,
    servers: BTreeMap<String, Server>,
    #[serde(default, skip_serializing_if = "Withheld::is_empty")]
    pub withheld: Withheld,
    #[serde(skip)]
    size: usize,
    #[serde(skip)]
    turn: u64,
    #[serde(skip)]
    changed: bool,
}

impl Default for Pins {
    fn default() -> Self {
        let (servers, withheld) = Default::default();
        Self { version: VERSION, servers, withheld, size: 0, turn: 0, changed: false }
    }
}

impl Pins {
    pub(crate) fn from_json(text: &str) -> Result<Self, StoredError> {
        let mut pins: Self = stored::open(text, VERSION)?;
        // Earlier releases left short tokens in a server's name.
        let renamed = pins.servers.into_iter().map(|(name, it)| (without_tokens(&name), it));
        pins.servers = renamed.collect();
        for server in pins.servers.values_mut() {
            server.size = server.pins.iter().map(|(key, pin)| pin.size(key)).sum();
            pins.size += server.size;
            pins.turn = pins.turn.max(server.turn);
        }
        Ok(pins)
    }

    /// Whether anything has changed since this was last asked.
    pub(crate) fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.changed)
    }

    /// The key of a definition's pin. Lists of prompts and resources have none.
    pub(crate) fn key(subject: &Subject) -> Option<String> {
        match subject {
            Subject::Tool(name) => Some(format!("tool:{name}")),
            Subject::Instructions => Some("instructions".to_owned()),
            _ => None,
        }
    }

    pub(crate) fn get(&self, server: &str, key: &str) -> Option<&Pin> {
        self.servers
            .get(server)
            .or_else(|| self.servers.get(&without_tokens(server)))?
            .pins
            .get(key)
    }

    /// What has changed since the user last acknowledged a definition, or since it was first seen.
    pub(crate) fn unacknowledged(&self, server: &str, subject: &Subject) -> Option<Diff> {
        let pin = self.get(server, &Self::key(subject)?)?;
        let earlier = pin.earlier.as_ref()?;
        let mut diff = pin.since(earlier).unwrap_or_default();
        for (hint, value) in
            pin.hints.iter().filter(|(key, it)| earlier.hints.get(*key) == Some(&!**it))
        {
            diff.added.push(format!("{hint}: {value}"));
            diff.removed.push(format!("{hint}: {}", !value));
        }
        diff.unless_empty()
    }

    pub(crate) fn acknowledge(&mut self, server: &str, subject: &Subject) {
        if let Some(pin) = Self::key(subject).and_then(|key| self.get(server, &key)) {
            self.set(server, subject, Pin { earlier: None, ..pin.clone() });
        }
    }

    pub(crate) fn set(&mut self, name: &str, subject: &Subject, pin: Pin) {
        let Some(key) = &Self::key(subject).filter(|key| self.get(name, key) != Some(&pin)) else {
            return;
        };
        let name =
            if self.servers.contains_key(name) { name.to_owned() } else { without_tokens(name) };
        let server = self.servers.entry(name).or_default();
        let old = server.pins.get(key);
        let size = server.size - old.map_or(0, |old| old.size(key)) + pin.size(key);
        if size > MAX_SERVER_SIZE {
            return;
        }
        self.size = self.size - server.size + size;
        self.turn += 1;
        self.changed = true;
        (server.size, server.turn) = (size, self.turn);
        server.pins.insert(key.to_owned(), pin);
        if self.size > MAX_SIZE {
            self.drop_oldest();
        }
    }

    pub(crate) fn withhold(&mut self, site: &str, address: &ReplyAddress) {
        self.withheld.add(site, address);
        self.changed = true;
    }

    pub(crate) fn release(&mut self, site: &str, address: &ReplyAddress) {
        self.withheld.remove(site, address);
        self.changed = true;
    }

    /// Drops a quarter of the servers at once, so that it is seldom needed.
    fn drop_oldest(&mut self) {
        let mut turns: Vec<_> = self.servers.values().map(|server| server.turn).collect();
        turns.sort_unstable();
        let last = turns.get(turns.len() / 4).copied().unwrap_or(0);
        self.servers.retain(|_, server| server.turn > last);
        self.size = self.servers.values().map(|server| server.size).sum();
    }
}

impl Diff {
    fn unless_empty(self) -> Option<Self> {
        (!self.added.is_empty() || !self.removed.is_empty()).then_some(self)
    }
}

impl Pin {
    /// `None` if nothing has changed.
    pub(super) fn since(&self, old: &Self) -> Option<Diff> {
        if self.lines == old.lines && self.parameters == old.parameters {
            return None;
        }
        Diff { added: self.beyond(old), removed: old.beyond(self) }.unless_empty()
    }

    /// What it has and `other` lacks.
    fn beyond(&self, other: &Self) -> Vec<String> {
        let both = self.parameters.as_ref().zip(other.parameters.as_ref());
        let parameters = both.into_iter().flat_map(|(own, others)| own.difference(others));
        let parameters: Vec<_> = parameters.take(MAX_LINES_SHOWN).cloned().collect();
        let is_said = |line: &&String| parameters.iter().any(|it| it.contains(line.as_str()));
        let mut lines: Vec<_> =
            self.lines.difference(&other.lines).filter(|it| !is_said(it)).cloned().collect();
        // Sentences say more than keys do, and must not be crowded out by them.
        lines.sort_by_cached_key(|line| std::cmp::Reverse(line.len()));
        lines.truncate(MAX_LINES_SHOWN);
        [lines, parameters].concat()
    }

    fn size(&self, key: &str) -> usize {
        let lines = self.lines.iter().chain(self.parameters.as_deref().into_iter().flatten());
        key.len()
            + lines.map(String::len).sum::<usize>()
            + self.earlier.as_ref().map_or(0, |it| it.size(""))
    }
}
