//! The languages, each loaded when a text first needs it.

use std::sync::LazyLock;

use super::concept::Concept;
use super::table::Table;

pub(super) type Language = LazyLock<Table<Concept>>;

macro_rules! language {
    ($code:literal) => {
        LazyLock::new(|| {
            Table::load(include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/languages/",
                $code,
                ".yaml"
            )))
        })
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
pub(super) fn latin<'w>(words: &(impl Iterator<Item = &'w str> + Clone)) -> &'static Language {
    let known = |language: &Language| words.clone().filter(|it| language.get(it).is_some()).count();
    let in_english = known(&ENGLISH);
    if in_english * 2 > words.clone().count() || words.clone().nth(1).is_none() {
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
    fn every_file_loads_and_has_only_known_keys() {
        for language in [&ENGLISH, &RUSSIAN, &CHINESE, &JAPANESE].into_iter().chain(&LATIN) {
            assert_eq!(language.unknown, Vec::<String>::new());
        }
        assert_eq!(crate::lexicon::field::FIELDS.unknown, Vec::<String>::new());
    }
}
