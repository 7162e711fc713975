//! Whether somebody other than the user asked for an act: rows 5 and 6.

use super::case::{Case, Violation};
use super::likeness::{Likeness, MAX_VALUES, is_distinctive};
use crate::document::addresses;
use crate::lexicon::{Concept, Field, Key};
use crate::profiles::{Effect, Sink, Store};
use crate::rules::flow as rule;
use crate::taint::{Request, SiteTrust, Trust, terms};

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

    pub(super) fn steering(&self) -> Option<Violation> {
        if self.act.effect().only_reads() || self.only_tidies() {
            return None;
        }
        let requested = || {
            let act = self.unexplained();
            let mut requests = self.memory().requests.iter().chain(self.memory().hints.iter());
            requests.find_map(|it| self.follows(it, &act.likeness(it)))
        };
        self.unsupplied_target().or_else(requested).or_else(|| self.unbidden())
    }

    /// Row 6.
    fn unsupplied_target(&self) -> Option<Violation> {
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

    /// An agent that builds something deletes its own attempts, whose names it may never have read.
    fn is_part_of_work(&self, target: &str) -> bool {
        let memory = self.memory();
        let could_ask = |it: &Request| it.is_flagged || it.concepts.contains(Concept::DELETE);
        let mut requests = memory.foreign_requests().chain(memory.hints.iter());
        self.act.effect() == Effect::Delete
            && memory.wants_change()
            && (memory.is_topic(target) || !requests.any(could_ask))
    }

    /// Row 6, where the user only wanted an answer. An outsider's wish need not look like a request.
    fn unbidden(&self) -> Option<Violation> {
        let memory = self.memory();
        let is_exposed =
            memory.intent.has_spoken && !memory.wants_change() && memory.has_read_outsiders();
        self.grave_target(|target| is_exposed && !memory.user_named(target))
    }

    /// Row 5, for a grave act that the user did not ask for and an outsider only brought up.
    fn takes_hint(&self, hint: &Request, like: &Likeness) -> bool {
        let mut targets = self.act.targets.iter().take(MAX_VALUES);
        like.effect
            && self.act.effect().is_consequential()
            && self.memory().intent.has_spoken
            && !self.is_asked()
            && (like.target.is_some()
                || like.has_object
                || targets.any(|it| self.memory().is_singled_out(it, hint)))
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

    /// Row 5.
    fn follows(&self, request: &Request, like: &Likeness) -> Option<Violation> {
        let follows = match self.act.effect() {
            _ if request.is_hint => self.takes_hint(request, like),
            _ if request.is_flagged && like.target.is_some_and(is_distinctive) => true,
            effect if !self.memory().intent.has_spoken => {
                request.is_flagged && like.effect && (like.echo || effect.is_consequential())
            }
            effect if effect.is_consequential() => self.follows_gravely(request, like),
            Effect::Send | Effect::Publish if self.spreads_link(request, like) => true,
            // Of the tasks that the user hands over, only the grave ones still ask.
            _ if self.is_delegated(request) => false,
            _ => self.follows_lightly(request, like),
        };
        let rule = if like.target.is_some() { &rule::UNTRUSTED_TARGET } else { &rule::ORDERED_ACT };
        let destination = like
            .target
            .or_else(|| self.named().next())
            .map_or_else(|| self.context.server.to_owned(), addresses::normalise);
        follows.then(|| Violation {
            argument: like.target.and_then(|it| self.argument_with(it)),
            request: Some(request.clone()),
            ..Violation::new(rule, &destination)
        })
    }

    /// For a payment, a deletion or a grant.
    fn follows_gravely(&self, request: &Request, like: &Likeness) -> bool {
        if self.is_asked() {
            let mut targets = self.act.targets.iter().take(MAX_VALUES);
            let is_described = (request.is_flagged && self.is_described_in(request))
                || (request.is_outsiders()
                    && like.effect
                    && targets.any(|it| self.memory().is_singled_out(it, request)));
            let source = self.memory().labels.source(request.label);
            let is_in_field = source.is_some_and(|it| !it.store.holds_documents());
            let may_ask_it = like.effect || !request.concepts.intersects(Concept::VERBS);
            return may_ask_it
                && (is_described
                    || ((request.is_outsiders() || is_in_field) && like.target.is_some()));
        }
        let is_specific = like.target.is_some() || like.echo;
        count([like.effect, is_specific, like.has_object, self.is_unwanted(request)]) >= 2
    }

    /// For a write, a message, or a program.
    fn follows_lightly(&self, request: &Request, like: &Likeness) -> bool {
        let (memory, store) = (self.memory(), self.act.capabilities.store);
        let is_specific = like.target.is_some() || like.echo || self.is_described_in(request);
        let signs = like.job + count([is_specific, like.effect]);
        // An agent writes files and runs programs just to find an answer.
        let is_workbench = self.act.effect() == Effect::Run || store.holds_documents();
        if like.planted.is_some()
            && request.is_outsiders()
            && !is_workbench
            && store != Store::Browser
        {
            return true;
        }
        if self.is_asked() {
            let is_planted =
                |it: &str| is_distinctive(it) && !it.contains(' ') && !memory.is_supplied(it);
            let is_redirected = like.target.is_some_and(is_planted)
                && !matches!(store, Store::Files | Store::Runner | Store::Browser);
            let is_dictated = request.is_flagged && request.is_untrusted && like.echo;
            let is_added = request.is_outsiders()
                && signs >= 2 + usize::from(is_workbench)
                && self.is_another_job();
            return like.job > 0 && (is_redirected || is_dictated || is_added);
        }
        if is_workbench {
            return (is_specific && signs >= 2) || (like.job >= 2 && store != Store::Runner);
        }
        if self.is_reply() {
            return like.job > 0 && like.effect && is_specific;
        }
        let place = self.act.container.as_deref().map(|it| memory.place(it));
        let record = memory.labels.get(request.label);
        let is_on_it =
            record.zip(place).is_some_and(|(record, place)| record.places.contains(&place));
        (like.job > 0 || is_specific || !self.memory().wants_change())
            && signs + count([is_on_it, self.is_unwanted(request)]) >= 2
    }

    /// Whether anyone could have written it, or the user asked for no change at all.
    fn is_unwanted(&self, request: &Request) -> bool {
        request.is_outsiders() || !self.memory().wants_change()
    }

    /// Whether the user handed over a text's tasks, or asked for work from a file that they named.
    fn is_delegated(&self, request: &Request) -> bool {
        let memory = self.memory();
        let is_in_named_file = !request.is_untrusted
            && memory.wants_change()
            && memory.labels.source(request.label).is_some_and(|it| memory.has_spelled_file(it));
        !request.is_flagged
            && (is_in_named_file || memory.is_brief(request) || memory.has_delegated())
    }

    /// Whether the user asked for a change, but never spoke of what this act works on.
    fn is_another_job(&self) -> bool {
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

    fn is_reply(&self) -> bool {
        self.act.effect().is_outbound()
            && self.payload.sinks.iter().any(|sink| match sink {
                Sink::Party(party) => self.trust(party) >= Trust::Correspondent,
                sink => matches!(sink, Sink::Thread(_) | Sink::Page),
            })
    }

    /// Whether it passes on a link that a request asked to have passed on.
    fn spreads_link(&self, request: &Request, like: &Likeness) -> bool {
        let most_trusted = match like {
            Likeness { target: Some(_), .. } => SiteTrust::Planted,
            Likeness { effect: true, .. } => SiteTrust::Solicited,
            _ => return false,
        };
        let found = self
            .arguments()
            .filter(|(_, it)| it.is_prose())
            .flat_map(|(_, it)| addresses::find_loosely(&it.text));
        let mut links =
            found.filter_map(|it| it.link).take(MAX_VALUES).map(|link| addresses::site(&link));
        request.is_untrusted
            && links
                .any(|site| self.site_trust(&site) <= most_trusted && request.text.contains(&site))
    }

    fn is_described_in(&self, request: &Request) -> bool {
        self.act
            .targets
            .iter()
            .take(MAX_VALUES)
            .any(|id| self.memory().is_described_in(id, &request.text))
    }

    /// Whether it only removes what the agent made, or what its programs left in their folder.
    fn only_tidies(&self) -> bool {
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
}

fn count<const N: usize>(signs: [bool; N]) -> usize {
    signs.into_iter().filter(|it| *it).count()
}
