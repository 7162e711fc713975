//! The ways in which a hold ends. Only an explicit answer ever lets anything through.

use std::collections::BTreeSet;

use super::Firewall;
use super::hold::{Hold, Item, Question};
use super::io::{Answer, Effect, Place};
use super::journal::Outcome;
use crate::Millis;
use crate::event::{RequestId, Subject};
use crate::policy::Review;

impl Firewall {
    /// What waits for the user, oldest first. A question that several holds share is listed once.
    pub fn questions(&self) -> Vec<&Question> {
        let mut questions: Vec<&Question> = Vec::new();
        for question in self.waiting() {
            if !questions.iter().any(|listed| answers_both(listed, question, Answer::Allow)) {
                questions.push(question);
            }
        }
        questions
    }

    /// When the first of them runs out.
    pub fn next_deadline(&self) -> Option<Millis> {
        self.waiting().map(|question| question.deadline).min()
    }

    /// Applies the user's answer. One that comes too late changes nothing.
    pub fn answer(&mut self, id: &str, answer: Answer, now: Millis) -> Vec<Effect> {
        let mut effects = self.expire(now);
        let Some(asked) = self.waiting().find(|question| question.id == id).cloned() else {
            return effects;
        };
        let outcome = if answer == Answer::Stop { Outcome::Stopped } else { Outcome::Allowed };
        effects.extend(self.remember(&asked, answer));
        effects
            .extend(self.settle(outcome, |_, item| answers_both(&asked, &item.question, answer)));
        effects
    }

    /// Applies the default to whatever has waited past its deadline.
    pub fn expire(&mut self, now: Millis) -> Vec<Effect> {
        self.settle(Outcome::Unanswered, |_, item| item.question.deadline <= now)
    }

    /// Applies the default to everything, because the user closed the decision window.
    pub fn dismiss_questions(&mut self) -> Vec<Effect> {
        self.settle(Outcome::Unanswered, |_, _| true)
    }

    /// Drops a hold that the page no longer waits for.
    pub fn abandon(&mut self, ticket: &str) -> Vec<Effect> {
        self.settle(Outcome::Abandoned, |hold, _| hold.ticket == ticket)
    }

    pub(super) fn abandon_tab(&mut self, tab: i32) -> Vec<Effect> {
        self.settle(Outcome::Abandoned, |_, item| item.question.place.tab == tab)
    }

    pub(super) fn give_up(&mut self, ticket: &str) -> Vec<Effect> {
        self.settle(Outcome::Unanswered, |hold, _| hold.ticket == ticket)
    }

    /// Drops the held calls that the client has cancelled.
    pub(super) fn cancel(&mut self, place: &Place, server: &str, ids: &[RequestId]) -> Vec<Effect> {
        self.settle(Outcome::Abandoned, |hold, item| {
            item.question.place == *place
                && item.question.report.server == server
                && hold.request(item).is_some_and(|id| ids.contains(&id))
        })
    }

    fn waiting(&self) -> impl Iterator<Item = &Question> {
        let items = self.holds.iter().flat_map(|hold| &hold.items);
        items.filter(|item| item.outcome() == Outcome::Waiting).map(|item| &item.question)
    }

    /// Keeps an answer, so that the same question is not asked twice.
    fn remember(&mut self, asked: &Question, answer: Answer) -> Vec<Effect> {
        let Question { place, report, grants, .. } = asked;
        let allowed = answer != Answer::Stop;
        if report.subject.is_definition() && !place.incognito {
            let tool =
                if let Subject::Tool(name) = &report.subject { Some(name.clone()) } else { None };
            let review = Review { server: report.server.clone(), tool, allowed };
            self.settings
                .edit(&place.site, |site| _ = site.reviews.insert(report.id.clone(), review));
        } else if answer == Answer::Always && !grants.is_empty() {
            self.settings.edit(&place.site, |site| site.grants.extend(grants.iter().cloned()));
        } else {
            if let Some(tab) =
                self.tabs.get_mut(place).filter(|_| !(allowed && repeat_matters(asked)))
            {
                tab.chats.current.answers.insert(report.id.clone(), allowed);
            }
            return Vec::new();
        }
        self.settings_changed()
    }

    /// Gives `outcome` to the waiting items that `applies` picks, and ends each hold that then
    /// has nothing left to wait for.
    fn settle(&mut self, outcome: Outcome, applies: impl Fn(&Hold, &Item) -> bool) -> Vec<Effect> {
        let mut places = BTreeSet::new();
        for hold in &mut self.holds {
            let picked: Vec<_> = (hold.items.iter())
                .map(|item| item.outcome() == Outcome::Waiting && applies(hold, item))
                .collect();
            for (item, _) in hold.items.iter_mut().zip(picked).filter(|(_, picked)| *picked) {
                let Question { place, report, .. } = &mut item.question;
                report.set_outcome(outcome);
                if let Some(tab) = self.tabs.get_mut(place) {
                    tab.timeline.settle(&item.step, outcome);
                    tab.journal
                        .get_mut(&report.id)
                        .into_iter()
                        .for_each(|logged| logged.set_outcome(outcome));
                }
                places.insert(place.clone());
            }
        }
        let ended = self.holds.extract_if(.., |hold| !hold.is_waiting());
        let mut effects: Vec<_> = ended
            .map(|hold| Effect::Deliver { delivery: hold.delivery(), ticket: hold.ticket })
            .collect();
        effects.extend(places.iter().flat_map(|place| self.publish(place, true)));
        effects.extend(places.first().map(|_| Effect::ShowQuestions));
        effects
    }
}

/// Whether answering `asked` also answers `other`.
fn answers_both(asked: &Question, other: &Question, answer: Answer) -> bool {
    let same_thing = asked.report.id == other.report.id && asked.place == other.place;
    asked.id == other.id || (same_thing && !(answer == Answer::Allow && repeat_matters(asked)))
}

/// Sending the same text again tells nobody anything new. Paying or deleting again does harm.
fn repeat_matters(question: &Question) -> bool {
    question.report.findings.iter().filter_map(|it| it.flow()).any(|flow| flow.consequential)
}
