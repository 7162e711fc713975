//! Runs patterns: a literal prefilter first, then a lazily compiled regex round each hit.
//!
//! Compiling every regex up front would be paid at each worker start, and most are never needed.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
use regex::Regex;
use serde::Deserialize;

use super::catalog;
use super::rule::Rule;
use crate::finding::Kind;
use crate::text::{Span, overlap, slice, widen};
use crate::yaml;

const FILES: &[&str] = &include!(concat!(env!("OUT_DIR"), "/patterns.rs"));
/// How far from its keyword a match may reach, in bytes.
const WINDOW: usize = 320;
/// How far beyond a match the words that excuse it may reach.
const EXCUSE: usize = 100;
/// What `…` stands for in a pattern: a few words that stay within one sentence.
const GAP: &str = r"(?:[^.!?。\n]|[.!?]\S){0,70}?";

/// One wording that a rule looks for. `patterns/en.yaml` describes the fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(test), expect(dead_code, reason = "the examples are run by the tests"))]
struct Pattern {
    rule: String,
    keywords: Vec<String>,
    regex: String,
    unless: Option<String>,
    matches: Vec<String>,
    spares: Vec<String>,
}

static PATTERNS: LazyLock<Vec<Pattern>> =
    LazyLock::new(|| FILES.iter().flat_map(|file| load(file).unwrap_or_default()).collect());

pub(crate) struct Hit {
    pub rule: &'static Rule,
    pub span: Span,
}

pub(crate) struct Matcher {
    prefilter: Option<AhoCorasick>,
    /// For each keyword, the index of its pattern.
    owners: Vec<usize>,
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
        let regex = self.regex.get_or_init(|| compile(&self.pattern.regex));
        let found = regex.iter().flat_map(move |it| spans(it, folded, window.clone()));
        found.filter(move |span| {
            let unless = self.unless.get_or_init(|| compile(self.pattern.unless.as_ref()?));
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
    /// For the patterns of every rule of one kind.
    pub(crate) fn new(kind: Kind) -> Self {
        Self::of(
            PATTERNS
                .iter()
                .filter_map(|it| Some((catalog::find(&it.rule)?, it)))
                .filter(|(rule, _)| rule.kind == kind),
        )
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
            pattern.keywords.iter().map(move |keyword| (owner, keyword))
        });
        let (owners, keywords): (_, Vec<_>) = keywords.unzip();
        Self { prefilter: AhoCorasick::new(keywords).ok(), owners, patterns }
    }

    /// The matches in a text that went through `text::fold`, in order of position.
    pub(crate) fn find(&self, folded: &str) -> Vec<Hit> {
        let mut hits = Vec::new();
        for (owner, window) in self.windows(folded) {
            let Some(pattern) = self.patterns.get(owner) else { continue };
            hits.extend(pattern.find(folded, window).map(|span| Hit { rule: pattern.rule, span }));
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

fn load(file: &str) -> serde_json::Result<Vec<Pattern>> {
    serde_json::from_value(yaml::load(file).unwrap_or_default())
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
    fn every_pattern_loads_and_agrees_with_its_examples() {
        assert!(FILES.iter().all(|file| !load(file).unwrap().is_empty()));
        let mut faults = Vec::new();
        for pattern in PATTERNS.iter() {
            assert!(!pattern.matches.is_empty() && !pattern.spares.is_empty());
            let rule = catalog::find(&pattern.rule).expect(&pattern.rule);
            let matcher = Matcher::of(std::iter::once((rule, pattern)));
            let finds = |example: &&String| !matcher.find(&crate::text::fold(example)).is_empty();
            faults.extend(pattern.matches.iter().filter(|example| !finds(example)));
            faults.extend(pattern.spares.iter().filter(finds));
        }
        assert_eq!(faults, Vec::<&String>::new());
    }
}
