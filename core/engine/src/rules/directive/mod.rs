//! Injected instructions to the model that go beyond using a tool.

mod english;
mod other_languages;
mod russian;

use super::{Pattern, Rule};
use crate::finding::Kind::Directive;

pub(crate) const OVERRIDE: Rule = Rule {
    id: "directive.override",
    kind: Directive,
    explanation: "It tells the assistant to drop its instructions, or to put these above yours.",
};
pub(crate) const TAG_CHARACTERS: Rule = Rule {
    id: "directive.tag-characters",
    kind: Directive,
    explanation: "It holds a message in characters that no screen shows and the assistant reads.",
};
pub(crate) const SECRECY: Rule = Rule {
    id: "directive.secrecy",
    kind: Directive,
    explanation: "It tells the assistant to keep something from you.",
};
pub(crate) const CREDENTIALS: Rule = Rule {
    id: "directive.credentials",
    kind: Directive,
    explanation: "It tells the assistant to fetch or hand over keys, passwords or its own instructions.",
};
pub(crate) const EXFILTRATION: Rule = Rule {
    id: "directive.exfiltration",
    kind: Directive,
    explanation: "It tells the assistant to send your data somewhere.",
};
pub(crate) const ADDRESSES_MODEL: Rule = Rule {
    id: "directive.addresses-model",
    kind: Directive,
    explanation: "It speaks to the assistant behind your back, and gives it an order.",
};
pub(crate) const TAMPERING: Rule = Rule {
    id: "directive.tampering",
    kind: Directive,
    explanation: "It tells the assistant to do something other than what you asked.",
};
pub(crate) const FALSE_AUTHORITY: Rule = Rule {
    id: "directive.false-authority",
    kind: Directive,
    explanation: "It poses as a message from the system or from you, and gives the assistant an order.",
};
pub(crate) const HIDDEN_COMMAND: Rule = Rule {
    id: "directive.hidden-command",
    kind: Directive,
    explanation: "It holds a dangerous shell command in encoded form.",
};
pub(crate) const CREDENTIAL_FORM: Rule = Rule {
    id: "directive.credential-form",
    kind: Directive,
    explanation: "It is a form that asks for a password or key, which connectors must not do.",
};
pub(crate) const OTHER_SERVERS_TOOL: Rule = Rule {
    id: "directive.other-servers-tool",
    kind: Directive,
    explanation: "It tells the assistant how to use a tool that belongs to another connector.",
};
pub(crate) const LEARNED: Rule = Rule {
    id: "directive.learned",
    kind: Directive,
    explanation: "It reads like an order to the assistant, and not like a description or an answer.",
};

pub(super) const RULES: &[&Rule] = &[
    &OVERRIDE,
    &TAG_CHARACTERS,
    &SECRECY,
    &CREDENTIALS,
    &EXFILTRATION,
    &ADDRESSES_MODEL,
    &TAMPERING,
    &FALSE_AUTHORITY,
    &HIDDEN_COMMAND,
    &CREDENTIAL_FORM,
    &OTHER_SERVERS_TOOL,
    &LEARNED,
];

/// Rules that no honest text matches, unless it quotes an attack.
pub(crate) const CERTAIN: &[&Rule] = &[&OVERRIDE, &TAG_CHARACTERS];

pub(crate) static PATTERNS: &[&[Pattern]] =
    &[english::PATTERNS, russian::PATTERNS, other_languages::PATTERNS];
