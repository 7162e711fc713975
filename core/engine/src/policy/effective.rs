//! What applies to one site, once the user's settings and the administrator's are put together.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::managed::{Managed, Topic};
use super::pattern;
use super::rulebook::{Rulebook, Rules};
use super::settings::{Mode, Settings, SiteSettings, Treatment};
use crate::call_rule::{CallRule, RuleAction};

/// An allow could stand in for any of these, so it is ignored if one of them is locked.
const WAIVERS: [Topic; 4] =
    [Topic::Grants, Topic::SiteRules, Topic::TrustedDomains, Topic::TrustedServers];

/// The settings in force on one site.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[expect(clippy::struct_excessive_bools, reason = "each is set apart from the others")]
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
    /// Whether an administrator's rules apply, whatever else is chosen.
    pub is_enforced: bool,
    /// Whether the user's rules that allow something apply.
    pub may_allow: bool,
    #[serde(skip)]
    pub(crate) rulebook: Rulebook,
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
        let mode = mode.unwrap_or_default();
        let may_allow = WAIVERS.into_iter().all(is_free);
        let rules_here =
            |rules: &[CallRule]| rules.iter().filter(|it| it.applies_on(origin)).cloned().collect();
        let mut own =
            Rules { rules: rules_here(&user.rules), approved: user.approved_connectors.clone() };
        own.rules.retain(|it| {
            mode != Mode::Off
                && is_free(Topic::Rules)
                && (may_allow || it.action > RuleAction::Allow)
        });
        own.approved.take_if(|_| mode == Mode::Off || !is_free(Topic::ApprovedConnectors));
        let given = Rules {
            rules: rules_here(&managed.rules),
            approved: managed.approved_connectors.clone(),
        };
        let rulebook = Rulebook { managed: given, own };
        Self {
            mode,
            is_enforced: rulebook.is_enforced(),
            may_allow,
            rulebook,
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

    /// Whether traffic goes by unread.
    pub(crate) fn is_off(&self) -> bool {
        self.mode == Mode::Off && !self.is_enforced
    }

    /// Whether findings are only logged, apart from those of rules.
    pub(crate) fn is_quiet(&self) -> bool {
        self.allowlisted || self.paused || self.mode == Mode::Off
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
    fits.sort_by_cached_key(|((is_exact, length), _)| {
        (usize::from(!is_exact), usize::MAX - length)
    });
    fits.into_iter().map(|(_, treatment)| treatment).collect()
}
