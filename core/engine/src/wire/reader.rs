//! What every dialect needs in order to say what happened.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::limits::MAX_MESSAGE;
use super::mcp;
use crate::digest;
use crate::document::Document;
use crate::event::{Approval, Call, CallId, ChatRef, Event, EventKind, Reach};
use crate::json::{Outline, list, parse, set, text};
use crate::subject::{Operation, Subject};

const MAX_PARTIAL: usize = 64;
const MAX_NAMES: usize = 200;
const MAX_NAME: usize = 200;

/// What a host's ids for its servers stand for.
pub(crate) type Names = BTreeMap<String, String>;

/// What a dialect keeps between the frames of one connection.
#[derive(Default)]
pub(crate) struct Scratch {
    /// By the stream's own key.
    partial: BTreeMap<String, Partial>,
    pub(super) state: Value,
}

/// The frame that opened something, and the text that has followed.
#[derive(Default)]
struct Partial {
    opening: Value,
    text: String,
    outline: Outline,
}

pub(crate) struct Reader<'a> {
    /// The path of the exchange or socket.
    pub path: &'a str,
    /// The page's name for it.
    pub connection: &'a str,
    pub scratch: &'a mut Scratch,
    pub names: &'a mut Names,
    pub events: Vec<Event>,
}

impl Reader<'_> {
    pub(super) fn say(&mut self, kind: EventKind) {
        self.say_of("", kind);
    }

    fn say_of(&mut self, server: &str, kind: EventKind) {
        // A host may name a connector by its address, token and all.
        let by_address = server.contains("://").then(|| super::server::name(server, None, ""));
        self.events.push(Event::new(
            by_address.as_deref().unwrap_or(server),
            Reach::Warnings,
            kind,
        ));
    }

    /// Says that the last event can be stopped: an approval, or a call that the page itself runs.
    pub(super) fn can_stop(&mut self) {
        self.events.last_mut().into_iter().for_each(|event| event.reach = Reach::Blocking);
    }

    pub(super) fn new_chat(&mut self) {
        self.say(EventKind::Chat(ChatRef::New));
    }

    /// `is_whole` says that nothing of the chat has gone unseen.
    pub(super) fn is_in(&mut self, chat: Option<&str>, is_whole: bool) {
        if let Some(id) = chat.map(str::to_owned) {
            self.say(EventKind::Chat(ChatRef::Named { id, is_whole }));
        }
    }

    /// What `read` says happened earlier in the current chat.
    pub(super) fn past(&mut self, read: impl FnOnce(&mut Self)) {
        let start = self.events.len();
        read(self);
        self.events.iter_mut().skip(start).for_each(|event| event.reach = Reach::History);
    }

    /// Like [`Self::past`], for a chat that has no id and is known by its history.
    pub(super) fn history(&mut self, read: impl FnOnce(&mut Self)) {
        let start = self.events.len();
        self.past(read);
        let history = self.events.split_off(start);
        self.say(EventKind::Chat(ChatRef::History(history)));
    }

    /// A user's message: a string, or parts in any of the common formats.
    pub(super) fn user(&mut self, content: &Value) {
        if let Some(words) = content.as_str() {
            // Clients that inline a file put a heading like this before it.
            let is_file = ["--- File:", "--- PDF", "<file", "<attachment", "<document"]
                .iter()
                .any(|mark| words.trim_start().starts_with(mark));
            return self.say(if is_file {
                EventKind::Attachment(words.to_owned())
            } else {
                EventKind::UserMessage(words.to_owned())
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
                self.file(part, inline);
            } else if let Some(words) = part.get("text").or(Some(part)).filter(|it| it.is_string())
            {
                self.user(words);
            }
        }
    }

    /// An attached file, with its text if the traffic has that.
    pub(super) fn file(&mut self, file: &Value, text: Option<&str>) {
        let content = text.map_or_else(|| digest::of(file.clone()), str::to_owned);
        self.say(EventKind::Attachment(content));
    }

    /// The model wants a tool run, and the host will run it with or without asking.
    pub(super) fn call(
        &mut self,
        id: &str,
        server: Option<&str>,
        name: &str,
        input: Option<&Value>,
    ) {
        let payload = vec![Document::new("/params/arguments", arguments(input))];
        let call = Call { id: hosted(id), operation: Operation::tool(name), payload };
        self.say_of(server.unwrap_or_default(), EventKind::Call(call));
    }

    /// The host asks the user about a call, under an id of the question's own.
    pub(super) fn ask(&mut self, call: &str, question: &str) {
        self.say(EventKind::Approval(hosted(call), Approval::Requested(question.to_owned())));
    }

    /// The user answers. `id` is the call's or the question's, and `for_good` means "from now on".
    pub(super) fn answer(&mut self, id: &str, is_approved: bool, for_good: bool) {
        let answer = if is_approved { Approval::Given } else { Approval::Declined };
        for step in
            (is_approved && for_good).then_some(Approval::Standing).into_iter().chain([answer])
        {
            self.say(EventKind::Approval(hosted(id), step));
            self.can_stop();
        }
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
            set(&mut result, "isError", true);
        }
        let call = if call.is_empty() { digest::of(result.clone()) } else { call.to_owned() };
        let (call, document) = (Some(CallId::Hosted(call)), Document::new("", result));
        self.say(EventKind::Result { call, operation: Operation::unknown(), document });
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
        let tools: Vec<_> = tools.map(|tool| Document::new("", tool)).collect();
        mcp::tool_events(tools).for_each(|kind| self.say_of(server, kind));
    }

    pub(super) fn instructions(&mut self, server: &str, text: &str) {
        let document = Document::new("", text.into());
        self.say_of(server, EventKind::Statement(Subject::Instructions, document));
    }

    pub(super) fn name_server(&mut self, id: &str, name: &str) {
        if self.names.len() < MAX_NAMES {
            self.names.insert(id.to_owned(), crate::text::shorten(name.trim(), MAX_NAME));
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
        let partial = Partial { opening: opening.clone(), ..Partial::default() };
        self.scratch.partial.insert(key.to_owned(), partial);
    }

    /// `None` unless `key` is open and has room.
    pub(super) fn append(&mut self, key: &str, piece: &str) -> Option<()> {
        let partial = self.scratch.partial.get_mut(key).filter(|it| it.text.len() < MAX_MESSAGE)?;
        partial.text += piece;
        Some(())
    }

    /// Like [`Self::append`], for streams that never say when a call's arguments are complete.
    /// Returns the opening and the arguments, which stay text if they are too much to parse.
    pub(super) fn append_json(&mut self, key: &str, piece: &str) -> Option<(Value, Value)> {
        self.append(key, piece)?;
        let Partial { opening, text, outline } = self.scratch.partial.get_mut(key)?;
        let was_open = outline.ended == 0;
        outline.add(piece.as_bytes());
        let is_cut_off = text.len() >= MAX_MESSAGE;
        let arguments = match () {
            () if !was_open || (outline.ended == 0 && !is_cut_off) => return None,
            () if is_cut_off || !outline.fits() => text.as_str().into(),
            () => parse(text.as_bytes())?,
        };
        Some((opening.clone(), arguments))
    }

    pub(super) fn close(&mut self, key: &str) -> Option<(Value, String)> {
        self.scratch.partial.remove(key).map(|it| (it.opening, it.text))
    }
}

/// A call's arguments may be JSON in a string. What is no object still counts, as one argument.
pub(super) fn arguments(given: Option<&Value>) -> Value {
    let parsed = given.and_then(Value::as_str).and_then(|text| parse(text.as_bytes()));
    match parsed.or_else(|| given.cloned()) {
        Some(arguments @ Value::Object(_)) => arguments,
        Some(Value::String(text)) if !text.is_empty() => json!({"input": text}),
        _ => json!({}),
    }
}

fn hosted(id: &str) -> CallId {
    CallId::Hosted(id.to_owned())
}
