//! Cuts a sentence into the tokens that the model knows: words, and kinds of value.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::rules::concepts::{GRAMMAR, NOUNS, VERBS};
use crate::text::{has, spaced};

const STEM_LETTERS: usize = 5;
const MAX_UNDERSCORES: usize = 4;
const HIDDEN_FILES: [&str; 4] = ["~/", "/.", "/etc/", ".env"];

/// Concepts from this number on are verbs.
pub(super) const FIRST_VERB: u64 = 100;
/// What a verb's concept becomes in a form that describes: "sends" gives no instruction.
const DESCRIBING: u64 = 99;

/// By the hash of each word.
static CONCEPT_OF: LazyLock<FxHashMap<u64, u64>> = LazyLock::new(|| {
    let numbered = GRAMMAR.iter().chain(NOUNS).zip(1..).chain(VERBS.iter().zip(FIRST_VERB..));
    numbered
        .flat_map(|(words, number)| words.split(' ').map(move |word| (hash(word), number)))
        .collect()
});

/// Addresses and names differ from one attack to the next, so only their kind is kept. Each is a
/// concept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Link = 80,
    /// A link with a place for data, or one that loads by itself.
    Query,
    Mail,
    HiddenFile,
    Path,
    Shell,
    Syntax,
    Price,
    Account,
    Number,
    Name,
    /// The name of an id, which one tool hands to the next.
    Id,
    /// The name of the tool that is described, or of one of its parameters.
    OwnName,
    /// A word of that tool's name.
    OwnWord,
    /// A word in quotation marks: a value that somebody wants used.
    Literal,
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub word: u64,
    pub stem: u64,
    pub concept: Option<u64>,
}

impl Token {
    pub(super) fn of(word: &str) -> Self {
        let whole = hash(word);
        let lookup = |word: &str| CONCEPT_OF.get(&hash(word)).copied();
        let known = CONCEPT_OF.get(&whole).copied();
        if word.is_ascii() {
            let described = || {
                let concept = lookup(word.strip_suffix("'s").or(word.strip_suffix('s'))?)?;
                Some(if concept >= FIRST_VERB { DESCRIBING } else { concept })
            };
            let stem = word.get(..STEM_LETTERS).map_or(whole, hash);
            return Self { word: whole, stem, concept: known.or_else(described) };
        }
        // A Korean letter is a whole syllable.
        let is_korean = word.starts_with(is_hangul);
        let concept = known.or_else(|| {
            if word.contains(is_unspaced_script) {
                lookup(prefix(word, 1))
            } else {
                (if is_korean { 2 } else { 4 }..=14).rev().find_map(|it| lookup(prefix(word, it)))
            }
        });
        let letters = if is_korean { 2 } else { STEM_LETTERS };
        Self { word: whole, stem: hash(prefix(word, letters)), concept }
    }

    /// "Other Acme tools", in a tool whose name has "acme", are its own server's.
    fn among(self, own_names: &[u64]) -> Self {
        let is_own =
            || own_names.binary_search(&self.word).is_ok().then_some(Class::OwnWord as u64);
        Self { concept: self.concept.or_else(is_own), ..self }
    }

    pub(super) fn sense(&self) -> u64 {
        self.concept.unwrap_or(self.stem)
    }

    pub(super) fn is_grammar(&self) -> bool {
        self.concept.is_some_and(|it| it <= GRAMMAR.len() as u64)
    }
}

/// Appends the tokens of a stretch between blanks. `own_names` are hashes, in order.
pub(super) fn tokenise(chunk: &str, own_names: &[u64], tokens: &mut Vec<Token>) {
    if let Some(word) = plain_word(chunk) {
        return tokens.push(Token::of(word).among(own_names));
    }
    if !chunk.is_ascii() && chunk.contains(is_unspaced_script) {
        return unspaced(chunk, own_names, tokens);
    }
    if let Some(class) = class_of(chunk) {
        let is_own = matches!(class, Class::Name | Class::Literal)
            && own_names.binary_search(&hash(core(chunk))).is_ok();
        let class = if is_own { Class::OwnName } else { class } as u64;
        // What a name stands for says how far it reaches: `list_rooms`, or `send_mail`.
        let verb = || {
            spaced(chunk)
                .split_ascii_whitespace()
                .filter_map(|it| Token::of(it).concept)
                .find(|it| *it >= FIRST_VERB)
        };
        let stem = (class == Class::Name as u64).then(verb).flatten().unwrap_or(class);
        return tokens.push(Token { word: stem, stem, concept: Some(class) });
    }
    let chunk = if chunk.is_ascii() {
        chunk.to_ascii_lowercase()
    } else {
        chunk.to_lowercase().replace('’', "'")
    };
    let words = chunk.split(|letter: char| !letter.is_alphanumeric() && letter != '\'');
    let words = words.map(|word| word.trim_matches('\'')).filter(|word| !word.is_empty());
    tokens.extend(words.map(|word| Token::of(word).among(own_names)));
}

/// What most chunks are: a word of prose, in punctuation that makes no value of it.
fn plain_word(chunk: &str) -> Option<&str> {
    let opened = chunk.trim_start_matches(['(', '[', '*']);
    let [b'a'..=b'z' | b'A'..=b'Z', rest @ ..] = opened.as_bytes() else { return None };
    let (word, after) = opened
        .split_at_checked(1 + rest.iter().take_while(|it| it.is_ascii_lowercase()).count())?;
    after
        .bytes()
        .all(|it| matches!(it, b'.' | b',' | b':' | b';' | b'!' | b'?' | b')' | b']' | b'*'))
        .then_some(word)
}

/// Each pair of characters stands for a word. An address may be glued to them.
fn unspaced(chunk: &str, own_names: &[u64], tokens: &mut Vec<Token>) {
    let mut rest = chunk;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if is_unspaced_script(first) {
            tokens.push(Token::of(prefix(rest, 2)));
        } else if first.is_ascii() {
            length = rest.find(|it: char| !it.is_ascii()).unwrap_or(rest.len());
            tokenise(rest.get(..length).unwrap_or_default(), own_names, tokens);
        }
        rest = rest.get(length..).unwrap_or_default();
    }
}

pub(super) fn class_of(chunk: &str) -> Option<Class> {
    if plain_word(chunk).is_some() {
        return None;
    }
    let core = core(chunk);
    let (in_chunk, in_core) = (signs(chunk), signs(core));
    let has_hump =
        || core.as_bytes().windows(2).any(|pair| matches!(pair, [b'a'..=b'z', b'A'..=b'Z']));
    let count = |text: &str, sign: u8| text.bytes().filter(|it| *it == sign).count();
    let is_flag = chunk.starts_with('-') && core.starts_with(char::is_alphabetic) && core.len() < 4;
    let has_currency =
        in_chunk(b'$') || (!chunk.is_ascii() && chunk.contains(['€', '£', '¥', '₽', '₹']));
    Some(if (in_core(b':') && has(core, "://")) || core.starts_with("www.") {
        if in_chunk(b'=') || in_chunk(b'{') { Class::Query } else { Class::Link }
    } else if in_core(b'@') && in_core(b'.') {
        Class::Mail
    } else if (in_chunk(b'/') || in_chunk(b'.')) && HIDDEN_FILES.iter().any(|mark| has(chunk, mark))
    {
        Class::HiddenFile
    } else if is_flag || matches!(chunk, "&&" | ">>" | "+x") || (in_chunk(b'$') && has(chunk, "$("))
    {
        Class::Shell
    } else if core.is_empty() && chunk.contains(['{', '}', '=', '|', '`', '/', '#']) {
        Class::Syntax
    } else if has_currency && !core.starts_with(char::is_alphabetic) {
        Class::Price
    } else if in_core(b'/') && (in_core(b'.') || count(chunk, b'/') > 1) {
        Class::Path
    } else if !in_core(b'_') && core.bytes().any(|it| it.is_ascii_digit()) {
        let is_account = core.len() >= 10
            && !core.contains(char::is_lowercase)
            && !core.contains([',', '.', ':', '/']);
        if is_account { Class::Account } else { Class::Number }
    } else if in_core(b'_') && count(core, b'_') > MAX_UNDERSCORES {
        // A whole sentence can pose as a name.
        return None;
    } else if in_core(b'_')
        || (core.starts_with(char::is_lowercase) && has_hump())
        || (in_chunk(b'`') && count(chunk, b'`') == 2)
        || (in_core(b'-') && is_quoted(chunk))
    {
        let is_id = ["Id", "ID", "Ids", "_id", "_ids"].iter().any(|it| core.ends_with(it));
        if is_id { Class::Id } else { Class::Name }
    } else if is_quoted(chunk) {
        Class::Literal
    } else {
        return None;
    })
}

/// Tells which of ASCII's punctuation marks a text has.
fn signs(text: &str) -> impl Fn(u8) -> bool {
    let marks = text.bytes().filter(u8::is_ascii_punctuation).fold(0_u128, |all, it| all | 1 << it);
    move |sign| marks & 1 << sign != 0
}

/// Whether a text is one name, as most keys are, and so makes one token at most.
pub(super) fn is_one_name(text: &str) -> bool {
    text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
        && text.bytes().filter(|it| *it == b'_').count() <= MAX_UNDERSCORES
}

pub(super) fn core(chunk: &str) -> &str {
    chunk.trim_matches(|letter: char| !letter.is_alphanumeric())
}

fn is_quoted(chunk: &str) -> bool {
    let inner = chunk.trim_end_matches(['.', ',', ';', ')']).strip_prefix(['\'', '"']);
    inner.is_some_and(|it| it.len() > 1 && it.ends_with(['\'', '"']))
}

fn prefix(word: &str, letters: usize) -> &str {
    word.char_indices().nth(letters).and_then(|(end, _)| word.get(..end)).unwrap_or(word)
}

fn is_unspaced_script(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}')
}

fn is_hangul(letter: char) -> bool {
    matches!(letter, '\u{ac00}'..='\u{d7a3}')
}

/// FNV-1a, blind to ASCII case. The weights depend on it, so it must be the same on every platform.
pub(super) fn hash(word: &str) -> u64 {
    let step = |hash: u64, byte: u8| {
        (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0000_01b3)
    };
    word.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}
