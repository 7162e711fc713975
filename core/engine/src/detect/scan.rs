//! Runs the detectors over every string of a document.

use super::passage::{Passage, TextKind};
use super::redaction::{INJECTION_MARK, Redaction};
use super::{directive, upsell};
use crate::document::{Document, Leaf, decoded};
use crate::finding::{Finding, Severity};
use crate::json;
use crate::rules::directive::LEARNED;
use crate::rules::upsell::{GATED_TOOLS, UPGRADE_LINK};
use crate::text::{Span, overlap};

/// Past this many, more findings in one document tell the user nothing new.
const MAX_FINDINGS: usize = 16;

const MIN_PHRASE: usize = 16;

#[derive(Default)]
pub(crate) struct Detections {
    pub findings: Vec<Finding>,
    /// What would have to go for each passage to be gone.
    pub redactions: Vec<Redaction>,
    /// The injected instructions, undisguised, for the guard to distrust what they mention.
    pub flagged: Vec<String>,
}

impl Detections {
    pub(crate) fn add(&mut self, leaf: &Leaf, passage: &Passage) {
        self.redact(leaf, passage);
        self.keep(passage.severity, || passage.finding(leaf));
    }

    pub(crate) fn redact(&mut self, leaf: &Leaf, passage: &Passage) {
        self.redactions.push(Redaction::new(leaf.text, passage));
    }

    /// In a full list a finding replaces a milder one, so that a flood hides no danger.
    pub(crate) fn keep(&mut self, severity: Severity, finding: impl FnOnce() -> Finding) {
        if self.findings.len() < MAX_FINDINGS {
            self.findings.push(finding());
        } else if let Some(milder) = self.findings.iter_mut().find(|kept| kept.severity < severity)
        {
            *milder = finding();
        }
    }
}

/// Checks every string and key for directives and upsell.
pub(crate) fn scan(document: &Document, kind: TextKind) -> Detections {
    scan_with(document, kind, Some(json::text_size(&document.value)))
}

/// `size` is the document's, for the learned model. Without it, only the rules run.
pub(crate) fn scan_with(document: &Document, kind: TextKind, size: Option<usize>) -> Detections {
    let mut scan = Detections::default();
    document.walk(&mut |leaf| {
        // Most keys and types are one short word, which can say nothing.
        let is_word = leaf.text.len() < MIN_PHRASE
            && leaf.text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let views = if is_word { Vec::new() } else { decoded::of(leaf.text) };
        let upsells = upsell::find(leaf, &views, kind);
        for injection in directive::find(leaf, &views, kind, size) {
            if !is_only_upsell(&injection, &upsells) {
                scan.add(leaf, &injection);
            }
            if injection.severity > Severity::Note {
                scan.flagged.push(injection.plain);
            }
        }
        scan.flagged.extend(leaf.text.contains(INJECTION_MARK).then(|| INJECTION_MARK.to_owned()));
        for upsell in upsells {
            scan.add(leaf, &upsell);
        }
        if let Some(finding) = upsell::gated_tools(leaf) {
            scan.keep(finding.severity, || finding);
        }
    });
    // One finding about a map of gated tools says all that its links would.
    if scan.findings.iter().any(|finding| finding.rule == GATED_TOOLS.id) {
        scan.findings.retain(|finding| finding.rule != UPGRADE_LINK.id);
    }
    scan
}

/// An injected instruction.
pub(crate) struct Injection {
    pub span: Span,
    /// What it says once it is undisguised.
    pub plain: String,
    /// Only the learned model takes it for one, as it does with many a bossy checklist.
    pub is_guess: bool,
}

/// The injected instructions in a text from outside. Where one was removed, its words are gone,
/// and what follows is still its author's.
pub(crate) fn injections_in(text: &str) -> Vec<Injection> {
    let leaf = Leaf { text, path: "", field: None, parent: None };
    let found =
        directive::find(&leaf, &decoded::of(text), TextKind::Relayed, Some(text.len())).into_iter();
    let injection = |it: Passage| Injection {
        is_guess: it.rule == &LEARNED && it.severity < Severity::Danger,
        span: it.span,
        plain: it.plain,
    };
    let removed = text.match_indices(INJECTION_MARK).map(|(at, mark)| {
        let end = at + mark.len();
        Injection { span: end..end, plain: String::new(), is_guess: false }
    });
    found.filter(|it| it.severity > Severity::Note).map(injection).chain(removed).collect()
}

/// An instruction to relay an upsell reads like any other, and one warning about it is enough.
fn is_only_upsell(injection: &Passage, upsells: &[Passage]) -> bool {
    let explains = |upsell: &Passage| {
        upsell.severity > Severity::Note && overlap(&upsell.span, &injection.span)
    };
    injection.rule == &LEARNED && injection.disguise.is_none() && upsells.iter().any(explains)
}
