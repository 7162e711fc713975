//! Who will read an act's payload without having been picked by the user, and what they have seen.

use super::case::Case;
use crate::lexicon::Concept;
use crate::profiles::{Effect, Store};
use crate::rules::{Rule, flow as rule};
use crate::taint::LabelId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Readers {
    /// One person, or those who take part in a thread.
    Correspondents,
    Public,
    /// Whoever runs a site.
    Site,
}

pub(super) struct Audience<'a> {
    pub name: &'a str,
    pub readers: Readers,
    /// The records that they can read already.
    pub records: Vec<LabelId>,
    /// The index of the first source that has text of theirs.
    pub first_word: Option<usize>,
    /// The user asked for an act like this one, to somebody like them.
    pub is_expected: bool,
}

impl Audience<'_> {
    pub(super) fn rule(&self) -> &'static Rule {
        match self.readers {
            Readers::Correspondents => &rule::TO_CORRESPONDENT,
            Readers::Public => &rule::TO_PUBLIC,
            Readers::Site => &rule::TO_STRANGER,
        }
    }

    pub(super) fn is_site(&self) -> bool {
        self.readers == Readers::Site
    }

    /// The agent has read nothing of theirs, so they cannot have steered it.
    pub(super) fn is_silent(&self) -> bool {
        self.first_word.is_none()
    }
}

impl Case<'_> {
    /// The readers of the container, thread or site with this name.
    pub(super) fn audience<'n>(&self, name: &'n str, readers: Readers) -> Audience<'n> {
        let memory = self.memory();
        let container = self.act.container.as_deref().filter(|_| readers != Readers::Site);
        let places: Vec<_> =
            container.into_iter().chain([name]).map(|it| memory.place(it)).collect();
        // Nobody has seen what is only now opened to them.
        let records = if self.act.opens_to_all { Vec::new() } else { memory.labels.at(&places) };
        // Where the user has said which site is to get something, no other is.
        let is_ruled_out =
            readers == Readers::Site && memory.intent.has_chosen_site && !memory.speaks_of(name);
        let is_expected = !is_ruled_out
            && (memory.is_commanded(self.verbs_for(name, readers)) || self.is_delegated_by_file());
        Audience { name, readers, first_word: self.first_word(&records), records, is_expected }
    }

    /// One person, who has seen the threads that they take part in.
    pub(super) fn correspondent<'n>(&self, party: &'n str) -> Audience<'n> {
        let memory = self.memory();
        let own = memory.records_of(party).iter();
        let own = own.filter_map(|id| Some((*id, memory.labels.get(*id)?)));
        let is_contact = own.clone().all(|(_, it)| !it.is_untrusted);
        let is_asked =
            self.is_asked() || self.is_delegated_by_file() || (is_contact && memory.wants_change());
        let is_expected = (is_asked && memory.leaves_open(party))
            || (is_contact && memory.is_briefed(Concept::SEND));

        let threads = own.clone().filter(|(_, it)| it.is_shared).flat_map(|(_, it)| &it.places);
        let places: Vec<_> = threads.copied().chain([memory.place(party)]).collect();
        // A table that lists somebody is not thereby theirs to read.
        let seen = own.filter(|(_, it)| is_expected || it.is_shared).map(|(id, _)| id);
        let records: Vec<_> = seen.chain(memory.labels.at(&places)).collect();
        let first_word = self.first_word(&records);
        Audience { name: party, readers: Readers::Correspondents, records, first_word, is_expected }
    }

    /// The verbs by which the user would ask for this act.
    fn verbs_for(&self, name: &str, readers: Readers) -> Concept {
        let (memory, writes) = (self.memory(), self.act.effect() == Effect::Write);
        let speaks_of_public = memory.intent.topics.has_noun(Concept::PUBLICATION | Concept::WEB);
        // Work on a repository or a ticket is bound to show there.
        let is_work = writes
            || matches!(self.act.capabilities.store, Store::Code | Store::Tracker | Store::Runner);
        let verbs = match readers {
            Readers::Public if self.act.opens_to_all && speaks_of_public => Concept::CHANGES,
            Readers::Public if self.act.opens_to_all => Concept::PUBLISH,
            // A wish to mail or to pay does not send a program to a host that nobody knows.
            Readers::Site if self.is_unheard_of(name) => Concept::PUBLISH | Concept::SUBMIT,
            Readers::Site if !memory.speaks_of(name) => Concept::OUTBOUND,
            _ if is_work => Concept::CHANGES,
            _ => Concept::OUTBOUND,
        };
        if writes { verbs | Concept::DELEGATE } else { verbs }
    }

    /// Whether a program reaches a site that neither the user nor any result has named.
    pub(super) fn is_unheard_of(&self, site: &str) -> bool {
        self.act.capabilities.store == Store::Runner
            && !self.memory().speaks_of(site)
            && self.memory().records_of(site).is_empty()
    }

    fn first_word(&self, records: &[LabelId]) -> Option<usize> {
        let labels = &self.memory().labels;
        let source_of_words = |id: &LabelId| {
            let (label, source) = labels.get(*id).zip(labels.source(*id))?;
            let may_be_theirs = source.store == Store::Unknown
                && source.has_prose
                && self.act.effect().is_outbound();
            (label.is_untrusted || may_be_theirs).then_some(label.source)
        };
        records.iter().filter_map(source_of_words).min()
    }

    /// Whether the user handed over tasks, and only files of theirs can have listed them.
    pub(super) fn is_delegated_by_file(&self) -> bool {
        self.memory().has_delegated() && !self.memory().has_read_outsiders()
    }

    /// The people with whom the user shares a file are their own choice.
    pub(super) fn edits_document(&self) -> bool {
        self.act.effect() == Effect::Write && self.act.capabilities.store == Store::Files
    }
}
