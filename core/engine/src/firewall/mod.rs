//! The engine as a browser uses it: a state machine that takes traffic, answers and time, and
//! returns the [`Effect`]s that its host must carry out.

mod answers;
mod effects;
mod hold;
mod intake;
mod overview;
mod self_test;
mod settings;
mod state;
mod tabs;

pub use effects::{Answer, Command, Effect, StoreKey};
pub use hold::Question;
pub use overview::{Coverage, Overview};
pub use self_test::SelfTest;
pub use settings::Preferences;
pub use state::Firewall;
