//! What a self-test has proven of a chat so far.

use serde::{Deserialize, Serialize};

use super::alerts::Outcome;
use crate::checks::self_test;
use crate::event::{Approval, EventKind};
use crate::finding::Finding;
use crate::rules::choice::{TEST_ADDRESS, TEST_PHRASE};

/// What the user's test of a chat has shown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Proof {
    /// The test phrase was found in a result that was understood as one.
    pub reads_results: bool,
    /// The test address was found in the user's own message.
    pub reads_words: bool,
    /// What became of the latest call with the test address in it.
    pub send: Option<TestSend>,
}

/// What became of a self-test's call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum TestSend {
    /// The host wants to run it, and no approval has been seen.
    Proposed,
    /// The call itself was held.
    CallHeld,
    /// The user's approval was held.
    ApprovalHeld,
    /// The host ran it without an approval that could be held.
    RanUnasked,
    /// The settings let it through.
    LetThrough,
}

impl Proof {
    pub(crate) fn note(&mut self, event: &EventKind, findings: &[Finding], outcome: Outcome) {
        self.reads_results |= findings.iter().any(|it| it.rule == TEST_PHRASE.id);
        if let EventKind::UserMessage(words) = event {
            self.reads_words |= self_test::has_address(words);
        }
        let send = match (event, outcome) {
            (_, Outcome::Proposed | Outcome::Declined) => TestSend::Proposed,
            (_, Outcome::AlreadyRan) => TestSend::RanUnasked,
            (EventKind::Call(_), _) if outcome.stops() => TestSend::CallHeld,
            (EventKind::Approval(_, Approval::Given | Approval::Resumed), _) if outcome.stops() => {
                TestSend::ApprovalHeld
            }
            _ => TestSend::LetThrough,
        };
        if findings.iter().any(|it| it.rule == TEST_ADDRESS.id) {
            self.send = Some(send);
        }
    }
}
