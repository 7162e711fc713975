//! Cacheable answers: whether one account got another's, and whether one can be reused.

mod ledger;
mod owner;
mod reuse;

pub(crate) use ledger::{CacheKey, Ledger, Record, content};
pub(crate) use reuse::Reuse;
