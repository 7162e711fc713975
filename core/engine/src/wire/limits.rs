//! How much the engine reads of one message. Its time and memory grow in step with these figures.

use serde_json::{Map, Value};

use crate::bytes::ByteSet;
use crate::document::{Document, encodings};
use crate::event::{ChatRef, Event, EventKind, Gap, Reach};
use crate::json;
use crate::subject::Sender;

/// In bytes of UTF-8, also once it is decompressed or put together from pieces.
pub(crate) const MAX_MESSAGE: usize = 32 << 20;
/// What is judged by itself: a batch's members, a list's tools, a history's turns.
const MAX_PARTS: usize = 10_000;
/// Work is counted in what one byte of prose takes.
const MAX_WORK: usize = 8 << 20;
/// What a JSON value takes besides its text.
const VALUE: usize = 8;
/// Likewise a line or a cell inside a string.
const CELL: usize = 4;
/// This many bytes of an image or the like take as much as one of prose.
const MEDIA_RATE: usize = 3;
/// So do this many bytes of the path to a value.
const PATH_RATE: usize = 16;
/// Less base64 than this is not worth telling from text.
const MIN_MEDIA: usize = 4096;

static OPENERS: ByteSet = ByteSet::of(b"[{");
static SEPARATORS: ByteSet = ByteSet::of(b",;|\t\n");

/// Whether traffic is small enough to be cut into frames.
pub(super) fn can_split(bytes: &[u8]) -> bool {
    let lines = |end: u8| bytes.split(|byte| *byte == end).count();
    bytes.len() <= MAX_MESSAGE && lines(b'\n').max(lines(b'\r')) <= json::MAX_VALUES
}

/// Whether a frame is small enough to be parsed. Socket.IO puts digits before its JSON.
pub(super) fn can_parse(frame: &[u8]) -> bool {
    let is_lead = |it: &u8| it.is_ascii_digit() || " \t\r\n\u{feff}".as_bytes().contains(it);
    let is_json = matches!(frame.iter().find(|it| !is_lead(it)), Some(b'{' | b'['));
    frame.len() <= MAX_MESSAGE && (!is_json || json::fits(frame))
}

/// JSON as a browser reads it. `None` if it is broken, or larger or deeper than a message may be.
pub fn parse_json(text: &str) -> Option<Value> {
    can_parse(text.as_bytes()).then(|| json::parse(text.as_bytes())).flatten()
}

/// Whether the MCP messages of one frame can be read.
pub(super) fn can_read(messages: &[Value]) -> bool {
    let parts = |message: &Value| {
        let fields = message.get("result").and_then(Value::as_object).map_or(0, Map::len);
        fields.max(1) + json::list(message, "/result/tools").count()
    };
    messages.iter().map(parts).sum::<usize>() <= MAX_PARTS
        && messages.iter().map(|it| work(it, 0)).sum::<usize>() <= MAX_WORK
}

/// Whether one of the user's messages can be read.
pub(crate) fn can_read_text(text: &str) -> bool {
    text_work(text) <= MAX_WORK
}

/// What is left for the events in one piece of a hosted chat's traffic.
pub(super) struct Budget {
    parts: usize,
    work: usize,
}

impl Budget {
    pub(super) fn new() -> Self {
        Self { parts: MAX_PARTS, work: MAX_WORK }
    }

    /// Counts a frame's events, and says whether there is room for so many.
    pub(super) fn has_room(&mut self, events: &[Event]) -> bool {
        events.iter().all(|event| match &event.kind {
            EventKind::Chat(ChatRef::History(history)) => self.has_room(history),
            EventKind::Chat(_) => true,
            _ => take(&mut self.parts, 1),
        })
    }

    /// Puts a gap in place of each text that is too much. The latest are served first, since a
    /// history's earlier ones have mostly been read before.
    pub(super) fn spend(&mut self, events: &mut [Event]) {
        for event in events.iter_mut().rev() {
            let cost = match &mut event.kind {
                EventKind::Chat(ChatRef::History(history)) => {
                    self.spend(history);
                    0
                }
                EventKind::UserMessage(text) | EventKind::Attachment(text) => text_work(text),
                EventKind::Call(call) => text_work(&call.operation.name),
                _ => 0,
            };
            let cost = cost + event.kind.document().map_or(0, |it| work(&it.value, 0));
            if take(&mut self.work, cost) {
                continue;
            }
            if let EventKind::Call(call) = &mut event.kind {
                // It stays a call, so that its approval is held.
                call.payload = call.payload.drain(..).map(Document::unread).collect();
            } else {
                event.kind = EventKind::Gap(Gap::PastLimits(Sender::Server));
                event.reach = Reach::Warnings;
            }
        }
    }
}

fn take(left: &mut usize, amount: usize) -> bool {
    left.checked_sub(amount).map(|rest| *left = rest).is_some()
}

/// `path` is the length of the keys above `value`.
fn work(value: &Value, path: usize) -> usize {
    let add = |sum: usize, more: usize| (sum + more).min(MAX_WORK + 1);
    let inside = match value {
        Value::String(text) => text_work(text),
        Value::Array(items) => items.iter().map(|it| work(it, path + 2)).fold(0, add),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, item)| text_work(key) + work(item, path + key.len() + 1))
            .fold(0, add),
        Value::Null | Value::Bool(_) | Value::Number(_) => 0,
    };
    VALUE + path / PATH_RATE + inside
}

fn text_work(text: &str) -> usize {
    // What streams in pieces is cut off at this size.
    if text.len() >= MAX_MESSAGE {
        return MAX_WORK + 1;
    }
    // It may spell JSON, YAML or a table.
    let cost = |byte| {
        1 + VALUE * usize::from(OPENERS.has(byte)) + CELL * usize::from(SEPARATORS.has(byte))
    };
    let as_prose = |text: &str| text.bytes().map(cost).sum::<usize>();
    let mut work = as_prose(text);
    for block in encodings::blocks(text, MIN_MEDIA) {
        // What decodes to text is read as that, whatever it is declared to be.
        let hidden: usize = encodings::texts_in(block).map(|it| VALUE + as_prose(&it)).sum();
        work = work - as_prose(block) + block.len() / MEDIA_RATE + hidden;
    }
    work
}
