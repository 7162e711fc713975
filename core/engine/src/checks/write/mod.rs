//! Updates: whether one changes anything, and what each of its fields held before.

mod check;
mod identity;
mod outlook;
mod refusal;
mod sightings;
mod snapshot;
mod snapshots;
mod value;

pub(crate) use check::{Context, Write, check};

pub(crate) use outlook::Outlook;
pub(crate) use snapshots::Snapshots;
