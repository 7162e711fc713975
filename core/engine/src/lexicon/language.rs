//! The languages, each loaded when a text first needs it.

use std::sync::LazyLock;

use super::concept::Concept;
use super::table::Table;

pub(super) type Language = LazyLock<Table<Concept>>;

macro_rules! language {
    ($code:literal) => {
        LazyLock::new(|| Table::new(&include!(concat!(env!("OUT_DIR"), "/", $code, ".rs"))))
    };
}

pub(super) static ENGLISH: Language = language!("en");
pub(super) static RUSSIAN: Language = language!("ru");
pub(super) static CHINESE: Language = language!("zh");
pub(super) static JAPANESE: Language = language!("ja");
// `LATIN`: every other file in `languages/`, all of which are written in Latin letters.
include!(concat!(env!("OUT_DIR"), "/latin.rs"));

/// The language in Latin letters that knows most of `words`. Short words mean different things
/// in each, so their tables cannot be merged.
pub(super) fn latin(words: &[&str]) -> &'static Language {
    if words.len() < 2 {
        return &ENGLISH;
    }
    let known =
        |language: &Table<Concept>| words.iter().filter(|it| language.get(it).is_some()).count();
    let in_english = known(&ENGLISH);
    if in_english * 2 > words.len() {
        return &ENGLISH;
    }
    let others = LATIN.iter().map(|language| (known(language), language));
    let best = others.max_by_key(|(count, _)| *count).filter(|(count, _)| *count > in_english);
    best.map_or(&ENGLISH, |(_, language)| language)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_has_only_known_keys() {
        for language in [&ENGLISH, &RUSSIAN, &CHINESE, &JAPANESE].into_iter().chain(&LATIN) {
            assert_eq!(language.unknown, [""; 0]);
        }
        assert_eq!(crate::lexicon::field::FIELDS.unknown, [""; 0]);
    }
}
