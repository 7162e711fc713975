//! Hugging Face's chat, which never asks before it runs a tool.

use serde_json::Value;

use crate::json::{list, parse, text};
use crate::wire::{Dialect, Reader, Route};

const URL: &str = r"/(conversation/[0-9a-f]{24}(/stream)?|api/v2/conversations/[0-9a-f]{24}|api/mcp/health)(\?|$)";
const ROUTE: Route = Route::by_url("huggingChat", URL);

pub(super) static DIALECT: Dialect = Dialect::new(ROUTE, sent, received);

fn chat(path: &str) -> Option<&str> {
    path.split('/').find(|step| step.len() == 24)
}

/// The body is a form, which the page hands over as an object of its text fields.
fn sent(reader: &mut Reader, form: &Value) -> Option<()> {
    form.as_object()?;
    reader.skip(form);
    if let Some(url) = text(form, "/url") {
        reader.scratch.state = crate::wire::server::name(url, None, "").into();
    }
    if let Some(data) = text(form, "/data") {
        reader.is_in(chat(reader.path), false);
        parse(data.as_bytes())?.get("inputs").into_iter().for_each(|words| reader.user(words));
    }
    Some(())
}

fn received(reader: &mut Reader, _: &str, frame: &Value) -> Option<()> {
    let frame = frame.as_object()?.get("json").unwrap_or(frame);
    if let Some(server) = reader.scratch.state.as_str().map(str::to_owned) {
        reader.tools(&server, list(frame, "/tools"));
    } else if let Some(messages) = frame.get("messages") {
        reader.is_in(chat(reader.path), true);
        reader.past(|reader| {
            for message in list(messages, "") {
                message
                    .get("content")
                    .filter(|_| text(message, "/from") == Some("user"))
                    .into_iter()
                    .for_each(|words| reader.user(words));
                reader.skip_fields(message, &["/content"]);
                list(message, "/updates").for_each(|it| _ = update(reader, it));
            }
        });
    }
    update(reader, frame)
}

fn update(reader: &mut Reader, update: &Value) -> Option<()> {
    let id = text(update, "/uuid");
    match (text(update, "/type"), text(update, "/subtype")) {
        (_, Some("call")) => {
            let (raw, scalars) = (update.get("argumentsRaw"), update.pointer("/call/parameters"));
            reader.call(id?, None, text(update, "/call/name")?, raw.or(scalars));
            raw.and(scalars).inspect(|it| reader.skip(it));
        }
        (_, Some("result")) => {
            reader.result(id?, update.pointer("/result/outputs")?, false);
            reader.skip_fields(update, &["/result/call"]);
        }
        (Some("tool"), Some("error")) => reader.result(id?, update.get("message")?, true),
        (Some("stream" | "finalAnswer" | "reasoning"), _) | (_, Some("progress")) => {
            reader.skip(update);
        }
        _ => {}
    }
    Some(())
}
