//! Anthropic's Messages API with MCP servers, called from a page. It has no approval step.

use serde_json::Value;

use super::model;
use crate::json::{list, parse, set, text};
use crate::wire::{Dialect, Reader, Route, messages};

const BODY: &[&str] = &[r#""mcp_servers"\s*:"#, r#""messages"\s*:"#];
const ROUTE: Route = Route::by_body("anthropic", BODY);

pub(super) static DIALECT: Dialect =
    Dialect::new(ROUTE, model::sent, |reader, _, data| event(reader, &parse(data)?));

/// One event of a streamed message, or a whole message.
pub(super) fn event(reader: &mut Reader, event: &Value) -> Option<()> {
    let key = event.get("index").map(Value::to_string).unwrap_or_default();
    match text(event, "/type") {
        Some("content_block_start") => reader.open(&key, event.get("content_block")?),
        Some("content_block_delta") => {
            let delta = event.get("delta")?;
            if text(delta, "/type") == Some("tool_use_block_update_delta") {
                let (mut opening, collected) = reader.close(&key)?;
                delta
                    .as_object()?
                    .iter()
                    .filter(|(name, _)| *name != "type")
                    .for_each(|(name, value)| set(&mut opening, name, value.clone()));
                reader.open(&key, &opening);
                reader.append(&key, &collected);
            }
            reader.append(&key, text(delta, "/partial_json").unwrap_or_default());
        }
        Some("content_block_stop") => {
            let (mut whole, collected) = reader.close(&key)?;
            if !collected.is_empty() {
                let field = if whole.get("tool_use_id").is_some() { "content" } else { "input" };
                set(&mut whole, field, parse(collected.as_bytes()).unwrap_or(collected.into()));
            }
            messages::block(reader, &whole)?;
        }
        _ => list(event, "/content").try_for_each(|it| messages::block(reader, it))?,
    }
    Some(())
}
