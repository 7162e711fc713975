//! Traffic with something in it that waits for the user.

use serde::Serialize;

use crate::Millis;
use crate::audit::{Outcome, Report};
use crate::engine::{Decision, Inspection};
use crate::finding::Severity;
use crate::policy::Grant;
use crate::session::TabKey;
use crate::subject::Subject;
use crate::wire::{Body, Delivery};

/// Clients give up after 60 seconds, and a call that is released after that would still run.
const PATIENCE: Millis = 50_000;

/// Something that waits for the user's answer.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Question {
    /// The name under which it is answered.
    pub id: String,
    /// Where it came up.
    pub place: TabKey,
    /// What is being asked.
    pub report: Report,
    /// Whether it is about to leave, rather than about to reach the model.
    pub outbound: bool,
    /// What "Always allow" would grant. Empty where that is not on offer.
    pub grants: Vec<Grant>,
    /// When the default applies.
    pub deadline: Millis,
}

pub(super) struct Hold {
    pub ticket: String,
    pub tab: TabKey,
    pub decisions: Vec<Decision>,
    /// The open ones, each with the index of its decision.
    pub questions: Vec<(usize, Question)>,
    body: Body,
}

impl Hold {
    pub(super) fn new(ticket: &str, tab: &TabKey, inspection: Inspection, now: Millis) -> Self {
        let Inspection { decisions, body, requested_at, policy } = inspection;
        // A reply that comes after its client's usual limit shows a more patient client.
        let deadline = requested_at.filter(|at| at + PATIENCE > now).unwrap_or(now) + PATIENCE;
        let questions = decisions.iter().enumerate().filter_map(|(index, decision)| {
            let report = decision.report.as_ref().filter(|it| it.outcome == Outcome::Waiting)?;
            let policy = policy.on(&report.server);
            let dangers = report.findings.iter().filter(|it| it.severity == Severity::Danger);
            let grants: Option<_> =
                dangers.map(|it| policy.grant_for(&report.subject, it)).collect();
            let question = Question {
                id: format!("{ticket}/{index}"),
                place: tab.clone(),
                report: report.clone(),
                outbound: matches!(report.subject, Subject::Call(_)) || report.is_unread(),
                grants: grants.filter(|_| !tab.incognito && policy.may_grant()).unwrap_or_default(),
                deadline,
            };
            Some((index, question))
        });
        let questions = questions.collect();
        Self { ticket: ticket.to_owned(), tab: tab.clone(), decisions, questions, body }
    }

    /// What to deliver as things stand. Whatever still waits is stopped.
    pub(super) fn delivery(&self) -> Delivery {
        let actions = self.decisions.iter().filter_map(|it| Some((&it.event, it.enforcement()?)));
        self.body.delivery(&actions.collect::<Vec<_>>())
    }
}
