//! What a chat has read, and who asked for what. All of it is bounded.

mod captions;
mod context;
mod conversation;
mod delegation;
mod fingerprint;
mod index;
mod intent;
mod label;
mod message;
mod naming;
mod objects;
mod payload;
mod pending;
mod pieces;
mod private_terms;
mod provenance;
mod reading;
mod recognise;
mod requests;
mod sites;
mod storing;
mod targets;
mod trust;
mod user;

pub(crate) use conversation::Conversation;
pub(crate) use fingerprint::HashKey;
pub(crate) use index::{Match, Sensitivity, weight};
pub(crate) use intent::{Interest, terms};
pub(crate) use label::{LabelId, Source};
pub(crate) use payload::{Payload, Taint};
pub(crate) use pending::ExpectedResult;
pub(crate) use requests::Request;
pub(crate) use sites::SiteTrust;
pub(crate) use trust::Trust;
