//! Updates: which arguments locate a record, which select a mode, and which set a value.
//!
//! A tool's name and schema give its [`Shape`], and a call's arguments, sorted by that shape, give
//! an [`Update`]. Whatever is in doubt counts as a value, so that no real change is refused.

mod calls;
mod fields;
mod name;
mod parameter;
mod patch;
mod roles;
mod shape;
mod sorting;

pub(crate) use calls::{Invocation, invocations};
pub(crate) use name::{Name, singular};
pub(super) use parameter::holds_arguments;
pub(crate) use patch::{Assignment, Locator, Patch, Update};
pub(crate) use shape::Shape;
