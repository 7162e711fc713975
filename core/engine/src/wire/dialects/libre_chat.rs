//! LibreChat's agents.

use serde_json::Value;

use crate::json::{list, list_mut, parse, set, text};
use crate::wire::{Dialect, Reader, Route};

const NO_PARENT: &str = "00000000-0000-0000-0000-000000000000";

const URL: &str = r"/api/(agents/chat(/|$)|mcp/tools$|messages/[0-9a-f-]{36}$)";
const ROUTE: Route = Route::by_url("libreChat", URL).holding(r#""decisions""#);

pub(super) static DIALECT: Dialect = Dialect { deny, ..Dialect::new(ROUTE, sent, received) };

fn sent(reader: &mut Reader, body: &[u8]) -> Option<()> {
    let request = parse(body)?;
    let chat = text(&request, "/conversationId").filter(|id| *id != "new");
    if let Some(words) = request.get("text") {
        match chat {
            None => reader.new_chat(),
            chat => reader.is_in(chat, text(&request, "/parentMessageId") == Some(NO_PARENT)),
        }
        reader.user(words);
        list(&request, "/files").for_each(|file| reader.file(file, None));
    }
    for decision in list(&request, "/decisions") {
        let id = text(decision, "/tool_call_id")?;
        reader.is_in(chat, false);
        if let Some(edited) = decision.get("editedArguments") {
            reader.call(id, None, "", Some(edited));
        }
        reader.answer(id, ["approve", "edit"].contains(&text(decision, "/decision")?), false);
    }
    Some(())
}

fn received(reader: &mut Reader, _: &str, frame: &[u8]) -> Option<()> {
    let frame = parse(frame)?;
    let data = frame.get("data").unwrap_or(&Value::Null);
    reader.is_in(
        text(&frame, "/message/conversationId").or(text(&frame, "/conversation/conversationId")),
        false,
    );
    match text(&frame, "/event") {
        Some("on_run_step") => {
            for opening in list(data, "/stepDetails/tool_calls") {
                reader.open(text(data, "/id")?, opening);
                opening
                    .get("args")
                    .filter(|it| it.as_object().is_some_and(|it| !it.is_empty()))
                    .and_then(|args| call(reader, opening, args));
            }
        }
        Some("on_run_step_delta") => {
            for piece in list(data, "/delta/tool_calls").filter_map(|it| text(it, "/args")) {
                reader
                    .append_json(text(data, "/id")?, piece)
                    .and_then(|(opening, arguments)| call(reader, &opening, &arguments));
            }
        }
        Some("on_run_step_completed") => {
            finished(reader, data.pointer("/result/tool_call").or(data.get("tool_call"))?)?;
        }
        Some("on_pending_action") => pending(reader, data)?,
        _ => {
            frame.pointer("/resumeState/pendingAction").and_then(|action| pending(reader, action));
            for (server, about) in
                frame.get("servers").and_then(Value::as_object).into_iter().flatten()
            {
                reader.tools(server, list(about, "/tools"));
            }
            reader.is_in(text(&frame, "/0/conversationId"), true);
            reader.past(|reader| list(&frame, "").for_each(|message| history(reader, message)));
        }
    }
    Some(())
}

fn history(reader: &mut Reader, message: &Value) {
    if message.get("isCreatedByUser").is_some_and(|it| it == true) {
        message.get("text").into_iter().for_each(|words| reader.user(words));
    }
    list(message, "/content")
        .filter_map(|part| part.get("tool_call"))
        .for_each(|it| _ = finished(reader, it));
}

fn pending(reader: &mut Reader, action: &Value) -> Option<()> {
    list(action, "/payload/action_requests").try_for_each(|asked| {
        call(reader, asked, asked.get("arguments")?)?;
        let id = text(asked, "/tool_call_id")?;
        reader.ask(id, id);
        Some(())
    })
}

fn finished(reader: &mut Reader, done: &Value) -> Option<()> {
    call(reader, done, done.get("args")?)?;
    reader.result(text(done, "/id")?, done.get("output")?, false);
    Some(())
}

/// A tool is named `TOOL_mcp_SERVER`.
fn call(reader: &mut Reader, about: &Value, arguments: &Value) -> Option<()> {
    let name = text(about, "/name")?;
    let (tool, server) =
        name.rsplit_once("_mcp_").map_or((name, None), |(tool, server)| (tool, Some(server)));
    reader.call(
        text(about, "/tool_call_id").or(text(about, "/id"))?,
        server,
        tool,
        Some(arguments),
    );
    Some(())
}

fn deny(body: &[u8], ids: &[&str], _: &str) -> Option<String> {
    let mut request = parse(body)?;
    for decision in list_mut(&mut request, "/decisions")
        .filter(|it| text(it, "/tool_call_id").is_some_and(|id| ids.contains(&id)))
    {
        set(decision, "decision", "reject");
    }
    Some(request.to_string())
}
