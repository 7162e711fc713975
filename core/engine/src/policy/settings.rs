//! What the user has chosen. This format is stored on disk and exported, and every release must
//! open it.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::connector_pattern;
use crate::call_rule::CallRule;
use crate::document::addresses;
use crate::profiles::CapabilityFlags;
use crate::wire::server::without_tokens;

/// How readily Trifence interrupts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    /// Holds dangers and shows warnings.
    #[default]
    Balanced,
    /// Also holds every call with egress once private data was read.
    Strict,
    /// Warns and never holds.
    Monitor,
    /// Leaves the site alone.
    Off,
}

/// A word that names no [`Mode`].
#[derive(Debug, thiserror::Error)]
#[error("the modes are balanced, strict, monitor and off")]
pub struct UnknownMode;

impl FromStr for Mode {
    type Err = UnknownMode;

    fn from_str(name: &str) -> Result<Self, UnknownMode> {
        serde_json::from_value(name.into()).map_err(|_| UnknownMode)
    }
}

/// How a site, or the sites that fit a pattern, differ from the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct Treatment {
    /// `None` leaves it to a wider rule.
    pub mode: Option<Mode>,
    /// `None` leaves it to a wider rule.
    pub allowlisted: Option<bool>,
}

impl Treatment {
    /// What this rule and a `wider` one come to. A mode and the allowlist each say how readily to
    /// interrupt, so neither may undo a closer choice of the other.
    pub(super) fn over(self, wider: Self) -> Self {
        let is_listed = self.allowlisted == Some(true);
        Self {
            mode: self.mode.or(wider.mode.filter(|it| !(is_listed && *it == Mode::Off))),
            allowlisted: self.allowlisted.or(wider.allowlisted.filter(|_| self.mode.is_none())),
        }
    }
}

/// Consent for one tool of one server to reach one destination.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Grant {
    pub server: String,
    pub tool: String,
    pub destination: String,
}

impl Grant {
    /// A stored destination may have a phone number's plus, or lack a local site's port.
    pub(super) fn covers(&self, needed: &Self) -> bool {
        let host =
            needed.destination.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
        (&self.server, &self.tool) == (&needed.server, &needed.tool)
            && (self.destination == needed.destination
                || addresses::phone(&self.destination).as_ref() == Some(&needed.destination)
                || host.is_some_and(|(host, _)| host == self.destination))
    }
}

/// What is silenced for one server.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Mute {
    pub server: String,
    /// The id of a rule, or a whole kind such as `upsell.*`.
    pub rule: String,
}

impl Mute {
    pub(super) fn covers(&self, server: &str, rule: &str) -> bool {
        let kind = self.rule.strip_suffix('*');
        self.server == server && kind.map_or(self.rule == rule, |kind| rule.starts_with(kind))
    }
}

/// A tool, or all tools of a server.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Switch {
    pub server: String,
    pub tool: Option<String>,
}

/// The user's own view of what a tool does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Correction {
    pub server: String,
    pub tool: String,
    pub abilities: CapabilityFlags,
}

/// The user's answer about one definition, which holds until the definition changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Review {
    pub server: String,
    /// `None` for a server's instructions and lists.
    pub tool: Option<String>,
    pub allowed: bool,
}

/// The choices for one top-level origin.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct SiteSettings {
    pub treatment: Treatment,
    pub strip_pitches: bool,
    pub reuse_answers: bool,
    pub trusted_servers: BTreeSet<String>,
    pub grants: BTreeSet<Grant>,
    pub mutes: BTreeSet<Mute>,
    pub switched_off: BTreeSet<Switch>,
    pub corrections: BTreeSet<Correction>,
    /// By the digest of the definition.
    pub reviews: BTreeMap<String, Review>,
}

/// Everything that the user has chosen.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    pub(super) version: u32,
    /// `None` leaves it to the administrator, and else to [`Mode::Balanced`].
    pub(super) default_mode: Option<Mode>,
    /// Whether the log on disk also keeps arguments and results.
    pub(super) recording: Option<bool>,
    /// By pattern.
    pub(super) site_rules: BTreeMap<String, Treatment>,
    pub(super) private_terms: BTreeSet<String>,
    pub(super) trusted_domains: BTreeSet<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<CallRule>>", optional))]
    pub(super) rules: Vec<CallRule>,
    /// `None` approves all.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "connector_pattern::list")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub(super) approved_connectors: Option<Vec<String>>,
    /// By origin.
    pub(super) sites: BTreeMap<String, SiteSettings>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            default_mode: None,
            recording: None,
            site_rules: BTreeMap::new(),
            private_terms: BTreeSet::new(),
            trusted_domains: BTreeSet::new(),
            rules: Vec::new(),
            approved_connectors: None,
            sites: BTreeMap::new(),
        }
    }
}

impl Settings {
    pub(crate) const VERSION: u32 = 1;

    pub(crate) fn in_mode(mode: Mode) -> Self {
        Self { default_mode: Some(mode), ..Self::default() }
    }

    /// The servers that any choice is about.
    pub(crate) fn servers(&self) -> impl Iterator<Item = &String> {
        self.sites.values().flat_map(|site| {
            (site.trusted_servers.iter())
                .chain(site.grants.iter().map(|it| &it.server))
                .chain(site.mutes.iter().map(|it| &it.server))
                .chain(site.switched_off.iter().map(|it| &it.server))
                .chain(site.corrections.iter().map(|it| &it.server))
                .chain(site.reviews.values().map(|it| &it.server))
        })
    }

    /// The name under which choices about a server are stored. Earlier releases left short tokens
    /// in it, and the ids of their answers cannot be worked out for another.
    pub(crate) fn stored_name(&self, server: String) -> String {
        let stored =
            server.contains('~').then(|| self.servers().find(|it| without_tokens(it) == server));
        stored.flatten().cloned().unwrap_or(server)
    }

    /// Edits one site. A site that is back at the defaults leaves no trace.
    pub(crate) fn edit(&mut self, site: &str, edit: impl FnOnce(&mut SiteSettings)) {
        let mut settings = self.sites.remove(site).unwrap_or_default();
        edit(&mut settings);
        if settings != SiteSettings::default() {
            self.sites.insert(site.to_owned(), settings);
        }
    }
}
