//! What happened in a chat, in terms that belong to no client and no protocol revision.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::document::Document;
use crate::finding::CacheStatus;
use crate::subject::{Channel, Operation, Sender, Subject};

pub(crate) struct Event {
    /// The server's name. Where the format does not say, it is empty until the session fills it in.
    pub connector: String,
    pub reach: Reach,
    /// The index of its message in a batch.
    pub message: usize,
    pub kind: EventKind,
}

/// How far something can be stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Reach {
    /// It is part of a chat's history.
    History,
    /// It happens whatever the verdict.
    Warnings,
    /// The host may ask the user, and their approval can be held.
    Approvals,
    /// Its traffic waits for the verdict.
    Blocking,
}

pub(crate) enum EventKind {
    /// Says which chat the events after it belong to.
    Chat(ChatRef),
    UserMessage(String),
    /// The text of a file, or only the name of one that is not text.
    Attachment(String),
    ModelReply,
    ReplyAddress(ReplyAddress),

    /// The names of the tools whose definitions follow.
    ToolList(Vec<String>),
    /// A definition, or anything else that a connector says outside a result.
    Statement(Subject, Document),
    Call(Call),
    Result {
        call: Option<CallId>,
        operation: Operation,
        document: Document,
    },
    /// Text in a tool's frame that the host's dialect did not account for.
    Remainder(Document),
    /// The model has read a result that the traffic does not have.
    UnseenResult,
    /// A host's other id for a call.
    CallAlias(CallId, String),
    /// A call ended in an error, or in no answer.
    Failure(CallId),
    /// The client gives up on a call.
    Cancel(CallId),

    /// With the call's id, or that of the host's question about it.
    Approval(CallId, Approval),
    /// The tools that the host runs without asking, as pairs of server and tool.
    AlwaysAllowed(Vec<(String, String)>),

    /// A request whose answer a cache may keep.
    Lookup(Lookup),
    LookupAnswer(LookupAnswer),
    /// The connector's answers about one resource or list, or all of them, are out of date.
    Invalidation(Option<String>),
    SignOut,

    /// Traffic that could not be read.
    Gap(Gap),
}

/// An address that a chat is about to show, and that its model may have written.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReplyAddress {
    /// The absolute URL.
    pub url: String,
    /// Whether it waits for a click. Anything else loads by itself, and counts as an image.
    pub is_link: bool,
}

pub(crate) enum Approval {
    /// The host asks the user, under an id of the question's own.
    Requested(String),
    /// The user lets the host run this tool from now on. `Given` follows.
    Standing,
    Given,
    /// The user answers a question of an app's own. It is an approval if a call is waiting.
    Resumed,
    Declined,
}

pub(crate) enum ChatRef {
    New,
    /// The host's id for it. `is_whole` says that nothing of it has gone unseen.
    Named {
        id: String,
        is_whole: bool,
    },
    /// The host has emptied the current chat, which keeps its id.
    Cleared,
    /// The current chat will also go by this id.
    Alias(String),
    /// A chat without an id is known by all that has happened in it.
    History(Vec<Event>),
    /// The chat in which this connection was opened, though the user may have turned to another.
    EnterStream(String),
    /// Back to the chat on the screen.
    LeaveStream(String),
}

/// Pairs a call with its approval and its result.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum CallId {
    /// Counts the page's own MCP requests, each of which is seen once.
    Request(u64),
    /// A host's own id, which comes again with the chat's history.
    Hosted(String),
}

/// Data on its way to a connector.
pub(crate) struct Call {
    pub id: CallId,
    pub operation: Operation,
    pub payload: Vec<Document>,
}

pub(crate) struct Lookup {
    /// The number of its request.
    pub id: u64,
    pub method: String,
    pub uri: Option<String>,
    pub cursor: Option<String>,
    /// A tool's name and arguments. Gateways cache those answers too, whatever the protocol says.
    pub tool: Option<(String, Value)>,
    pub credential: Credential,
    pub premise: Option<Premise>,
}

pub(crate) struct LookupAnswer {
    pub id: u64,
    pub result: Value,
    pub status: CacheStatus,
    pub credential: Credential,
}

/// What a request was authorized with. It is neither stored nor logged.
#[derive(Clone, Default)]
pub(crate) struct Credential {
    pub token: String,
    /// Who the token says that it is for.
    pub person: Option<String>,
    pub mailbox: Option<String>,
}

/// What a server's tester knows of a request, and traffic alone cannot show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Premise {
    /// Its answer differs by account.
    Personal,
    /// Its answer is the same for everyone.
    Public,
    /// It is a list, which two accounts may rightly share.
    List,
    /// The account's rights have changed since it last asked.
    RightsChanged,
}

pub(crate) enum Gap {
    /// Too large or too deep.
    PastLimits(Sender),
    Malformed(Sender),
    /// The page took it for MCP, and it is none.
    NotMcp,
    /// A host's dialect does not know a frame. This is its shape, with every value removed.
    UnknownFormat(String),
    /// Likewise for a call, a result or an approval that the dialect has passed over.
    FormatChanged(String),
    Synchronous,
    Missed,
    EngineFault,
    /// A tab's saved state had no room, or is damaged.
    MemoryLost,
}

impl Event {
    pub(crate) fn new(connector: &str, reach: Reach, kind: EventKind) -> Self {
        Self { connector: connector.to_owned(), reach, message: 0, kind }
    }
}

impl ReplyAddress {
    /// An image, or anything else that the browser requests without a click.
    pub fn image(url: &str) -> Self {
        Self { url: url.to_owned(), is_link: false }
    }

    /// A link.
    pub fn link(url: &str) -> Self {
        Self { url: url.to_owned(), is_link: true }
    }
}

impl Credential {
    pub(crate) fn of_person(label: &str) -> Self {
        Self { token: label.to_owned(), person: Some(label.to_owned()), mailbox: None }
    }
}

impl EventKind {
    pub(crate) fn is_from_user(&self) -> bool {
        matches!(self, Self::UserMessage(_) | Self::Attachment(_))
    }

    /// The text in it that a person would want to read.
    pub(crate) fn document(&self) -> Option<&Document> {
        match self {
            Self::Statement(_, document)
            | Self::Result { document, .. }
            | Self::Remainder(document) => Some(document),
            Self::Call(call) => call.arguments(),
            _ => None,
        }
    }

    /// The call that it makes or approves, and that stopping it would stop.
    pub(crate) fn call(&self) -> Option<&CallId> {
        match self {
            Self::Call(Call { id, .. }) | Self::Approval(id, _) => Some(id),
            _ => None,
        }
    }
}

impl Call {
    /// Its arguments, or the address that it reads. What the user typed into a form is neither.
    pub(crate) fn arguments(&self) -> Option<&Document> {
        let is_form = self.operation.channel == Channel::Answer;
        self.payload.first().filter(|it| !is_form && !it.path.ends_with("/inputResponses"))
    }
}

impl Gap {
    pub(crate) fn shape(&self) -> Option<&str> {
        match self {
            Self::UnknownFormat(shape) | Self::FormatChanged(shape) => Some(shape),
            _ => None,
        }
    }

    /// Whether it is the client's own message, from which the model learns nothing.
    pub(crate) fn is_outgoing(&self) -> bool {
        matches!(
            self,
            Self::PastLimits(Sender::Client) | Self::Malformed(Sender::Client) | Self::NotMcp
        )
    }
}
