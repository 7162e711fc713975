//! One of ChatGPT's messages: the user's words, a call, a result, or a question about a call.

use serde_json::{Value, json};

use crate::json::{list, parse, text};
use crate::wire::Reader;

/// Connectors are reached through this tool of the host's.
const CONNECTORS: &str = "api_tool";
const CALL_TOOL: &str = "api_tool.call_tool";
/// The host's own tools, whose output has the host's orders to its model in it.
const BUILT_IN: [&str; 10] = [
    "web",
    "browser",
    "python",
    "container",
    "bio",
    "canmore",
    "dalle",
    "image_gen",
    "automations",
    FILES,
];
/// This one reads the user's files.
const FILES: &str = "file_search";
/// What the host adds for its own screen.
const DISPLAY: [&str; 3] =
    ["/metadata/invoking_message", "/metadata/invoked_message", "/metadata/reasoning_title"];

pub(super) fn read(reader: &mut Reader, message: &Value) -> Option<()> {
    let id = text(message, "/id")?;
    let author = text(message, "/author/name").unwrap_or_default();
    let recipient = text(message, "/recipient");
    reader.skip_fields(message, &DISPLAY);
    match text(message, "/author/role")? {
        "user" => {
            reader.user(message.pointer("/content/parts")?);
            list(message, "/metadata/attachments").for_each(|file| reader.file(file, None));
        }
        "assistant" if recipient != Some("all") => call(reader, id, recipient, message)?,
        "tool" if is_built_in(author) && !is_from_connector(reader, message) => {
            author.starts_with(FILES).then(|| reader.unseen_result());
            reader.skip(message);
        }
        "tool" => answer(reader, id, message)?,
        "assistant" | "system" => reader.skip(message),
        _ => return None,
    }
    Some(())
}

/// Some of the host's tools go by a code name, with digits among its letters.
fn is_built_in(tool: &str) -> bool {
    let family = tool.split('.').next().unwrap_or_default();
    let digits_within = family.trim_end_matches(char::is_numeric).contains(char::is_numeric);
    BUILT_IN.contains(&family) || family.starts_with("python_") || digits_within
}

fn is_from_connector(reader: &mut Reader, message: &Value) -> bool {
    let metadata = |key| message.get("metadata").and_then(|it| it.get(key));
    let parent = metadata("parent_id").and_then(Value::as_str).unwrap_or_default();
    metadata("invoked_resource").or(metadata("jit_plugin_data")).is_some()
        || reader.scratch.opening(parent).is_some()
}

fn call(reader: &mut Reader, id: &str, recipient: Option<&str>, message: &Value) -> Option<()> {
    let (to_connector, tool) =
        (recipient == Some(CALL_TOOL), recipient.filter(|it| !is_built_in(it)));
    let written = [message.pointer("/content/text"), message.pointer("/content/parts/0")];
    let written = written.into_iter().flatten().find(|it| *it != "");
    let request = written.and_then(|it| parse(it.as_str()?.as_bytes())).filter(Value::is_object);
    let payload = message.pointer("/metadata/connector_tool_payload");
    let has_path = |request: &Value| request.get("path").and(request.get("args")).is_some();
    match request.as_ref() {
        Some(request) if to_connector || has_path(request) => {
            let arguments = request.get("args").or(payload);
            at_path(reader, id, text(request, "/path")?, arguments)?;
            // Any other key may be where the arguments have gone.
            (arguments.is_some() || request.as_object()?.len() == 1).then_some(())?;
        }
        Some(arguments) if tool.is_some() => {
            let name = tool?.trim_start_matches(CONNECTORS);
            reader.call(id, None, name.trim_start_matches('.'), Some(arguments));
        }
        // The user may stop a reply in the middle of a call, and a history may leave one blank.
        None if to_connector && text(message, "/status") != Some("in_progress") => {
            return message.get("content").filter(|_| written.is_none()).map(drop);
        }
        _ => {
            reader.skip_fields(message, &["/content", "/metadata"]);
            return Some(());
        }
    }
    reader.scratch.open(id, &Value::Null);
    written.into_iter().chain(payload).for_each(|it| reader.skip(it));
    Some(())
}

fn at_path(reader: &mut Reader, id: &str, path: &str, arguments: Option<&Value>) -> Option<()> {
    let (server, tool) = tool_at(reader, path)?;
    reader.call(id, Some(&server), tool, arguments);
    Some(())
}

/// The server and the tool. The path is `/APP/LINK/TOOL`.
fn tool_at<'a>(reader: &Reader, path: &'a str) -> Option<(String, &'a str)> {
    let mut steps = path.trim_matches('/').split('/');
    Some((reader.server(steps.next()?), steps.next_back()?))
}

fn answer(reader: &mut Reader, id: &str, message: &Value) -> Option<()> {
    let parent = text(message, "/metadata/parent_id").unwrap_or(id);
    let from_server = message.pointer("/metadata/jit_plugin_data/from_server");
    let invoked = message.pointer("/metadata/invoked_resource");
    let tool = invoked.and_then(|it| invoked_tool(reader, it));
    let texts = texts(reader, message.get("content").unwrap_or(&Value::Null));

    if let Some(asked) = from_server.filter(|it| text(it, "/type") == Some("confirm_action")) {
        return question(reader, id, parent, asked);
    }
    // The user's answer, in a history.
    if let Some(given) = message.pointer("/metadata/jit_plugin_data/from_client") {
        reader.skip(given);
        reader.alias(parent, id);
        return Some(());
    }
    from_server.inspect(|it| reader.skip_fields(it, &["/body/connector_name"]));
    let tool = tool.as_ref().map(|(server, tool)| (server.as_str(), *tool));
    if let Some(((server, name), arguments)) =
        tool.zip(message.pointer("/metadata/connector_tool_payload"))
    {
        reader.call(parent, Some(server), name, Some(arguments));
    }
    let is_connectors = invoked.is_some()
        || text(message, "/author/name").is_some_and(|it| it.starts_with(CONNECTORS))
        || reader.scratch.opening(parent).is_some();
    if texts.is_empty() && !is_connectors {
        return Some(());
    }
    if texts.is_empty() && from_server.is_none() {
        reader.unseen_result();
    }
    let blocks: Value = texts.into_iter().map(|it| json!({"text": it})).collect();
    reader.result_of(tool, parent, &blocks, false);
    Some(())
}

/// Scans what a result says of its tool, and returns the server and the tool's name.
fn invoked_tool<'a>(reader: &mut Reader, invoked: &'a Value) -> Option<(String, &'a str)> {
    let (path, app) = (text(invoked, "/resource_uri"), text(invoked, "/app_name"));
    let id = path.and_then(|it| it.trim_start_matches('/').split('/').next());
    id.zip(app).inspect(|(id, name)| reader.name_server(id, name));
    let tool = path.and_then(|it| tool_at(reader, it));
    reader.skip_fields(invoked, &["/resource_uri", "/app_name"]);
    if let Some(description) = invoked.get("description").filter(|it| it.is_string()) {
        let server = tool.as_ref().map(|(server, _)| server.as_str()).or(app);
        reader.listing(server.unwrap_or_default(), description);
    }
    tool
}

/// Every text in a result's content, of whatever type, without the numbers of its lines.
fn texts(reader: &mut Reader, content: &Value) -> Vec<String> {
    let whole = ["/text", "/output_str", "/result"].iter().filter_map(|it| content.pointer(it));
    let parts = list(content, "/parts").map(|part| part.get("text").unwrap_or(part));
    let all = whole.chain(parts).filter(|it| it.is_string()).inspect(|it| reader.skip(it));
    let unnumbered =
        |text: &str| text.split_inclusive('\n').map(without_number).collect::<String>();
    all.filter_map(Value::as_str).filter(|it| !it.trim().is_empty()).map(unnumbered).collect()
}

fn without_number(line: &str) -> &str {
    let rest = line.strip_prefix("[L").map(|it| it.trim_start_matches(char::is_numeric));
    rest.and_then(|it| it.strip_prefix(']')).map_or(line, |it| it.strip_prefix(' ').unwrap_or(it))
}

/// An answer may name the call, this message, or an id that one of the choices gives.
fn question(reader: &mut Reader, id: &str, call: &str, asked: &Value) -> Option<()> {
    let body = asked.get("body")?;
    let connector = text(body, "/connector_id").zip(text(body, "/connector_name"));
    connector.inspect(|(id, name)| reader.name_server(id, name));
    if let Some(params) = body.get("params") {
        at_path(reader, call, text(params, "/path")?, Some(params.get("args")?))?;
    }
    let choices = list(body, "/actions").flat_map(|choice| {
        let nested = choice.as_object().into_iter().flat_map(|it| it.values());
        nested.chain([choice]).filter_map(|it| text(it, "/target_message_id"))
    });
    choices.for_each(|choice| reader.alias(call, choice));
    reader.ask(call, id);
    reader.skip(asked);
    Some(())
}
