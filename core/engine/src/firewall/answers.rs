//! The ways in which a hold ends. Only an explicit answer ever lets anything through.

use std::collections::BTreeSet;

use super::effects::{Effect, Response, StoreKey};
use super::hold::{Hold, Question};
use super::state::Firewall;
use crate::Millis;
use crate::audit::{Outcome, Report};
use crate::engine::Decision;
use crate::finding::Severity;
use crate::policy::Review;
use crate::subject::Subject;

impl Firewall {
    /// Gives one answer to the questions with these ids. One that comes too late changes nothing.
    pub fn respond(&mut self, ids: &[&str], response: Response, now: Millis) -> Vec<Effect> {
        let mut effects = self.expire(now);
        let asked = self.waiting().filter(|(it, _)| ids.contains(&it.id.as_str()));
        let asked: Vec<_> = asked.map(|(it, decision)| (it.clone(), decision.chat)).collect();
        let stored = asked.iter().filter(|(it, chat)| self.remember(it, *chat, response)).count();
        if stored > 0 {
            effects.extend(self.stored_changed(StoreKey::Settings));
        }

        let is_covered = |(other, decision): &(&Question, &Decision)| {
            asked.iter().any(|(it, chat)| {
                let is_same = it.report.id == other.report.id && it.place == other.place;
                let is_repeat = is_same && (!it.outbound || *chat == decision.chat);
                it.id == other.id || (is_repeat && (response == Response::Stop || !it.outbound))
            }) || (!matches!(response, Response::Stop | Response::Allow)
                && self.is_waived(other, decision.chat))
        };
        let covered: BTreeSet<_> =
            self.waiting().filter(is_covered).map(|(it, _)| it.id.clone()).collect();
        let outcome = if response == Response::Stop { Outcome::Stopped } else { Outcome::Allowed };
        effects.extend(self.settle(outcome, |_, question, _| covered.contains(&question.id)));
        effects
    }

    /// Applies the default to whatever has waited past its deadline, and drops unused retries.
    pub fn expire(&mut self, now: Millis) -> Vec<Effect> {
        let mut effects = self.settle(Outcome::Unanswered, |_, it, _| it.deadline <= now);
        let sessions = self.engine.sessions.iter_mut();
        let lapsed: Vec<_> =
            sessions.filter_map(|(tab, it)| it.expire_retries(now).then(|| tab.clone())).collect();
        effects.extend(lapsed.iter().flat_map(|tab| self.publish(tab)));
        effects
    }

    /// Applies the default to everything, because the user closed the decision window.
    pub fn dismiss_questions(&mut self) -> Vec<Effect> {
        self.settle(Outcome::Unanswered, |_, _, _| true)
    }

    /// Drops a hold that the page no longer waits for.
    pub fn abandon(&mut self, ticket: &str) -> Vec<Effect> {
        self.settle(Outcome::Abandoned, |hold, _, _| hold.ticket == ticket)
    }

    /// Keeps an answer for as long as it stands. Says whether that is in the settings.
    fn remember(&mut self, asked: &Question, chat: u32, response: Response) -> bool {
        let Question { place, report, grants, outbound, .. } = asked;
        let Report { id, server, subject, .. } = report;
        let (chat_grants, may_trust) = (self.chat_grants(asked), self.may_trust(asked));
        let (settings, allowed) = (&mut self.engine.settings, response != Response::Stop);
        if response == Response::Trust && may_trust {
            settings.edit(&place.site, |site| _ = site.trusted_servers.insert(server.clone()));
        } else if response == Response::Always && !grants.is_empty() {
            settings.edit(&place.site, |site| site.grants.extend(grants.iter().cloned()));
        } else if subject.is_definition() && !place.incognito {
            let tool = if let Subject::Tool(name) = subject { Some(name.clone()) } else { None };
            let review = Review { server: server.clone(), tool, allowed };
            settings.edit(&place.site, |site| _ = site.reviews.insert(id.clone(), review));
        } else {
            let session = self.engine.sessions.get_mut(place);
            match session.and_then(|it| it.chats.get_mut(chat)).map(|it| &mut it.answers) {
                Some(answers) if response == Response::InChat => answers.grants.extend(chat_grants),
                Some(answers) if !(allowed && *outbound) => {
                    _ = answers.decided.insert(id.clone(), allowed);
                }
                _ => {}
            }
            return false;
        }
        true
    }

    /// Whether the same thing would no longer be asked about, if it came now.
    fn is_waived(&self, Question { place, report, .. }: &Question, chat: u32) -> bool {
        let Report { server, subject, findings, .. } = report;
        let mut chats = self.engine.sessions.get(place).into_iter().flat_map(|it| it.chats.all());
        chats.find(|it| it.conversation.serial == chat).is_some_and(|chat| {
            let policy = self.engine.policy(place);
            policy.on(server).waives_all(subject, findings, Severity::Danger, &chat.answers.grants)
        })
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
        let mut effects = Vec::new();
        for hold in ended {
            self.release(hold, &mut |effect| effects.push(effect));
        }
        effects.extend(tabs.iter().flat_map(|tab| self.publish(tab)));
        effects.extend(tabs.first().map(|_| Effect::ShowQuestions));
        effects
    }

    /// Lets traffic go on, as far as its decisions allow.
    pub(super) fn release(&mut self, hold: Hold, carry_out: &mut dyn FnMut(Effect)) {
        carry_out(Effect::Deliver { delivery: hold.delivery(), ticket: hold.ticket });
        self.engine.deliver(&hold.tab, &hold.decisions);
    }
}
