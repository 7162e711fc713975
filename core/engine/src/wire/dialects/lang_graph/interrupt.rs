//! The interrupts by which LangGraph asks about calls, and the answers, which go by position.

use serde_json::{Value, json};

use super::message;
use crate::json::{list, parse, push_step, text};
use crate::wire::Reader;

/// Stands for the interrupt that an answer means when it names none.
const LATEST: &str = "latest";

/// `has_calls` says whether its calls are judged here.
pub(super) fn read(reader: &mut Reader, id: Option<&str>, value: &Value, has_calls: bool) {
    // Agent Inbox has each request in an object of its own.
    let inbox = list(value, "").chain([value]).filter_map(|it| it.get("action_request"));
    let requests = list(value, "/action_requests").chain(list(value, "/actionRequests"));
    for (index, request) in requests.chain(inbox).enumerate() {
        let Some((name, input)) = action(request) else { continue };
        let key = message::key(name, Some(input));
        has_calls.then(|| message::call(reader, name, Some(input)));
        id.inspect(|id| reader.alias(&key, &format!("{id}.{index}")));
        reader.alias(&key, &format!("{LATEST}.{index}"));
        reader.ask(&key, &key);
        reader.skip(value);
    }
}

fn action(request: &Value) -> Option<(&str, &Value)> {
    let name = text(request, "/name").or(text(request, "/action"))?;
    Some((name, request.get("args").or(request.get("arguments"))?))
}

/// The decisions in a request, each with the id of its question and its path.
pub(super) fn answers(request: &Value) -> Vec<(String, String)> {
    let mut responses = vec![(LATEST, "/command/resume".to_owned())];
    let by_id = request.pointer("/command/resume").and_then(Value::as_object);
    for id in by_id.into_iter().flat_map(|it| it.keys()).filter(|it| *it != "decisions") {
        let mut path = "/command/resume".to_owned();
        push_step(&mut path, id);
        responses.push((id, path));
    }
    let several =
        (0..list(request, "/params/responses").count()).map(|it| format!("/responses/{it}"));
    for path in several.chain([String::new()]).map(|it| format!("/params{it}")) {
        let id = text(request, &format!("{path}/interrupt_id")).unwrap_or(LATEST);
        responses.push((id, format!("{path}/response")));
    }

    let mut answers = Vec::new();
    for (id, response) in responses {
        for path in [format!("{response}/decisions"), response] {
            let typed = list(request, &path).enumerate().filter(|(_, it)| it.get("type").is_some());
            answers.extend(typed.map(|(at, _)| (format!("{id}.{at}"), format!("{path}/{at}"))));
        }
    }
    answers
}

/// What a request says to an interrupt of the app's own, in whatever form.
pub(super) fn own_answer(request: &Value) -> Option<&Value> {
    let paths = ["/command/resume", "/params/response", "/params/responses"];
    paths.iter().find_map(|it| request.pointer(it)).filter(|it| !it.is_null())
}

pub(super) fn resume(reader: &mut Reader, answer: &Value) {
    let says_no = |it: &Value| *it == false || ["no", "reject", "deny"].iter().any(|no| it == no);
    reader.skip(answer);
    if says_no(answer) || answer.get("approved").is_some_and(says_no) {
        reader.answer(message::WAITING, false, false);
    } else {
        reader.resume(message::WAITING);
    }
}

pub(super) fn answer(reader: &mut Reader, id: &str, decision: &Value) -> Option<()> {
    reader.skip(decision);
    let kind = text(decision, "/type")?;
    if kind == "edit" {
        let edited =
            ["edited_action", "editedAction", "args"].iter().find_map(|it| decision.get(it));
        let (name, input) = action(edited?)?;
        let key = message::call(reader, name, Some(input));
        reader.alias(&key, id);
    }
    reader.answer(id, !["reject", "respond", "ignore", "response"].contains(&kind), false);
    Some(())
}

pub(super) fn deny(body: &[u8], ids: &[&str], reason: &str) -> Option<String> {
    let mut request = parse(body).filter(|_| !ids.contains(&message::WAITING))?;
    for (_, path) in answers(&request).iter().filter(|(id, _)| ids.contains(&id.as_str())) {
        *request.pointer_mut(path)? = if path.contains("/decisions/") {
            json!({"type": "reject", "message": reason})
        } else {
            json!({"type": "response", "args": reason})
        };
    }
    Some(request.to_string())
}
