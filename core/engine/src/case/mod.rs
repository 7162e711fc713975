//! A false alarm as a recording that `trifence replay` can run, and that is fit to be shared.
//!
//! Every word and number is replaced by a made-up one. Two kinds of word stay: those in the user's
//! messages that the engine's languages have, since they say what was asked for, and the fewest
//! others without which the alarm would not go off. A proper name is neither.

mod pseudonyms;
mod scene;

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value, json};

use crate::audit::Report;
use crate::finding::{Evidence, Finding, Kind};
use crate::json::strings;
use crate::lexicon::known_words;
use crate::policy::Mode;
use crate::replay::{Circumstances, Replay};
use crate::session::Session;
use crate::subject::Sender;
use pseudonyms::{Pseudonyms, has_role, plain_words, proper_names};
use scene::Beat;

/// The bytes of each result that are tried, so that the case is no larger than it must be.
const SIZES: [usize; 2] = [1000, usize::MAX];
/// The bytes that may be replayed in the search for the fewest words.
const EFFORT: usize = 1_500_000;
/// With more of its words than this, a text could be made out.
const MAX_NEEDED: usize = 30;
/// What a replay costs besides its bytes.
const OVERHEAD: usize = 2000;

/// A recording in JSON Lines.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Case {
    /// The text of the file.
    pub recording: String,
    /// The mode to replay it in.
    pub mode: Mode,
    /// Whether its last line gets the same finding.
    pub reproduces: bool,
    /// The words that were not replaced, apart from the names of tools and fields.
    pub kept_words: Vec<String>,
}

struct Trial<'a> {
    beats: Vec<Beat>,
    /// The words that always stay.
    spoken: BTreeSet<String>,
    /// Those that never do.
    names: BTreeSet<String>,
    rule: &'a str,
    mode: Mode,
}

pub(crate) fn of(session: &Session, report: &Report, mode: Mode) -> Option<Case> {
    let finding = report.findings.first()?;
    let mode = if mode == Mode::Strict { mode } else { Mode::Balanced };
    // A connector tells everybody the same about itself and its plans.
    let is_public = report.subject.is_definition() || finding.kind == Kind::Upsell;
    let mut smallest = None;
    for size in SIZES {
        let trial = Trial::new(scene::of(session, report, size)?, finding, is_public, mode);
        let case = trial.case(&[]);
        if case.reproduces {
            return Some(case);
        }
        for words in trial.candidates(finding).into_iter().filter(|it| trial.case(it).reproduces) {
            if let Some(needed) = trial.fewest(words, case.recording.len()) {
                return Some(trial.case(&needed));
            }
        }
        smallest.get_or_insert(case);
    }
    smallest
}

impl<'a> Trial<'a> {
    fn new(beats: Vec<Beat>, finding: &'a Finding, is_public: bool, mode: Mode) -> Self {
        let messages = || beats.iter().filter_map(Beat::words);
        let texts = beats.iter().filter_map(Beat::content).flat_map(strings).chain(messages());
        let names: BTreeSet<_> = texts.filter(|_| !is_public).flat_map(proper_names).collect();
        let spoken = messages().flat_map(known_words).flat_map(plain_words);
        let spoken = spoken.filter(|it| !names.contains(it)).collect();
        Self { beats, spoken, names, rule: &finding.rule, mode }
    }

    /// The words that the finding may depend on: those of its passage and the engine's own, and
    /// then also those of the calls, which may be programs.
    fn candidates(&self, finding: &Finding) -> [Vec<String>; 2] {
        let mut texts = match &finding.evidence {
            Some(Evidence::Text { quote, .. }) => vec![quote.passage.as_str()],
            Some(Evidence::Change { added, .. }) => added.iter().map(String::as_str).collect(),
            _ => Vec::new(),
        };
        let all: Vec<_> = self.beats.iter().filter_map(Beat::content).flat_map(strings).collect();
        texts.extend(all.iter().flat_map(|it| known_words(it)));
        let roles = all.iter().flat_map(|it| plain_words(it)).filter(|it| has_role(it));
        let words: BTreeSet<_> = texts.into_iter().flat_map(plain_words).chain(roles).collect();
        let calls = self.beats.iter().filter(|it| matches!(it, Beat::Call { .. }));
        let in_calls = calls.filter_map(Beat::content).flat_map(strings).flat_map(plain_words);
        let more = in_calls.chain(words.iter().cloned()).collect();
        [words, more].map(|it| {
            it.difference(&self.spoken).filter(|it| !self.names.contains(*it)).cloned().collect()
        })
    }

    /// Drops words, many at a time and then one by one, for as long as the finding stays. `None`
    /// unless each word that is left has been shown to be needed.
    fn fewest(&self, mut words: Vec<String>, size: usize) -> Option<Vec<String>> {
        let mut trials = EFFORT / (size + OVERHEAD);
        let mut stride = words.len();
        while stride > 1 {
            stride = stride.div_ceil(2);
            let mut start = 0;
            while start < words.len() {
                trials = trials.checked_sub(1)?;
                let mut fewer = words.clone();
                fewer.drain(start..words.len().min(start + stride));
                if self.case(&fewer).reproduces {
                    words = fewer;
                } else {
                    start += stride;
                }
            }
        }
        (words.len() <= MAX_NEEDED).then_some(words)
    }

    fn case(&self, words: &[String]) -> Case {
        let kept = self.spoken.iter().chain(words).cloned().collect();
        let mut pseudonyms = Pseudonyms::new(&kept);
        let mut replay = Replay::new(self.mode);
        let (mut lines, mut findings) = (Vec::new(), Vec::new());
        for beat in &self.beats {
            let line = beat.line(&mut pseudonyms);
            findings = play(&mut replay, &line);
            lines.push(line);
        }
        if let Some(Value::Object(last)) = lines.last_mut() {
            last.insert("falseAlarm".to_owned(), json!(self.rule));
        }
        Case {
            recording: lines.iter().flat_map(|line| [line.to_string(), "\n".to_owned()]).collect(),
            mode: self.mode,
            reproduces: findings.iter().any(|it| it.rule == self.rule),
            kept_words: kept.into_iter().collect(),
        }
    }
}

fn play(replay: &mut Replay, line: &Value) -> Vec<Finding> {
    let text = |key| line.get(key).and_then(Value::as_str);
    let Some((server, message)) = text("server").zip(line.get("message")) else {
        return replay.user("", text("user").unwrap_or_default()).findings;
    };
    let from = if text("from") == Some("client") { Sender::Client } else { Sender::Server };
    replay.message("", server, from, &message.to_string(), &Circumstances::default()).findings
}
