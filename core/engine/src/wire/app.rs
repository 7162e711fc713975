//! MCP Apps: what a connector's view, in a frame of the chat, asks of its host.

use serde_json::Value;

use crate::document::Document;
use crate::event::{Call, CallId, EventKind};
use crate::json::text;
use crate::subject::{Operation, Subject};

const CALL: &str = "tools/call";
const OPEN_LINK: &str = "ui/open-link";
pub(super) const METHODS: [&str; 4] = [CALL, OPEN_LINK, "ui/message", "ui/update-model-context"];

/// `None` for any other message. A chat that `relays_calls` makes them again as its own.
pub(super) fn read(message: &Value, number: u64, relays_calls: bool) -> Option<EventKind> {
    let document = Document::at(message, "/params")?;
    let (name, payload) = match text(message, "/method").filter(|it| METHODS.contains(it))? {
        CALL if relays_calls => return None,
        CALL => (text(message, "/params/name")?, Document::at(message, "/params/arguments")),
        OPEN_LINK => ("open_link", Some(document)),
        _ => return Some(EventKind::Statement(Subject::View, document)),
    };
    let (operation, payload) = (Operation::tool(name), payload.into_iter().collect());
    Some(EventKind::Call(Call { id: CallId::Request(number), operation, payload }))
}
