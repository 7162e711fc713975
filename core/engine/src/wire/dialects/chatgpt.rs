//! chatgpt.com: a stream of patches to one message at a time, over SSE or inside a socket.

#[path = "chatgpt/delta.rs"]
mod delta;
#[path = "chatgpt/message.rs"]
mod message;

use serde_json::Value;

use crate::json::{list, set, text};
use crate::wire::dialect::json_or_text;
use crate::wire::sse::SseSplitter;
use crate::wire::{Dialect, Reader, Route};

const URL: &str = r"^wss?:.*/ws\.chatgpt\.com/|/backend-(api|anon)/((f/)?conversation(/resume)?(\?|$)|conversations?/[0-9a-f-]{36}(/messages)?(\?|$)|aip/connectors/([^/]+/actions|mcp|.*refresh_actions)(\?|$))";
const ROUTE: Route = Route::by_url("chatgpt", URL).holding("from_client|jit_plugin_data");

/// It writes no denial: the request carries anti-bot tokens, and a rewritten one is untried.
pub(super) static DIALECT: Dialect = Dialect {
    frame: Some(r#""conversation-turn-stream""#),
    is_untried: true,
    home: Some("chatgpt.com"),
    ended: flush,
    ..Dialect::new(ROUTE, sent, received)
};

fn sent(reader: &mut Reader, request: &Value) -> Option<()> {
    if !reader.path.ends_with("/conversation") {
        reader.skip(request);
        return Some(());
    }
    request.as_object()?;
    match text(request, "/conversation_id") {
        None => reader.new_chat(),
        chat => reader.is_in(chat, false),
    }
    for sent in list(request, "/messages") {
        let Some(answer) = sent.pointer("/metadata/jit_plugin_data/from_client") else {
            // A tool's message from the page is an answer, if in a form that is not known.
            (text(sent, "/author/role") != Some("tool")).then_some(())?;
            message::read(reader, sent)?;
            continue;
        };
        reader.skip(answer);
        let answer = answer.get("user_action").unwrap_or(answer);
        let kind = text(answer, "/type").or(text(answer, "/data/type"))?;
        let target = text(answer, "/target_message_id")?;
        let is_remembered = answer.get("remember_answer").is_some_and(|it| it == true);
        reader.answer(target, kind != "deny", kind == "always_allow" || is_remembered);
        // The result may name this message as its parent.
        text(sent, "/id").inspect(|id| reader.alias(target, id));
    }
    Some(())
}

fn received(reader: &mut Reader, event: &str, data: &Value) -> Option<()> {
    if reader.path.contains("/aip/connectors") {
        let id = reader.path.split("/connectors/").nth(1)?.split('/').next()?;
        let connector = data.get("connector").unwrap_or(data);
        let server = text(connector, "/name").map_or_else(|| reader.server(id), str::to_owned);
        reader.name_server(text(connector, "/id").unwrap_or(id), &server);
        reader.tools(&server, connector.get("actions")?.as_array()?.iter());
        reader.skip(data);
    } else if data == "[DONE]" || text(data, "/type") == Some("message_stream_complete") {
        flush(reader);
    } else if event == "delta" || data.get("v").is_some() {
        patch(reader, data)?;
    } else if data.get("mapping").or(data.get("messages")).is_some() {
        history(reader, data);
    } else if let Some(whole) = ["message", "input_message"].iter().find_map(|it| data.get(it)) {
        reader.is_in(text(data, "/conversation_id"), false);
        whole.is_object().then(|| message::read(reader, whole));
    } else if !reader.path.contains("/backend-") {
        list(data, "").chain(Some(data)).for_each(|item| socket_item(reader, item));
    } else if event.is_empty() && data.get("type").or(data.get("detail")).is_none() {
        return None;
    }
    Some(())
}

fn socket_item(reader: &mut Reader, item: &Value) {
    for item in list(item, "/reply/catchups").chain(Some(item)) {
        let Some(payload) = item.pointer("/payload/payload") else { continue };
        reader.is_in(text(payload, "/conversation_id"), false);
        reader.skip_fields(payload, &["/encoded_item"]);
        for event in SseSplitter::whole(text(payload, "/encoded_item").unwrap_or_default()) {
            let data = json_or_text(event.data.as_bytes());
            // It holds the events of a stream, and never another socket's message.
            let path = std::mem::replace(&mut reader.path, "/backend-api/");
            reader.frame(&data, |reader| received(reader, &event.name, &data));
            reader.path = path;
        }
        list(payload, "/update_content/messages").for_each(|it| _ = message::read(reader, it));
    }
}

/// What a delta adds is read with its message, once that is whole.
fn patch(reader: &mut Reader, delta: &Value) -> Option<()> {
    for patch in delta::patches(&mut reader.scratch.state, delta) {
        if patch.value.get("message").is_some_and(Value::is_object) {
            flush(reader);
            reader.is_in(text(patch.value, "/conversation_id"), false);
            set(&mut reader.scratch.state, "document", patch.value.clone());
        } else {
            let document = reader.scratch.state.get_mut("document")?;
            let is_reply = text(document, "/message/author/role") == Some("assistant")
                && text(document, "/message/recipient").is_none_or(|it| it == "all");
            // A reply's words and citations change in many ways, and none of them matters here.
            patch.apply(document).or((is_reply && !patch.path.is_empty()).then_some(()))?;
        }
        reader.skip(patch.value);
    }
    let current = reader.scratch.state.pointer("/document/message")?;
    if text(current, "/status") == Some("finished_successfully")
        || text(current, "/metadata/jit_plugin_data/from_server/type") == Some("confirm_action")
    {
        flush(reader);
    }
    Some(())
}

/// Says what the message being patched holds so far. Saying it twice does no harm.
fn flush(reader: &mut Reader) {
    let state = std::mem::take(&mut reader.scratch.state);
    if let Some(whole) = state.pointer("/document/message") {
        reader.frame(whole, |reader| message::read(reader, whole));
    }
    reader.scratch.state = state;
}

fn history(reader: &mut Reader, page: &Value) {
    let nodes = page.get("mapping").and_then(Value::as_object).into_iter().flatten();
    let mut messages: Vec<_> =
        nodes.filter_map(|(_, node)| node.get("message")).chain(list(page, "/messages")).collect();
    let time = |message: &Value| message.get("create_time").and_then(Value::as_f64).unwrap_or(0.0);
    messages.sort_by(|a, b| time(a).total_cmp(&time(b)));
    let has_more = page
        .get("page_info")
        .and_then(Value::as_object)
        .is_some_and(|it| it.iter().any(|(key, flag)| key.starts_with("has_") && flag == true));
    reader.is_in(reader.path.split('/').find(|step| step.len() == 36), !has_more);
    reader.past(|reader| messages.into_iter().for_each(|it| _ = message::read(reader, it)));
}
