//! The ways in which a hold ends. Only an explicit answer ever lets anything through.

use std::collections::BTreeSet;

use super::effects::{Answer, Effect};
use super::hold::{Hold, Question};
use super::state::Firewall;
use crate::Millis;
use crate::audit::Outcome;
use crate::engine::Decision;
use crate::policy::Review;
use crate::subject::Subject;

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
        effects.extend(self.settle(outcome, |_, other, _| answers_both(&asked, other, answer)));
        effects
    }

    /// Applies the default to whatever has waited past its deadline.
    pub fn expire(&mut self, now: Millis) -> Vec<Effect> {
        self.settle(Outcome::Unanswered, |_, question, _| question.deadline <= now)
    }

    /// Applies the default to everything, because the user closed the decision window.
    pub fn dismiss_questions(&mut self) -> Vec<Effect> {
        self.settle(Outcome::Unanswered, |_, _, _| true)
    }

    /// Drops a hold that the page no longer waits for.
    pub fn abandon(&mut self, ticket: &str) -> Vec<Effect> {
        self.settle(Outcome::Abandoned, |hold, _, _| hold.ticket == ticket)
    }

    fn waiting(&self) -> impl Iterator<Item = &Question> {
        self.holds.iter().flat_map(|hold| &hold.questions).map(|(_, question)| question)
    }

    /// Keeps an answer, so that the same question is not asked twice.
    fn remember(&mut self, asked: &Question, answer: Answer) -> Vec<Effect> {
        let Question { place, report, grants, .. } = asked;
        let allowed = answer != Answer::Stop;
        if report.subject.is_definition() && !place.incognito {
            let tool =
                if let Subject::Tool(name) = &report.subject { Some(name.clone()) } else { None };
            let review = Review { server: report.server.clone(), tool, allowed };
            self.engine
                .settings
                .edit(&place.site, |site| _ = site.reviews.insert(report.id.clone(), review));
        } else if answer == Answer::Always && !grants.is_empty() {
            self.engine
                .settings
                .edit(&place.site, |site| site.grants.extend(grants.iter().cloned()));
        } else {
            if let Some(session) =
                self.engine.sessions.get_mut(place).filter(|_| !(allowed && repeat_matters(asked)))
            {
                session.chats.current.answers.insert(report.id.clone(), allowed);
            }
            return Vec::new();
        }
        self.settings_changed()
    }

    /// Gives `outcome` to the questions that `applies` picks, and ends each hold left with none.
    pub(super) fn settle(
        &mut self,
        outcome: Outcome,
        applies: impl Fn(&Hold, &Question, &Decision) -> bool,
    ) -> Vec<Effect> {
        let mut tabs = BTreeSet::new();
        for hold in &mut self.holds {
            for (index, question) in std::mem::take(&mut hold.questions) {
                let is_picked =
                    hold.decisions.get(index).is_some_and(|it| applies(hold, &question, it));
                if let Some(decision) = hold.decisions.get_mut(index).filter(|_| is_picked) {
                    self.engine.settle(&hold.tab, decision, outcome);
                    tabs.insert(question.place);
                } else {
                    hold.questions.push((index, question));
                }
            }
        }
        let ended: Vec<_> = self.holds.extract_if(.., |hold| hold.questions.is_empty()).collect();
        let mut effects: Vec<_> = ended.into_iter().map(|hold| self.release(hold)).collect();
        effects.extend(tabs.iter().flat_map(|tab| self.publish(tab)));
        effects.extend(tabs.first().map(|_| Effect::ShowQuestions));
        effects
    }

    /// Lets traffic go on, as far as its decisions allow.
    pub(super) fn release(&mut self, hold: Hold) -> Effect {
        self.engine.deliver(&hold.tab, &hold.decisions);
        Effect::Deliver { delivery: hold.delivery(), ticket: hold.ticket }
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
