//! What a text says, whatever the conversation around it.

mod directive;
mod misuse;
pub(crate) mod model;
mod passage;
pub(crate) mod personal;
pub(crate) mod quote;
pub(crate) mod redaction;
mod scan;
pub(crate) mod secrets;
mod upsell;

pub(crate) use passage::{Passage, TextKind};
pub(crate) use quote::excerpt;
#[cfg(feature = "training")]
pub(crate) use scan::scan_with;
pub(crate) use scan::{Detections, Injection, injections_in, scan};
