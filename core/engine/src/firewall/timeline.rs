//! Every call and result in a tab, and the entries that the log on disk gets of them.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::journal::Outcome;
use super::lines::{self, Line};
use crate::Millis;
use crate::event::{Provenance, Subject, Ticket};
use crate::examine::Matter;
use crate::finding::{FieldChange, Finding, Kind, Severity};
use crate::inspect::quote::MASK;

const LOG_VERSION: u32 = 1;
const MAX_STEPS: usize = 150;
const MAX_BYTES: usize = 160_000;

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
    /// The fields that an update sets.
    pub changes: Vec<FieldChange>,
    /// Who answered a cacheable read.
    pub provenance: Option<Provenance>,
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
pub(super) struct Timeline {
    /// The newest first. A call has its ticket.
    steps: VecDeque<(Step, Option<Ticket>)>,
    count: u64,
    size: usize,
    /// The ids of the steps that the log has yet to get.
    #[serde(skip)]
    unlogged: Vec<String>,
}

impl Timeline {
    pub(super) fn steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().map(|(step, _)| step)
    }

    /// Returns the step's id.
    pub(super) fn add(
        &mut self,
        tab: i32,
        at: Millis,
        server: &str,
        matter: &Matter,
        outcome: Outcome,
        lines: Vec<Line>,
    ) -> String {
        self.count += 1;
        let id = format!("{at:013}.{tab}.{:07}", self.count);
        let step = Step {
            id: id.clone(),
            at,
            server: server.to_owned(),
            subject: matter.subject.masked(),
            outcome,
            rules: matter
                .findings
                .iter()
                .map(|Finding { kind, severity, rule, .. }| Cited {
                    kind: *kind,
                    severity: *severity,
                    rule: rule.clone(),
                })
                .collect(),
            hosts: matter
                .findings
                .iter()
                .filter_map(|finding| host(&finding.flow()?.destination))
                .collect(),
            changes: matter.changes.clone(),
            provenance: matter.provenance,
            lines,
        };
        self.size += lines::size(&step.lines);
        self.steps.push_front((
            step,
            matter.ticket.filter(|_| matches!(matter.subject, Subject::Call(_))),
        ));
        while self.steps.len() > MAX_STEPS || self.size > MAX_BYTES {
            let Some((oldest, _)) = self.steps.pop_back() else { break };
            self.size = self.size.saturating_sub(lines::size(&oldest.lines));
        }
        self.unlogged.push(id.clone());
        id
    }

    pub(super) fn settle(&mut self, id: &str, outcome: Outcome) {
        if let Some((step, _)) = self.steps.iter_mut().find(|(step, _)| step.id == id) {
            step.outcome = outcome;
            self.unlogged.push(step.id.clone());
        }
    }

    /// Notes that a call which was sent got an error, or no answer.
    pub(super) fn fail(&mut self, ticket: Ticket) {
        let call =
            self.steps.iter().find(|(step, known)| *known == Some(ticket) && !step.outcome.stops());
        if let Some(id) = call.map(|(step, _)| step.id.clone()) {
            self.settle(&id, Outcome::Failed);
        }
    }

    /// Holds do not outlive the engine: the page has applied their defaults.
    pub(super) fn give_up_waiting(&mut self) {
        let waiting: Vec<_> = self
            .steps()
            .filter(|step| step.outcome == Outcome::Waiting)
            .map(|step| step.id.clone())
            .collect();
        for id in &waiting {
            self.settle(id, Outcome::Unanswered);
        }
    }

    pub(super) fn clear(&mut self) {
        *self = Self { count: self.count, ..Self::default() };
    }

    /// What is new for the log. Values are left out unless the user is `recording`.
    pub(super) fn take_entries(&mut self, site: &str, recording: bool) -> Vec<LogEntry> {
        let unlogged = std::mem::take(&mut self.unlogged);
        let steps = unlogged.iter().filter_map(|id| self.steps().find(|step| step.id == *id));
        let tells = |step: &&Step| {
            recording || !matches!(step.subject, Subject::Result(_)) || !step.rules.is_empty()
        };
        let entries = steps.filter(tells).map(|step| {
            let mut step = step.clone();
            if !recording {
                step.lines.clear();
                step.changes
                    .iter_mut()
                    .for_each(|change| (change.before, change.after) = (None, None));
                if let Subject::Lookup(address) = &mut step.subject
                    && let Some((scheme, _)) = address.split_once(':')
                {
                    *address = format!("{scheme}:…");
                }
            }
            LogEntry { version: LOG_VERSION, site: site.to_owned(), step }
        });
        entries.collect()
    }
}

/// The host of an address or a server. A name or an account number has none.
fn host(destination: &str) -> Option<String> {
    let place = destination.rsplit(['@']).next()?;
    let host = place.split_once("://").map_or(place, |(_, rest)| rest).split('/').next()?;
    (host.contains('.') && !host.contains(MASK) && !host.contains(' '))
        .then(|| crate::text::shorten(host, 80))
}
