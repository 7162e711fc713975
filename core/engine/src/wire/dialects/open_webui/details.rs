//! Older releases of Open WebUI write each call into the reply's text, as a `details` element.

use html_escape::decode_html_entities;
use serde_json::{Value, json};

use crate::json::parse;

/// The calls in a reply and their results, as the items that later releases send.
pub(super) fn items(reply: &str) -> Vec<Value> {
    let mut items = Vec::new();
    for element in reply.split("<details").skip(1) {
        let tag = element.split('>').next().unwrap_or_default();
        let (id, name) = (attribute(tag, "id"), attribute(tag, "name"));
        let Some(arguments) = attribute(tag, "arguments") else { continue };
        items.push(
            json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments}),
        );
        let result = attribute(tag, "result");
        items.extend(
            result.map(|it| json!({"type": "function_call_output", "call_id": id, "output": it})),
        );
    }
    items
}

/// A value may be quoted once more, as a string of JSON.
fn attribute(tag: &str, name: &str) -> Option<String> {
    let value =
        decode_html_entities(tag.split_once(&format!(r#" {name}=""#))?.1.split('"').next()?);
    let unquoted = parse(value.as_bytes());
    Some(unquoted.as_ref().and_then(Value::as_str).unwrap_or(&value).to_owned())
}
