//! A result's cache hints, and what it says apart from them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Millis, json};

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
