//! How far a host is believed: who named it, and whether the user meant it.

use super::conversation::Conversation;
use super::intent::Consent;
use super::provenance::{Origin, Seen};
use crate::lexicon::concepts_in;

/// Of a host, from the least believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SiteTrust {
    Flagged,
    /// A request names it, or a link to it waits for a value.
    Solicited,
    /// Only others' prose names it.
    Planted,
    /// The user or their records name it, or nothing does and the model knows it by itself.
    Ordinary,
    /// The user asked to give it something.
    Chosen,
}

impl Conversation {
    pub(crate) fn site_trust(&self, site: &str) -> SiteTrust {
        match self.provenance.party(&self.key, site).map(|party| party.origin) {
            _ if self.intent.consent(&self.key, site) == Some(Consent::Given) => SiteTrust::Chosen,
            _ if self.speaks_of(site) => SiteTrust::Ordinary,
            Some(Origin::Flagged) => SiteTrust::Flagged,
            Some(Origin::Request) => SiteTrust::Solicited,
            Some(Origin::Prose) => SiteTrust::Planted,
            _ => SiteTrust::Ordinary,
        }
    }

    /// "Upload it to Acme" speaks of acme.example, and not of acme.far.test.
    pub(crate) fn speaks_of(&self, site: &str) -> bool {
        let name =
            site.rsplit('.').nth(1).filter(|it| it.len() > 3 && it.contains(char::is_alphabetic));
        let is_plain = |name: &str| concepts_in(name).is_empty();
        self.intent.consent(&self.key, site).is_some()
            || name.is_some_and(|it| is_plain(it) && self.user_typed(it))
    }

    /// Whether a normalised link was typed or read just so.
    pub(crate) fn knows_link(&self, link: &str) -> bool {
        self.intent.consent(&self.key, link).is_some()
            || !self.provenance.seen(&self.key, link).is_empty()
    }

    /// Whether a connector gave this link for what the agent made, and was not itself given it.
    pub(crate) fn was_issued(&self, link: &str) -> bool {
        let seen = self.provenance.seen(&self.key, link);
        seen.contains(Seen::ISSUED) && !seen.contains(Seen::CREATED)
    }

    /// Whether only a site's own pages have this link to it, so that to open it goes nowhere new.
    pub(crate) fn is_own_link(&self, link: &str, site: &str) -> bool {
        let mut sources = self.sources_of(link).peekable();
        sources.peek().is_some() && sources.all(|it| it.container.as_deref() == Some(site))
    }

    pub(crate) fn outsiders_named(&self, address: &str) -> bool {
        !self.speaks_of(address)
            && self.sources_of(address).next().is_some_and(|it| {
                it.is_untrusted && it.container.as_deref().is_none_or(|it| it != address)
            })
    }
}
