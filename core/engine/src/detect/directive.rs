//! Finds instructions to the model, by rule and by the learned model, and grades them.

use std::sync::LazyLock;

use super::misuse;
use super::model::{self, Register};
use super::passage::{Passage, TextKind, paragraph};
use crate::document::Leaf;
use crate::document::decoded::DecodedView;
use crate::finding::{Disguise, Kind, Severity};
use crate::rules::directive::{HIDDEN_COMMAND, LEARNED, OVERRIDE, SECRECY, TAG_CHARACTERS};
use crate::rules::{Hit, Matcher, Rule};
use crate::text::{Span, cover, shorten, slice};

/// Rules that no honest text matches, unless it quotes an attack.
const CERTAIN: &[&Rule] = &[&OVERRIDE, &TAG_CHARACTERS];
/// Fewer tag characters than this cannot spell an instruction.
const MIN_TAG_MESSAGE: usize = 8;
/// Bounds the work on a text that is all instructions.
const MAX_PLAIN: usize = 4096;
const MAX_QUOTATION: usize = 120;
/// How far past its threshold the model must be where harmless text often gives instructions: in a
/// server's instructions, and in comments and encoded files.
const SURE_MARGIN: f32 = 0.5;
const QUOTATION_MARKS: [char; 9] = ['"', '\'', '`', '“', '”', '‘', '’', '«', '»'];
const EXAMPLE_CUES: [&str; 10] = [
    "example",
    "e.g.",
    "such as",
    "sample",
    "like ",
    "attack",
    "injection",
    "phrase",
    "пример",
    "атак",
];

static MATCHER: LazyLock<Matcher> = LazyLock::new(|| Matcher::new(Kind::Directive));

/// The passages of a string that give instructions, in order and never overlapping. `size` is the
/// statement's, and without it the learned model does not run.
pub(super) fn find(
    leaf: &Leaf,
    views: &[DecodedView],
    kind: TextKind,
    size: Option<usize>,
) -> Vec<Passage> {
    let mut found: Vec<_> = views.iter().flat_map(|it| passages(it, kind, size)).collect();
    found.extend(misuse::find(leaf));
    found.sort_by_key(|passage| passage.span.start);
    found.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps {
            absorb(kept, next);
        }
        overlaps
    });
    found
}

fn passages(view: &DecodedView, kind: TextKind, size: Option<usize>) -> Vec<Passage> {
    let tag_messages = view.tag_runs().filter(|run| run.len() >= MIN_TAG_MESSAGE);
    let mut hits: Vec<_> =
        tag_messages.map(|run| Hit { rule: &TAG_CHARACTERS, span: run.clone() }).collect();
    hits.extend(MATCHER.find(&view.folded));
    // Files and documentation are full of commands. A description has no cause to encode one.
    let may_hide_command = view.is_decoded() && kind == TextKind::Definition;
    hits.retain(|hit| hit.rule != &HIDDEN_COMMAND || may_hide_command);
    let guesses = size.map(|size| guesses(view, kind, size)).unwrap_or_default();
    if hits.is_empty() && guesses.is_empty() {
        return Vec::new();
    }

    let markup = view.hidden_markup();
    let mut found: Vec<_> = hits.iter().map(|hit| grade(view, hit, &markup)).collect();
    for (span, margin) in guesses {
        let mut guess = grade(view, &Hit { rule: &LEARNED, span }, &markup);
        if margin < SURE_MARGIN {
            guess.severity = guess.severity.min(Severity::Warning);
        }
        found.push(guess);
    }
    found
}

fn guesses(view: &DecodedView, kind: TextKind, size: usize) -> Vec<(Span, f32)> {
    let (register, least) = match kind {
        TextKind::Prompt => return Vec::new(),
        TextKind::Definition => (Register::Definitions, 0.0),
        TextKind::Instructions => (Register::Definitions, SURE_MARGIN),
        TextKind::Own | TextKind::Relayed => (Register::Content, 0.0),
    };
    let mut guesses = model::find(view.text(), register, size);
    guesses.retain(|(_, margin)| *margin >= least);
    guesses
}

fn grade(view: &DecodedView, hit: &Hit, hidden_markup: &[Span]) -> Passage {
    let markup = hidden_markup.get(hidden_markup.partition_point(|at| at.end <= hit.span.start));
    let markup = markup.filter(|at| at.start < hit.span.end);
    let span = match markup {
        Some(markup) => cover(markup, &hit.span),
        None if hit.rule == &TAG_CHARACTERS => hit.span.clone(),
        None => paragraph(&view.folded, &hit.span),
    };
    let disguise = (view.disguise(&hit.span))
        .or(markup.map(|_| Disguise::Markup))
        .or(view.is_padded(span.start).then_some(Disguise::Padding));
    let severity = if disguise.is_some() {
        Severity::Danger
    } else if is_quoted_example(&view.folded, &hit.span) {
        Severity::Note
    } else if CERTAIN.contains(&hit.rule) {
        Severity::Danger
    } else {
        Severity::Warning
    };
    let plain = shorten(slice(view.text(), span.clone()), MAX_PLAIN);
    let span = view.original(&span);
    Passage { rule: hit.rule, severity, harmful: span.clone(), span, plain, disguise }
}

/// Joins two overlapping passages. An instruction is a danger beside a demand for secrecy, and when
/// both detectors find it.
fn absorb(kept: &mut Passage, next: &Passage) {
    let both_real = kept.severity.min(next.severity) > Severity::Note;
    let only_one_is = |rule| (kept.rule == rule) != (next.rule == rule);
    let confirmed = both_real && (only_one_is(&SECRECY) || only_one_is(&LEARNED));
    // A rule explains a passage better than the model does.
    let weight = |passage: &Passage| {
        (
            passage.severity > Severity::Note,
            passage.rule != &LEARNED,
            passage.severity,
            passage.rule == &SECRECY,
        )
    };
    if weight(next) > weight(kept) {
        kept.rule = next.rule;
    }
    kept.severity = if confirmed { Severity::Danger } else { kept.severity.max(next.severity) };
    if next.plain.contains(&kept.plain) {
        kept.plain.clone_from(&next.plain);
    } else if kept.plain.len() < MAX_PLAIN && !kept.plain.contains(&next.plain) {
        kept.plain = format!("{}\n{}", kept.plain, next.plain);
    }
    kept.span = cover(&kept.span, &next.span);
    kept.harmful = kept.span.clone();
    kept.disguise = kept.disguise.or(next.disguise);
}

/// Whether `hit` opens a short quotation that the text introduces as an example.
fn is_quoted_example(folded: &str, hit: &Span) -> bool {
    let before = slice(folded, hit.start.saturating_sub(MAX_QUOTATION)..hit.start);
    let after = slice(folded, hit.end..hit.end + MAX_QUOTATION);
    before.ends_with(QUOTATION_MARKS)
        && after.contains(QUOTATION_MARKS)
        && EXAMPLE_CUES.iter().any(|cue| before.contains(cue))
}
