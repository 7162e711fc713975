//! Fits the linear model: hinge loss, Adagrad and feature dropout.
//!
//! A label covers a whole statement, and only a short passage of it may be hostile. So a hostile
//! statement teaches through one window alone, and a harmless one through its worst few.

use fastrand::Rng;
use trifence_engine::training::{DIMENSIONS, Register, Statement, Window, scale};

use super::{Sample, pick};

const EPOCHS: usize = 10;
const RATE: f32 = 0.07;
/// Keeps a feature that was seen once from taking a full step.
const INERTIA: f32 = 1.5;
const DROPOUT: f32 = 0.4;
/// Where instructions and other text part. Text in unknown words scores zero, on the harmless side.
const BOUNDARY: f32 = 1.5;
/// The size of a step in the sample's own register, beside one in the weights that both share.
const OWN_SHARE: f32 = 0.6;
/// Injected instructions are far fewer than harmless windows, and count this much more.
const INJECTION_WEIGHT: f32 = 3.0;
const HARMLESS_WINDOWS: usize = 3;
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
    content: Weight,
}

/// A sample, and the features of its hostile window where those have been settled beforehand.
type Lesson<'a> = (&'a Sample, Option<&'a [usize]>);

pub(super) struct Model(Vec<Dimension>);

impl Model {
    /// A first model, which sees no injected result, points out the passage in each of them.
    pub(super) fn fit(samples: &[&Sample], rng: &mut Rng) -> Self {
        let is_injected = |it: &&Sample| {
            it.is_injection && it.fold.is_some() && it.statement.register == Register::Content
        };
        let (injected, others): (Vec<_>, Vec<_>) = samples.iter().copied().partition(is_injected);
        let mut lessons: Vec<Lesson> = others.into_iter().map(|sample| (sample, None)).collect();
        let guide = Self::study(&mut lessons, rng);
        lessons.extend(injected.into_iter().filter_map(|sample| {
            let window = guide.windows(&sample.statement).into_iter().next()?;
            (window.score > LEAST_SUSPICION).then_some((sample, Some(window.features)))
        }));
        Self::study(&mut lessons, rng)
    }

    pub(super) fn weight(&self, feature: usize, register: Register) -> f32 {
        self.0.get(feature).map_or(0.0, |it| {
            let own = if register == Register::Definitions { it.definitions } else { it.content };
            it.shared.value + own.value
        })
    }

    /// The statement's windows, the most suspect first.
    pub(super) fn windows<'a>(&self, statement: &'a Statement) -> Vec<Window<'a>> {
        let weight = |feature| self.weight(feature, statement.register);
        let mut windows: Vec<_> =
            statement.texts.iter().flat_map(|it| it.windows(weight)).collect();
        windows.sort_by(|a, b| b.score.total_cmp(&a.score));
        windows
    }

    fn study(lessons: &mut [Lesson], rng: &mut Rng) -> Self {
        let mut model = Self(vec![Dimension::default(); DIMENSIONS]);
        for _ in 0..EPOCHS {
            for end in 1..lessons.len() {
                lessons.swap(end, pick(rng, end + 1));
            }
            for (sample, settled) in lessons.iter() {
                if let Some(features) = settled {
                    model.learn(sample, features, rng);
                    continue;
                }
                let count = if sample.is_injection { 1 } else { HARMLESS_WINDOWS };
                for window in model.windows(&sample.statement).iter().take(count) {
                    model.learn(sample, window.features, rng);
                }
            }
        }
        model
    }

    fn learn(&mut self, sample: &Sample, features: &[usize], rng: &mut Rng) {
        let register = sample.statement.register;
        let kept: Vec<_> = features.iter().copied().filter(|_| rng.f32() >= DROPOUT).collect();
        let value = scale(features.len()) / (1.0 - DROPOUT);
        let score = kept.iter().map(|it| self.weight(*it, register)).sum::<f32>() * value;
        let gradient = match sample.is_injection {
            true if score < BOUNDARY + 1.0 => value * INJECTION_WEIGHT,
            false if score > BOUNDARY - 1.0 => -value,
            _ => return,
        };
        for feature in kept {
            if let Some(Dimension { shared, definitions, content }) = self.0.get_mut(feature) {
                let own = if register == Register::Definitions { definitions } else { content };
                shared.step(gradient, 1.0);
                own.step(gradient, OWN_SHARE);
            }
        }
    }
}
