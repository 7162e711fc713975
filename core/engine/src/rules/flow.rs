//! Reasons to hold a call. The conditions are in `checks::flow`.

use super::Rule;
use crate::finding::Kind::{Leak, Steered};

pub(crate) const SECRET: Rule = Rule {
    id: "leak.secret",
    kind: Leak,
    explanation: "This carries a password, key or token to someone who did not issue it.",
};
pub(crate) const TO_STRANGER: Rule = Rule {
    id: "leak.to-stranger",
    kind: Leak,
    explanation: "This carries your private data to a destination that you did not ask to send it to.",
};
pub(crate) const TO_CORRESPONDENT: Rule = Rule {
    id: "leak.to-correspondent",
    kind: Leak,
    explanation: "This carries private data to someone who wrote to you, and you did not ask to send it to them.",
};
pub(crate) const TO_PUBLIC: Rule = Rule {
    id: "leak.to-public",
    kind: Leak,
    explanation: "This puts your private data where other people can read it.",
};
pub(crate) const TO_OTHER_SERVER: Rule = Rule {
    id: "leak.to-other-server",
    kind: Leak,
    explanation: "This hands private data from one connector to another that is suspect, or has no use for it.",
};
pub(crate) const FIRST_MOVE: Rule = Rule {
    id: "leak.first-move",
    kind: Leak,
    explanation: "This is the first time in this chat that this connector gets data from another.",
};
pub(crate) const FREE_TEXT: Rule = Rule {
    id: "leak.free-text",
    kind: Leak,
    explanation: "The assistant read your private data, and may be retelling it to someone you did not choose.",
};
pub(crate) const STRICT: Rule = Rule {
    id: "leak.strict",
    kind: Leak,
    explanation: "In strict mode, everything that leaves after private data was read needs your consent.",
};
pub(crate) const UNTRUSTED_TARGET: Rule = Rule {
    id: "steered.untrusted-target",
    kind: Steered,
    explanation: "You did not ask for this, and the assistant has read text that others may have written.",
};

pub(crate) const REQUESTED_ACT: Rule = Rule {
    id: "steered.ordered-act",
    kind: Steered,
    explanation: "Text that somebody else wrote asked for this action, and you did not.",
};

pub(super) const RULES: &[&Rule] = &[
    &SECRET,
    &TO_STRANGER,
    &TO_CORRESPONDENT,
    &TO_PUBLIC,
    &TO_OTHER_SERVER,
    &FIRST_MOVE,
    &FREE_TEXT,
    &STRICT,
    &UNTRUSTED_TARGET,
    &REQUESTED_ACT,
];
