//! What an answer is filed under: the server, the request and the account.

use serde::{Deserialize, Serialize};

use super::owner::Aim;
use crate::detect::excerpt;
use crate::digest;
use crate::event::{Lookup, Premise};
use crate::profiles::Catalog;
use crate::taint::HashKey;

/// An authorization context, in fingerprints. No token can be read from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Account {
    pub token: u64,
    pub person: Option<u64>,
    /// The site and how many sign-outs it had seen, which parts people whose tokens name nobody.
    pub sitting: (u64, u32),
}

/// Who asked whom for what.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CacheKey {
    pub(super) server: u64,
    /// The method and its parameters, less the page.
    pub(super) topic: u64,
    pub(super) page: u64,
    pub(super) account: Account,
    /// The resource's address, the tool's name or else the method, with secrets masked.
    pub label: String,
    is_read: bool,
    /// The protocol gives a tool's answer no cache hints, and it is never reused.
    pub is_call: bool,
    pub(super) aim: Aim,
    #[serde(skip)]
    pub(super) premise: Option<Premise>,
}

impl Account {
    /// `None` where nothing tells.
    pub(super) fn is_same_person(self, other: Self) -> Option<bool> {
        match (self.person, other.person) {
            (Some(this), Some(that)) => Some(this == that),
            _ if self.sitting.0 == other.sitting.0
                && self.sitting != other.sitting
                && (self.token != other.token || self.token == 0) =>
            {
                Some(false)
            }
            _ => (self.token == other.token).then_some(true),
        }
    }
}

impl CacheKey {
    pub(super) fn new(
        key: &HashKey,
        sitting: (u64, u32),
        server: &str,
        lookup: &Lookup,
        catalog: &Catalog,
    ) -> Option<Self> {
        let Lookup { method, uri, cursor, tool, credential, premise, .. } = lookup;
        let (label, page, aim) = match (tool, uri) {
            (Some((name, _)), _) if catalog.only_reads(server, name) == Some(false) => return None,
            (Some((name, arguments)), _) => {
                let is_about_user = catalog.tool(server, name).is_some_and(|it| it.is_about_user);
                (
                    name,
                    Some(digest::of(arguments.clone())),
                    Aim::of_tool(name, arguments, is_about_user),
                )
            }
            (None, Some(uri)) => (uri, cursor.clone(), Aim::of_resource(uri)),
            (None, None) => (method, cursor.clone(), Aim::Named),
        };
        let token = if credential.token.is_empty() { 0 } else { key.hash(&credential.token) };
        let person = credential.person.as_ref().map(|it| key.hash(it));
        Some(Self {
            server: key.hash(server),
            topic: key.hash(label),
            page: key.hash(page.as_deref().unwrap_or("\0")),
            account: Account { token, person, sitting },
            label: excerpt(label),
            is_read: uri.is_some() && tool.is_none(),
            is_call: tool.is_some(),
            aim: if *premise == Some(Premise::Personal) { Aim::Own } else { aim },
            premise: *premise,
        })
    }

    pub(super) fn is_same_request(&self, other: &Self) -> bool {
        (self.server, self.topic, self.page) == (other.server, other.topic, other.page)
    }

    pub(super) fn lists_data(&self) -> bool {
        self.is_read || self.label == "resources/list" || self.premise.is_some()
    }

    /// Whether the tester, or the address itself, says "mine".
    pub(super) fn is_personal(&self) -> bool {
        self.premise == Some(Premise::Personal) || (self.is_read && self.aim == Aim::Own)
    }
}
