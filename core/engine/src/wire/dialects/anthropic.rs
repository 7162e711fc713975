//! Anthropic's Messages API with MCP servers, called from a page. It has no approval step.

use serde_json::Value;

use super::model;
use crate::json::{list, parse, set, text};
use crate::wire::{Dialect, Reader, Route, marks, messages};

const BODY: &[&str] = &[r#""mcp_servers"\s*:"#, r#""messages"\s*:"#];
const ROUTE: Route = Route::by_body("anthropic", BODY);

pub(super) static DIALECT: Dialect = Dialect {
    frame: Some(r#"":\s*"mcp_tool_"#),
    ..Dialect::new(ROUTE, sent, |reader, _, data| event(reader, data))
};

fn sent(reader: &mut Reader, request: &Value) -> Option<()> {
    reader.skip_fields(request, &["/mcp_servers", "/tools"]);
    model::sent(reader, request)
}

/// One event of a streamed message, or a whole message.
pub(super) fn event(reader: &mut Reader, event: &Value) -> Option<()> {
    let index = event.as_object()?.get("index");
    let key = index.map(Value::to_string).unwrap_or_default();
    match text(event, "/type") {
        Some("content_block_start") => {
            let opening = event.get("content_block")?;
            reader.scratch.open(&key, opening);
            reader.skip(opening);
            reader.shows_tools |= marks::is_tool_frame(opening.as_object()?);
        }
        Some("content_block_delta") => delta(reader, &key, event.get("delta")?)?,
        Some("content_block_stop") => {
            let (mut whole, collected) = reader.scratch.close(&key)?;
            if !collected.is_empty() {
                let is_result = text(&whole, "/type").is_some_and(|it| it.ends_with("result"));
                let value = parse(collected.as_bytes()).unwrap_or(collected.into());
                set(&mut whole, if is_result { "content" } else { "input" }, value);
            }
            reader.frame(&whole, |reader| messages::block(reader, &whole));
        }
        // It does something to a block.
        _ if index.is_some() => return None,
        _ => list(event, "/content").try_for_each(|it| messages::block(reader, it))?,
    }
    Some(())
}

fn delta(reader: &mut Reader, key: &str, delta: &Value) -> Option<()> {
    match (text(delta, "/type"), text(delta, "/partial_json")) {
        (_, Some(piece)) => {
            reader.scratch.opening(key)?;
            reader.append(key, piece);
        }
        (Some("input_json_delta"), None) => return None,
        (Some("tool_use_block_update_delta"), _) => {
            let opening = reader.scratch.opening(key)?;
            let fields = delta.as_object()?.iter().filter(|(name, _)| *name != "type");
            fields.for_each(|(name, value)| set(opening, name, value.clone()));
            reader.skip(delta);
        }
        (Some("text_delta" | "thinking_delta"), _) => reader.skip(delta),
        // Whatever else is added to a call or a result may be its arguments or its text.
        _ => {
            let kind = reader.scratch.opening(key).and_then(|it| text(it, "/type"));
            kind.is_none_or(|it| !it.contains("tool")).then_some(())?;
        }
    }
    Some(())
}
