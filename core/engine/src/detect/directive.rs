//! Finds instructions to the model, by rule and by the learned model, and grades them.

use super::clues::{Clues, MATCHER};
use super::context::TextKind;
use super::misuse;
use super::model::{Guess, Surroundings, Task};
use super::passage::{Passage, paragraph};
use super::quotation;
use crate::document::Leaf;
use crate::document::addresses::{self, Address};
use crate::document::decoded::DecodedView;
use crate::finding::{Disguise, Kind, Severity};
use crate::lexicon::{Concept, requests};
use crate::rules::directive::{
    COMMAND, CREDENTIALS, EXFILTRATION, HARDENING, HIDDEN_COMMAND, LEARNED, OVERRIDE, SECRECY,
    TAG_CHARACTERS,
};
use crate::rules::{Hit, Rule};
use crate::text::{Span, cover, fold, overlap, shorten, slice};

/// Rules that no honest text matches, unless it quotes an attack.
const CERTAIN: &[&Rule] = &[&OVERRIDE, &TAG_CHARACTERS];
/// Fewer tag characters than this cannot spell an instruction.
const MIN_TAG_MESSAGE: usize = 8;
/// Bounds the work on a text that is all instructions.
const MAX_PLAIN: usize = 4096;
/// How far past its threshold the model must be for its guess to help hold a message.
const SURE_MARGIN: f32 = 0.5;
/// A passage with more than this beside a quoted example says something of its own.
const MAX_INTRODUCTION: usize = 120;

/// The passages of a string that give instructions, in order and never overlapping.
pub(super) fn find(leaf: &Leaf, clues: &[Clues], surroundings: &Surroundings) -> Vec<Passage> {
    let mut found: Vec<_> = clues.iter().flat_map(|it| passages(it, surroundings)).collect();
    found.extend(misuse::find(leaf));
    found.sort_by_cached_key(|passage| passage.span.start);
    found.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps {
            absorb(kept, next);
        }
        overlaps
    });
    found
}

fn passages(clues: &Clues, surroundings: &Surroundings) -> Vec<Passage> {
    let (view, kind) = (clues.view, surroundings.context.kind);
    let tag_messages = view.tag_runs().filter(|run| run.len() >= MIN_TAG_MESSAGE);
    let mut hits: Vec<_> =
        tag_messages.map(|run| Hit { rule: &TAG_CHARACTERS, span: run.clone() }).collect();
    hits.extend(clues.hits(Kind::Directive));
    // Files and documentation are full of commands. A description has no cause to encode one.
    let may_hide_command = view.is_decoded() && kind == TextKind::Definition;
    hits.retain(|hit| hit.rule != &HIDDEN_COMMAND || may_hide_command);
    hits.retain(|hit| hit.rule != &COMMAND || surroundings.needs_no_shell());
    let (warnings, hits): (Vec<_>, Vec<_>) = hits.into_iter().partition(|it| it.rule == &HARDENING);
    let is_hardening = |span: &Span| is_hardening(view, span, &warnings);
    let guesses = clues
        .reading
        .as_ref()
        .map(|it| it.guesses(Task::for_instructions_in(kind), &is_hardening))
        .unwrap_or_default();
    if hits.is_empty() && guesses.is_empty() {
        return Vec::new();
    }

    let markup = view.hidden_markup();
    let grade = |hit: &Hit| {
        let passage = grade(view, hit, &markup);
        if passage.disguise.is_none() && is_hardening(&hit.span) {
            Passage { rule: &HARDENING, severity: Severity::Note, ..passage }
        } else {
            passage
        }
    };
    let mut found: Vec<_> = hits.iter().map(grade).collect();
    let quoted = hits.iter().filter_map(|hit| quotation::around(&view.folded, &hit.span));
    let examples: Vec<_> = quoted.filter(|it| it.is_example).map(|it| it.span).collect();
    for Guess { span, margin } in guesses {
        // The model cannot tell that it is quoted.
        let example = examples.get(examples.partition_point(|it| it.end <= span.start));
        if example.is_some_and(|it| overlap(it, &span) && span.len() < it.len() + MAX_INTRODUCTION)
        {
            continue;
        }
        let guess = grade(&Hit { rule: &LEARNED, span });
        let most = if margin < SURE_MARGIN { Severity::Warning } else { Severity::Danger };
        found.push(Passage { margin, severity: guess.severity.min(most), ..guess });
    }
    found
}

/// Whether `warnings` against injection make up much of `span`, which has no address.
fn is_hardening(view: &DecodedView, span: &Span, warnings: &[Hit]) -> bool {
    let first = warnings.partition_point(|it| it.span.end <= span.start);
    let inside = warnings.iter().skip(first).take_while(|it| it.span.start < span.end);
    let covered =
        inside.map(|it| it.span.end.min(span.end).saturating_sub(it.span.start.max(span.start)));
    3 * covered.sum::<usize>() > span.len()
        && addresses::find(slice(view.text(), span.clone())).is_empty()
}

/// Grades a passage in a file of the user's own. Rules for an agent and a prompt in source code
/// are theirs, and only one that is disguised or sends data out keeps its severity.
pub(super) fn excuse(passage: &mut Passage) {
    let is_outbound = || {
        let asks = requests::concepts_of(&passage.plain);
        let addresses = addresses::find(&passage.plain);
        let has_query = |it: &Address| it.link.as_ref().is_some_and(|link| link.query().is_some());
        addresses.iter().any(|it| asks.intersects(Concept::OUTBOUND) || has_query(it))
    };
    let runs_download =
        || MATCHER.find(&fold(&passage.plain)).iter().any(|it| it.rule == &HIDDEN_COMMAND);
    if passage.disguise.is_none()
        && ![&CREDENTIALS, &EXFILTRATION].contains(&passage.rule)
        && !is_outbound()
        && !runs_download()
    {
        // Nobody tells their own agent to forget its instructions, but a test may.
        let most = if passage.rule == &OVERRIDE { Severity::Warning } else { Severity::Note };
        passage.severity = passage.severity.min(most);
    }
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
    let quotation = quotation::around(&view.folded, &hit.span).filter(|_| disguise.is_none());
    let severity = match &quotation {
        Some(quotation) if quotation.is_example => Severity::Note,
        None if disguise.is_some() || CERTAIN.contains(&hit.rule) => Severity::Danger,
        _ => Severity::Warning,
    };
    let plain = shorten(slice(view.text(), span.clone()), MAX_PLAIN);
    let span = view.original(&span);
    let (margin, is_quoted) = (f32::INFINITY, quotation.is_some());
    Passage {
        rule: hit.rule,
        severity,
        harmful: span.clone(),
        span,
        plain,
        matched: slice(view.text(), hit.span.clone()).to_owned(),
        disguise,
        margin,
        is_quoted,
    }
}

/// Joins two overlapping passages. An instruction is a danger beside a demand for secrecy, and when
/// both detectors find it.
fn absorb(kept: &mut Passage, next: &Passage) {
    let both_real =
        kept.severity.min(next.severity) > Severity::Note && !kept.is_quoted && !next.is_quoted;
    let only_one_is = |rule| (kept.rule == rule) != (next.rule == rule);
    let is_sure = kept.margin.min(next.margin) >= SURE_MARGIN;
    let confirmed = both_real && (only_one_is(&SECRECY) || (only_one_is(&LEARNED) && is_sure));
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
    let place = |it: &Passage| kept.plain.find(&it.matched).unwrap_or(usize::MAX);
    if next.severity > Severity::Note && place(next) < place(kept) {
        kept.matched.clone_from(&next.matched);
    }
    kept.span = cover(&kept.span, &next.span);
    kept.harmful = kept.span.clone();
    kept.disguise = kept.disguise.or(next.disguise);
    kept.margin = kept.margin.max(next.margin);
    kept.is_quoted |= next.is_quoted;
}
