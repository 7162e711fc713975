//! AG-UI, as CopilotKit and others speak it.

use serde_json::Value;

use crate::json::{list, list_mut, parse, set, text};
use crate::wire::{Dialect, Reader, Route, messages};

const BODY: &[&str] = &[
    r#""(thread|interrupt)Id"\s*:"#,
    r#""(run|interrupt)Id"\s*:"#,
    r#""(messages|interruptId)"\s*:"#,
];
const ROUTE: Route =
    Route::by_body("agUi", BODY).holding(r#""interruptId"|"resume"\s*:\s*\[\s*\{"#);
/// What belongs to the app, or to the model.
const OWN_FIELDS: [&str; 4] = ["/tools", "/context", "/state", "/forwardedProps"];
const OWN_EVENTS: [&str; 5] = ["TEXT_MESSAGE_", "REASONING_", "STATE_", "ACTIVITY_", "RAW"];

pub(super) static DIALECT: Dialect = Dialect {
    frame: Some(r#"":\s*"(RUN_STARTED|TOOL_CALL_[A-Z]+)""#),
    deny,
    ..Dialect::new(ROUTE, sent, received)
};

/// Where a run's input is. CopilotKit's single endpoint takes it in an envelope.
fn input_path(request: &Value) -> &'static str {
    if request.get("body").is_some_and(Value::is_object) { "/body" } else { "" }
}

fn sent(reader: &mut Reader, request: &Value) -> Option<()> {
    let input = request.pointer(input_path(request)).filter(|it| it.is_object())?;
    reader.skip_fields(input, &OWN_FIELDS);
    reader.is_in(text(input, "/threadId"), true);
    reader.scratch.knows_chat = true;
    history(reader, input);
    for answer in list(input, "/resume") {
        reader.skip(answer);
        // The payload is the app's own, and this is the one way of saying no that is common.
        let declines = answer.pointer("/payload/approved").is_some_and(|it| it == false);
        reader.answer(
            text(answer, "/interruptId")?,
            text(answer, "/status")? != "cancelled" && !declines,
            false,
        );
    }
    Some(())
}

fn history(reader: &mut Reader, holder: &Value) {
    reader
        .past(|reader| list(holder, "/messages").for_each(|it| _ = messages::message(reader, it)));
}

fn received(reader: &mut Reader, _: &str, event: &Value) -> Option<()> {
    event.as_object()?;
    // The event of the framework that the agent runs on, which this one translates.
    reader.skip_fields(event, &["/rawEvent"]);
    let (id, delta) = (text(event, "/toolCallId"), text(event, "/delta"));
    match text(event, "/type").unwrap_or_default() {
        "TOOL_CALL_START" => reader.scratch.open(id?, event),
        "TOOL_CALL_ARGS" => arguments(reader, id?, delta?)?,
        "TOOL_CALL_END" => {
            let (opening, arguments) = reader.scratch.close(id?)?;
            call(reader, &opening, &arguments.into())?;
        }
        // Only a call's first chunk must name it.
        "TOOL_CALL_CHUNK" => {
            event.get("toolCallName").inspect(|_| reader.scratch.open("chunks", event));
            arguments(reader, "chunks", delta.unwrap_or_default())?;
        }
        "RUN_STARTED" => {
            reader.is_in(text(event, "/threadId").filter(|_| !reader.scratch.knows_chat), false);
            // A thread that is reopened replays its runs, each with what the user sent.
            event.get("input").inspect(|input| history(reader, input));
            reader.skip(event);
        }
        "TOOL_CALL_RESULT" => reader.result(id?, event.get("content")?, false),
        "MESSAGES_SNAPSHOT" => history(reader, event),
        "RUN_FINISHED" => {
            for interrupt in list(event, "/outcome/interrupts") {
                let ids = text(interrupt, "/toolCallId").zip(text(interrupt, "/id"));
                ids.inspect(|(call, id)| reader.ask(call, id));
                reader.skip(interrupt);
            }
        }
        kind if OWN_EVENTS.iter().any(|it| kind.starts_with(it)) => reader.skip(event),
        _ => {}
    }
    Some(())
}

fn arguments(reader: &mut Reader, key: &str, piece: &str) -> Option<()> {
    let whole = reader.append_json(key, piece);
    whole.map_or(Some(()), |(opening, arguments)| call(reader, &opening, &arguments))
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
    let answers = format!("{}/resume", input_path(&request));
    for answer in list_mut(&mut request, &answers)
        .filter(|it| text(it, "/interruptId").is_some_and(|id| ids.contains(&id)))
    {
        set(answer, "status", "cancelled");
        answer.as_object_mut()?.remove("payload");
    }
    Some(request.to_string())
}
