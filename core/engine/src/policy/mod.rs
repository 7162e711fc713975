//! The settings, and what they make of findings.

mod cause;
mod change;
mod domain;
mod effective;
mod pattern;
mod settings;
mod verdict;

pub use cause::Cause;
pub use change::{Change, ChangeError, GeneralChange};
pub(crate) use effective::{EffectivePolicy, Managed, Topic};
pub use pattern::DomainRisk;
pub(crate) use settings::{Grant, Review, Settings};
pub use settings::{Mode, UnknownMode};
pub use verdict::Action;
pub(crate) use verdict::{Admission, Policy};
