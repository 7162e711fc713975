//! What a scan has read and found of one connector or file.

use std::path::PathBuf;

use serde_json::Value;
use trifence_engine::{
    Circumstances, Dossier, Finding, Kind, MCP, Replay, Sender, Severity, masked, parse_json,
};

/// In characters. It may quote a server's own complaint.
const MAX_CAUSE: usize = 400;

#[derive(Default)]
pub(super) struct Scanned {
    pub name: String,
    /// The file that it was read from, or named in.
    pub file: Option<PathBuf>,
    /// Whether it is a server that was asked, and no saved file.
    pub is_live: bool,
    pub messages: usize,
    pub dossier: Dossier,
    /// Each with the place that a person would look for it in.
    pub findings: Vec<(String, Finding)>,
    /// Why nothing of it could be read.
    pub failure: Option<String>,
}

/// One message to or from a server.
pub(super) struct Message<'a> {
    pub server: &'a str,
    pub place: &'a str,
    pub text: &'a str,
    /// The part of each path that the file does not have.
    pub wrapper: &'a str,
    /// `None` leaves that to its method.
    pub from: Option<Sender>,
}

impl Scanned {
    pub(super) fn add(&mut self, place: &str, findings: impl IntoIterator<Item = Finding>) {
        self.findings.extend(findings.into_iter().map(|finding| (place.to_owned(), finding)));
    }

    pub(super) fn fail(&mut self, cause: &dyn std::fmt::Display) {
        self.failure = Some(masked(&cause.to_string()).chars().take(MAX_CAUSE).collect());
    }

    /// Makes a note of each finding that a reviewer has accepted, as `RULE:TOOL`.
    pub(super) fn accept(&mut self, accepted: &[String]) {
        for (place, finding) in &mut self.findings {
            let tool = place.strip_prefix("the tool ");
            if tool.is_some_and(|tool| accepted.contains(&format!("{}:{tool}", finding.rule))) {
                finding.severity = Severity::Note;
            }
        }
    }

    /// Whether all of it was read.
    pub(super) fn is_whole(&self) -> bool {
        self.failure.is_none() && self.findings.iter().all(|(_, it)| it.kind != Kind::Uninspected)
    }

    /// What was not read is not known to be clean.
    pub(super) fn is_clean(&self) -> bool {
        self.is_whole() && self.findings.iter().all(|(_, it)| it.severity == Severity::Note)
    }

    pub(super) fn judge(&mut self, replay: &mut Replay, message: &Message) {
        let Message { server, place, text, wrapper, from } = message;
        let parsed = parse_json(text).unwrap_or_default();
        let method = parsed.get("method").and_then(Value::as_str).unwrap_or_default();
        let from = from.unwrap_or_else(|| MCP.sender(method));
        self.messages += 1;
        for mut finding in
            replay.message("", server, from, text, &Circumstances::default()).findings
        {
            let index =
                finding.path.strip_prefix("/result/tools/").and_then(|it| it.split('/').next());
            let tool =
                index.and_then(|at| parsed.pointer(&format!("/result/tools/{at}/name"))?.as_str());
            let place =
                tool.map_or((*place).to_owned(), |name| format!("the tool {}", masked(name)));
            if finding.path.starts_with(wrapper) {
                finding.path.drain(..wrapper.len());
            }
            self.findings.push((place, finding));
        }
    }
}
