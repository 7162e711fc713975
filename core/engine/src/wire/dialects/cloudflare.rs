//! Cloudflare's agents, which wrap the AI SDK's stream in a socket.

use serde_json::Value;

use super::ai_sdk;
use crate::event::{ChatRef, EventKind};
use crate::json::{list, parse, set, text};
use crate::wire::{Dialect, Reader, Route};

const URL: &str = r"^wss?://[^/]+/agents/[^/]+/[^/]+|/get-messages(\?|$)";
const ROUTE: Route = Route::by_url("cloudflare", URL).holding("cf_agent_tool_approval");

/// An app may put its agent at any path.
pub(super) static DIALECT: Dialect =
    Dialect { frame: Some(r#"":\s*"cf_agent_"#), deny, ..Dialect::new(ROUTE, sent, received) };

/// An agent keeps one chat, and so its path names that.
fn agent(path: &str) -> &str {
    path.trim_end_matches("/get-messages")
}

fn sent(reader: &mut Reader, frame: &Value) -> Option<()> {
    reader.skip_fields(frame, &["/clientTools"]);
    match text(frame, "/type") {
        Some("cf_agent_use_chat_request") => {
            let request = parse(text(frame, "/init/body")?.as_bytes())?;
            ai_sdk::turn(reader, &request, Some(agent(reader.path)))?;
        }
        Some("cf_agent_tool_approval") => {
            reader.answer(text(frame, "/toolCallId")?, frame.get("approved")? == true, false);
        }
        Some("cf_agent_tool_result") => {
            let error = frame.get("errorText").filter(|it| it.is_string());
            let output = error.or(frame.get("output")).unwrap_or(&Value::Null);
            reader.result(text(frame, "/toolCallId")?, output, error.is_some());
        }
        _ => either_way(reader, frame),
    }
    Some(())
}

/// An agent may also send frames of its own on the same socket.
fn either_way(reader: &mut Reader, frame: &Value) {
    let history = |reader: &mut Reader, path| {
        reader.is_in(Some(agent(reader.path)), true);
        reader.past(|reader| list(frame, path).for_each(|it| ai_sdk::message(reader, it)));
    };
    match text(frame, "/type") {
        Some("cf_agent_chat_messages") => history(reader, "/messages"),
        Some("cf_agent_chat_clear") => {
            reader.is_in(Some(agent(reader.path)), true);
            reader.say(EventKind::Chat(ChatRef::Cleared));
        }
        Some("cf_agent_state" | "rpc") => reader.skip(frame),
        None if frame.pointer("/0/parts").is_some() => history(reader, ""),
        _ => {}
    }
}

fn received(reader: &mut Reader, _: &str, frame: &Value) -> Option<()> {
    match text(frame, "/type") {
        Some("cf_agent_mcp_servers") => {
            let mcp = frame.get("mcp").unwrap_or(frame);
            for (id, about) in mcp.get("servers")?.as_object()? {
                let server = text(about, "/server_url")
                    .map_or(id.clone(), |url| crate::wire::server::name(url, None, ""));
                reader.name_server(&id.replace('-', ""), &server);
                reader.tools(
                    &server,
                    list(mcp, "/tools").filter(|it| text(it, "/serverId") == Some(id)),
                );
                text(about, "/instructions").inspect(|text| reader.instructions(&server, text));
            }
            reader.skip_fields(mcp, &["/prompts", "/resources"]);
        }
        Some("cf_agent_use_chat_response") => parse(text(frame, "/body")?.as_bytes())
            .map_or(Some(()), |it| ai_sdk::chunk(reader, &it))?,
        Some("cf_agent_message_updated") => ai_sdk::message(reader, frame.get("message")?),
        _ => either_way(reader, frame),
    }
    Some(())
}

pub(super) fn deny(frame: &[u8], _: &[&str], _: &str) -> Option<String> {
    let mut frame = parse(frame)?;
    set(&mut frame, "approved", false);
    Some(frame.to_string())
}
