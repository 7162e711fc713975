//! One data file's words, ready for look-up.

use std::borrow::Cow;

use bitflags::Flags;
use rustc_hash::FxHashMap;

/// What parts the words of a phrase.
const JOINERS: [char; 4] = ['_', '-', '\'', '’'];
/// In bytes.
const MIN_STEM: usize = 3;

/// A phrase's words are joined by blanks.
type Map<V> = FxHashMap<Cow<'static, str>, V>;

#[derive(Default)]
pub(super) struct Table<F> {
    entries: Map<F>,
    stems: Map<F>,
    /// By their first bytes, the length of the longest stem. Few words open like any.
    longest_stems: FxHashMap<[u8; MIN_STEM], usize>,
    /// For each word that opens a phrase, the most words that such a phrase has.
    phrases: FxHashMap<&'static str, usize>,
    pub endings: Vec<&'static str>,
    /// The Latin forms of letters, and of names that are not read letter by letter.
    pub readings: FxHashMap<&'static str, &'static str>,
    /// Keys that mean nothing, for the tests to report.
    pub unknown: Vec<&'static str>,
}

impl<F: Flags + Copy + Default> Table<F> {
    /// `lists` are the file's keys, each with its words.
    pub(super) fn new(lists: &[(&'static str, &'static str)]) -> Self {
        let mut table = Self::default();
        for &(key, list) in lists {
            let list = list.split_whitespace();
            let pairs = list.clone().filter_map(|pair| pair.split_once('='));
            match (key, F::from_name(&key.replace('-', "_").to_uppercase())) {
                (_, Some(flag)) => list.for_each(|entry| table.add(entry, flag)),
                ("endings", _) => table.endings = list.collect(),
                ("readings", _) => table.readings.extend(pairs),
                ("letters", _) => table.readings.extend(pairs.flat_map(|(letters, latin)| {
                    letters.split_inclusive(|_| true).map(move |letter| (letter, latin))
                })),
                _ => table.unknown.push(key),
            }
        }
        table
    }

    fn add(&mut self, entry: &'static str, flag: F) {
        let stem = entry.strip_suffix('*');
        let mut word = Cow::Borrowed(stem.unwrap_or(entry));
        if word.contains(JOINERS) {
            let words: Vec<_> =
                stem.unwrap_or(entry).split(JOINERS).filter(|it| !it.is_empty()).collect();
            if let [first, _, ..] = words[..] {
                let longest = self.phrases.entry(first).or_default();
                *longest = words.len().max(*longest);
            }
            word = words.join(" ").into();
        }
        if let Some(opening) = stem.and(word.as_bytes().first_chunk()) {
            let longest = self.longest_stems.entry(*opening).or_default();
            *longest = word.len().max(*longest);
        }
        let map = if stem.is_some() { &mut self.stems } else { &mut self.entries };
        map.entry(word).or_default().insert(flag);
    }

    /// The meanings of a word or phrase in lower case: those of its entry, else of its longest stem.
    pub(super) fn get(&self, word: &str) -> Option<F> {
        self.exactly(word).or_else(|| {
            let longest = *self.longest_stems.get(word.as_bytes().first_chunk()?)?;
            let mut ends = (MIN_STEM..=longest.min(word.len())).rev();
            ends.find_map(|end| self.stems.get(word.get(..end)?)).copied()
        })
    }

    pub(super) fn exactly(&self, word: &str) -> Option<F> {
        self.entries.get(word).copied()
    }

    /// The meanings of a word once an ending is taken off.
    pub(super) fn inflected(&self, word: &str) -> Option<F> {
        let endings =
            self.endings.iter().filter(|it| it.as_bytes().last() == word.as_bytes().last());
        let bare = endings.filter_map(|ending| word.strip_suffix(ending));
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

    pub(super) fn opens_phrase(&self, word: &str) -> bool {
        self.phrases.contains_key(word)
    }

    /// The longest phrase that `words` open with: its length and its meanings.
    pub(super) fn phrase<'w>(
        &self,
        mut words: impl Iterator<Item = &'w str>,
    ) -> Option<(usize, F)> {
        let first = words.next()?;
        let longest = *self.phrases.get(first)?;
        let mut phrase = String::with_capacity(64) + first;
        let longer = words.zip(2..=longest).filter_map(|(word, length)| {
            phrase.extend([" ", word]);
            Some((length, self.exactly(&phrase).or_else(|| self.inflected(&phrase))?))
        });
        longer.last()
    }
}
