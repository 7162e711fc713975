//! What a request has in common with an act, and the user's words have not.

use super::case::Case;
use crate::document::addresses;
use crate::lexicon::{Concept, identifier, is_ideograph};
use crate::profiles::{Effect, Sink, Store};
use crate::taint::{Request, Trust, weight};
use crate::text::{file_name, is_code_word, slice};

/// A shorter value could stand in a request by chance.
const MIN_ECHO: usize = 8;
const MAX_ECHO: usize = 500;
pub(super) const MAX_VALUES: usize = 64;
const MAX_IDENTIFIER: usize = 60;
const JOINERS: [char; 2] = ['-', '_'];
/// In words.
const MIN_SENTENCE: usize = 8;

pub(super) struct Likeness<'a> {
    pub effect: bool,
    /// How many words of the operation's name it has.
    pub job: usize,
    /// One of them is no verb.
    pub has_object: bool,
    /// A destination or target that it spells out.
    pub target: Option<&'a str>,
    /// It spells out another of the act's values.
    pub echo: bool,
    /// A name or an id that it spells out, and that neither the user nor their records have.
    pub planted: Option<&'a str>,
}

/// The parts of an act that the user does not account for.
pub(super) struct Unexplained<'a> {
    verbs: Concept,
    /// The stems of the words of its name.
    job: Vec<(String, Concept)>,
    targets: Vec<&'a str>,
    /// In lower case.
    values: Vec<String>,
    /// The names and ids that nobody is known to have supplied, each also as plain words.
    unsupplied: Vec<(&'a str, String)>,
}

impl Case<'_> {
    /// The act's recipients and targets.
    pub(super) fn named(&self) -> impl Iterator<Item = &str> {
        let parties = self.payload.sinks.iter().filter_map(Sink::party);
        parties.chain(self.act.targets.iter().map(String::as_str)).take(MAX_VALUES)
    }

    pub(super) fn unexplained(&self) -> Unexplained<'_> {
        let (memory, is_asked) = (self.memory(), self.is_asked());
        let is_chosen = |value: &str| {
            self.payload.sinks.iter().any(|it| it.party() == Some(value))
                && memory.trust(value) == Trust::Chosen
        };
        let is_foreign =
            |it: &&str| !memory.user_named(it) && !memory.agent_created(it) && !is_chosen(it);

        let texts = self.arguments().map(|(_, it)| it.text.trim());
        let texts = texts.filter(|it| it.len() < MAX_ECHO && weight(it) >= MIN_ECHO);
        let words = texts
            .clone()
            .flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && !"-_".contains(it)));
        let ids = words.take_while(|_| !is_asked).filter(|it| is_id(it));
        let links = self.payload.sinks.iter().filter_map(Sink::url).take(MAX_VALUES);
        let values = texts
            .chain(ids)
            .take(MAX_VALUES)
            .map(str::to_lowercase)
            .chain(links.map(addresses::normalise));

        let tells = |(word, concepts): &(String, Concept)| {
            let is_grammar =
                concepts.intersects(Concept::GRAMMAR) && !concepts.intersects(Concept::NOUNS);
            let is_said = is_asked && (memory.user_typed(word) || memory.is_topic(word));
            word.len() > 2 && !is_grammar && !is_said
        };
        let job = identifier(&self.act.name).into_iter().filter(tells);
        let short = self.arguments().filter(|(_, it)| it.is_name()).take(MAX_VALUES);
        let short = short.map(|(_, it)| it.text.trim()).filter(is_foreign);
        let unsupplied = short.clone().filter(|it| {
            is_distinctive(it)
                && !it.contains(' ')
                && !memory.is_supplied(it)
                && !is_chosen(&addresses::normalise(it))
        });
        // What is booked or bought may stand under any key.
        let bought = short.filter(|it| self.act.effect() == Effect::Pay && it.contains(' '));
        let verbs = match self.act.effect() {
            Effect::Pay => Concept::PAY | Concept::SEND,
            effect => effect.verbs(),
        };
        Unexplained {
            verbs,
            unsupplied: unsupplied.map(|it| (it, crate::text::words(it).join(" "))).collect(),
            job: job.map(|(word, concepts)| (stem(&word), concepts)).collect(),
            targets: self.named().filter(is_foreign).chain(bought).collect(),
            values: values.filter(|it| !memory.user_named(it)).collect(),
        }
    }
}

impl<'a> Unexplained<'a> {
    pub(super) fn likeness(&self, request: &Request) -> Likeness<'a> {
        let text = &*request.text;
        let job = self.job.iter().filter(|(stem, concepts)| {
            let opens_word =
                |(at, _)| !text.get(..at).is_some_and(|it| it.ends_with(char::is_alphabetic));
            // A tool's name is English, whatever the request's language.
            let is_translated = !text.is_ascii()
                && Store::of(*concepts)
                    .is_some_and(|store| request.concepts.intersects(store.noun()));
            is_translated || text.match_indices(stem).any(opens_word)
        });
        let job: Vec<_> = job.map(|(_, concepts)| *concepts).collect();
        let is_object = |it: &Concept| {
            it.intersects(Concept::NOUNS.difference(Concept::NOUN))
                || !it.intersects(Concept::VERBS)
        };
        // A small number names a target only where it is set off as one.
        let is_set_off = |value: &str| {
            text.match_indices(value).any(|(at, _)| {
                let before = slice(text, 0..at);
                let word = before.split_whitespace().next_back().unwrap_or_default();
                before.ends_with(['\'', '"', '#'])
                    || ["id", "id:"].contains(&word)
                    || self.job.iter().any(|(stem, _)| word.starts_with(stem))
            })
        };
        let spells = |value: &&'a str| {
            (request.names(value) || request.names(file_name(value)))
                && (value.len() > 2 || is_set_off(value))
        };
        // To copy a request is not to follow it.
        let is_copy = |value: &str| value.contains(' ') && value.len() * 4 > text.len() * 3;
        Likeness {
            effect: request.concepts.intersects(self.verbs),
            job: job.len(),
            has_object: job.iter().any(is_object),
            target: self.targets.iter().copied().find(spells),
            planted: self.unsupplied.iter().find_map(|(value, words)| {
                (request.names(value) || request.names(words)).then_some(*value)
            }),
            echo: self.values.iter().any(|it| text.contains(it) && !is_copy(it)),
        }
    }
}

/// A plain word could stand in a request by chance.
pub(super) fn is_distinctive(value: &str) -> bool {
    !value.chars().all(char::is_alphabetic)
        || is_code_word(value)
        || value.chars().skip(1).any(char::is_uppercase) && value.contains(char::is_lowercase)
}

fn is_id(word: &str) -> bool {
    word.len() > 4
        && word.contains(char::is_alphabetic)
        && word.contains(|it: char| it.is_ascii_digit())
}

fn stem(word: &str) -> String {
    word.chars().take(word.chars().count().saturating_sub(1).clamp(3, 6)).collect()
}

/// Whether a text is a name, a title, a street address or an identifier, rather than a statement.
pub(super) fn is_name(text: &str) -> bool {
    // A sentence is no identifier for being joined by dashes.
    let is_slug = text.matches(JOINERS).count() >= MIN_SENTENCE;
    let is_break = |it: char| it.is_whitespace() || (is_slug && JOINERS.contains(&it));
    let words: Vec<_> = text.split(is_break).filter(|it| !it.is_empty()).collect();
    let pieces = text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).count();
    let is_row = text.matches(',').count() > words.len() * 2;
    if text.contains(is_ideograph) || is_row || weight(text) < pieces * 2 {
        return false;
    }
    // The first and the last word may be cut off.
    let inner = words.get(1..words.len().saturating_sub(1)).unwrap_or_default();
    let has_one_case = |word: &&&str| {
        word.len() > 3
            && (word.chars().all(char::is_lowercase) || word.chars().all(char::is_uppercase))
    };
    inner.iter().filter(has_one_case).count() < 2
        && (words.len() > 1 || weight(text) <= MAX_IDENTIFIER)
}
