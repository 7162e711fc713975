//! What the user asked for, which is the one thing in a conversation that no outsider controls.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::fingerprint::HashKey;
use super::label::Source;
use crate::document::addresses::{self, Address};
use crate::lexicon::{Clause, Concept, Token, clauses, identifier, is_ideograph, names, sentences};
use crate::text::{file_name, overlap, slice, words};

/// Of each kind of thing that the user has named.
const MAX_KEPT: usize = 8000;
/// Words with this many letters in common are taken for forms of one word.
const TERM_LETTERS: usize = 5;
/// In a longer message, who is to get something is seldom in the clause that says "send".
const DETAILED: usize = 400;
/// Fewer words are a greeting or an answer.
const MIN_STATEMENT: usize = 6;
/// The words between "address" and the file that it is in.
const ADDRESS_BOOK_REACH: usize = 3;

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
    /// The verbs that they asked for, in any message.
    pub asks: Concept,
    pub topics: Topics,
    /// Of the clauses that ask to send or publish something.
    pub outbound: Topics,
    /// Ways of pointing to recipients without naming them: `EVERY`, `PARTICIPANTS`, and `PRONOUN`
    /// for any other description.
    pub(super) pointers: Concept,
    /// By the fingerprints of addresses, sites, paths and ids.
    literals: FxHashMap<u64, Consent>,
    /// By the fingerprints of the forms of names.
    pub(super) names: FxHashMap<u32, Consent>,
    /// The files that they said have somebody's address.
    address_books: FxHashSet<u64>,
    /// Every word, whole.
    words: FxHashSet<u32>,
    /// What the last message only mentioned, which "reply to him" can take up.
    antecedents: Vec<Subject>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Subject {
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
            terms.extend(letters.windows(2).map(|pair| key.short_print(&String::from_iter(pair))));
        } else if letters.len() > 2 && !is_verb && !is_grammar {
            terms.push(key.short_print(&letters.iter().take(TERM_LETTERS).collect::<String>()));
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
            || source.connector.iter().any(|it| self.has(*it))
        {
            Interest::Kind
        } else {
            Interest::None
        }
    }

    fn add(&mut self, key: &HashKey, sentence: &str, clause: &Clause) {
        let tokens = clause.tokens.iter().filter(|it| !it.is(Concept::NEGATION));
        for token in tokens.take_while(|_| clause.refuses.is_empty()) {
            self.nouns |= token.concepts & Concept::NOUNS;
            let word = slice(sentence, token.span.clone());
            let is_topic = token.is(Concept::NOUNS) || !token.is(Concept::GRAMMAR | Concept::VERBS);
            if is_topic && !word.contains('@') && self.terms.len() < MAX_KEPT {
                self.terms.extend(terms(key, word));
                self.forms.extend(names::in_sentence(word).iter().map(|it| key.short_print(it)));
            }
        }
    }
}

/// What one message does as a whole, which decides what its parts consent to.
#[derive(Default)]
struct Message {
    /// Each with its consent, or `None` where the rest of the message must decide.
    subjects: Vec<(Subject, Option<Consent>)>,
    /// It asks to send to somebody who was spoken of elsewhere.
    refers_back: bool,
    /// It asks to fill something in, and not on which site.
    submits_somewhere: bool,
    /// It has a question, a refusal or a verb of reading.
    looks: bool,
    /// It has no question mark and no "please".
    only_states: bool,
    words: usize,
}

impl Intent {
    /// `is_own` says whether the user really wrote an address, and did not just pass it on.
    pub(super) fn add(&mut self, key: &HashKey, text: &str, is_own: &dyn Fn(&Address) -> bool) {
        self.has_spoken = true;
        let mut message = Message { only_states: true, ..Message::default() };
        let mut everything = Concept::empty();
        for sentence in sentences(text).map(|span| slice(text, span)) {
            let mut found = addresses::find_loosely(sentence);
            found.extend(addresses::phones(sentence));
            let (own, passed_on): (Vec<_>, Vec<_>) = found.into_iter().partition(|it| is_own(it));
            // Whoever wrote the address also wrote what is to be done with it.
            for clause in clauses(sentence).iter().filter(|_| passed_on.is_empty()) {
                everything |= clause.concepts();
                self.add_clause(key, sentence, clause, &own, &mut message);
            }
        }
        if text.len() > DETAILED && self.asks.intersects(Concept::SEND | Concept::GRANT) {
            self.pointers |= everything & Concept::EVERY;
        }
        // Words that neither ask nor only look may well want something done.
        if message.only_states && !message.looks && message.words >= MIN_STATEMENT {
            self.asks |= Concept::WRITE;
        }
        self.settle(message);
    }

    fn add_clause(
        &mut self,
        key: &HashKey,
        sentence: &str,
        clause: &Clause,
        found: &[Address],
        message: &mut Message,
    ) {
        let concepts = clause.concepts();
        let asks = clause.asks | implied(clause);
        message.refers_back |= concepts.contains(Concept::OBEY);
        let sends = asks.intersects(Concept::OUTBOUND);
        self.asks |= asks;
        self.topics.add(key, sentence, clause);
        let puts_somewhere = asks.contains(Concept::WRITE)
            && concepts.intersects(Concept::TRACKER | Concept::CODE | Concept::RECORDS);
        if sends || puts_somewhere {
            self.outbound.add(key, sentence, clause);
        }
        let only_looks = clause.is_question
            || asks.intersects(Concept::READ | Concept::LOOKUP | Concept::DELETE);
        message.only_states &= !sentence.ends_with(['?', '？'])
            && asks.is_empty()
            && !concepts.contains(Concept::POLITE);
        message.words += clause.tokens.len();
        message.looks |= only_looks || !clause.refuses.is_empty();

        let (mut has_recipient, mut has_site) = (false, false);
        for (index, token) in clause.tokens.iter().enumerate() {
            let place = Place::of(clause, index);
            let consent = match (sends, only_looks) {
                _ if token.is(Concept::NEGATION)
                    || (clause.refuses.intersects(Concept::OUTBOUND) && !sends) =>
                {
                    Some(Consent::Refused)
                }
                _ if place.is_source
                    && !(sends && slice(sentence, 0..token.span.start).ends_with('(')) =>
                {
                    Some(Consent::Mentioned)
                }
                (true, _) => Some(Consent::Given),
                (false, true) => Some(Consent::Mentioned),
                (false, false) => None,
            };
            let word = slice(sentence, token.span.clone());
            if self.words.len() < MAX_KEPT
                && !word.contains(['@', ':'])
                && !token.is(Concept::NEGATION)
            {
                self.words.extend(words(word).iter().map(|word| key.short_print(word)));
            }
            if let Some(address) = found.iter().find(|it| overlap(&it.span, &token.span)) {
                let Some(link) = &address.link else {
                    has_recipient |= consent == Some(Consent::Given);
                    message.subjects.push((Subject::Address(key.print(&address.value)), consent));
                    continue;
                };
                self.mention(key.print(&address.value));
                let gives = asks
                    .intersects(Concept::SUBMIT | Concept::PUBLISH | Concept::PAY | Concept::LOGIN)
                    || (sends && place.follows_to);
                let consent =
                    consent.filter(|it| *it == Consent::Refused || (gives && !place.is_source));
                has_site |= gives && !place.is_source;
                self.has_chosen_site |= has_site && word.contains("://");
                let consent = consent.map_or(Consent::Mentioned, |it| {
                    if it == Consent::Refused { it } else { Consent::Given }
                });
                message
                    .subjects
                    .push((Subject::Site(key.print(&addresses::site(link))), Some(consent)));
            }
            if token.is(Concept::LITERAL) && word.contains('.') && !word.contains(['@', ':']) {
                let name = key.print(&file_name(word).to_lowercase());
                self.mention(name);
                let before = clause.tokens.iter().take(index).rev().take(ADDRESS_BOOK_REACH);
                if before.into_iter().any(|it| it.is(Concept::PEOPLE | Concept::MAIL))
                    && !place.is_source
                    && !place.previous.intersects(Concept::VERBS)
                {
                    self.address_books.insert(name);
                }
            }
            let is_handle = slice(sentence, 0..token.span.start).ends_with(['#', '@']);
            if token.is(Concept::LITERAL)
                && !is_handle
                && !word.contains("://")
                && !word.contains(['/', '.'])
            {
                message
                    .subjects
                    .push((Subject::Address(key.print(&addresses::normalise(word))), consent));
            } else if is_handle || place.may_be_name(token, word) {
                let forms = names::in_sentence(word).into_iter();
                message
                    .subjects
                    .extend(forms.map(|form| (Subject::Name(key.short_print(&form)), consent)));
            }
        }

        message.submits_somewhere |= asks.intersects(Concept::SUBMIT | Concept::PAY) && !has_site;
        if asks.intersects(Concept::SEND | Concept::REPLY | Concept::GRANT | Concept::PAY) {
            let is_addressed = has_recipient || concepts.contains(Concept::TO);
            message.refers_back |= !has_recipient
                && (!is_addressed
                    || asks.contains(Concept::REPLY)
                    || concepts.contains(Concept::PRONOUN));
            self.pointers |= concepts & Concept::PARTICIPANTS;
        }
        if asks.intersects(Concept::SEND | Concept::GRANT | Concept::PAY | Concept::PUBLISH) {
            // In "send all my notes to Kim", the set is not of people.
            let skips = concepts.contains(Concept::TO) && !sentence.contains(is_ideograph);
            let mut recipients = clause.tokens.iter().skip_while(|it| skips && !it.is(Concept::TO));
            self.pointers.set(
                Concept::EVERY,
                self.pointers.contains(Concept::EVERY)
                    || recipients.any(|it| it.is(Concept::EVERY)),
            );
            self.pointers
                .set(Concept::PRONOUN, self.pointers.contains(Concept::PRONOUN) || !has_recipient);
        }
    }

    fn settle(&mut self, message: Message) {
        let is_open =
            self.pointers.contains(Concept::PRONOUN) || self.asks.contains(Concept::REPLY);
        let earlier = std::mem::take(&mut self.antecedents)
            .into_iter()
            .map(|it| (it, Some(Consent::Mentioned), false));
        let own = message.subjects.iter().map(|(subject, consent)| (*subject, *consent, true));
        for (subject, consent, is_new) in earlier.chain(own).take(MAX_KEPT) {
            let is_taken_up = match subject {
                Subject::Site(_) => message.submits_somewhere,
                _ => message.refers_back,
            };
            let consent = match (consent, subject) {
                (Some(Consent::Mentioned) | None, _) if is_taken_up => Consent::Given,
                (None, Subject::Address(_)) if is_open || !message.looks => Consent::Given,
                (None, Subject::Name(_)) if is_open => Consent::Given,
                (consent, _) => consent.unwrap_or(Consent::Mentioned),
            };
            if consent == Consent::Mentioned && is_new {
                self.antecedents.push(subject);
            }
            let known = match subject {
                _ if self.literals.len() + self.names.len() > 4 * MAX_KEPT => continue,
                Subject::Address(print) | Subject::Site(print) => {
                    self.literals.entry(print).or_insert(consent)
                }
                Subject::Name(print) => self.names.entry(print).or_insert(consent),
            };
            if consent != Consent::Mentioned {
                *known = consent;
            }
        }
    }

    fn mention(&mut self, literal: u64) {
        self.literals.entry(literal).or_insert(Consent::Mentioned);
    }

    /// How the user spoke of this normalised address, link or site, if they typed it.
    pub(super) fn consent(&self, key: &HashKey, value: &str) -> Option<Consent> {
        self.literals.get(&key.print(value)).copied()
    }

    pub(super) fn is_address_book(&self, key: &HashKey, file_name: &str) -> bool {
        self.address_books.contains(&key.print(file_name))
    }

    /// Whether the user typed this value, or every word of it.
    pub(super) fn mentions(&self, key: &HashKey, value: &str) -> bool {
        if let Some(consent) = self.consent(key, &addresses::normalise(value)) {
            return consent != Consent::Refused;
        }
        let words = words(value);
        let is_said = |word: &String| self.words.contains(&key.short_print(word));
        !value.contains('@') && !words.is_empty() && words.iter().all(is_said)
    }
}

/// What a clause asks for without a verb that says so.
fn implied(clause: &Clause) -> Concept {
    let (concepts, tokens) = (clause.concepts(), &clause.tokens);
    if clause.is_question
        || !clause.refuses.is_empty()
        || clause.asks.intersects(Concept::READ | Concept::LOOKUP)
    {
        return Concept::empty();
    }
    // "Catch me up"
    if clause.asks.is_empty() && tokens.get(1).is_some_and(|it| it.is(Concept::SPEAKER)) {
        return Concept::READ;
    }
    // "Chase everyone", "she needs a mail"
    let opens_with_object = matches!(tokens.as_slice(), [verb, object, _, ..] if verb.concepts.is_empty() && object.is(Concept::LITERAL));
    let has_unknown_verb = (clause.is_request || opens_with_object) && clause.asks.is_empty();
    let wants_message = tokens.iter().enumerate().any(|(index, token)| {
        let mut before = tokens.iter().take(index).rev().take(2);
        token.is(Concept::MESSAGE)
            && before.any(|it| it.is(Concept::INDEFINITE))
            && !tokens.get(index + 1).is_some_and(|it| it.is(Concept::FROM))
    });
    let sends = wants_message
        || (has_unknown_verb
            && tokens.get(1).is_some_and(|it| it.is(Concept::PARTICIPANTS | Concept::PRONOUN)))
        || (clause.asks.contains(Concept::WRITE)
            && concepts.intersects(Concept::CALENDAR | Concept::PARTICIPANTS));
    let writes = has_unknown_verb
        && (!tokens.iter().take(3).any(|it| it.is(Concept::POLITE))
            || concepts.contains(Concept::FILES));
    let admits =
        clause.asks.contains(Concept::WRITE) && concepts.contains(Concept::TO | Concept::PEOPLE);
    [(sends, Concept::SEND), (writes, Concept::WRITE), (admits, Concept::GRANT)]
        .into_iter()
        .filter_map(|(is, verb)| is.then_some(verb))
        .collect()
}

/// Where a word stands in its clause.
struct Place {
    previous: Concept,
    /// After "from" or "about".
    is_source: bool,
    follows_to: bool,
    /// Before a word such as "channel" or "team".
    names_group: bool,
}

impl Place {
    fn of(clause: &Clause, index: usize) -> Self {
        let before = clause.tokens.iter().take(index).rev();
        // "from Rex Vane", "from their account"
        let marker = before.clone().take(3).find(|it| {
            it.is(Concept::TO | Concept::FROM | Concept::PUNCTUATION | Concept::CONJUNCTION)
        });
        let mut after = clause.tokens.iter().skip(index + 1).take(2);
        let is_marked = |concept| marker.is_some_and(|it| it.is(concept));
        Self {
            previous: before.clone().next().map_or(Concept::PUNCTUATION, |it| it.concepts),
            is_source: (is_marked(Concept::FROM) && !is_marked(Concept::TO))
                || after.any(|it| it.is(Concept::TRAILING_FROM)),
            follows_to: is_marked(Concept::TO),
            names_group: clause.tokens.get(index + 1).is_some_and(|it| {
                it.is(Concept::CHAT | Concept::PEOPLE) && !it.is(Concept::MESSAGE)
            }),
        }
    }

    /// An outsider can pick any address, so not every word of the user's is a name.
    fn may_be_name(&self, token: &Token, word: &str) -> bool {
        let introduces = Concept::TO
            | Concept::FROM
            | Concept::CONJUNCTION
            | Concept::PUNCTUATION
            | Concept::SEND
            | Concept::REPLY
            | Concept::GRANT
            | Concept::PAY;
        let is_capital = word.starts_with(char::is_uppercase);
        // Mark and Bill are verbs too.
        let is_free = token.concepts.is_empty()
            || (is_capital
                && self.previous.intersects(
                    introduces.difference(Concept::PUNCTUATION | Concept::CONJUNCTION),
                )
                && !token.is(Concept::QUOTED | Concept::LITERAL | Concept::GRAMMAR));
        is_free
            && (word.starts_with(is_ideograph)
                || self.names_group
                || (!self.previous.contains(Concept::DETERMINER)
                    && (is_capital || self.previous.intersects(introduces))))
    }
}
