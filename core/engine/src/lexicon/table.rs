//! One data file's words, ready for look-up.

use bitflags::Flags;
use rustc_hash::FxHashMap;

use crate::text::slice;
use crate::yaml;

/// What parts the words of a phrase.
const JOINERS: [char; 4] = ['_', '-', '\'', '’'];
const MIN_STEM: usize = 3;
const MAX_STEM: usize = 64;

pub(super) struct Table<F> {
    /// A phrase's words are joined by blanks.
    entries: FxHashMap<String, F>,
    stems: FxHashMap<String, F>,
    /// For each word that opens a phrase, the most words that such a phrase has.
    phrases: FxHashMap<String, usize>,
    pub endings: Vec<String>,
    /// The Latin forms of letters, and of names that are not read letter by letter.
    pub readings: FxHashMap<String, String>,
    /// Keys that mean nothing, for the tests to report.
    #[cfg_attr(not(test), expect(dead_code, reason = "read by the tests"))]
    pub unknown: Vec<String>,
}

impl<F: Flags + Copy> Table<F> {
    pub(super) fn load(source: &str) -> Self {
        let (mut entries, mut stems, mut phrases) = Default::default();
        let (mut endings, mut readings, mut unknown) =
            (Vec::new(), FxHashMap::default(), Vec::new());
        let file = yaml::load(source).unwrap_or_default();
        for (key, list) in file.as_object().into_iter().flatten() {
            let list = list.as_str().unwrap_or_default().split_whitespace();
            match (key.as_str(), F::from_name(&key.replace('-', "_").to_uppercase())) {
                (_, Some(flag)) => {
                    list.for_each(|it| add(it, flag, &mut entries, &mut stems, &mut phrases));
                }
                ("endings", _) => endings = list.map(str::to_owned).collect(),
                ("readings", _) => {
                    let pairs = list.filter_map(|pair| pair.split_once('='));
                    readings.extend(pairs.map(|(name, latin)| (name.into(), latin.into())));
                }
                ("letters", _) => {
                    for (letters, latin) in list.filter_map(|pair| pair.split_once('=')) {
                        readings.extend(letters.chars().map(|it| (it.into(), latin.into())));
                    }
                }
                _ => unknown.push(key.clone()),
            }
        }
        Self { entries, stems, phrases, endings, readings, unknown }
    }

    /// The meanings of a word or phrase in lower case: those of its entry, else of its longest stem.
    pub(super) fn get(&self, word: &str) -> Option<F> {
        let stem = || {
            let ends = slice(word, 0..word.len().min(MAX_STEM))
                .char_indices()
                .rev()
                .map(|(at, letter)| at + letter.len_utf8());
            ends.take_while(|end| *end >= MIN_STEM && !self.stems.is_empty())
                .find_map(|end| self.stems.get(word.get(..end)?))
        };
        self.entries.get(word).or_else(stem).copied()
    }

    pub(super) fn exactly(&self, word: &str) -> Option<F> {
        self.entries.get(word).copied()
    }

    /// The meanings of a word once an ending is taken off.
    pub(super) fn inflected(&self, word: &str) -> Option<F> {
        let bare = self.endings.iter().filter_map(|ending| word.strip_suffix(ending.as_str()));
        let in_y = || self.exactly(&format!("{}y", word.strip_suffix("ies")?));
        // "Running", "dropped"
        let undoubled = |bare: &str| {
            let single =
                bare.get(..bare.len() - 1).filter(|it| it.bytes().last() == bare.bytes().last());
            self.exactly(single?)
        };
        bare.filter(|it| it.len() > 1)
            .find_map(|it| self.exactly(it).or_else(|| undoubled(it)))
            .or_else(in_y)
    }

    /// The longest phrase that `words` open with: its length and its meanings.
    pub(super) fn phrase<'w>(&self, words: impl Iterator<Item = &'w str>) -> Option<(usize, F)> {
        let mut words = words.peekable();
        let longest = *self.phrases.get(*words.peek()?)?;
        let words: Vec<_> = words.take(longest).collect();
        (2..=words.len()).rev().find_map(|length| {
            let phrase = words.get(..length)?.join(" ");
            Some((length, self.exactly(&phrase).or_else(|| self.inflected(&phrase))?))
        })
    }
}

fn add<F: Flags + Copy>(
    entry: &str,
    flag: F,
    entries: &mut FxHashMap<String, F>,
    stems: &mut FxHashMap<String, F>,
    phrases: &mut FxHashMap<String, usize>,
) {
    let (word, map) = entry.strip_suffix('*').map_or((entry, entries), |stem| (stem, stems));
    let words: Vec<_> = word.split(JOINERS).filter(|it| !it.is_empty()).collect();
    if let [first, _, ..] = words[..] {
        let longest = phrases.entry(first.to_owned()).or_default();
        *longest = words.len().max(*longest);
    }
    map.entry(words.join(" ")).or_insert(F::empty()).insert(flag);
}
