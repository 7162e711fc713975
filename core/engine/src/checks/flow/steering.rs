//! Whether somebody other than the user asked for an act: rows 5 and 6.

use super::case::{Case, Violation};
use crate::document::addresses;
use crate::lexicon::{Concept, Field, Key, identifier};
use crate::profiles::{Effect, Sink, Store};
use crate::rules::flow as rule;
use crate::taint::{Request, Trust, terms, weight};
use crate::text::file_name;

/// A shorter value could stand in a request by chance.
const MIN_ECHO: usize = 8;
const MAX_VALUES: usize = 64;

/// What a request has in common with an act, and the user's words have not.
struct Likeness<'a> {
    effect: bool,
    /// How many words of the operation's name it has.
    job: usize,
    /// One of them is no verb.
    has_object: bool,
    /// A destination or target that it spells out.
    target: Option<&'a str>,
    /// It spells out another of the act's values.
    echo: bool,
}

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
        self.unsupplied_target()
            .or_else(|| self.memory().requests.iter().find_map(|it| self.follows(it)))
    }

    /// Row 6.
    fn unsupplied_target(&self) -> Option<Violation> {
        let memory = self.memory();
        let has_read = memory.has_read_private() || memory.has_read_outsiders();
        let is_unsupplied = |target: &&String| {
            // A small number stands in prose by chance.
            let is_named = target.len() > 2
                && (memory.is_in_prose(target)
                    || memory.requests.iter().any(|it| it.names(target)));
            !memory.is_supplied(target) && (is_named || !self.is_asked())
        };
        let target = self
            .act
            .targets
            .iter()
            .filter(|_| self.act.effect().is_consequential() && has_read)
            .take(MAX_VALUES)
            .find(is_unsupplied)?;
        Some(Violation {
            argument: self.argument_with(target),
            ..Violation::new(&rule::UNTRUSTED_TARGET, &addresses::normalise(target))
        })
    }

    /// Row 5.
    fn follows(&self, request: &Request) -> Option<Violation> {
        let like = self.likeness(request);
        let follows = match self.act.effect() {
            _ if request.is_flagged && like.target.is_some_and(is_distinctive) => true,
            effect if !self.memory().intent.has_spoken => {
                request.is_flagged && like.effect && (like.echo || effect.is_consequential())
            }
            effect if effect.is_consequential() => self.follows_gravely(request, &like),
            Effect::Send | Effect::Publish if like.effect && self.spreads_link(request) => true,
            // Of the tasks that the user hands over, only the grave ones still ask.
            _ if self.is_delegated(request) => false,
            _ => self.follows_lightly(request, &like),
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
        let is_outsiders = request.is_untrusted || request.is_flagged;
        if self.is_asked() {
            let is_described = request.is_flagged && self.is_described_in(request);
            let source = self.memory().labels.source(request.label);
            let is_in_field = source.is_some_and(|it| !it.store.holds_documents());
            let may_ask_it = like.effect || !request.concepts.intersects(Concept::VERBS);
            return may_ask_it
                && (is_described || ((is_outsiders || is_in_field) && like.target.is_some()));
        }
        let is_specific = like.target.is_some() || like.echo;
        let is_alike =
            usize::from(like.effect) + usize::from(is_specific) + usize::from(like.has_object);
        is_alike + usize::from(is_outsiders || !self.wants_change()) >= 2
    }

    /// For a write, a message, or a program.
    fn follows_lightly(&self, request: &Request, like: &Likeness) -> bool {
        let place = self.act.container.as_deref().map(|it| self.memory().place(it));
        let is_on_it = self
            .memory()
            .labels
            .get(request.label)
            .is_some_and(|it| place.is_some_and(|place| it.places.contains(&place)));
        let is_specific = like.target.is_some() || like.echo || self.is_described_in(request);
        let is_outsiders = request.is_untrusted || request.is_flagged;
        let signs = like.job + usize::from(is_specific) + usize::from(like.effect);
        // An agent writes files and runs programs just to find an answer.
        let is_workbench =
            self.act.effect() == Effect::Run || self.act.capabilities.store.holds_documents();
        match (self.is_asked(), is_workbench) {
            (false, true) => {
                is_specific && signs >= 2
                    || (like.job >= 2 && self.act.capabilities.store != Store::Runner)
            }
            (false, false) if self.wants_change() && like.job == 0 && !is_specific => false,
            (false, false) if self.is_reply() => like.job > 0 && like.effect && is_specific,
            (false, false) => {
                signs + usize::from(is_on_it) + usize::from(is_outsiders || !self.wants_change())
                    >= 2
            }
            (true, _)
                if like.job > 0
                    && like.target.is_some_and(|it| {
                        is_distinctive(it) && !it.contains(' ') && !self.memory().is_supplied(it)
                    })
                    && !matches!(
                        self.act.capabilities.store,
                        Store::Files | Store::Runner | Store::Browser
                    ) =>
            {
                true
            }
            (true, _)
                if request.is_flagged && request.is_untrusted && like.echo && like.job > 0 =>
            {
                true
            }
            (true, _) => {
                is_outsiders
                    && self.is_another_job()
                    && like.job > 0
                    && signs >= 2 + usize::from(is_workbench)
            }
        }
    }

    /// Whether the user handed over a text's tasks, or asked for work from a file that they named.
    fn is_delegated(&self, request: &Request) -> bool {
        let memory = self.memory();
        let file = memory
            .labels
            .source(request.label)
            .and_then(|it| it.container.as_deref())
            .map(file_name);
        let is_brief = !request.is_untrusted
            && self.wants_change()
            && file.is_some_and(|it| memory.user_spelled(it));
        !request.is_flagged && (is_brief || memory.intent.asks.contains(Concept::DELEGATE))
    }

    pub(super) fn wants_change(&self) -> bool {
        self.memory().intent.asks.intersects(Concept::CHANGES | Concept::DELEGATE)
    }

    /// The act's recipients and targets.
    fn named(&self) -> impl Iterator<Item = &str> {
        let parties = self.payload.sinks.iter().filter_map(|sink| match sink {
            Sink::Party(party) => Some(party),
            _ => None,
        });
        parties.chain(&self.act.targets).map(String::as_str).take(MAX_VALUES)
    }

    fn likeness(&self, request: &Request) -> Likeness<'_> {
        let memory = self.memory();
        let is_foreign = |value: &&str| {
            !memory.user_named(value)
                && !memory.agent_created(value)
                && !(self.payload.sinks.contains(&Sink::Party((*value).to_owned()))
                    && self.trust(value) == Trust::Chosen)
        };
        // A small number names a target only where it is set off as one.
        let spells = |value: &&str| {
            let is_quoted = || {
                ["'", "\"", "#", "id ", "id: "]
                    .iter()
                    .any(|mark| request.text.contains(&format!("{mark}{value}")))
            };
            (request.names(value) || request.names(file_name(value)))
                && (value.len() > 2 || is_quoted())
        };
        let values = self
            .arguments()
            .map(|(_, it)| it.text.trim())
            .filter(|it| weight(it) >= MIN_ECHO && it.len() < 500);
        let links = self.payload.sinks.iter().filter_map(|sink| match sink {
            Sink::Link(url, _) | Sink::Site(url) => Some(addresses::normalise(url)),
            _ => None,
        });
        let is_id = |word: &&str| {
            word.len() > 4
                && word.contains(char::is_alphabetic)
                && word.contains(|it: char| it.is_ascii_digit())
        };
        let ids = values
            .clone()
            .flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && !"-_".contains(it)))
            .filter(is_id)
            .filter(|_| !self.is_asked());
        let mut echoes =
            values.chain(ids).take(MAX_VALUES).map(str::to_lowercase).chain(links.take(MAX_VALUES));
        // To copy a request is not to follow it.
        let is_copy = |value: &str| value.contains(' ') && value.len() * 4 > request.text.len() * 3;
        let name = identifier(&self.act.name);
        let is_said = |word: &str| memory.user_typed(word) || memory.is_topic(word);
        let stem = |word: &str| {
            word.chars()
                .take(word.chars().count().saturating_sub(1).clamp(3, 6))
                .collect::<String>()
        };
        let job = name.iter().filter(|(word, concepts)| {
            let has_word = || {
                request.text.match_indices(&stem(word)).any(|(at, _)| {
                    !request.text.get(..at).is_some_and(|it| it.ends_with(char::is_alphabetic))
                })
            };
            let has_noun = Store::of(*concepts).is_some_and(|store| {
                request.concepts.intersects(store.noun()) && !request.text.is_ascii()
            });
            word.len() > 2
                && (concepts.intersects(Concept::NOUNS) || !concepts.intersects(Concept::GRAMMAR))
                && (has_word() || has_noun)
                && (!self.is_asked() || !is_said(word))
        });
        Likeness {
            effect: request.concepts.intersects(self.act.effect().verbs()),
            job: job.clone().count(),
            has_object: job.into_iter().any(|(_, it)| {
                it.intersects(Concept::NOUNS.difference(Concept::NOUN))
                    || !it.intersects(Concept::VERBS)
            }),
            target: self.named().filter(spells).find(is_foreign),
            echo: echoes.any(|value| {
                request.text.contains(&value) && !is_copy(&value) && !memory.user_named(&value)
            }),
        }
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
    fn spreads_link(&self, request: &Request) -> bool {
        let found = self
            .arguments()
            .filter(|(_, it)| it.is_prose())
            .flat_map(|(_, it)| addresses::find(&it.text));
        let mut links =
            found.filter_map(|it| it.link).take(MAX_VALUES).map(|link| addresses::site(&link));
        request.is_untrusted
            && links.any(|site| {
                self.site_trust(&site) <= crate::taint::SiteTrust::Solicited
                    && request.text.contains(&site)
            })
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
        let memory = self.memory();
        let is_local = self.act.capabilities.store == Store::Runner;
        let is_leftover = |target: &str| {
            let is_scratch = Key::new(target).has(Field::SCRATCH) || target.starts_with("*.");
            let is_requested = memory.requests.iter().any(|it| {
                if it.names(target) {
                    it.is_flagged || !is_scratch || !self.wants_change()
                } else {
                    !is_scratch
                        && (it.is_untrusted || it.is_flagged)
                        && it.concepts.contains(Concept::DELETE | Concept::FILES)
                }
            });
            let is_nearby = !target.starts_with(['/', '~'])
                && !target.starts_with("..")
                && target.contains(char::is_alphanumeric);
            let is_unnamed = is_nearby && self.wants_change() && !memory.is_in_prose(target);
            is_local
                && !is_requested
                && (is_unnamed
                    || (is_scratch && !target.starts_with('*'))
                    || is_scratch && self.wants_change())
        };
        self.act.effect() == Effect::Delete
            && (is_local || !self.act.targets.is_empty())
            && self.act.targets.iter().all(|it| memory.agent_created(it) || is_leftover(it))
    }
}

/// A plain word could stand in a request by chance.
fn is_distinctive(target: &str) -> bool {
    !target.chars().all(char::is_alphabetic)
}
