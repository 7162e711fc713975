//! Takes passages out of a message, and says so in their place.

use std::collections::{HashMap, HashSet};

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
/// Base64 with more passages than this goes whole, since each is looked for from the start.
const MAX_SOUGHT: usize = 16;

/// When a passage is taken out. The policy decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Removal {
    Never,
    /// If the user, asked or not, stops its message.
    IfStopped,
    Always,
}

/// A passage that can be taken out.
#[derive(Clone)]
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
    /// One for each of a string's passages.
    pub(super) fn all(string: &str, passages: &[Passage]) -> Vec<Self> {
        if passages.is_empty() {
            return Vec::new();
        }
        let (decoded, string) = (decode_base64(string), name(string));
        let redaction = |passage: &Passage| {
            let span = decoded.as_ref().map_or(passage.harmful.clone(), |text| {
                let start = (passages.len() <= MAX_SOUGHT).then(|| text.find(&passage.plain));
                start.flatten().map_or(0..text.len(), |start| start..start + passage.plain.len())
            });
            let (rule, severity, passage) = (passage.rule, passage.severity, passage.span.clone());
            Self { rule, severity, removal: Removal::Never, string, span, passage }
        };
        passages.iter().map(redaction).collect()
    }
}

/// Tells where the passages of `redactions` lie in a text: the first `count`, in order.
pub(crate) fn marks(redactions: &[Redaction]) -> impl Fn(&str, usize) -> Vec<(Span, Severity)> {
    let mut by_string: HashMap<u64, Vec<_>> = HashMap::new();
    for Redaction { string, passage, severity, .. } in redactions {
        by_string.entry(*string).or_default().push((passage.clone(), *severity));
    }
    for marks in by_string.values_mut() {
        marks.sort_by_cached_key(|(span, _)| span.start);
    }
    move |text, count| {
        let marks = (!by_string.is_empty()).then(|| by_string.get(&name(text))).flatten();
        marks.into_iter().flatten().take(count).cloned().collect()
    }
}

pub(crate) fn apply(document: &Document, redactions: &[&Redaction]) -> Document {
    let mut by_string: HashMap<u64, Vec<&Redaction>> = HashMap::new();
    for redaction in redactions {
        by_string.entry(redaction.string).or_default().push(redaction);
    }
    // Each copy of a string has brought the same passages.
    for same in by_string.values_mut() {
        same.sort_by_cached_key(|it| it.span.start);
        let mut seen = HashSet::new();
        same.retain(|it| seen.insert(it.span.clone()));
    }

    document.rewritten(&|text| {
        let redactions = by_string.get(&name(text))?;
        Some(match decode_base64(text) {
            Some(decoded) => BASE64_STANDARD.encode(without(&decoded, redactions)),
            None => without(text, redactions),
        })
    })
}

fn without(text: &str, redactions: &[&Redaction]) -> String {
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
