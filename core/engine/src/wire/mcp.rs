//! The MCP dialect, for all five revisions from 2024-11-05 to 2026-07-28.
//!
//! Messages are read by their shape, never by a negotiated version: the handshake may have been
//! missed, and the newest revision has none.

use serde_json::{Value, json};

use super::frame::Edit;
use super::requests::{Request, RequestId, Requests, Transit};
use crate::Millis;
use crate::document::Document;
use crate::event::{Call, CallId, Credential, EventKind, Lookup, LookupAnswer};
use crate::json::{push_step, text};
use crate::subject::{Channel, Operation, Subject};

/// Outside the range that JSON-RPC and MCP reserve.
const BLOCKED_ERROR_CODE: i32 = 4030;
const VERSION_POINTER: &str = "/params/_meta/io.modelcontextprotocol~1protocolVersion";
/// A result with one of these keys holds content, whichever request it answers.
const CONTENT_KEYS: [&str; 5] = ["content", "contents", "structuredContent", "messages", "result"];
const MAX_INPUT_REQUESTS: usize = 64;
const INPUT_REQUESTS: &str = "inputRequests";

const CACHEABLE: [&str; 7] = [
    "server/discover",
    "tools/list",
    "prompts/list",
    "resources/list",
    "resources/templates/list",
    "resources/read",
    "tools/call",
];

pub(super) fn is_message(value: &Value) -> bool {
    let has = |key| value.get(key).is_some();
    has("method") || (has("id") && (has("result") || has("error")))
}

/// Reads a message from the client.
pub(super) fn sent(message: &Value, transit: &Transit, requests: &mut Requests) -> Vec<EventKind> {
    let (method, server) = (text(message, "/method"), transit.server);
    if method == Some("notifications/cancelled") {
        let id = message.pointer("/params/requestId").and_then(RequestId::new);
        return id
            .iter()
            .flat_map(|id| requests.with_id(server, id))
            .map(EventKind::Cancel)
            .collect();
    }
    let id = requests.next_number();
    let (call, lookup) =
        (call(message, CallId::Request(id)), lookup(message, id, &transit.credential));
    if let Some(id) = method.and(message.get("id")).and_then(RequestId::new) {
        let task = text(message, "/params/taskId").and_then(|id| requests.task(server, id));
        let operation = task.or(call.as_ref().map(|call| &call.operation)).cloned();
        requests.open(transit, id, operation, lookup.is_some());
    }
    call.map(EventKind::Call).into_iter().chain(lookup.map(EventKind::Lookup)).collect()
}

/// Reads a message from the server. Also returns when the request that it answers was sent.
pub(super) fn received(
    message: &Value,
    transit: &Transit,
    requests: &mut Requests,
) -> (Vec<EventKind>, Option<Millis>) {
    let server = transit.server;
    let id = message.get("id").filter(|_| message.get("method").is_none()).and_then(RequestId::new);
    let request = id.and_then(|id| requests.close(transit, &id));
    let operation = request.as_ref().and_then(|request| request.operation.as_ref());
    let call = request.as_ref().map(Request::call);

    let mut events = Vec::new();
    if let Some(result) = message.get("result") {
        let task = text(result, "/taskId").or(text(result, "/task/taskId"));
        if let (Some(task), Some(operation)) = (task, operation) {
            requests.start_task(server, task, operation);
        }
        events = input_requests(result, "/result")
            .unwrap_or_else(|| result_events(result, call.as_ref(), operation));
        let is_final = result.get("resultType").is_none_or(|kind| kind == "complete");
        if let Some(request) = request.as_ref().filter(|it| it.is_cacheable && is_final) {
            let (id, result) = (request.number, result.clone());
            let (status, credential) = (transit.status, transit.credential.clone());
            events.push(EventKind::LookupAnswer(LookupAnswer { id, result, status, credential }));
        }
    }
    if let Some(requests) = message.get("params").and_then(|it| input_requests(it, "/params")) {
        events.extend(requests);
    } else if let Some(document) = Document::at(message, "/params") {
        let task = text(message, "/params/taskId").and_then(|id| requests.task(server, id));
        events.push(match task.cloned() {
            Some(operation) => EventKind::Result { call: None, operation, document },
            None => EventKind::Statement(subject_of_request(message), document),
        });
    }
    if let Some(document) = Document::at(message, if is_message(message) { "/error" } else { "" }) {
        events.push(EventKind::Statement(Subject::Message, document));
        events.extend(call.map(EventKind::Failure));
    }
    events
        .extend(outdated(message).iter().map(|it| EventKind::Invalidation(Some((*it).to_owned()))));
    (events, request.map(|request| request.sent_at))
}

/// Stops a client's message. Returns what is sent in its place, and the reply that the client gets.
pub(super) fn refuse(message: &Value, reason: &str) -> (Edit, Option<Value>) {
    let Some(id) = message.get("id") else { return (Edit::Drop, None) };
    let failure = withheld(message, reason);
    match text(message, "/method") {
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
pub(super) fn reply(request: &Value, result: &Value) -> Option<Value> {
    Some(json!({"jsonrpc": "2.0", "id": request.get("id")?, "result": result}))
}

/// An error in place of a whole reply.
pub(super) fn withheld(reply: &Value, reason: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": reply.get("id"), "error": {"code": BLOCKED_ERROR_CODE, "message": reason}})
}

/// A request whose answer may be cached.
fn lookup(request: &Value, id: u64, credential: &Credential) -> Option<Lookup> {
    let owned = |path| text(request, path).map(str::to_owned);
    let method = owned("/method").filter(|method| CACHEABLE.contains(&method.as_str()))?;
    let has = |path| request.pointer(path).is_some();
    let (uri, cursor) = (owned("/params/uri"), owned("/params/cursor"));
    let arguments = || request.pointer("/params/arguments").cloned().unwrap_or_else(|| json!({}));
    let tool =
        (method == "tools/call").then(|| (owned("/params/name").unwrap_or_default(), arguments()));
    (has("/id") && !has("/params/inputResponses") && !has("/params/requestState")).then(|| Lookup {
        id,
        method,
        uri,
        cursor,
        tool,
        credential: credential.clone(),
        premise: None,
    })
}

/// The resource or the methods whose answers a notification outdates.
fn outdated(message: &Value) -> Vec<&str> {
    match text(message, "/method") {
        Some("notifications/resources/updated") => {
            text(message, "/params/uri").into_iter().collect()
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
pub(super) fn drop_tools(message: &mut Value, paths: &[&str]) {
    if let Some(Value::Array(tools)) = message.pointer_mut("/result/tools") {
        let paths: std::collections::BTreeSet<_> = paths.iter().copied().collect();
        let mut tool_paths = (0..).map(tool_path);
        tools.retain(|_| tool_paths.next().is_none_or(|path| !paths.contains(path.as_str())));
    }
}

fn call(message: &Value, id: CallId) -> Option<Call> {
    let method = text(message, "/method");
    let (channel, carriers): (_, &[_]) = match method {
        // JSON-RPC also takes its parameters by position.
        Some("tools/call") if message.get("params").is_some_and(Value::is_array) => {
            (Channel::Tool, &["/params"])
        }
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
    let name = text(message, "/params/name").or(method).unwrap_or("answer").to_owned();
    let payload = carriers.iter().filter_map(|path| Document::at(message, path)).collect();
    Some(Call { id, operation: Operation { channel, name }, payload })
}

fn result_events(
    result: &Value,
    call: Option<&CallId>,
    operation: Option<&Operation>,
) -> Vec<EventKind> {
    let as_result = |document| {
        let operation = operation.cloned().unwrap_or_else(Operation::unknown);
        EventKind::Result { call: call.cloned(), operation, document }
    };
    let holds_content = CONTENT_KEYS.iter().any(|key| result.get(key).is_some());
    // Ids can be forged and reused, so a tool list is known by its shape alone.
    let holds_tools = result.get("tools").is_some_and(Value::is_array);
    let is_listing = holds_tools || (operation.is_none() && !holds_content);
    let Some(fields) = result.as_object().filter(|_| is_listing) else {
        return vec![as_result(Document::new("/result", result.clone()))];
    };

    let mut events = Vec::new();
    for (key, value) in fields {
        if let ("tools", Value::Array(tools)) = (key.as_str(), value) {
            let tools = (0..).zip(tools).map(|(at, it)| Document::new(&tool_path(at), it.clone()));
            events.extend(tool_events(tools.collect()));
            continue;
        }
        let mut document = Document::new("/result", value.clone());
        push_step(&mut document.path, key);
        events.push(match key.as_str() {
            _ if operation.is_some() => as_result(document),
            "instructions" => EventKind::Statement(Subject::Instructions, document),
            _ => EventKind::Statement(Subject::Listing, document),
        });
    }
    events
}

fn subject_of_request(request: &Value) -> Subject {
    let samples = text(request, "/method") == Some("sampling/createMessage");
    if samples { Subject::Prompt } else { Subject::Message }
}

/// A server that needs input puts its requests where a result would be. Each is read as it would be
/// alone. `None` for a result that is one, whatever else it holds.
fn input_requests(holder: &Value, path: &str) -> Option<Vec<EventKind>> {
    let (fields, requests) = (holder.as_object()?, holder.get(INPUT_REQUESTS)?.as_object()?);
    let waits =
        ["/resultType", "/status"].map(|it| text(holder, it)).contains(&Some("input_required"));
    let is_few = fields.len() + requests.len() <= MAX_INPUT_REQUESTS;
    if !waits
        || !is_few
        || CONTENT_KEYS.iter().chain(&["tools"]).any(|key| fields.contains_key(*key))
    {
        return None;
    }
    let statement = |subject, parent: &str, key: &str, value: &Value| {
        let mut document = Document::new(parent, value.clone());
        push_step(&mut document.path, key);
        EventKind::Statement(subject, document)
    };
    let parent = format!("{path}/{INPUT_REQUESTS}");
    let requests =
        requests.iter().map(|(key, it)| statement(subject_of_request(it), &parent, key, it));
    let rest = fields.iter().filter(|(key, _)| *key != INPUT_REQUESTS);
    Some(requests.chain(rest.map(|(key, it)| statement(Subject::Message, path, key, it))).collect())
}

/// A list of tools, and then each definition in it.
pub(super) fn tool_events(tools: Vec<Document>) -> impl Iterator<Item = EventKind> {
    let named = tools.into_iter().map(|document| {
        let name = text(&document.value, "/name").unwrap_or_default().to_owned();
        (name.clone(), EventKind::Statement(Subject::Tool(name), document))
    });
    let (names, definitions): (Vec<_>, Vec<_>) = named.unzip();
    (!names.is_empty()).then_some(EventKind::ToolList(names)).into_iter().chain(definitions)
}

fn tool_path(index: usize) -> String {
    format!("/result/tools/{index}")
}
