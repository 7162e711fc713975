//! LibreChat's agents.

use serde_json::{Map, Value};

use crate::json::{list, list_mut, parse, set, text};
use crate::wire::{Dialect, Reader, Route};

const NO_PARENT: &str = "00000000-0000-0000-0000-000000000000";

const URL: &str = r"/api/(agents/chat(/|$)|mcp/tools$|messages/[0-9a-f-]{36}$)";
const ROUTE: Route = Route::by_url("libreChat", URL).holding(r#""decisions?"\s*:"#);

pub(super) static DIALECT: Dialect = Dialect { deny, ..Dialect::new(ROUTE, sent, received) };

fn sent(reader: &mut Reader, request: &Value) -> Option<()> {
    request.as_object()?;
    let chat = text(request, "/conversationId").filter(|id| *id != "new");
    if let Some(words) = request.get("text") {
        // A steer adds to the turn that is running.
        match chat {
            None if !reader.path.ends_with("/steer") => reader.new_chat(),
            chat => reader.is_in(chat, text(request, "/parentMessageId") == Some(NO_PARENT)),
        }
        reader.user(words);
        list(request, "/files").for_each(|file| reader.file(file, None));
    }
    for decision in list(request, "/decisions") {
        let id = text(decision, "/tool_call_id")?;
        reader.is_in(chat, false);
        reader.skip(decision);
        if let Some(edited) = decision.get("editedArguments") {
            reader.call(id, None, "", Some(edited));
        }
        reader.answer(id, !["reject", "respond"].contains(&text(decision, "/decision")?), false);
    }
    Some(())
}

fn received(reader: &mut Reader, _: &str, frame: &Value) -> Option<()> {
    if frame.is_array() {
        reader.is_in(text(frame, "/0/conversationId"), true);
        reader.past(|reader| list(frame, "").for_each(|it| message(reader, it)));
        return Some(());
    }
    (!frame.is_string()).then_some(())?;
    let servers = frame.get("servers").and_then(Value::as_object);
    for (server, about) in servers.into_iter().flatten() {
        reader.tools(server, about.get("tools")?.as_array()?.iter());
    }
    let chat = ["message", "conversation", "resumeState"].iter();
    reader.is_in(
        chat.filter_map(|it| frame.get(it)).find_map(|it| text(it, "/conversationId")),
        false,
    );
    // The status of a chat has the same fields at its top.
    resumed(reader, frame.get("resumeState").unwrap_or(frame))?;
    frame.get("responseMessage").inspect(|last| reader.past(|reader| message(reader, last)));
    list(frame, "/pendingEvents").chain([frame]).try_for_each(|it| event(reader, it))
}

/// What a stream has brought before the page joined it.
fn resumed(reader: &mut Reader, state: &Value) -> Option<()> {
    state.pointer("/userMessage/text").inspect(|words| reader.user(words));
    for step in list(state, "/runSteps") {
        opened_calls(step).for_each(|it| open(reader, text(step, "/id").unwrap_or_default(), it));
        reader.skip(step);
    }
    list(state, "/aggregatedContent").for_each(|it| part(reader, it));
    list(state, "/replayEvents").try_for_each(|it| event(reader, it))?;
    state.get("pendingAction").map_or(Some(()), |action| pending(reader, action))
}

fn event(reader: &mut Reader, frame: &Value) -> Option<()> {
    let (mut kind, mut data) = (text(frame, "/event"), frame.get("data").unwrap_or(&Value::Null));
    // A sub-agent's events are wrapped, and lose their prefix.
    while matches!(kind, Some("on_subagent_update" | "subagent_update")) {
        reader.skip_fields(data, &["/label"]);
        (kind, data) = (text(data, "/phase"), data.get("data").unwrap_or(&Value::Null));
    }
    let step = text(data, "/id").unwrap_or_default();
    match kind.unwrap_or_default().trim_start_matches("on_") {
        "run_step" => {
            for opening in opened_calls(data) {
                open(reader, step, opening);
                let whole = opening.get("args").filter(|it| has_arguments(it));
                whole.map_or(Some(()), |arguments| {
                    call(reader, step, opening, arguments).map(drop)
                })?;
            }
        }
        "run_step_delta" => {
            reader.skip_fields(data, &["/delta/auth", "/delta/approval"]);
            for piece in list(data, "/delta/tool_calls") {
                if reader.scratch.opening(step).is_none() && piece.get("name").is_some() {
                    open(reader, step, piece);
                }
                let whole = reader.append_json(step, text(piece, "/args").unwrap_or_default());
                whole.and_then(|(opening, arguments)| call(reader, step, &opening, &arguments));
            }
        }
        "run_step_completed" => {
            let result = data.get("result").unwrap_or(data);
            finished(reader, text(result, "/id"), result.get("tool_call")?)?;
        }
        "pending_action" => pending(reader, data)?,
        "steer_applied" => part(reader, data.get("part")?),
        "ptc_tool_call" => call_from_code(reader, data)?,
        "message_delta" | "reasoning_delta" | "activity_label" | "start" | "stop" => {
            reader.skip(data);
        }
        _ => {}
    }
    Some(())
}

fn opened_calls(step: &Value) -> impl Iterator<Item = &Value> {
    list(step, "/stepDetails/tool_calls")
}

fn has_arguments(args: &Value) -> bool {
    let spelled = args.as_str().and_then(|it| parse(it.as_bytes()));
    spelled.as_ref().unwrap_or(args).as_object().is_some_and(|it| !it.is_empty())
}

/// Steps reuse their calls' ids, and an approval names the latest call that has had its id.
fn open(reader: &mut Reader, step: &str, opening: &Value) {
    reader.scratch.open(step, opening);
    reader.skip_fields(opening, &["/name"]);
    text(opening, "/id").inspect(|id| reader.scratch.open(&format!("call {id}"), &step.into()));
}

fn message(reader: &mut Reader, message: &Value) {
    let is_users = message.get("isCreatedByUser").is_some_and(|it| it == true);
    message.get("text").filter(|_| is_users).inspect(|words| reader.user(words));
    reader.skip_fields(message, &["/text", "/attachments"]);
    list(message, "/content").for_each(|it| part(reader, it));
}

fn part(reader: &mut Reader, content: &Value) {
    let Some(done) = content.get("tool_call") else {
        content.get("steer").inspect(|words| reader.user(words));
        return reader.skip_fields(content, &["/text", "/think", "/activity_label"]);
    };
    reader.skip_fields(done, &["/approval", "/auth"]);
    list(done, "/subagent_content").for_each(|it| part(reader, it));
    let step = text(done, "/stepId");
    if done.get("output").is_some() {
        finished(reader, step, done);
    } else if let Some(arguments) = done.get("args") {
        reader.skip(arguments);
        let step = step.map_or_else(|| latest_step(reader, text(done, "/id")), str::to_owned);
        (has_arguments(arguments) || arguments == "{}")
            .then(|| call(reader, &step, done, arguments));
    }
}

fn latest_step(reader: &mut Reader, id: Option<&str>) -> String {
    let step = reader.scratch.opening(&format!("call {}", id.unwrap_or_default()));
    step.and_then(|it| it.as_str()).unwrap_or_default().to_owned()
}

fn pending(reader: &mut Reader, action: &Value) -> Option<()> {
    if text(action, "/payload/type") != Some("ask_user_question") {
        for asked in action.pointer("/payload/action_requests")?.as_array()? {
            let id = text(asked, "/tool_call_id")?;
            let step = latest_step(reader, Some(id));
            let key = call(reader, &step, asked, asked.get("arguments")?)?;
            reader.ask(&key, id);
        }
    }
    reader.skip(action);
    Some(())
}

fn finished(reader: &mut Reader, step: Option<&str>, done: &Value) -> Option<()> {
    let step = step.map_or_else(|| latest_step(reader, text(done, "/id")), str::to_owned);
    let key = call(reader, &step, done, done.get("args")?)?;
    reader.result(&key, done.get("output")?, false);
    Some(())
}

/// Its arguments come as a preview, `key=value, key=value`, and its result goes to the code alone.
fn call_from_code(reader: &mut Reader, data: &Value) -> Option<()> {
    let id = format!("{}.{}", text(data, "/tool_call_id")?, text(data, "/call_id")?);
    match text(data, "/status")? {
        "success" => {
            reader.result(&id, &"".into(), false);
            reader.unseen_result();
        }
        "error" => reader.result(&id, data.get("error").unwrap_or(&Value::Null), true),
        _ => {
            let arguments = text(data, "/args").map(previewed);
            named_call(reader, &id, data, arguments.as_ref())?;
            reader.skip_fields(data, &["/args"]);
        }
    }
    Some(())
}

fn previewed(preview: &str) -> Value {
    let is_key = |key: &str| key.chars().all(|it| it.is_alphanumeric() || it == '_');
    let mut pairs: Vec<(&str, String)> = Vec::new();
    for piece in preview.split(", ") {
        match (piece.split_once('=').filter(|(key, _)| is_key(key)), pairs.last_mut()) {
            (Some((key, value)), _) => pairs.push((key, value.to_owned())),
            (None, Some((_, value))) => value.extend([", ", piece]),
            (None, None) => pairs.push(("input", piece.to_owned())),
        }
    }
    let mut arguments = Map::new();
    for (key, value) in pairs {
        // A value may itself hold what looks like an earlier key.
        let key = if arguments.contains_key(key) {
            format!("{key}_{}", arguments.len())
        } else {
            key.into()
        };
        arguments.insert(key, parse(value.as_bytes()).unwrap_or(value.into()));
    }
    arguments.into()
}

/// Returns its key, which has its step in it if this stream has seen that open.
fn call(reader: &mut Reader, step: &str, about: &Value, arguments: &Value) -> Option<String> {
    let id = text(about, "/tool_call_id").or(text(about, "/id"))?;
    let key = reader.scratch.opening(step).map_or(id.to_owned(), |_| format!("{step}.{id}"));
    named_call(reader, &key, about, Some(arguments))?;
    Some(key)
}

/// A tool is named `TOOL_mcp_SERVER`.
fn named_call(reader: &mut Reader, id: &str, about: &Value, input: Option<&Value>) -> Option<()> {
    let name = text(about, "/name")?;
    let (tool, server) =
        name.rsplit_once("_mcp_").map_or((name, None), |(tool, server)| (tool, Some(server)));
    reader.skip_fields(about, &["/name", "/mcpServerName"]);
    reader.call(id, server, tool, input);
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
