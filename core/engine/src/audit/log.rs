//! Every call and result in a tab, and the entries that the log on disk gets of them.

use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::alerts::{Outcome, masked};
use super::lines::{self, Line};
use crate::Millis;

use crate::checks::footprint::{Destination, Footprint};
use crate::detect::quote;
use crate::document::addresses;
use crate::finding::{
    CacheStatus, ChangedRecord, Comparison, FieldChange, Finding, Kind, Severity,
};
use crate::profiles::Effect;
use crate::subject::Subject;
use crate::wire::server::without_tokens;

const LOG_VERSION: u32 = 1;
const MAX_STEPS: usize = 150;
const MAX_BYTES: usize = 160_000;
const MAX_DOMAINS: usize = 32;
const MAX_DOMAIN: usize = 253;
/// Stands for a name that is unknown, or must not be kept.
pub(super) const HIDDEN: &str = "…";

/// A rule behind a verdict.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Cited {
    pub kind: Kind,
    pub severity: Severity,
    pub rule: String,
}

/// One call, result or finding, and what became of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Step {
    pub id: String,
    pub at: Millis,
    pub server: String,
    pub subject: Subject,
    pub outcome: Outcome,
    pub rules: Vec<Cited>,
    /// The hosts of the destinations that were objected to.
    pub hosts: Vec<String>,
    /// The registrable domain of each of a call's destinations.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<String>>", optional))]
    pub domains: BTreeSet<String>,
    /// What a call does.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<Effect>>", optional))]
    pub(crate) effects: BTreeSet<Effect>,
    /// The fields that an update sets.
    pub changes: Vec<FieldChange>,
    /// How many more it sets than `changes` has room for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub unlisted: Option<usize>,
    /// The records that an update names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<ChangedRecord>>", optional))]
    pub records: Vec<ChangedRecord>,
    /// A fingerprint that the steps of one chat share, until the browser closes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub chat: Option<String>,
    /// Who answered a cacheable read.
    pub provenance: Option<CacheStatus>,
    /// The arguments, or the text that the model was given.
    pub lines: Vec<Line>,
}

/// A step as the log on disk keeps it. Every release must open this format. A later entry with
/// the same id replaces an earlier one.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LogEntry {
    version: u32,
    site: String,
    #[serde(flatten)]
    step: Step,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct AuditLog {
    /// The newest first.
    steps: VecDeque<Step>,
    count: u64,
    size: usize,
    /// The ids of the steps that the log has yet to get.
    #[serde(skip)]
    unlogged: Vec<String>,
}

impl Step {
    pub(crate) fn new(
        at: Millis,
        server: &str,
        subject: &Subject,
        outcome: Outcome,
        findings: &[Finding],
    ) -> Self {
        let cited =
            |it: &Finding| Cited { kind: it.kind, severity: it.severity, rule: it.rule.clone() };
        let mut hosts: Vec<_> = findings.iter().filter_map(|it| it.flow()?.host.clone()).collect();
        hosts.dedup();
        Self {
            id: String::new(),
            at,
            server: server.to_owned(),
            subject: masked(subject),
            outcome,
            rules: findings.iter().map(cited).collect(),
            hosts,
            domains: BTreeSet::new(),
            effects: BTreeSet::new(),
            changes: Vec::new(),
            unlisted: None,
            records: Vec::new(),
            chat: None,
            provenance: None,
            lines: Vec::new(),
        }
    }

    pub(crate) fn note_acts(&mut self, acts: &[Footprint]) {
        self.effects = acts.iter().flat_map(|it| &it.effects).copied().collect();
        for Destination { host, .. } in acts.iter().flat_map(|it| &it.destinations) {
            let domain = host.as_deref().map(addresses::domain).filter(|it| {
                self.domains.len() < MAX_DOMAINS
                    && it.len() <= MAX_DOMAIN
                    && quote::masked(it) == *it
            });
            self.domains.insert(domain.unwrap_or(HIDDEN).to_owned());
        }
    }

    /// The bytes of the values in it.
    fn size(&self) -> usize {
        let values = self.changes.iter().flat_map(|it| [&it.before, &it.after]).flatten();
        lines::size(&self.lines) + values.map(String::len).sum::<usize>()
    }
}

impl AuditLog {
    pub(crate) fn steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter()
    }

    /// Gives the step an id, and returns that.
    pub(crate) fn add(&mut self, tab: i32, step: Step) -> String {
        self.count += 1;
        let id = format!("{:013}.{tab}.{:07}", step.at, self.count);
        self.size += step.size();
        self.steps.push_front(Step { id: id.clone(), ..step });
        while self.steps.len() > MAX_STEPS || self.size > MAX_BYTES {
            // The log on disk must still learn how a hold ends.
            let oldest = self.steps.iter().rposition(|it| it.outcome != Outcome::Waiting);
            let Some(oldest) = oldest.and_then(|at| self.steps.remove(at)) else { break };
            self.size = self.size.saturating_sub(oldest.size());
        }
        self.unlogged.push(id.clone());
        id
    }

    /// Gives `outcome` to the steps that `applies` picks.
    pub(crate) fn settle(&mut self, outcome: Outcome, applies: impl Fn(&Step) -> bool) {
        for step in self.steps.iter_mut().filter(|step| applies(step)) {
            step.outcome = outcome;
            self.unlogged.push(step.id.clone());
        }
    }

    /// Takes back that these `changes` of a step changed anything.
    pub(crate) fn doubt(&mut self, id: &str, changes: &[usize]) {
        let Some(step) = self.steps.iter_mut().find(|step| step.id == id) else { return };
        for (_, change) in (0..).zip(&mut step.changes).filter(|(at, _)| changes.contains(at)) {
            change.comparison = Some(Comparison::Unknown);
        }
        self.unlogged.push(step.id.clone());
    }

    pub(crate) fn clear_settled(&mut self) {
        self.steps.retain(|step| step.outcome == Outcome::Waiting);
        self.size = self.steps.iter().map(Step::size).sum();
    }

    /// The ids of the steps that are new for the log.
    pub(crate) fn take_unlogged(&mut self) -> Vec<String> {
        std::mem::take(&mut self.unlogged)
    }

    /// Without a `scrub` the user is recording, and values are kept.
    pub(crate) fn entries(
        &self,
        ids: &[String],
        site: &str,
        scrub: Option<&dyn Fn(&mut Step)>,
    ) -> Vec<LogEntry> {
        let steps = ids.iter().filter_map(|id| self.steps().find(|step| step.id == *id));
        let tells = |step: &&Step| {
            scrub.is_none() || !matches!(step.subject, Subject::Result(_)) || !step.rules.is_empty()
        };
        let entries = steps.filter(tells).map(|step| {
            let mut step = Step { server: without_tokens(&step.server), ..step.clone() };
            if let Some(scrub) = scrub {
                scrub(&mut step);
            }
            LogEntry { version: LOG_VERSION, site: site.to_owned(), step }
        });
        entries.collect()
    }
}
