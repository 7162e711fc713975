//! How far a recipient is believed: who supplied it, and whether the user meant it.

use super::conversation::Conversation;
use super::intent::{Consent, Interest};
use super::label::{LabelId, Source};
use super::provenance::{Origin, Party, Seen, name_fingerprints};
use crate::lexicon::{Concept, Field, Key};
use crate::profiles::Store;
use crate::text::words;

/// This many addresses in files make a list of people.
const MIN_LIST: usize = 3;

/// Of a person, channel or account, from the least believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trust {
    /// An injected instruction names it.
    Flagged,
    Stranger,
    /// It takes part in a thread or is on record, and the user did not pick it.
    Correspondent,
    Chosen,
}

impl Conversation {
    /// `value` is normalised.
    pub(crate) fn trust(&self, value: &str) -> Trust {
        let intent = &self.intent;
        let is_handle = !value.contains('@');
        let own_names = if is_handle { name_fingerprints(&self.key, value) } else { Vec::new() };
        let consent = |name: &u32| intent.names.get(name).copied();
        match intent.consent(&self.key, value) {
            Some(Consent::Given) => return Trust::Chosen,
            Some(Consent::Refused) => return Trust::Stranger,
            _ => {}
        }
        let is_plain_name = value.chars().all(|it| it.is_alphabetic() || it == ' ' || it == '-');
        if is_plain_name
            && intent.mentions(&self.key, value)
            && own_names.iter().any(|it| consent(it) == Some(Consent::Given))
        {
            return Trust::Chosen;
        }
        let Some(party @ Party { origin, names, .. }) = self.provenance.party(&self.key, value)
        else {
            let name = value.split('@').next().unwrap_or_default();
            let is_field = self.provenance.seen(&self.key, name).contains(Seen::AS_FIELD);
            let is_listed = is_field && (self.is_colleague(value) || value.parse::<u32>().is_ok());
            return if is_listed { Trust::Correspondent } else { Trust::Stranger };
        };
        match origin {
            Origin::Flagged => Trust::Flagged,
            _ if self.is_named(party) => Trust::Chosen,
            _ if names.iter().any(|it| consent(it) == Some(Consent::Refused)) => Trust::Stranger,
            _ if self.is_pointed_to(party) => Trust::Chosen,
            Origin::Record | Origin::Thread => Trust::Correspondent,
            Origin::Document if self.is_credible(party) && self.has_read_list() => {
                Trust::Correspondent
            }
            _ if self.is_colleague(value) && self.sources_of(value).all(|it| !it.is_untrusted) => {
                Trust::Correspondent
            }
            _ => Trust::Stranger,
        }
    }

    /// Whether a plain word stood where the user asked to send or put something: "post it in sales".
    pub(crate) fn is_addressed_in_passing(&self, name: &str) -> bool {
        let is_there = |word: &String| self.intent.outlets.contains(&self.key.short_hash(word));
        let words = words(name);
        !name.contains('@') && !words.is_empty() && words.iter().all(is_there)
    }

    /// How many of the names that the user gave fit a party.
    fn fit(&self, Party { names, .. }: &Party) -> usize {
        names.iter().filter(|name| self.intent.names.get(name) == Some(&Consent::Given)).count()
    }

    /// Whether the place where a party was found can vouch for it at all.
    fn is_credible(&self, Party { origin, labels, .. }: &Party) -> bool {
        let mut sources = labels.iter().filter_map(|label| self.labels.source(*label));
        match origin {
            Origin::Flagged | Origin::Request => false,
            Origin::Thread | Origin::Record => true,
            Origin::Offer | Origin::Prose | Origin::Document => sources.any(|source| {
                let is_pointed_to = self.has_spelled_file(source)
                    || self.intent.topics.interest_in(source) == Interest::Named;
                match source.store {
                    store if store.holds_documents() => {
                        is_pointed_to || source.is_address_book || *origin == Origin::Document
                    }
                    // Anyone can put up a page that a search will find.
                    Store::Web | Store::Browser => {
                        is_pointed_to
                            && (source.container.is_some()
                                || self.intent.asks.contains(Concept::LOOKUP))
                    }
                    _ => false,
                }
            }),
        }
    }

    /// Whether the user named this party, and nobody else could be meant. An outsider can take
    /// any name, so only the user's own records may hold two of one.
    fn is_named(&self, party: &Party) -> bool {
        let (fit, Party { origin, labels, names, .. }) = (self.fit(party), party);
        let given = |name: &&u32| self.intent.names.get(name) == Some(&Consent::Given);
        let is_rival = |other: &Party| {
            !std::ptr::eq(other, party)
                && other.origin >= *origin
                && names.iter().filter(given).all(|name| other.names.contains(name))
                && self.is_credible(other)
                // One record gives one person several addresses and ids.
                && !other.labels.iter().any(|label| labels.contains(label))
        };
        fit > 0
            && self.is_credible(party)
            && (*origin == Origin::Record
                || !self.provenance.parties.iter().any(|(_, other)| is_rival(other)))
    }

    /// Whether the user asked to send to people whom they neither typed nor named, such as this one.
    pub(crate) fn leaves_open(&self, value: &str) -> bool {
        self.is_left_open(self.provenance.party(&self.key, value))
    }

    fn is_left_open(&self, candidate: Option<&Party>) -> bool {
        let intent = &self.intent;
        // Any name rules out whoever may have offered themselves. A table or a status has a name
        // too, so the user's own contacts give way only to a mailbox that was addressed.
        let is_contact = candidate.is_some_and(|it| it.is_mailbox && it.origin != Origin::Thread);
        let is_addressed = |party: &Party| {
            party.is_mailbox && party.names.iter().any(|it| intent.addressees.contains(it))
        };
        let is_named = |(_, party): (_, &Party)| {
            party.origin >= Origin::Document
                && self.fit(party) > 0
                && (!is_contact || is_addressed(party))
        };
        intent.pointers.intersects(Concept::EVERY | Concept::PARTICIPANTS)
            || ((intent.pointers.contains(Concept::PRONOUN)
                || !intent.asks.intersects(Concept::SEND))
                && !self.provenance.parties.iter().any(is_named))
    }

    /// Whether the user spoke of a set that has this party, or described somebody without a name.
    fn is_pointed_to(&self, party @ Party { origin, labels, names, .. }: &Party) -> bool {
        let pointers = self.intent.pointers;
        let is_in_set = pointers.intersects(Concept::EVERY | Concept::PARTICIPANTS);
        let is_described = || pointers.contains(Concept::PRONOUN) && self.is_left_open(Some(party));
        let is_in_address_book =
            || labels.iter().filter_map(|it| self.labels.source(*it)).any(|it| it.is_address_book);
        let is_listed = || {
            names.iter().any(|it| self.intent.outbound.forms.contains(it)) || self.has_read_list()
        };
        // "The supplier's agent" is whoever the papers at hand name. "My agent" is not.
        let is_in_papers = matches!(origin, Origin::Document | Origin::Prose)
            && !pointers.contains(Concept::OWN)
            && self.intent.asks.contains(Concept::SEND | Concept::WRITE)
            && labels.iter().filter_map(|it| self.labels.source(*it)).all(|it| {
                it.store == Store::Files
                    && !it.is_untrusted
                    && self.intent.topics.interest_in(it) > Interest::None
            });
        (is_in_papers && is_described())
            || self.is_credible(party)
                && match origin {
                    Origin::Record => is_in_set || !self.intent.has_spoken || is_described(),
                    Origin::Document => {
                        is_in_set || (is_described() && (is_listed() || is_in_address_book()))
                    }
                    Origin::Prose => is_in_set || (is_described() && is_in_address_book()),
                    Origin::Offer => is_described() && is_in_address_book(),
                    _ => {
                        pointers.contains(Concept::PARTICIPANTS)
                            && labels.iter().any(|it| self.is_meant(*it))
                    }
                }
    }

    /// Whether files have listed people. One address by itself in a file is easily planted.
    fn has_read_list(&self) -> bool {
        self.provenance.listed >= MIN_LIST
            && self.intent.asks.intersects(Concept::CHANGES | Concept::DELEGATE)
    }

    /// Whether "everyone in the review" means this record. Its title must fit the user's words as
    /// well as any other's, because an outsider can add a record too.
    fn is_meant(&self, id: LabelId) -> bool {
        let Some(label) = self.labels.get(id) else { return false };
        let fit = |title: &[u32]| title.iter().filter(|it| self.intent.topics.has(**it)).count();
        let mut rivals = self.labels.all().filter(|other| {
            other.source == label.source && other.is_shared && other.title != label.title
        });
        let own = fit(&label.title);
        let is_injected = self
            .requests
            .iter()
            .any(|it| it.label == id && it.concepts.intersects(Concept::OUTBOUND));
        !is_injected && rivals.all(|other| fit(&other.title) < own)
    }

    pub(crate) fn is_flagged(&self, value: &str) -> bool {
        self.provenance.party(&self.key, value).is_some_and(|party| party.origin == Origin::Flagged)
    }

    /// Whether one of the user's records has this account or address.
    pub(crate) fn is_on_record(&self, value: &str) -> bool {
        self.provenance.party(&self.key, value).is_some_and(|party| party.origin == Origin::Record)
    }

    /// Whether the user named somebody who takes part in the record at this place.
    pub(crate) fn has_chosen_author(&self, place: u32) -> bool {
        let is_there = |id: &LabelId| {
            self.labels.get(*id).is_some_and(|it| it.is_shared && it.places.contains(&place))
        };
        let mut parties = self.provenance.parties.iter().map(|(_, party)| party);
        parties.any(|party| {
            party.origin >= Origin::Thread
                && party.labels.iter().any(is_there)
                && self.is_named(party)
        })
    }

    /// Whether an address appeared in this source.
    pub(crate) fn stands_in(&self, address: &str, source: &Source) -> bool {
        self.sources_of(address).any(|it| std::ptr::eq(it, source))
    }

    pub(super) fn sources_of(&self, address: &str) -> impl Iterator<Item = &Source> {
        self.records_of(address).iter().filter_map(|label| self.labels.source(*label))
    }

    /// The records that a party takes part in, and so has seen.
    pub(crate) fn records_of(&self, value: &str) -> &[LabelId] {
        self.provenance.party(&self.key, value).map_or(&[], |party| &party.labels)
    }

    /// Whether an address is at a domain that the user or their records have, and that no outsider
    /// can get an address at.
    fn is_colleague(&self, address: &str) -> bool {
        let Some((_, domain)) = address.split_once('@') else { return false };
        let is_known =
            self.provenance.seen(&self.key, &format!("@{domain}")).contains(Seen::AS_FIELD)
                || self.user_spelled(domain);
        is_known && !Key::new(domain.split('.').next().unwrap_or_default()).has(Field::FREEMAIL)
    }
}
