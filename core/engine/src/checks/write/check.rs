//! Judges the updates in one call, and lists what they change.

use super::identity::{Id, Scope};
use super::outlook::{Claim, Outlook};
use super::refusal;
use super::snapshot::{FieldName, Snapshot};
use super::snapshots::Snapshots;
use super::value::FieldValue;
use crate::detect::{excerpt, quote};
use crate::document::addresses;
use crate::finding::{ChangedRecord, Comparison, FieldChange, Finding, Severity};
use crate::json;
use crate::profiles::update::{Assignment, Invocation, Locator, Name, Patch, Update};
use crate::rules::vocabulary as known;
use crate::rules::write::UNSEEN_RECORD;
use crate::taint::Conversation;

/// In one entry of the log. Further ones are only counted.
const MAX_RECORDS: usize = 25;
const MAX_CHANGES: usize = 60;

#[derive(Default)]
pub(crate) struct Write {
    /// The records that the call names, and the fields that it sets in them.
    pub records: Vec<ChangedRecord>,
    pub changes: Vec<FieldChange>,
    /// How many more fields it sets.
    pub unlisted: usize,
    pub finding: Option<Finding>,
    /// For a call that is refused, what the model needs to know.
    pub advice: Option<String>,
    pub outlook: Option<Outlook>,
}

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub server: &'a str,
    pub conversation: &'a Conversation,
    pub snapshots: &'a Snapshots,
    pub is_strict: bool,
}

pub(crate) fn check(invocations: &[Invocation], context: Context) -> Write {
    let mut outlook = Outlook::new(&context.conversation.key, context.server, invocations);
    let mut write = Write::default();
    let updates = invocations.iter().filter_map(|it| Some((it.name.as_str(), it.update.as_ref()?)));
    for (tool, update) in updates.clone().filter(|(_, it)| !it.is_dry_run) {
        let name = &Name::new(tool);
        update.patches.iter().for_each(|it| write.add(name, update, it, context, &mut outlook));
    }
    // Whatever else a wrapper carries would be lost with it.
    let is_empty = |it: &Invocation| it.update.as_ref().is_some_and(|it| it.is_empty);
    if let Some((tool, update)) = updates.take(1).find(|_| invocations.iter().all(is_empty)) {
        (write.finding, write.advice) = Some(refusal::of(tool, update)).unzip();
    }
    Write { outlook: Some(outlook), ..write }
}

impl Write {
    fn add(
        &mut self,
        name: &Name,
        update: &Update,
        patch: &Patch,
        context: Context,
        outlook: &mut Outlook,
    ) {
        let Context { server, conversation, snapshots, .. } = context;
        let key = &conversation.key;
        let scope =
            Scope::new(key, server, name, patch.id.as_ref().map(|it| &*it.key), &patch.containers);
        let id = Id::new(key, patch.id.as_ref().unwrap_or(&Locator::alone(name)));
        // Otherwise the record is named by something that was taken for a value.
        let is_named = patch.id.is_some() || known::SINGLETONS.has(name.kind());
        let snapshot = snapshots.get(&scope, id).filter(|_| is_named);
        if self.finding.is_none() && snapshot.is_none() && !update.may_create {
            self.finding = patch.id.as_ref().and_then(|it| unseen(it, context));
        }

        let room =
            if self.records.len() < MAX_RECORDS { MAX_CHANGES - self.changes.len() } else { 0 };
        let (listed, unlisted) = patch.assignments.split_at(room.min(patch.assignments.len()));
        self.unlisted += unlisted.len();
        if !unlisted.is_empty() || listed.iter().any(|it| it.is_partial) {
            outlook.outdated.push(id);
        }
        // Two ranges of a sheet can overlap.
        outlook.outdates_all |= patch.id.as_ref().is_some_and(|it| it.key == "range");
        if room == 0 {
            return;
        }
        let hide = |text: String| {
            if conversation.known_secrets(&text).is_empty() { text } else { quote::MASK.to_owned() }
        };
        let mut fields = Vec::new();
        for Assignment { name, field, old, new, is_partial } in listed {
            let (field_name, after) =
                (FieldName::new(key, field), FieldValue::new(key, field, new));
            let given = old.as_ref().map(|it| FieldValue::new(key, field, it));
            let before =
                given.as_ref().or_else(|| snapshot.filter(|_| !is_partial)?.get(field_name));
            let comparison = match old {
                Some(old) if old == new => Comparison::Same,
                Some(_) => Comparison::Changed,
                None => before.map_or(Comparison::Unknown, |it| it.compare(&after, field)),
            };
            if let Some(before) =
                before.filter(|_| comparison == Comparison::Changed && !is_partial)
            {
                let (change, written) = (self.changes.len(), outlook.written.len());
                outlook.claims.push(Claim {
                    change,
                    written,
                    field: field_name,
                    before: before.clone(),
                });
            }
            self.changes.push(FieldChange {
                name: excerpt(name),
                before: before.map(|it| hide(it.shown.clone())),
                after: Some(hide(after.shown.clone())),
                comparison: Some(comparison),
                record: Some(self.records.len()),
            });
            fields.extend((!is_partial).then_some((field_name, after)));
        }
        // A person knows a record by its repository, and not by the id of its cloud.
        let is_telling = |it: &Locator| !Id::new(key, it).is_unique && !it.key.starts_with("cloud");
        let place = patch.containers.iter().filter(|it| is_telling(it)).chain(&patch.id);
        let label = place.map(|it| excerpt(&it.value)).collect::<Vec<_>>().join(" / ");
        let label = Some(hide(excerpt(&label))).filter(|it| !it.is_empty());
        self.records.push(ChangedRecord { id: scope.name_of(key, id), label });
        outlook.written.push(Snapshot { ids: vec![id], scope, fields });
    }
}

fn unseen(Locator { key, value }: &Locator, context: Context) -> Option<Finding> {
    let id = addresses::normalise(value);
    let severity = if context.is_strict { Severity::Danger } else { Severity::Note };
    let mut path = "/params/arguments".to_owned();
    json::push_step(&mut path, key);
    (!context.conversation.has_met(&id))
        .then(|| UNSEEN_RECORD.finding(severity, &path, excerpt(&format!("{key}: {id}")), None))
}
