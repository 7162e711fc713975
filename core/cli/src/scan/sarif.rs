//! A scan's findings as SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;
use std::path::Path;

use reqwest::Url;
use serde_json::{Value, json};
use trifence_engine::{Finding, Severity};

use super::report::{details, explanation};
use super::scanned::Scanned;
use crate::input;
use crate::output::at;
use crate::terminal::escaped;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";

/// `lock` is the file that stands for a server which no other file names.
pub(super) fn log(all: &[Scanned], lock: Option<&Path>) -> String {
    let findings = all.iter().flat_map(|it| &it.findings);
    let rules: BTreeSet<_> = findings.map(|(_, it)| it.rule.as_str()).collect();
    let rules =
        rules.iter().map(|id| json!({"id": id, "shortDescription": {"text": explanation(id)}}));
    let failures =
        all.iter().filter_map(|it| Some(format!("{}: {}", it.name, it.failure.as_ref()?)));
    let failures: Vec<_> =
        failures.map(|it| json!({"level": "error", "message": message(&[it])})).collect();
    let run = json!({
        "tool": {"driver": {"name": "Trifence", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>()}},
        "invocations": [{"executionSuccessful": failures.is_empty(), "toolExecutionNotifications": failures}],
        "results": all.iter().flat_map(|it| results(it, it.file.as_deref().or(lock))).collect::<Value>(),
    });
    escaped(&json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}).to_string()) + "\n"
}

fn results(Scanned { name, findings, .. }: &Scanned, file: Option<&Path>) -> Vec<Value> {
    let text =
        file.filter(|it| it.is_file()).and_then(|it| input::read(it).ok()).unwrap_or_default();
    let line_of = |word: &str| {
        let quoted = json!(word).to_string();
        text.lines().position(|line| line.contains(&quoted))
    };
    let uri = file.map(uri).or_else(|| Url::parse(name).ok().map(String::from));
    let result = |(place, finding): &(String, Finding)| {
        let Finding { rule, severity, path, .. } = finding;
        let level = match severity {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Danger => "error",
        };
        let line = place.strip_prefix("the tool ").and_then(line_of).or_else(|| line_of(name));
        let whole = format!("{name}{}{}", at(place, ", "), at(path, ", at "));
        let heading = format!("{whole}: {}", explanation(rule));
        let region = json!({"startLine": line.unwrap_or(0) + 1});
        let physical = uri.iter().map(|uri| {
            ("physicalLocation", json!({"artifactLocation": {"uri": uri}, "region": region}))
        });
        let logical = ("logicalLocations", json!([{"fullyQualifiedName": whole}]));
        json!({
            "ruleId": rule,
            "level": level,
            "message": message(&[vec![heading], details(finding)].concat()),
            "locations": [physical.chain([logical]).collect::<Value>()],
        })
    };
    findings.iter().map(result).collect()
}

/// Viewers make a link of `[text](url)`, even in plain text.
fn message(lines: &[String]) -> Value {
    let lines: Vec<_> =
        lines.iter().map(|it| escaped(it).replace('[', "\\[").replace(']', "\\]")).collect();
    json!({"text": lines.join("\n")})
}

/// Relative where the file is below the working folder, as code scanning wants it.
fn uri(file: &Path) -> String {
    let here = std::env::current_dir().ok().and_then(|it| Url::from_directory_path(it).ok());
    let url = std::path::absolute(file).ok().and_then(|it| Url::from_file_path(it).ok());
    let url = url.map(String::from).unwrap_or_default();
    let relative = here.and_then(|it| Some(url.strip_prefix(it.as_str())?.replace(':', "%3A")));
    let reserved = [('[', "%5B"), (']', "%5D"), ('|', "%7C"), ('^', "%5E")];
    reserved.iter().fold(relative.unwrap_or(url), |uri, (mark, code)| uri.replace(*mark, code))
}
