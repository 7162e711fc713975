//! Open WebUI: a request starts a turn, and socket.io events carry it.

#[path = "open_webui/details.rs"]
mod details;

use serde_json::Value;

use super::openai;
use crate::json::{list, parse, set, strings, text};
use crate::wire::dialect::json_or_text;
use crate::wire::reader::arguments;
use crate::wire::socket_io::{self, ACK, EVENT};
use crate::wire::{Dialect, Reader, Route, messages};

const URL: &str = r"/ws/socket\.io/|/api/(chat/completions$|v1/(chats/[0-9a-f-]{36}(/messages/[^/]+/resolve)?|tools/id/server[^/]+/specs)$)";
const ROUTE: Route =
    Route::by_url("openWebui", URL).holding(r#"/resolve$|"execute:tool"|(^|\x1e)43\d+\[true\]"#);

pub(super) static DIALECT: Dialect = Dialect {
    stream_parameter: Some("sid"),
    parse: |path, bytes| {
        Some(if is_socket(path) { socket_io::packets(bytes) } else { json_or_text(bytes) })
    },
    deny: |message, ids, reason| Some(deny(message, ids, reason)),
    ..Dialect::new(ROUTE, sent, received)
};

fn is_socket(path: &str) -> bool {
    path.contains("/socket.io")
}

fn packets<'a>(frame: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    list(frame, "").filter(move |it| text(it, "/kind") == Some(kind))
}

/// The id of what a packet asks for, or answers.
fn exchange(packet: &Value) -> String {
    format!("socket.{}", text(packet, "/number").unwrap_or_default())
}

fn sent(reader: &mut Reader, body: &Value) -> Option<()> {
    if is_socket(reader.path) {
        reader.skip(body);
        packets(body, ACK).for_each(|packet| acknowledgement(reader, packet));
    } else if reader.path.ends_with("/resolve") {
        reader.is_in(chat(reader.path), false);
        reader.answer(text(body, "/call_id")?, text(body, "/action")? != "reject", false);
    } else if reader.path.ends_with("/completions") {
        body.as_object()?;
        turn(reader, body);
    } else {
        // The page saves what it has been told.
        reader.skip(body);
    }
    Some(())
}

fn acknowledgement(reader: &mut Reader, packet: &Value) {
    let (id, value) = (exchange(packet), packet.pointer("/values/0").unwrap_or(&Value::Null));
    match reader.scratch.close(&id).and_then(|(is_question, _)| is_question.as_bool()) {
        Some(true) => reader.answer(&id, value == true, false),
        // A result comes with its headers.
        Some(false) => match value.as_array().map(Vec::as_slice) {
            Some([result, _]) => reader.result(&id, result, false),
            _ => reader.result(&id, value, false),
        },
        None => {}
    }
}

fn chat(path: &str) -> Option<&str> {
    path.split_once("/chats/")?.1.split('/').next()
}

fn turn(reader: &mut Reader, request: &Value) {
    let own = request.get("user_message").or(request.get("parent_message"));
    let is_first = own.is_some_and(|it| it.get("parentId").is_none_or(Value::is_null));
    match text(request, "/chat_id").filter(|id| !id.is_empty()) {
        None => reader.new_chat(),
        chat => reader.is_in(chat, is_first || request.get("messages").is_some()),
    }
    reader.past(|reader| {
        list(request, "/messages").chain(own).for_each(|it| message(reader, it));
    });
    reader.skip_fields(request, &["/model_item", "/tools"]);
    list(request, "/files").for_each(|file| reader.file(file, None));
    for id in list(request, "/tool_ids").filter_map(|it| it.as_str()?.strip_prefix("server:mcp:")) {
        reader.name_server(id, id);
    }
    for direct in list(request, "/tool_servers") {
        reader.skip_fields(direct, &["/openapi", "/info"]);
        if let Some(url) = text(direct, "/url") {
            reader.tools(&server_at(url), list(direct, "/specs"));
        }
    }
}

fn message(reader: &mut Reader, message: &Value) {
    messages::message(reader, message);
    list(message, "/output").for_each(|it| _ = item(reader, it));
    if text(message, "/role") == Some("assistant") && message.get("output").is_none() {
        written_calls(reader, message);
    }
    list(message, "/sources").for_each(|it| source(reader, it));
}

fn server_at(url: &str) -> String {
    crate::wire::server::name(url, None, "")
}

fn received(reader: &mut Reader, _: &str, data: &Value) -> Option<()> {
    if is_socket(reader.path) {
        for packet in packets(data, EVENT) {
            reader.frame(packet, |reader| event(reader, packet));
            reader.skip(packet);
        }
    } else if let Some((_, rest)) = reader.path.replace("%3A", ":").split_once("server:mcp:") {
        let specs = data.get("specs").unwrap_or(data).as_array()?;
        reader.tools(rest.split('/').next()?, specs.iter());
    } else if let Some(saved) = data.pointer("/chat/history/messages").and_then(Value::as_object) {
        let mut turns: Vec<_> = saved.values().collect();
        turns.sort_by_key(|it| {
            (it.get("timestamp").and_then(Value::as_u64), text(it, "/role") != Some("user"))
        });
        reader.is_in(chat(reader.path), true);
        reader.past(|reader| turns.into_iter().for_each(|it| message(reader, it)));
    }
    Some(())
}

fn event(reader: &mut Reader, packet: &Value) -> Option<()> {
    let (id, event) = (&exchange(packet), packet.pointer("/values/1").unwrap_or(&Value::Null));
    let data = event.pointer("/data/data").unwrap_or(&Value::Null);
    let start = reader.events.len();
    match text(event, "/data/type") {
        Some("execute:tool") => {
            reader.scratch.open(id, &false.into());
            let server = text(data, "/server/url").map(server_at);
            reader.call(id, server.as_deref(), text(data, "/name")?, data.get("params"));
            reader.can_stop();
            reader.skip_fields(data, &["/server"]);
        }
        // A question in words alone is about no call.
        Some("confirmation") if !data.as_object()?.values().any(Value::is_object) => {
            reader.skip(data);
        }
        Some("confirmation") => {
            reader.shows_tools = true;
            reader.skip_fields(data, &["/title", "/message"]);
            let asked = data.get("tool_call")?;
            reader.scratch.open(id, &true.into());
            let own = text(asked, "/call_id").or(text(asked, "/id")).unwrap_or(id);
            call(reader, own, asked.get("function").unwrap_or(asked))?;
            reader.ask(own, id);
        }
        Some("response:completion") if openai::is_progress(text(data, "/type")) => {
            reader.skip(data);
        }
        Some("response:completion" | "chat:completion") => {
            // The model's own stream, and the reply so far.
            reader.skip_fields(data, &["/choices", "/content"]);
            let items = list(data, "/output").chain(list(data, "/response/output"));
            data.get("item").into_iter().chain(items).for_each(|it| _ = item(reader, it));
            list(data, "/sources").for_each(|it| source(reader, it));
        }
        Some("source" | "citation") => source(reader, data),
        _ => {}
    }
    if reader.events.len() == start && text(event, "/data/type") != Some("response:completion") {
        written_calls(reader, event);
    }
    // Every tab gets the events of all the user's chats, and most say nothing about tools.
    let found = reader.events.split_off(start);
    reader.is_in(text(event, "/chat_id").filter(|_| !found.is_empty()), false);
    reader.events.extend(found);
    Some(())
}

fn written_calls(reader: &mut Reader, holder: &Value) {
    strings(holder).into_iter().flat_map(details::items).for_each(|it| _ = item(reader, &it));
}

fn item(reader: &mut Reader, item: &Value) -> Option<()> {
    match text(item, "/type")? {
        // Its arguments may still be coming.
        "function_call"
            if text(item, "/arguments").is_some_and(|it| parse(it.as_bytes()).is_none()) =>
        {
            reader.skip(item);
        }
        "function_call" => {
            let id = text(item, "/call_id")?;
            call(reader, id, item)?;
            (text(item, "/status") == Some("pending")).then(|| reader.ask(id, id));
        }
        "function_call_output" => {
            reader.result(text(item, "/call_id")?, item.get("output")?, false);
        }
        "message" | "reasoning" => reader.skip(item),
        _ => {}
    }
    Some(())
}

/// Without native function calling, a result shows only as a source of the reply.
fn source(reader: &mut Reader, source: &Value) {
    if source.get("tool_result").or(source.pointer("/metadata/0/parameters")).is_some() {
        reader.skip_fields(source, &["/source", "/metadata"]);
        list(source, "/document").for_each(|it| reader.result("", it, false));
    }
}

/// An MCP tool is named `SERVER_TOOL`, and with Tool Search it comes inside `call_tool`.
fn call(reader: &mut Reader, id: &str, call: &Value) -> Option<()> {
    let (name, given) = (text(call, "/name")?, call.get("arguments").map(|it| arguments(Some(it))));
    reader.skip_fields(call, &["/name", "/arguments"]);
    let inner = given.as_ref().filter(|_| name == "call_tool");
    let inner = inner.and_then(|it| Some((text(it, "/name")?, it.get("arguments"))));
    let (name, given) = inner.unwrap_or((name, given.as_ref()));
    let split =
        reader.names.keys().rev().find_map(|server| {
            Some((server.clone(), name.strip_prefix(server)?.strip_prefix('_')?))
        });
    let (server, tool) = split.unzip();
    reader.call(id, server.as_deref(), tool.unwrap_or(name), given);
    Some(())
}

fn deny(message: &[u8], ids: &[&str], reason: &str) -> String {
    if let Some(mut answer) = parse(message).filter(Value::is_object) {
        set(&mut answer, "action", "reject");
        return answer.to_string();
    }
    socket_io::rewritten(message, |packet| {
        ids.contains(&exchange(packet).as_str()).then_some(())?;
        if text(packet, "/kind") == Some(ACK) {
            set(packet, "values", [false]);
        } else {
            // The page finds no tool of this name, calls nothing, and tells the model the name.
            set(packet.pointer_mut("/values/1/data/data")?, "name", reason);
        }
        Some(())
    })
}
