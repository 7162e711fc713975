//! The engine as a browser uses it: a state machine that takes traffic, answers and time, and
//! returns the [`Effect`]s that its host must carry out.

mod answers;
mod effects;
mod false_alarm;
mod hold;
mod intake;
mod overview;
mod questions;
mod rules;
mod self_test;
mod settings;
mod state;
mod tabs;

pub use effects::{Command, Effect, Response, StoreKey};
pub use hold::Question;
pub use overview::{Coverage, Overview, TabStatus};
pub use questions::QuestionDetails;
pub use rules::{Administration, RulePreview};
pub use self_test::SelfTest;
pub use settings::{ImportPreview, Preferences};
pub use state::Firewall;
