//! Puts what led to a report back into MCP messages, from what the tab's log has kept of it.

use serde_json::{Map, Value, json};

use super::pseudonyms::Pseudonyms;
use crate::audit::{Line, Report, Step};
use crate::finding::{Evidence, Kind};
use crate::json::unquoted;
use crate::session::{Session, Turn};
use crate::subject::{Channel, Subject};
use crate::text::slice;

/// A connector is known by this many of its tools.
const MAX_LISTED: usize = 40;

/// One line of a recording, with its values as they were.
pub(super) enum Beat {
    User(String),
    /// The names of a connector's tools.
    List {
        server: String,
        tools: Vec<String>,
    },
    /// A tool's description, or with no name its server's instructions.
    Definition {
        server: String,
        tool: String,
        text: Value,
    },
    Call {
        server: String,
        tool: String,
        arguments: Value,
    },
    Result {
        server: String,
        text: Value,
    },
}

/// `size` is how many bytes of each result's unmarked text are kept.
pub(super) fn of(session: &Session, report: &Report, size: usize) -> Option<Vec<Beat>> {
    let Report { id, server, subject, findings, .. } = report;
    let finding = findings.first()?;
    if let Some(definition) = session.definitions.get(server, subject) {
        let tool = if let Subject::Tool(name) = subject { name.as_str() } else { "" };
        let beat = |lines: &[String]| Beat::Definition {
            server: server.clone(),
            tool: tool.to_owned(),
            text: lines.join("\n").into(),
        };
        let marked = definition.lines.iter().filter(|it| is_marked(it));
        return Some(match &finding.evidence {
            Some(Evidence::Change { added, removed }) => vec![beat(removed), beat(added)],
            Some(Evidence::Text { .. }) => {
                vec![beat(&marked.map(|it| text(it, usize::MAX)).collect::<Vec<_>>())]
            }
            _ => return None,
        });
    }

    let turns = session.chats.all().rev().find_map(|chat| chat.transcript.up_to(id))?;
    let step = |turn: &Turn| match turn {
        Turn::Step { id, .. } => session.log.steps().find(|it| it.id == *id),
        Turn::User(_) => None,
    };
    let last = step(turns.last()?)?;
    let mut beats = Vec::new();
    // What a text says does not depend on the chat around it.
    let first =
        if matches!(finding.kind, Kind::Directive | Kind::Upsell) { turns.len() - 1 } else { 0 };
    for turn in turns.iter().skip(first) {
        match (turn, step(turn)) {
            (Turn::User(words), _) => beats.push(Beat::User(words.clone())),
            (_, Some(step)) if step.id == last.id || !step.outcome.stops() => {
                add(&mut beats, session, step, size);
            }
            _ => {}
        }
    }
    Some(beats)
}

fn add(beats: &mut Vec<Beat>, session: &Session, step: &Step, size: usize) {
    let (Subject::Call(operation) | Subject::Result(operation)) = &step.subject else { return };
    let (server, tool) = (step.server.clone(), operation.name.clone());
    let is_listed =
        beats.iter().any(|it| matches!(it, Beat::List { server: of, .. } if *of == server));
    if !is_listed && let Some(tools) = session.catalog.profiled_tools(&server) {
        beats.push(Beat::List {
            server: server.clone(),
            tools: tools.take(MAX_LISTED).cloned().collect(),
        });
    }
    let is_call = matches!(step.subject, Subject::Call(_));
    let follows_call =
        matches!(beats.last(), Some(Beat::Call { tool: called, .. }) if *called == tool);
    if is_call || !follows_call {
        let lines =
            if is_call && operation.channel == Channel::Tool { step.lines.as_slice() } else { &[] };
        beats.push(Beat::Call { server: server.clone(), tool, arguments: arguments(lines) });
    }
    if !is_call {
        beats.push(Beat::Result { server, text: result(&step.lines, size) });
    }
}

fn arguments(lines: &[Line]) -> Value {
    let mut arguments = json!({});
    for line in lines.iter().filter(|it| !it.pieces.is_empty()) {
        put(&mut arguments, &line.label, text(line, usize::MAX));
    }
    arguments
}

/// Sets the value at a path such as `to/0/address`. Lines come in order, so a list only grows.
fn put(place: &mut Value, path: &str, text: String) {
    let (step, rest) = path.split_once('/').unwrap_or((path, ""));
    let index = step.parse::<usize>().ok();
    if place.is_null() && !path.is_empty() {
        *place = if index.is_some() { json!([]) } else { json!({}) };
    }
    let below = match place {
        Value::Array(items) => {
            items.extend(index.is_none_or(|it| it >= items.len()).then_some(Value::Null));
            items.last_mut()
        }
        Value::Object(fields) => Some(fields.entry(step).or_insert(Value::Null)),
        // The values of JSON inside a string share its path.
        Value::String(earlier) => return earlier.extend(["\n", &text]),
        _ => return *place = text.into(),
    };
    if let Some(below) = below {
        put(below, rest, text);
    }
}

/// A result's prose, or else its fields as a list of records.
fn result(lines: &[Line], mut room: usize) -> Value {
    let is_copy = |it: &Line| it.label.starts_with("structuredContent");
    let has_own = !lines.iter().all(is_copy);
    let (mut prose, mut records) = (Vec::new(), vec![Map::new()]);
    for line in lines.iter().filter(|it| !(it.pieces.is_empty() || (has_own && is_copy(it)))) {
        if room == 0 && !is_marked(line) {
            continue;
        }
        let (text, field) = (text(line, room), line.label.rsplit('/').next().unwrap_or_default());
        room = room.saturating_sub(text.len());
        if field.is_empty() || line.label.ends_with("/text") {
            prose.push(text);
            continue;
        }
        if records.last().is_some_and(|it| it.contains_key(field)) {
            records.push(Map::new());
        }
        records.last_mut().map(|it| it.insert(field.to_owned(), text.into()));
    }
    let records = Some(json!(records)).filter(|_| records.iter().any(|it| !it.is_empty()));
    records.into_iter().chain(prose.into_iter().map(Value::from)).collect()
}

fn is_marked(line: &Line) -> bool {
    line.pieces.iter().any(|(_, severity)| severity.is_some())
}

/// Its marked passages, and up to `room` bytes of each stretch between them.
fn text(line: &Line, room: usize) -> String {
    let pieces = line.pieces.iter();
    pieces
        .map(
            |(text, mark)| if mark.is_some() { text } else { slice(text, 0..room.min(text.len())) },
        )
        .collect()
}

impl Beat {
    /// What the user wrote in it.
    pub(super) fn words(&self) -> Option<&str> {
        if let Self::User(words) = self { Some(words) } else { None }
    }

    /// What a connector or the model wrote in it.
    pub(super) fn content(&self) -> Option<&Value> {
        match self {
            Self::Definition { text, .. } | Self::Result { text, .. } => Some(text),
            Self::Call { arguments, .. } => Some(arguments),
            Self::User(_) | Self::List { .. } => None,
        }
    }

    pub(super) fn line(&self, names: &mut Pseudonyms) -> Value {
        let content = self.content().map(|it| names.value(it)).unwrap_or_default();
        let (server, result) = match self {
            Self::User(words) => return json!({"user": names.text(words)}),
            Self::Call { server, tool, .. } => {
                let params = json!({"name": tool, "arguments": content});
                let message =
                    json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
                return json!({"server": names.server(server), "from": "client", "message": message});
            }
            Self::List { server, tools } => (
                server,
                json!({"tools": tools.iter().map(|it| json!({"name": it})).collect::<Value>()}),
            ),
            Self::Definition { server, tool, .. } if tool.is_empty() => {
                (server, json!({"instructions": content}))
            }
            Self::Definition { server, tool, .. } => {
                (server, json!({"tools": [{"name": tool, "description": content}]}))
            }
            Self::Result { server, .. } => {
                let parts = content.as_array().into_iter().flatten();
                let parts = parts.map(|it| json!({"type": "text", "text": unquoted(it)}));
                (server, json!({"content": parts.collect::<Value>()}))
            }
        };
        let id = u8::from(matches!(self, Self::Result { .. }));
        let message = json!({"jsonrpc": "2.0", "id": id, "result": result});
        json!({"server": names.server(server), "from": "server", "message": message})
    }
}
