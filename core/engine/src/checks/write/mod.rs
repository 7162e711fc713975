//! Updates: whether one changes anything, and what each of its fields held before.

mod check;
mod identity;
mod refusal;
mod sightings;
mod snapshots;
mod value;

pub(crate) use check::{Context, Write, check};
pub(crate) use sightings::reports_failure;
pub(crate) use snapshots::{Outlook, Snapshots};
