//! Rules as data: their ids and explanations, and the wordings in `patterns/` that they look for.

mod catalog;
pub(crate) mod concepts;
mod matcher;
mod rule;
pub(crate) mod vocabulary;

pub use catalog::all;
pub(crate) use catalog::{
    cache, changed, choice, directive, find, flow, is_denial, is_ruling, uninspected, upsell, write,
};
pub(crate) use matcher::{Hit, Matcher};
pub use rule::Rule;
