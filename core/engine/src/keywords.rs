//! Finds any of many literal words in one pass over a text.

use daachorse::{DoubleArrayAhoCorasick, DoubleArrayAhoCorasickBuilder};

use crate::text::Span;

pub(crate) struct Keywords(Option<DoubleArrayAhoCorasick<usize>>);

impl Keywords {
    /// Each word comes with the number that is reported for it.
    pub(crate) fn new(words: Vec<(&str, usize)>) -> Self {
        Self(DoubleArrayAhoCorasickBuilder::new().build_with_values(words).ok())
    }

    /// Every occurrence, overlapping ones too, in the order in which they end.
    pub(crate) fn find(&self, text: &str) -> impl Iterator<Item = (Span, usize)> {
        let mut found = self.0.as_ref().map(|it| it.find_overlapping_iter(text));
        std::iter::from_fn(move || {
            found.as_mut()?.next().map(|it| (it.start()..it.end(), it.value()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_reported_for_each_of_its_owners_and_inside_a_longer_one() {
        let keywords = Keywords::new(vec![("pass", 0), ("password", 1), ("pass", 2), ("word", 3)]);
        let mut found: Vec<_> = keywords.find("a password").collect();
        found.sort_by_cached_key(|(_, number)| *number);
        assert_eq!(found, [(2..6, 0), (2..10, 1), (2..6, 2), (6..10, 3)]);
    }
}
