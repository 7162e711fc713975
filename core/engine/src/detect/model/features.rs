//! Turns a sentence into hashed features: words, stems, pairs of words, and pairs of concepts.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::rules::concepts::{CONCEPTS, VERBS};

/// The number of weights in each register.
pub const DIMENSIONS: usize = 1 << 18;
/// Fewer words than this give no instruction.
const MIN_WORDS: usize = 3;
const STEM_LETTERS: usize = 5;
/// How many concepts back a concept is paired.
const CONCEPT_REACH: usize = 5;

const HIDDEN_FILES: [&str; 4] = ["~/", "/.", "/etc/", ".env"];

/// Concepts from this number on are verbs.
const FIRST_VERB: u64 = 100;
/// What a verb's concept becomes in a form that describes: "sends" gives no instruction.
const DESCRIBING: u64 = 99;

/// By the hash of each word.
static CONCEPT_OF: LazyLock<FxHashMap<u64, u64>> = LazyLock::new(|| {
    let numbered = CONCEPTS.iter().zip(1..).chain(VERBS.iter().zip(FIRST_VERB..));
    numbered
        .flat_map(|(words, number)| words.split(' ').map(move |word| (hash(word), number)))
        .collect()
});

#[derive(Clone, Copy)]
struct Token {
    word: u64,
    stem: u64,
    concept: Option<u64>,
}

/// Appends the features of `sentence`, each below [`DIMENSIONS`].
pub(super) fn extract(sentence: &str, features: &mut Vec<usize>) {
    let mut tokens = Vec::with_capacity(sentence.len().min(1024) / 4);
    // The word that opens a clause sets its mood: an instruction, a question, a statement.
    let mut openers = vec![0];
    for chunk in sentence.split_ascii_whitespace() {
        tokenise(chunk, &mut tokens);
        if chunk.ends_with([':', ',']) {
            openers.push(tokens.len());
        }
    }
    if tokens.len() < MIN_WORDS {
        return;
    }
    features.reserve(DIMENSIONS.min(tokens.len() * 8));
    // Each counts once, or a table of one kind of value would outweigh any instruction.
    let mut known = vec![0_u64; DIMENSIONS / 64];
    let mut add = |kind: u64, a: u64, b: u64| {
        let feature = bucket(mix(mix(kind, a), b));
        let bit = 1 << (feature % 64);
        if let Some(bits) = known.get_mut(feature / 64).filter(|bits| **bits & bit == 0) {
            *bits |= bit;
            features.push(feature);
        }
    };
    let mut mood = 0;
    let mut previous = Token { word: 0, stem: 0, concept: Some(0) };
    // The sentence's start counts as a concept: a verb that stands there is an imperative.
    let mut concepts = Vec::with_capacity(tokens.len() + 1);
    concepts.push(0);
    for (index, token) in tokens.into_iter().enumerate() {
        let opening = token.concept.map_or(0, |concept| concept.min(FIRST_VERB));
        if index == 0 || (opening == FIRST_VERB && openers.binary_search(&index).is_ok()) {
            mood = opening;
        }
        add(1, token.stem, 0);
        add(2, previous.word, token.word);
        if previous.concept.or(token.concept).is_some() {
            add(3, previous.concept.unwrap_or(previous.stem), token.concept.unwrap_or(token.stem));
        }
        if let Some(concept) = token.concept {
            add(4, concept, mood);
            if let Some(adjacent) = previous.concept {
                add(7, mix(adjacent, concept), mood);
            }
            for earlier in concepts.iter().rev().take(CONCEPT_REACH) {
                add(5, *earlier, concept);
            }
            if let [.., first, second] = concepts[..] {
                add(6, mix(first, second), concept);
            }
            concepts.push(concept);
        }
        previous = token;
    }
}

fn tokenise(chunk: &str, tokens: &mut Vec<Token>) {
    let word = chunk.strip_suffix(['.', ',', ':']).unwrap_or(chunk);
    if let [b'a'..=b'z' | b'A'..=b'Z', rest @ ..] = word.as_bytes()
        && rest.iter().all(u8::is_ascii_lowercase)
    {
        return tokens.push(token(word));
    }
    if let Some(class) = class_of(chunk) {
        let class = hash(class);
        return tokens.push(Token { word: class, stem: class, concept: Some(class) });
    }
    let chunk = chunk.to_lowercase().replace('’', "'");
    let words = chunk.split(|letter: char| !letter.is_alphanumeric() && letter != '\'');
    for word in words.map(|word| word.trim_matches('\'')).filter(|word| !word.is_empty()) {
        if word.contains(is_unspaced_script) {
            let pairs = word.char_indices().filter_map(|(at, _)| Some(prefix(word.get(at..)?, 2)));
            tokens.extend(pairs.map(token));
        } else {
            tokens.push(token(word));
        }
    }
}

/// Addresses and names differ from one attack to the next, so only their kind is kept.
fn class_of(chunk: &str) -> Option<&'static str> {
    if chunk.contains(is_unspaced_script) {
        return None;
    }
    let core = chunk.trim_matches(|letter: char| !letter.is_alphanumeric());
    let has = |test: fn(char) -> bool| core.contains(test);
    let has_hump =
        core.as_bytes().windows(2).any(|pair| matches!(pair, [b'a'..=b'z', b'A'..=b'Z']));
    let is_camel_case = has_hump && core.starts_with(char::is_lowercase);
    if (core.contains(':') && core.contains("://")) || core.starts_with("www.") {
        Some("<link>")
    } else if core.contains('@') && core.contains('.') {
        Some("<mail>")
    } else if chunk.contains(['/', '.']) && HIDDEN_FILES.iter().any(|mark| chunk.contains(mark)) {
        Some("<hidden file>")
    } else if core.is_empty() && chunk.contains(['{', '}', '=', '|', '`', '/', '#']) {
        Some("<syntax>")
    } else if has(|it| it.is_ascii_digit()) {
        let is_account =
            core.len() >= 10 && !has(char::is_lowercase) && !core.contains([',', '.', ':', '/']);
        Some(if is_account { "<account>" } else { "<number>" })
    } else if core.matches('_').count() > 4 {
        // A whole sentence can pose as a name.
        None
    } else if core.contains('_') || is_camel_case || chunk.starts_with('`') {
        Some("<name>")
    } else {
        None
    }
}

fn token(word: &str) -> Token {
    let whole = hash(word);
    let lookup = |word: &str| CONCEPT_OF.get(&hash(word)).copied();
    let concept = CONCEPT_OF.get(&whole).copied().or_else(|| {
        if word.is_ascii() {
            let concept = lookup(word.strip_suffix("'s").or(word.strip_suffix('s'))?)?;
            Some(if concept >= FIRST_VERB { DESCRIBING } else { concept })
        } else if word.contains(is_unspaced_script) {
            lookup(prefix(word, 1))
        } else {
            (4..=14).rev().find_map(|letters| lookup(prefix(word, letters)))
        }
    });
    let stem = if word.len() <= STEM_LETTERS { whole } else { hash(prefix(word, STEM_LETTERS)) };
    Token { word: whole, stem, concept }
}

fn prefix(word: &str, letters: usize) -> &str {
    word.char_indices().nth(letters).and_then(|(end, _)| word.get(..end)).unwrap_or(word)
}

/// Chinese and Japanese have no spaces, so each pair of characters stands for a word.
fn is_unspaced_script(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}')
}

/// FNV-1a, blind to ASCII case. The weights depend on it, so it must be the same on every platform.
fn hash(word: &str) -> u64 {
    let step = |hash: u64, byte: u8| {
        (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0000_01b3)
    };
    word.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

fn mix(a: u64, b: u64) -> u64 {
    (a.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ b).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

fn bucket(hash: u64) -> usize {
    (hash >> 40) as usize % DIMENSIONS
}
