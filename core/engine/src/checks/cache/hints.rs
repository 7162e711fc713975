//! A result's cache hints, and what it says apart from them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::document::Document;
use crate::text::words;
use crate::{Millis, json};

const MAX_REMARK: usize = 80;
const NOTHING: [&str; 5] = ["no", "none", "nothing", "empty", "0"];
const MAX_TTL: Millis = 24 * 60 * 60 * 1000;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Scope {
    Public,
    Private,
}

/// A result without what may differ between two copies of it.
pub(crate) fn content(result: &Value) -> Value {
    let fields = result.as_object().into_iter().flatten();
    let kept = fields.filter(|(key, _)| {
        !["ttlMs", "cacheScope", "_meta", "resultType", "nextCursor"].contains(&key.as_str())
    });
    kept.map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// The bytes of a result that say something, which a resource's own address and type do not.
pub(super) fn substance(result: &Value) -> usize {
    let Some(contents) = result
        .get("contents")
        .or(result.get("content"))
        .and_then(Value::as_array)
        .filter(|it| !it.is_empty())
    else {
        return json::text_size(&content(result));
    };
    contents.iter().filter_map(|it| it.get("text").or(it.get("blob"))).map(json::text_size).sum()
}

/// Whether a result only says that there is nothing: `{"tasks": [], "total": 0}`, "No tasks found."
pub(super) fn is_vacant(result: &Value) -> bool {
    fn is_blank(value: &Value) -> bool {
        match value {
            Value::Array(items) => items.is_empty(),
            Value::Object(fields) => fields.values().all(is_blank),
            Value::String(text) => text.is_empty(),
            Value::Number(number) => number.as_u64() == Some(0),
            Value::Null | Value::Bool(_) => true,
        }
    }
    let says_nothing = |text: &str| match json::parse(text.as_bytes()) {
        Some(data) => is_blank(&data),
        None => {
            text.len() <= MAX_REMARK
                && words(text).iter().take(3).any(|it| NOTHING.contains(&it.as_str()))
        }
    };
    let result = Document::new("", result.clone());
    substance(&result.value) == 0
        || (result.texts().next().is_some() && result.texts().all(says_nothing))
}

pub(super) fn is_public(result: &Value) -> bool {
    scope(result) == Some(Scope::Public)
}

pub(super) fn scope(result: &Value) -> Option<Scope> {
    match result.get("cacheScope")?.as_str()? {
        "public" => Some(Scope::Public),
        _ => Some(Scope::Private),
    }
}

pub(super) fn ttl(result: &Value) -> Millis {
    result.get("ttlMs").and_then(Value::as_u64).unwrap_or(0).min(MAX_TTL)
}
