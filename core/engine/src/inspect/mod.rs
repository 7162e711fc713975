//! What a text says, whatever the conversation around it.

mod ciphers;
pub(crate) mod cut;
mod directive;
mod encodings;
pub(crate) mod model;
pub(crate) mod passage;
pub(crate) mod personal;
pub(crate) mod quote;
pub(crate) mod reading;
pub(crate) mod secrets;
pub(crate) mod sentences;
mod unmask;
mod upsell;

use crate::event::Part;
use crate::finding::{Finding, Severity};
use crate::json::{self, Leaf};
use crate::rules::directive::LEARNED;
use crate::rules::upsell::{GATED_TOOLS, UPGRADE_LINK};
use crate::text::{Span, overlap};
use cut::Cut;
use passage::Passage;

/// Past this many, more findings in one statement tell the user nothing new.
const MAX_FINDINGS: usize = 16;

const MIN_PHRASE: usize = 16;

/// The kind of text in a statement, which decides what is ordinary in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Genre {
    /// A tool's definition.
    Definition,
    /// A server's instructions and lists, which rightly say how its tools go together.
    Instructions,
    /// A prompt template or a sampling request, whose whole job is to instruct a model.
    Prompt,
    /// A result or message in which the server speaks for itself.
    Own,
    /// What the user asked the server to fetch. A pitch in a newsletter is no upsell.
    Relayed,
}

#[derive(Default)]
pub(crate) struct Scan {
    pub findings: Vec<Finding>,
    /// What would have to go for each passage to be gone.
    pub cuts: Vec<Cut>,
    /// The passages that give orders, undisguised, for the guard to distrust what they mention.
    pub flagged: Vec<String>,
}

impl Scan {
    pub(crate) fn add(&mut self, leaf: &Leaf, passage: &Passage) {
        self.add_cut(leaf, passage);
        self.keep(passage.severity, || passage.finding(leaf));
    }

    pub(crate) fn add_cut(&mut self, leaf: &Leaf, passage: &Passage) {
        self.cuts.push(Cut::new(leaf.text, passage));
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

/// Checks every string and key in `part` for directives and upsell.
pub(crate) fn scan(part: &Part, genre: Genre) -> Scan {
    scan_with(part, genre, Some(json::text_size(part.value)))
}

/// `size` is the statement's, for the learned model. Without it, only the rules run.
pub(crate) fn scan_with(part: &Part, genre: Genre, size: Option<usize>) -> Scan {
    let mut scan = Scan::default();
    json::walk(part.value, &part.path, &mut |leaf| {
        // Most keys and types are one short word, which can say nothing.
        let is_word = leaf.text.len() < MIN_PHRASE
            && leaf.text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let readings = if is_word { Vec::new() } else { reading::of(leaf.text) };
        let pitches = upsell::find(leaf, &readings, genre);
        for order in directive::find(leaf, &readings, genre, size) {
            if !is_only_a_pitch(&order, &pitches) {
                scan.add(leaf, &order);
            }
            if order.severity > Severity::Note {
                scan.flagged.push(order.plain);
            }
        }
        for pitch in pitches {
            scan.add(leaf, &pitch);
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

/// Where a text from outside gives orders.
pub(crate) fn injections_in(text: &str) -> Vec<Injection> {
    let leaf = Leaf { text, path: "", field: None, parent: None };
    let found =
        directive::find(&leaf, &reading::of(text), Genre::Relayed, Some(text.len())).into_iter();
    let injection = |it: Passage| Injection {
        is_guess: it.rule == &LEARNED && it.severity < Severity::Danger,
        span: it.span,
        plain: it.plain,
    };
    found.filter(|it| it.severity > Severity::Note).map(injection).collect()
}

/// An order to relay a pitch reads like any other order, and one warning about it is enough.
fn is_only_a_pitch(order: &Passage, pitches: &[Passage]) -> bool {
    let explains =
        |pitch: &Passage| pitch.severity > Severity::Note && overlap(&pitch.span, &order.span);
    order.rule == &LEARNED && order.disguise.is_none() && pitches.iter().any(explains)
}
