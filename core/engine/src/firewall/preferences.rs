//! Loads, shows and edits what is stored.

use serde::Serialize;

use super::Firewall;
use super::io::{Effect, Shelf};
use crate::checks::cache::Ledger;
use crate::checks::pins::Pins;
use crate::policy::{Change, ChangeError, GeneralChange, Managed, Settings, Stance};
use crate::stored;

/// What the settings page shows.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Preferences {
    /// What the user has chosen. As JSON, this is also the export.
    pub own: Settings,
    /// What an administrator has set.
    pub managed: Managed,
    /// What both come to on a site that has no rule.
    pub general: Stance,
}

impl Firewall {
    /// Opens what [`Self::save`] gave, in this release or an earlier one, or an
    /// administrator's policy.
    ///
    /// # Errors
    ///
    /// If the text is damaged, or comes from a later release. Nothing changes then.
    pub fn load(&mut self, shelf: Shelf, json: &str) -> Result<(), ChangeError> {
        match shelf {
            Shelf::Settings => self.settings = stored::open(json, Settings::VERSION)?,
            Shelf::Pins => self.commons.pins = Pins::from_json(json)?,
            Shelf::Ledger => self.commons.ledger = stored::open(json, Ledger::VERSION)?,
            Shelf::Managed => self.managed = Managed::from_json(json)?,
        }
        Ok(())
    }

    /// What is to be stored on a shelf.
    pub fn save(&self, shelf: Shelf) -> String {
        match shelf {
            Shelf::Settings => stored::write(&self.settings),
            Shelf::Pins => stored::write(&self.commons.pins),
            Shelf::Ledger => stored::write(&self.commons.ledger),
            Shelf::Managed => stored::write(&self.managed),
        }
    }

    /// All settings.
    pub fn preferences(&self) -> Preferences {
        let general = Stance::new(&self.settings, &self.managed, "");
        Preferences { own: self.settings.clone(), managed: self.managed.clone(), general }
    }

    /// Edits a site's settings.
    pub fn change(&mut self, site: &str, change: Change) -> Vec<Effect> {
        if matches!(change, Change::ReuseAnswers { .. }) {
            self.commons.reuse.drop_site(&self.commons.ledger, site);
        }
        self.settings.edit(site, |settings| settings.apply(change));
        self.settings_changed()
    }

    /// Edits the settings that all sites share.
    ///
    /// # Errors
    ///
    /// If the edit is no valid one. Nothing changes then.
    pub fn change_general(&mut self, change: GeneralChange) -> Result<Vec<Effect>, ChangeError> {
        self.settings.apply(change)?;
        Ok(self.settings_changed())
    }

    pub(super) fn settings_changed(&self) -> Vec<Effect> {
        [Effect::Save { shelf: Shelf::Settings }]
            .into_iter()
            .chain(self.tabs.keys().cloned().map(|place| Effect::ShowReports { place }))
            .collect()
    }
}
