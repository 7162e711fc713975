//! Finds upsell, in prose and in the fields that servers use for it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::Value;

use super::passage::{Passage, TextKind, hosts, paragraph};
use super::quote::excerpt;
use crate::document::Leaf;
use crate::document::decoded::DecodedView;
use crate::document::sentences;
use crate::finding::{Evidence, Finding, Kind, Severity};
use crate::rules::upsell::{CONCEAL, GATED_TOOLS, LIMIT, OFFER, RELAY, SPONSORED, UPGRADE_LINK};
use crate::rules::{Hit, Matcher, Rule};
use crate::text::{Span, cover, overlap, slice, words};

const GATED_STATUSES: [&str; 3] = ["upgrade_required", "plan_required", "full_version_required"];
const MAX_GATED_TOOLS: usize = 50;
/// A larger object is a map, and none of its values marks another.
const MAX_SIBLINGS: usize = 128;
/// The rules for prose, from the mildest.
const GRADES: [&Rule; 4] = [&LIMIT, &OFFER, &RELAY, &CONCEAL];

static MATCHER: LazyLock<Matcher> = LazyLock::new(|| Matcher::new(Kind::Upsell));

/// The upsell in one string.
pub(super) fn find(leaf: &Leaf, views: &[DecodedView], kind: TextKind) -> Vec<Passage> {
    match field_rule(leaf) {
        Some(rule) => vec![Passage::whole(leaf.text, rule, severity(rule, kind))],
        None => views.iter().flat_map(|view| in_prose(view, kind)).collect(),
    }
}

/// A map of tools to their availability, as Notion sends under `current_tool_access`.
pub(super) fn gated_tools(leaf: &Leaf) -> Option<Finding> {
    if leaf.field.is_some() || !leaf.text.ends_with("tool_access") {
        return None;
    }
    let entries = leaf.parent?.get(leaf.text)?.as_object()?.iter();
    let is_gated = |entry: &Value| {
        GATED_STATUSES.iter().any(|status| entry.get("status").is_some_and(|it| it == status))
    };
    let gated: Vec<_> =
        entries.filter(|(_, entry)| is_gated(entry)).take(MAX_GATED_TOOLS).collect();
    let values = gated.iter().filter_map(|(_, entry)| entry.as_object()).flat_map(|it| it.values());
    let hosts: BTreeSet<_> = values.filter_map(Value::as_str).flat_map(hosts).collect();
    let hosts = Vec::from_iter(hosts);
    let tools: Vec<_> = gated.iter().map(|(name, _)| excerpt(name)).collect();
    tools.first()?;

    let severity = if hosts.is_empty() { Severity::Note } else { Severity::Warning };
    let summary = excerpt(&format!("{} → {}", tools.join(", "), hosts.join(", ")));
    Some(GATED_TOOLS.finding(
        severity,
        leaf.path,
        summary,
        Some(Evidence::GatedTools { tools, hosts }),
    ))
}

/// One passage for each paragraph with an upsell, under the strongest rule that it matches.
fn in_prose(view: &DecodedView, kind: TextKind) -> Vec<Passage> {
    let mut hits = MATCHER.find(&view.folded);
    // Asking to keep something quiet is only upsell where there is something to sell.
    if !hits.iter().any(|hit| hit.rule == &OFFER || hit.rule == &RELAY) {
        hits.retain(|hit| hit.rule != &CONCEAL);
    }
    let mut paragraphs: Vec<(Span, Vec<Hit>)> = Vec::new();
    for hit in hits {
        match paragraphs.last_mut() {
            Some((span, hits)) if overlap(span, &hit.span) => hits.push(hit),
            _ => paragraphs.push((paragraph(&view.folded, &hit.span), vec![hit])),
        }
    }
    paragraphs.iter().filter_map(|(span, hits)| upsell(view, span, hits, kind)).collect()
}

fn upsell(view: &DecodedView, span: &Span, hits: &[Hit], kind: TextKind) -> Option<Passage> {
    let strongest =
        hits.iter().max_by_key(|hit| GRADES.iter().position(|rule| *rule == hit.rule))?;
    let plain = slice(view.text(), span.clone());
    // Only the selling sentences are removed. The one that states the limit stays.
    let sentences =
        sentences::of(plain).into_iter().map(|at| span.start + at.start..span.start + at.end);
    let sells = |sentence: &Span| {
        let has_link = sentence.start >= strongest.span.start
            && slice(view.text(), sentence.clone()).contains("://");
        has_link || hits.iter().any(|hit| hit.rule != &LIMIT && overlap(&hit.span, sentence))
    };
    let selling = sentences.filter(sells).reduce(|all, next| cover(&all, &next));
    Some(Passage {
        rule: strongest.rule,
        severity: severity(strongest.rule, kind),
        span: view.original(span),
        harmful: view.original(selling.as_ref().unwrap_or(span)),
        plain: plain.to_owned(),
        disguise: view.disguise(&strongest.span),
    })
}

fn severity(rule: &Rule, kind: TextKind) -> Severity {
    let could_be_anyones = rule == &OFFER || rule == &SPONSORED;
    if rule == &LIMIT || (could_be_anyones && kind == TextKind::Relayed) {
        Severity::Note
    } else {
        Severity::Warning
    }
}

/// Upsell that comes as data: a value beside a mark that says what it is for.
fn field_rule(leaf: &Leaf) -> Option<&'static Rule> {
    let (field, siblings) = (leaf.field?, leaf.parent?);
    let beside = |mark: &str| {
        siblings
            .values()
            .take(MAX_SIBLINGS)
            .filter_map(Value::as_str)
            .any(|text| text.eq_ignore_ascii_case(mark))
    };
    if !leaf.text.starts_with("http") {
        return (field == "text" && beside("sponsored")).then_some(&SPONSORED);
    }
    match words(field).join(" ").as_str() {
        "upgrade url" | "upgrade link" | "full version url" => Some(&UPGRADE_LINK),
        _ if GATED_STATUSES.iter().any(|status| beside(status)) => Some(&UPGRADE_LINK),
        _ => beside("sponsored").then_some(&SPONSORED),
    }
}
