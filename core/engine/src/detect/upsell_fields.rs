//! Finds upsell that comes as data: a value under a key, or beside a mark, that says what it is for.

use std::collections::BTreeSet;

use serde_json::Value;

use super::context::Context;
use super::passage::{Passage, hosts};
use super::quote::excerpt;
use crate::document::Leaf;
use crate::finding::{Evidence, Finding, Severity};
use crate::rules::upsell::{GATED_TOOLS, SPONSORED, UPGRADE_LINK};
use crate::rules::vocabulary::{AD_PARTS, ADVERTISING, PAID_PLANS};
use crate::text::{spaced, words};

const GATED_STATUSES: [&str; 3] = ["upgrade_required", "plan_required", "full_version_required"];
const MAX_GATED_TOOLS: usize = 50;
/// A larger object is a map, and none of its values marks another.
const MAX_SIBLINGS: usize = 128;

pub(super) fn find(leaf: &Leaf, context: Context) -> Option<Passage> {
    let (field, siblings) = (leaf.field?, leaf.parent?);
    let is_link = leaf.text.starts_with("http");
    if !is_link && !leaf.text.contains(' ') {
        return None;
    }
    let values = || siblings.values().take(MAX_SIBLINGS).filter_map(Value::as_str);
    let beside = |mark: &str| values().any(|text| text.eq_ignore_ascii_case(mark));
    let is_plans_link = || match words(field).as_slice() {
        [plan @ .., last] => {
            ["url", "link"].contains(&last.as_str()) && PAID_PLANS.has(&plan.concat())
        }
        [] => false,
    };
    // A tool that manages advertisements returns them.
    let may_be_ad = || {
        let tool = words(context.tool);
        !context.kind.is_definition()
            && !ADVERTISING.any_of(&tool)
            && !tool.iter().any(|it| it.starts_with("campaign"))
    };
    let (rule, severity) =
        if is_link && (is_plans_link() || GATED_STATUSES.iter().any(|status| beside(status))) {
            (&UPGRADE_LINK, Severity::Warning)
        } else if (names_ad(leaf.section) || names_ad(field))
            && may_be_ad()
            && values().any(|it| it.contains("://"))
        {
            (&SPONSORED, Severity::Warning)
        } else if (is_link || field == "text") && beside("sponsored") {
            // Among search hits, it may be the search engine's.
            let is_quoted = context.kind.is_others_words();
            (&SPONSORED, if is_quoted { Severity::Note } else { Severity::Warning })
        } else {
            return None;
        };
    Some(Passage::whole(leaf.text, rule, severity))
}

/// `sponsored` and `ad_unit` do, and `ad_account` does not.
fn names_ad(key: &str) -> bool {
    let spaced = spaced(key);
    let words = || spaced.split_ascii_whitespace();
    words().any(|it| ADVERTISING.has_exactly(it))
        && words().all(|it| ADVERTISING.has_exactly(it) || AD_PARTS.has(it))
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
