//! What the three steps read, and what the last of them changes.

use super::analysis::Analyses;
use crate::Millis;
use crate::checks::cache::{Ledger, Reuse};
use crate::checks::pins::Pins;
use crate::policy::EffectivePolicy;
use crate::session::{Session, TabKey};

/// What spans a browser's tabs.
pub(crate) struct Shared {
    pub pins: Pins,
    pub ledger: Ledger,
    pub reuse: Reuse,
    pub analyses: Analyses,
}

pub(super) struct Memory<'a> {
    pub session: &'a mut Session,
    pub shared: &'a mut Shared,
}

/// Where and when an event happens. No step changes it.
pub(super) struct Context<'a> {
    pub tab: &'a TabKey,
    pub policy: EffectivePolicy,
    pub now: Millis,
    /// Nobody will open a recording's log or inventory, so neither is written.
    pub is_offline: bool,
}
