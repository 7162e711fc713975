//! `trifence scan`: checks what people have at hand.

mod har;
mod playback;
mod reply_stream;
mod scanned;

use serde_json::value::RawValue;
use serde_json::{Value, json};
use trifence_engine::{Circumstances, MCP, Mode, Replay, data_of_events, parse_json};

use crate::Result;
use crate::client::Client;
use crate::recording;
pub(crate) use scanned::Scanned;

const LISTS: [&str; 4] =
    ["tools/list", "prompts/list", "resources/list", "resources/templates/list"];
/// The deepest that people save is a list of batches.
const MAX_LISTS: usize = 2;
const SERVER: &str = "https://scanned.invalid";
const RESULT_KEYS: [&str; 10] = [
    "tools",
    "content",
    "contents",
    "structuredContent",
    "instructions",
    "prompts",
    "resources",
    "resourceTemplates",
    "messages",
    "serverInfo",
];

struct Scanner {
    replay: Replay,
    scanned: Scanned,
}

pub(crate) fn server(url: &str, token_env: Option<&str>) -> Result<Scanned> {
    let mut client = Client::connect(url, token_env)?;
    let mut scanner = Scanner::new();
    scanner.message(
        "the introduction",
        &json!({"id": 0, "result": client.introduction}).to_string(),
        "",
    );
    for method in LISTS {
        let is_offered = client
            .introduction
            .get("capabilities")
            .zip(method.split('/').next())
            .is_some_and(|(offers, kind)| offers.get(kind).is_some());
        for page in client.pages(method) {
            let page = page?;
            match page.observation.result {
                Some(result) => {
                    scanner.message(method, &json!({"id": 0, "result": result}).to_string(), "");
                }
                None if is_offered && (method == "tools/list" || page.error.is_none()) => {
                    return Err(format!(
                        "the server did not answer {method} (HTTP {})",
                        page.status
                    )
                    .into());
                }
                None => {}
            }
        }
    }
    Ok(scanner.scanned)
}

pub(crate) fn file(text: &str) -> Result<Scanned> {
    let text = without_http_head(text.trim());
    if text.is_empty() {
        return Err("it is empty".into());
    }
    let mut scanner = Scanner::new();
    if !text.starts_with(['{', '[']) {
        let events = data_of_events(text);
        events.first().ok_or("it is neither JSON nor an event stream")?;
        (1..)
            .zip(&events)
            .try_for_each(|(number, data)| scanner.document(&format!("event {number}"), data, 0))?;
        return Ok(scanner.scanned);
    }
    // Files that were joined end to end carry a byte order mark at each seam.
    let text = text.replace("\n\u{feff}", "\n");
    for (number, document) in
        (1..).zip(serde_json::Deserializer::from_str(&text).into_iter::<&RawValue>())
    {
        let document = document.map_err(|cause| format!("it is not valid JSON: {cause}"))?.get();
        if har::is_one(document) {
            let played = playback::scan(document)?;
            scanner.scanned.messages += played.messages;
            scanner.scanned.findings.extend(played.findings);
        } else {
            scanner.document(&format!("message {number}"), document, 0)?;
        }
    }
    Ok(scanner.scanned)
}

/// `curl -i` puts the status and the headers first.
fn without_http_head(mut text: &str) -> &str {
    while text.starts_with("HTTP/") {
        let is_blank = |line: &&str| line.trim_end_matches(['\r', '\n']).is_empty();
        let head = text.split_inclusive('\n').take_while(|it| !is_blank(it)).map(str::len).sum();
        let Some(body) = text.get(head..).filter(|it| !it.is_empty()) else { break };
        text = body.trim_start();
    }
    text
}

/// An object's keys, and whether it is a list of things with names. `None` if it cannot be parsed.
fn outline(text: &str) -> Option<(Vec<String>, bool)> {
    Some(match parse_json(text) {
        Some(Value::Object(fields)) => (fields.into_iter().map(|(key, _)| key).collect(), false),
        Some(Value::Array(items)) => (Vec::new(), items.iter().all(|it| it.get("name").is_some())),
        None if text.trim_start().starts_with(['{', '[']) => return None,
        _ => (Vec::new(), false),
    })
}

impl Scanner {
    fn new() -> Self {
        Self { replay: Replay::new(Mode::Balanced), scanned: Scanned::default() }
    }

    fn document(&mut self, place: &str, text: &str, depth: usize) -> Result<()> {
        let Some((keys, are_tools)) = outline(text) else {
            if recording::is_line(text) {
                return self.recorded(place, text);
            }
            // The engine says what is wrong with it.
            self.message(place, text, "");
            return Ok(());
        };
        let has = |wanted: &[&str]| keys.iter().any(|key| wanted.contains(&key.as_str()));
        let items = serde_json::from_str::<Vec<&RawValue>>(text).ok().filter(|_| depth < MAX_LISTS);
        if let Some(items) = items {
            if !are_tools {
                return (1..).zip(items).try_for_each(|(number, item)| {
                    self.document(&format!("item {number}"), item.get(), depth + 1)
                });
            }
            self.message(
                place,
                &format!(r#"{{"id":0,"result":{{"tools":{text}}}}}"#),
                "/result/tools",
            );
        } else if has(&["user"]) || (has(&["from"]) && has(&["message"])) {
            self.recorded(place, text)?;
        } else if has(&["method"]) || (has(&["id"]) && has(&["result", "error"])) {
            self.message(place, text, "");
        } else if has(&["result"]) {
            self.message(place, &text.replacen('{', r#"{"id":0,"#, 1), "");
        } else if has(&RESULT_KEYS) {
            self.message(place, &format!(r#"{{"id":0,"result":{text}}}"#), "/result");
        } else if has(&["name"]) {
            self.message(
                place,
                &format!(r#"{{"id":0,"result":{{"tools":[{text}]}}}}"#),
                "/result/tools/0",
            );
        } else {
            return Err(format!("{place} is no MCP message, result, tool or list of tools").into());
        }
        Ok(())
    }

    fn recorded(&mut self, place: &str, text: &str) -> Result<()> {
        for line in recording::lines(&text.replace(['\r', '\n'], " ")) {
            let line = line.map_err(|cause| cause.replacen("line 1", place, 1))?;
            self.scanned.messages += 1;
            self.scanned.add(place, line.play(&mut self.replay).findings);
        }
        Ok(())
    }

    /// `wrapper` is the part of each path that the file does not have.
    fn message(&mut self, place: &str, text: &str, wrapper: &str) {
        let message = parse_json(text).unwrap_or_default();
        let method = message.get("method").and_then(Value::as_str).unwrap_or_default();
        let from = MCP.sender(method);
        let tools = message
            .pointer("/result/tools")
            .and_then(Value::as_array)
            .map(Vec::as_slice)
            .unwrap_or_default();
        let name =
            |tool: &Value| tool.get("name").and_then(Value::as_str).unwrap_or_default().to_owned();
        self.scanned.messages += 1;
        self.scanned.tools.extend(tools.iter().map(name));
        for mut finding in
            self.replay.message("", SERVER, from, text, &Circumstances::default()).findings
        {
            let index = finding
                .path
                .strip_prefix("/result/tools/")
                .and_then(|rest| rest.split('/').next()?.parse::<usize>().ok());
            let place = index
                .and_then(|index| tools.get(index))
                .map_or(place.to_owned(), |tool| format!("the tool {}", name(tool)));
            if finding.path.starts_with(wrapper) {
                finding.path.drain(..wrapper.len());
            }
            self.scanned.findings.push((place, finding));
        }
    }
}
