//! The words by which chat formats mark a tool's call, its result and its approval. Formats rename
//! their fields and events, and keep using the same few words for them.

use serde_json::{Map, Value};

use crate::text::words;

type Fields = Map<String, Value>;

const TOOL: [&str; 4] = ["tool", "toolu", "function", "mcp"];
/// What follows one of those in the name of a field that holds a call or a result.
const USES: [&str; 6] = ["call", "use", "result", "output", "invocation", "response"];
/// An event with such a word in its name is a tool's if it has an input or an output.
const STEPS: [&str; 4] = ["call", "result", "input", "output"];
/// The last words of the fields that say what an object is.
const TAGS: [&str; 7] = ["type", "subtype", "kind", "event", "role", "recipient", "author"];
const ARGUMENTS: [&str; 6] = ["args", "arguments", "input", "params", "parameters", "delta"];
const OUTPUT: [&str; 8] =
    ["output", "outputs", "result", "content", "text", "response", "payload", "document"];
const QUESTIONS: [&str; 3] = ["approval", "confirm", "confirmation"];
const VERDICTS: [&str; 5] = ["approve", "approved", "decision", "decisions", "verdict"];
const CONSENTS: [&str; 3] = ["allow", "accept", "approve"];
const SCHEMAS: [&str; 3] = ["schema", "parameters", "params"];
const OPAQUE: [&str; 6] = ["authorization", "headers", "token", "secret", "signature", "encrypted"];

/// What a field of a tool's frame holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    Arguments,
    Output,
    /// Credentials and the like, which no model reads and no log may keep.
    Opaque,
    Other,
}

pub(super) fn holds(key: &str) -> Holds {
    let words = words(key);
    let has = |among: &[&str]| words.iter().any(|it| among.contains(&it.as_str()));
    let last = words.last().map_or("", String::as_str);
    match () {
        () if has(&OPAQUE) => Holds::Opaque,
        () if ARGUMENTS.contains(&last) || has(&["args", "arguments"]) => Holds::Arguments,
        () if OUTPUT.contains(&last) || is_numbered(key) => Holds::Output,
        () => Holds::Other,
    }
}

/// Whether the objects under this key are calls or results, as under `tool_calls`.
pub(super) fn holds_tool_frames(key: &str) -> bool {
    match words(key).as_slice() {
        [only] => TOOL.contains(&only.as_str()),
        [.., first, last] if first == "action" => last.starts_with("request"),
        [.., first, last] => {
            TOOL.contains(&first.as_str()) && USES.iter().any(|it| last.starts_with(it))
        }
        [] => false,
    }
}

/// Whether an object says of itself that it is about one call.
pub(super) fn is_tool_frame(fields: &Fields) -> bool {
    let names_call =
        |key: &str| ends_with(key, &["id", "name"]) && has_word(key, &["tool", "function", "call"]);
    let is_mark = |(key, value): (&String, &Value)| {
        (value.is_string() && names_call(key))
            || (value == true && ends_with(key, &USES) && holds_tool_frames(key))
    };
    let has = |keys: &[&str]| keys.iter().any(|it| fields.contains_key(*it));
    // With no such word, a call is still a name and arguments, and an id or a server.
    let is_call =
        has(&["name"]) && has(&["args", "arguments", "input", "params"]) && has(&["id", "server"]);
    let is_step = has(&["args", "arguments", "input", "output"])
        && tags(fields).any(|tag| has_word(tag, &STEPS));
    is_call || is_step || tags(fields).any(|tag| has_word(tag, &TOOL)) || fields.iter().any(is_mark)
}

/// Whether an object is a host's question about a call, or the answer to one.
pub(super) fn is_approval(fields: &Fields) -> bool {
    tags(fields).any(|tag| has_word(tag, &QUESTIONS))
}

/// Whether an object says yes or no to something.
pub(super) fn has_verdict(fields: &Fields) -> bool {
    let is_verdict = |key: &String| match words(key).as_slice() {
        [only] => VERDICTS.contains(&only.as_str()),
        [first, last] if first == "is" => VERDICTS.contains(&last.as_str()),
        [first, .., last] => ["approval", "interrupt"].contains(&first.as_str()) && last == "id",
        [] => false,
    };
    fields.keys().any(is_verdict) || tags(fields).any(|tag| ends_with(tag, &CONSENTS))
}

/// The description, if an object defines a tool.
pub(super) fn description(fields: &Fields) -> Option<&str> {
    let description = fields.get("name").and(fields.get("description"))?.as_str()?;
    let is_mark = |(key, value): (&String, &Value)| {
        (value.is_object() && ends_with(key, &SCHEMAS)) || has_word(key, &["plugin"])
    };
    fields.iter().any(is_mark).then_some(description)
}

/// The string in the first field whose name ends with `word`, such as `name` in `toolName`.
pub(super) fn labelled<'a>(fields: &'a Fields, word: &str) -> Option<&'a str> {
    fields.iter().find_map(|(key, value)| value.as_str().filter(|_| ends_with(key, &[word])))
}

/// Whether a string can say something, as an id or a status cannot.
pub(super) fn is_text(string: &str) -> bool {
    const LONGEST_ID: usize = 128;
    let string = string.trim();
    string.len() > LONGEST_ID
        || string.contains("://")
        || string.contains(|it: char| it.is_whitespace() || it == '@' || !it.is_ascii())
}

/// Protobuf has numbers for names, so any of its fields may be a tag or a payload.
fn is_numbered(key: &str) -> bool {
    key.parse::<u32>().is_ok()
}

fn tags(fields: &Fields) -> impl Iterator<Item = &str> {
    let tagging = fields.iter().filter(|(key, _)| ends_with(key, &TAGS) || is_numbered(key));
    let values = tagging.flat_map(|(key, value)| {
        let inner = value.as_object().filter(|_| key == "author").into_iter().flat_map(Map::values);
        inner.chain([value])
    });
    values.filter_map(Value::as_str).filter(|it| !is_text(it))
}

fn has_word(name: &str, among: &[&str]) -> bool {
    words(name).iter().any(|word| among.contains(&word.as_str()))
}

fn ends_with(name: &str, among: &[&str]) -> bool {
    words(name).last().is_some_and(|word| among.contains(&word.as_str()))
}
