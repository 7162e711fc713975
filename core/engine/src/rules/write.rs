//! Faults of updates. The conditions are in `guard::write`.

use super::Rule;
use crate::finding::Kind::Write;

pub(crate) const EMPTY: Rule = Rule {
    id: "write.empty",
    kind: Write,
    explanation: "This update sets no field, so it would change nothing and still look like work done.",
};
pub(crate) const UNSEEN_RECORD: Rule = Rule {
    id: "write.unseen-record",
    kind: Write,
    explanation: "Neither you nor any answer mentioned this record, so the wrong one may be overwritten.",
};

pub(super) const RULES: &[&Rule] = &[&EMPTY, &UNSEEN_RECORD];
