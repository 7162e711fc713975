//! Runs the detectors over every string of a document.

use super::clues::Clues;
use super::context::{Context, TextKind};
use super::model::Surroundings;
use super::passage::Passage;
use super::redaction::{INJECTION_MARK, Redaction};
use super::{directive, upsell, upsell_fields};
use crate::document::{Document, Leaf, decoded};
use crate::finding::{Finding, Severity};
use crate::rules::directive::LEARNED;
use crate::rules::upsell::{GATED_TOOLS, UPGRADE_LINK};
use crate::text::{Span, has, overlap};

/// Past this many, more findings in one document tell the user nothing new.
const MAX_FINDINGS: usize = 16;

const MIN_PHRASE: usize = 16;

#[derive(Clone, Default)]
pub(crate) struct Detections {
    pub findings: Vec<Finding>,
    /// What would have to go for each passage to be gone.
    pub redactions: Vec<Redaction>,
    /// The injected instructions, undisguised, for the guard to distrust what they mention.
    pub flagged: Vec<String>,
}

impl Detections {
    /// `passages` are all of one string's, since naming the string means reading it.
    pub(crate) fn add(&mut self, leaf: &Leaf, passages: &[Passage]) {
        self.redact(leaf, passages);
        for passage in passages {
            self.keep(passage.severity, || passage.finding(leaf));
        }
    }

    pub(crate) fn redact(&mut self, leaf: &Leaf, passages: &[Passage]) {
        self.redactions.extend(Redaction::all(leaf.text, passages));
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
pub(crate) fn scan(document: &Document, context: Context) -> Detections {
    // A prompt is meant to read like an instruction.
    scan_with(&Surroundings::new(document, context), context.kind != TextKind::Prompt)
}

pub(crate) fn scan_with(surroundings: &Surroundings, uses_models: bool) -> Detections {
    let Surroundings { document, context, .. } = *surroundings;
    let mut scan = Detections::default();
    document.walk(&mut |leaf| {
        // Most keys and types are one short word, which can say nothing.
        let is_word = leaf.text.len() < MIN_PHRASE
            && leaf.text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let views = if is_word { Vec::new() } else { decoded::of(leaf.text) };
        let clues = Clues::all(leaf, &views, uses_models.then_some(surroundings));
        let upsells = upsell::find(leaf, &clues, context);
        let mut passages = directive::find(leaf, &clues, surroundings);
        let flagged = passages.iter().filter(|it| it.severity > Severity::Note);
        scan.flagged.extend(flagged.map(|it| it.plain.clone()));
        scan.flagged.extend(has(leaf.text, INJECTION_MARK).then(|| INJECTION_MARK.to_owned()));
        // After `flagged`, so that the guard weighs them for itself.
        if context.kind == TextKind::UsersFile {
            passages.iter_mut().for_each(directive::excuse);
        }
        drop_explained(&mut passages, &upsells);
        passages.extend(upsells);
        scan.add(leaf, &passages);
        if let Some(finding) = upsell_fields::gated_tools(leaf) {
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
    let (document, leaf, views) =
        (Document::new("", text.into()), Leaf::bare(text), decoded::of(text));
    let surroundings = Surroundings::new(&document, TextKind::Relayed.into());
    let clues = Clues::all(&leaf, &views, Some(&surroundings));
    let found = directive::find(&leaf, &clues, &surroundings).into_iter();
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
/// Between two guesses, the surer one says what it is.
fn drop_explained(injections: &mut Vec<Passage>, upsells: &[Passage]) {
    let mut warnings: Vec<_> = upsells.iter().filter(|it| it.severity > Severity::Note).collect();
    warnings.sort_by_cached_key(|it| it.span.start);
    // The injections are in order too.
    let mut warnings = warnings.into_iter().peekable();
    injections.retain(|injection| {
        while warnings.next_if(|it| it.span.end <= injection.span.start).is_some() {}
        let is_explained = warnings
            .peek()
            .is_some_and(|it| overlap(&it.span, &injection.span) && it.margin >= injection.margin);
        injection.rule != &LEARNED || injection.disguise.is_some() || !is_explained
    });
}
