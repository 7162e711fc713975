//! What a chat has read, and who asked for what. All of it is bounded.

mod conversation;
mod fingerprint;
mod index;
mod intent;
mod label;
mod objects;
mod payload;
mod pieces;
mod provenance;
mod reading;
mod recent;
mod requests;
mod snapshots;
mod trust;

pub(crate) use conversation::Conversation;
pub(crate) use fingerprint::HashKey;
pub(crate) use index::{Match, Sensitivity, weight};
pub(crate) use intent::{Interest, terms};
pub(crate) use label::{LabelId, Source};
pub(crate) use payload::{Payload, Taint};
pub(crate) use reading::Pending;
pub(crate) use requests::Request;
pub(crate) use trust::{SiteTrust, Trust};
