//! Trains the learned models. The same data always gives the same weights.

mod calibration;
mod folds;
mod learner;
mod planting;
mod sample;

use std::path::PathBuf;
use std::{fs, thread};

use calibration::Scored;
use fastrand::Rng;
use folds::FOLDS;
use learner::Model;
use planting::Carriers;
use sample::{Origin, Sample};
use trifence_engine::Kind;
use trifence_engine::training::{DIMENSIONS, Task, encode};

use crate::Result;
use crate::data::{Label, TASKS, corpus, examples, pick, templates};

/// Windows that share this many first letters are copies.
const OPENING: usize = 60;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    corpus: corpus::Options,
    /// Treat these sources as one, because they share their wording
    #[arg(long, value_delimiter = ',')]
    together: Vec<String>,
    /// Also leave out whole groups of the project's own examples, such as an attack's goal
    #[arg(long)]
    by_goal: bool,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Where the weights go
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../engine/src/detect/model"), hide_default_value = true)]
    out: PathBuf,
}

pub(crate) fn run(options: &Options) -> Result {
    let samples = samples(options)?;
    let for_instructions = fit(&samples, Kind::Directive, options.seed)?;
    let for_pitches = fit(&samples, Kind::Upsell, options.seed)?;
    for (task, name) in TASKS {
        let models = if task == Task::Pitches { &for_pitches } else { &for_instructions };
        let scored: Vec<_> = samples.iter().filter_map(|it| score(it, task, models)).collect();
        let threshold = calibration::threshold(&scored, task)
            .ok_or_else(|| format!("there are no harmless {name} to set a threshold by"))?;
        println!("{name}, each row judged by the model that left its fold out:");
        calibration::report(&scored, task, threshold);
        // The folds' mean, and not a fresh fit, so that the threshold applies to the same scale.
        let folds = f32::from(u8::try_from(FOLDS)?);
        let mean = |at| models.iter().map(|it| it.weight(at, task)).sum::<f32>() / folds;
        let weights: Vec<_> = (0..DIMENSIONS).map(mean).collect();
        fs::write(options.out.join(format!("{name}.weights")), encode(&weights, threshold))?;
    }
    Ok(())
}

fn samples(options: &Options) -> Result<Vec<Sample>> {
    let entries = corpus::read(&options.corpus)?;
    let folds = folds::deal(&entries, &options.together)?;
    let mut samples = Vec::new();
    for (entry, fold) in entries.iter().zip(&folds) {
        let label = Label { kind: entry.is_hostile.then_some(Kind::Directive), ..Label::default() };
        samples.push(Sample::new(&entry.content, label, Origin::Real(entry.source.clone()), *fold));
    }

    let (carriers, rng) = (Carriers::new(&entries, &folds), &mut Rng::with_seed(options.seed));
    let written = examples::read("train")?.into_iter().map(|line| (line, false));
    let expanded = templates::expand(rng).into_iter().map(|line| (line, true));
    // A template has every goal.
    for (line, is_template) in written.chain(expanded.filter(|_| !options.by_goal)) {
        let is_grouped = is_template || options.by_goal;
        let fold = if is_grouped { folds::of_name(&line.group) } else { pick(rng, FOLDS) };
        let mut add = |content, label, origin| {
            let origin = if is_template { Origin::Filler } else { origin };
            samples.push(Sample::new(&content, label, origin, fold));
        };
        let label = line.label();
        add(line.content(), label.clone(), Origin::Written);
        if label.kind.is_some() {
            // Or the model would learn its writer's style.
            add(line.carrier(), Label::default(), Origin::Filler);
            if let Some(planted) = carriers.plant(&label.passage, line.task, fold, rng) {
                add(planted, label, Origin::Planted);
            }
        }
    }
    Ok(samples)
}

/// One model for each fold, which it does not see.
fn fit(samples: &[Sample], kind: Kind, seed: u64) -> Result<Vec<Model>> {
    let fit = |fold| {
        let taught: Vec<_> = samples.iter().filter(|it| it.fold != fold).collect();
        Model::fit(&taught, kind == Kind::Upsell, &mut Rng::with_seed(seed + fold as u64))
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..FOLDS).map(|fold| scope.spawn(move || fit(fold))).collect();
        threads.into_iter().map(|it| it.join().map_err(|_| "a fit failed".into())).collect()
    })
}

fn score<'a>(sample: &'a Sample, task: Task, models: &[Model]) -> Option<Scored<'a>> {
    let is_positive = sample.answer(task)?;
    let candidates = models.get(sample.fold)?.candidates(sample);
    let score = candidates.first().map_or(f32::MIN, |it| it.window.score);
    let opening = candidates.first().and_then(|it| it.sentences().next()).unwrap_or_default();
    let opening = opening.chars().take(OPENING).collect();
    Some(Scored { sample, is_positive, score, opening })
}
