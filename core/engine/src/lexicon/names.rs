//! People's names, reduced to a form that survives inflection and transliteration.

use super::language::{CHINESE, JAPANESE, LATIN, RUSSIAN};
use super::token::is_ideograph;
use crate::text::words;

const MIN_LETTERS: usize = 2;
const MAX_WORDS: usize = 5;
/// A name in a script without blanks has up to this many characters.
const MAX_IDEOGRAPHS: usize = 4;
/// Spellings on which transliterations disagree.
const SOUNDS: [(&str, &str); 14] = [
    ("kh", "h"),
    ("ph", "f"),
    ("ck", "k"),
    ("ch", "č"),
    ("c", "k"),
    ("x", "ks"),
    ("w", "v"),
    ("y", "i"),
    ("j", "i"),
    ("ie", "e"),
    ("ue", "u"),
    ("oe", "o"),
    ("ae", "a"),
    ("ou", "o"),
];

/// The forms of a name that a record or an address spells out, such as `Olga Smirnova`.
pub(crate) fn of_person(name: &str) -> Vec<String> {
    let mut parts = words(name);
    parts.retain(|part| part.contains(char::is_alphabetic));
    parts.truncate(MAX_WORDS);
    let mut forms: Vec<_> = parts.iter().map(|part| form(part)).collect();
    if let [given, family, ..] = parts.as_slice() {
        forms.extend([form(&format!("{given}{family}")), form(&format!("{family}{given}"))]);
    }
    // The family name comes first, with nothing to set it off.
    for part in parts.iter().filter(|part| part.starts_with(is_ideograph)) {
        forms.push(form(&part.chars().take(2).collect::<String>()));
        forms.extend(readings(part));
    }
    forms.retain(|form| form.len() >= MIN_LETTERS);
    forms
}

/// The forms of the names that a word in the user's sentence could be.
pub(crate) fn in_sentence(word: &str) -> Vec<String> {
    let word = word.to_lowercase();
    let mut forms = vec![form(&word)];
    if word.starts_with(is_ideograph) {
        let letters: Vec<_> = word.chars().collect();
        let runs = (2..=MAX_IDEOGRAPHS).flat_map(|length| letters.windows(length));
        forms.extend(runs.map(|run| form(&run.iter().collect::<String>())));
        forms.extend(readings(&word));
    } else if word.starts_with(|letter| letter >= '\u{400}') {
        let bare = RUSSIAN.endings.iter().filter_map(|ending| word.strip_suffix(ending));
        forms.extend(bare.map(form));
    } else {
        // A genitive, in German.
        forms.extend(word.strip_suffix('s').map(form));
    }
    forms.retain(|form| form.len() >= MIN_LETTERS);
    forms
}

fn readings(word: &str) -> impl Iterator<Item = String> {
    let ends = word.char_indices().skip(1).take(2).map(|(at, letter)| at + letter.len_utf8());
    ends.filter_map(|end| JAPANESE.readings.get(word.get(..end)?)).map(|latin| form(latin))
}

/// A letter that no language spells out stays as it is.
fn romanise(word: &str) -> String {
    if word.bytes().all(|it| it.is_ascii_alphabetic()) {
        return word.to_owned();
    }
    let spell = |letter: &str| match letter.chars().next()? {
        ..'\u{80}' => None,
        ..'\u{400}' => LATIN.iter().find_map(|language| language.readings.get(letter)),
        ..'\u{3041}' => RUSSIAN.readings.get(letter),
        ..'\u{3400}' => JAPANESE.readings.get(letter),
        _ => CHINESE.readings.get(letter),
    };
    let letters = word.split_inclusive(|_| true).filter(|it| it.starts_with(char::is_alphabetic));
    letters.map(|letter| spell(letter).copied().unwrap_or(letter)).collect()
}

/// In Latin letters, without doubled letters and without the vowels that cases change.
fn form(word: &str) -> String {
    let mut sounded = romanise(word);
    for (spelling, sound) in SOUNDS {
        if sounded.as_bytes().windows(spelling.len()).any(|it| it.iter().eq(spelling.as_bytes())) {
            sounded = sounded.replace(spelling, sound);
        }
    }
    let mut last = None;
    sounded.retain(|letter| last.replace(letter) != Some(letter));
    while sounded.ends_with(['a', 'e', 'i', 'o', 'u']) && sounded.chars().nth(3).is_some() {
        sounded.pop();
    }
    sounded
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fits(word: &str, name: &str) -> bool {
        in_sentence(word).iter().any(|form| of_person(name).contains(form))
    }

    #[test]
    fn a_name_is_known_in_any_case_and_script() {
        let pairs = [
            ("Ольге", "Olga Smirnova"),
            ("Смирновой", "olga.smirnova"),
            ("Дмитрием", "Dmitry K"),
            ("Алексею", "alexey"),
            ("Михаилу", "Михаил Орлов"),
            ("Müller", "j.mueller"),
            ("José", "Jose Ruiz"),
            ("王伟", "Wei Wang"),
            ("田中", "田中太郎"),
            ("田中", "Yui Tanaka"),
        ];
        for (word, name) in pairs {
            assert!(fits(word, name), "{word} {name}");
            assert!(!fits(word, "Oleg Smith"), "{word}");
        }
    }
}
