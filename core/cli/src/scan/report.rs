//! The report of a scan, for people and as JSON.

use serde_json::{Value, json};
use trifence_engine::{CapabilityFlags, Evidence, Finding, ToolSummary, all_rules};

use super::scanned::Scanned;
use crate::output::{at, finding_json, word};
use crate::terminal::escaped;

/// In a line for people. JSON has them all.
const MAX_NAMES: usize = 8;
const MAX_DIFF_LINES: usize = 20;

type Ability = (&'static str, &'static str, fn(CapabilityFlags) -> bool);

/// What a leak needs, each with its key in JSON and its words.
const LEAK_STEPS: [Ability; 3] = [
    ("private", "read private data", |it| it.private),
    ("outsiders", "read outsiders' text", |it| it.outsiders),
    ("wayOut", "send data out", |it| it.way_out),
];

struct Connector<'a> {
    scanned: &'a Scanned,
    tools: Vec<ToolSummary>,
}

pub(super) fn text(all: &[Scanned]) -> String {
    let mut lines = Vec::new();
    for Scanned { name, findings, .. } in all {
        let of = if all.len() > 1 { format!(" of {name}") } else { String::new() };
        for (place, finding @ Finding { severity, rule, path, .. }) in findings {
            let place = if place.is_empty() { name.clone() } else { format!("{place}{of}") };
            lines.push(format!("{}: {rule} in {place}{}", word(severity), at(path, ", at ")));
            lines.push(format!("  {}", explanation(rule)));
            lines.extend(details(finding).iter().map(|it| format!("  {it}")));
            lines.push(String::new());
        }
    }
    let connectors = connectors(all);
    for connector in
        connectors.iter().filter(|it| !it.tools.is_empty() || it.scanned.is_live || all.len() > 1)
    {
        lines.extend(connector.lines());
        lines.push(String::new());
    }
    if let Some(steps) = leak_steps(&connectors) {
        let who = if all.len() > 1 { "these connectors" } else { "this connector" };
        lines.push(format!("An outsider's text could steer a chat that has {who} into a leak."));
        let steps = LEAK_STEPS.iter().zip(steps).filter(|_| all.len() > 1);
        lines
            .extend(steps.map(|((_, words, _), names)| format!("  {words}: {}", names.join(", "))));
        lines.push(String::new());
    }
    let findings = count(all.iter().map(|it| it.findings.len()).sum(), "finding");
    let messages = count(all.iter().map(|it| it.messages).sum(), "message");
    let unread = all.iter().filter(|it| !it.is_whole()).count();
    let caveat = if unread == 0 {
        String::new()
    } else {
        format!(" Not read whole: {unread} of {}.", count(all.len(), "connector"))
    };
    lines.push(format!("{findings} in {messages}.{caveat}"));
    lines.iter().map(|line| escaped(line) + "\n").collect()
}

pub(super) fn json(all: &[Scanned]) -> String {
    let findings = all.iter().flat_map(|Scanned { name, findings, .. }| {
        findings.iter().map(move |(place, finding)| {
            let mut fields = finding_json(finding);
            let place = if place.is_empty() { name } else { place };
            fields.extend([
                ("place".to_owned(), json!(place)),
                ("connector".to_owned(), json!(name)),
            ]);
            fields
        })
    });
    let connectors = connectors(all);
    let leak = leak_steps(&connectors).map(|steps| {
        LEAK_STEPS.iter().zip(steps).map(|((key, ..), names)| (*key, names)).collect::<Value>()
    });
    let connectors = connectors.iter().map(|Connector { scanned, tools }| {
        let Scanned { name, dossier, failure, .. } = scanned;
        json!({"name": name, "isWhole": scanned.is_whole(), "error": failure, "tokens": dossier.tokens(), "tools": tools})
    });
    let report = json!({"findings": findings.collect::<Value>(), "connectors": connectors.collect::<Value>(), "leakPath": leak});
    escaped(&report.to_string()) + "\n"
}

pub(super) fn explanation(rule: &str) -> &'static str {
    all_rules().find(|it| it.id == rule).map_or("", |it| it.explanation)
}

/// A change as a diff, and anything else by its excerpt.
pub(super) fn details(Finding { excerpt, evidence, .. }: &Finding) -> Vec<String> {
    let Some(Evidence::Change { added, removed }) = evidence else {
        return vec![format!("> {excerpt}")];
    };
    let marked = |sign: char, lines: &[String]| {
        let more = lines.len().checked_sub(MAX_DIFF_LINES).filter(|it| *it > 0);
        let more = more.map(|it| format!("{sign} … and {}", count(it, "more line")));
        lines
            .iter()
            .take(MAX_DIFF_LINES)
            .map(|it| format!("{sign} {it}"))
            .chain(more)
            .collect::<Vec<_>>()
    };
    [marked('-', removed), marked('+', added)].concat()
}

fn connectors(all: &[Scanned]) -> Vec<Connector<'_>> {
    all.iter().map(|scanned| Connector { scanned, tools: scanned.dossier.tools() }).collect()
}

/// The connectors that can take each step, if every step has one.
fn leak_steps<'a>(connectors: &'a [Connector]) -> Option<[Vec<&'a str>; 3]> {
    let steps = LEAK_STEPS.map(|(.., has)| {
        let able = connectors.iter().filter(|it| it.tools.iter().any(|tool| has(tool.abilities)));
        able.map(|it| it.scanned.name.as_str()).collect::<Vec<_>>()
    });
    steps.iter().all(|it| !it.is_empty()).then_some(steps)
}

impl Connector<'_> {
    fn lines(&self) -> Vec<String> {
        let Self { scanned: Scanned { name, dossier, failure, messages, .. }, tools } = self;
        if tools.is_empty() && (failure.is_some() || *messages == 0) {
            return vec![format!("{name}: not read")];
        }
        let mut lines = vec![format!(
            "{name}: {}, about {} in each request",
            count(tools.len(), "tool"),
            count(dossier.tokens(), "token")
        )];
        let mut line = |words: &str, has: &dyn Fn(&ToolSummary) -> bool| {
            let names: Vec<_> =
                tools.iter().filter(|it| has(it)).map(|it| it.name.as_str()).collect();
            let shown = names.get(..MAX_NAMES).unwrap_or(&names).join(", ");
            let more = names.len().checked_sub(MAX_NAMES).filter(|it| *it > 0);
            let more = more.map(|it| format!(" and {it} more")).unwrap_or_default();
            lines.extend((!names.is_empty()).then(|| format!("  {words}: {shown}{more}")));
        };
        for (_, words, has) in LEAK_STEPS {
            line(words, &|it| has(it.abilities) && !it.is_unclear());
        }
        line("pay, delete or give access", &|it| it.abilities.consequential);
        let is_plain = |it: &ToolSummary| it.abilities == CapabilityFlags::default();
        line("make other changes", &|it| is_plain(it) && !it.only_reads());
        line("read public data", &|it| is_plain(it) && it.only_reads());
        line("unclear, so taken to read private data", &|it| it.is_unclear() && !is_plain(it));
        lines
    }
}

fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
