//! Whether an act's data may go where it is going: rows 1 to 4.

use super::audience::Readers;
use super::case::{Case, Violation};
use crate::document::addresses;
use crate::profiles::{Effect, Sink, Store, ToolRole, project_of};
use crate::rules::flow as rule;
use crate::taint::{SiteTrust, Trust};

impl Case<'_> {
    /// The first row that one destination falls under.
    pub(super) fn egress(&self, sink: &Sink) -> Option<Violation> {
        let server = self.context.server;
        let container = self.act.container.as_deref().unwrap_or(server);
        match sink {
            // A draft is judged when it is sent.
            Sink::Party(_) | Sink::Thread(_)
                if self.act.capabilities.part == Some(ToolRole::Draft) =>
            {
                None
            }
            Sink::Party(party) => self.check_party(party),
            Sink::Thread(id) => self.check_thread(id),
            Sink::Container => self.check_container(container),
            Sink::Public if self.memory().labels.is_closed(self.memory().place(container)) => None,
            Sink::Public => self.check_readers(&self.audience(container, Readers::Public)),
            Sink::Page => {
                let unknown = (self.act.capabilities.store == Store::Browser).then_some(server);
                self.check_site(self.memory().objects.page(server).or(unknown)?, true)
            }
            Sink::Search => self
                .secret(server, false)
                .or_else(|| self.check_search())
                .or_else(|| self.strictness(server)),
            Sink::Site(url) | Sink::Link(url, _) => {
                let link = addresses::link(url)?;
                let site = addresses::site(&link);
                let is_planted = self.site_trust(&site) <= SiteTrust::Solicited
                    || self.memory().outsiders_named(&site);
                let is_program = self.act.capabilities.store == Store::Runner;
                match sink {
                    _ if is_program && addresses::is_loopback(&link) && !is_planted => None,
                    Sink::Link(_, opener) => {
                        self.check_link(url, &site, *opener).or_else(|| self.strictness(&site))
                    }
                    // The repository that the agent has just made.
                    _ if !is_planted && self.memory().was_issued(&addresses::normalise(url)) => {
                        self.check_readers(&self.audience(&site, Readers::Public))
                    }
                    _ => self.check_site(&site, false),
                }
            }
        }
    }

    fn check_party(&self, party: &str) -> Option<Violation> {
        let trust = self.trust(party);
        let is_typed = self.memory().user_typed(party);
        let leak = self.secret(party, is_typed).or_else(|| match trust {
            Trust::Chosen => self.check_solicitor(&self.correspondent(party)),
            Trust::Correspondent => self.check_audience(&self.correspondent(party)),
            Trust::Stranger | Trust::Flagged => self.check_stranger(party),
        });
        leak.or_else(|| self.unsupplied_party(party, trust)).or_else(|| self.strictness(party))
    }

    /// Writing to a thread, an issue or an event reaches its participants.
    fn check_thread(&self, id: &str) -> Option<Violation> {
        let audience = self.audience(id, Readers::Correspondents);
        let place = self.memory().place(id);
        let labels = &self.memory().labels;
        // A file and a mail may have the same id.
        let is_alike =
            |store: Store| store.holds_documents() == self.act.capabilities.store.holds_documents();
        let is_shared = labels.at(&[place]).into_iter().any(|it| {
            labels.get(it).is_some_and(|it| it.is_shared)
                && labels.source(it).is_some_and(|it| is_alike(it.store))
        });
        let is_tracked = self.act.capabilities.store == Store::Tracker && project_of(id).is_some();
        if self.act.effect() == Effect::Write && !is_shared && !is_tracked {
            return self.check_container(self.act.container.as_deref().filter(|it| *it != id)?);
        }
        if self.memory().has_chosen_author(place) {
            let leak = self.secret(id, false).or_else(|| self.check_solicitor(&audience));
            return leak.or_else(|| self.strictness(id));
        }
        self.check_readers(&audience)
    }

    /// A row in a table that outsiders write to is one that they may read.
    fn check_container(&self, container: &str) -> Option<Violation> {
        let (memory, place) = (self.memory(), self.memory().place(container));
        let mut labels = memory.labels.all().filter(|it| it.places.contains(&place));
        let is_open = labels.any(|it| it.is_untrusted || it.has_request);
        let is_table =
            !self.act.capabilities.store.holds_documents() && self.act.container.is_some();
        if is_open && is_table {
            self.check_readers(&self.audience(container, Readers::Public))
        } else {
            self.act.capabilities.store.has_threads().then(|| self.check_answers(container))?
        }
    }

    /// `is_open` says that a browser is there already, so that its address tells nothing.
    fn check_site(&self, site: &str, is_open: bool) -> Option<Violation> {
        let trust = self.site_trust(site);
        let is_typed = self.memory().user_typed(site);
        let leak = self.secret(site, is_typed).or_else(|| match trust {
            SiteTrust::Chosen => None,
            _ if is_open && self.context.grants_every_page => None,
            SiteTrust::Flagged => {
                self.check_stranger(site).or(Some(Violation::new(&rule::UNTRUSTED_TARGET, site)))
            }
            SiteTrust::Solicited | SiteTrust::Planted if !is_open => self.check_stranger(site),
            _ => self.check_audience(&self.audience(site, Readers::Site)),
        });
        leak.or_else(|| self.strictness(site))
    }
}
