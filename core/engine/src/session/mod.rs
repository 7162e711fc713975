//! What is known about one site in one tab: its chats, its open calls and its connectors.

mod calls;
mod chats;
mod tab;

pub(crate) use calls::{OpenCall, Stage, Unsent};
pub(crate) use chats::Chat;
pub(crate) use tab::Session;
pub use tab::TabKey;
