//! claude.ai: the connectors' bootstrap stream, standing approvals, and the legacy chat protocol.

use serde_json::Value;

use super::anthropic;
use crate::event::EventKind;
use crate::json::{list, text};
use crate::wire::{Dialect, Reader, Route, messages};

/// The parent of a chat's first message.
const ROOT_MESSAGE: &str = "00000000-0000-4000-8000-000000000000";

const URL: &str = r"/api/(account$|organizations/[^/]+/(mcp/v2/bootstrap|chat_conversations/[^/?]+(\?tree=|/((retry_)?completion|tool_approval)$)))";
const ROUTE: Route = Route::by_url("claude", URL).holding("/tool_approval$");

/// That `is_approved: false` denies is a guess, so it writes no denial.
pub(super) static DIALECT: Dialect =
    Dialect { is_untried: true, home: Some("claude.ai"), ..Dialect::new(ROUTE, sent, received) };

fn chat(path: &str) -> Option<&str> {
    path.split_once("/chat_conversations/")?.1.split('/').next()
}

fn sent(reader: &mut Reader, request: &Value) -> Option<()> {
    if reader.path.ends_with("/account") {
        reader.skip(request);
        return Some(());
    }
    request.as_object()?;
    reader.skip_fields(request, &["/tools"]);
    let is_first = request.get("prompt").is_some()
        && text(request, "/parent_message_uuid").is_none_or(|it| it == ROOT_MESSAGE);
    reader.is_in(chat(reader.path), is_first);
    if reader.path.ends_with("/tool_approval") {
        let standing = text(request, "/approval_option").is_some_and(|it| it != "once");
        reader.answer(
            text(request, "/tool_use_id")?,
            request.get("is_approved")? == true,
            standing,
        );
    }
    user(reader, request, "/prompt");
    Some(())
}

fn user(reader: &mut Reader, message: &Value, words: &str) {
    message.pointer(words).into_iter().for_each(|words| reader.user(words));
    for file in list(message, "/attachments").chain(list(message, "/files")) {
        reader.file(file, text(file, "/extracted_content"));
    }
}

fn received(reader: &mut Reader, event: &str, data: &Value) -> Option<()> {
    if reader.path.ends_with("/account") {
        // Many sites have this path, so its other formats are none of this dialect's business.
        reader.skip(data);
        return standing_approvals(reader, data).or(Some(()));
    }
    match event {
        "server_list" => list(data, "/servers").try_for_each(|it| {
            reader.name_server(text(it, "/uuid")?, text(it, "/name")?);
            Some(())
        })?,
        "server_base" if text(data, "/instructions").is_some() => {
            reader.instructions(&reader.server(text(data, "/uuid")?), text(data, "/instructions")?);
        }
        "tools" => reader.tools(
            &reader.server(text(data, "/server_uuid")?),
            data.get("tools")?.as_array()?.iter(),
        ),
        "resources" | "skills" => reader.skip(data),
        _ if reader.path.ends_with("/bootstrap") => {}
        _ if reader.path.ends_with("completion") => anthropic::event(reader, data)?,
        _ if reader.path.ends_with("/tool_approval") => reader.skip(data),
        _ => history(reader, data.get("chat_messages")?.as_array()?),
    }
    Some(())
}

fn history(reader: &mut Reader, turns: &[Value]) {
    reader.is_in(chat(reader.path), true);
    reader.past(|reader| {
        for message in turns {
            if text(message, "/sender") == Some("human") {
                user(reader, message, "/content");
            }
            list(message, "/content").for_each(|block| _ = messages::block(reader, block));
        }
    });
}

/// A key is `SERVER:TOOL` for a tool that is switched on, with `-HASH` for one that is always allowed.
fn standing_approvals(reader: &mut Reader, account: &Value) -> Option<()> {
    let enabled = account
        .pointer("/settings/enabled_mcp_tools")?
        .as_object()?
        .iter()
        .filter(|(_, on)| *on == true);
    let tools = enabled.filter_map(|(key, _)| {
        let (server, tool) =
            key.rsplit_once('-').filter(|(_, hash)| hash.len() == 32)?.0.split_once(':')?;
        Some((server.to_owned(), tool.to_owned()))
    });
    reader.say(EventKind::AlwaysAllowed(tools.collect()));
    Some(())
}
