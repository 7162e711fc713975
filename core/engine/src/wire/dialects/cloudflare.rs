//! Cloudflare's agents, which wrap the AI SDK's stream in a socket.

use super::ai_sdk;
use crate::json::{list, parse, set, text};
use crate::wire::{Dialect, Reader, Route};

const URL: &str = r"^wss?://[^/]+/agents/[^/]+/[^/]+|/agents/[^/]+/[^/]+/get-messages";
const ROUTE: Route = Route::by_url("cloudflare", URL).holding("cf_agent_tool_approval");

pub(super) static DIALECT: Dialect = Dialect { deny, ..Dialect::new(ROUTE, sent, received) };

fn sent(reader: &mut Reader, frame: &[u8]) -> Option<()> {
    // An agent may send frames of its own on the same socket.
    let frame = &parse(frame).unwrap_or_default();
    match text(frame, "/type") {
        Some("cf_agent_use_chat_request") => {
            ai_sdk::sent(reader, text(frame, "/init/body")?.as_bytes())?;
        }
        Some("cf_agent_tool_approval") => {
            reader.answer(text(frame, "/toolCallId")?, frame.get("approved")? == true, false);
        }
        _ => {}
    }
    Some(())
}

fn received(reader: &mut Reader, _: &str, frame: &[u8]) -> Option<()> {
    let frame = &parse(frame).unwrap_or_default();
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
                if let Some(text) = text(about, "/instructions") {
                    reader.instructions(&server, text);
                }
            }
        }
        Some("cf_agent_use_chat_response") => parse(text(frame, "/body")?.as_bytes())
            .map_or(Some(()), |it| ai_sdk::chunk(reader, &it))?,
        None if frame.is_array() => {
            reader.history(|reader| list(frame, "").for_each(|it| ai_sdk::message(reader, it)));
        }
        _ => {}
    }
    Some(())
}

fn deny(frame: &[u8], _: &[&str], _: &str) -> Option<String> {
    let mut frame = parse(frame)?;
    set(&mut frame, "approved", false);
    Some(frame.to_string())
}
