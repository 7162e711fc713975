//! The generic reader that stands behind every dialect. It goes through a frame after the dialect
//! has, and finds what is about a tool and was not accounted for.

use serde_json::{Map, Value};

use super::account::{Account, holds_arguments};
use super::marks::{self, Holds};
use super::sse::SseSplitter;
use crate::json::{has_string, parse};
use crate::subject::Sender;

/// How often a frame may wrap another in a string.
const MAX_NESTING: u8 = 3;

/// Something that a dialect has passed over.
pub(super) enum Leftover {
    Texts(Vec<String>),
    Call { id: Option<String>, name: String, arguments: Value },
}

#[derive(Default)]
pub(super) struct Drift {
    /// In the frame's order.
    pub leftovers: Vec<Leftover>,
    /// Something shaped like a call, a result, an approval or a definition was not understood.
    pub has_changed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    /// The chat's own: the user's words, the model's, and the page's state.
    Chat,
    /// Directly under a key such as `tool_calls`.
    Announced,
    /// Somewhere inside a tool's frame.
    Tool,
    /// Inside arguments or output, which are data whatever they look like.
    Payload,
}

struct Walk<'a> {
    account: &'a Account,
    from: Sender,
    nesting: u8,
    in_arguments: bool,
    drift: Drift,
}

pub(super) fn read(frame: &Value, account: &Account, from: Sender) -> Drift {
    let mut walk = Walk { account, from, nesting: 0, in_arguments: false, drift: Drift::default() };
    walk.value(frame, Scope::Chat);
    let mut drift = walk.drift;
    // What is left over may be those arguments.
    drift.has_changed |= account.lacks_arguments && !drift.leftovers.is_empty();
    drift
}

impl Walk<'_> {
    fn value(&mut self, value: &Value, scope: Scope) {
        match value {
            Value::String(text) if !self.account.has(text, self.in_arguments) => {
                self.string(text, scope);
            }
            Value::Array(items) => items.iter().for_each(|it| self.value(it, scope)),
            Value::Object(fields) if scope == Scope::Payload => {
                fields.iter().for_each(|(key, it)| self.field(key, it, scope));
            }
            Value::Object(fields) => self.object(fields, scope),
            _ => {}
        }
    }

    fn field(&mut self, key: &str, value: &Value, scope: Scope) {
        let outer = self.in_arguments;
        self.in_arguments |= holds_arguments(key, value);
        self.value(value, scope);
        self.in_arguments = outer;
    }

    fn string(&mut self, text: &str, scope: Scope) {
        let frames = if self.nesting < MAX_NESTING { frames_in(text) } else { Vec::new() };
        if !frames.is_empty() && scope != Scope::Payload {
            self.nesting += 1;
            for frame in &frames {
                self.value(frame, scope);
            }
            self.nesting -= 1;
        } else if scope != Scope::Chat && marks::is_text(text) {
            match self.drift.leftovers.last_mut() {
                Some(Leftover::Texts(texts)) => texts.push(text.to_owned()),
                _ => self.drift.leftovers.push(Leftover::Texts(vec![text.to_owned()])),
            }
        }
    }

    fn object(&mut self, fields: &Map<String, Value>, scope: Scope) {
        let is_sent = self.from == Sender::Client;
        let is_approval = marks::is_approval(fields) || (is_sent && marks::has_verdict(fields));
        self.drift.has_changed |= is_approval && !self.account.has_some_field(fields);

        if marks::description(fields).is_some_and(|it| !self.account.has(it, true)) {
            self.drift.has_changed = true;
            return fields.iter().for_each(|(key, it)| self.field(key, it, Scope::Payload));
        }

        let is_frame = scope == Scope::Announced || marks::is_tool_frame(fields);
        let is_call = is_frame && self.payloads(fields);
        for (key, value) in fields {
            let scope = match marks::holds(key) {
                Holds::Opaque => continue,
                Holds::Arguments if is_call => continue,
                Holds::Arguments | Holds::Output if is_frame => Scope::Payload,
                _ if marks::holds_tool_frames(key) || (is_frame && key == "data") => {
                    Scope::Announced
                }
                _ if is_frame => Scope::Tool,
                _ => scope,
            };
            self.field(key, value, scope);
        }
    }

    /// Notes arguments or output of which nothing was read. Says whether it has taken the
    /// arguments for a call's.
    fn payloads(&mut self, fields: &Map<String, Value>) -> bool {
        let all = |kind| fields.iter().filter(move |it| marks::holds(it.0) == kind).map(|it| it.1);
        let has_output =
            all(Holds::Output).any(|it| self.account.has_output(it, self.in_arguments));
        let output = all(Holds::Output).find(|it| !has_output && has_string(it, &marks::is_text));
        let has_arguments = all(Holds::Arguments).any(|it| self.account.has_arguments(it));
        // Nothing can be read of empty arguments, so there the rest of the call must have been.
        let is_unknown =
            marks::labelled(fields, "name").is_some() && !self.account.has_some_field(fields);
        let counts = |it: &&Value| {
            has_string(it, &|it| !["", "{}"].contains(&it))
                || (is_unknown && (it.is_object() || *it == "{}"))
        };
        let arguments = all(Holds::Arguments).find(counts).filter(|_| !has_arguments);
        self.drift.has_changed |= output.or(arguments).is_some();

        let Some((name, arguments)) = marks::labelled(fields, "name").zip(arguments) else {
            return false;
        };
        let id = marks::labelled(fields, "id").map(str::to_owned);
        let (name, arguments) = (name.to_owned(), arguments.clone());
        self.drift.leftovers.push(Leftover::Call { id, name, arguments });
        true
    }
}

/// The frames that a string wraps, as JSON or as an event stream.
fn frames_in(text: &str) -> Vec<Value> {
    let text = text.trim_start();
    if text.starts_with(['{', '[']) {
        Vec::from_iter(parse(text.as_bytes()))
    } else if text.starts_with("data:") || text.starts_with("event:") {
        SseSplitter::whole(text).iter().filter_map(|it| parse(it.data.as_bytes())).collect()
    } else {
        Vec::new()
    }
}
