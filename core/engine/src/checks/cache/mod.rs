//! Cacheable answers: whether one account got another's, and whether one can be reused.

mod hints;
mod key;
mod ledger;
mod owner;
mod people;
mod reuse;

pub(crate) use hints::content;
pub(crate) use key::CacheKey;
pub(crate) use ledger::{Ledger, Record};
pub(crate) use reuse::Reuse;
