//! A request to a model in the OpenAI, Anthropic or Gemini format. The page runs the tools by
//! other means, and this is where the user's own words can be read.

use serde_json::Value;

use super::{Dialect, Reader, Route, anthropic, cannot_deny, list, openai, parse, text};
use crate::happening::Happening;

pub(super) static DIALECT: Dialect = Dialect {
    route: Route {
        client: "model",
        url: None,
        body: &[r#""tools"\s*:\s*\[\s*\{"#, r#""(messages|contents|input)"\s*:"#],
        acts: None,
        reads_replies: false,
    },
    reach: None,
    is_untried: false,
    // Plenty of other JSON has these keys, so nothing here is ever unrecognised.
    sent: |reader, body| parse(body).and_then(|request| sent(reader, &request)).or(Some(())),
    received: |_, _, _| Some(()),
    deny: cannot_deny,
};

pub(super) fn sent(reader: &mut Reader, request: &Value) -> Option<()> {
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
    let turn = reader.gather(|reader| {
        list(request, "/messages").for_each(|it| _ = message(reader, it));
        list(request, "/contents").enumerate().for_each(|(index, it)| gemini(reader, index, it));
    });
    turn.iter().find(|it| matches!(it, Happening::User(_) | Happening::Attachment(_)))?;
    reader.say(Happening::Turn(turn));
    Some(())
}

/// A message of chat completions or of Anthropic's API, which differ only in where tools go.
pub(super) fn message(reader: &mut Reader, message: &Value) -> Option<()> {
    match text(message, "/role")? {
        "user" => reader.user(message.get("content")?),
        "assistant" => reader.say(Happening::Reply),
        "system" | "developer" if is_summary(text(message, "/content")?) => {
            reader.say(Happening::Reply);
        }
        "tool" => {
            let id = text(message, "/tool_call_id").or(text(message, "/toolCallId"));
            reader.result(id.unwrap_or_default(), message.get("content")?, false);
        }
        _ => {}
    }
    for call in list(message, "/tool_calls").chain(list(message, "/toolCalls")) {
        reader.call(
            text(call, "/id")?,
            None,
            text(call, "/function/name")?,
            call.pointer("/function/arguments"),
        );
    }
    list(message, "/content").for_each(|block| _ = anthropic::block(reader, block));
    Some(())
}

/// Whether a system message stands in for turns that the client has dropped.
fn is_summary(text: &str) -> bool {
    let opening = crate::text::shorten(text, 120).to_lowercase();
    opening.contains("summary")
        && ["conversation", "chat", "earlier", "previous"].iter().any(|it| opening.contains(it))
}

/// Gemini's calls need no id: each response follows its call, in the next content.
fn gemini(reader: &mut Reader, index: usize, content: &Value) {
    match content.get("parts") {
        Some(_) if text(content, "/role") == Some("model") => reader.say(Happening::Reply),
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
