//! What can be said of a connector before anybody trusts it: what it can do, what it costs, and
//! whether it still says what it said.

mod dossier;
mod lock;

pub use dossier::{Dossier, ToolSummary};
pub use lock::Lock;

use crate::detect::excerpt;
use crate::finding::{Finding, Severity};
use crate::rules::uninspected::{NOT_LISTED, NOT_STARTED};

impl Finding {
    /// For a server that was left alone, such as a command that nobody asked to have run.
    pub fn not_started(why: &str) -> Self {
        NOT_STARTED.finding(Severity::Warning, "", excerpt(why), None)
    }

    /// For a server, or one of its lists, that could not be read.
    pub fn not_listed(cause: &str) -> Self {
        NOT_LISTED.finding(Severity::Warning, "", excerpt(cause), None)
    }
}

/// A server's address without its password, its query or a token in its path.
pub fn server_name(url: &str) -> String {
    crate::wire::server::name(url, None, "")
}

/// A text without the passwords, keys and tokens that Trifence recognises.
pub fn masked(text: &str) -> String {
    crate::detect::quote::masked(text)
}
