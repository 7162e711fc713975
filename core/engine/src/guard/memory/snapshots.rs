//! The fields of records that were read, so that an update can be shown as before and after.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::prints::Key;
use super::record;
use crate::guard::traits::Traits;
use crate::inspect::passage::excerpt;
use crate::inspect::{addresses, secrets};
use crate::rules::vocabulary::ID_FIELDS;
use crate::text::words;

const MAX_RECORDS: usize = 60;
const MAX_FIELDS: usize = 30;

/// Values by key. Keys are in lower case and run together, so that any case style finds them.
pub(crate) type Snapshot = BTreeMap<String, String>;

/// The newest first, each with the fingerprint of its id.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Snapshots(VecDeque<(u64, Snapshot)>);

impl Snapshots {
    pub(super) fn get(&self, key: &Key, id: &str) -> Option<&Snapshot> {
        self.0.iter().find(|(known, _)| *known == key.print(id)).map(|(_, fields)| fields)
    }

    pub(super) fn add(&mut self, key: &Key, result: &Value, traits: Traits) {
        let mut records: BTreeMap<u16, (Option<u64>, Snapshot)> = BTreeMap::new();
        record::walk(result, traits, &mut |cell| {
            if usize::from(cell.record) > MAX_RECORDS
                || cell.key.is_empty()
                || !secrets::in_field(cell.key, cell.text).is_empty()
            {
                return;
            }
            let (id, fields) = records.entry(cell.record).or_default();
            let name = words(cell.key);
            if name == ["id"]
                || (id.is_none() && name.last().is_some_and(|word| ID_FIELDS.has_exactly(word)))
            {
                *id = id
                    .filter(|_| fields.contains_key("id"))
                    .or(Some(key.print(&addresses::normalise(cell.text))));
            }
            if fields.len() < MAX_FIELDS {
                fields.entry(excerpt(&name.concat())).or_insert_with(|| excerpt(cell.text));
            }
        });
        for (id, fields) in records.into_values() {
            if let Some(id) = id {
                self.0.push_front((id, fields.clone()));
            }
        }
        self.0.truncate(MAX_RECORDS);
    }
}
