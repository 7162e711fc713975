//! The last value that was read or written in each field of a tab's latest records.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::identity::{Id, Scope};
use super::sightings::{self, MAX_RECORDS, Sighting};
use super::value::FieldValue;
use crate::detect::excerpt;
use crate::document::{Document, key_name};
use crate::profiles::update::{Invocation, Locator, Name, singular};
use crate::rules::vocabulary as known;
use crate::taint::HashKey;
use crate::text::words;

const MAX_SNAPSHOTS: usize = 2 * MAX_RECORDS;
const MAX_FIELDS: usize = 40;
/// The leaves that are kept of one record.
const MAX_WEIGHT: usize = 160;
/// Under this name a file's text is kept.
const CONTENT: &str = "content";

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

/// The newest first.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Snapshots(VecDeque<Snapshot>);

/// What a call will show of records once it has succeeded.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Outlook {
    scope: Scope,
    /// The noun for the records in its result.
    kind: String,
    /// The record that it asks for, which its result need not name.
    asked_for: Option<Id>,
    /// Whether that is a file, and the result all of its text.
    reads_file: bool,
    /// The records that it may change in ways that its arguments do not show.
    pub(super) outdated: Vec<Id>,
    pub(super) written: Vec<Snapshot>,
}

impl FieldName {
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
        find(&|it| it.0 == name.0).or_else(|| find(&|it| it.1 == name.1)).map(|(_, value)| value)
    }
}

impl Outlook {
    pub(super) fn new(key: &HashKey, server: &str, invocations: &[Invocation]) -> Self {
        // A comment leaves its record as it is.
        let may_change = |it: &&Invocation| {
            it.update.is_none() && !it.effect.only_reads() && !Name::new(&it.name).has("comment")
        };
        let named = invocations.iter().filter(may_change).flat_map(|it| &it.scalars);
        let outdated = named.map(|it| Id::new(key, it)).collect();
        // Nothing says which of a wrapper's operations a record in its result comes from.
        let [Invocation { name, scalars, effect, .. }] = invocations else {
            let scope = Scope::new(key, server, &Name::new(""), None, &[]);
            return Self { scope, outdated, ..Self::default() };
        };
        let name = &Name::new(name);
        let file = scalars.first().filter(|it| {
            scalars.len() == 1
                && words(&it.key).last().is_some_and(|it| it == "path")
                && name.subject() == "file"
        });
        let own = scalars.iter().find(|it| {
            let key = words(&it.key);
            name.is_own_id(&key)
                && key.iter().all(|it| known::ID_FIELDS.has(it) || it == "or" || name.is_about(it))
        });
        let alone = Locator::alone(name);
        let asked_for =
            file.or(own).or(scalars.is_empty().then_some(&alone)).filter(|_| effect.only_reads());
        let is_container = |it: &&Locator| {
            let key = words(&it.key);
            let is_parent = key.len() > 1
                && key.last().is_some_and(|it| known::ID_FIELDS.has_exactly(it))
                && !name.is_own_id(&key);
            known::CONTAINER_FIELDS.any_of(&key)
                || is_parent
                || key.last().is_some_and(|it| it == "type") && key.len() > 1
        };
        let containers: Vec<_> = scalars.iter().filter(is_container).cloned().collect();
        Self {
            scope: Scope::new(key, server, name, None, &containers),
            kind: excerpt(name.kind()),
            asked_for: asked_for.map(|it| Id::new(key, it)),
            reads_file: file.is_some(),
            outdated,
            written: Vec::new(),
        }
    }
}

impl Snapshots {
    pub(super) fn get(&self, scope: &Scope, id: Id) -> Option<&Snapshot> {
        self.0.iter().find(|it| it.ids.contains(&id) && scope.is_within(&it.scope, id))
    }

    /// Takes in what a call has written, and then what its result shows.
    pub(crate) fn learn(&mut self, key: &HashKey, outlook: Outlook, result: &Document) {
        let Outlook { scope, kind, asked_for, reads_file, outdated, written } = outlook;
        if sightings::reports_failure(result) && (!reads_file || result.is_error()) {
            return;
        }
        self.0.retain(|it| {
            !(it.scope.shares_server(&scope) && it.ids.iter().any(|id| outdated.contains(id)))
        });
        for snapshot in written {
            self.add(snapshot);
        }
        let mut see = |Sighting { ids, fields }: Sighting| {
            let mut ids: Vec<_> = ids.iter().map(|it| Id::new(key, it)).collect();
            ids.extend(asked_for.filter(|_| ids.is_empty()));
            let fields = fields.into_iter().take(if ids.is_empty() { 0 } else { MAX_FIELDS });
            let fields = fields.map(|(name, it)| {
                (FieldName::new(key, name), FieldValue::new(key, key_name(name), it))
            });
            self.add(Snapshot { ids, scope: scope.clone(), fields: fields.collect() });
        };
        match sightings::only_text(result).filter(|_| reads_file) {
            Some(text) => see(Sighting { ids: Vec::new(), fields: vec![(CONTENT, &text.into())] }),
            None => sightings::find(result, &kind, &mut see),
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
            old.fields.retain(|(old, _)| new.fields.iter().all(|(name, _)| name.1 != old.1));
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
