//! What a chat's own traffic shows, when the page does not speak MCP itself or is talking to the
//! model. Every dialect comes down to these.

use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Happening {
    /// What follows belongs to a chat that begins now.
    NewChat,
    /// What follows belongs to this chat. `whole` says that nothing of it has gone unseen.
    In {
        chat: String,
        whole: bool,
    },
    /// The current chat will also go by this id.
    AlsoKnownAs(String),
    /// A chat without an id, which is known by what has happened in it so far.
    Turn(Vec<Happening>),
    /// What happened earlier in the current chat.
    Past(Vec<Happening>),
    User(String),
    /// The text of a file, or only the name of one that is not text.
    Attachment(String),
    /// The model has spoken.
    Reply,
    Tools {
        server: String,
        tools: Vec<Value>,
    },
    Instructions {
        server: String,
        text: String,
    },
    /// The model wants a tool run, and the host will run it with or without asking.
    Call(ToolCall),
    /// The host asks the user about a call, under an id of the question's own.
    Ask {
        call: String,
        approval: String,
    },
    /// The user answers. `id` is the call's or the question's. `standing` means "from now on".
    Answer {
        id: String,
        approved: bool,
        standing: bool,
    },
    /// The page itself is about to run a tool.
    Dispatch(ToolCall),
    /// `result` has the shape of an MCP tool result.
    Result {
        call: String,
        result: Value,
    },
    /// The tools that the host runs without asking, as pairs of server and tool.
    AlwaysAllowed(Vec<(String, String)>),
}

impl Happening {
    pub(crate) fn involves_tools(&self) -> bool {
        match self {
            Self::Turn(all) | Self::Past(all) => all.iter().any(Self::involves_tools),
            Self::Tools { tools, .. } => !tools.is_empty(),
            Self::AlwaysAllowed(tools) => !tools.is_empty(),
            other => matches!(
                other,
                Self::Instructions { .. } | Self::Call(_) | Self::Dispatch(_) | Self::Result { .. }
            ),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ToolCall {
    pub id: String,
    /// `None` where the format does not say.
    pub server: Option<String>,
    pub name: String,
    pub arguments: Value,
}
