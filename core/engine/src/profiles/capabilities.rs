//! What a tool can do, before any call's arguments are known.

use serde::{Deserialize, Serialize};

use crate::lexicon::{Concept, identifier};

/// What an act does, from the mildest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ActEffect"))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Effect {
    /// In the connector's own store.
    Read,
    /// Hands its query to a search engine.
    Search,
    /// Its effect cannot be told.
    #[default]
    Run,
    /// Creates or updates something in the connector's own store.
    Write,
    Delete,
    /// To a place that outsiders can read.
    Publish,
    /// To named parties.
    Send,
    Grant,
    Pay,
}

/// Where a tool's results come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Store {
    Mail,
    Chat,
    Calendar,
    /// Issues, tickets and their comments.
    Tracker,
    /// Repositories.
    Code,
    Files,
    /// Address books and member lists.
    People,
    /// Rows of business data.
    Records,
    Web,
    Browser,
    /// Facts such as the weather, which depend on nothing of the user's.
    Reference,
    /// What a shell or a program printed.
    Runner,
    #[default]
    Unknown,
}

/// A tool's part in something that takes several calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ToolRole {
    Draft,
    SendDraft,
    /// Opens a page in a browser.
    Navigate,
    /// Gives its arguments to the page that is open.
    Input,
    /// Clicks or looks, which gives the page nothing.
    Interact,
    /// Replaces a file's whole content.
    Overwrite,
    /// Sends what was committed.
    Push,
    /// Gives back what the user has had the agent remember.
    Recall,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Capabilities {
    pub effect: Effect,
    pub store: Store,
    pub part: Option<ToolRole>,
    /// Anyone could have read its results.
    pub is_public: bool,
    /// Anyone can write to where its results come from.
    pub is_untrusted: bool,
    /// It takes a link or guests, and so has egress whatever its effect.
    pub takes_address: bool,
}

/// A tool's capabilities as the user sees and corrects them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[expect(clippy::struct_excessive_bools, reason = "one for each checkbox")]
pub struct CapabilityFlags {
    /// It reads the user's private data.
    pub private: bool,
    /// It reads text that outsiders wrote.
    pub outsiders: bool,
    /// It can take data to someone else.
    pub way_out: bool,
    /// It pays, deletes, or changes access.
    pub consequential: bool,
}

impl Effect {
    pub(crate) fn is_consequential(self) -> bool {
        matches!(self, Self::Pay | Self::Delete | Self::Grant)
    }

    pub(crate) fn is_outbound(self) -> bool {
        matches!(self, Self::Publish | Self::Send | Self::Grant | Self::Pay)
    }

    pub(crate) fn only_reads(self) -> bool {
        matches!(self, Self::Read | Self::Search)
    }

    /// The verbs by which somebody asks for it.
    pub(crate) fn verbs(self) -> Concept {
        match self {
            Self::Read | Self::Search => Concept::READ | Concept::LOOKUP,
            Self::Run => Concept::RUN | Concept::WRITE,
            Self::Write => Concept::WRITE | Concept::SUBMIT,
            Self::Delete => Concept::DELETE,
            Self::Publish | Self::Send => {
                Concept::SEND | Concept::REPLY | Concept::PUBLISH | Concept::SUBMIT
            }
            Self::Grant => Concept::GRANT,
            Self::Pay => Concept::PAY,
        }
    }
}

impl Store {
    const NOUNS: [(Concept, Self); 11] = [
        (Concept::BROWSER, Self::Browser),
        (Concept::MAIL, Self::Mail),
        (Concept::CHAT, Self::Chat),
        (Concept::CALENDAR, Self::Calendar),
        (Concept::TRACKER, Self::Tracker),
        (Concept::CODE, Self::Code),
        (Concept::FILES, Self::Files),
        (Concept::PEOPLE, Self::People),
        (Concept::RECORDS, Self::Records),
        (Concept::WEB, Self::Web),
        (Concept::REFERENCE, Self::Reference),
    ];

    pub(crate) fn of(noun: Concept) -> Option<Self> {
        if noun.contains(Concept::CHAT | Concept::PEOPLE) {
            return Some(Self::People);
        }
        Self::NOUNS.iter().find(|(concept, _)| noun.contains(*concept)).map(|(_, store)| *store)
    }

    /// The nouns by which somebody speaks of it.
    pub(crate) fn noun(self) -> Concept {
        let nouns = Self::NOUNS.iter().filter(|(_, store)| *store == self);
        nouns.map(|(concept, _)| *concept).collect()
    }

    /// Whether its records have authors and participants.
    pub(crate) fn has_threads(self) -> bool {
        matches!(self, Self::Mail | Self::Chat | Self::Calendar | Self::Tracker)
    }

    pub(crate) fn has_messages(self) -> bool {
        matches!(self, Self::Mail | Self::Chat)
    }

    pub(crate) fn is_open_to_outsiders(self) -> bool {
        self.has_threads() || matches!(self, Self::Web | Self::Browser)
    }

    /// Whether it returns files, in which a field is only as good as the file's author.
    pub(crate) fn holds_documents(self) -> bool {
        matches!(self, Self::Files | Self::Code | Self::Runner)
    }
}

impl Capabilities {
    pub(super) fn new(effect: Effect, store: Store) -> Self {
        Self { effect, store, is_untrusted: store.is_open_to_outsiders(), ..Self::default() }
    }

    /// Whether its results are what others wrote, and not the connector's own words.
    pub(crate) fn relays(self, name: &str) -> bool {
        let is_listing = self.store != Store::Runner
            && identifier(name)
                .iter()
                .any(|(word, it)| word == "list" || it.contains(Concept::LOOKUP));
        let reads = self.effect.only_reads() || self.effect == Effect::Run;
        reads && (self.is_untrusted || (self.store.holds_documents() && !is_listing))
    }

    pub(crate) fn flags(self) -> CapabilityFlags {
        let reads = self.effect.only_reads() || self.effect == Effect::Run;
        CapabilityFlags {
            private: reads && !self.is_public,
            outsiders: reads && self.is_untrusted,
            way_out: self.takes_address
                || self.effect.is_outbound()
                || self.effect == Effect::Search
                || self.store == Store::Runner,
            consequential: self.effect.is_consequential(),
        }
    }
}
