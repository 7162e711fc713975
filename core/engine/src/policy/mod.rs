//! The settings, and what they make of findings.

mod cause;
mod change;
mod connector_pattern;
mod domain;
mod effective;
mod file;
mod managed;
mod pattern;
mod problem;
mod rule;
mod rulebook;
mod settings;
mod verdict;

pub use cause::Cause;
pub use change::{Change, ChangeError, GeneralChange, RuleChange};
pub(crate) use effective::EffectivePolicy;
pub(crate) use file::read_policy_file;
pub(crate) use managed::{Managed, Topic};
pub use pattern::DomainRisk;
pub use problem::{Fault, PolicyProblem};
pub(crate) use rulebook::Objection;
pub(crate) use settings::{Grant, Review, Settings};
pub use settings::{Mode, UnknownMode};
pub use verdict::Action;
pub(crate) use verdict::{Admission, Policy};
