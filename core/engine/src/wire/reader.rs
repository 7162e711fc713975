//! What every dialect needs in order to say what happened. Whatever it says is accounted for, and
//! the rest of a frame goes to the generic reader.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::account::Account;
use super::drift::{self, Leftover};
use super::scratch::Scratch;
use crate::digest;
use crate::document::Document;
use crate::event::{Approval, Call, CallId, ChatRef, Event, EventKind, Reach};
use crate::json::{list, parse, set, text};
use crate::subject::{Operation, Sender};

/// What a host's ids for its servers stand for.
pub(crate) type Names = BTreeMap<String, String>;

/// How well a frame was understood, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Understood,
    /// The dialect does not know the format.
    Unknown,
    /// The generic reader has found something about a tool that the dialect passed over.
    Changed,
}

/// Where a frame comes from.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub path: &'a str,
    pub connection: &'a str,
    pub from: Sender,
    pub bytes: &'a [u8],
}

pub(crate) struct Reader<'a> {
    /// The path of the exchange or socket.
    pub path: &'a str,
    /// The page's name for it.
    pub connection: &'a str,
    /// The frame before it was parsed.
    pub bytes: &'a [u8],
    pub scratch: &'a mut Scratch,
    pub names: &'a mut Names,
    pub events: Vec<Event>,
    pub(super) fit: Fit,
    /// The frame shows that the page is an agent's, though there may be nothing to say yet.
    pub(super) shows_tools: bool,
    from: Sender,
    account: Account,
}

impl<'a> Reader<'a> {
    pub(super) fn new(origin: Origin<'a>, scratch: &'a mut Scratch, names: &'a mut Names) -> Self {
        let Origin { path, connection, from, bytes } = origin;
        let (events, fit, account) = (Vec::new(), Fit::Understood, Account::default());
        Self {
            path,
            connection,
            bytes,
            scratch,
            names,
            events,
            fit,
            shows_tools: false,
            from,
            account,
        }
    }

    /// Has `read`, and then the generic reader, go through a frame. A dialect calls this too, for
    /// what it has put together from pieces. `read` returns `None` for a format it does not know.
    pub(super) fn frame(&mut self, frame: &Value, read: impl FnOnce(&mut Self) -> Option<()>) {
        let (outer, start) = (std::mem::take(&mut self.account), self.events.len());
        if read(self).is_none() {
            self.fit = self.fit.max(Fit::Unknown);
        }
        let drift = drift::read(frame, &self.account, self.from);
        if drift.has_changed {
            (self.fit, self.shows_tools) = (Fit::Changed, true);
        }
        // What is left over comes after the call that it stands beside, and before any others.
        let is_call = |it: &(usize, &Event)| matches!(it.1.kind, EventKind::Call(_));
        let next_call = self.events.iter().enumerate().skip(start).filter(is_call).nth(1);
        let later = self.events.split_off(next_call.map_or(self.events.len(), |(at, _)| at));
        for leftover in drift.leftovers {
            match leftover {
                Leftover::Texts(texts) => self.say(EventKind::Remainder(blocks(texts))),
                Leftover::Call { id, name, arguments } => {
                    let id = id.unwrap_or_else(|| digest::of(arguments.clone()));
                    self.call(&id, None, &name, Some(&arguments));
                }
            }
        }
        self.events.extend(later);
        self.account = outer;
    }

    /// Accounts for something that is known, and is no text that a tool gave the model.
    pub(super) fn skip(&mut self, value: &Value) {
        self.account.add(value);
    }

    /// Likewise for some of a value's fields, by their pointers.
    pub(super) fn skip_fields(&mut self, value: &Value, pointers: &[&str]) {
        for pointer in pointers {
            let key = pointer.rsplit('/').next().unwrap_or_default();
            value.pointer(pointer).inspect(|it| self.account.add_field(key, it));
        }
    }

    pub(super) fn say(&mut self, kind: EventKind) {
        self.say_of("", kind);
    }

    pub(super) fn say_of(&mut self, server: &str, kind: EventKind) {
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
        self.skip(content);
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
        self.skip(file);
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
        let arguments = arguments(input);
        input.into_iter().chain([&arguments]).for_each(|it| self.account.add_arguments(it));
        self.account.add_text(id);
        self.account.add_text(name);
        input.is_none().then(|| self.miss_arguments());
        let payload = vec![Document::new("/params/arguments", arguments)];
        let call = Call { id: hosted(id), operation: Operation::tool(name), payload };
        self.say_of(server.unwrap_or_default(), EventKind::Call(call));
    }

    /// Says that a call has no field for its arguments. Any text left over may then be those.
    pub(super) fn miss_arguments(&mut self) {
        self.account.lacks_arguments = true;
    }

    /// The host asks the user about a call, under an id of the question's own.
    pub(super) fn ask(&mut self, call: &str, question: &str) {
        self.account.add_text(question);
        self.say(EventKind::Approval(hosted(call), Approval::Requested(question.to_owned())));
    }

    /// A call also goes by another id, even if it is still to be seen.
    pub(super) fn alias(&mut self, call: &str, id: &str) {
        self.account.add_text(id);
        self.say(EventKind::CallAlias(hosted(call), id.to_owned()));
    }

    /// The user answers. `id` is the call's or the question's, and `for_good` means "from now on".
    pub(super) fn answer(&mut self, id: &str, is_approved: bool, for_good: bool) {
        self.account.add_text(id);
        let answer = if is_approved { Approval::Given } else { Approval::Declined };
        for step in
            (is_approved && for_good).then_some(Approval::Standing).into_iter().chain([answer])
        {
            self.say(EventKind::Approval(hosted(id), step));
            self.can_stop();
        }
    }

    /// The user lets a run go on, and with it the call of this id if there is one.
    pub(super) fn resume(&mut self, id: &str) {
        self.say(EventKind::Approval(hosted(id), Approval::Resumed));
        self.can_stop();
    }

    /// `output` may be an MCP result, a list of its blocks, text or any other data.
    pub(super) fn result(&mut self, call: &str, output: &Value, failed: bool) {
        self.result_of(None, call, output, failed);
    }

    /// Like [`Self::result`], for one that may name its server and its tool.
    pub(super) fn result_of(
        &mut self,
        tool: Option<(&str, &str)>,
        call: &str,
        output: &Value,
        failed: bool,
    ) {
        self.skip(output);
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
        let operation = tool.map_or_else(Operation::unknown, |(_, name)| Operation::tool(name));
        let server = tool.map_or("", |(server, _)| server);
        self.say_of(server, EventKind::Result { call, operation, document });
    }

    /// The model has read a result, or a part of one, that the traffic does not have.
    pub(super) fn unseen_result(&mut self) {
        self.say(EventKind::UnseenResult);
    }

    /// Adds to what [`Scratch::open`] has opened.
    pub(super) fn append(&mut self, key: &str, piece: &str) {
        if self.scratch.opening(key).is_some() {
            self.account.add_text(piece);
            self.scratch.append(key, piece);
        }
    }

    /// Likewise, and returns the opening and the arguments once those are complete.
    pub(super) fn append_json(&mut self, key: &str, piece: &str) -> Option<(Value, Value)> {
        self.scratch.opening(key)?;
        self.account.add_piece_of_arguments(piece);
        self.scratch.append_json(key, piece)
    }
}

fn blocks(texts: Vec<String>) -> Document {
    let blocks: Value = texts.into_iter().map(|text| json!({"text": text})).collect();
    Document::new("", json!({"content": blocks}))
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
