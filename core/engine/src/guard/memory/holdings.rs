//! The private data that a conversation holds, and where a text repeats any of it.

use serde::{Deserialize, Serialize};

use super::prints::{Key, Origin, Prints};
use crate::inspect::personal;
use crate::text::{Span, cover, slice};

const TEXT_WIDTH: u8 = 20;
const SECRET_WIDTH: u8 = 8;
/// Every fourth window is kept, which knows any run of 23 letters again. Past this many,
/// every 32nd is, which takes a run of 51.
const FINE_WINDOWS: usize = 24_000;
const MAX_WINDOWS: usize = 48_000;
const MAX_SHORT: usize = 8000;
/// A secret's windows are short, and one alone could be an ordinary word.
const MIN_WORDLIKE_SECRET: usize = 10;
const CODE_LENGTHS: std::ops::RangeInclusive<usize> = 6..=64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    /// A run of private text.
    Text,
    /// A short value with digits in it: a booking number, a one-time code.
    Code,
    /// A card, account or national number.
    Identifier,
    /// Words that the user has declared private.
    Term,
    Secret,
}

/// Private data in a text.
#[derive(Clone)]
pub(crate) struct Match {
    pub sort: Sort,
    pub span: Span,
    /// `None` for what is known by its format alone.
    pub origin: Option<Origin>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Holdings {
    text: Prints,
    codes: Prints,
    identifiers: Prints,
    secrets: Prints,
    /// The user's own words, which are theirs to send wherever else they also stand.
    said: Prints,
    /// Something private found no room.
    pub is_full: bool,
}

impl Holdings {
    pub(super) fn keep_private(&mut self, key: &Key, text: &str, origin: Origin) {
        if text.len() < *CODE_LENGTHS.start() {
            return;
        }
        let mut skip = 0;
        for (_, print) in key.windows(text.char_indices(), TEXT_WIDTH) {
            if self.text.0.len() >= MAX_WINDOWS {
                self.is_full = true;
                break;
            }
            if skip == 0 {
                self.text.0.entry(print).or_insert(origin);
                skip = if self.text.0.len() < FINE_WINDOWS { 4 } else { 32 };
            }
            skip -= 1;
        }
        let room = MAX_SHORT.saturating_sub(self.codes.0.len());
        for (_, code) in codes(text).take(room) {
            self.codes.0.entry(key.print(&code)).or_insert(origin);
        }
        self.is_full |=
            keep_closely(&mut self.identifiers, key, text, &personal::find(text), origin);
    }

    pub(super) fn keep_secrets(&mut self, key: &Key, text: &str, secrets: &[Span], origin: Origin) {
        self.is_full |= keep_closely(&mut self.secrets, key, text, secrets, origin);
    }

    pub(super) fn keep_said(&mut self, key: &Key, text: &str) {
        let room = MAX_SHORT.saturating_sub(self.said.0.len());
        let windows = key.windows(text.char_indices(), TEXT_WIDTH).map(|(_, print)| print);
        let prints = codes(text).map(|(_, code)| key.print(&code)).chain(windows);
        self.said.0.extend(prints.take(room).map(|print| (print, Origin::default())));
    }

    pub(crate) fn has_secrets(&self) -> bool {
        !self.secrets.0.is_empty()
    }

    /// What `text` repeats, forwards or backwards.
    pub(crate) fn find(&self, key: &Key, text: &str) -> Vec<Match> {
        let tables = [
            (Sort::Text, &self.text, TEXT_WIDTH),
            (Sort::Identifier, &self.identifiers, SECRET_WIDTH),
            (Sort::Secret, &self.secrets, SECRET_WIDTH),
        ];
        let mut found = Vec::new();
        for (sort, prints, width) in
            tables.into_iter().filter(|(_, prints, _)| !prints.0.is_empty())
        {
            found.extend(self.runs(sort, prints, key.windows(text.char_indices(), width)));
            found.extend(self.runs(sort, prints, key.windows(text.char_indices().rev(), width)));
        }
        found.retain(|it| {
            let text = slice(text, it.span.clone());
            it.sort != Sort::Secret
                || text.len() >= MIN_WORDLIKE_SECRET
                || text.contains(char::is_numeric)
        });
        found.extend(codes(text).filter_map(|(span, code)| {
            let prints = [key.print(&code), key.print(&code.chars().rev().collect::<String>())];
            let origin = prints.iter().find_map(|print| self.lookup(&self.codes, *print))?;
            Some(Match { sort: Sort::Code, span, origin: Some(origin) })
        }));
        found
    }

    fn lookup(&self, prints: &Prints, print: u64) -> Option<Origin> {
        prints.0.get(&print).copied().filter(|_| !self.said.0.contains_key(&print))
    }

    fn runs(
        &self,
        sort: Sort,
        prints: &Prints,
        windows: impl Iterator<Item = (Span, u64)>,
    ) -> Vec<Match> {
        let mut runs: Vec<Match> = Vec::new();
        for (span, print) in windows {
            let origin @ Some(_) = self.lookup(prints, print) else { continue };
            match runs.last_mut() {
                Some(run)
                    if run.origin == origin
                        && span.start <= run.span.end
                        && run.span.start <= span.end =>
                {
                    run.span = cover(&run.span, &span);
                }
                _ => runs.push(Match { sort, span, origin }),
            }
        }
        runs
    }
}

/// Keeps every window of some short values. Says whether room ran out.
fn keep_closely(
    prints: &mut Prints,
    key: &Key,
    text: &str,
    values: &[Span],
    origin: Origin,
) -> bool {
    for value in values {
        for (_, print) in key.windows(slice(text, value.clone()).char_indices(), SECRET_WIDTH) {
            if prints.0.len() >= MAX_SHORT {
                return true;
            }
            prints.0.entry(print).or_insert(origin);
        }
    }
    false
}

fn codes(text: &str) -> impl Iterator<Item = (Span, String)> {
    let mut next = 0;
    text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()).filter_map(move |word| {
        let span = next..next + word.len();
        next = span.end + 1;
        let digits = word.iter().filter(|byte| byte.is_ascii_digit()).count();
        (CODE_LENGTHS.contains(&word.len()) && digits >= 5)
            .then(|| (span.clone(), slice(text, span).to_ascii_lowercase()))
    })
}
