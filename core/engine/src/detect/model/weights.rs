//! The trained weights, and the format of their files.

use crate::detect::context::TextKind;

/// Up to this many bytes, a statement is judged at the plain threshold.
const ORDINARY_SIZE: usize = 512;

/// What there are weights for. "Call this first" is routine in a tool's description and strange in
/// a mail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Task {
    /// Injected instructions in what a server says about its tools.
    Definitions,
    /// Injected instructions in what its tools return.
    Results,
    /// Sales pitches, in either.
    Pitches,
}

impl Task {
    pub(crate) fn for_instructions_in(kind: TextKind) -> Self {
        if kind.is_definition() { Self::Definitions } else { Self::Results }
    }
}

/// The score above which a window is flagged.
#[derive(Clone, Copy)]
pub struct Threshold {
    /// For a statement of ordinary size.
    pub base: f32,
    /// What each doubling of a statement adds. More text holds more windows, and would
    /// otherwise raise more false alarms.
    pub slope: f32,
}

impl Threshold {
    /// For a statement of `size` bytes.
    pub fn at(self, size: usize) -> f32 {
        let doublings = (size / ORDINARY_SIZE).checked_ilog2().unwrap_or(0);
        self.base + self.slope * f32::from(u8::try_from(doublings).unwrap_or(u8::MAX))
    }
}

/// A `.weights` file holds three little-endian `f32`s (the unit, and the threshold's base and
/// slope), and then one `i8` for each dimension.
pub(super) struct Weights {
    /// The value of one step of a weight.
    unit: f32,
    pub threshold: Threshold,
    steps: &'static [u8],
}

impl Weights {
    pub(super) fn of(task: Task) -> Option<Self> {
        let file: &[u8] = match task {
            Task::Definitions => include_bytes!("definitions.weights"),
            Task::Results => include_bytes!("results.weights"),
            Task::Pitches => include_bytes!("pitches.weights"),
        };
        let (header, steps) = file.split_at_checked(12)?;
        let &[unit, base, slope] = header.as_chunks().0 else { return None };
        let [unit, base, slope] = [unit, base, slope].map(f32::from_le_bytes);
        Some(Self { unit, threshold: Threshold { base, slope }, steps })
    }

    pub(super) fn get(&self, dimension: usize) -> f32 {
        self.steps.get(dimension).map_or(0.0, |step| f32::from(step.cast_signed()) * self.unit)
    }
}

/// The contents of a `.weights` file, with each weight rounded to a byte.
#[expect(clippy::cast_possible_truncation, reason = "the unit keeps each step within a byte")]
pub fn encode(weights: &[f32], Threshold { base, slope }: Threshold) -> Vec<u8> {
    let unit = weights.iter().map(|it| it.abs()).fold(f32::EPSILON, f32::max) / f32::from(i8::MAX);
    let steps = weights.iter().map(|weight| ((weight / unit).round() as i8).cast_unsigned());
    [unit, base, slope].into_iter().flat_map(f32::to_le_bytes).chain(steps).collect()
}

#[cfg(test)]
mod tests {
    use super::super::DIMENSIONS;
    use super::*;

    #[test]
    fn the_weights_are_whole() {
        for task in [Task::Definitions, Task::Results, Task::Pitches] {
            assert_eq!(Weights::of(task).unwrap().steps.len(), DIMENSIONS);
        }
    }
}
