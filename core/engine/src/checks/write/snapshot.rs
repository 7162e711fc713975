//! What is known of one record.

use serde::{Deserialize, Serialize};

use super::identity::{Id, Scope};
use super::value::FieldValue;
use crate::document::key_name;
use crate::profiles::update::singular;
use crate::taint::HashKey;
use crate::text::words;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Snapshot {
    pub ids: Vec<Id>,
    pub scope: Scope,
    /// The newest first.
    pub fields: Vec<(FieldName, FieldValue)>,
}

/// Fingerprints of a key in any case style, and of what it shares with its other names.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct FieldName(u32, u32);

impl FieldName {
    pub(super) fn is_alias_of(self, other: Self) -> bool {
        self.1 == other.1
    }

    /// `parentId` is read back as `parent`, and `state` as `status`.
    pub(super) fn new(key: &HashKey, name: &str) -> Self {
        let words = words(key_name(name));
        let is_stem =
            |word: &&String| words.len() == 1 || !["new", "id", "ids"].contains(&word.as_str());
        let stem: String = words.iter().filter(is_stem).map(|it| singular(it)).collect();
        Self(key.short_hash(&words.concat()), key.short_hash(&stem.replace("status", "state")))
    }
}

impl Snapshot {
    pub(super) fn get(&self, name: FieldName) -> Option<&FieldValue> {
        let find = |fits: &dyn Fn(FieldName) -> bool| self.fields.iter().find(|it| fits(it.0));
        find(&|it| it.0 == name.0)
            .or_else(|| find(&|it| it.is_alias_of(name)))
            .map(|(_, value)| value)
    }
}
