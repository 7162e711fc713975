//! What a call will show of records, and do to them, once it has succeeded.

use serde::{Deserialize, Serialize};

use super::identity::{Id, Scope};
use super::snapshot::{FieldName, Snapshot};
use super::value::FieldValue;
use crate::detect::excerpt;
use crate::profiles::update::{Invocation, Locator, Name};
use crate::rules::vocabulary as known;
use crate::taint::HashKey;
use crate::text::words;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Outlook {
    pub(super) scope: Scope,
    pub(super) shows: Shows,
    /// The noun for the records in its result.
    pub(super) kind: String,
    /// The record that it asks for, which its result need not name.
    pub(super) asked_for: Option<Id>,
    /// The records that it may change in ways that its arguments do not show.
    pub(super) outdated: Vec<Id>,
    /// It may also change records that it does not name.
    pub(super) outdates_all: bool,
    pub(super) written: Vec<Snapshot>,
    pub(super) claims: Vec<Claim>,
}

/// What a result is.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Shows {
    #[default]
    Records,
    /// All the text of a file.
    File,
    /// Records as they once were.
    History,
}

/// That the log calls a field changed, which the update's own result may belie.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Claim {
    /// Indices into the step's changes, and into the written records.
    pub change: usize,
    pub written: usize,
    pub field: FieldName,
    pub before: FieldValue,
}

impl Outlook {
    pub(super) fn new(key: &HashKey, server: &str, invocations: &[Invocation]) -> Self {
        let others = invocations.iter().filter(|it| it.update.is_none() && !it.effect.only_reads());
        // A comment leaves its record as it is.
        let others: Vec<_> = others
            .map(|it| (Name::new(&it.name), it))
            .filter(|(name, _)| !name.has("comment"))
            .collect();
        let writing = Self {
            outdated: others
                .iter()
                .flat_map(|(_, it)| &it.scalars)
                .map(|it| Id::new(key, it))
                .collect(),
            outdates_all: others.iter().any(|(name, _)| name.has("all") || name.is_batch()),
            ..Self::default()
        };
        // Nothing says which of a wrapper's operations a record in its result comes from.
        let [Invocation { name, scalars, effect, .. }] = invocations else {
            return Self { scope: Scope::new(key, server, &Name::new(""), None, &[]), ..writing };
        };
        let name = &Name::new(name);
        let keys: Vec<_> = scalars.iter().map(|it| (words(&it.key), it)).collect();
        let is_past = known::HISTORY.has(name.subject())
            || keys.iter().any(|(key, _)| known::HISTORY.any_of(key));
        let alone = &Locator::alone(name);
        let (shows, asked_for) = match keys.as_slice() {
            _ if !effect.only_reads() => (Shows::Records, None),
            _ if is_past => (Shows::History, None),
            [(key, path)]
                if name.subject() == "file" && key.last().is_some_and(|it| it == "path") =>
            {
                (Shows::File, Some(*path))
            }
            [] => (Shows::Records, Some(alone)),
            _ => (
                Shows::Records,
                keys.iter().find(|(key, _)| names_subject(key, name)).map(|it| it.1),
            ),
        };
        let containers =
            keys.iter().filter(|(key, _)| is_container(key, name)).map(|it| it.1.clone());
        Self {
            scope: Scope::new(key, server, name, None, &containers.collect::<Vec<_>>()),
            shows,
            kind: excerpt(name.kind()),
            asked_for: asked_for.map(|it| Id::new(key, it)),
            ..writing
        }
    }
}

/// `issue_id` in `get_issue`, and not in `get_issue_comments`.
fn names_subject(key: &[String], name: &Name) -> bool {
    name.is_own_id(key)
        && key.iter().all(|it| known::ID_FIELDS.has(it) || it == "or" || name.is_about(it))
}

fn is_container(key: &[String], name: &Name) -> bool {
    let narrows =
        matches!(key, [_, .., last] if last == "type" || known::ID_FIELDS.has_exactly(last));
    !name.is_own_id(key)
        && (narrows || known::CONTAINER_FIELDS.any_of(key) || known::QUALIFIERS.any_of(key))
}
