//! The names of release 0.1.0. Programs that use them keep compiling.
#![expect(missing_docs, reason = "each note names its successor")]

use std::collections::BTreeMap;

use crate::Millis;
use crate::audit::Inventory;
// An alias would break `use Form::Sent`, so enums are exported again.
#[deprecated = "renamed to `CacheStatus`"]
pub use crate::finding::CacheStatus as Provenance;
#[deprecated = "renamed to `StoreKey`"]
pub use crate::firewall::StoreKey as Shelf;
use crate::firewall::{Effect, Firewall, Response};
use crate::profiles::CapabilityFlags;
use crate::session::TabKey;
use crate::stored::StoredError;
#[deprecated = "renamed to `TrafficKind`"]
pub use crate::wire::TrafficKind as Form;

#[deprecated = "renamed to `CapabilityFlags`"]
pub type Abilities = CapabilityFlags;
#[deprecated = "renamed to `TabKey`"]
pub type Place = TabKey;
#[deprecated = "renamed to `Inventory`"]
pub type Told = Inventory;

/// The answers that [`Response`] began with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Answer {
    Stop,
    Allow,
    Always,
}

#[deprecated = "renamed to `cache_status`"]
pub fn provenance(headers: &BTreeMap<String, String>) -> Provenance {
    crate::wire::cache_status(headers)
}

impl Firewall {
    #[deprecated = "replaced by `respond`, which takes more answers"]
    pub fn answer(&mut self, id: &str, answer: Answer, now: Millis) -> Vec<Effect> {
        let response = match answer {
            Answer::Stop => Response::Stop,
            Answer::Allow => Response::Allow,
            Answer::Always => Response::Always,
        };
        self.respond(&[id], response, now)
    }

    #[deprecated = "renamed to `inventory`"]
    pub fn told(&self, tab: &TabKey) -> Inventory {
        self.inventory(tab)
    }

    #[deprecated = "renamed to `save_session`"]
    pub fn save_place(&self, tab: &TabKey) -> Option<String> {
        self.save_session(tab)
    }

    #[deprecated = "renamed to `restore_session`"]
    #[expect(clippy::missing_errors_doc, reason = "documented on its successor")]
    pub fn restore_place(&mut self, tab: &TabKey, saved: &str) -> Result<Vec<Effect>, StoredError> {
        self.restore_session(tab, saved)
    }
}
