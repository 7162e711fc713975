//! What an exchange does: which tool reads or sends what, and where the data flows.
//!
//! No hold depends on spotting an injection, because wording can always be changed.

pub(crate) mod cache;
pub(crate) mod catalog;
pub(crate) mod change;
pub(crate) mod flow;
pub(crate) mod memory;
pub(crate) mod neighbours;
pub(crate) mod pins;
pub(crate) mod traits;
pub(crate) mod write;
