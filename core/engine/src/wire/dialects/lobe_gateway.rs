//! LobeHub's gateway mode: its server runs the loop, and a socket tells the page about it.

use serde_json::Value;

use super::lobe_chat::{self, has_failed};
use crate::json::{list, parse, text};
use crate::wire::{Dialect, Reader, Route, trpc};

const URL: &str = r"^wss?://[^/]*agent-gateway|/trpc/[^?]*aiAgent\.execAgent";
const ROUTE: Route = Route::by_url("lobeGateway", URL);

pub(super) static DIALECT: Dialect =
    Dialect { frame: Some(r#"":\s*"agent_event""#), ..Dialect::new(ROUTE, sent, received) };

fn sent(reader: &mut Reader, frame: &Value) -> Option<()> {
    if text(frame, "/type") == Some("tool_result") {
        // The page has run the tool.
        reader.result(text(frame, "/toolCallId")?, lobe_chat::result(frame), has_failed(frame));
        reader.skip(frame);
    }
    for (index, procedure) in trpc::procedures(reader.path).enumerate() {
        if procedure == "aiAgent.execAgent" {
            let input = trpc::input(frame, index)?;
            match text(input, "/appContext/topicId") {
                None => reader.new_chat(),
                chat => reader.is_in(chat, false),
            }
            reader.user(input.get("prompt")?);
            reader.skip(frame);
        }
    }
    Some(())
}

fn received(reader: &mut Reader, _: &str, frame: &Value) -> Option<()> {
    if reader.path.contains("/trpc/") {
        reader
            .is_in(trpc::reply(frame, 0).and_then(|it| text(trpc::output(it)?, "/topicId")), false);
        reader.skip(frame);
        return Some(());
    }
    let event = frame.get("event").unwrap_or(frame);
    let data = event.get("data").unwrap_or(&Value::Null);
    match text(event, "/type").unwrap_or_default() {
        "stream_chunk" if text(data, "/chunkType") == Some("tools_calling") => {
            for calling in data.get("toolsCalling")?.as_array()? {
                // Each chunk has the arguments so far.
                let is_partial = |it: &str| parse(it.as_bytes()).is_none();
                if text(calling, "/arguments").is_some_and(is_partial) {
                    reader.skip(calling);
                } else {
                    call(reader, calling)?;
                }
            }
        }
        "tool_start" => _ = call(reader, data.get("toolCalling")?)?,
        "tool_execute" => _ = call(reader, data)?,
        "tool_end" => {
            let calling = data.pointer("/payload/toolCalling").or(data.get("toolCalling"));
            let id = calling.and_then(|it| call(reader, it)).or(text(data, "/toolCallId"));
            let result = data.get("result")?;
            reader.result(id.unwrap_or_default(), lobe_chat::result(result), has_failed(result));
            reader.skip(result);
        }
        // These repeat the chat so far, or carry the model's own words.
        "step_start" | "step_complete" | "stream_end" | "agent_runtime_init"
        | "agent_runtime_end" => reader.skip(data),
        "stream_chunk" if list(data, "/toolsCalling").next().is_none() => {
            reader.skip_fields(data, &["/content", "/reasoning"]);
        }
        _ => {}
    }
    Some(())
}

/// Returns its id.
fn call<'a>(reader: &mut Reader, calling: &'a Value) -> Option<&'a str> {
    let id = text(calling, "/toolCallId").or(text(calling, "/id"))?;
    let (server, name) = (text(calling, "/identifier"), text(calling, "/apiName")?);
    reader.call(id, server, name, calling.get("arguments"));
    Some(id)
}
