//! What happened in a conversation, in terms that belong to no client and no protocol revision.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Who sent a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Sender {
    /// The chat client.
    Client,
    /// The MCP server.
    Server,
}

/// The way in which a client sends data to a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Channel {
    /// A tool call.
    Tool,
    /// Reading or subscribing to a resource.
    Resource,
    /// Filling a prompt template, or completing one of its arguments.
    Prompt,
    /// An answer to something that the server asked.
    Answer,
}

/// Something that a client asks of a server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Operation {
    /// How the data travels.
    pub channel: Channel,
    /// The name of the tool or prompt, or else of the method.
    pub name: String,
}

/// What a group of findings is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", content = "of", rename_all = "camelCase")]
pub enum Subject {
    /// Data on its way to a server.
    Call(Operation),
    /// The definition of the named tool.
    Tool(String),
    /// A server's instructions to the model.
    Instructions,
    /// The rest of what a server says about itself, such as its prompts and resources.
    Listing,
    /// A request that the model be asked something on the server's behalf.
    Prompt,
    /// What an operation returned.
    Result(Operation),
    /// The answer to a cacheable request, as a whole. It is named by its resource or method.
    Lookup(String),
    /// What a connector's view, inside the chat, says to the model.
    View,
    /// An error, a notification, or a request from the server.
    Message,
}

impl Subject {
    pub(crate) fn is_definition(&self) -> bool {
        matches!(self, Self::Tool(_) | Self::Instructions | Self::Listing)
    }
}

pub(crate) enum Event<'a> {
    /// The client sends data.
    Call(Call<'a>),
    /// The client gives up on a request.
    Cancel(RequestId),
    /// The server sends text.
    Said(Vec<Statement<'a>>),
    /// Housekeeping that carries nothing.
    Quiet,
}

pub(crate) struct Call<'a> {
    pub operation: Operation,
    pub payload: Vec<Part<'a>>,
    pub ticket: Option<Ticket>,
}

impl Call<'_> {
    /// Null if there are none.
    pub(crate) fn arguments(&self) -> &Value {
        self.payload
            .iter()
            .find(|part| part.path.ends_with("/arguments"))
            .map_or(&Value::Null, |part| part.value)
    }
}

pub(crate) struct Statement<'a> {
    pub subject: Subject,
    pub part: Part<'a>,
}

/// A value, and the JSON Pointer to it in its message.
pub(crate) struct Part<'a> {
    pub path: String,
    pub value: &'a Value,
}

/// A cacheable request.
pub(crate) struct Lookup<'a> {
    pub method: &'a str,
    pub uri: Option<&'a str>,
    pub cursor: Option<&'a str>,
}

/// What a request was authorized with. It is neither stored nor logged.
#[derive(Default)]
pub(crate) struct Credential {
    pub token: String,
    /// Who the token says that it is for.
    pub person: Option<String>,
    pub mailbox: Option<String>,
}

/// Who answered a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Provenance {
    /// The server itself.
    Origin,
    /// A cache on the way.
    Cache,
    /// Trifence, from an earlier answer.
    Memory,
    /// No header says.
    Unknown,
}

/// Pairs a call with its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ticket(pub u64);

/// A request's id as clients compare it: the SDKs let `"1"` answer request `1`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RequestId(String);

impl RequestId {
    pub(crate) fn new(id: &Value) -> Option<Self> {
        let text = match id {
            Value::String(text) => text.clone(),
            Value::Number(number) => number.to_string(),
            _ => return None,
        };
        Some(Self(text.trim().parse::<f64>().map_or(text, |number| number.to_string())))
    }
}
