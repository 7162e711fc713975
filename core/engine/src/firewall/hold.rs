//! Traffic with something in it that waits for the user.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::Millis;
use crate::audit::{Outcome, Report};
use crate::engine::{Decision, Inspection};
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
            let grants =
                policy.on(&report.server).grants_to_offer(&report.subject, &report.findings);
            let question = Question {
                id: format!("{ticket}/{index}"),
                place: tab.clone(),
                report: report.clone(),
                outbound: matches!(report.subject, Subject::Call(_)) || report.is_unread(),
                grants: if tab.incognito { Vec::new() } else { grants },
                deadline,
            };
            Some((index, question))
        });
        let questions = questions.collect();
        Self { ticket: ticket.to_owned(), tab: tab.clone(), decisions, questions, body }
    }

    /// Each open question, with the decision that it is about.
    pub(super) fn asked(&self) -> impl Iterator<Item = (&Question, &Decision)> {
        self.questions
            .iter()
            .filter_map(|(at, question)| Some((question, self.decisions.get(*at)?)))
    }

    /// What to deliver as things stand. Whatever still waits is stopped.
    pub(super) fn delivery(&self) -> Delivery {
        let actions = self.decisions.iter().filter_map(|it| Some((&it.event, it.enforcement()?)));
        self.body.delivery(&actions.collect::<Vec<_>>())
    }
}

/// Oldest first, with each text once.
pub(super) fn questions(holds: &[Hold]) -> impl Iterator<Item = &Question> {
    let mut texts = BTreeSet::new();
    let questions = holds.iter().flat_map(Hold::asked).map(|(question, _)| question);
    questions.filter(move |it| it.outbound || texts.insert((&it.place, &it.report.id)))
}
