//! The names that events, findings and the log give to what they are about.

use serde::{Deserialize, Serialize};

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

impl Operation {
    pub(crate) fn tool(name: &str) -> Self {
        Self { channel: Channel::Tool, name: name.to_owned() }
    }

    /// For a result whose call was not seen, which then counts as private and an outsider's.
    pub(crate) fn unknown() -> Self {
        Self { channel: Channel::Resource, name: "unknown".to_owned() }
    }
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
