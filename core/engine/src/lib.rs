//! The decisions of Trifence, an MCP firewall.
//!
//! The engine does no I/O and has no clock: traffic and time go in, verdicts come out.
//! [`Firewall`] serves a browser and [`Replay`] serves a recording. Both take one path:
//!
//! ```text
//! wire ──> inspect ──> profiles ──> taint ──> checks ──> policy
//! bytes    findings    acts         memory    findings   verdict
//! ```

mod checks;
mod digest;
mod document;
mod event;
mod examine;
mod finding;
mod firewall;
mod happening;
mod inspect;
mod json;
mod lexicon;
mod policy;
mod probe;
mod profiles;
mod replay;
mod rules;
mod stored;
mod taint;
mod text;
#[cfg(feature = "training")]
pub mod training;
mod wire;
mod yaml;

pub use event::{Channel, Operation, Provenance, Sender, Subject};
pub use finding::{Evidence, Finding, Kind, Severity};
pub use firewall::{
    Answer, Command, Coverage, Delivery, Effect, Firewall, Form, LogEntry, Outcome, Overview,
    Place, Preferences, Question, Report, Shelf, Told, Traffic,
};
pub use policy::{Action, Change, ChangeError, GeneralChange, Mode, UnknownMode};
pub use probe::{Observation, Probe, ProbeFinding};
pub use profiles::Abilities;
pub use replay::{Circumstances, Replay, Verdict};
pub use rules::{Rule, all as all_rules};
pub use stored::StoredError;
pub use text::{NotText, decode};
pub use wire::dialects::{Route, route_for, routes};
pub use wire::http::provenance;
pub use wire::sse::data_of_events;

/// A point in time, in milliseconds since the Unix epoch.
pub type Millis = u64;
