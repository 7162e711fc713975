//! Runs patterns: a literal prefilter first, then a lazily compiled regex round each hit.
//!
//! Compiling every regex up front would be paid at each worker start, and most are never needed.

use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use regex::Regex;

use super::Rule;
use crate::text::{Span, slice, widen};

/// How far from its keyword a match may reach, in bytes.
const WINDOW: usize = 320;
/// What `…` stands for in a pattern: a few words that stay within one sentence.
const GAP: &str = r"(?:[^.!?。\n]|[.!?]\S){0,70}?";

/// One wording that a rule looks for, in text that went through `text::fold`.
pub(crate) struct Pattern {
    pub rule: &'static Rule,
    /// Every match contains one of these.
    pub keywords: &'static [&'static str],
    /// A regex in which a space stands for any white space, and `…` for a short gap.
    pub regex: &'static str,
    #[cfg_attr(not(test), expect(dead_code, reason = "examples are run by the tests"))]
    pub matches: &'static [&'static str],
    #[cfg_attr(not(test), expect(dead_code, reason = "examples are run by the tests"))]
    pub spares: &'static [&'static str],
}

pub(crate) struct Hit {
    pub rule: &'static Rule,
    pub span: Span,
}

pub(crate) struct Matcher {
    prefilter: Option<AhoCorasick>,
    /// For each keyword, the index of its pattern.
    owners: Vec<usize>,
    patterns: Vec<(&'static Pattern, OnceLock<Option<Regex>>)>,
}

impl Matcher {
    pub(crate) fn new(tables: &[&'static [Pattern]]) -> Self {
        let patterns = tables.iter().copied().flatten();
        let keywords = patterns.clone().enumerate().flat_map(|(owner, pattern)| {
            pattern.keywords.iter().map(move |keyword| (owner, *keyword))
        });
        let (owners, keywords): (_, Vec<_>) = keywords.unzip();
        let patterns = patterns.map(|pattern| (pattern, OnceLock::new())).collect();
        Self { prefilter: AhoCorasick::new(keywords).ok(), owners, patterns }
    }

    /// The matches in `folded`, in order of position.
    pub(crate) fn find(&self, folded: &str) -> Vec<Hit> {
        let mut hits = Vec::new();
        for (owner, window) in self.windows(folded) {
            let Some((pattern, regex)) = self.patterns.get(owner) else { continue };
            let Some(regex) = regex.get_or_init(|| compile(pattern.regex)) else { continue };
            hits.extend(regex.find_iter(slice(folded, window.clone())).map(|found| Hit {
                rule: pattern.rule,
                span: window.start + found.start()..window.start + found.end(),
            }));
        }
        hits.sort_by_key(|hit| hit.span.start);
        hits
    }

    /// The stretches that each pattern must read, merged so that none reads a byte twice.
    fn windows(&self, folded: &str) -> Vec<(usize, Span)> {
        let keywords =
            self.prefilter.iter().flat_map(|filter| filter.find_overlapping_iter(folded));
        let mut windows: Vec<_> = keywords
            .filter_map(|keyword| {
                let owner = *self.owners.get(keyword.pattern().as_usize())?;
                Some((owner, widen(folded, &keyword.range(), WINDOW)))
            })
            .collect();
        windows.sort_by_key(|(owner, window)| (*owner, window.start));
        windows.dedup_by(|(owner, window), (last_owner, last)| {
            let joins = owner == last_owner && window.start <= last.end;
            if joins {
                last.end = last.end.max(window.end);
            }
            joins
        });
        windows
    }
}

fn compile(pattern: &str) -> Option<Regex> {
    // An ASCII word boundary keeps the regex on its fast path in any script.
    Regex::new(&pattern.replace(' ', r"\s+").replace('…', GAP).replace(r"\b", r"(?-u:\b)")).ok()
}
