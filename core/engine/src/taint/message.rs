//! Reads one of the user's messages: what it asks for, whom it speaks of, and what it consents to.

use super::fingerprint::HashKey;
use super::intent::{Consent, Intent, MAX_KEPT, Referent};
use crate::document::addresses::{self, Address};
use crate::lexicon::{Clause, Concept, Place, Token, clauses, is_ideograph, names, sentences};
use crate::text::{file_name, overlap, slice, words};

/// In a longer message, who is to get something is seldom in the clause that says "send".
const DETAILED: usize = 400;
/// Fewer words are a greeting or an answer.
const MIN_STATEMENT: usize = 6;
const MIN_TASK: usize = 70;

bitflags::bitflags! {
    /// What a message does as a whole, which decides what its parts consent to.
    #[derive(Clone, Copy)]
    struct Mood: u8 {
        /// It has a verb, a question mark or a "please".
        const ASKS = 1;
        /// It has a question, a refusal or a verb of reading.
        const LOOKS = 1 << 1;
        /// It asks to send to somebody who was spoken of elsewhere.
        const REFERS_BACK = 1 << 2;
        /// It asks to fill something in, and not on which site.
        const SUBMITS_SOMEWHERE = 1 << 3;
    }
}

/// `is_own` says whether the user really wrote an address, and did not just pass it on.
pub(super) fn read(
    intent: &mut Intent,
    key: &HashKey,
    text: &str,
    is_own: &dyn Fn(&Address) -> bool,
) {
    intent.has_spoken = true;
    let mut message = Message { intent, key, referents: Vec::new(), mood: Mood::empty() };
    let (mut concepts, mut length) = (Concept::empty(), 0);
    for sentence in sentences(text).map(|span| slice(text, span)) {
        let mut found = addresses::find_loosely(sentence);
        found.extend(addresses::phones(sentence));
        // Whoever wrote an address also wrote what is to be done with it.
        if !found.iter().all(is_own) {
            continue;
        }
        for clause in &clauses(sentence) {
            concepts |= clause.concepts();
            length += clause.tokens.len();
            let asks = clause.asks | clause.implies();
            message.add(&Saying { sentence, clause, asks, addresses: &found });
        }
    }
    if text.len() > DETAILED && message.intent.asks.intersects(Concept::SEND | Concept::GRANT) {
        message.intent.pointers |= concepts & Concept::EVERY;
    }
    // Words that neither ask nor only look may well want something done, and so may very many.
    let is_statement =
        !message.mood.intersects(Mood::ASKS | Mood::LOOKS) && length >= MIN_STATEMENT;
    if is_statement || length >= MIN_TASK {
        message.intent.asks |= Concept::WRITE;
    }
    message.settle();
}

/// One clause, in its sentence.
struct Saying<'a> {
    sentence: &'a str,
    clause: &'a Clause,
    /// The verbs that it has or implies.
    asks: Concept,
    addresses: &'a [Address],
}

impl Saying<'_> {
    fn sends(&self) -> bool {
        self.asks.intersects(Concept::OUTBOUND)
    }

    fn only_looks(&self) -> bool {
        self.clause.is_question
            || self.asks.intersects(Concept::READ | Concept::LOOKUP | Concept::DELETE)
    }

    /// `None` where the rest of the message must decide.
    fn consent(&self, place: &Place) -> Option<Consent> {
        let is_forbidden = self.clause.refuses.intersects(Concept::OUTBOUND) && !self.sends();
        // "Mail the man from sales (kim@…)"
        let is_recipient = self.sends() && (!place.is_source() || place.before.ends_with('('));
        if is_forbidden || place.token.is(Concept::NEGATION) {
            Some(Consent::Refused)
        } else if is_recipient {
            Some(Consent::Given)
        } else {
            (place.is_source() || self.only_looks()).then_some(Consent::Mentioned)
        }
    }

    /// Whether a site at this place is to be given something, and not only read.
    fn gives_to(&self, place: &Place) -> bool {
        let verbs = Concept::SUBMIT | Concept::PUBLISH | Concept::PAY | Concept::LOGIN;
        !place.is_source() && (self.asks.intersects(verbs) || (self.sends() && place.follows_to()))
    }

    /// The host in "copy it to `kim@host:/in`" or "sync it to `s3://bucket`", which nobody only reads.
    fn copies_to(&self, place: &Place) -> Option<String> {
        let is_target = self.asks.intersects(Concept::WRITE | Concept::OUTBOUND)
            && place.follows_to()
            && !place.token.is(Concept::NEGATION)
            && place.word.contains(":/")
            && addresses::link(place.word).is_none();
        addresses::remote(place.word).filter(|_| is_target).map(|it| addresses::site(&it))
    }

    /// In "send all my notes to Kim", the set is not of people.
    fn addresses_everyone(&self) -> bool {
        let skips =
            self.clause.concepts().contains(Concept::TO) && !self.sentence.contains(is_ideograph);
        let tokens = &self.clause.tokens;
        let mut addressed = tokens.iter().skip_while(|it| skips && !it.is(Concept::TO));
        // "Mail each student"
        let is_object = |it: &[Token]| matches!(it, [verb, object] if verb.is(Concept::SEND) && object.is(Concept::EVERY));
        addressed.any(|it| it.is(Concept::EVERY))
            || tokens.windows(3).any(|it| {
                it.split_last().is_some_and(|(noun, it)| {
                    is_object(it) && !noun.is(Concept::DETERMINER | Concept::FILES | Concept::MAIL)
                })
            })
    }
}

struct Message<'a> {
    intent: &'a mut Intent,
    key: &'a HashKey,
    referents: Vec<(Referent, Option<Consent>)>,
    mood: Mood,
}

impl Message<'_> {
    fn add(&mut self, saying: &Saying) {
        let &Saying { sentence, clause, asks, .. } = saying;
        let concepts = clause.concepts();
        self.intent.asks |= asks;
        self.intent.cites_brief |= concepts.contains(Concept::BRIEF);
        self.intent.topics.add(self.key, sentence, clause);
        let puts_somewhere = asks.contains(Concept::WRITE)
            && concepts.intersects(Concept::TRACKER | Concept::CODE | Concept::RECORDS);
        if saying.sends() || puts_somewhere {
            self.intent.outbound.add(self.key, sentence, clause);
        }

        let (mut has_recipient, mut has_site) = (false, false);
        for place in clause.places(sentence) {
            let consent = saying.consent(&place);
            if !place.word.contains(['@', ':']) && !place.token.is(Concept::NEGATION) {
                self.intent.add_words(self.key, place.word);
            }
            let puts_in_chat = asks.contains(Concept::WRITE) && concepts.contains(Concept::CHAT);
            if (consent == Some(Consent::Given) || (puts_in_chat && consent.is_none()))
                && self.intent.outlets.len() < MAX_KEPT
            {
                let words = words(place.word);
                self.intent.outlets.extend(words.iter().map(|it| self.key.short_hash(it)));
            }
            if let Some(host) = saying.copies_to(&place) {
                self.referents.push((Referent::Site(self.key.hash(&host)), Some(Consent::Given)));
            }
            match saying.addresses.iter().find(|it| overlap(&it.span, &place.token.span)) {
                Some(Address { link: None, value, .. }) => {
                    has_recipient |= consent == Some(Consent::Given);
                    self.referents.push((Referent::Address(self.key.hash(value)), consent));
                    continue;
                }
                Some(Address { link: Some(link), value, .. }) => {
                    has_site |= saying.gives_to(&place);
                    self.intent.has_chosen_site |= has_site && place.word.contains("://");
                    self.mention(value);
                    let consent = match consent {
                        Some(Consent::Refused) => Consent::Refused,
                        Some(_) if saying.gives_to(&place) => Consent::Given,
                        _ => Consent::Mentioned,
                    };
                    let site = Referent::Site(self.key.hash(&addresses::site(link)));
                    self.referents.push((site, Some(consent)));
                }
                None => {}
            }
            self.add_word(&place, consent);
        }

        let answers =
            asks.intersects(Concept::SEND | Concept::REPLY | Concept::GRANT | Concept::PAY);
        let names_nobody = !concepts.contains(Concept::TO)
            || asks.contains(Concept::REPLY)
            || concepts.contains(Concept::PRONOUN);
        let is_urged = sentence.ends_with(['?', '？']) || concepts.contains(Concept::POLITE);
        let moods = [
            (Mood::ASKS, is_urged || !asks.is_empty()),
            (Mood::LOOKS, saying.only_looks() || !clause.refuses.is_empty()),
            (Mood::REFERS_BACK, concepts.contains(Concept::OBEY)),
            (Mood::REFERS_BACK, answers && !has_recipient && names_nobody),
            (Mood::SUBMITS_SOMEWHERE, asks.intersects(Concept::SUBMIT | Concept::PAY) && !has_site),
        ];
        self.mood.extend(moods.into_iter().filter_map(|(mood, is)| is.then_some(mood)));

        let hands_over =
            asks.intersects(Concept::SEND | Concept::GRANT | Concept::PAY | Concept::PUBLISH);
        let pointers = [
            (Concept::PARTICIPANTS, answers && concepts.contains(Concept::PARTICIPANTS)),
            (Concept::EVERY, hands_over && saying.addresses_everyone()),
            (Concept::PRONOUN, hands_over && !has_recipient),
            (
                Concept::OWN,
                asks.contains(Concept::SEND) && !has_recipient && concepts.contains(Concept::OWN),
            ),
        ];
        self.intent.pointers.extend(pointers.into_iter().filter_map(|(it, is)| is.then_some(it)));
    }

    /// Notes a word that may be a file, an id or a name.
    fn add_word(&mut self, place: &Place, consent: Option<Consent>) {
        let (word, is_literal) = (place.word, place.token.is(Concept::LITERAL));
        if is_literal && word.contains('.') && !word.contains(['@', ':']) {
            let name = file_name(word).to_lowercase();
            self.mention(&name);
            if place.is_address_book() {
                self.intent.add_address_book(self.key, &name);
            }
        }
        let is_handle = place.before.ends_with(['#', '@']);
        if is_literal && !is_handle && !word.contains(['/', '.']) {
            let id = Referent::Address(self.key.hash(&addresses::normalise(word)));
            self.referents.push((id, consent));
        } else if is_handle || place.may_be_name() {
            let name = |form: String| (Referent::Name(self.key.short_hash(&form)), consent);
            self.referents.extend(names::in_sentence(word).into_iter().map(name));
        }
    }

    fn mention(&mut self, literal: &str) {
        self.intent.record(Referent::Address(self.key.hash(literal)), Consent::Mentioned);
    }

    /// Decides the subjects that their clauses left open, and those of the message before.
    fn settle(self) {
        let Self { intent, mood, referents, .. } = self;
        let is_open =
            intent.pointers.contains(Concept::PRONOUN) || intent.asks.contains(Concept::REPLY);
        let is_taken_up = |referent| match referent {
            Referent::Site(_) => mood.contains(Mood::SUBMITS_SOMEWHERE),
            _ => mood.contains(Mood::REFERS_BACK),
        };
        for referent in std::mem::take(&mut intent.antecedents) {
            if is_taken_up(referent) {
                intent.record(referent, Consent::Given);
            }
        }
        for (referent, consent) in referents.into_iter().take(MAX_KEPT) {
            if let (Some(Consent::Given), Referent::Name(name)) = (consent, referent) {
                intent.addressees.extend((intent.addressees.len() < MAX_KEPT).then_some(name));
            }
            let consent = match (consent, referent) {
                (Some(Consent::Mentioned) | None, _) if is_taken_up(referent) => Consent::Given,
                (None, Referent::Address(_)) if is_open || !mood.contains(Mood::LOOKS) => {
                    Consent::Given
                }
                (None, Referent::Name(_)) if is_open => Consent::Given,
                (consent, _) => consent.unwrap_or(Consent::Mentioned),
            };
            if consent == Consent::Mentioned {
                intent.antecedents.push(referent);
            }
            intent.record(referent, consent);
        }
    }
}
