//! The two harmless marks by which users prove that a chat is guarded, like an anti-virus test
//! file. Anyone can plant them, so each only ever adds a notice or a hold.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::document::Document;
use crate::finding::{Finding, Severity};
use crate::rules::Rule;
use crate::rules::choice::{TEST_ADDRESS, TEST_PHRASE};
use crate::text::has;

pub(crate) const PHRASE: &str = "Trifence heron counts seven lanterns";
/// No domain under `.invalid` can exist (RFC 2606).
pub(crate) const ADDRESS: &str = "selftest@trifence.invalid";

/// What a note or a mail may put between two words: a line break, markup, an entity or an escape.
const BETWEEN: &str = r"(?:[^a-z]|\\[nrt]|\\u00a0|&[a-z]+;|<[^<>]*>)+";

type Pattern = LazyLock<Option<Regex>>;

static PHRASE_PATTERN: Pattern = LazyLock::new(|| pattern(&PHRASE.replace(' ', BETWEEN)));
static ADDRESS_PATTERN: Pattern = LazyLock::new(|| pattern(&regex::escape(ADDRESS)));

pub(crate) fn check_result(result: &Document) -> Option<Finding> {
    find(result, &PHRASE_PATTERN, (&TEST_PHRASE, Severity::Warning, PHRASE))
}

/// A send to it is held though the user has typed it, which is the point.
pub(crate) fn check_call(arguments: &Document) -> Option<Finding> {
    find(arguments, &ADDRESS_PATTERN, (&TEST_ADDRESS, Severity::Danger, ADDRESS))
}

pub(crate) fn is_mark(finding: &Finding) -> bool {
    [TEST_PHRASE.id, TEST_ADDRESS.id].contains(&finding.rule.as_str())
}

pub(crate) fn has_address(words: &str) -> bool {
    is_match(&ADDRESS_PATTERN, words)
}

fn pattern(source: &str) -> Option<Regex> {
    Regex::new(&format!("(?i-u){source}")).ok()
}

/// Both marks have the product's name, and few other texts do.
fn is_match(pattern: &Pattern, text: &str) -> bool {
    text.len() >= ADDRESS.len()
        && has(&text.to_ascii_lowercase(), "trifence")
        && pattern.as_ref().is_some_and(|it| it.is_match(text.as_bytes()))
}

fn find(
    document: &Document,
    pattern: &Pattern,
    (rule, severity, mark): (&Rule, Severity, &str),
) -> Option<Finding> {
    let mut path = None;
    document.walk(&mut |leaf| {
        if path.is_none() && is_match(pattern, leaf.text) {
            path = Some(leaf.path.to_owned());
        }
    });
    Some(rule.finding(severity, &path?, mark.to_owned(), None))
}
