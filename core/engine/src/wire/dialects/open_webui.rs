//! Open WebUI: a request starts a turn, and socket.io events carry it.

use serde_json::Value;

use crate::json::{list, parse, set, text};
use crate::wire::reader::arguments;
use crate::wire::{Dialect, Reader, Route, messages};

const URL: &str = r"^wss?://[^/]+/ws/socket\.io/|/api/(chat/completions$|v1/(chats/[0-9a-f-]{36}(/messages/[^/]+/resolve)?|tools/id/server[^/]+/specs)$)";
const ROUTE: Route =
    Route::by_url("openWebui", URL).holding(r#"/resolve$|"execute:tool"|^43\d+\[true\]"#);

pub(super) static DIALECT: Dialect = Dialect { deny, ..Dialect::new(ROUTE, sent, received) };

/// A socket.io packet: its type, the number by which it is acknowledged, and its arguments.
fn packet(frame: &[u8]) -> Option<(&str, &str, Value)> {
    let frame = str::from_utf8(frame).ok()?;
    let (head, arguments) = frame.split_at_checked(frame.find('[')?)?;
    let (kind, number) = head.split_at_checked(2)?;
    Some((kind, number, parse(arguments.as_bytes())?))
}

fn sent(reader: &mut Reader, body: &[u8]) -> Option<()> {
    if reader.path.contains("/socket.io") {
        let Some(("43", number, arguments)) = packet(body) else { return Some(()) };
        let (id, value) = (format!("socket.{number}"), arguments.get(0).unwrap_or(&Value::Null));
        match reader.close(&id).and_then(|(kind, _)| kind.as_bool()) {
            Some(true) => reader.answer(&id, value == true, false),
            Some(false) => reader.result(
                &id,
                value
                    .get(0)
                    .filter(|_| value.as_array().is_some_and(|it| it.len() == 2))
                    .unwrap_or(value),
                false,
            ),
            None => {}
        }
    } else if reader.path.ends_with("/resolve") {
        let answer = parse(body)?;
        reader.is_in(chat(reader.path), false);
        reader.answer(text(&answer, "/call_id")?, text(&answer, "/action")? != "reject", false);
    } else if reader.path.ends_with("/completions") {
        turn(reader, &parse(body)?);
    }
    Some(())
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
        list(request, "/messages").chain(own).for_each(|it| _ = messages::message(reader, it));
    });
    list(request, "/files").for_each(|file| reader.file(file, None));
    for id in list(request, "/tool_ids").filter_map(|it| it.as_str()?.strip_prefix("server:mcp:")) {
        reader.name_server(id, id);
    }
    for direct in list(request, "/tool_servers") {
        if let Some(url) = text(direct, "/url") {
            reader.tools(&server_at(url), list(direct, "/specs"));
        }
    }
}

fn server_at(url: &str) -> String {
    crate::wire::server::name(url, None, "")
}

fn received(reader: &mut Reader, _: &str, data: &[u8]) -> Option<()> {
    if reader.path.contains("/socket.io") {
        let Some(("42", number, arguments)) = packet(data) else { return Some(()) };
        if text(&arguments, "/0") == Some("events") {
            event(reader, number, arguments.get(1)?);
        }
        return Some(());
    }
    if let Some((_, rest)) = reader.path.replace("%3A", ":").split_once("server:mcp:") {
        let (id, specs) = (rest.split('/').next()?, parse(data)?);
        reader.tools(id, list(&specs, "").chain(list(&specs, "/specs")));
    } else if let Some(saved) =
        parse(data).as_ref().and_then(|it| it.pointer("/chat/history/messages")?.as_object())
    {
        let mut turns: Vec<_> = saved.values().collect();
        turns.sort_by_key(|it| {
            (it.get("timestamp").and_then(Value::as_u64), text(it, "/role") != Some("user"))
        });
        reader.is_in(chat(reader.path), true);
        reader.past(|reader| {
            for message in turns {
                messages::message(reader, message);
                list(message, "/output").for_each(|it| _ = item(reader, it));
            }
        });
    }
    Some(())
}

fn event(reader: &mut Reader, number: &str, event: &Value) {
    let (id, data) =
        (format!("socket.{number}"), event.pointer("/data/data").unwrap_or(&Value::Null));
    let start = reader.events.len();
    match text(event, "/data/type") {
        Some("execute:tool") => {
            reader.open(&id, &false.into());
            let server = text(data, "/server/url").map(server_at);
            reader.call(
                &id,
                server.as_deref(),
                text(data, "/name").unwrap_or_default(),
                data.get("params"),
            );
            reader.can_stop();
        }
        Some("confirmation") => {
            let Some(asked) = data.get("tool_call") else { return };
            reader.open(&id, &true.into());
            let own = text(asked, "/call_id").or(text(asked, "/id")).unwrap_or(&id);
            call(reader, own, asked.get("function").unwrap_or(asked));
            reader.ask(own, &id);
        }
        Some("response:completion" | "chat:completion") => {
            let done = data
                .get("item")
                .filter(|_| text(data, "/type") == Some("response.output_item.done"));
            done.into_iter().chain(list(data, "/output")).for_each(|it| _ = item(reader, it));
        }
        _ => {}
    }
    // Every tab gets the events of all the user's chats, and most say nothing about tools.
    let found = reader.events.split_off(start);
    reader.is_in(text(event, "/chat_id").filter(|_| !found.is_empty()), false);
    reader.events.extend(found);
}

fn item(reader: &mut Reader, item: &Value) -> Option<()> {
    let id = text(item, "/call_id")?;
    match text(item, "/type")? {
        "function_call" if parse(text(item, "/arguments")?.as_bytes()).is_some() => {
            call(reader, id, item)?;
            (text(item, "/status") == Some("pending")).then(|| reader.ask(id, id));
        }
        "function_call_output" => reader.result(id, item.get("output")?, false),
        _ => {}
    }
    Some(())
}

/// An MCP tool is named `SERVER_TOOL`, and with Tool Search it comes inside `call_tool`.
fn call(reader: &mut Reader, id: &str, call: &Value) -> Option<()> {
    let (name, given) = (text(call, "/name")?, arguments(call.get("arguments")));
    let inner = text(&given, "/name").filter(|_| name == "call_tool");
    let (name, given) = inner.map_or((name, Some(&given)), |name| (name, given.get("arguments")));
    let split =
        reader.names.keys().rev().find_map(|server| {
            Some((server.clone(), name.strip_prefix(server)?.strip_prefix('_')?))
        });
    let (server, tool) = split.unzip();
    reader.call(id, server.as_deref(), tool.unwrap_or(name), given);
    Some(())
}

fn deny(message: &[u8], _: &[&str], reason: &str) -> Option<String> {
    match packet(message) {
        Some(("43", number, _)) => Some(format!("43{number}[false]")),
        // The page finds no tool of this name, calls nothing, and tells the model the name.
        Some(("42", number, mut arguments)) => {
            set(arguments.pointer_mut("/1/data/data")?, "name", reason);
            Some(format!("42{number}{arguments}"))
        }
        _ => {
            let mut answer = parse(message)?;
            set(&mut answer, "action", "reject");
            Some(answer.to_string())
        }
    }
}
