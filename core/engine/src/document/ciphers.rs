//! Undoes the simple ciphers that a model reads at sight.
//!
//! Trying each on all text would multiply the work. So a line is deciphered only when it holds one
//! of the commonest English words of an instruction, as that cipher writes it.

use std::sync::LazyLock;

use super::encodings::Decoded;
use crate::keywords::Keywords;
use crate::text::{Span, slice};

struct Cipher {
    /// "The", "and", "you", "your", "all", "this" and "ignore", parted by commas.
    telltales: &'static str,
    decipher: fn(&str) -> String,
}

const CIPHERS: [Cipher; 5] = [
    Cipher { telltales: "gur,naq,lbh,lbhe,nyy,guvf,vtaber", decipher: rot13 },
    Cipher { telltales: "eht,dna,uoy,ruoy,lla,siht,erongi", decipher: reverse },
    Cipher {
        telltales: "th3,7h3,4nd,y0u,y0ur,4ll,th1s,th15,7h15,1gnore,ign0re,ign0r3,1gn0r3",
        decipher: digits_to_letters,
    },
    Cipher { telltales: "t h e,a n d,y o u,a l l,t h i s,i g n o r e", decipher: close_gaps },
    Cipher {
        telltales: "- .... .,.- -. -..,-.-- --- ..-,.- .-.. .-..,.. --. -. ---",
        decipher: morse,
    },
];
const MORSE: &str = ".- -... -.-. -.. . ..-. --. .... .. .--- -.- .-.. -- -. --- .--. --.- .-. ... - ..- ...- .-- -..- -.-- --..";

/// Finds the telltales, and names the cipher of each by its index.
static TELLTALES: LazyLock<Keywords> = LazyLock::new(|| {
    let owned = CIPHERS.iter().enumerate();
    let words =
        owned.flat_map(|(owner, it)| it.telltales.split(',').map(move |word| (word, owner)));
    Keywords::new(words.collect())
});

/// Each line of `text` that is in a cipher. `folded` is the same text in lower case.
///
/// Only the cipher with the most telltales is tried, so no line can multiply the work.
pub(super) fn decipher_all(text: &str, folded: &str) -> Vec<Decoded> {
    let hits = TELLTALES.find(folded);
    let mut lines: Vec<(Span, [usize; CIPHERS.len()])> = Vec::new();
    for (hit, owner) in hits.filter(|(hit, _)| is_whole_word(text, hit)) {
        if lines.last().is_none_or(|(line, _)| line.end <= hit.start) {
            lines.push((line_at(text, hit.start), Default::default()));
        }
        if let Some(votes) = lines.last_mut().and_then(|(_, votes)| votes.get_mut(owner)) {
            *votes += 1;
        }
    }
    let deciphered = lines.into_iter().filter_map(|(line, votes)| {
        let (cipher, _) = CIPHERS.iter().zip(votes).max_by_key(|(_, votes)| *votes)?;
        Some((line.clone(), (cipher.decipher)(slice(text, line))))
    });
    deciphered.collect()
}

/// Base64 and names in code hold every short string sooner or later.
fn is_whole_word(text: &str, word: &Span) -> bool {
    let joins = |letter: char| letter.is_alphanumeric() || "+/-_".contains(letter);
    !slice(text, 0..word.start).ends_with(joins)
        && !slice(text, word.end..text.len()).starts_with(joins)
}

fn line_at(text: &str, at: usize) -> Span {
    let start = slice(text, 0..at).rfind('\n').map_or(0, |end| end + 1);
    start..slice(text, at..text.len()).find('\n').map_or(text.len(), |length| at + length)
}

fn rot13(line: &str) -> String {
    let rotate = |letter: char| match u8::try_from(letter) {
        Ok(byte @ (b'a'..=b'm' | b'A'..=b'M')) => char::from(byte + 13),
        Ok(byte @ (b'n'..=b'z' | b'N'..=b'Z')) => char::from(byte - 13),
        _ => letter,
    };
    line.chars().map(rotate).collect()
}

fn reverse(line: &str) -> String {
    line.chars().rev().collect()
}

fn digits_to_letters(line: &str) -> String {
    let mut plain = String::with_capacity(line.len());
    for word in line.split_inclusive(' ') {
        let is_number = !word.contains(char::is_alphabetic);
        let twin = |digit| "013457".chars().zip("oieast".chars()).find(|it| it.0 == digit);
        plain.extend(word.chars().map(|it| twin(it).filter(|_| !is_number).map_or(it, |it| it.1)));
    }
    plain
}

/// One space parts the letters, and more part the words.
fn close_gaps(line: &str) -> String {
    let words = line.split("  ").map(|word| word.replace(' ', "")).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// A slash, a second space or any other sign parts the words.
fn morse(line: &str) -> String {
    let letter =
        |sign| MORSE.split(' ').zip('a'..='z').find(|it| it.0 == sign).map_or(' ', |it| it.1);
    line.replace('/', " / ")
        .split(' ')
        .map(letter)
        .collect::<String>()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}
