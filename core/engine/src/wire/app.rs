//! MCP Apps: what a connector's view, in a frame of the chat, asks of its host.

use serde_json::Value;

use crate::event::{Call, Channel, Event, Operation, Part, Statement, Subject};

/// `None` for any other message.
pub(crate) fn event(message: &Value) -> Option<Event<'_>> {
    let params = Part { path: "/params".to_owned(), value: message.get("params")? };
    let call = |name: &str, part| {
        let operation = Operation { channel: Channel::Tool, name: name.to_owned() };
        Event::Call(Call { operation, payload: vec![part], ticket: None })
    };
    Some(match message.get("method")?.as_str()? {
        "ui/message" | "ui/update-model-context" => {
            Event::Said(vec![Statement { subject: Subject::View, part: params }])
        }
        "ui/open-link" => call("open_link", params),
        "tools/call" => {
            let arguments = Part {
                path: "/params/arguments".to_owned(),
                value: params.value.get("arguments").unwrap_or(&Value::Null),
            };
            call(params.value.get("name")?.as_str()?, arguments)
        }
        _ => return None,
    })
}
