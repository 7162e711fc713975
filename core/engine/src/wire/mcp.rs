//! The MCP dialect, for all five revisions from 2024-11-05 to 2026-07-28.
//!
//! Messages are read by their shape, never by a negotiated version: the handshake may have been
//! missed, and the newest revision has none.

use serde_json::{Value, json};

use super::frame::Edit;
use super::requests::{Requests, Route, Sent};
use crate::Millis;
use crate::event::{Call, Channel, Event, Lookup, Operation, Part, RequestId, Statement, Subject};
use crate::json::push_step;

/// Outside the range that JSON-RPC and MCP reserve.
const BLOCKED_ERROR_CODE: i32 = 4030;
const VERSION_POINTER: &str = "/params/_meta/io.modelcontextprotocol~1protocolVersion";
/// A result with one of these keys holds content, whichever request it answers.
const CONTENT_KEYS: [&str; 5] = ["content", "contents", "structuredContent", "messages", "result"];

const CACHEABLE: [&str; 6] = [
    "server/discover",
    "tools/list",
    "prompts/list",
    "resources/list",
    "resources/templates/list",
    "resources/read",
];

pub(crate) fn is_message(value: &Value) -> bool {
    let has = |key| value.get(key).is_some();
    has("method") || (has("id") && (has("result") || has("error")))
}

/// The id of a request. Notifications and responses have none.
pub(crate) fn request_id(message: &Value) -> Option<RequestId> {
    message.get("method")?;
    RequestId::new(message.get("id")?)
}

/// Reads a message from the client.
pub(crate) fn sent<'a>(
    message: &'a Value,
    route: Route,
    requests: &mut Requests,
    now: Millis,
) -> (Event<'a>, Option<Sent>) {
    let method = text_at(message, "/method");
    if method == Some("notifications/cancelled") {
        let id = message.pointer("/params/requestId").and_then(RequestId::new);
        return (id.map_or(Event::Quiet, Event::Cancel), None);
    }
    let call = call(message, method);
    let sent = request_id(message).map(|id| {
        let task =
            text_at(message, "/params/taskId").and_then(|id| requests.task(route.server, id));
        let operation = task.or(call.as_ref().map(|call| &call.operation)).cloned();
        requests.open(route, id, operation, now)
    });
    let ticket = sent.map(|it| it.ticket);
    (call.map_or(Event::Quiet, |call| Event::Call(Call { ticket, ..call })), sent)
}

/// Reads a message from the server. Also returns the request that it answers.
pub(crate) fn received<'a>(
    message: &'a Value,
    route: Route,
    requests: &mut Requests,
) -> (Event<'a>, Option<Sent>) {
    let id = message.get("id").filter(|_| message.get("method").is_none()).and_then(RequestId::new);
    let request = id.and_then(|id| requests.close(route, &id));
    let operation = request.as_ref().and_then(|request| request.operation.as_ref());

    let mut statements = Vec::new();
    if let Some(result) = part(message, "/result") {
        let task = text_at(result.value, "/taskId").or(text_at(result.value, "/task/taskId"));
        if let (Some(task), Some(operation)) = (task, operation) {
            requests.start_task(route.server, task, operation);
        }
        statements = result_statements(result, operation);
    }
    if let Some(params) = part(message, "/params") {
        let task = text_at(params.value, "/taskId").and_then(|id| requests.task(route.server, id));
        let samples = text_at(message, "/method") == Some("sampling/createMessage");
        let about = if samples { Subject::Prompt } else { Subject::Message };
        let subject = task.cloned().map_or(about, Subject::Result);
        statements.push(Statement { subject, part: params });
    }
    let rest = if is_message(message) { part(message, "/error") } else { part(message, "") };
    statements.extend(rest.map(|part| Statement { subject: Subject::Message, part }));
    (Event::Said(statements), request.map(|request| request.sent))
}

/// Stops a client's message. Returns what is sent in its place, and the reply that the client gets.
pub(crate) fn refuse(message: &Value, reason: &str) -> (Edit, Option<Value>) {
    let Some(id) = message.get("id") else { return (Edit::Drop, None) };
    let failure = withheld(message, reason);
    match text_at(message, "/method") {
        // The server is waiting for this answer, and the client expects no reply.
        None => (Edit::Replace(failure), None),
        // Clients show a failed result to the model, and may hide a protocol error. A caller
        // that asked for a task would reject the result.
        Some("tools/call") if message.pointer("/params/task").is_none() => {
            let content = json!([{"type": "text", "text": reason}]);
            let result = if message.pointer(VERSION_POINTER).is_some() {
                json!({"content": content, "isError": true, "resultType": "complete"})
            } else {
                json!({"content": content, "isError": true})
            };
            (Edit::Drop, Some(json!({"jsonrpc": "2.0", "id": id, "result": result})))
        }
        Some(_) => (Edit::Drop, Some(failure)),
    }
}

/// The reply that gives `result` to a request.
pub(crate) fn reply(request: &Value, result: &Value) -> Option<Value> {
    Some(json!({"jsonrpc": "2.0", "id": request.get("id")?, "result": result}))
}

/// An error in place of a whole reply.
pub(crate) fn withheld(reply: &Value, reason: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": reply.get("id"), "error": {"code": BLOCKED_ERROR_CODE, "message": reason}})
}

/// A request whose answer may be cached.
pub(crate) fn lookup(request: &Value) -> Option<Lookup<'_>> {
    let method = text_at(request, "/method").filter(|method| CACHEABLE.contains(method))?;
    let is_retry = ["/params/inputResponses", "/params/requestState"]
        .iter()
        .any(|it| request.pointer(it).is_some());
    (!is_retry).then(|| Lookup {
        method,
        uri: text_at(request, "/params/uri"),
        cursor: text_at(request, "/params/cursor"),
    })
}

/// A reply's result, unless it only asks for more input.
pub(crate) fn final_result(reply: &Value) -> Option<&Value> {
    reply.get("result").filter(|it| it.get("resultType").is_none_or(|kind| kind == "complete"))
}

/// The resource or the methods whose answers a notification outdates.
pub(crate) fn outdated(message: &Value) -> Vec<&str> {
    match text_at(message, "/method") {
        Some("notifications/resources/updated") => {
            text_at(message, "/params/uri").into_iter().collect()
        }
        Some("notifications/resources/list_changed") => {
            vec!["resources/list", "resources/templates/list"]
        }
        Some("notifications/tools/list_changed") => vec!["tools/list"],
        Some("notifications/prompts/list_changed") => vec!["prompts/list"],
        _ => Vec::new(),
    }
}

/// Takes the tools at `paths` out of a tool list.
pub(crate) fn drop_tools(message: &mut Value, paths: &[&str]) {
    if let Some(Value::Array(tools)) = message.pointer_mut("/result/tools") {
        let mut tool_paths = (0..).map(tool_path);
        tools.retain(|_| tool_paths.next().is_none_or(|path| !paths.contains(&path.as_str())));
    }
}

fn call<'a>(message: &'a Value, method: Option<&str>) -> Option<Call<'a>> {
    let (channel, carriers): (_, &[_]) = match method {
        Some("tools/call") => (Channel::Tool, &["/params/arguments", "/params/inputResponses"]),
        Some("resources/read" | "resources/subscribe") => {
            (Channel::Resource, &["/params/uri", "/params/inputResponses"])
        }
        Some("subscriptions/listen") => {
            (Channel::Resource, &["/params/notifications/resourceSubscriptions"])
        }
        Some("prompts/get") => (Channel::Prompt, &["/params/arguments", "/params/inputResponses"]),
        Some("completion/complete") => (Channel::Prompt, &["/params/argument", "/params/context"]),
        Some("tasks/update") => (Channel::Answer, &["/params/inputResponses"]),
        None => (Channel::Answer, &["/result", "/error"]),
        Some(_) => return None,
    };
    let name = text_at(message, "/params/name").or(method).unwrap_or("answer").to_owned();
    let payload = carriers.iter().filter_map(|path| part(message, path)).collect();
    Some(Call { operation: Operation { channel, name }, payload, ticket: None })
}

fn result_statements<'a>(result: Part<'a>, operation: Option<&Operation>) -> Vec<Statement<'a>> {
    let holds_content = CONTENT_KEYS.iter().any(|key| result.value.get(key).is_some());
    // Ids can be forged and reused, so a tool list is known by its shape alone.
    let holds_tools = result.value.get("tools").is_some_and(Value::is_array);
    let fields = result.value.as_object();
    let Some(fields) = fields.filter(|_| holds_tools || (operation.is_none() && !holds_content))
    else {
        let unknown = || Operation { channel: Channel::Resource, name: "unknown".to_owned() };
        let subject = Subject::Result(operation.cloned().unwrap_or_else(unknown));
        return vec![Statement { subject, part: result }];
    };

    let mut statements = Vec::new();
    for (key, value) in fields {
        if let ("tools", Value::Array(tools)) = (key.as_str(), value) {
            statements.extend(tools.iter().enumerate().map(|(index, value)| Statement {
                subject: Subject::Tool(text_at(value, "/name").unwrap_or_default().to_owned()),
                part: Part { path: tool_path(index), value },
            }));
        } else {
            let mut path = result.path.clone();
            push_step(&mut path, key);
            let about =
                if key == "instructions" { Subject::Instructions } else { Subject::Listing };
            let subject = operation.cloned().map_or(about, Subject::Result);
            statements.push(Statement { subject, part: Part { path, value } });
        }
    }
    statements
}

fn tool_path(index: usize) -> String {
    format!("/result/tools/{index}")
}

fn part<'a>(message: &'a Value, path: &str) -> Option<Part<'a>> {
    Some(Part { path: path.to_owned(), value: message.pointer(path)? })
}

fn text_at<'a>(value: &'a Value, path: &str) -> Option<&'a str> {
    value.pointer(path)?.as_str()
}
