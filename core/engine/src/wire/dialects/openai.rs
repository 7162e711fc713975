//! OpenAI's Responses API with MCP tools, called from a page.

use serde_json::Value;

use crate::event::{ChatRef, EventKind};
use crate::json::{list, list_mut, parse, set, text};
use crate::wire::{Dialect, Reader, Route};

const BODY: &[&str] = &[r#""type"\s*:\s*"mcp(_approval_response)?""#, r#""input"\s*:"#];
const ROUTE: Route = Route::by_body("openai", BODY).holding("mcp_approval_response");

pub(super) static DIALECT: Dialect = Dialect {
    deny,
    ..Dialect::new(ROUTE, |reader, body| request(reader, &parse(body)?), received)
};

pub(super) fn request(reader: &mut Reader, request: &Value) -> Option<()> {
    let input = request.get("input")?;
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
    for answer in list(input, "")
        .rev()
        .take_while(|it| it.get("approval_request_id").is_some() && it.get("approve").is_some())
    {
        reader.answer(text(answer, "/approval_request_id")?, answer.get("approve")? == true, false);
    }
    Some(())
}

fn received(reader: &mut Reader, _: &str, data: &[u8]) -> Option<()> {
    let Some(event) = parse(data) else { return (data == b"[DONE]").then_some(()) };
    let response = event.get("response").unwrap_or(&event);
    if response.get("output").is_some() {
        reader.say(EventKind::Chat(ChatRef::Alias(text(response, "/id")?.to_owned())));
    }
    let done =
        event.get("item").filter(|_| text(&event, "/type") == Some("response.output_item.done"));
    done.into_iter().chain(list(response, "/output")).try_for_each(|it| item(reader, it))
}

pub(super) fn item(reader: &mut Reader, item: &Value) -> Option<()> {
    let (server, arguments) = (text(item, "/server_label"), item.get("arguments"));
    match text(item, "/type").unwrap_or("message") {
        "message" if text(item, "/role") == Some("user") => reader.user(item.get("content")?),
        "message" if text(item, "/role") == Some("assistant") => reader.say(EventKind::ModelReply),
        "function_call" => {
            reader.call(text(item, "/call_id")?, None, text(item, "/name")?, arguments);
        }
        "function_call_output" => {
            reader.result(text(item, "/call_id")?, item.get("output")?, false);
        }
        "mcp_list_tools" => reader.tools(server?, list(item, "/tools")),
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
