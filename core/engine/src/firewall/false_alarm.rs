//! Gives the user a case to share when Trifence was wrong.

use super::state::Firewall;
use crate::case::{self, Case};
use crate::session::TabKey;

impl Firewall {
    /// What led to a report, with its values replaced. `None` if that is no longer known, or if the
    /// report is about nothing that a recording can have.
    pub fn false_alarm(&self, tab: &TabKey, report: &str) -> Option<Case> {
        let session = self.engine.sessions.get(tab)?;
        case::of(session, session.alerts.get(report)?, self.engine.policy(tab).mode)
    }
}
