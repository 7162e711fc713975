//! What every dialect needs in order to say what happened.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{list, parse, text};
use crate::happening::{Happening, ToolCall};
use crate::wire::stream::MAX_FRAME;

const MAX_PARTIAL: usize = 64;
const MAX_NAMES: usize = 200;

/// What a host's ids for its servers stand for.
pub(crate) type Names = BTreeMap<String, String>;

/// What a dialect keeps between the frames of one connection.
#[derive(Default)]
pub(crate) struct Scratch {
    /// By the stream's own key: the frame that opened something, and the text that followed.
    partial: BTreeMap<String, (Value, String)>,
    pub(super) state: Value,
}

pub(crate) struct Reader<'a> {
    /// The path of the exchange or socket.
    pub path: &'a str,
    /// The page's name for it.
    pub connection: &'a str,
    pub scratch: &'a mut Scratch,
    pub names: &'a mut Names,
    pub happenings: Vec<Happening>,
}

impl Reader<'_> {
    pub(super) fn say(&mut self, happening: Happening) {
        self.happenings.push(happening);
    }

    pub(super) fn is_in(&mut self, chat: Option<&str>, whole: bool) {
        self.happenings.extend(chat.map(|chat| Happening::In { chat: chat.to_owned(), whole }));
    }

    /// What `read` says, taken out of the flow so that it can be marked as history.
    pub(super) fn gather(&mut self, read: impl FnOnce(&mut Self)) -> Vec<Happening> {
        let start = self.happenings.len();
        read(self);
        self.happenings.split_off(start)
    }

    pub(super) fn past(&mut self, read: impl FnOnce(&mut Self)) {
        let past = self.gather(read);
        self.say(Happening::Past(past));
    }

    /// A user's message: a string, or parts in any of the common formats.
    pub(super) fn user(&mut self, content: &Value) {
        if let Some(words) = content.as_str() {
            // Clients that inline a file put a heading like this before it.
            let is_file = ["--- File:", "--- PDF", "<file", "<attachment", "<document"]
                .iter()
                .any(|mark| words.trim_start().starts_with(mark));
            return self.say(if is_file {
                Happening::Attachment(words.to_owned())
            } else {
                Happening::User(words.to_owned())
            });
        }
        for part in list(content, "") {
            let kind = text(part, "/type").unwrap_or_default();
            let is_file = ["file", "image", "document", "audio"].iter().any(|it| kind.contains(it))
                || ["inlineData", "inline_data", "fileData"]
                    .iter()
                    .any(|key| part.get(key).is_some());
            if is_file {
                let inline = text(part, "/source/data")
                    .filter(|_| text(part, "/source/type") == Some("text"));
                self.say(Happening::Attachment(
                    inline.map_or_else(|| crate::digest::of(part.clone()), str::to_owned),
                ));
            } else if let Some(words) = part.get("text").or(Some(part)).filter(|it| it.is_string())
            {
                self.user(words);
            }
        }
    }

    pub(super) fn call(
        &mut self,
        id: &str,
        server: Option<&str>,
        name: &str,
        arguments: Option<&Value>,
    ) {
        self.say(Happening::Call(tool_call(id, server, name, arguments)));
    }

    pub(super) fn ask(&mut self, call: &str, approval: &str) {
        self.say(Happening::Ask { call: call.to_owned(), approval: approval.to_owned() });
    }

    pub(super) fn answer(&mut self, id: &str, approved: bool, standing: bool) {
        self.say(Happening::Answer { id: id.to_owned(), approved, standing });
    }

    /// `output` may be an MCP result, a list of its blocks, text or any other data.
    pub(super) fn result(&mut self, call: &str, output: &Value, failed: bool) {
        let mut result = match output {
            Value::Object(fields) if fields.get("content").is_some_and(Value::is_array) => {
                output.clone()
            }
            Value::Array(blocks) if blocks.iter().all(|block| block.get("text").is_some()) => {
                json!({"content": blocks})
            }
            Value::String(text) => json!({"content": [{"text": text}]}),
            data => json!({"content": [{"text": data.to_string()}]}),
        };
        if failed {
            super::set(&mut result, "isError", true);
        }
        self.say(Happening::Result { call: call.to_owned(), result });
    }

    /// Definitions in MCP's shape, whatever the host calls their schema.
    pub(super) fn tools<'v>(&mut self, server: &str, tools: impl Iterator<Item = &'v Value>) {
        let tools = tools.map(|tool| {
            let schema = ["inputSchema", "input_schema", "parameters", "params"]
                .iter()
                .find_map(|key| tool.get(key));
            let kept = ["name", "title", "description", "annotations"]
                .into_iter()
                .filter_map(|key| Some((key, tool.get(key)?)));
            kept.chain(schema.map(|schema| ("inputSchema", schema)))
                .map(|(key, value)| (key, value.clone()))
                .collect()
        });
        self.say(Happening::Tools { server: server.to_owned(), tools: tools.collect() });
    }

    pub(super) fn name_server(&mut self, id: &str, name: &str) {
        if self.names.len() < MAX_NAMES {
            self.names.insert(id.to_owned(), crate::inspect::passage::excerpt(name));
        }
    }

    pub(super) fn server(&self, id: &str) -> String {
        self.names.get(id).map_or(id, String::as_str).to_owned()
    }

    /// Starts to collect something that streams in pieces.
    pub(super) fn open(&mut self, key: &str, opening: &Value) {
        if self.scratch.partial.len() >= MAX_PARTIAL {
            self.scratch.partial.pop_first();
        }
        self.scratch.partial.insert(key.to_owned(), (opening.clone(), String::new()));
    }

    /// Returns all that has been collected under `key`.
    pub(super) fn append(&mut self, key: &str, piece: &str) -> Option<&(Value, String)> {
        let entry = self.scratch.partial.get_mut(key).filter(|(_, text)| text.len() < MAX_FRAME)?;
        entry.1 += piece;
        Some(entry)
    }

    /// Like [`Self::append`], for streams that never say when a call's arguments are complete.
    pub(super) fn append_json(&mut self, key: &str, piece: &str) -> Option<(Value, Value)> {
        let (opening, text) =
            self.append(key, piece).filter(|_| piece.trim_end().ends_with('}'))?;
        Some((opening.clone(), parse(text.as_bytes())?))
    }

    pub(super) fn close(&mut self, key: &str) -> Option<(Value, String)> {
        self.scratch.partial.remove(key)
    }
}

/// `arguments` may be JSON in a string. What is no object still counts, as one argument.
pub(super) fn tool_call(
    id: &str,
    server: Option<&str>,
    name: &str,
    arguments: Option<&Value>,
) -> ToolCall {
    let parsed = arguments.and_then(Value::as_str).and_then(|text| parse(text.as_bytes()));
    let arguments = match parsed.or(arguments.cloned()) {
        Some(arguments @ Value::Object(_)) => arguments,
        Some(Value::String(text)) if !text.is_empty() => json!({"input": text}),
        _ => json!({}),
    };
    ToolCall {
        id: id.to_owned(),
        server: server.map(str::to_owned),
        name: name.to_owned(),
        arguments,
    }
}
