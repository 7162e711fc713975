//! The firewall, and what its pages show of it.

use std::collections::BTreeMap;

use super::effects::Effect;
use super::hold::{Hold, questions};
use super::overview::{Overview, TabStatus};
use crate::audit::{Inventory, LogEntry, Outcome, Records, Report, Scrubber};
use crate::engine::Engine;
use crate::policy::Mode;
use crate::profiles::{Catalog, ConnectorLabel, connector};
use crate::session::{Session, TabKey};
use crate::taint::HashKey;

/// The firewall for a whole browser.
pub struct Firewall {
    pub(super) engine: Engine,
    /// Oldest first. They are never saved: a hold that outlives its engine takes its default.
    pub(super) holds: Vec<Hold>,
    /// The entries that the collector has yet to be handed.
    pub(super) collected: Vec<LogEntry>,
}

impl Firewall {
    /// `key` must be random. It keys the fingerprints of private data.
    pub fn new(key: [u8; 16]) -> Self {
        Self { engine: Engine::new(HashKey(key)), holds: Vec::new(), collected: Vec::new() }
    }

    /// What is known about a site in a tab.
    pub fn overview(&self, tab: &TabKey) -> Overview {
        Overview::new(tab.clone(), self.engine.sessions.get(tab), self.engine.policy(tab))
    }

    /// [`Self::overview`], and what the tab needs of its user.
    pub fn status(&self, tab: &TabKey) -> TabStatus {
        let overview = self.overview(tab);
        let policy = &overview.stance;
        let records = self.records(tab).filter(|_| !policy.is_off());
        let retries_listing =
            |it: &Report| it.subject.is_definition() && it.outcome == Outcome::RetryAllowed;
        TabStatus {
            waiting: questions(&self.holds).filter(|it| it.place == *tab).count(),
            changed_tools: records.as_ref().map_or(0, Records::count_changed),
            needs_reload: records.as_ref().is_some_and(|it| {
                it.definitions.are_stale(policy) || overview.reports.iter().any(retries_listing)
            }),
            withdraws_tools: records.is_some_and(|it| it.definitions.has_withdrawn(policy)),
            overview,
        }
    }

    /// What the agent in a tab was told.
    pub fn inventory(&self, tab: &TabKey) -> Inventory {
        self.records(tab).map(|it| it.inventory(&self.engine.policy(tab))).unwrap_or_default()
    }

    fn records(&self, tab: &TabKey) -> Option<Records<'_>> {
        let Session { definitions, catalog, alerts, log, .. } = self.engine.sessions.get(tab)?;
        Some(Records { definitions, catalog, alerts, log, pins: &self.engine.shared.pins })
    }

    /// Whether a tab has an agent, so that the addresses in its replies need a verdict.
    pub fn has_agent(&self, tab: &TabKey) -> bool {
        // A host's stream is not delayed, so its first result and its reply may come together.
        let is_chat =
            |it: &Session| it.decoder.has_tools() || it.chats.current.conversation.has_begun();
        self.engine.sessions.get(tab).is_some_and(is_chat)
            && self.engine.policy(tab).mode != Mode::Off
    }

    /// The sites that may show a withheld image again, before any sign of an agent.
    pub fn sites_with_withheld_images(&self) -> Vec<&str> {
        self.engine.shared.pins.withheld.sites().into_iter().collect()
    }

    /// How each server that a tab or the settings know is shown, such as `Notion (mcp.notion.com)`.
    pub fn connector_labels(&self) -> BTreeMap<String, String> {
        self.connector_labels_with(&[]).into_iter().map(|(server, it)| (server, it.text)).collect()
    }

    /// Like [`Self::connector_labels`], with jobs, and also for servers that only the log knows.
    pub fn connector_labels_with(&self, others: &[String]) -> BTreeMap<String, ConnectorLabel> {
        let unlisted = Catalog::default();
        let catalogs = self.engine.sessions.values().map(|session| &*session.catalog);
        let in_tabs = catalogs.flat_map(|catalog| catalog.servers().map(move |it| (it, catalog)));
        connector::labels(
            self.engine.settings.servers().chain(others).map(|it| (it, &unlisted)).chain(in_tabs),
        )
    }

    /// The effects of whatever has changed in a tab.
    pub(super) fn publish(&mut self, tab: &TabKey) -> Vec<Effect> {
        let policy = self.engine.policy(tab);
        let Some(session) = self.engine.sessions.get_mut(tab) else { return Vec::new() };
        let scrubber = Scrubber {
            catalog: &session.catalog,
            conversation: &session.chats.current.conversation,
            private_terms: &policy.private_terms,
        };
        let scrub: &dyn Fn(&mut _) = &|step| scrubber.scrub(step);
        let unlogged = session.log.take_unlogged();
        let entries =
            session.log.entries(&unlogged, &tab.site, (!policy.recording).then_some(scrub));
        if self.engine.managed.collector.is_some() && !tab.incognito {
            self.collected.extend(session.log.entries(&unlogged, &tab.site, Some(scrub)));
        }
        let needs_redraw = std::mem::take(&mut session.needs_redraw);
        let must_save =
            (std::mem::take(&mut session.needs_saving) && session.is_live()) || needs_redraw;
        let effects = [
            must_save.then(|| Effect::SavePlace { place: tab.clone() }),
            needs_redraw.then(|| Effect::ShowReports { place: tab.clone() }),
            (!entries.is_empty() && !tab.incognito).then_some(Effect::Log { entries }),
        ];
        effects.into_iter().flatten().collect()
    }
}
