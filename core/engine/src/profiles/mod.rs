//! What a tool does, and what one call of it really comes to.

mod act;
mod argument;
mod capabilities;
mod catalog;
mod code;
pub(crate) mod connector;
mod guess;
mod implied;
mod mime;
mod profile;
mod roles;
mod room;
mod shell;
mod shell_syntax;
mod sinks;
mod sql;
mod unwrap;
pub(crate) mod update;

pub(crate) use act::{Act, Opener, Sink};
pub(crate) use argument::Argument;
pub use capabilities::CapabilityFlags;
pub(crate) use capabilities::{Effect, Store, ToolRole};
pub(crate) use catalog::{Catalog, Tool};
pub use connector::{ConnectorLabel, Job};
pub(crate) use sinks::project_of;
pub(crate) use sql::is_wordless_sql;
pub(crate) use unwrap::{Plan, plan};
