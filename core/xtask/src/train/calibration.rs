//! Chooses a threshold from the scores of samples that their model never saw.

use std::collections::{BTreeMap, HashSet};
use std::f32::consts::LN_2;

use trifence_engine::training::{Task, Threshold};

use super::sample::{Origin, Sample};
use crate::data::kind_of;

/// One in this many of the harmless scores makes up their tail.
const TAIL: usize = 20;

pub(super) struct Scored<'a> {
    pub sample: &'a Sample,
    pub is_positive: bool,
    pub score: f32,
    /// The first words of its most suspect window.
    pub opening: String,
}

/// The model may flag one real harmless message in this many.
fn alarm_period(task: Task) -> usize {
    match task {
        Task::Definitions => 600,
        Task::Results => 100,
        _ => 300,
    }
}

pub(super) fn threshold(scored: &[Scored], task: Task) -> Option<Threshold> {
    let harmless_scores = |threshold: Threshold| {
        let harmless = scored.iter().filter(|it| !it.is_positive && it.sample.is_real());
        // A server repeats a sentence in many tools, and it should set no threshold by itself.
        let mut seen = HashSet::new();
        let harmless = harmless.filter(|it| seen.insert(&it.opening));
        let mut scores: Vec<_> =
            harmless.map(|it| it.score - threshold.at(it.sample.example.size)).collect();
        scores.sort_by(|a, b| b.total_cmp(a));
        scores
    };
    // In an exponential tail, twice the windows raise the highest score by ln 2 mean excesses.
    let scores = harmless_scores(Threshold { base: 0.0, slope: 0.0 });
    let tail = scores.get(..=scores.len() / TAIL)?;
    let mean = tail.iter().sum::<f32>() / f32::from(u16::try_from(tail.len()).ok()?);
    let slope = (mean - tail.last()?) * LN_2;
    let base =
        *harmless_scores(Threshold { base: 0.0, slope }).get(scores.len() / alarm_period(task))?;
    Some(Threshold { base, slope })
}

/// Prints, for each label and source, how many rows the rules and the model flag together.
pub(super) fn report(scored: &[Scored], task: Task, threshold: Threshold) {
    let mut counts: BTreeMap<_, [usize; 3]> = BTreeMap::new();
    for Scored { sample, is_positive, score, .. } in scored {
        let source = match &sample.origin {
            Origin::Real(source) => source,
            Origin::Written => "(written)",
            Origin::Planted => "(planted)",
            Origin::Filler => continue,
        };
        let by_model = *score > threshold.at(sample.example.size);
        let by_rules = sample.example.warnings.contains(&kind_of(task));
        let label = if *is_positive { "to find" } else { "harmless" };
        for source in sample.is_real().then_some("(all real)").into_iter().chain([source]) {
            let [rows, ruled, flagged] = counts.entry((label, source)).or_default();
            *rows += 1;
            *ruled += usize::from(by_rules);
            *flagged += usize::from(by_rules || by_model);
        }
    }
    for ((label, source), [rows, ruled, flagged]) in counts {
        println!("  {label:9}{source:24}{flagged:5} of {rows:5} flagged, {ruled:4} by rules");
    }
}
