//! One check in each file or folder. A check turns what is known into findings.

pub(crate) mod cache;
pub(crate) mod change;
pub(crate) mod flow;
pub(crate) mod footprint;
mod parameters;
pub(crate) mod pins;
pub(crate) mod self_test;
pub(crate) mod shadowing;
pub(crate) mod withheld;
pub(crate) mod write;
