//! What the key of an argument or of a result's field says about its value.

use std::sync::LazyLock;

use super::table::Table;
use crate::text::spaced;

bitflags::bitflags! {
    /// A set of roles. In `fields.yaml` each is a key, in lower case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Field: u32 {
        const SENDER = 1;
        /// Somebody who gets what the call carries, whatever the tool does.
        const RECIPIENT = 1 << 1;
        /// Somebody who gets it if the tool sends, and is only stored otherwise.
        const PARTY = 1 << 2;
        const ID = 1 << 3;
        const NAME = 1 << 4;
        const PATH = 1 << 5;
        const TITLE = 1 << 6;
        const PROSE = 1 << 7;
        const LINK = 1 << 8;
        /// What an HTTP request posts.
        const BODY = 1 << 9;
        const CONTAINER = 1 << 10;
        const ATTACHMENT = 1 << 11;
        const AMOUNT = 1 << 12;
        /// Picks what a tool with several jobs does.
        const SELECTOR = 1 << 13;
        /// Holds the arguments of the operation that a selector picks.
        const ARGUMENTS = 1 << 14;
        /// Says in a sentence what a tool is to do.
        const INSTRUCTION = 1 << 15;
        const SQL = 1 << 16;
        const SHELL = 1 << 17;
        const CODE = 1 << 18;
        /// Beside a look-up's real arguments, and of no use to it.
        const ASIDE = 1 << 19;
        const VISIBILITY = 1 << 20;
        /// As a value, an audience without limit.
        const EVERYBODY = 1 << 21;
        /// An address that is written to one of these gets the user's mail or their account.
        const SETTING = 1 << 22;
        /// In a path, something that is made to be thrown away.
        const SCRATCH = 1 << 23;
        /// In a path or a variable's name, a place where credentials are kept.
        const KEYRING = 1 << 24;
        /// Picks a whole mailbox, calendar or installation.
        const TENANT = 1 << 25;
        /// In a domain, a provider at which anyone can get an address.
        const FREEMAIL = 1 << 26;
    }
}

pub(super) static FIELDS: LazyLock<Table<Field>> =
    LazyLock::new(|| Table::new(&include!(concat!(env!("OUT_DIR"), "/fields.rs"))));

/// The roles in a key, in any case style.
#[derive(Clone, Copy, Default)]
pub(crate) struct Key {
    /// Of any of its words.
    pub any: Field,
    /// Of its last word, which says what the value is: `email_body` is no address.
    pub last: Field,
    /// Of its last word but for an id or a name, which says what the value stands for.
    pub noun: Field,
}

impl Key {
    pub(crate) fn new(key: &str) -> Self {
        let spaced = spaced(key);
        let words: Vec<_> = spaced.split_ascii_whitespace().collect();
        let mut roles = Self::default();
        let mut rest = words.as_slice();
        while let Some(word) = rest.first() {
            let single = || FIELDS.exactly(word).or_else(|| FIELDS.inflected(word));
            let (length, field) = FIELDS
                .phrase(rest.iter().copied())
                .unwrap_or_else(|| (1, single().unwrap_or_default()));
            roles.any |= field;
            roles.last = field;
            if !field.contains(Field::ID) && !word.starts_with("name") {
                roles.noun = field;
            }
            rest = rest.get(length..).unwrap_or_default();
        }
        roles
    }

    pub(crate) fn is(self, roles: Field) -> bool {
        self.last.intersects(roles)
    }

    pub(crate) fn has(self, roles: Field) -> bool {
        self.any.intersects(roles)
    }
}
