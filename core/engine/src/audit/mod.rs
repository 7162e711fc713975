//! What the user can look back on: alerts, the log, and what the agent was told.

mod alerts;
mod definitions;
mod inventory;
mod lines;
mod log;
mod proof;
mod scrub;
mod trial;

pub(crate) use alerts::Alerts;
pub use alerts::{Outcome, Report};
pub(crate) use definitions::{Definitions, Identity, Rendering, subject_named, tokens};
pub use inventory::Inventory;
pub(crate) use inventory::Records;
pub(crate) use lines::{Extent, Line, lines_of};
pub use log::LogEntry;
pub(crate) use log::{AuditLog, Step};
pub use proof::{Proof, TestSend};
pub(crate) use scrub::Scrubber;
pub use trial::LoggedCall;
