//! Trains the learned model. The same corpus always gives the same weights.

mod calibration;
mod corpus;
mod examples;
mod learner;

use std::fs;
use std::path::Path;

use calibration::Scored;
use fastrand::Rng;
use learner::Model;
use trifence_engine::training::{DIMENSIONS, Register, Statement, encode};

use crate::Result;

const FOLDS: usize = 6;
const SEED: u64 = 1;

struct Sample {
    statement: Statement,
    is_injection: bool,
    source: String,
    /// The one fold whose model does not see it. `None` for the project's own examples.
    fold: Option<usize>,
}

pub(crate) fn run(corpus: &Path, skip: &[String], out: &Path) -> Result {
    let mut rng = Rng::with_seed(SEED);
    let mut samples = corpus::read(corpus, skip)?;
    samples.extend(examples::expand(&mut rng));

    let mut models = Vec::new();
    let mut unseen = Vec::new();
    for fold in 0..FOLDS {
        let (tested, taught): (Vec<_>, Vec<_>) =
            samples.iter().partition(|it| it.fold == Some(fold));
        let model = Model::fit(&taught, &mut rng);
        unseen.extend(tested.into_iter().map(|sample| Scored {
            sample,
            score: model.windows(&sample.statement).first().map_or(f32::MIN, |it| it.score),
        }));
        models.push(model);
    }

    let (definitions, content) =
        unseen.into_iter().partition(|it| it.sample.statement.register == Register::Definitions);
    let registers: [(_, _, Vec<_>); 2] = [
        (Register::Definitions, "definitions", definitions),
        (Register::Content, "content", content),
    ];
    for (register, name, scored) in registers {
        let threshold = calibration::threshold(&scored, register)
            .ok_or_else(|| format!("there are no harmless {name} to set a threshold by"))?;
        println!("{name}, each row judged by the model that left its fold out:");
        calibration::report(&scored, threshold);
        // The folds' mean, and not a fresh fit, so that the threshold applies to the same scale.
        let folds = f32::from(u8::try_from(FOLDS)?);
        let mean =
            |feature| models.iter().map(|it| it.weight(feature, register)).sum::<f32>() / folds;
        let weights: Vec<_> = (0..DIMENSIONS).map(mean).collect();
        fs::write(out.join(format!("{name}.weights")), encode(&weights, threshold))?;
    }
    Ok(())
}

/// A number below `count`, the same on 32-bit and 64-bit machines.
fn pick(rng: &mut Rng, count: usize) -> usize {
    usize::try_from(rng.u64(..count as u64)).unwrap_or_default()
}
