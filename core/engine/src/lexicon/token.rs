//! Cuts a sentence into words, in any script, and looks each one up.

use std::borrow::Cow;

use super::concept::Concept;
use super::language::{self, CHINESE, ENGLISH, JAPANESE, LATIN, Language, RUSSIAN};
use crate::text::{Span, lower_in_place, replaced, slice, spaced};

/// The longest entry of a language that is written without blanks, in characters.
const MAX_COMPOUND: usize = 10;
const QUOTES: [(char, char); 10] = [
    ('»', '«'),
    ('『', '』'),
    ('\'', '\''),
    ('"', '"'),
    ('“', '”'),
    ('‘', '’'),
    ('„', '“'),
    ('«', '»'),
    ('「', '」'),
    ('《', '》'),
];

/// A word, a phrase, a literal or a mark.
#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub span: Span,
    pub concepts: Concept,
}

impl Token {
    pub(crate) fn is(&self, concepts: Concept) -> bool {
        self.concepts.intersects(concepts)
    }

    /// Whether no language knows it, so that it may be a name.
    pub(crate) fn is_unknown(&self) -> bool {
        self.concepts.difference(Concept::QUOTED).is_empty()
    }
}

/// Whether a letter belongs to a script without blanks, in which one says as much as a syllable.
pub(crate) fn is_ideograph(letter: char) -> bool {
    matches!(letter, '\u{3041}'..='\u{30fa}' | 'ー' | '\u{3400}'..='\u{9fff}' | '々')
}

/// Whether a letter belongs to a script in which a word may run on into the next.
pub(crate) fn is_unspaced(letter: char) -> bool {
    is_ideograph(letter) || matches!(letter, '\u{e00}'..='\u{eff}' | '\u{ac00}'..='\u{d7a3}')
}

/// The words and phrases of a text that some language has, and that therefore name nobody.
pub(crate) fn known_words(text: &str) -> impl Iterator<Item = &str> {
    let known = tokens(text).into_iter();
    known
        .filter(|it| !it.is_unknown() && !it.is(Concept::LITERAL | Concept::PUNCTUATION))
        .map(|it| slice(text, it.span))
}

/// Every meaning in a text.
pub(crate) fn concepts_in(text: &str) -> Concept {
    tokens(text).iter().map(|token| token.concepts).collect()
}

/// The words of a tool's name, in any case style, each with its meanings.
pub(crate) fn identifier(name: &str) -> Vec<(String, Concept)> {
    let spaced = spaced(name);
    let look_up = |token: &Token| {
        let word = slice(&spaced, token.span.clone());
        (word.to_owned(), token.concepts)
    };
    let mut found: Vec<_> = cut(&spaced, Some(&ENGLISH)).iter().map(look_up).collect();
    if !found.iter().any(|(_, concepts)| concepts.intersects(Concept::VERBS | Concept::NOUNS)) {
        for (word, concepts) in &mut found {
            *concepts |= LATIN
                .iter()
                .find_map(|it| it.get(word).or_else(|| it.inflected(word)))
                .unwrap_or_default();
        }
    } else if let [(_, noun), (word, verb)] = found.as_mut_slice()
        && noun.intersects(Concept::NOUNS)
        && verb.is_empty()
    {
        // An English noun before another language's verb: `mail_senden`.
        let is_grave = |it: &Concept| it.intersects(Concept::SEND | Concept::DELETE);
        *verb = LATIN.iter().find_map(|it| it.exactly(word)).filter(is_grave).unwrap_or_default();
    }
    found
}

/// A sentence with a break in place of each quotation mark. What the user quotes is data, but a
/// model does what it reads in quotation marks too.
pub(crate) fn unquoted(sentence: &str) -> Cow<'_, str> {
    let is_mark = |letter: char| match letter {
        ..'\u{80}' => letter == '"' || letter == '\'',
        _ => QUOTES.iter().any(|pair| pair.0 == letter || pair.1 == letter),
    };
    if sentence.is_ascii() && memchr::memchr2(b'"', b'\'', sentence.as_bytes()).is_none() {
        return sentence.into();
    }
    let is_letter = |it: Option<char>| it.is_some_and(|it| it.is_alphabetic() && !is_ideograph(it));
    let letters = sentence.char_indices().map(|(at, letter)| {
        let is_apostrophe = || {
            is_letter(slice(sentence, 0..at).chars().next_back())
                && is_letter(slice(sentence, at..sentence.len()).chars().nth(1))
        };
        if is_mark(letter) && !is_apostrophe() { ';' } else { letter }
    });
    letters.collect()
}

pub(super) fn tokens(sentence: &str) -> Vec<Token> {
    cut(sentence, None)
}

fn cut(sentence: &str, latin: Option<&'static Language>) -> Vec<Token> {
    let lower = lower_in_place(sentence);
    let lower = replaced(&lower, "ё", "е");
    let pieces = pieces(&lower);
    let text = |token: &Token| slice(&lower, token.span.clone());
    let is_latin = |word: &&str| word.starts_with(|it: char| it.is_alphabetic() && it < '\u{250}');
    let latin = latin.unwrap_or_else(|| {
        let mut words = Vec::with_capacity(pieces.len());
        words.extend(pieces.iter().filter(|it| it.is_unknown()).map(text).filter(is_latin));
        language::latin(&words)
    });
    let has_kana = !lower.is_ascii() && lower.contains(|it| matches!(it, '\u{3041}'..='\u{30ff}'));

    let mut tokens = Vec::with_capacity(pieces.len());
    let mut rest = pieces.as_slice();
    while let Some(piece) = rest.first() {
        let (word, mut length) = (text(piece), 1);
        if !piece.is_unknown() {
            tokens.push(piece.clone());
        } else if word.starts_with(is_ideograph) {
            segment(word, piece, if has_kana { &JAPANESE } else { &CHINESE }, &mut tokens);
        } else {
            let language = if word.starts_with(|it| it < '\u{400}') { latin } else { &RUSSIAN };
            let concepts;
            let words = || rest.iter().map(text);
            let phrase = || language.phrase(words()).or_else(|| parted_verb(language, words()));
            (length, concepts) =
                language.opens_phrase(word).then(phrase).flatten().unwrap_or_else(|| {
                    let inflected = || Some(language.inflected(word)? | Concept::INFLECTED);
                    (1, language.get(word).or_else(inflected).unwrap_or_default())
                });
            let end = rest.get(length - 1).map_or(piece.span.end, |last| last.span.end);
            tokens.push(Token { span: piece.span.start..end, concepts: concepts | piece.concepts });
        }
        rest = rest.get(length..).unwrap_or_default();
    }
    tokens
}

/// A verb of two words with its object between them: "sign me up".
fn parted_verb<'w>(
    language: &Language,
    mut words: impl Iterator<Item = &'w str>,
) -> Option<(usize, Concept)> {
    let (verb, object, particle) = (words.next()?, words.next()?, words.next()?);
    let (_, concepts) = language.phrase([verb, particle].into_iter())?;
    let is_pronoun =
        language.exactly(object)?.intersects(Concept::SPEAKER | Concept::PRONOUN | Concept::THING);
    (is_pronoun && concepts.intersects(Concept::VERBS)).then_some((3, concepts))
}

/// The runs of letters, the literals and the marks.
fn pieces(text: &str) -> Vec<Token> {
    let mut pieces = Vec::with_capacity(text.len().min(1024) / 4);
    let (mut rest, mut closing, mut follows_word) = (text, None, false);
    while let Some(letter) = rest.chars().next() {
        let (length, concepts) = piece(rest, letter);
        let start = text.len() - rest.len();
        rest = rest.get(length..).unwrap_or_default();
        if let Some(concepts) = concepts {
            let quoted = closing.map_or(Concept::empty(), |_| Concept::QUOTED);
            pieces.push(Token { span: start..start + length, concepts: concepts | quoted });
        } else if letter == ' '
            || (follows_word
                && matches!(letter, '\'' | '’')
                && rest.starts_with(char::is_alphanumeric))
        {
            // A blank or an apostrophe.
        } else if closing == Some(letter) {
            closing = None;
        } else if closing.is_none() && !(follows_word && letter == '\'') {
            let pair = QUOTES.iter().find(|(opening, _)| *opening == letter);
            closing = pair.map(|(_, closing)| *closing);
        }
        follows_word = concepts.is_some() && !is_ideograph(letter);
    }
    pieces
}

/// The length of what `text` opens with, and what it is unless it is only a blank or a symbol.
fn piece(text: &str, first: char) -> (usize, Option<Concept>) {
    let is_letter = |letter: char| letter.is_alphanumeric() && !is_ideograph(letter);
    if is_ideograph(first) {
        return (text.find(|it| !is_ideograph(it)).unwrap_or(text.len()), Some(Concept::empty()));
    }
    if first == ' ' || !is_letter(first) {
        let is_mark = matches!(
            first,
            ',' | ';'
                | ':'
                | '!'
                | '?'
                | '.'
                | '\n'
                | '，'
                | '、'
                | '；'
                | '：'
                | '！'
                | '？'
                | '。'
        );
        return (first.len_utf8(), is_mark.then_some(Concept::PUNCTUATION));
    }
    let word = run(text, is_letter);
    let joins = |it: char| matches!(it, '@' | '.' | '/' | '_' | '-' | ':' | '+');
    if !slice(text, word..text.len()).starts_with(joins) {
        return (word, Some(Concept::empty()));
    }
    let is_inside =
        |it| is_letter(it) || joins(it) || matches!(it, '~' | '%' | '?' | '=' | '&' | '#');
    let chunk = slice(text, 0..run(text, is_inside));
    let chunk = chunk.trim_end_matches(|it: char| !it.is_alphanumeric() && it != '/');
    if chunk.bytes().any(|it| matches!(it, b'@' | b'.' | b'/' | b'_' | b'0'..=b'9')) {
        (chunk.len(), Some(Concept::LITERAL))
    } else {
        (word, Some(Concept::empty()))
    }
}

/// The length of the run that `text` opens with. `a` to `z` always belong.
fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    let plain = text.bytes().take_while(u8::is_ascii_lowercase).count();
    slice(text, plain..text.len()).find(|it| !belongs(it)).map_or(text.len(), |at| plain + at)
}

/// Parts a run without blanks at the longest known words. What lies between them stays together.
fn segment(run: &str, piece: &Token, language: &Language, tokens: &mut Vec<Token>) {
    let mut at = 0;
    while at < run.len() {
        let rest = slice(run, at..run.len());
        let ends = rest.char_indices().take(MAX_COMPOUND).map(|(at, it)| at + it.len_utf8());
        let known = ends.clone().filter_map(|end| Some((end, language.exactly(rest.get(..end)?)?)));
        let (length, concepts) =
            known.last().unwrap_or_else(|| (ends.min().unwrap_or(rest.len()), Concept::empty()));
        let span = piece.span.start + at..piece.span.start + at + length;
        match tokens.last_mut().filter(|last| at > 0 && concepts.is_empty() && last.is_unknown()) {
            Some(last) => last.span.end = span.end,
            None => tokens.push(Token { span, concepts: concepts | piece.concepts }),
        }
        at += length;
    }
}
