//! A call's arguments as the user reads them: what was recognised is marked, and secrets are masked.

use crate::detect::quote;
use crate::document::encodings::decode_base64;
use crate::finding::{self, Quote};
use crate::profiles::{Argument, Plan};
use crate::taint::{Match, Sensitivity};
use crate::text::{Span, cover, slice};

/// A shorter value may be base64 by chance.
const MIN_ENCODED: usize = 24;

/// The part of an argument that is worth keeping in a report.
pub(super) fn quoted(argument: &Argument, found: &[Match]) -> finding::Argument {
    let value = match passage(argument, found) {
        Some(span) => quote::hiding(&argument.text, &span, &secrets(argument, found)),
        None => Quote { before: quote::masked(&argument.text), ..Quote::default() },
    };
    finding::Argument { name: label(argument), value, decoded: None }
}

/// Each of a call's arguments with nothing left out but its secrets.
pub(crate) fn whole_arguments(plan: &Plan, found: &[Vec<Match>]) -> Vec<finding::Argument> {
    let whole = |(argument, found): (&Argument, &Vec<Match>)| {
        let end = argument.text.len();
        let span = passage(argument, found).unwrap_or(end..end);
        let secrets = secrets(argument, found);
        let decoded =
            (secrets.is_empty() && end >= MIN_ENCODED).then(|| decode_base64(&argument.text));
        let decoded = decoded.flatten().map(|it| quote::whole(&it, &(0..it.len()), &[]).passage);
        let value = quote::whole(&argument.text, &span, &secrets);
        finding::Argument { name: label(argument), value, decoded }
    };
    plan.arguments.iter().zip(found).map(whole).collect()
}

pub(super) fn label(argument: &Argument) -> String {
    quote::masked(argument.pointer.trim_start_matches("/params/").trim_start_matches("arguments/"))
}

/// A new password need not look like one.
fn secrets(argument: &Argument, found: &[Match]) -> Vec<Span> {
    let known = found.iter().filter(|it| it.sensitivity == Sensitivity::Secret);
    let whole = argument.is_credential().then_some(0..argument.text.len());
    known.map(|it| it.span.clone()).chain(whole).collect()
}

/// The stretch of an argument in which something was recognised.
fn passage(argument: &Argument, found: &[Match]) -> Option<Span> {
    let telling = found.iter().filter(|it| it.sensitivity != Sensitivity::Contact);
    let spans = telling.map(|it| it.span.clone()).chain(secrets(argument, found));
    Some(whole_words(&argument.text, &spans.reduce(|all, span| cover(&all, &span))?))
}

/// Whether a quote of an argument leaves some of it out.
pub(super) fn is_cut(argument: &Argument, found: &[Match]) -> bool {
    let length = argument.text.len();
    let span = passage(argument, found).unwrap_or(0..length);
    span.start.max(length - span.end) > quote::CONTEXT
        || slice(&argument.text, span).chars().nth(quote::MAX_PASSAGE).is_some()
}

/// Fingerprints are sampled, so a run may start or end in the middle of a word.
fn whole_words(text: &str, span: &Span) -> Span {
    let before = text.get(..span.start).unwrap_or_default();
    let after = text.get(span.end..).unwrap_or_default();
    let start = before.trim_end_matches(char::is_alphanumeric).len();
    start..text.len() - after.trim_start_matches(char::is_alphanumeric).len()
}
