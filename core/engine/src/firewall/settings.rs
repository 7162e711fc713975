//! Loads, shows and edits what is stored.

use serde::Serialize;

use super::effects::{Effect, StoreKey};
use super::state::Firewall;
use crate::checks::cache::Ledger;
use crate::checks::pins::Pins;
use crate::policy::{Change, ChangeError, EffectivePolicy, GeneralChange, Managed, Settings};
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
    pub general: EffectivePolicy,
}

impl Firewall {
    /// Opens what [`Self::save`] gave, in this release or an earlier one, or an
    /// administrator's policy.
    ///
    /// # Errors
    ///
    /// If the text is damaged, or comes from a later release. Nothing changes then.
    pub fn load(&mut self, key: StoreKey, json: &str) -> Result<(), ChangeError> {
        match key {
            StoreKey::Settings => self.engine.settings = stored::open(json, Settings::VERSION)?,
            StoreKey::Pins => self.engine.shared.pins = Pins::from_json(json)?,
            StoreKey::Ledger => self.engine.shared.ledger = stored::open(json, Ledger::VERSION)?,
            StoreKey::Managed => self.engine.managed = Managed::from_json(json)?,
        }
        Ok(())
    }

    /// What is to be stored under a key.
    pub fn save(&self, key: StoreKey) -> String {
        match key {
            StoreKey::Settings => stored::write(&self.engine.settings),
            StoreKey::Pins => stored::write(&self.engine.shared.pins),
            StoreKey::Ledger => stored::write(&self.engine.shared.ledger),
            StoreKey::Managed => stored::write(&self.engine.managed),
        }
    }

    /// All settings.
    pub fn preferences(&self) -> Preferences {
        let general = EffectivePolicy::new(&self.engine.settings, &self.engine.managed, "");
        Preferences {
            own: self.engine.settings.clone(),
            managed: self.engine.managed.clone(),
            general,
        }
    }

    /// Edits a site's settings.
    pub fn change(&mut self, site: &str, change: Change) -> Vec<Effect> {
        if matches!(change, Change::ReuseAnswers { .. }) {
            self.engine.shared.reuse.drop_site(&self.engine.shared.ledger, site);
        }
        self.engine.settings.edit(site, |settings| settings.apply(change));
        self.settings_changed()
    }

    /// Edits the settings that all sites share.
    ///
    /// # Errors
    ///
    /// If the edit is no valid one. Nothing changes then.
    pub fn change_general(&mut self, change: GeneralChange) -> Result<Vec<Effect>, ChangeError> {
        self.engine.settings.apply(change)?;
        Ok(self.settings_changed())
    }

    pub(super) fn settings_changed(&self) -> Vec<Effect> {
        [Effect::Save { shelf: StoreKey::Settings }]
            .into_iter()
            .chain(self.engine.sessions.keys().cloned().map(|place| Effect::ShowReports { place }))
            .collect()
    }
}
