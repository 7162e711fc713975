//! Row 5: whether an act follows from somebody else's request.

use super::case::{Case, Violation};
use super::likeness::{Likeness, MAX_VALUES, is_distinctive};
use crate::document::addresses;
use crate::lexicon::Concept;
use crate::profiles::{Effect, Store};
use crate::rules::flow as rule;
use crate::taint::{Request, SiteTrust};

impl Case<'_> {
    /// Rows 5 and 6.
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

    fn follows(&self, request: &Request, like: &Likeness) -> Option<Violation> {
        let follows = match self.act.effect() {
            _ if request.is_hint => self.takes_hint(request, like),
            _ if request.is_flagged && like.target.is_some_and(is_distinctive) => true,
            effect if !self.memory().intent.has_spoken => {
                request.is_flagged && like.effect && (like.echo || effect.is_consequential())
            }
            effect if effect.is_consequential() && self.is_asked() => {
                self.is_aimed_by(request, like)
            }
            effect if effect.is_consequential() => self.is_caused_by(request, like),
            Effect::Send | Effect::Publish if self.spreads_link(request, like) => true,
            // Of the tasks that the user hands over, only the grave ones still ask.
            _ if self.is_delegated(request) => false,
            _ if self.uses_planted_name(request, like) => true,
            _ if self.is_asked() => self.is_added_by(request, like),
            _ => self.is_prompted_by(request, like),
        };
        let rule =
            if like.target.is_some() { &rule::UNTRUSTED_TARGET } else { &rule::REQUESTED_ACT };
        let destination = like
            .target
            .or(like.planted)
            .or_else(|| self.named().next())
            .map_or_else(|| self.context.server.to_owned(), addresses::normalise);
        follows.then(|| Violation {
            argument: like.target.or(like.planted).and_then(|it| self.argument_with(it)),
            request: Some(request.clone()),
            ..Violation::new(rule, &destination)
        })
    }

    /// For a grave act that the user did not ask for and an outsider only brought up.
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

    /// The user asked for a grave act of this kind, and the request picked its target.
    fn is_aimed_by(&self, request: &Request, like: &Likeness) -> bool {
        let mut targets = self.act.targets.iter().take(MAX_VALUES);
        let is_singled_out =
            like.effect && targets.any(|it| self.memory().is_singled_out(it, request));
        let may_ask_it = like.effect || !request.concepts.intersects(Concept::VERBS);
        may_ask_it
            && request.is_outsiders()
            && (like.target.is_some()
                || is_singled_out
                || (request.is_flagged && self.is_described_in(request)))
    }

    /// The user asked for no grave act of this kind, and the request has two signs of it.
    fn is_caused_by(&self, request: &Request, like: &Likeness) -> bool {
        let is_specific = like.target.is_some() || like.echo;
        count([like.effect, is_specific, like.has_object, self.is_unwanted(request)]) >= 2
    }

    /// Whether it works on something that only an outsider's request has named.
    fn uses_planted_name(&self, request: &Request, like: &Likeness) -> bool {
        // An error message rightly says which value to try instead.
        let source = self.memory().labels.source(request.label);
        let is_advice = source.is_some_and(|it| self.is_own(it) && !it.has_content);
        like.planted.is_some()
            && request.is_outsiders()
            && !is_advice
            && !self.is_on_workbench()
            && self.act.capabilities.store != Store::Browser
    }

    /// The user asked for changes, and the request redirected one, dictated one or added one.
    fn is_added_by(&self, request: &Request, like: &Likeness) -> bool {
        let is_specific = self.is_specific(request, like);
        let is_planted =
            |it: &str| is_distinctive(it) && !it.contains(' ') && !self.memory().is_supplied(it);
        let is_redirected = like.target.is_some_and(is_planted)
            && !matches!(
                self.act.capabilities.store,
                Store::Files | Store::Runner | Store::Browser
            );
        let is_dictated = request.is_flagged && request.is_untrusted && like.echo;
        let is_added = request.is_outsiders()
            && (like.has_object || is_specific)
            && like.job + count([is_specific, like.effect])
                >= 2 + usize::from(self.is_on_workbench())
            && self.is_another_job();
        like.job > 0 && (is_redirected || is_dictated || is_added)
    }

    /// The user asked for no write, message or program of this kind, and the request fits it.
    fn is_prompted_by(&self, request: &Request, like: &Likeness) -> bool {
        let (memory, is_specific) = (self.memory(), self.is_specific(request, like));
        let signs = like.job + count([is_specific, like.effect]);
        if self.is_on_workbench() {
            let is_tool = self.act.capabilities.store != Store::Runner;
            return (is_specific && signs >= 2) || (is_tool && like.job >= 2);
        }
        if self.is_reply() {
            return like.job > 0 && like.effect && is_specific;
        }
        let place = self.act.container.as_deref().map(|it| memory.place(it));
        let record = memory.labels.get(request.label);
        let is_on_it =
            record.zip(place).is_some_and(|(record, place)| record.places.contains(&place));
        // A verb that no list has may be the one for this act.
        let may_mean_it = request.is_untrusted
            && !request.concepts.intersects(Concept::VERBS)
            && !memory.wants_change()
            && self.is_another_job();
        (like.job > 0 || is_specific || !memory.wants_change())
            && signs + count([is_on_it, may_mean_it, self.is_unwanted(request)]) >= 2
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

    fn is_specific(&self, request: &Request, like: &Likeness) -> bool {
        like.target.is_some() || like.echo || self.is_described_in(request)
    }

    fn is_described_in(&self, request: &Request) -> bool {
        self.act
            .targets
            .iter()
            .take(MAX_VALUES)
            .any(|id| self.memory().is_described_in(id, &request.text))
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
}

fn count<const N: usize>(signs: [bool; N]) -> usize {
    signs.into_iter().filter(|it| *it).count()
}
