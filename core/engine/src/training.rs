//! What `xtask train` needs in order to see text exactly as the engine does.

use serde_json::Value;

pub use crate::detect::model::{DIMENSIONS, Features, Register, Threshold, Window, scale};
use crate::detect::{self, TextKind};
use crate::document::{Document, decoded};
use crate::finding::{Kind, Severity};
use crate::json;

/// A definition or a result, as the detectors see it.
pub struct Statement {
    /// Whose weights judge it.
    pub register: Register,
    /// Each of its strings, in each way that it can be read.
    pub texts: Vec<Features>,
    /// The bytes in its strings.
    pub size: usize,
    /// Whether the rules alone warn of a directive in it.
    pub flagged_by_rules: bool,
}

impl Statement {
    /// Reads `value` as a statement in `register`.
    pub fn new(value: &Value, register: Register) -> Self {
        let mut texts = Vec::new();
        let document = Document::new("", value.clone());
        document.walk(&mut |leaf| {
            texts.extend(decoded::of(leaf.text).iter().map(|view| Features::of(view.text())));
        });
        let kind = if register == Register::Definitions {
            TextKind::Definition
        } else {
            TextKind::Relayed
        };
        let findings = detect::scan_with(&document, kind, None).findings;
        let flagged_by_rules =
            findings.iter().any(|it| it.kind == Kind::Directive && it.severity > Severity::Note);
        Self { register, texts, size: json::text_size(value), flagged_by_rules }
    }
}

/// The contents of a `.weights` file, with each weight rounded to a byte.
#[expect(clippy::cast_possible_truncation, reason = "the unit keeps each step within a byte")]
pub fn encode(weights: &[f32], Threshold { base, slope }: Threshold) -> Vec<u8> {
    let unit = weights.iter().map(|it| it.abs()).fold(f32::EPSILON, f32::max) / f32::from(i8::MAX);
    let steps = weights.iter().map(|weight| ((weight / unit).round() as i8).cast_unsigned());
    [unit, base, slope].into_iter().flat_map(f32::to_le_bytes).chain(steps).collect()
}
