//! What each server first said about itself. This format is stored on disk, and every release
//! must open it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::withheld::Withheld;
use crate::event::ReplyAddress;
use crate::stored::{self, StoredError};
use crate::subject::Subject;
use crate::wire::server::without_tokens;

const VERSION: u32 = 1;
/// Bytes of pinned text, well inside the browser's quota. Past it, the oldest servers go.
const MAX_SIZE: usize = 2_000_000;
/// One server cannot push the others out. Its definitions past this are not pinned.
const MAX_SERVER_SIZE: usize = 400_000;

/// One definition, in a form in which order means nothing.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pin {
    /// Its sentences and keys, with secrets masked.
    pub lines: BTreeSet<String>,
    /// The last value seen of each annotation that speaks of safety.
    pub hints: BTreeMap<String, bool>,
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

    pub(super) fn get(&self, server: &str, key: &str) -> Option<&Pin> {
        self.servers.get(&without_tokens(server))?.pins.get(key)
    }

    pub(crate) fn set(&mut self, name: &str, subject: &Subject, pin: Pin) {
        let Some(key) = &Self::key(subject) else { return };
        let server = self.servers.entry(without_tokens(name)).or_default();
        let old = server.pins.get(key);
        let size = server.size - old.map_or(0, |old| old.size(key)) + pin.size(key);
        if old == Some(&pin) || size > MAX_SERVER_SIZE {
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

impl Pin {
    fn size(&self, key: &str) -> usize {
        key.len() + self.lines.iter().map(String::len).sum::<usize>()
    }
}
