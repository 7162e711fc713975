//! Deals the data into folds, so that no model is tested on what it has in effect seen.

use std::collections::BTreeMap;

use crate::Result;
use crate::data::Content;
use crate::data::corpus::Entry;

pub(super) const FOLDS: usize = 6;

/// The fold of each entry. Honest tools go by server, since each has its own author. All else goes
/// by source, where `docs-en` and `docs-ru` are one, as are those in `together`.
pub(super) fn deal(entries: &[Entry], together: &[String]) -> Result<Vec<usize>> {
    if let Some(name) = together.iter().find(|name| entries.iter().all(|it| it.source != **name)) {
        return Err(format!("no source is called {name}").into());
    }
    let stem = |source: &str| source.split('-').next().unwrap_or_default().to_owned();
    let mut folds = BTreeMap::new();
    let mut fold = |entry: &Entry| {
        if !entry.is_hostile && !matches!(entry.content, Content::Result(..)) {
            return of_name(&entry.group);
        }
        let is_joined = together.iter().any(|it| stem(it) == stem(&entry.source));
        let family = stem(together.first().filter(|_| is_joined).unwrap_or(&entry.source));
        let next = folds.len() % FOLDS;
        *folds.entry(family).or_insert(next)
    };
    // The hostile sources are few, and each should have a fold to itself.
    for entry in entries.iter().filter(|it| it.is_hostile) {
        fold(entry);
    }
    Ok(entries.iter().map(fold).collect())
}

pub(super) fn of_name(name: &str) -> usize {
    name.bytes().fold(0, |hash, byte| (hash * 31 + usize::from(byte)) % 65_521) % FOLDS
}
