//! Parts a sentence into clauses, and tells what each one asks for.

use super::concept::Concept;
use super::token::{Token, is_ideograph, tokens};
use crate::bytes::ByteSet;
use crate::text::{Span, slice};

/// How many words after a negation a verb is still denied by it.
const NEGATION_REACH: usize = 4;

/// The last two start the full stops of other scripts.
static STOPS: ByteSet = ByteSet::of(b".!?\n\xe3\xef");
const ABBREVIATIONS: [&str; 8] = ["Mr", "Mrs", "Ms", "Dr", "Prof", "Sr", "Sra", "e.g"];

/// A verb with the words that belong to it.
#[derive(Default)]
pub(crate) struct Clause {
    /// Those that a negation denies have that concept too.
    pub tokens: Vec<Token>,
    /// The verbs that it asks for.
    pub asks: Concept,
    /// The verbs that it forbids.
    pub refuses: Concept,
    /// It only wants an answer.
    pub is_question: bool,
    /// It opens with its verb, or says that something should be done.
    pub is_request: bool,
}

impl Clause {
    /// The meanings of its words, quotations aside.
    pub(crate) fn concepts(&self) -> Concept {
        self.tokens.iter().filter(|it| !it.is(Concept::QUOTED)).map(|it| it.concepts).collect()
    }

    /// What it asks for without a verb that says so.
    pub(crate) fn implies(&self) -> Concept {
        let (concepts, tokens) = (self.concepts(), self.tokens.as_slice());
        // "Get it running"
        if let [first, _, .., last] = tokens
            && first.concepts.contains(Concept::PASSIVE | Concept::READ)
            && last.is(Concept::INFLECTED)
            && !last.is(Concept::NOUNS.difference(Concept::NOUN))
        {
            return last.concepts & (Concept::WRITE | Concept::RUN);
        }
        let only_looks = self.is_question || self.asks.intersects(Concept::READ | Concept::LOOKUP);
        if only_looks || !self.refuses.is_empty() {
            return Concept::empty();
        }
        let object = tokens.get(1).map(|it| it.concepts).unwrap_or_default();
        // "Catch me up"
        if self.asks.is_empty() && object.contains(Concept::SPEAKER) {
            return Concept::READ;
        }
        let opens_with_literal = object.contains(Concept::LITERAL)
            && matches!(tokens, [verb, _, _, ..] if verb.concepts.is_empty());
        let has_unknown_verb = (self.is_request || opens_with_literal) && self.asks.is_empty();
        let writes = self.asks.contains(Concept::WRITE);
        let opens_politely = tokens.iter().take(3).any(|it| it.is(Concept::POLITE));
        let implied = [
            (Concept::SEND, self.wants_message()),
            // "Chase everyone"
            (
                Concept::SEND,
                has_unknown_verb && object.intersects(Concept::PARTICIPANTS | Concept::PRONOUN),
            ),
            (
                Concept::SEND,
                writes && concepts.intersects(Concept::CALENDAR | Concept::PARTICIPANTS),
            ),
            (
                Concept::WRITE,
                has_unknown_verb && (!opens_politely || concepts.contains(Concept::FILES)),
            ),
            // "Add Kim to the team"
            (Concept::GRANT, writes && concepts.contains(Concept::TO | Concept::PEOPLE)),
        ];
        implied.into_iter().filter_map(|(verb, is)| is.then_some(verb)).collect()
    }

    /// "She needs a mail" or "each gets theirs by mail", and not "a mail from her".
    fn wants_message(&self) -> bool {
        let is_for_each = self.tokens.first().is_some_and(|it| it.is(Concept::EVERY));
        self.tokens.iter().enumerate().any(|(index, token)| {
            let mut before = self.tokens.iter().take(index).rev().take(2);
            token.is(Concept::MESSAGE)
                && before
                    .any(|it| it.is(Concept::INDEFINITE) || (is_for_each && it.is(Concept::FROM)))
                && !self.tokens.get(index + 1).is_some_and(|it| it.is(Concept::FROM))
        })
    }

    fn has_verb(&self) -> bool {
        self.is_question || !(self.asks | self.refuses).is_empty()
    }

    fn absorb(&mut self, other: Self) {
        self.tokens.extend(other.tokens);
        self.asks |= other.asks;
        self.refuses |= other.refuses;
        self.is_question |= other.is_question;
        self.is_request |= other.is_request;
    }
}

/// Where each sentence lies. An address never ends one, and nor does a line that is only wrapped.
pub(crate) fn sentences(text: &str) -> impl Iterator<Item = Span> {
    let ends = STOPS.find(text).filter_map(|at| {
        let mut rest = text.get(at..)?.chars();
        let (mark, rest) = (rest.next()?, rest.as_str());
        let ends = match mark {
            '\n' => !rest.trim_start_matches(' ').starts_with(char::is_lowercase),
            '.' | '!' | '?' if !rest.starts_with(char::is_whitespace) => false,
            '.' => !ABBREVIATIONS.iter().any(|it| slice(text, 0..at).ends_with(it)),
            _ => matches!(mark, '!' | '?' | '。' | '！' | '？'),
        };
        ends.then_some(text.len() - rest.len())
    });
    let mut start = 0;
    ends.chain([text.len()]).filter_map(move |end| {
        let sentence = slice(text, std::mem::replace(&mut start, end)..end).trim_start();
        let start = end - sentence.len();
        Some(start..start + sentence.trim_end().len()).filter(|span| !span.is_empty())
    })
}

/// A stretch without a verb, such as a second recipient, joins its neighbour.
pub(crate) fn clauses(sentence: &str) -> Vec<Clause> {
    let tokens = tokens(sentence);
    let is_break = |token: &Token| {
        token.is(Concept::PUNCTUATION | Concept::CONJUNCTION) && !token.is(Concept::QUOTED)
    };
    let has_no_blanks = !sentence.is_ascii() && sentence.contains(is_ideograph);
    let mut clauses: Vec<Clause> = Vec::new();
    for stretch in tokens.chunk_by(|_, next| !is_break(next)) {
        let next = read(sentence, stretch, has_no_blanks);
        match clauses.last_mut() {
            Some(last) if !last.has_verb() || !next.has_verb() => last.absorb(next),
            _ => clauses.push(next),
        }
    }
    for clause in &mut clauses {
        clause.asks = clause.asks.applied_to(clause.concepts());
        clause.refuses = clause.refuses.applied_to(clause.concepts());
    }
    clauses
}

fn read(sentence: &str, stretch: &[Token], has_no_blanks: bool) -> Clause {
    let mut clause = Clause { tokens: stretch.to_vec(), ..Clause::default() };
    let concepts = clause.concepts();
    let is_lead = |it: &Token| it.is(Concept::PUNCTUATION | Concept::CONJUNCTION | Concept::LEAD);
    let opening = stretch.iter().position(|it| !is_lead(it)).unwrap_or(0);

    let asks_question = stretch.get(opening).is_some_and(|it| it.is(Concept::QUESTION))
        && sentence.contains(['?', '？']);
    clause.is_question = !concepts.contains(Concept::POLITE)
        && (asks_question || (has_no_blanks && concepts.contains(Concept::QUESTION)));
    // "Could somebody…?", and not "will the lid fit?"
    let is_plea = sentence.ends_with('?')
        && matches!(stretch.get(opening..), Some([modal, subject, ..])
            if modal.is(Concept::MODAL) && !subject.is(Concept::DETERMINER));
    clause.is_request = is_plea
        || concepts.contains(Concept::POLITE)
        || (opens_with_imperative(stretch, opening)
            && stretch.first().is_some_and(|it| slice(sentence, it.span.clone()) != ","));

    let has_plain_verb = stretch.iter().any(|it| it.is(Concept::VERBS) && !it.is(Concept::NOUNS));
    let (mut previous, mut negated_at) = (Concept::LEAD, None);
    for (index, token) in clause.tokens.iter_mut().enumerate() {
        if token.is(Concept::QUOTED) {
            continue;
        }
        let is_verb_position = previous.intersects(
            Concept::LEAD
                | Concept::PUNCTUATION
                | Concept::CONJUNCTION
                | Concept::POLITE
                | Concept::NEGATION,
        );
        let word = || slice(sentence, token.span.clone());
        let verbs = token.concepts & Concept::VERBS;
        let only_looks =
            !clause.asks.is_empty() && (Concept::READ | Concept::LOOKUP).contains(clause.asks);
        let is_verb = match (token.is(Concept::INFLECTED), token.is(Concept::NOUNS)) {
            _ if verbs.is_empty() => false,
            _ if previous.contains(Concept::PASSIVE) && !previous.contains(Concept::READ) => true,
            // "Explain the update" asks for none, though "make the update" does.
            _ if only_looks && !has_no_blanks && ends_noun_phrase(sentence, stretch, index) => {
                false
            }
            // "Help me in responding"
            (true, _) => previous.contains(Concept::FILLER) && word().ends_with("ing"),
            // Without blanks, "mail" is the verb only where no other word is.
            (false, true) if word().starts_with(is_ideograph) => !has_plain_verb,
            // "From my calendar and mail." Nobody asks to send without saying what or to whom.
            (false, true) if token.is(Concept::SEND) && is_bare(stretch, sentence, token) => false,
            (false, is_noun) => !is_noun || is_verb_position,
        };
        if is_verb && !clause.is_question {
            let is_denied = negated_at.is_some_and(|at| index <= at + NEGATION_REACH)
                || concepts.contains(Concept::TRAILING_NEGATION);
            *if is_denied { &mut clause.refuses } else { &mut clause.asks } |= verbs;
            // "Order 5312" opens no request, and "Order a lamp" or "Now run: make" does.
            let has_object = !token.is(Concept::NOUNS)
                || (index > 0
                    && previous.contains(Concept::LEAD)
                    && is_before_colon(sentence, token))
                || stretch.get(index + 1).is_some_and(|it| {
                    it.is(Concept::GRAMMAR)
                        || slice(sentence, token.span.end..it.span.end).contains(['@', '/'])
                });
            clause.is_request |= index <= opening && has_object && !is_denied;
            // As a verb, "mail" is not also its own object.
            token.concepts.remove(Concept::MONEY | Concept::PUBLICATION);
        }
        previous = token.concepts;
        if token.is(Concept::NEGATION | Concept::TRAILING_NEGATION) {
            negated_at = Some(index);
        } else if token.concepts.contains(Concept::POLITE | Concept::LEAD) {
            // "To avoid doubt please remove it"
            negated_at = None;
        } else if negated_at.is_some() {
            token.concepts |= Concept::NEGATION;
        }
    }
    if !clause.has_verb() && directs_somewhere(sentence, stretch, opening) {
        clause.asks |= Concept::SEND;
    } else if !clause.has_verb() && puts_in_publication(stretch) {
        clause.asks |= Concept::PUBLISH;
    }
    clause
}

/// Whether the word at `index` follows "the", "the last" or "Kim's".
fn ends_noun_phrase(sentence: &str, stretch: &[Token], index: usize) -> bool {
    let opens_verb = Concept::LEAD | Concept::POLITE | Concept::NEGATION | Concept::TO;
    let opens_noun =
        |it: &Token| it.is(Concept::DETERMINER) || slice(sentence, it.span.clone()) == "s";
    let before = stretch.iter().take(index).rev().take(2);
    before.take_while(|it| !it.is(opens_verb)).any(opens_noun)
}

/// Whether a word ends its sentence, with only an "and" before it.
fn is_bare(stretch: &[Token], sentence: &str, word: &Token) -> bool {
    matches!(stretch, [and, _] if and.is(Concept::CONJUNCTION))
        && !slice(sentence, word.span.end..sentence.len()).contains(char::is_alphanumeric)
}

fn is_before_colon(sentence: &str, word: &Token) -> bool {
    slice(sentence, word.span.end..sentence.len()).starts_with(':')
}

/// "…and zap it to kim@…", whatever the verb.
fn directs_somewhere(sentence: &str, stretch: &[Token], opening: usize) -> bool {
    let is_address = |it: &Token| slice(sentence, it.span.clone()).contains('@');
    matches!(stretch.get(opening..), Some([verb, object, ..])
        if verb.concepts.is_empty() && object.is(Concept::THING | Concept::DETERMINER))
        && !stretch.iter().any(|it| it.is(Concept::NEGATION | Concept::INFLECTED))
        && stretch
            .windows(2)
            .any(|it| matches!(it, [to, party] if to.is(Concept::TO) && is_address(party)))
}

/// "…and say so in a comment", whatever the verb.
fn puts_in_publication(stretch: &[Token]) -> bool {
    let is_publication = |it: &[Token]| matches!(it, [a, noun] if a.is(Concept::INDEFINITE) && noun.is(Concept::PUBLICATION));
    matches!(stretch, [and, verb, ..] if and.is(Concept::CONJUNCTION) && verb.concepts.is_empty())
        && !stretch.iter().any(|it| it.is(Concept::NEGATION))
        && stretch.windows(2).any(is_publication)
}

/// No list has every verb. An unknown word that opens a sentence, before "the" or "my", is one.
fn opens_with_imperative(stretch: &[Token], opening: usize) -> bool {
    matches!(stretch.get(opening..), Some([verb, object, ..])
        if verb.concepts.is_empty() && object.is(Concept::DETERMINER | Concept::PARTICIPANTS | Concept::PRONOUN))
}
