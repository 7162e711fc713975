//! ChatGPT's delta encoding: patches to one document at a time.

use serde_json::{Value, json};

use crate::json::{list, set, text};
use crate::wire::limits::MAX_MESSAGE;

const MAX_DEPTH: u8 = 4;

/// One operation on the document, or on the part of it at `path`.
pub(super) struct Patch<'a> {
    pub path: String,
    operation: String,
    pub value: &'a Value,
}

/// The patches in a delta. An omitted path or operation repeats the one that `state` keeps.
pub(super) fn patches<'a>(state: &mut Value, delta: &'a Value) -> Vec<Patch<'a>> {
    let last = |key| text(delta, key).or(text(state, key)).unwrap_or_default().to_owned();
    let (path, operation) = (last("/p"), last("/o"));
    if state.is_null() {
        *state = json!({});
    }
    set(state, "p", path.as_str());
    set(state, "o", operation.as_str());
    flatten(Patch { path, operation, value: delta.get("v").unwrap_or(&Value::Null) }, 0)
}

fn flatten(patch: Patch, depth: u8) -> Vec<Patch> {
    if patch.operation != "patch" || !patch.value.is_array() || depth == MAX_DEPTH {
        return vec![patch];
    }
    let inner = list(patch.value, "").map(|it| Patch {
        path: format!("{}{}", patch.path, text(it, "/p").unwrap_or_default()),
        operation: text(it, "/p").and(text(it, "/o")).unwrap_or_default().to_owned(),
        value: it.get("v").unwrap_or(&Value::Null),
    });
    inner.flat_map(|it| flatten(it, depth + 1)).collect()
}

impl Patch<'_> {
    /// `None` for an operation that is not known, or a path that leads nowhere.
    pub(super) fn apply(&self, document: &mut Value) -> Option<()> {
        match (self.operation.as_str(), slot(document, &self.path)?, self.value) {
            ("append", Value::String(text), Value::String(more)) => {
                (text.len() < MAX_MESSAGE).then(|| *text += more)?;
            }
            ("append", Value::Array(items), Value::Array(more)) => items.extend(more.clone()),
            ("append", Value::Array(items), one) => items.push(one.clone()),
            ("append", Value::Object(fields), Value::Object(more)) => fields.extend(more.clone()),
            ("truncate", Value::String(text), length) => {
                *text = text.chars().take(length.as_u64()?.try_into().ok()?).collect();
            }
            ("truncate", Value::Array(items), length) => {
                items.truncate(length.as_u64()?.try_into().ok()?);
            }
            ("add" | "replace" | "append" | "remove", slot, value) => *slot = value.clone(),
            _ => return None,
        }
        Some(())
    }
}

/// The place at `path`, which is made if only its last step is missing.
fn slot<'a>(document: &'a mut Value, path: &str) -> Option<&'a mut Value> {
    let (parent, key) = path.rsplit_once('/')?;
    match document.pointer_mut(parent)? {
        Value::Object(fields) => Some(fields.entry(key).or_insert(Value::Null)),
        Value::Array(items) => {
            let index = key.parse().unwrap_or(items.len());
            items.extend((index == items.len()).then_some(Value::Null));
            items.get_mut(index)
        }
        _ => None,
    }
}
