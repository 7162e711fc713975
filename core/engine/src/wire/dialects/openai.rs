//! OpenAI's Responses API with MCP tools, called from a page.

use serde_json::Value;

use crate::event::{ChatRef, EventKind};
use crate::json::{list, list_mut, parse, set, text};
use crate::wire::{Dialect, Reader, Route};

const BODY: &[&str] = &[
    r#""type"\s*:\s*"mcp(_approval_response)?"|"(server_label|approval_request_id)"\s*:"#,
    r#""(input|model)"\s*:"#,
];
const ROUTE: Route =
    Route::by_body("openai", BODY).holding("mcp_approval_response|approval_request_id");

pub(super) static DIALECT: Dialect = Dialect {
    frame: Some(r#"":\s*"mcp_(list_tools|call|approval_request)""#),
    deny,
    ..Dialect::new(ROUTE, request, received)
};

pub(super) fn request(reader: &mut Reader, request: &Value) -> Option<()> {
    reader.skip_fields(request, &["/tools"]);
    // A stored prompt needs no input.
    let Some(input) = request.get("input") else { return Some(()) };
    let read = |reader: &mut Reader| match input {
        Value::Array(items) => items.iter().for_each(|it| _ = item(reader, it)),
        words => reader.user(words),
    };
    if let chat @ Some(_) =
        text(request, "/previous_response_id").or(text(request, "/conversation"))
    {
        reader.is_in(chat, false);
        reader.past(read);
    } else {
        reader.history(read);
    }
    // Earlier answers are sent again with the history. The new ones come last.
    for answer in list(input, "").rev().take_while(|it| is_answer(it)) {
        reader.answer(text(answer, "/approval_request_id")?, answer.get("approve")? == true, false);
    }
    Some(())
}

fn is_answer(item: &Value) -> bool {
    item.get("approval_request_id").and(item.get("approve")).is_some()
}

fn received(reader: &mut Reader, _: &str, event: &Value) -> Option<()> {
    if !event.is_object() {
        return (event == "[DONE]").then_some(());
    }
    let (kind, response) = (text(event, "/type"), event.get("response").unwrap_or(event));
    if is_progress(kind) {
        reader.skip(event);
        return Some(());
    }
    reader.skip_fields(response, &["/tools"]);
    if response.get("output").is_some() {
        reader.say(EventKind::Chat(ChatRef::Alias(text(response, "/id")?.to_owned())));
    }
    let mut items = event.get("item").into_iter().chain(list(response, "/output"));
    items.try_for_each(|it| item(reader, it))
}

/// Whether an event only shows an item in the making. The whole item follows.
pub(super) fn is_progress(kind: Option<&str>) -> bool {
    kind.is_some_and(|kind| {
        let is_step = [".added", ".delta", ".done"].iter().any(|it| kind.ends_with(it));
        is_step && kind != "response.output_item.done"
    })
}

pub(super) fn item(reader: &mut Reader, item: &Value) -> Option<()> {
    let (server, arguments) = (text(item, "/server_label"), item.get("arguments"));
    match text(item, "/type").unwrap_or("message") {
        "message" if text(item, "/role") == Some("user") => reader.user(item.get("content")?),
        "message" if text(item, "/role") == Some("assistant") => {
            reader.say(EventKind::ModelReply);
            reader.skip(item);
        }
        "function_call" | "custom_tool_call" => {
            let arguments = arguments.or(item.get("input"));
            reader.call(text(item, "/call_id")?, None, text(item, "/name")?, arguments);
        }
        "function_call_output" | "custom_tool_call_output" => {
            reader.result(text(item, "/call_id")?, item.get("output")?, false);
        }
        "mcp_list_tools" => reader.tools(server?, item.get("tools")?.as_array()?.iter()),
        "mcp_approval_response" if is_answer(item) => reader.skip(item),
        "mcp_approval_request" => {
            let id = text(item, "/id")?;
            reader.call(id, server, text(item, "/name")?, arguments);
            reader.ask(id, id);
        }
        "mcp_call" => {
            let id = text(item, "/approval_request_id").or(text(item, "/id"))?;
            reader.call(id, server, text(item, "/name")?, arguments);
            let error = item.get("error").filter(|it| !it.is_null());
            reader.result(id, error.or(item.get("output"))?, error.is_some());
        }
        _ => {}
    }
    Some(())
}

fn deny(body: &[u8], ids: &[&str], _: &str) -> Option<String> {
    let mut request = parse(body)?;
    for answer in list_mut(&mut request, "/input").filter(|it| it.get("approve").is_some()) {
        if ids.contains(&text(answer, "/approval_request_id")?) {
            set(answer, "approve", false);
        }
    }
    Some(request.to_string())
}
