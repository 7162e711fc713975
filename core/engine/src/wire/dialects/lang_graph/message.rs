//! LangChain's messages, whole and in chunks.

use serde_json::{Value, json};

use crate::digest;
use crate::json::{list, set, text};
use crate::wire::Reader;
use crate::wire::reader::arguments;

/// What the model is not given of a tool's message.
const BESIDE_RESULT: [&str; 3] = ["/artifact", "/metadata", "/response_metadata"];

/// Stands for the latest call, until it has its result.
pub(super) const WAITING: &str = "waiting";

fn role(message: &Value) -> Option<&str> {
    text(message, "/type").or(text(message, "/role"))
}

pub(super) fn is_human(message: &Value) -> bool {
    matches!(role(message), Some("human" | "user"))
}

/// A graph writes messages in the user's role too, so `has_user` says whether these can be theirs.
pub(super) fn read(reader: &mut Reader, message: &Value, has_user: bool) {
    match role(message) {
        _ if is_human(message) => {
            let is_own = has_user && message.pointer("/additional_kwargs/lc_source").is_none();
            message.get("content").filter(|_| is_own).inspect(|words| reader.user(words));
            reader.skip(message);
        }
        Some("ai" | "assistant" | "AIMessageChunk") => {
            let chunks: Vec<_> = list(message, "/tool_call_chunks").collect();
            // A chunk's calls are guesses at arguments that are still coming.
            let whole = list(message, "/tool_calls").filter(|_| chunks.is_empty());
            whole.for_each(|it| _ = whole_call(reader, it));
            for it in &chunks {
                chunk(reader, text(message, "/id").unwrap_or_default(), it);
            }
            let copies =
                ["/content", "/content_blocks", "/additional_kwargs", "/response_metadata"];
            reader.skip_fields(message, &copies);
            reader.skip_fields(message, &["/invalid_tool_calls"]);
            (!chunks.is_empty()).then(|| reader.skip_fields(message, &["/tool_calls"]));
        }
        Some("tool") => _ = result(reader, text(message, "/tool_call_id"), message),
        _ => {}
    }
}

/// A message and its metadata, several messages, or a step of one in the newer protocol.
pub(super) fn streamed(reader: &mut Reader, data: &Value) {
    list(data, "").for_each(|it| read(reader, it, false));
    let block = data.get("content").filter(|it| text(it, "/type") == Some("tool_call"));
    match (text(data, "/event"), block) {
        (Some("content-block-finish"), Some(call)) => _ = whole_call(reader, call),
        (Some("content-block-start" | "content-block-delta"), _) => reader.skip(data),
        (Some("content-block-finish"), None) => reader.skip_fields(data, &["/content/text"]),
        _ => {}
    }
}

pub(super) fn tool_event(reader: &mut Reader, data: &Value) -> Option<()> {
    let id = text(data, "/tool_call_id").or(text(data, "/toolCallId"));
    match text(data, "/event")? {
        "tool-started" | "on_tool_start" => {
            let name = text(data, "/tool_name").or(text(data, "/name"))?;
            let key = call(reader, name, data.get("input"));
            id.inspect(|id| reader.alias(&key, id));
        }
        "tool-finished" | "on_tool_end" => {
            let output = data.get("output")?;
            let message = Some(output).filter(|it| role(it) == Some("tool"));
            result(reader, id, message.unwrap_or(&json!({"content": output})))?;
        }
        // An interrupt inside a tool looks like this too. A real error is a message as well.
        "tool-error" | "on_tool_error" | "tool-output-delta" | "on_tool_event" => reader.skip(data),
        _ => {}
    }
    Some(())
}

fn chunk(reader: &mut Reader, message: &str, chunk: &Value) {
    chunk.get("args").is_none().then(|| reader.miss_arguments());
    let key = format!("{message}.{}", chunk.get("index").unwrap_or(&Value::Null));
    if text(chunk, "/name").is_some_and(|it| !it.is_empty()) {
        reader.scratch.open(&key, chunk);
    }
    if let Some((mut whole, arguments)) =
        reader.append_json(&key, text(chunk, "/args").unwrap_or_default())
    {
        set(&mut whole, "args", arguments);
        whole_call(reader, &whole);
    }
}

fn whole_call(reader: &mut Reader, whole: &Value) -> Option<()> {
    let key = call(reader, text(whole, "/name")?, whole.get("args"));
    reader.alias(&key, text(whole, "/id")?);
    Some(())
}

/// An interrupt does not give a call's id, so a call goes by what it does.
pub(super) fn key(name: &str, input: Option<&Value>) -> String {
    digest::of(json!([name, arguments(input)]))
}

/// Returns its key.
pub(super) fn call(reader: &mut Reader, name: &str, input: Option<&Value>) -> String {
    let key = key(name, input);
    // Some adapters put the server's name first, after a mark of their own.
    let named = name.trim_start_matches("mcp__").split_once("__");
    reader.call(&key, named.map(|it| it.0), named.map_or(name, |it| it.1), input);
    reader.alias(&key, WAITING);
    key
}

fn result(reader: &mut Reader, id: Option<&str>, message: &Value) -> Option<()> {
    reader.skip_fields(message, &BESIDE_RESULT);
    let has_failed = text(message, "/status") == Some("error");
    reader.result(id?, message.get("content")?, has_failed);
    reader.alias("", WAITING);
    Some(())
}
