//! chatgpt.com: a stream of patches to one message at a time, over SSE or inside a socket.

use serde_json::{Value, json};

use crate::json::{list, parse, set, text};
use crate::wire::limits::MAX_MESSAGE;
use crate::wire::sse::SseSplitter;
use crate::wire::{Dialect, Reader, Route};

const CALL_TOOL: &str = "api_tool.call_tool";
const MAX_PATCH_DEPTH: u8 = 4;

const URL: &str = r"^wss?:.*/ws\.chatgpt\.com/|/backend-api/((f/)?conversation(/resume)?$|conversations?/[0-9a-f-]{36}(/messages)?(\?|$)|aip/connectors/([^/]+/actions|mcp|.*refresh_actions)(\?|$))";
const ROUTE: Route = Route::by_url("chatgpt", URL).holding("from_client");

/// It writes no denial: the request carries anti-bot tokens, and a rewritten one is untried.
pub(super) static DIALECT: Dialect =
    Dialect { is_untried: true, home: Some("chatgpt.com"), ..Dialect::new(ROUTE, sent, received) };

fn sent(reader: &mut Reader, body: &[u8]) -> Option<()> {
    if !reader.path.ends_with("/conversation") {
        return Some(());
    }
    let request = parse(body)?;
    match text(&request, "/conversation_id") {
        None => reader.new_chat(),
        chat => reader.is_in(chat, false),
    }
    for sent in list(&request, "/messages") {
        let Some(answer) = sent.pointer("/metadata/jit_plugin_data/from_client") else {
            message(reader, sent);
            continue;
        };
        let answer = answer.get("user_action").unwrap_or(answer);
        let kind = text(answer, "/type").or(text(answer, "/data/type"))?;
        let target = text(answer, "/target_message_id")?;
        reader.answer(
            target,
            kind != "deny",
            kind == "always_allow" || answer.get("remember_answer").is_some_and(|it| it == true),
        );
        // The result may name this message as its parent.
        if let Some(id) = text(sent, "/id") {
            reader.ask(target, id);
        }
    }
    Some(())
}

fn received(reader: &mut Reader, event: &str, data: &[u8]) -> Option<()> {
    if data == b"[DONE]" {
        flush(reader);
        return Some(());
    }
    let data = parse(data)?;
    if reader.path.contains("/aip/connectors") {
        let id = reader.path.split("/connectors/").nth(1)?.split('/').next()?;
        let connector = data.get("connector").unwrap_or(&data);
        let server = text(connector, "/name").map_or_else(|| reader.server(id), str::to_owned);
        reader.name_server(text(connector, "/id").unwrap_or(id), &server);
        reader.tools(&server, connector.get("actions")?.as_array()?.iter());
    } else if event == "delta" || data.get("v").is_some() {
        patch(reader, &data, 0)?;
    } else if data.get("mapping").or(data.get("messages")).is_some() {
        history(reader, &data);
    } else if let Some(whole) = data.get("message").filter(|it| it.is_object()) {
        reader.is_in(text(&data, "/conversation_id"), false);
        message(reader, whole);
    } else if text(&data, "/type") == Some("message_stream_complete") {
        flush(reader);
    } else if !reader.path.contains("/backend-api/") {
        list(&data, "").chain(Some(&data)).try_for_each(|item| socket_item(reader, item))?;
    } else if event.is_empty() && data.get("type").or(data.get("detail")).is_none() {
        return None;
    }
    Some(())
}

fn socket_item(reader: &mut Reader, item: &Value) -> Option<()> {
    for item in list(item, "/reply/catchups").chain(Some(item)) {
        let Some(payload) = item.pointer("/payload/payload") else { continue };
        reader.is_in(text(payload, "/conversation_id"), false);
        let events = SseSplitter::whole(text(payload, "/encoded_item").unwrap_or_default());
        for event in events.iter().filter(|it| !it.data.contains("encoded_item")) {
            received(reader, &event.name, event.data.as_bytes())?;
        }
        list(payload, "/update_content/messages").for_each(|it| _ = message(reader, it));
    }
    Some(())
}

/// An omitted path or operation repeats the previous one.
fn patch(reader: &mut Reader, delta: &Value, depth: u8) -> Option<()> {
    let state = &mut reader.scratch.state;
    let last = |key| text(delta, key).or(text(state, key)).unwrap_or_default().to_owned();
    let (path, operation, value) = (last("/p"), last("/o"), delta.get("v").unwrap_or(&Value::Null));
    if state.is_null() {
        *state = json!({});
    }
    if depth == 0 {
        set(state, "p", path.as_str());
        set(state, "o", operation.as_str());
    }
    if operation == "patch" && value.is_array() && depth < MAX_PATCH_DEPTH {
        return list(value, "").try_for_each(|it| patch(reader, it, depth + 1));
    }
    if value.get("message").is_some() {
        flush(reader);
        reader.is_in(text(value, "/conversation_id"), false);
        set(&mut reader.scratch.state, "document", value.clone());
    } else if let Some((parent, key)) = format!("/document{path}").rsplit_once('/') {
        let parent = reader.scratch.state.pointer_mut(parent);
        let slot = match parent {
            Some(Value::Object(fields)) => Some(fields.entry(key).or_insert(Value::Null)),
            Some(Value::Array(items)) => {
                key.parse().ok().and_then(|index: usize| items.get_mut(index))
            }
            _ => None,
        };
        if let Some(slot) = slot {
            apply(slot, &operation, value);
        }
    }
    let current = reader.scratch.state.pointer("/document/message")?;
    if text(current, "/status") == Some("finished_successfully")
        || current.pointer("/metadata/jit_plugin_data").is_some()
    {
        flush(reader);
    }
    Some(())
}

fn apply(slot: &mut Value, operation: &str, value: &Value) {
    match (operation, slot, value) {
        ("append", Value::String(text), Value::String(more)) if text.len() < MAX_MESSAGE => {
            *text += more;
        }
        ("append", Value::Array(items), Value::Array(more)) => items.extend(more.iter().cloned()),
        ("append", Value::Object(fields), Value::Object(more)) => fields.extend(more.clone()),
        ("truncate", Value::String(text), length) => {
            *text = text
                .chars()
                .take(length.as_u64().and_then(|it| it.try_into().ok()).unwrap_or(0))
                .collect();
        }
        (_, slot, value) => *slot = value.clone(),
    }
}

/// Says what the message being patched holds so far. Saying it twice does no harm.
fn flush(reader: &mut Reader) {
    let state = std::mem::take(&mut reader.scratch.state);
    state.pointer("/document/message").into_iter().for_each(|it| _ = message(reader, it));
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
    reader.past(|reader| messages.into_iter().for_each(|it| _ = message(reader, it)));
}

fn message(reader: &mut Reader, message: &Value) -> Option<()> {
    let id = text(message, "/id")?;
    let parent = text(message, "/metadata/parent_id").unwrap_or(id);
    let content =
        text(message, "/content/text").or(text(message, "/content/parts/0")).unwrap_or_default();
    match text(message, "/author/role")? {
        "user" => {
            reader.user(message.pointer("/content/parts")?);
            list(message, "/metadata/attachments").for_each(|file| reader.file(file, None));
        }
        "assistant" if text(message, "/recipient") == Some(CALL_TOOL) => {
            call(reader, id, &parse(content.as_bytes())?)?;
        }
        "tool" => {
            let question = message
                .pointer("/metadata/jit_plugin_data/from_server")
                .filter(|it| text(it, "/type") == Some("confirm_action"));
            if let Some(body) = question.and_then(|it| it.get("body")) {
                text(body, "/connector_id")
                    .zip(text(body, "/connector_name"))
                    .into_iter()
                    .for_each(|(id, name)| reader.name_server(id, name));
                body.get("params").and_then(|params| call(reader, parent, params));
                let targets =
                    list(body, "/actions").filter_map(|it| text(it, "/target_message_id"));
                targets.chain([id]).for_each(|approval| reader.ask(parent, approval));
            } else if text(message, "/author/name") == Some(CALL_TOOL)
                && message.pointer("/metadata/jit_plugin_data").is_none()
            {
                reader.result(parent, &content.into(), false);
            }
        }
        _ => {}
    }
    Some(())
}

/// The path is `/APP/LINK/TOOL`.
fn call(reader: &mut Reader, id: &str, request: &Value) -> Option<()> {
    let mut steps = text(request, "/path")?.trim_start_matches('/').split('/');
    let server = reader.server(steps.next()?);
    reader.call(id, Some(&server), steps.next_back()?, request.get("args"));
    Some(())
}
