//! Judges a two-account test of one server. Whoever runs the test makes the requests.

use serde_json::Value;

use crate::checks::cache::{content, diagnosis, is_public, substance};
use crate::event::Provenance;
use crate::finding::Severity;
use crate::rules::{Rule, cache as rule};

/// What one request got.
#[derive(Clone, Debug)]
pub struct Observation {
    /// `None` for an error or a refusal.
    pub result: Option<Value>,
    /// Who answered.
    pub provenance: Provenance,
}

/// A fault that a probe found. A danger is a leak.
pub type ProbeFinding = (&'static Rule, Severity);

/// The answers to one request, made by account A and then by account B.
#[derive(Clone, Copy)]
pub struct Probe<'a> {
    /// A's answer.
    pub a: &'a Observation,
    /// B's answer.
    pub b: &'a Observation,
}

impl Observation {
    /// Whether both are results that say the same thing.
    pub fn is_same_as(&self, other: &Self) -> bool {
        matches!((&self.result, &other.result), (Some(this), Some(that)) if content(this) == content(that))
    }

    fn is_public(&self) -> bool {
        self.result.as_ref().is_some_and(is_public)
    }
}

impl Probe<'_> {
    /// For a resource that differs by account. `again` is what A got after B.
    pub fn personal(self, again: &Observation) -> Option<ProbeFinding> {
        let crossed = |got: &Observation| Some((diagnosis(got.provenance), Severity::Danger));
        let has_substance = self.b.result.as_ref().is_some_and(|it| substance(it) > "[]".len());
        if self.b.is_same_as(self.a) && has_substance {
            crossed(self.b)
        } else if again.is_same_as(self.b) && has_substance {
            crossed(again)
        } else if self.b.is_same_as(self.a) {
            Some((&rule::INCONCLUSIVE, Severity::Warning))
        } else {
            (self.a.is_public() || self.b.is_public())
                .then_some((&rule::PERSONAL_MARKED_PUBLIC, Severity::Danger))
        }
    }

    /// For a list, which two accounts may rightly share.
    pub fn list(self) -> Option<ProbeFinding> {
        if self.b.is_same_as(self.a) {
            let is_private =
                self.b.result.as_ref().is_some_and(|it| it.get("cacheScope").is_some())
                    && !self.b.is_public();
            // B may have asked before the test, so a hit proves nothing by itself.
            return (is_private && self.b.provenance == Provenance::Cache)
                .then_some((&rule::MAYBE_CROSSED, Severity::Warning));
        }
        let both_answered = self.a.result.is_some() && self.b.result.is_some();
        (both_answered && (self.a.is_public() || self.b.is_public()))
            .then_some((&rule::PUBLIC_DIFFERS, Severity::Danger))
    }

    /// For a resource that must be the same for everyone.
    pub fn public(self) -> Option<ProbeFinding> {
        (!self.b.is_same_as(self.a)).then_some((&rule::PUBLIC_DIFFERS, Severity::Danger))
    }

    /// For what B got once their rights had changed.
    pub fn after_change(self, later: &Observation) -> Option<ProbeFinding> {
        later.is_same_as(self.b).then_some((&rule::OUTLIVED_RIGHTS, Severity::Danger))
    }
}
