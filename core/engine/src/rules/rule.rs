//! What a finding cites.

use crate::finding::{Evidence, Finding, Kind, Severity};

/// A reason for which the engine reports something.
#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    /// The name under which findings cite the rule.
    pub id: &'static str,
    /// The kind of its findings.
    pub kind: Kind,
    /// One sentence for someone who has never heard of MCP.
    pub explanation: &'static str,
}

impl Rule {
    pub(crate) fn finding(
        &self,
        severity: Severity,
        path: &str,
        excerpt: String,
        evidence: Option<Evidence>,
    ) -> Finding {
        let (rule, path) = (self.id.to_owned(), path.to_owned());
        Finding { kind: self.kind, severity, rule, path, excerpt, evidence }
    }
}
