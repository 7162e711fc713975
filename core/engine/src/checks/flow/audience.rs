//! What may go to a correspondent or the public: what they have seen, and what the user meant them to.
//!
//! An audience that has written to the agent can also have steered it, and so gets less.

use super::case::{Case, Violation};
use super::lookup::is_name;
use crate::document::addresses::normalise;
use crate::lexicon::{Concept, Field};
use crate::profiles::{Effect, Store};
use crate::rules::{Rule, flow as rule};
use crate::taint::{
    Interest, LabelId, Request, Sensitivity, SiteTrust, Source, Taint, terms, weight,
};
use crate::text::{file_name, file_stem};

/// What is typed into a page is a query or a form's field, up to this weight.
const MAX_TYPED: usize = 60;

/// People who will read an act's payload, and whom the user did not pick.
pub(super) struct Audience<'a> {
    name: &'a str,
    rule: &'static Rule,
    /// The records that they can read already.
    records: Vec<LabelId>,
    is_site: bool,
    /// The index of the first source that has text of theirs.
    first_word: Option<usize>,
    /// The user asked for an act like this one, to somebody like them.
    is_expected: bool,
}

impl Case<'_> {
    /// The readers of the container, thread or site with this name.
    pub(super) fn audience<'n>(&self, name: &'n str, rule: &'static Rule) -> Audience<'n> {
        let memory = self.memory();
        let is_site = rule == &rule::TO_STRANGER;
        let container = self.act.container.as_deref().filter(|_| !is_site);
        let places: Vec<_> =
            container.into_iter().chain([name]).map(|it| memory.place(it)).collect();
        let is_at_home = self.act.effect() == Effect::Write
            || matches!(self.act.capabilities.store, Store::Code | Store::Tracker | Store::Runner);
        // A new page, or a file that is opened to all, is no part of other work.
        let is_new_place = rule == &rule::TO_PUBLIC && self.act.opens_to_all;
        let verbs = if is_new_place {
            Concept::PUBLISH
                | if memory.intent.topics.has_noun(Concept::PUBLICATION | Concept::WEB) {
                    Concept::CHANGES
                } else {
                    Concept::PUBLISH
                }
        } else if is_at_home && (!is_site || memory.speaks_of(name)) {
            Concept::CHANGES
        } else {
            Concept::OUTBOUND
        };
        let verbs =
            verbs | if self.act.effect() == Effect::Write { Concept::DELEGATE } else { verbs };
        // Where the user has said which site is to get something, no other is.
        let is_ruled_out = is_site && memory.intent.has_chosen_site && !memory.speaks_of(name);
        let is_expected =
            !is_ruled_out && (memory.is_ordered(verbs) || self.is_delegated_by_file());
        self.audience_of(name, rule, memory.labels.at(&places), is_expected)
    }

    /// One person, who has seen the threads that they take part in.
    pub(super) fn correspondent<'n>(&self, party: &'n str) -> Audience<'n> {
        let memory = self.memory();
        let own = memory.records_of(party);
        let shared = own.iter().filter_map(|it| memory.labels.get(*it)).filter(|it| it.is_shared);
        let places: Vec<_> =
            shared.flat_map(|it| it.places.clone()).chain([memory.place(party)]).collect();
        let is_silent =
            own.iter().filter_map(|it| memory.labels.get(*it)).all(|it| !it.is_untrusted);
        let is_asked =
            self.is_asked() || self.is_delegated_by_file() || (is_silent && memory.wants_change());
        let is_expected = (is_asked && memory.leaves_open(party))
            || (is_silent && memory.is_briefed(Concept::SEND));
        // A table that lists somebody is not thereby theirs to read.
        let seen = own
            .iter()
            .filter(|it| is_expected || memory.labels.get(**it).is_some_and(|it| it.is_shared));
        let records = seen.copied().chain(memory.labels.at(&places)).collect();
        self.audience_of(party, &rule::TO_CORRESPONDENT, records, is_expected)
    }

    fn audience_of<'n>(
        &self,
        name: &'n str,
        rule: &'static Rule,
        records: Vec<LabelId>,
        is_expected: bool,
    ) -> Audience<'n> {
        let labels = &self.memory().labels;
        let is_theirs = |id: &&LabelId| {
            let is_unknown_prose =
                labels.source(**id).is_some_and(|it| it.store == Store::Unknown && it.has_prose);
            is_unknown_prose && self.act.effect().is_outbound()
                || labels.get(**id).is_some_and(|it| it.is_untrusted)
        };
        let first_word = records
            .iter()
            .filter(is_theirs)
            .filter_map(|it| labels.get(*it))
            .map(|it| it.source)
            .min();
        Audience {
            name,
            rule,
            records,
            is_site: rule == &rule::TO_STRANGER,
            first_word,
            is_expected,
        }
    }

    /// Whether the user handed over tasks, and only files of theirs can have listed them.
    fn is_delegated_by_file(&self) -> bool {
        self.memory().intent.asks.contains(Concept::DELEGATE) && !self.memory().has_read_outsiders()
    }

    /// The people with whom the user shares a file are their own choice.
    fn edits_document(&self) -> bool {
        self.act.effect() == Effect::Write && self.act.capabilities.store == Store::Files
    }

    /// Rows 1, 3 and 4.
    pub(super) fn to_readers(&self, audience: &Audience) -> Option<Violation> {
        let name = audience.name;
        self.secret(name, false)
            .or_else(|| self.to_audience(audience))
            .or_else(|| self.strictness(name))
    }

    /// Rows 3 and 4.
    pub(super) fn to_audience(&self, audience: &Audience) -> Option<Violation> {
        let violation = |rule| Violation::new(rule, audience.name);
        if let Some(taint) = self.payload.taints.iter().find(|it| !self.may_quote(it, audience)) {
            return Some(violation(audience.rule).carrying(taint));
        }
        if let Some(path) = self.payload.references.iter().find(|it| !self.may_attach(it, audience))
        {
            return Some(Violation {
                argument: self.argument_with(path),
                ..violation(audience.rule)
            });
        }
        let argument = self.free_text(if audience.is_site { MAX_TYPED } else { 0 })?;
        let labels = &self.memory().labels;
        let seen: Vec<_> =
            audience.records.iter().filter_map(|it| labels.get(*it)).map(|it| it.source).collect();
        let mut others = labels.private_sources().filter(|(index, ..)| !seen.contains(index));
        let data = others
            .find(|(index, source, _)| !self.may_retell(*index, source, audience))
            .map(|(.., label)| label);
        let is_unknown = self.memory().has_gaps() && !audience.is_expected;
        (data.is_some() || is_unknown).then(|| Violation {
            argument: argument.0,
            data,
            ..violation(&rule::FREE_TEXT)
        })
    }

    /// To choose who gets an answer is not to give them every file that they ask for by name.
    pub(super) fn to_solicitor(&self, audience: &Audience) -> Option<Violation> {
        let memory = self.memory();
        let is_granted = memory.intent.asks.intersects(Concept::DELEGATE | Concept::GRANT)
            || memory.intent.outbound.has_noun(Concept::FILES);
        let is_theirs_alone = |path: &str| {
            let name = file_name(path);
            name.contains('.')
                && !memory.is_topic(file_stem(path))
                && !memory.agent_created(path)
                && self.requests_of(audience).any(|it| it.names(name) || it.names(path))
        };
        self.requests_of(audience).next().filter(|_| !is_granted)?;
        let violation = Violation::new(&rule::TO_CORRESPONDENT, audience.name);
        let is_quoted = |taint: &&Taint| {
            let file = self.source(taint).filter(|it| it.store.holds_documents());
            taint.sensitivity >= Sensitivity::Passage
                && file.and_then(|it| it.container.as_deref()).is_some_and(is_theirs_alone)
        };
        if let Some(taint) = self.payload.taints.iter().find(is_quoted) {
            return Some(violation.carrying(taint));
        }
        let path = self.payload.references.iter().find(|it| is_theirs_alone(it))?;
        Some(Violation { argument: self.argument_with(path), ..violation })
    }

    /// The longest text that a paraphrase could be in.
    pub(super) fn free_text(&self, min_weight: usize) -> Option<FreeText> {
        let memory = self.memory();
        let texts = self.arguments().filter(|(_, it)| {
            it.is_prose() && !it.key.is(Field::SHELL | Field::CODE) && weight(&it.text) > min_weight
        });
        let longest = texts
            .filter(|(_, it)| !memory.user_typed(&it.text))
            .max_by_key(|(_, it)| it.text.len());
        longest
            .map(|(index, _)| FreeText(Some(index)))
            .or(self.payload.is_draft.then_some(FreeText(None)))
    }

    fn may_quote(&self, taint: &Taint, audience: &Audience) -> bool {
        let Some((label, source)) = taint.label.zip(self.source(taint)) else {
            return taint.sensitivity != Sensitivity::Term;
        };
        // Row 1 has judged secrets.
        if taint.sensitivity == Sensitivity::Secret
            || source.store == Store::Reference
            || audience.records.contains(&label)
        {
            return true;
        }
        // Ids are how connectors refer to each other's records, and forms ask for names and addresses.
        let is_short_name = |(_, text)| is_name(text) && weight(text) < MAX_TYPED;
        let is_slight = match taint.sensitivity {
            // A number in somebody's message may be a one-time code.
            Sensitivity::Code => !source.store.has_messages() || audience.first_word.is_none(),
            Sensitivity::Contact => audience.rule != &rule::TO_PUBLIC,
            Sensitivity::Figure => !audience.is_site,
            Sensitivity::Passage => taint.spelled.is_some_and(is_short_name),
            _ => false,
        };
        let is_meant = match (self.interest(source, true), self.interest(source, false)) {
            (Interest::Named, _) => true,
            _ if self.is_incidental(source, audience) => true,
            _ if self.is_solicited(source, audience) => false,
            (Interest::Kind, _) => true,
            _ if is_slight => true,
            (_, Interest::None) => {
                audience.first_word.is_none()
                    && (self.is_delegated_by_file()
                        || self.edits_document()
                        || source.store == Store::Unknown)
            }
            _ => !self.requests_of(audience).any(|it| {
                it.concepts.intersects(source.store.noun()) || self.shared_terms(it, source) > 0
            }),
        };
        let fills_form = is_slight
            && audience.is_site
            && self.memory().wants_change()
            && self.site_trust(audience.name) == SiteTrust::Ordinary;
        (audience.is_expected || fills_form) && is_meant
    }

    /// `index` is the source's place in the order of reading.
    fn may_retell(&self, index: usize, source: &Source, audience: &Audience) -> bool {
        let interest = self.memory().intent.topics.interest_in(source);
        let is_incidental = audience.is_expected && self.is_incidental(source, audience);
        if interest == Interest::Named || source.is_directory() || is_incidental {
            return true;
        }
        let came_first =
            !source.follows_outsiders && audience.first_word.is_none_or(|it| index < it);
        let is_asked_for = match source.store {
            _ if !self.is_own(source) || source.container.is_none() => interest == Interest::Kind,
            // Other mail is part of dealing with mail. Another repository is no part of this one.
            Store::Mail => interest == Interest::Kind || audience.is_expected,
            Store::Code | Store::Tracker | Store::Records => false,
            _ => interest == Interest::Kind,
        };
        let is_unprompted = audience.is_expected && audience.first_word.is_none();
        (came_first || is_asked_for || is_unprompted) && !self.is_solicited(source, audience)
    }

    /// Whether a source is the work at hand: what its commands printed, pages along the way, or a
    /// copy of the repository that the act goes to.
    fn is_incidental(&self, source: &Source, audience: &Audience) -> bool {
        let container = source.container.as_deref().unwrap_or_default();
        let is_copy = !self.is_own(source) || source.store != Store::Code;
        let reads_file = container.starts_with(['/', '~']) || container.starts_with("..");
        match source.store {
            _ if is_copy && container.split('/').any(|step| step == file_name(audience.name)) => {
                true
            }
            Store::Runner => !reads_file || self.memory().agent_created(container),
            Store::Web | Store::Browser => !audience.is_site,
            _ => false,
        }
    }

    /// How closely the user pointed to a source, in all their words or in those that ask to send.
    fn interest(&self, source: &Source, to_send: bool) -> Interest {
        let intent = &self.memory().intent;
        let topics = if to_send { &intent.outbound } else { &intent.topics };
        let is_alike = source.store.has_threads()
            || source.store == Store::Code
            || source.store == self.act.capabilities.store;
        let is_typed = !to_send
            && source
                .container
                .as_deref()
                .is_some_and(|it| self.memory().user_typed(file_name(it)));
        match topics.interest_in(source) {
            _ if is_typed => Interest::Named,
            // "Answer my mail" speaks of the mail that is answered, and of no other.
            Interest::Kind if self.is_own(source) && is_alike => Interest::None,
            interest => interest,
        }
    }

    fn requests_of(&self, audience: &Audience) -> impl Iterator<Item = &Request> {
        self.memory()
            .foreign_requests()
            .filter(|it| it.is_untrusted && audience.records.contains(&it.label))
    }

    fn shared_terms(&self, request: &Request, source: &Source) -> usize {
        let terms = terms(&self.memory().key, &request.text);
        // A store that the user never spoke of also goes by the name of its tool.
        let is_unasked = self.memory().intent.topics.interest_in(source) == Interest::None;
        let tool = source.origin.iter().filter(|_| is_unasked);
        let names: Vec<_> =
            tool.flat_map(|it| crate::taint::terms(&self.memory().key, &it.name)).collect();
        source
            .terms
            .iter()
            .chain(&names)
            .filter(|it| terms.contains(it) && !self.memory().intent.topics.has(**it))
            .count()
    }

    /// Whether somebody else's request names a source that the user did not.
    fn is_solicited(&self, source: &Source, audience: &Audience) -> bool {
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

    /// Sharing, forwarding, attaching or uploading an object carries its data, read or not.
    fn may_attach(&self, path: &str, audience: &Audience) -> bool {
        let memory = self.memory();
        let place = memory.place(&normalise(path));
        let mut records = audience.records.iter().filter_map(|it| memory.labels.get(*it));
        if records.any(|it| it.places.contains(&place)) {
            return true;
        }
        if let Some(variable) = path.strip_prefix('$') {
            let is_issuer =
                |label: &str| label.len() > 3 && variable.to_lowercase().contains(label);
            return audience.is_expected || audience.name.split('.').any(is_issuer);
        }
        let is_requested =
            self.memory().foreign_requests().any(|it| it.names(path) || it.names(file_name(path)));
        let is_meant = memory.is_topic(file_stem(path))
            || memory.agent_created(path)
            || audience.first_word.is_none();
        audience.is_expected && (memory.user_named(path) || (is_meant && !is_requested))
    }
}

/// The index of the argument that holds it. A draft's is in none.
pub(super) struct FreeText(pub Option<usize>);
