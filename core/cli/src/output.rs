//! Prints verdicts and findings. Programs depend on the JSON forms, so their keys may only be
//! added to.

use serde_json::{Value, json};
use trifence_engine::{Finding, Verdict, all_rules};

use crate::scan::Scanned;

pub(crate) fn verdict_json(verdict: &Verdict) -> String {
    let findings: Value = verdict.findings.iter().map(finding_json).collect();
    escaped(&json!({"action": verdict.action, "findings": findings}).to_string())
}

pub(crate) fn verdict(line: usize, verdict: &Verdict) -> String {
    let heading = format!("line {line}: {}", word(verdict.action));
    let findings =
        verdict.findings.iter().map(|Finding { severity, rule, path, excerpt, .. }| {
            escaped(&format!("  {} {rule} at {path}: {excerpt}", word(severity)))
        });
    findings.fold(heading, |all, finding| all + "\n" + &finding)
}

pub(crate) fn scan_json(scanned: &Scanned) -> String {
    let findings = scanned.findings.iter().map(|(place, finding)| {
        let mut object = finding_json(finding);
        object.as_object_mut().map(|fields| fields.insert("place".into(), place.as_str().into()));
        object
    });
    escaped(&json!({"findings": findings.collect::<Value>()}).to_string())
}

pub(crate) fn scan(Scanned { messages, tools, findings }: &Scanned) -> String {
    let mut lines = Vec::new();
    for (place, Finding { severity, rule, path, excerpt, .. }) in findings {
        let explanation = all_rules().find(|it| it.id == rule).map_or("", |it| it.explanation);
        lines.extend([
            format!("{}: {rule} in {place}, at {path}", word(severity)),
            format!("  {explanation}"),
            format!("  > {excerpt}"),
            String::new(),
        ]);
    }
    lines.extend((!tools.is_empty()).then(|| format!("Tools: {}", tools.join(", "))));
    let count = |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    lines.push(format!("{} in {}.", count(findings.len(), "finding"), count(*messages, "message")));
    lines.iter().map(|line| escaped(line)).collect::<Vec<_>>().join("\n")
}

/// A variant's name in lower case.
pub(crate) fn word(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

/// Spells out, as JSON would, the characters by which a server could drive or fool a terminal.
pub(crate) fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control()
            || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
        {
            safe.extend(
                letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")),
            );
        } else {
            safe.push(letter);
        }
    }
    safe
}

fn finding_json(Finding { kind, severity, rule, path, excerpt, .. }: &Finding) -> Value {
    json!({"kind": kind, "severity": severity, "rule": rule, "path": path, "excerpt": excerpt})
}
