//! What applies to one site, once the user's settings and the administrator's are put together.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::change::ChangeError;
use super::domain;
use super::pattern::{self, DomainRisk};
use super::settings::{Mode, Settings, SiteSettings, Treatment};

/// A part of the settings that an administrator can lock. The user's own entries in it are then
/// kept, and ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Topic {
    DefaultMode,
    /// Patterns, each site's own mode and allowlisting, and pausing.
    SiteRules,
    TrustedServers,
    /// "Always allow", and corrections to what a tool does.
    Grants,
    Mutes,
    PrivateTerms,
    TrustedDomains,
    Recording,
}

/// An administrator's policy. Programs write these keys, so they may only be added to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Managed {
    default_mode: Option<Mode>,
    recording: Option<bool>,
    site_rules: BTreeMap<String, Treatment>,
    trusted_servers: BTreeSet<String>,
    private_terms: BTreeSet<String>,
    trusted_domains: BTreeSet<String>,
    locked: BTreeSet<Topic>,
    /// The trusted domains that were written as somebody's address.
    #[serde(skip)]
    mailbox_domains: BTreeSet<String>,
}

/// The settings in force on one site.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct EffectivePolicy {
    pub mode: Mode,
    pub allowlisted: bool,
    /// In the tab that it was worked out for.
    pub paused: bool,
    pub recording: bool,
    pub site: SiteSettings,
    pub private_terms: Vec<String>,
    pub trusted_domains: Vec<String>,
    pub locked: BTreeSet<Topic>,
}

impl Managed {
    pub(crate) fn from_json(json: &str) -> Result<Self, ChangeError> {
        let managed: Self = serde_json::from_str(json).map_err(crate::stored::StoredError::from)?;
        let Self { site_rules, private_terms, trusted_domains, .. } = managed;
        let mailboxes = trusted_domains.iter().filter(|it| domain::is_mailbox(it));
        let mailbox_domains = mailboxes.filter_map(|it| domain::normalise(it).ok()).collect();
        let Settings { site_rules, private_terms, trusted_domains, .. } =
            Settings { site_rules, private_terms, trusted_domains, ..Settings::default() }
                .tidied()?;
        let trusted_servers = managed
            .trusted_servers
            .iter()
            .map(|url| crate::wire::server::name(url, None, ""))
            .collect();
        Ok(Self {
            site_rules,
            trusted_servers,
            private_terms,
            trusted_domains,
            mailbox_domains,
            ..managed
        })
    }

    /// What is wrong with each trusted domain that covers too much, the user's included.
    pub(crate) fn domain_risks(&self, user: &Settings) -> BTreeMap<String, DomainRisk> {
        let risk = |it: &String| {
            let was_mailbox = self.mailbox_domains.contains(it).then_some(DomainRisk::Mailbox);
            Some((it.clone(), domain::risk(it).or(was_mailbox)?))
        };
        self.trusted_domains.iter().chain(&user.trusted_domains).filter_map(risk).collect()
    }
}

impl EffectivePolicy {
    pub(crate) fn new(user: &Settings, managed: &Managed, origin: &str) -> Self {
        let is_free = |topic| !managed.locked.contains(&topic);
        let mut site = user.sites.get(origin).cloned().unwrap_or_default();
        site.trusted_servers.retain(|_| is_free(Topic::TrustedServers));
        site.trusted_servers.extend(managed.trusted_servers.iter().cloned());
        site.grants.retain(|_| is_free(Topic::Grants));
        site.corrections.retain(|_| is_free(Topic::Grants));
        site.mutes.retain(|_| is_free(Topic::Mutes));

        let own = [site.treatment]
            .into_iter()
            .chain(fitting(&user.site_rules, origin))
            .filter(|_| is_free(Topic::SiteRules));
        let default_mode =
            user.default_mode.filter(|_| is_free(Topic::DefaultMode)).or(managed.default_mode);
        let default = Treatment { mode: default_mode, allowlisted: None };
        let treatments = own.chain(fitting(&managed.site_rules, origin)).chain([default]);
        let Treatment { mode, allowlisted } =
            treatments.fold(Treatment::default(), Treatment::over);
        let recording = user.recording.filter(|_| is_free(Topic::Recording)).or(managed.recording);
        let joined = |topic, own: &BTreeSet<String>, given| {
            own.iter().filter(|_| is_free(topic)).chain(given).cloned().collect()
        };
        Self {
            mode: mode.unwrap_or_default(),
            allowlisted: allowlisted.unwrap_or(false),
            paused: false,
            recording: recording.unwrap_or(false),
            private_terms: joined(Topic::PrivateTerms, &user.private_terms, &managed.private_terms),
            trusted_domains: joined(
                Topic::TrustedDomains,
                &user.trusted_domains,
                &managed.trusted_domains,
            ),
            locked: managed.locked.clone(),
            site,
        }
    }

    /// Whether findings are only logged.
    pub(crate) fn is_quiet(&self) -> bool {
        self.allowlisted || self.paused
    }

    /// Whether a danger waits for the user.
    pub(super) fn holds(&self) -> bool {
        !self.is_quiet() && self.mode != Mode::Monitor
    }
}

/// The rules that fit an origin, the closest first.
fn fitting(rules: &BTreeMap<String, Treatment>, origin: &str) -> Vec<Treatment> {
    let mut fits: Vec<_> = rules
        .iter()
        .filter_map(|(it, treatment)| Some((pattern::fit(it, origin)?, *treatment)))
        .collect();
    fits.sort_by_key(|(fit, _)| std::cmp::Reverse(*fit));
    fits.into_iter().map(|(_, treatment)| treatment).collect()
}
