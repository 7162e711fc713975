//! The last value that was read or written in each field of a tab's latest records.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::identity::{Id, Scope};
use super::outlook::{Claim, Outlook, Shows};
use super::sightings::{self, MAX_RECORDS, Sighting};
use super::snapshot::{FieldName, Snapshot};
use super::value::FieldValue;
use crate::document::{Document, Failure, key_name};
use crate::finding::Comparison;
use crate::taint::HashKey;

const MAX_SNAPSHOTS: usize = 2 * MAX_RECORDS;
const MAX_FIELDS: usize = 40;
/// The leaves that are kept of one record.
const MAX_WEIGHT: usize = 160;
/// Under this name a file's text is kept.
const CONTENT: &str = "content";

/// The newest first.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Snapshots(VecDeque<Snapshot>);

impl Snapshots {
    pub(super) fn get(&self, scope: &Scope, id: Id) -> Option<&Snapshot> {
        self.0.iter().find(|it| it.ids.contains(&id) && scope.is_within(&it.scope, id))
    }

    /// Takes in what a call has written, and then what its result shows. Returns the indices of the
    /// changes whose fields the result still shows as they were.
    pub(crate) fn learn(
        &mut self,
        key: &HashKey,
        mut outlook: Outlook,
        result: &Document,
    ) -> Vec<usize> {
        // A file may well begin with the word "error".
        let failure =
            Failure::of(result).filter(|_| outlook.shows != Shows::File || result.is_error());
        if failure == Some(Failure::Whole) && outlook.written.len() < 2 {
            return Vec::new();
        }
        if failure.is_some() {
            outlook.outdated.extend(outlook.written.drain(..).flat_map(|it| it.ids));
        }
        let is_outdated = |it: &Snapshot| {
            outlook.outdates_all || it.ids.iter().any(|id| outlook.outdated.contains(id))
        };
        self.0.retain(|it| !(it.scope.shares_server(&outlook.scope) && is_outdated(it)));
        for snapshot in &outlook.written {
            self.add(snapshot.clone());
        }
        if failure.is_none() {
            self.read(key, &outlook, result);
        }
        let is_belied = |claim: &&Claim| {
            let written = outlook.written.get(claim.written);
            let now =
                written.and_then(|it| self.get(&it.scope, *it.ids.first()?)?.get(claim.field));
            now.is_some_and(|it| it.compare(&claim.before, "") == Comparison::Same)
        };
        outlook.claims.iter().filter(is_belied).map(|it| it.change).collect()
    }

    fn read(&mut self, key: &HashKey, outlook: &Outlook, result: &Document) {
        let mut see = |Sighting { ids, fields }: Sighting| {
            let mut ids: Vec<_> = ids.iter().map(|it| Id::new(key, it)).collect();
            ids.extend(outlook.asked_for.filter(|_| ids.is_empty()));
            let fields = fields.into_iter().take(if ids.is_empty() { 0 } else { MAX_FIELDS });
            let fields = fields.map(|(name, it)| {
                (FieldName::new(key, name), FieldValue::new(key, key_name(name), it))
            });
            self.add(Snapshot { ids, scope: outlook.scope.clone(), fields: fields.collect() });
        };
        let mut texts = result.texts();
        match (outlook.shows, texts.next(), texts.next()) {
            (Shows::File, Some(text), None) => {
                see(Sighting { ids: Vec::new(), fields: vec![(CONTENT, &text.into())] });
            }
            (Shows::Records, ..) => sightings::find(result, &outlook.kind, &mut see),
            _ => {}
        }
    }

    /// Its fields replace the same ones of the same record, under any of their names.
    fn add(&mut self, mut new: Snapshot) {
        if new.ids.is_empty() {
            return;
        }
        let is_same = |old: &Snapshot| {
            new.ids.iter().any(|id| old.ids.contains(id) && new.scope.is_within(&old.scope, *id))
        };
        if let Some(mut old) = self.0.iter().position(is_same).and_then(|at| self.0.remove(at)) {
            old.fields
                .retain(|(old, _)| new.fields.iter().all(|(name, _)| !name.is_alias_of(*old)));
            old.ids.retain(|id| !new.ids.contains(id));
            new.fields.extend(old.fields);
            new.ids.extend(old.ids.into_iter().take(4));
        }
        let mut room = MAX_WEIGHT;
        new.fields.retain(|(_, value)| {
            room.checked_sub(value.weight()).map(|left| room = left).is_some()
        });
        new.fields.truncate(MAX_FIELDS);
        self.0.push_front(new);
        self.0.truncate(MAX_SNAPSHOTS);
    }
}
