//! Whether two calls speak of the same record. Issue 7 is not comment 7, nor another project's issue 7.

use serde::{Deserialize, Serialize};

use crate::profiles::update::{Locator, Name, singular};
use crate::rules::vocabulary as known;
use crate::taint::HashKey;
use crate::text::words;

const MIN_UNIQUE: usize = 6;
const UUID: usize = 36;
const MAX_CONTAINERS: usize = 12;

/// The fingerprint of an id.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Id {
    print: u64,
    /// Whether no other kind of record, and no other container, is likely to have it too.
    pub is_unique: bool,
}

/// Where a call looks for its records, in fingerprints.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Scope {
    server: u32,
    /// The nouns that may say what kind of record it is.
    kinds: Vec<u32>,
    /// Each key with its value.
    containers: Vec<(u32, u32)>,
}

impl Id {
    pub(super) fn new(key: &HashKey, Locator { key: name, value }: &Locator) -> Self {
        let value = value.trim().trim_start_matches('#');
        let digits = value.bytes().filter(u8::is_ascii_digit).count();
        let spelling = match words(name).last().map(String::as_str) {
            // A record can have a number within its project beside its id.
            Some(series @ ("number" | "iid")) if digits == value.len() => {
                format!("{series} {value}")
            }
            Some("path") => value.to_owned(),
            _ if value.len() == UUID => value.replace('-', "").to_lowercase(),
            _ => value.to_lowercase(),
        };
        let is_unique = value.len() >= MIN_UNIQUE
            && (1..value.len()).contains(&digits)
            && !value.contains(['/', '.']);
        Self { print: key.hash(&spelling), is_unique }
    }
}

impl Scope {
    /// `id` is the key by which the call names its record, if it names one.
    pub(super) fn new(
        key: &HashKey,
        server: &str,
        name: &Name,
        id: Option<&str>,
        containers: &[Locator],
    ) -> Self {
        let by_id = id.and_then(|id| {
            words(id)
                .iter()
                .rfind(|it| !known::ID_FIELDS.has(it) && *it != "or")
                .map(|it| singular(it))
        });
        let kinds =
            by_id.iter().map(String::as_str).chain([name.kind()]).filter(|it| !it.is_empty());
        let containers = containers.iter().take(MAX_CONTAINERS).map(|it| {
            (key.short_hash(&words(&it.key).concat()), key.short_hash(&it.value.to_lowercase()))
        });
        Self {
            server: key.short_hash(server),
            kinds: kinds.map(|it| key.short_hash(it)).collect(),
            containers: containers.collect(),
        }
    }

    pub(super) fn shares_server(&self, other: &Self) -> bool {
        self.server == other.server
    }

    /// Whether `id` here means the record that it meant in `earlier`.
    pub(super) fn is_within(&self, earlier: &Self, id: Id) -> bool {
        let has_same_kind = self.kinds.iter().any(|it| earlier.kinds.contains(it));
        let was_unsaid = |key: u32| id.is_unique && earlier.containers.iter().all(|it| it.0 != key);
        self.shares_server(earlier)
            && (id.is_unique || has_same_kind)
            && self.containers.iter().all(|it| earlier.containers.contains(it) || was_unsaid(it.0))
    }

    /// What groups a record's changes in the log. Without the key, which never reaches the disk, it
    /// says nothing of the record.
    pub(super) fn name_of(&self, key: &HashKey, id: Id) -> String {
        let mut place = self.containers.clone();
        place.sort_unstable();
        let place = (!id.is_unique).then_some((self.kinds.first(), place));
        format!("{:016x}", key.hash(&format!("{} {} {place:?}", self.server, id.print)))
    }
}
