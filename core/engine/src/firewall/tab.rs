//! All that is known about one site in one tab. It lives in the browser's session storage.

use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::chats::Chats;
use super::hosted::HostedCalls;
use super::io::Traffic;
use super::journal::Journal;
use super::timeline::Timeline;
use super::told::Definitions;
use super::watch::Streams;
use crate::examine::Desk;
use crate::profiles::Catalog;
use crate::stored::{self, StoredError};
use crate::taint::HashKey;
use crate::wire::dialects::{Names, Reach};
use crate::wire::server;

const VERSION: u32 = 2;
const MAX_LINKS: usize = 64;

/// Ties a legacy endpoint or a proxy's session to its server.
#[derive(Serialize, Deserialize)]
struct Link {
    /// A fingerprint, since it holds the session's token.
    handle: u64,
    server: String,
    /// The legacy stream that carries its replies.
    stream: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Tab {
    version: u32,
    pub key: HashKey,
    links: VecDeque<Link>,
    pub servers: BTreeSet<String>,
    pub catalog: Catalog,
    pub desk: Desk,
    pub chats: Chats,
    pub journal: Journal,
    pub timeline: Timeline,
    pub definitions: Definitions,
    pub is_paused: bool,
    /// The page has spoken MCP, or offered tools to a model.
    pub uses_tools: bool,
    pub reach: Option<Reach>,
    /// The dialect of the host that runs the tools, if one does.
    pub client: Option<String>,
    pub names: Names,
    pub hosted: HostedCalls,
    /// The host's ids of servers, and their tools that it runs without asking.
    pub always_allowed: Vec<(String, String)>,
    #[serde(skip)]
    pub streams: Streams,
    #[serde(skip)]
    pub has_changed: bool,
}

impl Tab {
    pub(super) fn new(key: HashKey) -> Self {
        Self {
            version: VERSION,
            key,
            links: VecDeque::new(),
            servers: BTreeSet::new(),
            catalog: Catalog::default(),
            desk: Desk::default(),
            chats: Chats::new(key),
            journal: Journal::default(),
            timeline: Timeline::default(),
            definitions: Definitions::default(),
            is_paused: false,
            uses_tools: false,
            reach: None,
            client: None,
            names: Names::new(),
            hosted: HostedCalls::default(),
            always_allowed: Vec::new(),
            streams: Streams::default(),
            has_changed: false,
        }
    }

    pub(super) fn from_json(text: &str) -> Result<Self, StoredError> {
        let mut tab: Self = stored::open(text, VERSION)?;
        tab.journal.give_up_waiting();
        tab.timeline.give_up_waiting();
        Ok(tab)
    }

    /// Whether there is anything to keep. A chat without tools is followed in memory alone, in
    /// case one turns up.
    pub(super) fn is_live(&self) -> bool {
        self.uses_tools
            || self.is_paused
            || self.client.is_some()
            || self.journal.reports().next().is_some()
    }

    /// The server behind some traffic, and the legacy stream that carries its replies.
    pub(super) fn route(&self, traffic: &Traffic, site: &str) -> (String, Option<String>) {
        self.linked(&traffic.url)
            .unwrap_or_else(|| (server::name(&traffic.url, traffic.target.as_deref(), site), None))
    }

    pub(super) fn linked(&self, handle: &str) -> Option<(String, Option<String>)> {
        let handle = self.key.print(handle);
        self.links
            .iter()
            .find(|link| link.handle == handle)
            .map(|link| (link.server.clone(), link.stream.clone()))
    }

    pub(super) fn link(&mut self, handle: &str, server: String, stream: Option<String>) {
        self.links.push_front(Link { handle: self.key.print(handle), server, stream });
        self.links.truncate(MAX_LINKS);
    }

    pub(super) fn link_endpoint(&mut self, stream: &Traffic, server: String, announced: &str) {
        if let Some(url) = server::endpoint(&stream.url, announced) {
            self.link(&url, server, Some(stream.connection.clone()));
        }
    }
}
