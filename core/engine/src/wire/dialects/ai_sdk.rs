//! Apps on the Vercel AI SDK's UI message stream. It never shows a tool's description or server.

use serde_json::Value;

use crate::event::EventKind;
use crate::json::{list, list_mut, parse, set, text};
use crate::wire::{Dialect, Reader, Route};

const BODY: &[&str] = &[
    r#""trigger"\s*:\s*"(submit|regenerate)-|"messages?"\s*:\s*\[?\s*\{[^\[]{0,300}"parts"\s*:\s*\[\s*\{\s*"type""#,
];
const ROUTE: Route = Route::by_body("aiSdk", BODY).holding("approval-responded");

/// What an app adds to a call for its own screen.
const DISPLAY: [&str; 3] = ["/title", "/toolMetadata", "/rawInput"];

pub(super) static DIALECT: Dialect = Dialect {
    header: Some("x-vercel-ai-ui-message-stream"),
    frame: Some(r#"":\s*"(start-step"|tool-(input|output|approval)-)"#),
    deny,
    ..Dialect::new(ROUTE, sent, received)
};

fn sent(reader: &mut Reader, request: &Value) -> Option<()> {
    turn(reader, request, text(request, "/id"))
}

pub(super) fn turn(reader: &mut Reader, request: &Value, chat: Option<&str>) -> Option<()> {
    // An app adds what it likes beside the messages: its own tools, its servers and their keys.
    let is_message = |it: &Value| it.get("parts").or(it.get("role")).is_some();
    let fields = request.as_object()?.values();
    fields.filter(|it| !list(it, "").chain([*it]).any(is_message)).for_each(|it| reader.skip(it));
    reader.scratch.knows_chat = true;
    let messages: Vec<_> = list(request, "/messages").chain(request.get("message")).collect();
    let read = |reader: &mut Reader| messages.iter().for_each(|it| message(reader, it));
    // An app may send the last message alone.
    if chat.is_some() {
        reader.is_in(chat, request.get("messages").is_some());
        reader.past(read);
    } else {
        reader.history(read);
    }
    for part in messages.iter().flat_map(|it| list(it, "/parts")).filter(|it| is_answer(it)) {
        reader.skip_fields(part, &["/approval"]);
        reader.answer(
            text(part, "/toolCallId")?,
            part.pointer("/approval/approved")? == true,
            false,
        );
    }
    Some(())
}

fn is_answer(part: &Value) -> bool {
    text(part, "/state") == Some("approval-responded")
}

pub(super) fn message(reader: &mut Reader, message: &Value) {
    match message.get("parts").or(message.get("content")) {
        Some(parts) if text(message, "/role") == Some("user") => return reader.user(parts),
        _ => reader.say(EventKind::ModelReply),
    }
    for part in list(message, "/parts") {
        if matches!(text(part, "/type"), Some("text" | "reasoning")) {
            reader.skip(part);
        }
        let name =
            text(part, "/toolName").or(text(part, "/type").and_then(|it| it.strip_prefix("tool-")));
        let (Some(id), Some(name)) = (text(part, "/toolCallId"), name) else { continue };
        call(reader, id, name, part);
        reader.skip_fields(part, &DISPLAY);
        match (text(part, "/state"), text(part, "/approval/id")) {
            (Some("approval-requested"), Some(question)) => reader.ask(id, question),
            (Some("output-available" | "output-error" | "output-denied"), _) => {
                reader.skip_fields(part, &["/approval"]);
            }
            _ => {}
        }
        part.get("output").inspect(|output| reader.result(id, output, false));
        part.get("errorText").inspect(|error| reader.result(id, error, true));
    }
}

fn received(reader: &mut Reader, _: &str, data: &Value) -> Option<()> {
    // A stream is resumed at `API/CHAT/stream`, and its request has no body.
    if !std::mem::replace(&mut reader.scratch.knows_chat, true) {
        reader.is_in(reader.path.strip_suffix("/stream").and_then(resumed_chat), false);
    }
    if data.is_object() { chunk(reader, data) } else { (data == "[DONE]").then_some(()) }
}

/// An app's own endpoint may also end in `/chat/stream`.
fn resumed_chat(path: &str) -> Option<&str> {
    let (api, chat) = path.rsplit_once('/')?;
    (api.ends_with("/chat") || chat.contains(char::is_numeric) && chat.len() > 8).then_some(chat)
}

pub(super) fn chunk(reader: &mut Reader, chunk: &Value) -> Option<()> {
    let id = text(chunk, "/toolCallId");
    reader.skip_fields(chunk, &DISPLAY);
    match text(chunk, "/type").unwrap_or_default() {
        "tool-input-available" => call(reader, id?, text(chunk, "/toolName")?, chunk),
        "tool-approval-request" => reader.ask(id?, text(chunk, "/approvalId")?),
        "tool-output-available" if chunk.get("preliminary").is_none_or(|it| it != true) => {
            reader.result(id?, chunk.get("output").unwrap_or(&Value::Null), false);
        }
        "tool-output-error" => reader.result(id?, chunk.get("errorText")?, true),
        // The whole follows, or the call was never made.
        "tool-input-delta"
        | "tool-output-available"
        | "tool-input-error"
        | "tool-approval-response"
        | "text-delta"
        | "reasoning-delta" => reader.skip(chunk),
        _ => {}
    }
    Some(())
}

/// Cloudflare's agents name a tool `tool_SERVER_TOOL`.
fn call(reader: &mut Reader, id: &str, name: &str, part: &Value) {
    let named = name.strip_prefix("tool_").and_then(|it| it.split_once('_'));
    let known = named.and_then(|(server, tool)| Some((reader.names.get(server)?.clone(), tool)));
    reader.call(
        id,
        known.as_ref().map(|(server, _)| server.as_str()),
        known.as_ref().map_or(name, |(_, tool)| tool),
        part.get("input"),
    );
}

fn deny(body: &[u8], ids: &[&str], reason: &str) -> Option<String> {
    let mut request = parse(body)?;
    let mut deny_in = |message: &mut Value| {
        let denied = list_mut(message, "/parts").filter(|it| {
            is_answer(it) && text(it, "/toolCallId").is_some_and(|id| ids.contains(&id))
        });
        for approval in denied.filter_map(|part| part.get_mut("approval")) {
            set(approval, "approved", false);
            set(approval, "reason", reason);
        }
    };
    list_mut(&mut request, "/messages").for_each(&mut deny_in);
    request.get_mut("message").into_iter().for_each(deny_in);
    Some(request.to_string())
}
