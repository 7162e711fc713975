//! tRPC over HTTP, with its values wrapped by superjson.

use serde_json::Value;

use crate::json::parse;

/// The procedures that a request calls, in the order of its inputs and its replies.
pub(super) fn procedures(path: &str) -> impl Iterator<Item = &str> {
    let names = path.rsplit('/').next().unwrap_or_default();
    names.split(',').flat_map(|it| it.split("%2C"))
}

/// A batch is an object by index, and a single call is bare.
pub(super) fn input(request: &Value, index: usize) -> Option<&Value> {
    request.get(index.to_string()).unwrap_or(request).get("json")
}

pub(super) fn reply(replies: &Value, index: usize) -> Option<&Value> {
    replies.get(index).or(Some(replies).filter(|it| it.is_object()))
}

pub(super) fn output(reply: &Value) -> Option<&Value> {
    reply.pointer("/result/data/json")
}

/// Whether a value is an object, also one that is spelled in a string.
pub(super) fn is_structured(value: &Value) -> bool {
    let spelled = value.as_str().and_then(|it| parse(it.as_bytes()));
    spelled.as_ref().unwrap_or(value).is_object()
}
