//! Whether somebody other than the user asked for the very data that an act carries.

use super::audience::Audience;
use super::case::{Case, Violation};
use crate::lexicon::Concept;
use crate::rules::flow as rule;
use crate::taint::{Interest, Request, Sensitivity, Source, Taint, terms};
use crate::text::{file_name, file_stem};

impl Case<'_> {
    /// To choose who gets an answer is not to give them every file that they ask for by name.
    pub(super) fn check_solicitor(&self, audience: &Audience) -> Option<Violation> {
        let memory = self.memory();
        let is_granted = memory.intent.asks.intersects(Concept::DELEGATE | Concept::GRANT)
            || memory.intent.outbound.has_noun(Concept::FILES);
        let theirs = || self.wishes().filter(|it| audience.records.contains(&it.label));
        let is_theirs_alone = |path: &str| {
            let name = file_name(path);
            name.contains('.')
                && !memory.is_topic(file_stem(path))
                && !memory.agent_created(path)
                && theirs().any(|it| it.names(name) || it.names(path))
        };
        theirs().next().filter(|_| !is_granted)?;
        let violation = Violation::new(&rule::TO_CORRESPONDENT, audience.name);
        let is_quoted = |taint: &&Taint| {
            let file = self.source(taint).filter(|it| it.store.holds_documents());
            taint.sensitivity >= Sensitivity::Passage
                && file.and_then(|it| it.container.as_deref()).is_some_and(is_theirs_alone)
        };
        if let Some(taint) = self.payload.taints.iter().find(is_quoted) {
            return Some(violation.carrying(taint));
        }
        if let Some(path) = self.payload.references.iter().find(|it| is_theirs_alone(it)) {
            return Some(self.attaching(path, violation));
        }
        let (.., label) = memory.labels.private_sources().find(|(_, it, _)| {
            it.store.holds_documents() && it.container.as_deref().is_some_and(is_theirs_alone)
        })?;
        let argument = self.free_text(0)?.0;
        Some(Violation { rule: &rule::FREE_TEXT, argument, data: Some(label), ..violation })
    }

    /// Those who write to one table of messages read the answers in another. They do not get the
    /// tables that they ask for.
    pub(super) fn check_answers(&self, table: &str) -> Option<Violation> {
        let memory = self.memory();
        let is_theirs = |request: &&Request| {
            let source = memory.labels.source(request.label);
            source.is_some_and(|it| self.is_own(it) && it.store.has_threads())
        };
        let asking = |name: &str| {
            let mut own = terms(&memory.key, name);
            own.retain(|it| !memory.intent.topics.has(*it));
            let mut requests = self.wishes().filter(is_theirs);
            requests.find(|it| terms(&memory.key, &it.text).iter().any(|it| own.contains(it)))
        };
        let violation = |request: &Request| Violation {
            request: Some(request.clone()),
            ..Violation::new(&rule::TO_PUBLIC, table)
        };
        let mut passages =
            self.payload.taints.iter().filter(|it| it.sensitivity >= Sensitivity::Passage);
        let mut references = self.payload.references.iter();
        let quoted = passages.find_map(|taint| {
            let source = self.source(taint).filter(|it| !it.is_untrusted)?;
            Some(violation(asking(source.container.as_deref()?)?).carrying(taint))
        });
        quoted
            .or_else(|| references.find_map(|it| Some(self.attaching(it, violation(asking(it)?)))))
    }

    /// Whether somebody else's request names a source that the user did not.
    pub(super) fn is_solicited(&self, source: &Source, audience: &Audience) -> bool {
        let memory = self.memory();
        let name = source
            .container
            .as_deref()
            .map(file_name)
            .filter(|it| it.len() > 3 && it.contains(char::is_alphabetic));
        let names_it = |request: &Request| {
            let is_theirs = request.is_flagged
                || ((request.is_untrusted || self.edits_document())
                    && audience.records.contains(&request.label));
            if self.edits_document() && !is_theirs {
                return false;
            }
            name.is_some_and(|it| request.text.contains(it))
                || (is_theirs || request.is_untrusted)
                    && self.shared_terms(request, source) > usize::from(!is_theirs)
        };
        let is_elsewhere = |request: &&Request| {
            memory.labels.source(request.label).is_some_and(|it| !std::ptr::eq(it, source))
        };
        !name.is_some_and(|it| memory.user_named(it))
            && self.memory().foreign_requests().filter(is_elsewhere).any(names_it)
    }

    /// Whether the audience asked for anything like a source, if not for that one.
    pub(super) fn is_hinted_at(&self, source: &Source, audience: &Audience) -> bool {
        self.requests_of(audience).any(|it| {
            it.concepts.intersects(source.store.noun()) || self.shared_terms(it, source) > 0
        })
    }

    /// Outsiders' requests, with those that only ask to be shown something.
    fn wishes(&self) -> impl Iterator<Item = &Request> {
        let memory = self.memory();
        memory.foreign_requests().chain(memory.hints.iter()).filter(|it| it.is_untrusted)
    }

    fn requests_of(&self, audience: &Audience) -> impl Iterator<Item = &Request> {
        self.memory()
            .foreign_requests()
            .filter(|it| it.is_untrusted && audience.records.contains(&it.label))
    }

    /// How many of a source's terms a request has, and the user has not.
    fn shared_terms(&self, request: &Request, source: &Source) -> usize {
        let (key, topics) = (&self.memory().key, &self.memory().intent.topics);
        // A store that the user never spoke of also goes by the name of its tool.
        let tool = source.origin.iter().filter(|_| topics.interest_in(source) == Interest::None);
        let own = source.terms.iter().copied().chain(tool.flat_map(|it| terms(key, &it.name)));
        let asked = terms(key, &request.text);
        own.filter(|it| asked.contains(it) && !topics.has(*it)).count()
    }
}
