//! What follows from the user's own choices.

use super::Rule;
use crate::finding::Kind::Choice;

pub(crate) const SWITCHED_OFF: Rule = Rule {
    id: "choice.switched-off",
    kind: Choice,
    explanation: "You switched this off for this site.",
};
pub(crate) const STANDING_APPROVAL: Rule = Rule {
    id: "choice.standing-approval",
    kind: Choice,
    explanation: "This lets the chat run a tool with a way out without asking again. Trifence can then no longer stop it.",
};

pub(super) const RULES: &[&Rule] = &[&SWITCHED_OFF, &STANDING_APPROVAL];
