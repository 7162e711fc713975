//! What a browser hands to the firewall, and what it is told to do in return.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::timeline::LogEntry;
use crate::Millis;

/// One site in one tab. The browser supplies both, never the page.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Place {
    /// The browser's id of the tab.
    pub tab: i32,
    /// The top-level origin.
    pub site: String,
    /// Whether the tab is in a private window, where no answer may leave a trace on disk.
    pub incognito: bool,
}

impl Place {
    /// Whether both can show the same chats.
    pub(super) fn is_beside(&self, other: &Self) -> bool {
        self.site == other.site && self.incognito == other.incognito
    }

    /// Whose sign-ins and reusable answers apply. A private window's are its own.
    pub(super) fn account_scope(&self) -> String {
        if self.incognito { format!("private {}", self.site) } else { self.site.clone() }
    }
}

/// What a piece of traffic is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Form {
    /// MCP in a request body or socket message, about to leave.
    #[default]
    Sent,
    /// MCP in a whole response body or socket message.
    Received,
    /// MCP in one server-sent event, with its field names.
    Event,
    /// What a connector's view posts to the chat.
    App,
    /// A chat's own request body or socket message.
    HostSent,
    /// A socket message from a chat's host.
    HostMessage,
    /// Any stretch of a response body from a chat's host.
    HostChunk,
    /// The end of such a body.
    HostEnd,
    /// An MCP exchange ended in an HTTP error, or in no answer.
    Failed,
    /// The page signs the user out.
    SignOut,
    /// A synchronous request, which cannot wait for a verdict.
    Synchronous,
    /// MCP that went past the page's hook.
    Missed,
    /// Stands in for traffic on which the engine failed.
    Fault,
}

/// What the page knows about a piece of traffic, its text aside.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Traffic {
    /// What it is.
    pub form: Form,
    /// The page's name for the HTTP exchange or socket.
    pub connection: String,
    /// The absolute URL of that exchange or socket.
    pub url: String,
    /// The `X-Target-URL` header, by which some clients address their proxy.
    pub target: Option<String>,
    /// The request's `Authorization` header. Only a keyed fingerprint of it is kept.
    pub authorization: Option<String>,
    /// The response's status.
    pub status: Option<u16>,
    /// The response's content type and cache headers, by their names in lower case.
    pub headers: BTreeMap<String, String>,
    /// For a chat's own traffic, the client whose route it fits.
    pub client: Option<String>,
    /// Whether the page holds such traffic back for a verdict.
    pub waits: bool,
    /// Whether the text stands for bytes.
    pub is_base64: bool,
}

/// Something that the user, or the notice, does to one tab.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Command {
    /// The notice has put these reports on the screen.
    NoticesDrawn { reports: Vec<String> },
    /// Takes the notice off the page. Its reports stay in the log.
    DismissNotices,
    /// Lets what a report stopped through once, if exactly the same thing comes again.
    AllowRetry { report: String },
    /// Treats the site as allowlisted in this tab alone, or stops doing so.
    Pause { paused: bool },
    /// Forgets what the current conversation has read.
    Forget,
}

/// What the page is to do with a piece of traffic.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Delivery {
    /// Pass the original bytes on.
    Unchanged,
    /// Pass them on and leave the response alone: this is no MCP that the engine can read.
    Unrecognised,
    /// Pass other text on, or nothing. With neither text nor replies, the request fails.
    Changed {
        /// What takes the original's place.
        text: Option<String>,
        /// Messages that the client gets as if from the server.
        replies: Vec<String>,
        /// Whether the replies answer a batch.
        batch: bool,
        /// The legacy SSE connection on which the client expects its replies.
        reply_on: Option<String>,
    },
}

impl Delivery {
    /// The request fails, as it would without a network.
    pub(super) const FAILED: Self =
        Self::Changed { text: None, replies: Vec::new(), batch: false, reply_on: None };
}

/// Each thing that is stored apart from the tabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Shelf {
    /// What the user has chosen. It goes to disk.
    Settings,
    /// What each server has said about itself. It goes to disk.
    Pins,
    /// Which account got which answer. It must never reach the disk.
    Ledger,
    /// An administrator's policy, which is only ever loaded.
    Managed,
}

/// Something that the host must do.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Effect {
    /// Settle the traffic that was handed in under `ticket`.
    Deliver { ticket: String, delivery: Delivery },
    /// Keep it waiting. Call `expire` at `deadline`, and apply `fallback` if the engine is lost.
    Hold { ticket: String, fallback: Delivery, deadline: Millis },
    /// Add these entries to the log on disk.
    Log { entries: Vec<LogEntry> },
    /// Store what `save` gives for this shelf. Only the settings are urgent.
    Save { shelf: Shelf },
    /// Store `save_place` in memory that outlives the worker and never reaches the disk.
    SavePlace { place: Place },
    /// The place's overview has changed.
    ShowReports { place: Place },
    /// The open questions have changed.
    ShowQuestions,
}

/// The user's answer to a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Answer {
    /// Block the call, or remove the text.
    Stop,
    /// Allow the call once, or let the text through.
    Allow,
    /// Allow the call, and grant its destinations to this tool on this site.
    Always,
}
