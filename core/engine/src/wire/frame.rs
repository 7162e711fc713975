//! One unit of transfer (an HTTP body, a socket message, an event's data) and the messages in it.

use serde_json::Value;
use serde_json::value::RawValue;

use super::limits;
use crate::event::Gap;
use crate::json;
use crate::subject::Sender;

pub(crate) struct Frame {
    pub messages: Vec<Value>,
    shape: Shape,
}

enum Shape {
    Single,
    /// Keeps each member's text, so that an untouched one is passed on exactly.
    Batch(Vec<String>),
    /// Not JSON. Clients put the body of an HTTP error into what the model reads.
    Prose,
}

/// What becomes of one message when its frame is rebuilt.
pub(crate) enum Edit {
    Keep,
    Replace(Value),
    Drop,
}

impl Frame {
    pub(crate) fn parse(text: &str, from: Sender) -> Result<Self, Gap> {
        let is_json = text.trim_start_matches('\u{feff}').trim_start().starts_with(['{', '[']);
        let frame = if !is_json {
            Self { messages: vec![text.into()], shape: Shape::Prose }
        } else if limits::can_parse(text.as_bytes()) {
            Self::of_json(text).ok_or(Gap::Malformed(from))?
        } else {
            return Err(Gap::PastLimits(from));
        };
        if limits::can_read(&frame.messages) { Ok(frame) } else { Err(Gap::PastLimits(from)) }
    }

    fn of_json(text: &str) -> Option<Self> {
        Some(match json::parse(text.as_bytes())? {
            Value::Array(messages) => {
                // A raw value is checked for syntax alone, and needs no repair.
                let members: Vec<&RawValue> =
                    serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
                let members = members.iter().map(|member| member.get().to_owned()).collect();
                Self { messages, shape: Shape::Batch(members) }
            }
            message => Self { messages: vec![message], shape: Shape::Single },
        })
    }

    pub(crate) fn is_batch(&self) -> bool {
        matches!(self.shape, Shape::Batch(_))
    }

    /// The frame's text after one edit for each message, or `None` when nothing is left.
    pub(crate) fn rebuild(&self, edits: Vec<Edit>) -> Option<String> {
        let texts =
            edits.into_iter().enumerate().filter_map(|(index, edit)| match (edit, &self.shape) {
                (Edit::Drop, _) => None,
                (Edit::Keep, Shape::Batch(members)) => members.get(index).cloned(),
                (Edit::Keep, _) => self.messages.get(index).map(Value::to_string),
                (Edit::Replace(Value::String(prose)), Shape::Prose) => Some(prose),
                (Edit::Replace(message), _) => Some(message.to_string()),
            });
        let text = texts.reduce(|all, next| all + "," + &next)?;
        Some(if self.is_batch() { format!("[{text}]") } else { text })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn untouched_batch_members_keep_their_text() {
        let frame = Frame::parse(r#"[{"n": 12345678901234567890123}, {"id":2}]"#, Sender::Client)
            .ok()
            .unwrap();
        let rebuilt = frame.rebuild(vec![Edit::Keep, Edit::Drop]).unwrap();
        assert_eq!(rebuilt, r#"[{"n": 12345678901234567890123}]"#);
        assert_eq!(frame.rebuild(vec![Edit::Drop, Edit::Drop]), None);
    }

    #[test]
    fn tells_broken_json_from_json_that_is_too_deep() {
        let deep = "[".repeat(500) + &"]".repeat(500);
        assert!(matches!(Frame::parse(&deep, Sender::Server), Err(Gap::PastLimits(_))));
        assert!(matches!(Frame::parse(r#"{"a":"#, Sender::Server), Err(Gap::Malformed(_))));
    }
}
