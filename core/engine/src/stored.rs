//! Opens what an earlier run stored. Each format is JSON with a `version`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Why something that was stored could not be opened.
#[derive(Debug, thiserror::Error)]
pub enum StoredError {
    /// It was written in a format that this release does not know.
    #[error("it is in format {0}, which this version of Trifence cannot read")]
    UnknownVersion(u32),
    /// It is not what any release wrote.
    #[error("it is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
    /// It is not even text.
    #[error(transparent)]
    NotText(#[from] crate::text::NotText),
}

pub(crate) fn write(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

pub(crate) fn open<T: DeserializeOwned>(text: &str, current: u32) -> Result<T, StoredError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    // What the engine wrote opens with its version, and need not be read twice.
    let version = if text.starts_with(&format!("{{\"version\":{current},")) {
        current
    } else {
        serde_json::from_str::<Versioned>(text)?.version
    };
    if version == current {
        Ok(serde_json::from_str(text)?)
    } else {
        Err(StoredError::UnknownVersion(version))
    }
}
