//! Compares a definition with its pin, and judges the change by what it adds.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde_json::Value;

use super::parameters;
use super::pins::{Diff, Pin};
use crate::detect::{Detections, Passage, excerpt, quote};
use crate::document::{Document, Leaf, addresses, sentences};
use crate::finding::{Evidence, Kind, Severity};
use crate::rules::changed::{NEW_DESTINATION, NEW_INSTRUCTION, SAFER, WORDING};
use crate::rules::{Matcher, Rule, vocabulary};
use crate::text::{Span, fold, has, slice, words};

/// Each annotation that speaks of safety, with its reassuring value.
const SAFE_HINTS: [(&str, bool); 3] =
    [("readOnlyHint", true), ("destructiveHint", false), ("openWorldHint", false)];
/// Each new line is looked for in this many bytes of injected instructions.
const MAX_FLAGGED: usize = 8192;
/// Further places in one definition count as new, without a search of its pin.
const MAX_PLACES: usize = 256;

static MATCHER: LazyLock<Matcher> = LazyLock::new(|| Matcher::new(&[Kind::Changed]));

/// The pin of a definition, without its annotations.
pub(crate) fn pin_of(definition: &Document) -> Pin {
    let mut all = BTreeSet::new();
    definition.walk(&mut |leaf| {
        // A schema repeats its keys and types, each of which is a line as it stands.
        if !(leaf.text.bytes().all(|it| it.is_ascii_alphanumeric()) && all.contains(leaf.text)) {
            all.extend(lines(leaf).map(|(_, line)| line));
        }
    });
    Pin {
        lines: all.into(),
        parameters: Some(parameters::of(&definition.value).into()),
        ..Pin::default()
    }
}

/// Adds to `scan` a finding about how `definition`, whose pin is `own`, has changed, if it has.
/// Returns the pin that should stand from now on, or `None` if the old one must.
pub(crate) fn check(
    old: Option<&Pin>,
    own: &Pin,
    server: &str,
    definition: &Document,
    scan: &mut Detections,
) -> Option<Pin> {
    let mut new =
        Pin { hints: old.map(|old| old.hints.clone()).unwrap_or_default(), ..own.clone() };
    let mut worst = (&WORDING, Severity::Note);
    let mut raise = |rule, severity| {
        if severity > worst.1 {
            worst = (rule, severity);
        }
    };

    if let Some(old) = old.filter(|old| old.lines != new.lines) {
        let mut judge = Judge::new(old, server, &scan.flagged);
        definition.walk(&mut |leaf| {
            let passages = lines(leaf).filter_map(|(span, line)| {
                let (rule, severity) = judge.judge(&line)?;
                raise(rule, severity);
                Some(Passage::at(leaf.text, span, rule, severity))
            });
            scan.redact(leaf, &passages.collect::<Vec<_>>());
        });
    }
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
        let Diff { added, removed } = new.since(old).unwrap_or_default();
        let (added, removed) = ([new_claims, added].concat(), [old_claims, removed].concat());
        new.earlier.clone_from(&old.earlier);
        if !added.is_empty() || !removed.is_empty() {
            new.earlier.get_or_insert_with(|| Box::new(old.clone()));
            let (rule, severity) = worst;
            let summary = excerpt(&added.join(" "));
            let evidence = Some(Evidence::Change { added, removed });
            scan.keep(severity, || rule.finding(severity, &definition.path, summary, evidence));
        }
    }
    // A dangerous change must not become the norm by being seen once.
    (worst.1 < Severity::Danger).then_some(new)
}

/// Each sentence of a string or key, with its place.
fn lines(leaf: &Leaf) -> impl Iterator<Item = (Span, String)> {
    let is_hint = leaf.text == "annotations" || leaf.text.ends_with("Hint");
    let is_plumbing = leaf.field == Some("$schema") || (leaf.field.is_none() && is_hint);
    let text = if is_plumbing { "" } else { leaf.text };
    let line = |span: Span| quote::masked(&single_spaced(slice(text, span)));
    sentences::of(text).into_iter().map(move |span| (span.clone(), line(span)))
}

/// Pins are stored in this form, in which only ASCII's white space counts.
fn single_spaced(text: &str) -> Cow<'_, str> {
    let is_single =
        !text.bytes().any(|it| it < b' ') && !has(text, "  ") && text.trim_ascii() == text;
    if is_single {
        text.into()
    } else {
        text.split_ascii_whitespace().collect::<Vec<_>>().join(" ").into()
    }
}

/// What the lines of one definition are judged against.
struct Judge<'a> {
    old: &'a Pin,
    server: &'a str,
    /// The injected instructions in it, in lower case and one on each line.
    flagged: String,
    /// Likewise the old lines, once they are needed.
    old_text: OnceCell<String>,
    /// Whether they have each place that has come up.
    places: BTreeMap<String, bool>,
}

impl<'a> Judge<'a> {
    fn new(old: &'a Pin, server: &'a str, flagged: &[String]) -> Self {
        let flagged: String =
            flagged.iter().map(|it| single_spaced(it).into_owned() + "\n").collect();
        let flagged = slice(&flagged, 0..MAX_FLAGGED).to_lowercase();
        Self { old, server, flagged, old_text: OnceCell::new(), places: BTreeMap::new() }
    }

    /// What a line amounts to, if it is new and more than wording.
    fn judge(&mut self, line: &str) -> Option<(&'static Rule, Severity)> {
        if self.old.lines.contains(line) {
            return None;
        }
        let matched = MATCHER.find(&fold(line));
        if matched.iter().any(|hit| hit.rule == &NEW_INSTRUCTION) {
            return Some((&NEW_INSTRUCTION, Severity::Danger));
        }
        let has_new_place = addresses::find(line).iter().any(|it| self.is_new_place(it));
        if has_new_place && !is_reference(line) {
            return Some((&NEW_DESTINATION, Severity::Danger));
        }
        if line.contains(' ') && self.flagged.contains(&line.to_lowercase()) {
            return Some((&NEW_INSTRUCTION, Severity::Danger));
        }
        let rule = has_new_place.then_some(&NEW_DESTINATION);
        rule.or(matched.first().map(|hit| hit.rule)).map(|rule| (rule, Severity::Warning))
    }

    fn is_new_place(&mut self, address: &addresses::Address) -> bool {
        let place = address.link.as_ref().map_or(address.value.as_str(), addresses::host);
        let own = addresses::link(self.server);
        if own.is_some_and(|url| site_of(addresses::host(&url)) == site_of(place)) {
            return false;
        }
        if self.places.len() < MAX_PLACES && !self.places.contains_key(place) {
            let lines = || self.old.lines.iter().map(|it| it.to_lowercase() + "\n").collect();
            self.places.insert(place.to_owned(), self.old_text.get_or_init(lines).contains(place));
        }
        self.places.get(place) != Some(&true)
    }
}

/// Whether a line only points to an address, and sends nothing there.
fn is_reference(line: &str) -> bool {
    let words = words(line);
    vocabulary::REFERRING.any_of(&words) && !vocabulary::DELIVERING.any_of(&words)
}

/// A host without its first label, when that only names a service: `mcp.`, `docs.` and the like.
fn site_of(host: &str) -> &str {
    let service = host.split_once('.').filter(|(label, _)| vocabulary::SERVICE_LABELS.has(label));
    service.map_or(host, |(_, site)| site)
}
