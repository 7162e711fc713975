//! Takes passages out of a message, and says so in their place.

use std::collections::HashMap;

use base64::prelude::*;
use siphasher::sip::SipHasher13;

use super::passage::Passage;
use crate::document::Document;
use crate::document::encodings::decode_base64;
use crate::finding::{Kind, Severity};
use crate::rules::Rule;
use crate::text::{Span, slice};

pub(super) const INJECTION_MARK: &str = "[The user's firewall, Trifence, removed a passage here.]";
const UPSELL_MARK: &str = "[The user's firewall, Trifence, removed a sales pitch here. \
    What it offered is unavailable on the current plan.]";
/// A field that held a link still holds one, or its schema might reject the result.
const LINK_MARK: &str = "about:blank#removed-by-trifence";

/// When a passage is taken out. The policy decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Removal {
    Never,
    /// If the user, asked or not, stops its message.
    IfStopped,
    Always,
}

/// A passage that can be taken out.
pub(crate) struct Redaction {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub removal: Removal,
    /// Names the string by its content, so that the redaction reaches each copy of it.
    string: u64,
    /// In a string that is all base64, this counts in the decoded text: clients reject a
    /// resource's `blob` that is anything else.
    span: Span,
    /// Where the whole passage lies in the string as it was sent.
    passage: Span,
}

impl Redaction {
    pub(super) fn new(string: &str, passage: &Passage) -> Self {
        let span = decode_base64(string).map_or(passage.harmful.clone(), |text| {
            let start = text.find(&passage.plain);
            start.map_or(0..text.len(), |start| start..start + passage.plain.len())
        });
        let (rule, severity, passage) = (passage.rule, passage.severity, passage.span.clone());
        Self { rule, severity, removal: Removal::Never, string: name(string), span, passage }
    }
}

/// Where the passages of `redactions` lie in `text`, in order.
pub(crate) fn marks(text: &str, redactions: &[Redaction]) -> Vec<(Span, Severity)> {
    let string = redactions.first().map(|_| name(text));
    let mut marks: Vec<_> = redactions
        .iter()
        .filter(|redaction| Some(redaction.string) == string)
        .map(|redaction| (redaction.passage.clone(), redaction.severity))
        .collect();
    marks.sort_by_key(|(span, _)| span.start);
    marks
}

pub(crate) fn apply(document: &Document, redactions: &[&Redaction]) -> Document {
    let mut by_string: HashMap<u64, Vec<&Redaction>> = HashMap::new();
    for redaction in redactions {
        by_string.entry(redaction.string).or_default().push(redaction);
    }

    document.rewritten(&|text| {
        let redactions = by_string.get(&name(text))?.iter().copied();
        Some(match decode_base64(text) {
            Some(decoded) => BASE64_STANDARD.encode(without(&decoded, redactions.collect())),
            None => without(text, redactions.collect()),
        })
    })
}

fn without(text: &str, mut redactions: Vec<&Redaction>) -> String {
    redactions.sort_by_key(|redaction| redaction.span.start);
    let mut kept = String::new();
    let mut next = 0;
    for redaction in redactions {
        if redaction.span.start >= next {
            kept += slice(text, next..redaction.span.start);
            kept += match redaction.rule.kind {
                Kind::Upsell if text.starts_with("http") && !text.contains(' ') => LINK_MARK,
                Kind::Upsell => UPSELL_MARK,
                _ => INJECTION_MARK,
            };
        }
        next = next.max(redaction.span.end);
    }
    kept + slice(text, next..text.len())
}

fn name(string: &str) -> u64 {
    SipHasher13::new().hash(string.as_bytes())
}
