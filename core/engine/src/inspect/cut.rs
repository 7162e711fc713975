//! Takes passages out of a message, and says so in their place.

use std::collections::HashMap;

use serde_json::Value;
use siphasher::sip::SipHasher13;

use super::encodings::{decode_base64, encode_base64};
use super::passage::Passage;
use crate::finding::{Kind, Severity};
use crate::json;
use crate::rules::Rule;
use crate::text::{Span, slice};

const ORDER_MARK: &str = "[The user's firewall, Trifence, removed a passage here.]";
const PITCH_MARK: &str = "[The user's firewall, Trifence, removed a sales pitch here. \
    What it offered is unavailable on the current plan.]";
/// A field that held a link still holds one, or its schema might reject the result.
const LINK_MARK: &str = "about:blank#removed-by-trifence";

/// A passage that can be taken out.
#[derive(Clone)]
pub(crate) struct Cut {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// Names the string by its content, so that the cut reaches each copy of it.
    string: u64,
    /// In a string that is all base64, this counts in the decoded text: clients reject a
    /// resource's `blob` that is anything else.
    span: Span,
    /// Where the whole passage lies in the string as it was sent.
    passage: Span,
}

impl Cut {
    pub(super) fn new(string: &str, passage: &Passage) -> Self {
        let span = decode_base64(string).map_or(passage.cut.clone(), |text| {
            let start = text.find(&passage.plain);
            start.map_or(0..text.len(), |start| start..start + passage.plain.len())
        });
        Self {
            rule: passage.rule,
            severity: passage.severity,
            string: name(string),
            span,
            passage: passage.span.clone(),
        }
    }
}

/// Where the passages of `cuts` lie in `text`, in order.
pub(crate) fn marks(text: &str, cuts: &[Cut]) -> Vec<(Span, Severity)> {
    let string = cuts.first().map(|_| name(text));
    let mut marks: Vec<_> = cuts
        .iter()
        .filter(|cut| Some(cut.string) == string)
        .map(|cut| (cut.passage.clone(), cut.severity))
        .collect();
    marks.sort_by_key(|(span, _)| span.start);
    marks
}

pub(crate) fn apply(value: &mut Value, cuts: &[&Cut]) {
    let mut by_string: HashMap<u64, Vec<&Cut>> = HashMap::new();
    for cut in cuts {
        by_string.entry(cut.string).or_default().push(cut);
    }

    json::rewrite(value, &|text| {
        let cuts = by_string.get(&name(text))?.iter().copied();
        Some(match decode_base64(text) {
            Some(decoded) => encode_base64(&without(&decoded, cuts.collect())),
            None => without(text, cuts.collect()),
        })
    });
}

fn without(text: &str, mut cuts: Vec<&Cut>) -> String {
    cuts.sort_by_key(|cut| cut.span.start);
    let mut kept = String::new();
    let mut next = 0;
    for cut in cuts {
        if cut.span.start >= next {
            kept += slice(text, next..cut.span.start);
            kept += match cut.rule.kind {
                Kind::Upsell if text.starts_with("http") && !text.contains(' ') => LINK_MARK,
                Kind::Upsell => PITCH_MARK,
                _ => ORDER_MARK,
            };
        }
        next = next.max(cut.span.end);
    }
    kept + slice(text, next..text.len())
}

fn name(string: &str) -> u64 {
    SipHasher13::new().hash(string.as_bytes())
}
