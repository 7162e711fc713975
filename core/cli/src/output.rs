//! Puts verdicts and findings into text. Programs depend on the JSON forms, so their keys may only
//! be added to.

use serde_json::{Map, Value, json};
use trifence_engine::{Evidence, Finding, Verdict};

use crate::terminal::escaped;

pub(crate) fn verdict_json(verdict: &Verdict) -> String {
    let findings: Value = verdict.findings.iter().map(finding_json).collect();
    escaped(&json!({"action": verdict.action, "findings": findings}).to_string())
}

pub(crate) fn verdict(line: usize, verdict: &Verdict) -> String {
    let mut lines = vec![format!("line {line}: {}", word(verdict.action))];
    for finding @ Finding { severity, rule, path, excerpt, .. } in &verdict.findings {
        lines.push(escaped(&format!("  {} {rule}{}: {excerpt}", word(severity), at(path, " at "))));
        let cited = finding.ruling().and_then(|it| it.rule.as_ref());
        lines.extend(cited.map(|it| escaped(&format!("    by the rule {}", json!(it)))));
    }
    lines.join("\n")
}

pub(crate) fn finding_json(finding: &Finding) -> Map<String, Value> {
    let Finding { kind, severity, rule, path, excerpt, .. } = finding;
    let mut fields = vec![
        ("kind", json!(kind)),
        ("severity", json!(severity)),
        ("rule", json!(rule)),
        ("path", json!(path)),
        ("excerpt", json!(excerpt)),
    ];
    fields.extend(
        finding.ruling().and_then(|it| it.rule.as_ref()).map(|it| ("policyRule", json!(it))),
    );
    if let Some(Evidence::Change { added, removed }) = &finding.evidence {
        fields.extend([("added", json!(added)), ("removed", json!(removed))]);
    }
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// A path after its lead-in, or nothing for a finding that is about a whole.
pub(crate) fn at(path: &str, lead_in: &str) -> String {
    if path.is_empty() { String::new() } else { format!("{lead_in}{path}") }
}

/// A variant's name in lower case.
pub(crate) fn word(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}
