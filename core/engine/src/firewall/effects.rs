//! What a browser asks of the firewall, and what it is told to do in return.

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::audit::LogEntry;
use crate::session::TabKey;
use crate::wire::Delivery;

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
    /// Lets what a report stopped through once, if the same thing comes again soon, in its chat.
    AllowRetry { report: String },
    /// Has findings only logged in this tab, or stops doing so.
    Pause { paused: bool },
    /// Forgets what the current conversation has read.
    Forget,
}

/// Each thing that is stored apart from the tabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum StoreKey {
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
    /// Store what `save` gives for this key. Only the settings are urgent.
    Save { shelf: StoreKey },
    /// Store `save_session` in memory that outlives the worker and never reaches the disk.
    SavePlace { place: TabKey },
    /// The tab's overview has changed.
    ShowReports { place: TabKey },
    /// The open questions have changed.
    ShowQuestions,
}

/// The user's answer to a question. One that is not on offer counts as [`Self::Allow`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Response {
    /// Block the call in this chat, or remove the text.
    Stop,
    /// Allow this one call, or let the text through.
    Allow,
    /// Allow the call, and grant its destinations to this tool until the chat ends.
    InChat,
    /// Allow the call, and grant its destinations to this tool on this site.
    Always,
    /// Let it through, and trust its server on this site.
    Trust,
}
