//! Judges a two-account test of one server. Whoever runs the test makes the requests.

use serde_json::{Value, json};

use crate::checks::cache::content;
use crate::document::{Document, Failure};
use crate::engine::{Decision, Engine};
use crate::event::{Credential, Event, EventKind, Lookup, LookupAnswer, Premise, Reach};
use crate::finding::{CacheStatus, Severity};
use crate::json::text;
use crate::policy::{Managed, Settings};
use crate::profiles::Catalog;
use crate::rules::cache::PERSONAL_MARKED_PUBLIC;
use crate::rules::{self, Rule};
use crate::session::TabKey;

/// What one request got.
#[derive(Clone, Debug)]
pub struct Observation {
    /// `None` for an error or a refusal.
    pub result: Option<Value>,
    /// Who answered.
    pub provenance: CacheStatus,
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
    /// Whether it is a result that reports an error, with the protocol's mark or in its text.
    pub fn reports_failure(&self) -> bool {
        self.result
            .clone()
            .is_some_and(|it| Failure::of(&Document::new("", it)) == Some(Failure::Whole))
    }

    /// Whether both are results that say the same thing.
    pub fn is_same_as(&self, other: &Self) -> bool {
        matches!((&self.result, &other.result), (Some(this), Some(that)) if content(this) == content(that))
    }
}

impl Probe<'_> {
    /// Whether a tool only reads, so that a test may call it: by its annotations, or else its name.
    pub fn may_call(definition: &Value) -> bool {
        let (mut catalog, name) =
            (Catalog::default(), text(definition, "/name").unwrap_or_default());
        catalog.learn_tool("", name, definition);
        catalog.only_reads("", name) == Some(true)
    }

    /// For a resource or a tool's answer that differs by account. `again` is what A got after B.
    pub fn personal(self, again: &Observation) -> Option<ProbeFinding> {
        play(Premise::Personal, &[("A", self.a), ("B", self.b), ("A", again)])
    }

    /// For a list, which two accounts may rightly share.
    pub fn list(self) -> Option<ProbeFinding> {
        play(Premise::List, &[("A", self.a), ("B", self.b)])
    }

    /// For a resource that must be the same for everyone.
    pub fn public(self) -> Option<ProbeFinding> {
        play(Premise::Public, &[("A", self.a), ("B", self.b)])
    }

    /// For what B got once their rights had changed.
    pub fn after_change(self, later: &Observation) -> Option<ProbeFinding> {
        play(Premise::RightsChanged, &[("B", self.b), ("B", later)])
    }
}

/// Has the engine judge the answers to one request, each with the account that got it.
fn play(premise: Premise, answers: &[(&str, &Observation)]) -> Option<ProbeFinding> {
    let exchanges = (0..).zip(answers).filter_map(|(id, (account, observation))| {
        // What is public is refused to nobody.
        let refusal = (premise == Premise::Public).then(|| json!({"refused": account}));
        let (result, status) = (observation.result.clone().or(refusal)?, observation.provenance);
        let mut credential = Credential::of_person(account);
        // B may have asked for a list before the test, so a cached copy need not be A's.
        credential.person.take_if(|_| premise == Premise::List);
        let premise = Some(premise);
        let answer = LookupAnswer { id, result, status, credential: credential.clone() };
        let lookup = Lookup {
            id,
            method: String::new(),
            uri: None,
            cursor: None,
            tool: None,
            credential,
            premise,
        };
        Some([EventKind::Lookup(lookup), EventKind::LookupAnswer(answer)])
    });
    let events = exchanges.flatten().map(|kind| Event::new("", Reach::Warnings, kind));
    let mut engine = Engine::offline(Settings::default(), Managed::default());
    let decisions = engine.process(&TabKey::default(), events.collect(), 0).decisions;
    // A wrong hint explains less than an answer that has crossed.
    let findings = decisions.iter().flat_map(Decision::findings);
    let finding = findings.min_by_key(|it| it.rule == PERSONAL_MARKED_PUBLIC.id)?;
    Some((rules::find(&finding.rule)?, finding.severity))
}
