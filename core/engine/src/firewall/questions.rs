//! What waits for the user, and all that they may want to read before they answer.

use serde::Serialize;

use super::hold::{self, Hold, Question};
use super::state::Firewall;
use crate::Millis;
use crate::audit::{Line, Report};
use crate::checks::flow::whole_arguments;
use crate::engine::Decision;
use crate::finding::Argument;
use crate::policy::Grant;

/// What is too large to come with each [`Question`], and which further answers are on offer.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct QuestionDetails {
    /// What "Allow in this chat" would grant. Empty where that is not on offer.
    pub chat_grants: Vec<Grant>,
    /// Whether trusting the server would settle it.
    pub may_trust: bool,
    /// All that a call would send. `None` if only its report is left of it.
    pub arguments: Option<Vec<Argument>>,
    /// All of a text that is held.
    pub lines: Vec<Line>,
}

impl Firewall {
    /// What waits for the user, oldest first. A text that several holds share is listed once, and
    /// each call by itself.
    pub fn questions(&self) -> Vec<&Question> {
        hold::questions(&self.holds).collect()
    }

    /// `None` once the question has ended.
    pub fn question_details(&self, id: &str) -> Option<QuestionDetails> {
        let (question, decision) = self.waiting().find(|(it, _)| it.id == id)?;
        let session = self.engine.sessions.get(&question.place)?;
        let call = decision.event.kind.call();
        let unsent = call.and_then(|id| session.calls.get(id)?.unsent.as_ref());
        let conversation = &session.chats.current.conversation;
        Some(QuestionDetails {
            chat_grants: self.chat_grants(question),
            may_trust: self.may_trust(question),
            arguments: unsent.map(|it| whole_arguments(&it.plan, &it.matches)),
            lines: if call.is_none() { decision.lines(conversation) } else { Vec::new() },
        })
    }

    /// When the first of them runs out.
    pub fn next_deadline(&self) -> Option<Millis> {
        self.waiting().map(|(question, _)| question.deadline).min()
    }

    /// The ids of the log's entries that still wait. Any other that says so was cut off when an
    /// earlier engine stopped, and its page applied the default.
    pub fn waiting_entries(&self) -> Vec<&str> {
        self.waiting().map(|(_, decision)| decision.step.as_str()).collect()
    }

    pub(super) fn waiting(&self) -> impl Iterator<Item = (&Question, &Decision)> {
        self.holds.iter().flat_map(Hold::asked)
    }

    pub(super) fn chat_grants(&self, Question { place, report, .. }: &Question) -> Vec<Grant> {
        let Report { server, subject, findings, .. } = report;
        self.engine.policy(place).on(server).grants_to_offer(subject, findings)
    }

    /// Trust is stored on disk, so a private window does not offer it.
    pub(super) fn may_trust(&self, Question { place, report, .. }: &Question) -> bool {
        let Report { server, subject, findings, .. } = report;
        !place.incognito
            && self.engine.policy(place).on(server).trust_would_settle(subject, findings)
    }
}
