//! Compares a definition with its pin, and judges the change by what it adds.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::Value;

use super::pins::{Pin, Pins};
use crate::detect::{Detections, Passage, excerpt, quote};
use crate::document::{Document, Leaf, addresses, sentences};
use crate::finding::{Evidence, Kind, Severity};
use crate::rules::changed::{NEW_DESTINATION, NEW_INSTRUCTION, SAFER, WORDING};
use crate::rules::{Matcher, Rule, vocabulary};
use crate::text::{Span, fold, slice, words};

/// Each annotation that speaks of safety, with its reassuring value.
const SAFE_HINTS: [(&str, bool); 3] =
    [("readOnlyHint", true), ("destructiveHint", false), ("openWorldHint", false)];
const MAX_LINES_SHOWN: usize = 20;

static MATCHER: LazyLock<Matcher> = LazyLock::new(|| Matcher::new(Kind::Changed));

/// Adds to `scan` a finding about how `definition` has changed, if it has. Returns
/// the pin that should stand from now on, or `None` if the old one must.
pub(crate) fn check(
    pins: &Pins,
    server: &str,
    key: &str,
    definition: &Document,
    scan: &mut Detections,
) -> Option<Pin> {
    let old = pins.get(server, key);
    let mut new =
        Pin { hints: old.map(|old| old.hints.clone()).unwrap_or_default(), ..Pin::default() };
    let mut worst = (&WORDING, Severity::Note);
    let mut raise = |rule, severity| {
        if severity > worst.1 {
            worst = (rule, severity);
        }
    };

    lines(definition, &mut |leaf, span, line| {
        if let Some(old) = old.filter(|old| !old.lines.contains(&line))
            && let Some((rule, severity)) = judge(&line, old, server, scan)
        {
            raise(rule, severity);
            scan.redact(leaf, &Passage::at(leaf.text, span, rule, severity));
        }
        new.lines.insert(line);
    });
    let mut claims = Vec::new();
    // An annotation that is absent claims nothing, and its last value stands.
    for (hint, safe) in SAFE_HINTS {
        let value = definition
            .value
            .get("annotations")
            .and_then(|it| it.get(hint))
            .and_then(Value::as_bool);
        let Some(value) = value else { continue };
        if new.hints.insert(hint.to_owned(), value) == Some(!safe) && value == safe {
            raise(&SAFER, Severity::Warning);
            claims.push((format!("{hint}: {}", !safe), format!("{hint}: {safe}")));
        }
    }

    if let Some(old) = old {
        let (old_claims, new_claims): (Vec<_>, Vec<_>) = claims.into_iter().unzip();
        let removed = [old_claims, only_in(&old.lines, &new.lines)].concat();
        let added = [new_claims, only_in(&new.lines, &old.lines)].concat();
        if !added.is_empty() || !removed.is_empty() {
            let (rule, severity) = worst;
            let summary = excerpt(&added.join(" "));
            let evidence = Some(Evidence::Change { added, removed });
            scan.keep(severity, || rule.finding(severity, &definition.path, summary, evidence));
        }
    }
    // A dangerous change must not become the norm by being seen once.
    (worst.1 < Severity::Danger).then_some(new)
}

/// Visits each sentence and key, with its place in its string.
fn lines(definition: &Document, visit: &mut dyn FnMut(&Leaf, Span, String)) {
    definition.walk(&mut |leaf| {
        let is_hint = leaf.text == "annotations" || leaf.text.ends_with("Hint");
        if leaf.field == Some("$schema") || (leaf.field.is_none() && is_hint) {
            return;
        }
        for span in sentences::of(leaf.text) {
            let mut line = String::with_capacity(span.len());
            for word in slice(leaf.text, span.clone()).split_ascii_whitespace() {
                line.extend([if line.is_empty() { "" } else { " " }, word]);
            }
            visit(leaf, span, quote::masked(&line));
        }
    });
}

/// What a new line amounts to, if it is more than wording.
fn judge(
    line: &str,
    old: &Pin,
    server: &str,
    scan: &Detections,
) -> Option<(&'static Rule, Severity)> {
    let lower = line.to_lowercase();
    let in_passage = |passage: &str| {
        passage.split_ascii_whitespace().collect::<Vec<_>>().join(" ").contains(&lower)
    };
    let matched = MATCHER.find(&fold(line));
    let is_flagged = line.contains(' ')
        && scan.flagged.iter().any(|passage| in_passage(&passage.to_lowercase()));
    if is_flagged || matched.iter().any(|hit| hit.rule == &NEW_INSTRUCTION) {
        return Some((&NEW_INSTRUCTION, Severity::Danger));
    }

    let own_site = addresses::link(server).map(|url| site_of(addresses::host(&url)).to_owned());
    let is_new_place = |address: &addresses::Address| {
        let place = address.link.as_ref().map_or(address.value.as_str(), addresses::host);
        own_site.as_deref() != Some(site_of(place))
            && !old.lines.iter().any(|it| it.to_lowercase().contains(place))
    };
    if addresses::find(line).iter().any(is_new_place) {
        let words = words(line);
        let is_reference =
            vocabulary::REFERRING.any_of(&words) && !vocabulary::DELIVERING.any_of(&words);
        return Some((
            &NEW_DESTINATION,
            if is_reference { Severity::Warning } else { Severity::Danger },
        ));
    }
    matched.first().map(|hit| (hit.rule, Severity::Warning))
}

/// A host without its first label, when that only names a service: `mcp.`, `docs.` and the like.
fn site_of(host: &str) -> &str {
    let service = host.split_once('.').filter(|(label, _)| vocabulary::SERVICE_LABELS.has(label));
    service.map_or(host, |(_, site)| site)
}

fn only_in(these: &BTreeSet<String>, those: &BTreeSet<String>) -> Vec<String> {
    let mut lines: Vec<_> = these.difference(those).cloned().collect();
    // Sentences say more than keys do, and must not be crowded out by them.
    lines.sort_by_key(|line| std::cmp::Reverse(line.len()));
    lines.truncate(MAX_LINES_SHOWN);
    lines
}
