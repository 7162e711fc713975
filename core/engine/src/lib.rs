//! The decisions of Trifence, an MCP firewall.
//!
//! The engine does no I/O and has no clock: traffic and time go in, verdicts come out.
//! [`Firewall`] serves a browser, [`Replay`] a recording and [`Probe`] a test of a cache. All three
//! call the one pipeline in `engine.rs`.

// Each module imports only those in the groups above its own. `tests/engine/layers.rs` checks that.

mod bytes;

mod call_rule;
mod digest;
mod recent;
mod subject;
mod text;
mod yaml;

mod finding;
mod json;
mod keywords;
mod lexicon;
mod stored;

mod document;
mod tracked;

mod event;
mod rules;

mod wire;

mod detect;

mod profiles;

mod taint;

mod checks;

mod policy;

mod audit;

mod session;

mod engine;

mod replay;
mod vetting;

mod case;

mod firewall;
mod probe;
#[cfg(feature = "training")]
pub mod training;

mod deprecated;

pub use audit::{Inventory, LogEntry, LoggedCall, Outcome, Proof, Report, TestSend};
pub use call_rule::{CallRule, RuleAction, Ruling};
pub use case::Case;
pub use deprecated::*;
pub use event::ReplyAddress;
pub use finding::{CacheStatus, Evidence, Finding, Kind, Severity};
pub use firewall::{
    Administration, Command, Coverage, Effect, Firewall, ImportPreview, Overview, Preferences,
    Question, QuestionDetails, Response, RulePreview, SelfTest, StoreKey, TabStatus,
};
pub use json::repair as repair_json;
pub use policy::{
    Action, Cause, Change, ChangeError, DomainRisk, Fault, GeneralChange, Mode, PolicyProblem,
    RuleChange, UnknownMode,
};
pub use probe::{Observation, Probe, ProbeFinding};
pub use profiles::{CapabilityFlags, ConnectorLabel, Job};
pub use replay::{Circumstances, Replay, Verdict};
pub use rules::{Rule, all as all_rules};
pub use session::TabKey;
pub use stored::StoredError;
pub use subject::{Channel, Operation, Sender, Subject};
pub use text::{NotText, decode};
pub use vetting::{Dossier, Lock, ToolSummary, masked, server_name};
pub use wire::limits::parse_json;
pub use wire::{
    Delivery, MCP, Route, Sign, Signature, SseEvent, SseSplitter, Traffic, TrafficKind,
    cache_status, data_of_events, route_for, route_for_reply, routes, signs,
};

/// A point in time, in milliseconds since the Unix epoch.
pub type Millis = u64;
