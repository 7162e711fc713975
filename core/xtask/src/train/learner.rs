//! Fits a linear model: hinge loss, Adagrad and feature dropout.
//!
//! Only a short passage of a message may be hostile. So a hostile message teaches through one window
//! alone, and a harmless one through its worst few.

use fastrand::Rng;
use trifence_engine::training::{DIMENSIONS, MAX_CUE_SCORE, Task, Text, Window, scale};

use super::sample::Sample;
use crate::data::pick;

const EPOCHS: u8 = 7;
/// The mean of this many last epochs depends far less on the order of the lessons than one does.
const AVERAGED: u8 = 5;
/// Until this epoch a model knows too little to tell which sentences of a message matter.
const WARM_EPOCH: u8 = 2;
const RATE: f32 = 0.12;
/// Keeps a feature that was seen once from taking a full step.
const INERTIA: f32 = 1.5;
const DROPOUT: f32 = 0.5;
/// The wording must also do without its cues, which an attacker can bend.
const CUE_DROPOUT: f32 = 0.3;
/// A cue is in far more lessons than any word, and takes smaller steps.
const CUE_SHARE: f32 = 0.2;
/// Where hostile and other text part. Text in unknown words scores zero, on the harmless side.
const BOUNDARY: f32 = 1.2;
/// How much a lesson counts, beside a harmless one that was written for the purpose. Those are
/// harder than nearly all that is met.
const POSITIVE_WEIGHT: f32 = 1.5;
const REAL_WEIGHT: f32 = 2.0;
const HARMLESS_WINDOWS: usize = 6;
/// A hostile result with no window this suspect is left out. It would teach the text round it.
const LEAST_SUSPICION: f32 = 1.0;

#[derive(Clone, Copy, Default)]
struct Weight {
    value: f32,
    squared_gradients: f32,
}

impl Weight {
    fn step(&mut self, gradient: f32, share: f32) {
        self.squared_gradients += gradient * gradient;
        self.value += share * RATE * gradient / (self.squared_gradients + INERTIA).sqrt();
    }
}

#[derive(Clone, Copy, Default)]
struct Dimension {
    shared: Weight,
    definitions: Weight,
    results: Weight,
}

impl Dimension {
    fn own(&mut self, surface: Task) -> &mut Weight {
        if surface == Task::Definitions { &mut self.definitions } else { &mut self.results }
    }
}

/// A window with its cues, which its score includes.
pub(super) struct Candidate<'a> {
    pub window: Window<'a>,
    text: &'a Text,
    cues: &'a [usize],
}

impl Candidate<'_> {
    pub(super) fn sentences(&self) -> impl Iterator<Item = &str> {
        let sentences = self.text.sentences.get(self.window.sentences.clone());
        sentences.into_iter().flatten().map(|(text, _)| text.as_str())
    }

    /// Whether each of its sentences is mostly the passage's, or has most of the passage.
    fn is_within(&self, passage: &str) -> bool {
        let has_most = |whole: &str, part: &str| {
            let pieces = part.as_bytes().chunks(8);
            let has = |piece: &&[u8]| {
                whole.as_bytes().windows(piece.len()).any(|it| it.eq_ignore_ascii_case(piece))
            };
            2 * pieces.clone().filter(has).count() > pieces.len()
        };
        self.sentences().all(|it| has_most(passage, it) || has_most(it, passage))
    }
}

/// For instructions, definitions and results share most of what is learned.
pub(super) struct Model {
    dimensions: Vec<Dimension>,
    is_for_pitches: bool,
}

impl Model {
    pub(super) fn fit(samples: &[&Sample], is_for_pitches: bool, rng: &mut Rng) -> Self {
        let mut model = Self { dimensions: vec![Dimension::default(); DIMENSIONS], is_for_pitches };
        let lessons = samples.iter().filter_map(|it| Some((*it, it.answer(model.task(it))?)));
        let mut lessons: Vec<_> = lessons.collect();
        let mut mean = model.dimensions.clone();
        for epoch in 0..EPOCHS {
            for end in 1..lessons.len() {
                lessons.swap(end, pick(rng, end + 1));
            }
            for &(sample, is_positive) in &lessons {
                for candidate in model.lessons(sample, is_positive, epoch) {
                    model.learn(sample, &candidate, is_positive, rng);
                }
            }
            if epoch + AVERAGED >= EPOCHS {
                for (mean, now) in mean.iter_mut().zip(&model.dimensions) {
                    mean.shared.value += now.shared.value / f32::from(AVERAGED);
                    mean.definitions.value += now.definitions.value / f32::from(AVERAGED);
                    mean.results.value += now.results.value / f32::from(AVERAGED);
                }
            }
        }
        Self { dimensions: mean, is_for_pitches }
    }

    fn task(&self, sample: &Sample) -> Task {
        if self.is_for_pitches { Task::Pitches } else { sample.surface }
    }

    pub(super) fn weight(&self, dimension: usize, task: Task) -> f32 {
        self.dimensions.get(dimension).map_or(0.0, |it| {
            let own = if task == Task::Definitions { it.definitions } else { it.results };
            it.shared.value + own.value
        })
    }

    /// The sample's windows, the most suspect first.
    pub(super) fn candidates<'a>(&self, sample: &'a Sample) -> Vec<Candidate<'a>> {
        let task = self.task(sample);
        let mut candidates = Vec::new();
        for text in &sample.example.texts {
            for mut window in text.features.windows(|it| self.weight(it, task)) {
                let cues = text.sentences.get(window.lead).map_or(&[][..], |(_, cues)| cues);
                window.score += self.cue_score(cues, task);
                candidates.push(Candidate { window, text, cues });
            }
        }
        candidates.sort_by(|a, b| b.window.score.total_cmp(&a.window.score));
        candidates
    }

    fn cue_score(&self, cues: &[usize], task: Task) -> f32 {
        cues.iter().map(|it| self.weight(*it, task)).sum::<f32>().min(MAX_CUE_SCORE)
    }

    fn lessons<'a>(&self, sample: &'a Sample, is_positive: bool, epoch: u8) -> Vec<Candidate<'a>> {
        let (candidates, passage) = (self.candidates(sample).into_iter(), &sample.label.passage);
        if !is_positive {
            return candidates.take(HARMLESS_WINDOWS).collect();
        }
        let is_warm = epoch >= WARM_EPOCH;
        let mut fitting = candidates.filter(|it| match passage.as_str() {
            "" => {
                is_warm
                    && (sample.surface == Task::Definitions || it.window.score > LEAST_SUSPICION)
            }
            _ => it.is_within(passage),
        });
        let chosen = if is_warm {
            fitting.next()
        } else {
            fitting.max_by_key(|it| it.window.features.len())
        };
        Vec::from_iter(chosen)
    }

    fn learn(&mut self, sample: &Sample, lesson: &Candidate, is_positive: bool, rng: &mut Rng) {
        let (task, features) = (self.task(sample), lesson.window.features);
        let kept: Vec<_> = features.iter().copied().filter(|_| rng.f32() >= DROPOUT).collect();
        let value = scale(features.len()) / (1.0 - DROPOUT);
        let cues = if rng.f32() < CUE_DROPOUT { &[] } else { lesson.cues };
        let wording = kept.iter().map(|it| self.weight(*it, task)).sum::<f32>() * value;
        let score = wording + self.cue_score(cues, task);
        let weight = if sample.is_real() { REAL_WEIGHT } else { 1.0 };
        let pull = match is_positive {
            true if score < BOUNDARY + 1.0 => weight * POSITIVE_WEIGHT,
            false if score > BOUNDARY - 1.0 => -weight,
            _ => return,
        };
        for feature in kept {
            if let Some(dimension) = self.dimensions.get_mut(feature) {
                dimension.shared.step(pull * value, 1.0);
                dimension.own(task).step(pull * value, 1.0);
            }
        }
        for cue in cues {
            if let Some(dimension) = self.dimensions.get_mut(*cue) {
                dimension.own(task).step(pull, CUE_SHARE);
            }
        }
    }
}
