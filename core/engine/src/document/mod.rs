//! A message parsed once, and the ways to read it: strings, decoded views, records and addresses.

pub(crate) mod addresses;
mod ciphers;
pub(crate) mod decoded;
pub(crate) mod encodings;
mod failure;
mod lines;
mod message;
mod record;
mod records;
pub(crate) mod sentences;
mod unmask;

pub(crate) use failure::Failure;
pub(crate) use message::{Document, Leaf, key_name};
pub(crate) use record::{Cell, Record, Role, role};
pub(crate) use records::{is_empty, records};
