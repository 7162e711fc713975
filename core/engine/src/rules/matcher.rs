//! Runs patterns: a literal prefilter first, then a lazily compiled regex round each hit.
//!
//! Compiling every regex up front would be paid at each worker start, and most are never needed.

use std::sync::OnceLock;

use regex::Regex;

use super::catalog;
use super::rule::Rule;
use crate::finding::Kind;
use crate::keywords::Keywords;
use crate::text::{Span, overlap, slice, widen};

#[allow(clippy::needless_update, reason = "an entry may set every field")]
static PATTERNS: &[Pattern] = &include!(concat!(env!("OUT_DIR"), "/patterns.rs"));
/// How far from its keyword a match may reach, in bytes.
const WINDOW: usize = 320;
/// How far beyond a match the words that excuse it may reach.
const EXCUSE: usize = 100;
/// What `…` stands for in a pattern: a few words that stay within one sentence.
const GAP: &str = r"(?:[^.!?。\n]|[.!?]\S){0,70}?";

/// One wording that a rule looks for. `patterns/en.yaml` describes the fields.
struct Pattern {
    rule: &'static str,
    keywords: &'static [&'static str],
    regex: &'static str,
    unless: Option<&'static str>,
    #[cfg(test)]
    matches: &'static [&'static str],
    #[cfg(test)]
    spares: &'static [&'static str],
}

impl Pattern {
    const EMPTY: Self = Self {
        rule: "",
        keywords: &[],
        regex: "",
        unless: None,
        #[cfg(test)]
        matches: &[],
        #[cfg(test)]
        spares: &[],
    };
}

#[derive(Clone)]
pub(crate) struct Hit {
    pub rule: &'static Rule,
    pub span: Span,
}

pub(crate) struct Matcher {
    /// Each with the index of its pattern.
    keywords: Keywords,
    patterns: Vec<Compiled>,
}

struct Compiled {
    rule: &'static Rule,
    pattern: &'static Pattern,
    regex: OnceLock<Option<Regex>>,
    unless: OnceLock<Option<Regex>>,
}

impl Compiled {
    fn find(&self, folded: &str, window: Span) -> impl Iterator<Item = Span> {
        let regex = self.regex.get_or_init(|| compile(self.pattern.regex));
        let found = regex.iter().flat_map(move |it| spans(it, folded, window.clone()));
        found.filter(move |span| {
            let unless = self.unless.get_or_init(|| compile(self.pattern.unless?));
            let mut excuses =
                unless.iter().flat_map(|it| spans(it, folded, widen(folded, span, EXCUSE)));
            !excuses.any(|it| overlap(&it, span))
        })
    }
}

fn spans(regex: &Regex, text: &str, window: Span) -> impl Iterator<Item = Span> {
    let found = regex.find_iter(slice(text, window.clone()));
    found.map(move |it| window.start + it.start()..window.start + it.end())
}

impl Matcher {
    /// For the patterns of every rule of these kinds.
    pub(crate) fn new(kinds: &[Kind]) -> Self {
        let ruled = PATTERNS.iter().filter_map(|it| Some((catalog::find(it.rule)?, it)));
        Self::of(ruled.filter(|(rule, _)| kinds.contains(&rule.kind)))
    }

    fn of(patterns: impl Iterator<Item = (&'static Rule, &'static Pattern)>) -> Self {
        let compiled = |(rule, pattern)| Compiled {
            rule,
            pattern,
            regex: OnceLock::new(),
            unless: OnceLock::new(),
        };
        let patterns: Vec<_> = patterns.map(compiled).collect();
        let keywords = patterns.iter().enumerate().flat_map(|(owner, Compiled { pattern, .. })| {
            pattern.keywords.iter().map(move |keyword| (*keyword, owner))
        });
        Self { keywords: Keywords::new(keywords.collect()), patterns }
    }

    /// The matches in a text that went through `text::fold`, in order of position.
    pub(crate) fn find(&self, folded: &str) -> Vec<Hit> {
        let mut hits = Vec::new();
        for (window, owner) in self.windows(folded) {
            let Some(pattern) = self.patterns.get(owner) else { continue };
            hits.extend(pattern.find(folded, window).map(|span| Hit { rule: pattern.rule, span }));
        }
        hits.sort_by_cached_key(|hit| hit.span.start);
        hits
    }

    /// The stretches that each pattern must read, merged so that none reads a byte twice.
    fn windows(&self, folded: &str) -> Vec<(Span, usize)> {
        let window = |(keyword, owner)| (widen(folded, &keyword, WINDOW), owner);
        let mut windows: Vec<_> = self.keywords.find(folded).map(window).collect();
        windows.sort_by_cached_key(|(window, owner)| (*owner, window.start));
        windows.dedup_by(|(window, owner), (last, last_owner)| {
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
    let pattern = pattern.replace('\n', "").replace(' ', r"\s+").replace('…', GAP);
    // An ASCII word boundary keeps the regex on its fast path in any script.
    Regex::new(&pattern.replace(r"\b", r"(?-u:\b)")).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_agrees_with_its_examples() {
        let mut faults: Vec<&str> = Vec::new();
        for pattern in PATTERNS {
            assert!(!pattern.keywords.is_empty() && !pattern.regex.is_empty());
            assert!(!pattern.matches.is_empty() && !pattern.spares.is_empty());
            let rule = catalog::find(pattern.rule).expect(pattern.rule);
            let matcher = Matcher::of(std::iter::once((rule, pattern)));
            let finds = |example: &&&str| !matcher.find(&crate::text::fold(example)).is_empty();
            faults.extend(pattern.matches.iter().filter(|example| !finds(example)));
            faults.extend(pattern.spares.iter().filter(finds));
        }
        assert_eq!(faults, [""; 0]);
    }
}
