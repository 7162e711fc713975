//! LangGraph's server, in both of its protocols: a run with a stream of its own, and commands to a
//! thread whose events come on other connections.

#[path = "lang_graph/interrupt.rs"]
mod interrupt;
#[path = "lang_graph/message.rs"]
mod message;

use serde_json::Value;

use crate::json::{list, text};
use crate::wire::{Dialect, Reader, Route};

const URL: &str = r"/(runs/(stream|wait)|threads/([^/]+/(runs/[^/]+/(stream|join)|stream/events)|[0-9a-f-]{36}/(runs|state|history|commands)))(\?|$)";
const ROUTE: Route =
    Route::by_url("langGraph", URL).holding(r#""resume"\s*:|"input\.respond"|"decisions"\s*:"#);

pub(super) static DIALECT: Dialect =
    Dialect { deny: interrupt::deny, ..Dialect::new(ROUTE, sent, received) };

fn thread(path: &str) -> Option<&str> {
    path.split_once("/threads/")?.1.split('/').next()
}

fn sent(reader: &mut Reader, request: &Value) -> Option<()> {
    let run = request.as_object()?.get("params").unwrap_or(request);
    reader.skip_fields(run, &["/config", "/context", "/metadata"]);
    let input = run.get("input").filter(|it| !it.is_null());
    let answers = interrupt::answers(request);
    let answer = interrupt::own_answer(request);
    if input.or(answer).is_some() || run.get("message").is_some() {
        match thread(reader.path) {
            None => reader.new_chat(),
            // A thread that has had turns is loaded before it is added to.
            chat => reader.is_in(chat, input.is_some()),
        }
    }
    let messages = input.into_iter().filter_map(|it| it.get("messages")).chain(run.get("message"));
    for message in
        messages.flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice))
    {
        message::read(reader, message, true);
    }
    answer.filter(|_| answers.is_empty()).inspect(|it| interrupt::resume(reader, it));
    answers.iter().try_for_each(|(id, path)| interrupt::answer(reader, id, request.pointer(path)?))
}

fn received(reader: &mut Reader, event: &str, frame: &Value) -> Option<()> {
    let is_event = text(frame, "/type") == Some("event");
    // A subgraph's events have its namespace after their name.
    let (kind, data, is_root) = match frame.pointer("/params/data").filter(|_| is_event) {
        Some(data) => {
            (text(frame, "/method")?, data, list(frame, "/params/namespace").count() == 0)
        }
        None => (event.split('|').next()?, frame, !event.contains('|')),
    };
    let start = reader.events.len();
    match kind {
        "values" => values(reader, data, is_root),
        "updates" => {
            let nodes = data.as_object()?.values().chain([data]);
            nodes.flat_map(|it| list(it, "").chain([it])).for_each(|it| values(reader, it, false));
        }
        "messages" | "messages/complete" => message::streamed(reader, data),
        "tools" => message::tool_event(reader, data)?,
        // It may overtake the results before it, so its calls are judged where they are streamed.
        "input.requested" => {
            interrupt::read(reader, text(data, "/interrupt_id"), data.get("payload")?, false);
        }
        // These repeat the others, for tracing.
        "messages/partial" | "messages/metadata" | "debug" | "events" | "tasks" | "checkpoints" => {
            reader.skip(data);
        }
        "" if reader.path.ends_with("/wait") || reader.path.ends_with("/join") => {
            values(reader, data, true);
        }
        "" => return state(reader, data),
        _ => {}
    }
    let found = reader.events.split_off(start);
    reader.is_in(thread(reader.path).filter(|_| !found.is_empty()), false);
    reader.events.extend(found);
    Some(())
}

/// A graph's whole state, or what one of its nodes adds to it.
fn values(reader: &mut Reader, values: &Value, is_whole: bool) {
    let messages: Vec<_> = list(values, "/messages").collect();
    let turn = messages.iter().rposition(|it| is_whole && message::is_human(it)).unwrap_or(0);
    let (earlier, latest) = messages.split_at(turn);
    reader.past(|reader| earlier.iter().for_each(|it| message::read(reader, it, false)));
    for it in latest {
        message::read(reader, it, false);
    }
    interrupts(reader, list(values, "/__interrupt__"));
}

/// A thread's state, or its checkpoints with the newest first.
fn state(reader: &mut Reader, state: &Value) -> Option<()> {
    let latest = state.get(0).unwrap_or(state);
    if let Some(values) = latest.get("values") {
        reader.is_in(thread(reader.path), true);
        reader.past(|reader| {
            list(values, "/messages").for_each(|it| message::read(reader, it, true));
        });
        interrupts(reader, list(latest, "/tasks").flat_map(|task| list(task, "/interrupts")));
        reader.skip_fields(latest, &["/metadata", "/tasks", "/interrupts"]);
        list(state, "").skip(1).for_each(|earlier| reader.skip(earlier));
    }
    (!state.is_string()).then_some(())
}

fn interrupts<'a>(reader: &mut Reader, all: impl Iterator<Item = &'a Value>) {
    for it in all {
        interrupt::read(reader, text(it, "/id"), it.get("value").unwrap_or(it), true);
    }
}
