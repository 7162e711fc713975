//! The images that were not loaded. A chat keeps its replies, and shows them again long after the
//! engine has forgotten what was private in it.

use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use crate::document::addresses;
use crate::event::ReplyAddress;

const MAX_KEPT: usize = 1000;

/// This goes to disk, where even a digest of the address would give short values away.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct Outline {
    /// The origin of the chat.
    site: String,
    /// A digest of the domain that the image is on.
    domain: String,
    /// Of its whole address.
    length: usize,
}

/// The newest first.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Withheld(VecDeque<Outline>);

impl Withheld {
    pub(crate) fn has(&self, site: &str, address: &ReplyAddress) -> bool {
        !self.is_empty() && Outline::new(site, address).is_some_and(|it| self.0.contains(&it))
    }

    pub(crate) fn sites(&self) -> BTreeSet<&str> {
        self.0.iter().map(|it| it.site.as_str()).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, site: &str, address: &ReplyAddress) {
        self.remove(site, address);
        let Some(outline) = Outline::new(site, address) else { return };
        self.0.push_front(outline);
        self.0.truncate(MAX_KEPT);
    }

    pub(super) fn remove(&mut self, site: &str, address: &ReplyAddress) {
        let outline = Outline::new(site, address);
        self.0.retain(|it| Some(it) != outline.as_ref());
    }
}

impl Outline {
    fn new(site: &str, address: &ReplyAddress) -> Option<Self> {
        let link = addresses::link(&address.url).filter(|_| !address.is_link)?;
        let digest = crate::digest::of(addresses::domain(addresses::host(&link)).into());
        Some(Self {
            site: site.to_owned(),
            domain: format!("{digest:.4}"),
            length: address.url.len(),
        })
    }
}
