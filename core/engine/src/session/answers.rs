//! What the user has answered in one chat. It ends with the chat.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::audit::Outcome;
use crate::policy::Grant;

/// Time enough to ask the assistant to try again.
const RETRY_LIFETIME: Millis = 5 * 60_000;

#[derive(Clone, Serialize, Deserialize)]
struct Retry {
    until: Millis,
    /// What had become of its report.
    earlier: Outcome,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Answers {
    /// By the id of a report, whether it was allowed. No call is ever allowed so.
    pub decided: BTreeMap<String, bool>,
    /// From "Allow in this chat".
    pub grants: BTreeSet<Grant>,
    /// By the id of a report.
    retries: BTreeMap<String, Retry>,
}

impl Answers {
    pub(crate) fn allow_retry(&mut self, report: &str, earlier: Outcome, now: Millis) {
        self.retries.insert(report.to_owned(), Retry { until: now + RETRY_LIFETIME, earlier });
    }

    pub(crate) fn may_retry(&self, report: &str, now: Millis) -> bool {
        self.retries.get(report).is_some_and(|it| now < it.until)
    }

    pub(crate) fn use_retry(&mut self, report: &str) {
        self.retries.remove(report);
    }

    /// Drops the retries that have run out. Gives each one's report, and what had become of it.
    pub(super) fn take_lapsed(&mut self, now: Millis) -> Vec<(String, Outcome)> {
        let (lapsed, kept): (BTreeMap<_, _>, _) =
            std::mem::take(&mut self.retries).into_iter().partition(|(_, it)| it.until <= now);
        self.retries = kept;
        lapsed.into_iter().map(|(report, it)| (report, it.earlier)).collect()
    }
}
