//! What a test prints: who asked for what, and which of the answers were the same.

use serde_json::Value;
use trifence_engine::{Observation, ProbeFinding, Severity};

use crate::{output, terminal};

const HEADINGS: [&str; 5] = ["ACCOUNT", "REQUEST", "ANSWER", "SCOPE", "FROM"];

#[derive(Default)]
pub(super) struct Table {
    rows: Vec<[String; 5]>,
    /// Each distinct answer. The table shows its number in place of its content.
    answers: Vec<Observation>,
    findings: Vec<(String, ProbeFinding)>,
    pub remarks: Vec<String>,
}

impl Table {
    /// `otherwise` stands in the place of an answer that was not given.
    pub(super) fn add(
        &mut self,
        account: &str,
        request: &str,
        observation: &Observation,
        otherwise: String,
    ) {
        let known = self.answers.iter().position(|it| it.is_same_as(observation));
        let number = known.unwrap_or(self.answers.len()) + 1;
        let answer = observation.result.as_ref().map_or(otherwise, |_| format!("#{number}"));
        if known.is_none() && observation.result.is_some() {
            self.answers.push(observation.clone());
        }
        let scope =
            observation.result.as_ref().and_then(|it| it.get("cacheScope")).and_then(Value::as_str);
        let scope = scope.filter(|it| ["public", "private"].contains(it)).unwrap_or("-");
        let from = output::word(observation.provenance);
        self.rows.push([account.to_owned(), request.to_owned(), answer, scope.to_owned(), from]);
    }

    pub(super) fn note(&mut self, request: &str, finding: Option<ProbeFinding>) {
        self.findings.extend(finding.map(|finding| (request.to_owned(), finding)));
    }

    pub(super) fn has_leak(&self) -> bool {
        self.findings.iter().any(|(_, (_, severity))| *severity == Severity::Danger)
    }

    /// Only a test that `is_complete` can say that it found no leak.
    pub(super) fn text(&self, is_complete: bool) -> String {
        let headings = [HEADINGS.map(str::to_owned)];
        let rows = || headings.iter().chain(&self.rows);
        let width = |column| {
            rows().filter_map(|row| row.get(column)).map(|it: &String| it.chars().count()).max()
        };
        let line = |row: &[String; 5]| {
            let cells =
                (0..).zip(row).map(|(at, cell)| format!("{cell:0$}", width(at).unwrap_or(0)));
            cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
        };
        let findings = self.findings.iter().map(|(request, (rule, severity))| {
            let label = if *severity == Severity::Danger { "LEAK" } else { "warning" };
            format!("{label}: {} on {request}: {}", rule.id, rule.explanation)
        });
        let all_clear = (is_complete && !self.has_leak())
            .then(|| "No leak was found in these requests.".to_owned());
        let lines = rows().map(line).chain([String::new()]).chain(findings).chain(all_clear);
        lines.chain(self.remarks.iter().cloned()).map(|it| terminal::escaped(&it) + "\n").collect()
    }
}
