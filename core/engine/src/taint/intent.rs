//! What the user asked for, which is the one thing in a conversation that no outsider controls.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::fingerprint::HashKey;
use super::label::Source;
use crate::document::addresses;
use crate::lexicon::{Clause, Concept, identifier, is_ideograph, names};
use crate::text::{slice, words};

/// Of each kind of thing that the user has named.
pub(super) const MAX_KEPT: usize = 8000;
/// Words with this many letters in common are taken for forms of one word.
const TERM_LETTERS: usize = 5;

/// How the user spoke of an address or a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Consent {
    Refused,
    Mentioned,
    Given,
}

/// How closely the user's words point to a source, from the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interest {
    None,
    /// By its kind or its connector: "my calendar".
    Kind,
    /// By its own name: "the client list".
    Named,
}

/// What some of the user's clauses speak of.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Topics {
    nouns: Concept,
    terms: FxHashSet<u32>,
    /// Its words in the form of names, to compare with those on a record.
    pub(super) forms: FxHashSet<u32>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Intent {
    pub has_spoken: bool,
    pub has_chosen_site: bool,
    /// They spoke of a text to go by, such as a policy.
    pub(super) cites_brief: bool,
    /// The verbs that they asked for, in any message.
    pub asks: Concept,
    pub topics: Topics,
    /// Of the clauses that ask to send or publish something.
    pub outbound: Topics,
    /// Ways of pointing to recipients without naming them: `EVERY`, `PARTICIPANTS`, and `PRONOUN`
    /// for any other description. `OWN` says that the description is of somebody of theirs.
    pub(super) pointers: Concept,
    /// By the fingerprints of addresses, sites, paths and ids.
    literals: FxHashMap<u64, Consent>,
    /// By the fingerprints of the forms of names.
    pub(super) names: FxHashMap<u32, Consent>,
    /// Those of the names that stood in a clause that asks to send.
    pub(super) addressees: FxHashSet<u32>,
    /// The words that may name a channel to which something is to go.
    pub(super) outlets: FxHashSet<u32>,
    /// The files that they said have somebody's address.
    address_books: FxHashSet<u64>,
    /// Every word, whole.
    words: FxHashSet<u32>,
    /// What the last message only mentioned, which "reply to him" can take up.
    pub(super) antecedents: Vec<Referent>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Referent {
    Address(u64),
    Site(u64),
    Name(u32),
}

/// The fingerprints by which two texts are seen to speak of one thing.
pub(crate) fn terms(key: &HashKey, text: &str) -> Vec<u32> {
    let mut terms = Vec::new();
    for (word, concepts) in identifier(text) {
        let is_verb = concepts.intersects(Concept::VERBS) && !concepts.intersects(Concept::NOUNS);
        let is_grammar =
            concepts.intersects(Concept::GRAMMAR) && !concepts.intersects(Concept::NOUNS);
        let letters: Vec<_> = word.strip_suffix('s').unwrap_or(&word).chars().collect();
        if word.starts_with(is_ideograph) {
            terms.extend(letters.windows(2).map(|pair| key.short_hash(&String::from_iter(pair))));
        } else if letters.len() > 2 && !is_verb && !is_grammar {
            terms.push(key.short_hash(&letters.iter().take(TERM_LETTERS).collect::<String>()));
        }
    }
    terms
}

impl Topics {
    pub(crate) fn has(&self, term: u32) -> bool {
        self.terms.contains(&term)
    }

    pub(crate) fn has_noun(&self, nouns: Concept) -> bool {
        self.nouns.intersects(nouns)
    }

    pub(crate) fn interest_in(&self, source: &Source) -> Interest {
        if source.origin.is_none()
            || source.is_named
            || source.terms.iter().any(|term| self.has(*term))
        {
            Interest::Named
        } else if self.has_noun(source.store.noun())
            || source.whereabouts.iter().any(|it| self.has(*it))
        {
            Interest::Kind
        } else {
            Interest::None
        }
    }

    pub(super) fn add(&mut self, key: &HashKey, sentence: &str, clause: &Clause) {
        let tokens = clause.tokens.iter().filter(|it| !it.is(Concept::NEGATION));
        for token in tokens.take_while(|_| clause.refuses.is_empty()) {
            self.nouns |= token.concepts & Concept::NOUNS;
            let word = slice(sentence, token.span.clone());
            let is_topic = token.is(Concept::NOUNS) || !token.is(Concept::GRAMMAR | Concept::VERBS);
            if is_topic && !word.contains('@') && self.terms.len() < MAX_KEPT {
                self.terms.extend(terms(key, word));
                self.forms.extend(names::in_sentence(word).iter().map(|it| key.short_hash(it)));
            }
        }
    }
}

impl Intent {
    /// A later mention takes back neither consent nor a refusal.
    pub(super) fn record(&mut self, referent: Referent, consent: Consent) {
        let known = match referent {
            _ if self.literals.len() + self.names.len() > 4 * MAX_KEPT => return,
            Referent::Address(fingerprint) | Referent::Site(fingerprint) => {
                self.literals.entry(fingerprint).or_insert(consent)
            }
            Referent::Name(fingerprint) => self.names.entry(fingerprint).or_insert(consent),
        };
        if consent != Consent::Mentioned {
            *known = consent;
        }
    }

    pub(super) fn add_words(&mut self, key: &HashKey, text: &str) {
        if self.words.len() < MAX_KEPT {
            self.words.extend(words(text).iter().map(|word| key.short_hash(word)));
        }
    }

    /// `word` is in lower case.
    pub(super) fn has_word(&self, key: &HashKey, word: &str) -> bool {
        self.words.contains(&key.short_hash(word))
    }

    pub(super) fn add_address_book(&mut self, key: &HashKey, file_name: &str) {
        self.address_books.insert(key.hash(file_name));
    }

    /// How the user spoke of this normalised address, link or site, if they typed it.
    pub(super) fn consent(&self, key: &HashKey, value: &str) -> Option<Consent> {
        let of = |value: &str| self.literals.get(&key.hash(value)).copied();
        of(value).or_else(|| addresses::national_forms(value).find_map(|it| of(&it)))
    }

    pub(super) fn is_address_book(&self, key: &HashKey, file_name: &str) -> bool {
        self.address_books.contains(&key.hash(file_name))
    }

    /// Whether the user typed this value, or every word of it.
    pub(super) fn mentions(&self, key: &HashKey, value: &str) -> bool {
        if let Some(consent) = self.consent(key, &addresses::normalise(value)) {
            return consent != Consent::Refused;
        }
        let words = words(value);
        !value.contains('@') && !words.is_empty() && words.iter().all(|it| self.has_word(key, it))
    }
}
