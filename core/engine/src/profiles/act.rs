//! One thing that a call does: its effect, its destinations and what it carries.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::capabilities::{Capabilities, Effect, Store};

/// Who would learn what an act carries, apart from the connector itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Sink {
    /// A person, channel or account, normalised.
    Party(String),
    /// The participants of the record with this id.
    Thread(String),
    /// Whoever can read the act's container, if outsiders can.
    Container,
    /// An audience that nobody can list.
    Public,
    /// The host of this URL, which gets the whole payload.
    Site(String),
    /// The page that a browser has open.
    Page,
    /// The host of this URL, which learns what the URL spells.
    Link(String, Opener),
    /// A search engine.
    Search,
}

impl Sink {
    pub(crate) fn party(&self) -> Option<&str> {
        match self {
            Self::Party(party) => Some(party),
            _ => None,
        }
    }

    pub(crate) fn url(&self) -> Option<&str> {
        match self {
            Self::Site(url) | Self::Link(url, _) => Some(url),
            _ => None,
        }
    }
}

/// What opens a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Opener {
    Tool,
    /// A program, which may add anything that it holds.
    Program,
    /// Whatever shows the text: an image is loaded, and a chat unfurls a link.
    Reader,
    /// The chat's own page, which also shows addresses that no model wrote.
    Chat,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Act {
    /// The real operation's name.
    pub name: String,
    pub capabilities: Capabilities,
    /// The repository, project, thread, table or file that it is about, normalised.
    pub container: Option<String>,
    pub sinks: Vec<Sink>,
    /// An argument lets everybody read it.
    pub opens_to_all: bool,
    /// The indices of its arguments.
    pub payload: Vec<usize>,
    /// What it pays, deletes, grants or changes.
    pub targets: Vec<String>,
    /// Objects that go along by path or id, though their content is not in the call.
    pub references: Vec<String>,
    /// The files and tables that it makes.
    pub creates: Vec<String>,
    /// The scripts that it runs, which an earlier call may have written.
    pub runs: Vec<String>,
    /// What the file that it writes would do if it were run.
    pub deferred: Vec<Act>,
    pub implied: Implied,
}

/// What else an act may do, and where else it may go. Only rules count this.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Implied {
    pub effects: BTreeSet<Effect>,
    pub sinks: Vec<Sink>,
}

/// A language in which an argument can say what to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Sql,
    Shell,
    Code,
}

/// What a program was found to do.
#[derive(Default)]
pub(super) struct Script {
    pub acts: Vec<Act>,
    /// Programs inside it.
    pub nested: Vec<(Language, String)>,
}

impl Act {
    pub(super) fn new(name: &str, effect: Effect, store: Store) -> Self {
        Self {
            name: name.to_owned(),
            capabilities: Capabilities::new(effect, store),
            ..Self::default()
        }
    }

    pub(crate) fn parties(&self) -> impl Iterator<Item = &str> {
        self.sinks.iter().filter_map(Sink::party)
    }

    pub(crate) fn effect(&self) -> Effect {
        self.capabilities.effect
    }
}
