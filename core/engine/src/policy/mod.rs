//! The settings, and what they make of findings.

mod change;
mod pattern;
mod settings;
mod stance;
mod verdict;

pub use change::{Change, ChangeError, GeneralChange};
pub(crate) use settings::{Grant, Review, Settings};
pub use settings::{Mode, UnknownMode};
pub(crate) use stance::{Managed, Stance, Topic};
pub use verdict::Action;
pub(crate) use verdict::Policy;
