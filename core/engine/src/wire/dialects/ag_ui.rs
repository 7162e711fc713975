//! AG-UI, as CopilotKit and others speak it.

use serde_json::Value;

use crate::json::{list, list_mut, parse, set, text};
use crate::wire::{Dialect, Reader, Route, messages};

const BODY: &[&str] = &[r#""threadId"\s*:"#, r#""runId"\s*:"#, r#""messages"\s*:"#];
const ROUTE: Route = Route::by_body("agUi", BODY).holding(r#""interruptId""#);

pub(super) static DIALECT: Dialect = Dialect { deny, ..Dialect::new(ROUTE, sent, received) };

fn sent(reader: &mut Reader, body: &[u8]) -> Option<()> {
    let request = parse(body)?;
    reader.is_in(text(&request, "/threadId"), true);
    history(reader, &request);
    for answer in list(&request, "/resume") {
        // The payload is the app's own, and this is the one way of saying no that is common.
        let declines = answer.pointer("/payload/approved").is_some_and(|it| it == false);
        reader.answer(
            text(answer, "/interruptId")?,
            text(answer, "/status")? == "resolved" && !declines,
            false,
        );
    }
    Some(())
}

fn history(reader: &mut Reader, holder: &Value) {
    reader
        .past(|reader| list(holder, "/messages").for_each(|it| _ = messages::message(reader, it)));
}

fn received(reader: &mut Reader, _: &str, event: &[u8]) -> Option<()> {
    let event = parse(event)?;
    let (id, delta) = (text(&event, "/toolCallId"), text(&event, "/delta").unwrap_or_default());
    match text(&event, "/type").unwrap_or_default() {
        "TOOL_CALL_START" => reader.open(id?, &event),
        "TOOL_CALL_ARGS" => _ = reader.append(id?, delta),
        "TOOL_CALL_END" => {
            let (opening, arguments) = reader.close(id?)?;
            call(reader, &opening, &arguments.into())?;
        }
        // Only a call's first chunk must name it.
        "TOOL_CALL_CHUNK" => {
            event.get("toolCallName").into_iter().for_each(|_| reader.open("chunks", &event));
            reader
                .append_json("chunks", delta)
                .and_then(|(opening, arguments)| call(reader, &opening, &arguments));
        }
        "TOOL_CALL_RESULT" => reader.result(id?, event.get("content")?, false),
        "MESSAGES_SNAPSHOT" => history(reader, &event),
        "RUN_FINISHED" => {
            for interrupt in list(&event, "/outcome/interrupts") {
                text(interrupt, "/toolCallId")
                    .zip(text(interrupt, "/id"))
                    .into_iter()
                    .for_each(|(call, id)| reader.ask(call, id));
            }
        }
        _ => {}
    }
    Some(())
}

fn call(reader: &mut Reader, opening: &Value, arguments: &Value) -> Option<()> {
    reader.call(
        text(opening, "/toolCallId")?,
        None,
        text(opening, "/toolCallName")?,
        Some(arguments),
    );
    Some(())
}

fn deny(body: &[u8], ids: &[&str], _: &str) -> Option<String> {
    let mut request = parse(body)?;
    for answer in list_mut(&mut request, "/resume")
        .filter(|it| text(it, "/interruptId").is_some_and(|id| ids.contains(&id)))
    {
        set(answer, "status", "cancelled");
        answer.as_object_mut()?.remove("payload");
    }
    Some(request.to_string())
}
