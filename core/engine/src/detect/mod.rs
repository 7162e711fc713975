//! What a text says.

mod clues;
mod context;
mod directive;
mod misuse;
pub(crate) mod model;
mod passage;
pub(crate) mod personal;
mod quotation;
pub(crate) mod quote;
pub(crate) mod redaction;
mod scan;
pub(crate) mod secrets;
mod upsell;
mod upsell_fields;

pub(crate) use context::{Context, TextKind, UserWords};
pub(crate) use passage::Passage;
pub(crate) use quote::excerpt;
#[cfg(feature = "training")]
pub(crate) use scan::scan_with;
pub(crate) use scan::{Detections, Injection, injections_in, scan};
