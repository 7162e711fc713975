//! Reasons why traffic could not be read. It is reported, and never shown as clean.

use super::Rule;
use crate::finding::Kind::Uninspected;

pub(crate) const PAST_LIMITS: Rule = Rule {
    id: "uninspected.past-limits",
    kind: Uninspected,
    explanation: "This message is too large or too deeply nested to check.",
};
pub(crate) const MALFORMED: Rule = Rule {
    id: "uninspected.malformed",
    kind: Uninspected,
    explanation: "This message is broken, so it could not be checked.",
};
pub(crate) const UNKNOWN_FORMAT: Rule = Rule {
    id: "uninspected.unknown-format",
    kind: Uninspected,
    explanation: "The format of this traffic is not recognised, so it passed unchecked.",
};
pub(crate) const SYNCHRONOUS: Rule = Rule {
    id: "uninspected.synchronous",
    kind: Uninspected,
    explanation: "This page made a tool call in a way that cannot be paused for a check.",
};
pub(crate) const ENGINE_FAULT: Rule = Rule {
    id: "uninspected.engine-fault",
    kind: Uninspected,
    explanation: "Trifence failed while checking this message.",
};

pub(crate) const MISSED: Rule = Rule {
    id: "uninspected.missed",
    kind: Uninspected,
    explanation: "A worker, or a page that is older than the installation, talked to this connector past Trifence.",
};

pub(super) const RULES: &[&Rule] =
    &[&PAST_LIMITS, &MALFORMED, &UNKNOWN_FORMAT, &SYNCHRONOUS, &MISSED, &ENGINE_FAULT];
