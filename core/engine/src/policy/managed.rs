//! An administrator's policy.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use super::change::term;
use super::pattern::{self, DomainRisk};
use super::problem::{Entry, PolicyProblem, Read, variant};
use super::rule::{CONNECTORS, each};
use super::settings::{Mode, Settings, Treatment};
use super::{connector_pattern, domain};
use crate::call_rule::CallRule;
use crate::document::addresses::is_loopback;
use crate::wire::server;

pub(super) const KEYS: [&str; 10] = [
    "defaultMode",
    "recording",
    "siteRules",
    "trustedServers",
    "privateTerms",
    "trustedDomains",
    "rules",
    "approvedConnectors",
    "collectorUrl",
    "locked",
];
const MODES: &str = r#""balanced", "strict", "monitor", "off""#;
const TOPICS: &str =
    r#""defaultMode", "siteRules", "grants", "mutes", "rules", "forget", "clearLog""#;
const LIST: &str = "[…]";

/// Something that an administrator can lock. The user's own entries in it are then kept, and ignored.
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
    Rules,
    ApprovedConnectors,
    /// "Forget this chat".
    Forget,
    /// Clearing the activity log.
    #[serde(alias = "clear")]
    ClearLog,
}

/// Programs write these keys, so they may only be added to.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Managed {
    pub(super) default_mode: Option<Mode>,
    pub(super) recording: Option<bool>,
    pub(super) site_rules: BTreeMap<String, Treatment>,
    pub(super) trusted_servers: BTreeSet<String>,
    pub(super) private_terms: BTreeSet<String>,
    pub(super) trusted_domains: BTreeSet<String>,
    pub(super) rules: Vec<CallRule>,
    pub(super) approved_connectors: Option<Vec<String>>,
    pub(super) locked: BTreeSet<Topic>,
    /// Where the log's entries are sent. It may hold a token, so no page is given it.
    #[serde(skip)]
    pub(crate) collector: Option<Url>,
    #[serde(skip)]
    pub(crate) problems: Vec<PolicyProblem>,
    /// The trusted domains that were written as somebody's address.
    #[serde(skip)]
    mailbox_domains: BTreeSet<String>,
}

impl Managed {
    /// Whatever cannot be understood is left out, and is among its `problems`.
    pub(crate) fn read(policy: &Value) -> Self {
        let mut managed = Self::default();
        let fields = managed.keep(Entry::root(policy).fields(r#"{"rules": […]}"#));
        for (key, entry) in fields.into_iter().flatten() {
            let outcome = managed.set(key, &entry);
            managed.keep(outcome);
        }
        managed
    }

    /// What is wrong with each trusted domain that covers too much, the user's included.
    pub(crate) fn domain_risks(&self, user: &Settings) -> BTreeMap<String, DomainRisk> {
        let risk = |it: &String| {
            let was_mailbox = self.mailbox_domains.contains(it).then_some(DomainRisk::Mailbox);
            Some((it.clone(), domain::risk(it).or(was_mailbox)?))
        };
        self.trusted_domains.iter().chain(&user.trusted_domains).filter_map(risk).collect()
    }

    fn set(&mut self, key: &str, entry: &Entry) -> Read<()> {
        match key {
            _ if entry.value.is_null() && KEYS.contains(&key) => {}
            "defaultMode" => self.default_mode = Some(entry.text(MODES, variant)?),
            "recording" => self.recording = Some(entry.flag()?),
            "siteRules" => {
                let rules = entry.fields(r#"{"*.firm.example": {"mode": "strict"}}"#)?;
                let rules = rules.iter().filter_map(|(site, it)| self.keep(site_rule(site, it)));
                self.site_rules = rules.collect();
            }
            "trustedServers" => {
                let name = |url: &str| Some(server::name(url, None, ""));
                self.trusted_servers =
                    self.list(entry, |it| it.text(r#""https://mcp.firm.example/mcp""#, name))?;
            }
            "privateTerms" => {
                self.private_terms =
                    self.list(entry, |it| it.text(r#""Project Kestrel""#, |it| term(it).ok()))?;
            }
            "trustedDomains" => {
                let read = |it: &str| Some((domain::normalise(it).ok()?, domain::is_mailbox(it)));
                let domains: Vec<_> = self.list(entry, |it| it.text(r#""firm.example""#, read))?;
                for (domain, is_mailbox) in domains {
                    self.mailbox_domains.extend(is_mailbox.then(|| domain.clone()));
                    self.trusted_domains.insert(domain);
                }
            }
            "rules" => self.rules = self.list(entry, CallRule::read)?,
            "approvedConnectors" => {
                let read =
                    |it: &Entry| it.text(CONNECTORS, |it| each(it, connector_pattern::normalise));
                self.approved_connectors = Some(self.list::<_, Vec<_>>(entry, read)?.concat());
            }
            "collectorUrl" => {
                self.collector =
                    Some(entry.text(r#""https://logs.firm.example/trifence""#, collector)?);
            }
            "locked" => self.locked = self.list(entry, |it| it.text(TOPICS, variant))?,
            _ => return Err(entry.unknown(key, &KEYS)),
        }
        Ok(())
    }

    fn list<T, List: FromIterator<T>>(
        &mut self,
        entry: &Entry,
        read: impl Fn(&Entry) -> Read<T>,
    ) -> Read<List> {
        Ok(entry.items(LIST)?.iter().filter_map(|it| self.keep(read(it))).collect())
    }

    fn keep<T>(&mut self, read: Read<T>) -> Option<T> {
        read.map_err(|problem| self.problems.push(problem)).ok()
    }
}

fn site_rule(site: &str, entry: &Entry) -> Read<(String, Treatment)> {
    let mut treatment = Treatment::default();
    for (key, field) in entry.fields(r#"{"mode": "strict"}"#)? {
        match key {
            "mode" | "allowlisted" if field.value.is_null() => {}
            "mode" => treatment.mode = Some(field.text(MODES, variant)?),
            "allowlisted" => treatment.allowlisted = Some(field.flag()?),
            _ => return Err(field.unknown(key, &["mode", "allowlisted"])),
        }
    }
    Ok((pattern::normalise(site).map_err(|_| entry.unknown(site, &[]))?, treatment))
}

/// The log says what somebody does all day, so it leaves the machine only under TLS. A browser
/// refuses to fetch an address with a user name.
fn collector(written: &str) -> Option<Url> {
    let url = Url::parse(written).ok()?;
    let is_private = url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url));
    (is_private && url.username().is_empty() && url.password().is_none()).then_some(url)
}
