//! The engine as a browser uses it: a state machine that takes traffic, answers and time, and
//! returns the [`Effect`]s that its host must carry out.

mod answers;
mod chats;
mod direct;
mod hold;
mod hosted;
mod intake;
mod io;
mod journal;
mod lines;
mod overview;
mod preferences;
mod tab;
mod timeline;
mod told;
mod visit;
mod watch;

use std::collections::BTreeMap;

pub use hold::Question;
pub use io::{Answer, Command, Delivery, Effect, Form, Place, Shelf, Traffic};
pub use journal::{Outcome, Report};
pub use overview::{Coverage, Overview};
pub use preferences::Preferences;
pub use timeline::LogEntry;
pub use told::Told;

use crate::Millis;
use crate::examine::Commons;
use crate::policy::{Managed, Settings, Stance, Topic};
use crate::profiles::{Catalog, connector};
use crate::stored::StoredError;
use crate::taint::HashKey;
use hold::Hold;
use tab::Tab;

/// The firewall for a whole browser.
pub struct Firewall {
    key: HashKey,
    settings: Settings,
    managed: Managed,
    commons: Commons,
    tabs: BTreeMap<Place, Tab>,
    /// Oldest first. They are never saved: a hold that outlives its engine takes its default.
    holds: Vec<Hold>,
}

impl Firewall {
    /// `key` must be random. It keys the fingerprints of private data.
    pub fn new(key: [u8; 16]) -> Self {
        let key = HashKey(key);
        Self {
            key,
            settings: Settings::default(),
            managed: Managed::default(),
            commons: Commons::new(key),
            tabs: BTreeMap::new(),
            holds: Vec::new(),
        }
    }

    /// What is known about a site in a tab.
    pub fn overview(&self, place: &Place) -> Overview {
        Overview::new(place.clone(), self.tabs.get(place), self.stance(place))
    }

    /// What the agent in a tab was told.
    pub fn told(&self, place: &Place) -> Told {
        Told::new(self.tabs.get(place), &self.stance(place))
    }

    /// How each server that a tab or the settings know is shown, such as `Notion (mcp.notion.com)`.
    pub fn connector_labels(&self) -> BTreeMap<String, String> {
        let unlisted = Catalog::default();
        let in_tabs =
            self.tabs.values().flat_map(|tab| tab.servers.iter().map(|it| (it, &tab.catalog)));
        connector::labels(self.settings.servers().map(|it| (it, &unlisted)).chain(in_tabs))
    }

    /// Does something to one tab.
    pub fn command(&mut self, place: &Place, command: Command, now: Millis) -> Vec<Effect> {
        let tab = self.tabs.entry(place.clone()).or_insert_with(|| Tab::new(self.key));
        let has_news = !matches!(command, Command::NoticesDrawn { .. });
        match command {
            Command::NoticesDrawn { reports } => tab.journal.note_drawn(&reports, now),
            Command::DismissNotices => tab.journal.dismiss_notices(),
            Command::AllowRetry { report } => {
                let report = tab.journal.get_mut(&report).filter(|report| report.can_retry);
                if let Some(report) = report {
                    report.set_outcome(Outcome::RetryAllowed);
                }
            }
            Command::Pause { paused } => tab.is_paused = paused,
            Command::Forget => {
                tab.chats.forget();
                tab.timeline.clear();
                tab.journal.clear_settled();
            }
        }
        tab.has_changed = true;
        self.publish(place, has_news)
    }

    /// The state of a place, for [`Self::restore_place`]. It holds private data. `None` means
    /// that what was saved is to be deleted.
    pub fn save_place(&self, place: &Place) -> Option<String> {
        serde_json::to_string(self.tabs.get(place).filter(|tab| tab.is_live())?).ok()
    }

    /// Brings back what an earlier engine knew about a place. Returns what has changed since.
    ///
    /// # Errors
    ///
    /// If `saved` cannot be opened. The place then assumes that private data was read.
    pub fn restore_place(
        &mut self,
        place: &Place,
        saved: &str,
    ) -> Result<Vec<Effect>, StoredError> {
        let tab = self.tabs.entry(place.clone()).or_insert_with(|| Tab::new(self.key));
        tab.chats.current.conversation.assume_unseen_turns();
        *tab = Tab::from_json(saved)?;
        Ok(self.publish(place, true))
    }

    /// Forgets a closed tab.
    pub fn close_tab(&mut self, tab: i32) -> Vec<Effect> {
        let mut effects = self.abandon_tab(tab);
        let closed: Vec<_> = self.tabs.keys().filter(|place| place.tab == tab).cloned().collect();
        for place in closed {
            let Some(closing) = self.tabs.remove(&place) else { continue };
            for (other, tab) in self.tabs.iter_mut().filter(|(other, _)| other.is_beside(&place)) {
                tab.chats.inherit(&closing.chats);
                effects.push(Effect::SavePlace { place: other.clone() });
            }
            effects.push(Effect::SavePlace { place });
        }
        effects
    }

    fn stance(&self, place: &Place) -> Stance {
        let mut stance = Stance::new(&self.settings, &self.managed, &place.site);
        let is_paused = self.tabs.get(place).is_some_and(|tab| tab.is_paused);
        stance.allowlisted |= is_paused && !stance.locked.contains(&Topic::SiteRules);
        stance
    }

    /// The effects of whatever has changed in a place. `has_news` is for what the user sees.
    fn publish(&mut self, place: &Place, has_news: bool) -> Vec<Effect> {
        let recording = Stance::is_recording(&self.settings, &self.managed);
        let Some(tab) = self.tabs.get_mut(place) else { return Vec::new() };
        let entries = tab.timeline.take_entries(&place.site, recording);
        let must_save = (std::mem::take(&mut tab.has_changed) && tab.is_live()) || has_news;
        let effects = [
            must_save.then(|| Effect::SavePlace { place: place.clone() }),
            has_news.then(|| Effect::ShowReports { place: place.clone() }),
            (!entries.is_empty() && !place.incognito).then_some(Effect::Log { entries }),
        ];
        effects.into_iter().flatten().collect()
    }
}
