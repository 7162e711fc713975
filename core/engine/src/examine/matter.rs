//! What came of one call or one statement.

use serde_json::{Value, json};

use crate::digest;
use crate::event::{Operation, Provenance, Subject, Ticket};
use crate::finding::{FieldChange, Finding};
use crate::inspect::cut::Cut;
use crate::inspect::passage::excerpt;
use crate::policy::{Action, Policy};

/// The findings about one subject in a message, and what they come to.
pub(crate) struct Matter {
    pub subject: Subject,
    /// A JSON Pointer to the subject.
    pub path: String,
    /// The same whenever the same findings come up again, so that they are raised only once.
    pub digest: String,
    pub findings: Vec<Finding>,
    pub action: Action,
    /// Every passage that was found.
    pub cuts: Vec<Cut>,
    /// Pairs a call with its result.
    pub ticket: Option<Ticket>,
    /// What the model is told if the call is refused.
    pub advice: Option<String>,
    /// The fields that an update sets.
    pub changes: Vec<FieldChange>,
    /// Whether a result reports an error.
    pub failed: bool,
    /// Who answered a cacheable read.
    pub provenance: Option<Provenance>,
}

impl Subject {
    /// Fit to be shown and stored: a server chooses its tools' names, and a model what it calls.
    pub(crate) fn masked(&self) -> Self {
        let operation = |Operation { channel, name }: &Operation| Operation {
            channel: *channel,
            name: excerpt(name),
        };
        match self {
            Self::Call(it) => Self::Call(operation(it)),
            Self::Result(it) => Self::Result(operation(it)),
            Self::Tool(name) => Self::Tool(excerpt(name)),
            other => other.clone(),
        }
    }
}

impl Matter {
    /// `content` gives what a hold would be about.
    pub(crate) fn new(
        subject: Subject,
        path: &str,
        mut findings: Vec<Finding>,
        policy: Policy,
        content: impl FnOnce() -> Value,
    ) -> Self {
        let action = policy.judge(&subject, &mut findings);
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        // An answer covers exactly what was asked about. A warning covers its pitch, whichever
        // result brings it.
        let digest = match action {
            _ if findings.is_empty() => String::new(),
            Action::Hold => digest::of(json!([policy.server, content()])),
            _ => digest::of(json!([policy.server, gist(&findings)])),
        };
        let path = path.to_owned();
        Self {
            subject,
            path,
            digest,
            findings,
            action,
            cuts: Vec::new(),
            ticket: None,
            advice: None,
            changes: Vec::new(),
            failed: false,
            provenance: None,
        }
    }
}

/// What findings say, less the tracking parameters that make each copy of a link unique.
fn gist(findings: &[Finding]) -> Value {
    let without_query = |word: &str| word.split('?').next().unwrap_or_default().to_owned();
    let gists = findings.iter().map(|finding| {
        let words: Vec<_> = finding.excerpt.split_whitespace().map(without_query).collect();
        json!([finding.rule, finding.severity, finding.flow().map(|it| &it.destination), words])
    });
    gists.collect()
}
