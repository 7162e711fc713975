//! Scans what people save of a server: tools, results, recordings and HAR files.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;
use trifence_engine::{Finding, Kind, Mode, Replay, data_of_events, parse_json};

use super::scanned::{Message, Scanned};
use super::{content, har, playback};
use crate::client::METHOD_NOT_FOUND;
use crate::{Result, input, recording};

/// The deepest that people save is a list of batches.
const MAX_LISTS: usize = 2;
const SERVER: &str = "https://scanned.invalid";

struct Reader<'a> {
    replay: Replay,
    scanned: &'a mut Scanned,
    has_content: bool,
    /// What the first document without content seems to be.
    instead: Option<String>,
    /// By id, the method of each request.
    asked: BTreeMap<String, String>,
    /// By the list or the error that shows it, a place at which something is missing.
    gaps: BTreeMap<String, (String, String)>,
}

/// What was found before an error stays in `scanned`.
pub(super) fn scan(text: &str, scanned: &mut Scanned) -> Result<()> {
    let (instead, asked, gaps) = Default::default();
    let mut reader = Reader {
        replay: Replay::new(Mode::Balanced),
        scanned,
        has_content: false,
        instead,
        asked,
        gaps,
    };
    reader.file(without_http_head(text.trim()))?;
    let Reader { has_content, instead, gaps, .. } = reader;
    // What the engine could not read may have been content.
    if !has_content && scanned.findings.iter().all(|(_, it)| it.kind != Kind::Uninspected) {
        return Err(no_content(
            instead.as_deref().unwrap_or("a recording without a server's messages"),
        ));
    }
    for (place, cause) in gaps.values() {
        scanned.add(place, [Finding::not_listed(cause)]);
    }
    Ok(())
}

fn no_content(what: &str) -> Box<dyn std::error::Error> {
    format!("it has no MCP message, result or tool to check: it seems to be {what}").into()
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

impl Reader<'_> {
    fn file(&mut self, text: &str) -> Result<()> {
        if text.is_empty() {
            return Err("it is empty".into());
        }
        // A client's config may have comments.
        let known = || content::look_alike(&input::edited_json(text).ok()?).map(no_content);
        if !text.starts_with(['{', '[']) {
            let events = data_of_events(text);
            if events.is_empty() {
                let what = if text.starts_with('<') { "a web page" } else { "plain text" };
                return Err(known().unwrap_or_else(|| {
                    format!("it is neither JSON nor an event stream: it seems to be {what}").into()
                }));
            }
            return (1..)
                .zip(&events)
                .try_for_each(|(number, data)| self.document(&format!("event {number}"), data, 0));
        }
        // Files that were joined end to end carry a byte order mark at each seam.
        let text = text.replace("\n\u{feff}", "\n");
        for (number, document) in
            (1..).zip(serde_json::Deserializer::from_str(&text).into_iter::<&RawValue>())
        {
            let invalid =
                |cause| known().unwrap_or_else(|| format!("it is not valid JSON: {cause}").into());
            let document = document.map_err(invalid)?.get();
            if har::is_one(document) {
                self.has_content |= playback::scan(document, self.scanned)?;
                self.instead
                    .get_or_insert_with(|| "a HAR file in which no server answered".to_owned());
            } else {
                self.document(&format!("message {number}"), document, 0)?;
            }
        }
        Ok(())
    }

    fn document(&mut self, place: &str, text: &str, depth: usize) -> Result<()> {
        let Some(value) = parse_json(text) else {
            if recording::is_line(text) {
                return self.recorded(place, text, &Value::Null);
            }
            // The engine says what is wrong with it. Streams end in such words as `[DONE]`.
            if text.trim_start().starts_with(['{', '[']) {
                self.message(place, text, "");
            }
            return Ok(());
        };
        let has = |key| value.get(key).is_some();
        let items = serde_json::from_str::<Vec<&RawValue>>(text).ok().filter(|_| depth < MAX_LISTS);
        if let Some(what) = content::look_alike(&value) {
            return Err(no_content(what));
        } else if value.as_array().is_some_and(|it| it.iter().any(content::is_tool)) {
            self.message(
                place,
                &format!(r#"{{"id":0,"result":{{"tools":{text}}}}}"#),
                "/result/tools",
            );
        } else if let Some(items) = items.filter(|it| !it.is_empty()) {
            (1..).zip(items).try_for_each(|(number, it)| {
                self.document(&format!("item {number}"), it.get(), depth + 1)
            })?;
        } else if has("user") || (has("from") && has("message")) {
            self.recorded(place, text, &value)?;
        } else if has("method") || (has("id") && (has("result") || has("error"))) {
            self.message(place, text, "");
        } else if has("result") || has("error") {
            self.message(place, &text.replacen('{', r#"{"id":0,"#, 1), "");
        } else if content::is_result(&value) {
            self.message(place, &format!(r#"{{"id":0,"result":{text}}}"#), "/result");
        } else if content::is_tool(&value) || (has("name") && has("description")) {
            let known = self.scanned.findings.len();
            self.message(
                place,
                &format!(r#"{{"id":0,"result":{{"tools":[{text}]}}}}"#),
                "/result/tools/0",
            );
            // Much else has a name and a description, so only a finding makes a tool of it.
            if !content::is_tool(&value) && self.scanned.findings.len() == known {
                return Err(no_content(&content::describe(&value)));
            }
            self.has_content = true;
        } else if self.has_content {
            return Err(format!("{place} is no MCP message, result, tool or list of tools").into());
        } else {
            return Err(no_content(&content::describe(&value)));
        }
        Ok(())
    }

    fn recorded(&mut self, place: &str, text: &str, line: &Value) -> Result<()> {
        for line in recording::lines(&text.replace(['\r', '\n'], " ")) {
            let line = line.map_err(|cause| cause.replacen("line 1", place, 1))?;
            self.scanned.messages += 1;
            self.scanned.add(place, line.play(&mut self.replay).findings);
        }
        line.get("message").into_iter().for_each(|it| self.note(place, it));
        Ok(())
    }

    fn message(&mut self, place: &str, text: &str, wrapper: &str) {
        self.scanned
            .judge(&mut self.replay, &Message { server: SERVER, place, text, wrapper, from: None });
        if let Some(message) = parse_json(text) {
            self.note(place, &message);
        }
    }

    /// Notes what a message defines, and what it shows to be missing.
    fn note(&mut self, place: &str, message: &Value) {
        self.has_content |= content::is_content(message);
        if self.instead.is_none() || message.get("error").is_some() {
            self.instead = Some(content::describe(message));
        }
        let id = message.get("id").map(Value::to_string).unwrap_or_default();
        if let Some(method) = message.get("method").and_then(Value::as_str) {
            self.asked.insert(id, method.to_owned());
            return;
        }
        let method = self.asked.remove(&id);
        let mut gap = |key: &str, cause: Option<String>| match cause {
            Some(cause) => _ = self.gaps.insert(key.to_owned(), (place.to_owned(), cause)),
            None => _ = self.gaps.remove(key),
        };
        if let Some(result) = message.get("result") {
            self.scanned.dossier.note(result);
            gap(method.as_deref().unwrap_or_default(), None);
            let lists = ["tools", "prompts", "resources", "resourceTemplates"].into_iter();
            for list in lists.filter(|it| result.get(it).is_some()) {
                let goes_on = result.get("nextCursor").is_some_and(|it| !it.is_null() && it != "");
                gap(
                    list,
                    goes_on.then(|| {
                        format!("the list of {list} has a next page, which the file lacks")
                    }),
                );
            }
        } else if let Some(error) = message.get("error")
            && error.get("code").is_none_or(|it| it != METHOD_NOT_FOUND)
            && method.as_ref().is_none_or(|it| it.ends_with("/list"))
        {
            gap(
                method.as_deref().unwrap_or(place),
                Some(format!("it is {}", content::describe(message))),
            );
        }
    }
}
