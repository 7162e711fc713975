//! A message taken apart: its records, their fields, and the addresses in them.

pub(crate) mod addresses;
mod lines;
mod record;
mod records;

pub(crate) use record::{Cell, Record, Role};
pub(crate) use records::{is_empty, records};
