//! Edits to the settings. One that is refused changes nothing.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;

use super::pattern::{self, NotASite};
use super::problem::{Entry, PolicyProblem};
use super::rule::{CONNECTORS, each};
use super::settings::{Correction, Grant, Mode, Mute, Settings, SiteSettings, Switch, Treatment};
use super::{connector_pattern, domain};
use crate::call_rule::CallRule;
use crate::lexicon::is_unspaced;
use crate::profiles::CapabilityFlags;
use crate::stored::{self, StoredError};

/// Shorter terms would be found all over. An ideograph says as much as two letters.
const MIN_TERM_LETTERS: usize = 3;

/// One edit to a site's settings.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
pub enum Change {
    /// Puts the site on the allowlist, or takes it off. `None` leaves it to the wider rules.
    Allowlist { allowlisted: Option<bool> },
    /// Sets the site's mode. `None` leaves it to the wider rules.
    Mode { mode: Option<Mode> },
    /// Trusts a server on this site, or stops trusting it.
    Trust { server: String, trusted: bool },
    /// Has upsell removed before the model reads it, or left in.
    StripPitches { strip: bool },
    /// Has repeated reads answered from memory, or not.
    ReuseAnswers { reuse: bool },
    /// Silences a rule about text, or a kind such as `upsell.*`, for one server, or lets it speak again.
    Mute { server: String, rule: String, muted: bool },
    /// Switches a tool, or a whole server, off or on.
    Switch { server: String, tool: Option<String>, off: bool },
    /// Says what a tool does. `None` goes back to the guess.
    Correct { server: String, tool: String, abilities: Option<CapabilityFlags> },
    /// Takes back an "Always allow".
    Revoke { grant: Grant },
    /// Forgets the answer about a definition, so that it is asked again.
    ForgetReview { digest: String },
}

/// One edit to the settings that all sites share.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
pub enum GeneralChange {
    /// Sets the mode of sites that have no rule.
    DefaultMode { mode: Mode },
    /// Has arguments and results kept in the log on disk, or not.
    Recording { recording: bool },
    /// Sets the rule for a pattern, or with `None` removes it.
    SiteRule { pattern: String, treatment: Option<Treatment> },
    /// Adds or removes words that are private wherever they stand.
    PrivateTerm { term: String, listed: bool },
    /// Adds or removes a domain whose addresses count as chosen.
    TrustedDomain { domain: String, listed: bool },
    /// Replaces all settings by those of an exported file.
    Import { bytes: Vec<u8> },
}

/// One edit to the user's rules.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
#[non_exhaustive]
pub enum RuleChange {
    /// Adds or removes a rule.
    Rule {
        #[cfg_attr(feature = "typescript", ts(as = "CallRule"))]
        rule: Value,
        listed: bool,
    },
    /// Approves the connectors that fit a pattern, or stops doing so. With none left, all are approved.
    ApprovedConnector { pattern: String, listed: bool },
}

/// Why an edit was refused.
#[derive(Debug, thiserror::Error)]
pub enum ChangeError {
    /// A pattern or a domain is none.
    #[error(transparent)]
    NotASite(#[from] NotASite),
    /// A term would match too much.
    #[error("a private term needs at least {MIN_TERM_LETTERS} letters")]
    ShortTerm,
    /// A file is no export of Trifence's settings.
    #[error(transparent)]
    Unreadable(#[from] StoredError),
}

impl SiteSettings {
    pub(crate) fn apply(&mut self, change: Change) {
        match change {
            Change::Allowlist { allowlisted } => self.treatment.allowlisted = allowlisted,
            Change::Mode { mode } => self.treatment.mode = mode,
            Change::Trust { server, trusted } => list(&mut self.trusted_servers, server, trusted),
            Change::StripPitches { strip } => self.strip_pitches = strip,
            Change::ReuseAnswers { reuse } => self.reuse_answers = reuse,
            Change::Mute { server, rule, muted } => {
                list(&mut self.mutes, Mute { server, rule }, muted);
            }
            Change::Switch { server, tool, off } => {
                list(&mut self.switched_off, Switch { server, tool }, off);
            }
            Change::Correct { server, tool, abilities } => {
                self.corrections.retain(|it| (&it.server, &it.tool) != (&server, &tool));
                self.corrections.extend(abilities.map(|abilities| Correction {
                    server,
                    tool,
                    abilities,
                }));
            }
            Change::Revoke { grant } => list(&mut self.grants, grant, false),
            Change::ForgetReview { digest } => _ = self.reviews.remove(&digest),
        }
    }
}

impl Settings {
    pub(crate) fn apply(&mut self, change: GeneralChange) -> Result<(), ChangeError> {
        match change {
            GeneralChange::DefaultMode { mode } => self.default_mode = Some(mode),
            GeneralChange::Recording { recording } => self.recording = Some(recording),
            GeneralChange::SiteRule { pattern, treatment: Some(treatment) } => {
                self.site_rules.insert(pattern::normalise(&pattern)?, treatment);
            }
            GeneralChange::SiteRule { pattern, treatment: None } => {
                _ = self.site_rules.remove(&pattern);
            }
            GeneralChange::PrivateTerm { term, listed } => {
                list(&mut self.private_terms, self::term(&term)?, listed);
            }
            GeneralChange::TrustedDomain { domain, listed: true } => {
                self.trusted_domains.insert(domain::entered(&domain)?);
            }
            GeneralChange::TrustedDomain { domain, listed: false } => {
                self.trusted_domains.remove(&domain::normalise(&domain)?);
            }
            GeneralChange::Import { bytes } => *self = Self::from_export(&bytes)?,
        }
        Ok(())
    }

    pub(crate) fn apply_to_rules(&mut self, change: RuleChange) -> Result<(), PolicyProblem> {
        match change {
            RuleChange::Rule { rule, listed } => {
                let rule = CallRule::try_from(rule)?;
                self.rules.retain(|it| *it != rule);
                self.rules.extend(listed.then_some(rule));
            }
            RuleChange::ApprovedConnector { pattern, listed } => {
                let entry = Entry { key: "connector".to_owned(), value: &pattern.into() };
                let patterns =
                    entry.text(CONNECTORS, |it| each(it, connector_pattern::normalise))?;
                let mut approved = self.approved_connectors.take().unwrap_or_default();
                approved.retain(|it| !patterns.contains(it));
                approved.extend(patterns.into_iter().filter(|_| listed));
                self.approved_connectors = Some(approved).filter(|it| !it.is_empty());
            }
        }
        Ok(())
    }

    pub(crate) fn from_export(bytes: &[u8]) -> Result<Self, ChangeError> {
        let text = crate::text::decode(bytes).map_err(StoredError::from)?;
        stored::open::<Self>(&text, Self::VERSION)?.tidied()
    }

    /// With whatever was written by hand in its stored form.
    pub(super) fn tidied(self) -> Result<Self, ChangeError> {
        let rules =
            self.site_rules.iter().map(|(written, it)| Ok((pattern::normalise(written)?, *it)));
        Ok(Self {
            site_rules: rules.collect::<Result<_, ChangeError>>()?,
            private_terms: self
                .private_terms
                .iter()
                .map(|it| term(it))
                .collect::<Result<_, _>>()?,
            trusted_domains: self
                .trusted_domains
                .iter()
                .map(|it| domain::normalise(it))
                .collect::<Result<_, _>>()?,
            ..self
        })
    }
}

pub(super) fn term(written: &str) -> Result<String, ChangeError> {
    let letters = written.chars().filter(|it| it.is_alphanumeric());
    let is_long_enough =
        letters.map(|it| 1 + usize::from(is_unspaced(it))).sum::<usize>() >= MIN_TERM_LETTERS;
    is_long_enough.then(|| written.trim().to_owned()).ok_or(ChangeError::ShortTerm)
}

fn list<T: Ord>(set: &mut BTreeSet<T>, item: T, listed: bool) {
    if listed {
        set.insert(item);
    } else {
        set.remove(&item);
    }
}
