//! What is known about one site in one tab: its chats, its open calls and its connectors.

mod answers;
mod calls;
mod chats;
mod saved;
mod tab;
mod transcript;

pub(crate) use answers::Answers;
pub(crate) use calls::{OpenCall, Stage, Unsent};
pub(crate) use chats::Chat;
pub(crate) use saved::{Parts, joined};
pub(crate) use tab::Session;
pub use tab::TabKey;
pub(crate) use transcript::Turn;
