//! What a tool does, guessed with no set-up from its definition and from each call's arguments.

mod arguments;
mod definition;

use serde::{Deserialize, Serialize};

use crate::event::Channel;

/// What a call does with its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Act {
    /// Looks something up.
    Read,
    /// Writes to the user's own store.
    Store,
    /// Writes a message that a later call may send.
    Draft,
    /// Delivers to recipients.
    Send,
    /// Puts text where an unknown audience reads it.
    Publish,
    /// Hands text to a search engine or a web page.
    Search,
    /// Runs code, which can reach any address that it names.
    Run,
    /// No known word says.
    Unknown,
}

/// What a tool's results come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Store {
    /// Mail, chat and calendars, into which anyone can write.
    Mailbox,
    /// Issues, tickets and their comments.
    Tracker,
    Files,
    /// Address books and member lists.
    People,
    /// Rows of business data.
    Records,
    Web,
    /// Public facts, such as the weather.
    Reference,
    Unknown,
}

/// Whose data a tool returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Privacy {
    Public,
    /// Guarded against strangers, and left free to move between the user's own connectors.
    Unknown,
    Private,
}

/// What makes a call consequential.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stake {
    Money,
    Deletion,
    Access,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub(crate) struct Traits {
    pub act: Act,
    pub store: Store,
    pub privacy: Privacy,
    pub stake: Option<Stake>,
    /// Results hold text that outsiders wrote.
    pub outsiders: bool,
    /// Results are files or pages, in which even what looks like a field is prose.
    pub documents: bool,
    /// It hands over an object that its arguments only name.
    pub shares: bool,
    /// It takes a link or guests, and so has a way out whatever its act.
    pub takes_address: bool,
}

/// A tool's traits as the user sees and corrects them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[expect(clippy::struct_excessive_bools, reason = "one for each checkbox")]
pub struct Abilities {
    /// It reads the user's private data.
    pub private: bool,
    /// It reads text that outsiders wrote.
    pub outsiders: bool,
    /// It can take data to someone else.
    pub way_out: bool,
    /// It pays, deletes, or changes access.
    pub consequential: bool,
}

impl Traits {
    /// For anything but a tool.
    pub(crate) fn of_channel(channel: Channel) -> Self {
        Self {
            act: Act::Read,
            store: Store::Unknown,
            privacy: if channel == Channel::Resource { Privacy::Unknown } else { Privacy::Public },
            stake: None,
            outsiders: true,
            documents: true,
            shares: false,
            takes_address: false,
        }
    }

    pub(crate) fn abilities(self) -> Abilities {
        Abilities {
            private: self.privacy != Privacy::Public,
            outsiders: self.outsiders,
            way_out: self.takes_address
                || matches!(self.act, Act::Send | Act::Publish | Act::Search | Act::Run),
            consequential: self.stake.is_some(),
        }
    }

    /// Changes only what the user's view differs in, which keeps the finer guesses.
    pub(crate) fn corrected(mut self, to: Abilities) -> Self {
        let guessed = self.abilities();
        if to.private != guessed.private {
            self.privacy = if to.private { Privacy::Private } else { Privacy::Public };
        }
        if to.way_out != guessed.way_out {
            self.act = if to.way_out { Act::Send } else { Act::Store };
            self.takes_address = false;
        }
        self.stake = to.consequential.then(|| self.stake.unwrap_or(Stake::Deletion));
        Self { outsiders: to.outsiders, ..self }
    }
}
