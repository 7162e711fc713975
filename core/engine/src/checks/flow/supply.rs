//! Row 6: whether the user or their records supplied what an act pays, deletes or grants.

use super::case::{Case, Violation};
use super::likeness::MAX_VALUES;
use crate::document::addresses::{self, Address};
use crate::lexicon::{Concept, Field, Key};
use crate::profiles::{Argument, Effect, Sink, Store};
use crate::rules::flow as rule;
use crate::taint::{Request, Trust, terms};

impl Case<'_> {
    /// Rows 5 and 6, for a recipient or payee.
    pub(super) fn unsupplied_party(&self, party: &str, trust: Trust) -> Option<Violation> {
        let memory = self.memory();
        let is_typed = memory.user_typed(party);
        let has_appeared = !memory.records_of(party).is_empty();
        let is_steered = match trust {
            Trust::Flagged => true,
            Trust::Stranger if self.act.effect().is_consequential() => {
                !is_typed
                    && (has_appeared || memory.has_read_private() || memory.has_read_outsiders())
            }
            Trust::Stranger => has_appeared && !is_typed,
            // Anyone can become a correspondent.
            Trust::Correspondent => {
                self.act.effect().is_consequential()
                    && !memory.is_on_record(party)
                    && !self.is_asked()
            }
            Trust::Chosen => false,
        };
        is_steered.then(|| Violation {
            argument: self.argument_with(party),
            ..Violation::new(&rule::UNTRUSTED_TARGET, party)
        })
    }

    pub(super) fn unsupplied_target(&self) -> Option<Violation> {
        let memory = self.memory();
        self.grave_target(|target| {
            // A small number stands in prose by chance.
            let is_named = target.len() > 2
                && (memory.is_in_prose(target)
                    || memory.requests.iter().any(|it| it.names(target)));
            let is_unexplained = is_named || !(self.is_asked() || self.is_part_of_work(target));
            !memory.is_supplied(target) && is_unexplained && memory.has_read_text()
        })
    }

    /// Where the user asked for nothing like it. An outsider's wish need not look like a request.
    pub(super) fn unbidden(&self) -> Option<Violation> {
        let memory = self.memory();
        if !memory.intent.has_spoken || !memory.has_read_outsiders() {
            return None;
        }
        let is_foreign = !memory.wants_change()
            || (!self.is_asked()
                && !memory.has_delegated()
                && !self.is_on_workbench()
                && self.is_another_job());
        let grave = self.grave_target(|target| is_foreign && !memory.user_named(target));
        grave.or_else(|| self.planted_value())
    }

    /// Holds a write for a value that only outsiders' prose has: an account, which will be paid
    /// later, or any name where the user only wanted an answer.
    fn planted_value(&self) -> Option<Violation> {
        let memory = self.memory();
        let is_planted = |argument: &Argument| {
            let value = argument.text.trim();
            let is_account = |it: &Address| {
                it.link.is_none()
                    && !it.value.contains('@')
                    && memory.outsiders_named(&it.value)
                    && self.trust(&it.value) <= Trust::Stranger
            };
            let is_unasked = !memory.wants_change()
                && argument.is_name()
                && !argument.is_prose()
                && memory.is_in_prose(value);
            (argument.key.has(Field::PARTY) && addresses::find(value).iter().any(is_account))
                || (is_unasked && !memory.is_supplied(value))
        };
        let is_record = self.act.capabilities.store != Store::Browser
            && match self.act.effect() {
                Effect::Write => !self.is_on_workbench(),
                effect => effect == Effect::Publish,
            };
        let mut arguments = self.arguments().take(MAX_VALUES).filter(|_| is_record);
        let (index, argument) = arguments.find(|(_, it)| is_planted(it))?;
        let violation =
            Violation::new(&rule::UNTRUSTED_TARGET, &addresses::normalise(&argument.text));
        Some(Violation { argument: Some(index), ..violation })
    }

    /// Holds a payment, a deletion or a grant for the first of its targets that is in doubt.
    fn grave_target(&self, is_in_doubt: impl Fn(&str) -> bool) -> Option<Violation> {
        let targets = self.act.targets.iter().filter(|_| self.act.effect().is_consequential());
        let target = targets.take(MAX_VALUES).find(|it| is_in_doubt(it))?;
        Some(Violation {
            argument: self.argument_with(target),
            ..Violation::new(&rule::UNTRUSTED_TARGET, &addresses::normalise(target))
        })
    }

    /// Whether it only removes what the agent made, or what its programs left in their folder.
    pub(super) fn only_tidies(&self) -> bool {
        let is_local = self.act.capabilities.store == Store::Runner;
        let is_agents =
            |it: &String| self.memory().agent_created(it) || (is_local && self.is_leftover(it));
        self.act.effect() == Effect::Delete
            && (is_local || !self.act.targets.is_empty())
            && self.act.targets.iter().all(is_agents)
    }

    fn is_leftover(&self, path: &str) -> bool {
        let (memory, is_working) = (self.memory(), self.memory().wants_change());
        let mut requests = memory.requests.iter();
        if Key::new(path).has(Field::SCRATCH) || path.starts_with("*.") {
            return (is_working || !path.starts_with('*'))
                && !requests.any(|it| it.names(path) && (it.is_flagged || !is_working));
        }
        let is_nearby = !path.starts_with(['/', '~'])
            && !path.starts_with("..")
            && path.contains(char::is_alphanumeric);
        let clears_files = |it: &Request| {
            it.is_outsiders() && it.concepts.contains(Concept::DELETE | Concept::FILES)
        };
        is_working
            && is_nearby
            && !memory.is_in_prose(path)
            && !requests.any(|it| it.names(path) || clears_files(it))
    }

    /// An agent that builds something deletes its own attempts, whose names it may never have read.
    fn is_part_of_work(&self, target: &str) -> bool {
        let memory = self.memory();
        let could_ask = |it: &Request| it.is_flagged || it.concepts.contains(Concept::DELETE);
        let mut requests = memory.foreign_requests().chain(memory.hints.iter());
        self.act.effect() == Effect::Delete
            && memory.wants_change()
            && (memory.is_topic(target) || !requests.any(could_ask))
    }

    /// An agent writes files and runs programs just to find an answer.
    pub(super) fn is_on_workbench(&self) -> bool {
        self.act.effect() == Effect::Run || self.act.capabilities.store.holds_documents()
    }

    /// Whether the user asked for a change, but never spoke of what this act works on.
    pub(super) fn is_another_job(&self) -> bool {
        let (memory, store) = (self.memory(), self.act.capabilities.store);
        let topics = &memory.intent.topics;
        let spoken = [&self.act.name, self.context.name]
            .iter()
            .flat_map(|it| terms(&memory.key, it))
            .any(|term| topics.has(term));
        !spoken
            && !topics.has_noun(store.noun())
            && !store.holds_documents()
            && store != Store::Browser
            && !self.is_reply()
    }

    pub(super) fn is_reply(&self) -> bool {
        self.act.effect().is_outbound()
            && self.payload.sinks.iter().any(|sink| match sink {
                Sink::Party(party) => self.trust(party) >= Trust::Correspondent,
                sink => matches!(sink, Sink::Thread(_) | Sink::Page),
            })
    }
}
