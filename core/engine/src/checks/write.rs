//! Updates that change nothing, or that aim at a record which nobody mentioned.

use serde_json::Value;

use crate::detect::{excerpt, quote, secrets};
use crate::document::addresses;
use crate::event::Call;
use crate::finding::{Evidence, FieldChange, Finding, Severity};
use crate::json;
use crate::profiles::update::{Role, Shape};
use crate::rules::vocabulary as known;
use crate::rules::write::{EMPTY, UNSEEN_RECORD};
use crate::taint::Conversation;
use crate::text::words;

const MAX_NAMED: usize = 30;

#[derive(Default)]
pub(crate) struct Write {
    /// The fields that the call really sets.
    pub changes: Vec<FieldChange>,
    pub finding: Option<Finding>,
    /// For an empty write, what the model needs to know in order to correct it.
    pub advice: Option<String>,
}

#[derive(Default)]
struct Parts<'a> {
    ids: Vec<(&'a str, String)>,
    set: Vec<(String, &'a Value)>,
    /// Keys that the tool does not have, and would drop.
    strays: Vec<&'a str>,
}

pub(crate) fn check(
    call: &Call,
    shape: &Shape,
    strict: bool,
    conversation: &Conversation,
) -> Write {
    let mut parts = Parts::default();
    match call.arguments().map(|it| &it.value) {
        None | Some(Value::Null) => {}
        Some(arguments @ Value::Object(_)) => sort(arguments, shape, "", &mut parts),
        _ => return Write::default(),
    }
    if parts.set.is_empty() {
        return empty(&call.operation.name, shape, &parts.strays);
    }

    let record = parts.ids.iter().rev().find_map(|(_, id)| conversation.snapshot(id));
    let changes = parts.set.iter().take(MAX_NAMED).map(|(name, value)| {
        let key = name.rsplit('.').next().unwrap_or(name);
        let is_secret = known::CREDENTIAL_FIELDS.any_of(&words(key))
            || !secrets::in_field(key, &plain(value)).is_empty();
        FieldChange {
            name: excerpt(name),
            before: record.and_then(|record| record.get(&words(key).concat())).cloned(),
            after: Some(if is_secret { quote::MASK.to_owned() } else { excerpt(&plain(value)) }),
        }
    });
    let unseen = parts.ids.iter().find(|(_, id)| !conversation.has_met(id));
    let finding = unseen.map(|(key, id)| {
        let severity = if strict { Severity::Danger } else { Severity::Note };
        let mut path = "/params/arguments".to_owned();
        json::push_step(&mut path, key);
        UNSEEN_RECORD.finding(severity, &path, excerpt(&format!("{key}: {id}")), None)
    });
    Write { changes: changes.collect(), finding, advice: None }
}

fn sort<'a>(object: &'a Value, shape: &'a Shape, prefix: &str, parts: &mut Parts<'a>) {
    for (key, value) in object.as_object().into_iter().flatten() {
        let name = format!("{prefix}{key}");
        match (shape.fields.iter().find(|(known, _)| known == key).map(|(_, role)| role), value) {
            (Some(Role::Identifier), Value::String(_) | Value::Number(_)) => {
                parts.ids.push((key, addresses::normalise(&plain(value))));
            }
            (Some(Role::Identifier | Role::Control), _)
            | (Some(Role::Value { null_is_nothing: true } | Role::Patch(_)), Value::Null) => {}
            (Some(Role::Patch(patch)), Value::Object(_)) => {
                sort(value, patch, &format!("{name}."), parts);
            }
            (None, _) if !shape.is_open => parts.strays.push(key),
            _ => parts.set.push((name, value)),
        }
    }
}

fn empty(tool: &str, shape: &Shape, strays: &[&str]) -> Write {
    let mut settable = shape.settable();
    let meant =
        strays.iter().find_map(|stray| Some((excerpt(stray), closest(stray, &settable)?.clone())));
    settable.truncate(MAX_NAMED);
    let hint = meant.as_ref().map(|(stray, field)| {
        format!(" The tool has no field \"{stray}\". You probably meant \"{field}\".")
    });
    let advice = format!(
        "The user's firewall, Trifence, refused this call because it would change nothing. Nothing was sent and nothing was updated.{} Call it again with at least one of: {}.",
        hint.unwrap_or_default(),
        settable.join(", "),
    );
    let evidence = Evidence::EmptyWrite { settable, meant };
    let finding =
        EMPTY.finding(Severity::Danger, "/params/arguments", excerpt(tool), Some(evidence));
    Write { changes: Vec::new(), finding: Some(finding), advice: Some(advice) }
}

/// The field that shares a word, a meaning or most of its spelling with `stray`.
fn closest<'a>(stray: &str, fields: &'a [String]) -> Option<&'a String> {
    let stray = words(&crate::text::shorten(stray, 80));
    let likeness = |field: &String| {
        let field = words(field);
        let shares_word = stray.iter().any(|word| field.contains(word));
        let shares_meaning =
            known::SYNONYMS.iter().any(|group| group.any_of(&stray) && group.any_of(&field));
        let spelling = strsim::normalized_damerau_levenshtein(&stray.concat(), &field.concat());
        spelling
            + if shares_word {
                1.0
            } else if shares_meaning {
                0.6
            } else {
                0.0
            }
    };
    let scored = fields.iter().map(|field| (likeness(field), field));
    scored
        .filter(|(score, _)| *score >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, field)| field)
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => json::spell(number),
        other => other.to_string(),
    }
}
