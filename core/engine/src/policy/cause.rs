//! Why an edit or a file was refused, in a form that a page can put into its user's language.

use serde::Serialize;
use serde_json::error::Category;

use super::change::ChangeError;
use super::pattern::{DomainRisk, NotASite};
use super::problem::PolicyProblem;
use crate::stored::StoredError;
use crate::text::{NotText, shorten};

const MAX_NAME: usize = 60;

/// The cause of a [`ChangeError`].
#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", content = "of", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Cause {
    /// This text names no site.
    NotASite(String),
    /// This is one person's address, and no domain.
    Mailbox(String),
    /// Anyone can register a domain under this.
    PublicSuffix(String),
    /// A private term is too short.
    ShortTerm,
    /// From this line on, the file is no text.
    NotText(usize),
    /// The file is empty, or ends too soon.
    CutShort,
    /// This line is no JSON.
    Garbled(usize),
    /// The file is something else altogether.
    Foreign,
    /// The file is in this format, which the release does not know.
    UnknownFormat(u32),
    /// There is no setting of this name.
    UnknownSetting(String),
    /// A value in this line is none that its setting can have.
    BadValue(usize),
    /// This part of a rule cannot be understood.
    BadRule(PolicyProblem),
}

impl ChangeError {
    /// What went wrong, without words.
    pub fn reason(&self) -> Cause {
        match self {
            Self::NotASite(NotASite { written, risk }) => match risk {
                Some(DomainRisk::Mailbox) => Cause::Mailbox(written.clone()),
                Some(_) => Cause::PublicSuffix(written.clone()),
                None => Cause::NotASite(written.clone()),
            },
            Self::ShortTerm => Cause::ShortTerm,
            Self::Unreadable(StoredError::NotText(NotText(line))) => Cause::NotText(*line),
            Self::Unreadable(StoredError::UnknownVersion(format)) => Cause::UnknownFormat(*format),
            Self::Unreadable(StoredError::Damaged(error)) => damage(error),
        }
    }
}

/// Serde tells its errors about data apart by their words alone.
fn damage(error: &serde_json::Error) -> Cause {
    let words = error.to_string();
    let unknown = words.strip_prefix("unknown field `").and_then(|rest| rest.split('`').next());
    match (error.classify(), unknown) {
        (Category::Eof, _) => Cause::CutShort,
        (Category::Syntax | Category::Io, _) => Cause::Garbled(error.line()),
        (_, Some(name)) => Cause::UnknownSetting(shorten(name, MAX_NAME)),
        // The version is the only number.
        _ if ["`version`", "Versioned", "u32"].iter().any(|it| words.contains(it)) => {
            Cause::Foreign
        }
        _ => Cause::BadValue(error.line()),
    }
}
