//! The fields of records that were read, so that an update can be shown as before and after.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::fingerprint::HashKey;
use crate::detect::{excerpt, secrets};
use crate::document::{Record, addresses};
use crate::lexicon::Field;
use crate::recent::Recent;
use crate::text::words;

pub(super) const MAX_RECORDS: usize = 60;
const MAX_FIELDS: usize = 30;

/// Values by key. Keys are in lower case and run together, so that any case style finds them.
pub(crate) type Snapshot = BTreeMap<String, String>;

/// By the fingerprint of the id.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Snapshots(Recent<u64, Snapshot, MAX_RECORDS>);

impl Snapshots {
    pub(super) fn get(&self, key: &HashKey, id: &str) -> Option<&Snapshot> {
        self.0.get(&key.hash(id))
    }

    pub(super) fn add(&mut self, key: &HashKey, record: &Record) {
        let (mut id, mut fields) = (None, Snapshot::new());
        for cell in record.cells.iter().take(4 * MAX_FIELDS) {
            if cell.name.is_empty() || !secrets::in_field(&cell.name, &cell.text).is_empty() {
                continue;
            }
            let name = words(&cell.name);
            if (name == ["id"] && !fields.contains_key("id"))
                || (id.is_none() && cell.key.is(Field::ID))
            {
                id = Some(key.hash(&addresses::normalise(&cell.text)));
            }
            if fields.len() < MAX_FIELDS {
                fields.entry(excerpt(&name.concat())).or_insert_with(|| excerpt(&cell.text));
            }
        }
        if let Some(id) = id {
            self.0.insert(id, fields);
        }
    }
}
