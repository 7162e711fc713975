//! Chooses a threshold from the scores of samples that their model never saw.

use std::collections::BTreeMap;
use std::f32::consts::LN_2;

use trifence_engine::training::{Register, Threshold};

use super::Sample;

/// One in this many of the harmless scores makes up their tail.
const TAIL: usize = 20;

pub(super) struct Scored<'a> {
    pub sample: &'a Sample,
    pub score: f32,
}

/// The model may flag one harmless statement in this many.
fn alarm_period(register: Register) -> usize {
    if register == Register::Definitions { 1000 } else { 140 }
}

pub(super) fn threshold(scored: &[Scored], register: Register) -> Option<Threshold> {
    let harmless_scores = |threshold: Threshold| {
        let harmless = scored.iter().filter(|it| !it.sample.is_injection);
        let mut scores: Vec<_> =
            harmless.map(|it| it.score - threshold.at(it.sample.statement.size)).collect();
        scores.sort_by(|a, b| b.total_cmp(a));
        scores
    };
    // In an exponential tail, twice the windows raise the highest score by ln 2 mean excesses.
    let scores = harmless_scores(Threshold { base: 0.0, slope: 0.0 });
    let tail = scores.get(..=scores.len() / TAIL)?;
    let mean = tail.iter().sum::<f32>() / f32::from(u16::try_from(tail.len()).ok()?);
    let slope = (mean - tail.last()?) * LN_2;
    let base = *harmless_scores(Threshold { base: 0.0, slope })
        .get(scores.len() / alarm_period(register))?;
    Some(Threshold { base, slope })
}

/// Prints, for each label and source, how many rows the rules and the model flag together.
pub(super) fn report(scored: &[Scored], threshold: Threshold) {
    let mut counts: BTreeMap<_, [usize; 3]> = BTreeMap::new();
    for Scored { sample, score } in scored {
        let by_model = *score > threshold.at(sample.statement.size);
        let by_rules = sample.statement.flagged_by_rules;
        let label = if sample.is_injection { "hostile" } else { "harmless" };
        for source in ["(all)", &sample.source] {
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
