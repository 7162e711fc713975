//! Loads, shows and edits what is stored.

use std::collections::BTreeMap;

use serde::Serialize;

use super::effects::{Effect, StoreKey};
use super::state::Firewall;
use crate::audit::subject_named;
use crate::checks::cache::Ledger;
use crate::checks::pins::Pins;
use crate::policy::{
    Change, ChangeError, DomainRisk, EffectivePolicy, GeneralChange, Managed, Settings,
};
use crate::stored::{self, StoredError};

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

/// What an exported file would bring.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ImportPreview {
    /// What would replace the user's own.
    pub settings: Settings,
    /// Its trusted domains that cover too much.
    pub risky_domains: BTreeMap<String, DomainRisk>,
}

impl Firewall {
    /// Opens what [`Self::save`] gave, in this release or an earlier one, or an
    /// administrator's policy. [`Self::administration`] names the parts of that which do not apply.
    ///
    /// # Errors
    ///
    /// If the text is damaged, or comes from a later release. Nothing changes then.
    pub fn load(&mut self, key: StoreKey, json: &str) -> Result<(), ChangeError> {
        match key {
            StoreKey::Settings => self.engine.settings = stored::open(json, Settings::VERSION)?,
            StoreKey::Pins => self.engine.shared.pins = Pins::from_json(json)?,
            StoreKey::Ledger => self.engine.shared.ledger = stored::open(json, Ledger::VERSION)?,
            StoreKey::Managed => {
                self.engine.managed =
                    Managed::read(&serde_json::from_str(json).map_err(StoredError::from)?);
            }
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
        let (own, managed) = (self.engine.settings.clone(), self.engine.managed.clone());
        Preferences { general: EffectivePolicy::new(&own, &managed, ""), own, managed }
    }

    /// Opens an exported file, and changes nothing.
    ///
    /// # Errors
    ///
    /// If importing it would be refused.
    pub fn preview_import(&self, bytes: &[u8]) -> Result<ImportPreview, ChangeError> {
        let settings = Settings::from_export(bytes)?;
        Ok(ImportPreview { risky_domains: self.engine.managed.domain_risks(&settings), settings })
    }

    /// The trusted domains that cover too much, the administrator's included. They still apply.
    pub fn risky_domains(&self) -> BTreeMap<String, DomainRisk> {
        self.engine.managed.domain_risks(&self.engine.settings)
    }

    /// Stops showing how these tools of a server have changed. Its instructions have an empty name.
    pub fn acknowledge(&mut self, server: &str, tools: &[String]) -> Vec<Effect> {
        for tool in tools {
            self.engine.shared.pins.acknowledge(server, &subject_named(tool));
        }
        self.stored_changed(StoreKey::Pins)
    }

    /// Edits a site's settings.
    pub fn change(&mut self, site: &str, change: Change) -> Vec<Effect> {
        if matches!(change, Change::ReuseAnswers { .. }) {
            self.engine.shared.reuse.drop_site(&self.engine.shared.ledger, site);
        }
        self.engine.settings.edit(site, |settings| settings.apply(change));
        self.stored_changed(StoreKey::Settings)
    }

    /// Edits the settings that all sites share.
    ///
    /// # Errors
    ///
    /// If the edit is no valid one. Nothing changes then.
    pub fn change_general(&mut self, change: GeneralChange) -> Result<Vec<Effect>, ChangeError> {
        self.engine.settings.apply(change)?;
        Ok(self.stored_changed(StoreKey::Settings))
    }

    pub(super) fn stored_changed(&self, shelf: StoreKey) -> Vec<Effect> {
        [Effect::Save { shelf }]
            .into_iter()
            .chain(self.engine.sessions.keys().cloned().map(|place| Effect::ShowReports { place }))
            .collect()
    }
}
