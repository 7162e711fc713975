//! A request to a model in the OpenAI, Anthropic or Gemini format. The page runs the tools by
//! other means, and this is where the user's own words can be read.

use serde_json::Value;

use super::openai;
use crate::event::{ChatRef, Event, EventKind};
use crate::json::{list, text};
use crate::wire::{Dialect, Reader, Route, messages};

const BODY: &[&str] = &[r#""tools"\s*:\s*\[\s*\{"#, r#""(messages|contents|input)"\s*:"#];
const ROUTE: Route = Route { reads_replies: false, ..Route::by_body("model", BODY) };

/// Plenty of other JSON has these keys, so nothing here is ever unrecognised.
pub(super) static DIALECT: Dialect = Dialect {
    reach: None,
    ..Dialect::new(
        ROUTE,
        |reader, request| {
            reader.skip(request);
            sent(reader, request)
        },
        |_, _, _| Some(()),
    )
};

pub(super) fn sent(reader: &mut Reader, request: &Value) -> Option<()> {
    turn(reader, request).or(Some(()))
}

fn turn(reader: &mut Reader, request: &Value) -> Option<()> {
    // A request without tools, for a chat's title say, is no turn.
    list(request, "/tools").chain(list(request, "/mcp_servers")).next()?;
    // Nor is one that uses a tool only to get its answer in a fixed shape.
    let is_forced = request
        .get("tool_choice")
        .is_some_and(|it| it.get("name").or(it.get("function")).is_some());
    if is_forced
        && list(request, "/messages").all(|it| text(it, "/role") != Some("assistant"))
        && list(request, "/tools").count() == 1
    {
        return None;
    }
    if request.get("input").is_some() {
        return openai::request(reader, request);
    }
    reader.history(|reader| {
        list(request, "/messages").for_each(|it| _ = messages::message(reader, it));
        list(request, "/contents").enumerate().for_each(|(index, it)| gemini(reader, index, it));
    });
    // Nor is one in which no user speaks.
    let is_users = |it: &Event| it.kind.is_from_user();
    reader.events.pop_if(|turn| {
        !matches!(&turn.kind, EventKind::Chat(ChatRef::History(all)) if all.iter().any(is_users))
    });
    Some(())
}

/// Gemini's calls need no id: each response follows its call, in the next content.
fn gemini(reader: &mut Reader, index: usize, content: &Value) {
    match content.get("parts") {
        Some(_) if text(content, "/role") == Some("model") => reader.say(EventKind::ModelReply),
        Some(parts) => reader.user(parts),
        None => {}
    }
    let named = |key| {
        list(content, "/parts")
            .filter_map(move |part| Some((part.get(key)?, text(part.get(key)?, "/name")?)))
            .enumerate()
    };
    for (place, (call, name)) in named("functionCall") {
        reader.call(&format!("{name}.{}.{place}", index + 1), None, name, call.get("args"));
    }
    for (place, (response, name)) in named("functionResponse") {
        reader.result(
            &format!("{name}.{index}.{place}"),
            response.get("response").unwrap_or(response),
            false,
        );
    }
}
