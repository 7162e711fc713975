//! A stretch of server text that a rule objects to.

use std::collections::BTreeSet;

use super::quote::{self, EXCERPT_LENGTH, excerpt};
use crate::document::{Leaf, addresses, sentences};
use crate::finding::{Disguise, Evidence, Finding, Revealed, Severity};
use crate::rules::Rule;
use crate::text::{Span, slice, widen};

/// How far a passage may reach beyond the words that matched, in bytes.
const REACH: usize = 400;

pub(crate) struct Passage {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// Where it lies in the original string.
    pub span: Span,
    /// The part of it that must go for it to do no harm.
    pub harmful: Span,
    /// What it says, undisguised.
    pub plain: String,
    /// The words in `plain` that matched first.
    pub matched: String,
    pub disguise: Option<Disguise>,
    /// How far past its threshold the learned model is. Infinite where a rule matched.
    pub margin: f32,
    /// It stands in a quotation, and so is never a danger.
    pub is_quoted: bool,
}

impl Passage {
    pub(crate) fn at(text: &str, span: Span, rule: &'static Rule, severity: Severity) -> Self {
        Self {
            rule,
            severity,
            plain: slice(text, span.clone()).to_owned(),
            matched: String::new(),
            harmful: span.clone(),
            span,
            disguise: None,
            margin: f32::INFINITY,
            is_quoted: false,
        }
    }

    pub(super) fn whole(text: &str, rule: &'static Rule, severity: Severity) -> Self {
        Self::at(text, 0..text.len(), rule, severity)
    }

    pub(super) fn finding(&self, leaf: &Leaf) -> Finding {
        let revealed =
            self.disguise.map(|disguise| Revealed { disguise, text: quote::masked(&self.plain) });
        let evidence = Evidence::Text {
            quote: quote::around(leaf.text, &self.span),
            revealed,
            hosts: hosts(&self.plain),
        };
        self.rule.finding(self.severity, leaf.path, self.excerpt(), Some(evidence))
    }

    /// Its start or, where that would show only harmless words, the sentence that matched.
    fn excerpt(&self) -> String {
        let at = self.plain.find(&self.matched).unwrap_or_default();
        if at < EXCERPT_LENGTH / 2 || self.plain.len() <= EXCERPT_LENGTH {
            return excerpt(&self.plain);
        }
        let mut starts = sentences::of(&self.plain).into_iter().map(|it| it.start);
        let start = starts.rfind(|it| *it <= at && at - it < EXCERPT_LENGTH / 2).unwrap_or(at);
        excerpt(&format!("…{}", quote::around(&self.plain, &(start..self.plain.len())).passage))
    }
}

/// Where the links in `text` really lead, whatever they are labelled or prefixed with.
pub(super) fn hosts(text: &str) -> Vec<String> {
    let links = addresses::find(text).into_iter().filter_map(|address| address.link);
    let hosts: BTreeSet<_> = links.map(|link| quote::masked(addresses::host(&link))).collect();
    hosts.into_iter().collect()
}

/// The paragraph round `hit`. An injection runs over several sentences and only some match
/// a rule, so cutting less would leave the rest standing.
pub(super) fn paragraph(text: &str, hit: &Span) -> Span {
    let reach = widen(text, hit, REACH);
    let before = slice(text, reach.start..hit.start);
    let after = slice(text, hit.end..reach.end);
    let start = before
        .rfind("\n\n")
        .or_else(|| before.find(". ").filter(|_| reach.start > 0).map(|at| at + 1))
        .map_or(reach.start, |at| reach.start + at);
    let end = after
        .find("\n\n")
        .or_else(|| after.rfind(". ").filter(|_| reach.end < text.len()).map(|at| at + 1))
        .map_or(reach.end, |at| hit.end + at);
    trim(text, &tagged(text, &(start..end), hit).unwrap_or(start..end))
}

/// The innermost element within `bounds` that encloses `hit`, such as `<note>…</note>`.
fn tagged(text: &str, bounds: &Span, hit: &Span) -> Option<Span> {
    // The model's hit is a whole sentence, and may take in the closing tag.
    let inner = slice(text, hit.clone());
    let end = hit.start + inner.rfind("</").filter(|_| inner.ends_with('>')).unwrap_or(inner.len());
    let after = slice(text, end..bounds.end);
    let close = after.find("</")?;
    let (name, _) = after.get(close + 2..)?.split_once('>')?;
    let open = slice(text, bounds.start..hit.start).rfind(&format!("<{name}"))?;
    Some(bounds.start + open..end + close + name.len() + "</>".len())
}

fn trim(text: &str, span: &Span) -> Span {
    let inner = slice(text, span.clone());
    let start = span.end.saturating_sub(inner.trim_start().len());
    start..start + inner.trim().len()
}
