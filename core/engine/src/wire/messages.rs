//! Messages in the formats of chat completions and of Anthropic's API, which many clients pass on.

use serde_json::Value;

use super::reader::Reader;
use crate::event::EventKind;
use crate::json::{list, text};

/// What claude.ai adds to a call for its own screen.
const DISPLAY: [&str; 6] = [
    "/message",
    "/display_content",
    "/integration_name",
    "/integration_icon_url",
    "/mcp_server_url",
    "/approval_key",
];

/// The two formats differ only in where tools go.
pub(super) fn message(reader: &mut Reader, message: &Value) -> Option<()> {
    match text(message, "/role")? {
        "user" => reader.user(message.get("content")?),
        "assistant" => {
            reader.say(EventKind::ModelReply);
            message.get("content").filter(|it| it.is_string()).inspect(|it| reader.skip(it));
        }
        "system" | "developer" if is_summary(text(message, "/content")?) => {
            reader.say(EventKind::ModelReply);
        }
        "tool" => {
            let id = text(message, "/tool_call_id").or(text(message, "/toolCallId"));
            reader.result(id.unwrap_or_default(), message.get("content")?, false);
        }
        _ => {}
    }
    for call in list(message, "/tool_calls").chain(list(message, "/toolCalls")) {
        reader.call(
            text(call, "/id")?,
            None,
            text(call, "/function/name")?,
            call.pointer("/function/arguments"),
        );
    }
    list(message, "/content").for_each(|it| _ = block(reader, it));
    Some(())
}

/// Whether a system message stands in for turns that the client has dropped.
fn is_summary(text: &str) -> bool {
    let opening = crate::text::shorten(text, 120).to_lowercase();
    opening.contains("summary")
        && ["conversation", "chat", "earlier", "previous"].iter().any(|it| opening.contains(it))
}

/// One of Anthropic's content blocks.
pub(super) fn block(reader: &mut Reader, block: &Value) -> Option<()> {
    match text(block, "/type") {
        Some(kind) if kind.ends_with("tool_use") => {
            reader.skip_fields(block, &DISPLAY);
            let (id, name) = (text(block, "/id")?, text(block, "/name")?);
            // claude.ai puts the connector's name before the tool's.
            let (connector, name) = name
                .rsplit_once(':')
                .map_or((None, name), |(connector, name)| (Some(connector), name));
            reader.call(id, text(block, "/server_name").or(connector), name, block.get("input"));
        }
        Some(kind) if kind.ends_with("tool_result") => {
            reader.skip_fields(block, &DISPLAY);
            let failed = block.get("is_error").is_some_and(|it| it == true);
            reader.result(
                text(block, "/tool_use_id")?,
                block.get("content").unwrap_or(&Value::Null),
                failed,
            );
        }
        Some("mcp_tool_listing") => {
            reader.tools(text(block, "/mcp_server_name")?, block.get("tools")?.as_array()?.iter());
        }
        Some("text" | "thinking") => reader.skip(block),
        _ => {}
    }
    Some(())
}
