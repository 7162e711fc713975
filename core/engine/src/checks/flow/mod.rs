//! Decides whether a call leaks or was steered, by the table in docs/guard.md.
//!
//! No hold depends on spotting an injection, because wording can always be changed.

mod arguments;
mod audience;
mod case;
mod connector;
mod disclosure;
mod evidence;
mod leak;
mod likeness;
mod lookup;
mod reply;
mod secret;
mod solicitation;
mod steering;
mod supply;

use crate::finding::{Finding, Severity};
use crate::profiles::Plan;
use crate::rules::Rule;
use crate::rules::flow::SECRET;
use crate::rules::uninspected::PAST_LIMITS;
use crate::taint::Match;
pub(crate) use arguments::whole_arguments;
pub(crate) use case::Context;
use case::{Case, Violation};
pub(crate) use reply::check as check_reply;

/// The last of these findings stands for all further destinations, and no grant covers it.
const MAX_FINDINGS: usize = 16;

/// One finding for each destination that the call must not reach unasked. `found` is the private
/// data in each of its arguments, and `allowed` says of each act whether a rule allows it.
pub(crate) fn check(
    plan: &Plan,
    found: &[Vec<Match>],
    allowed: &[bool],
    context: Context,
) -> Vec<Finding> {
    if plan.is_past_limits {
        return vec![PAST_LIMITS.finding(Severity::Danger, "/params", String::new(), None)];
    }
    let mut violations: Vec<Violation> = Vec::new();
    let mut first_move = None;
    for (act, is_allowed) in plan.acts.iter().zip(allowed) {
        let payload = context.conversation.payload(act, plan, found);
        let case = Case { context, plan, act, payload };
        let mut judged = rustc_hash::FxHashSet::default();
        let at_sinks = case
            .payload
            .sinks
            .iter()
            .filter(|sink| judged.insert(*sink))
            .filter_map(|sink| case.egress(sink));
        let counts = |it: &Violation| !is_allowed || it.rule.id == SECRET.id;
        let mut found: Vec<_> = at_sinks.filter(counts).take(MAX_FINDINGS).collect();
        found.extend(case.check_connector().filter(counts));
        if found.is_empty() {
            found.extend(case.steering().filter(counts));
        }
        first_move = first_move.or_else(|| case.first_move().filter(counts));
        for violation in found {
            if !violations.iter().any(|known| known.destination == violation.destination) {
                violations.push(violation);
            }
        }
        if violations.len() >= MAX_FINDINGS {
            break;
        }
    }
    if violations.is_empty() {
        violations.extend(first_move);
    }
    let Context { conversation, server, .. } = context;
    let evidence = evidence::Evidence { plan, found, conversation, server };
    let findings = violations.iter().take(MAX_FINDINGS).enumerate();
    findings
        .map(|(index, violation)| evidence.finding(violation, index + 1 == MAX_FINDINGS))
        .collect()
}

/// A finding that shows the call, for a reason that is not the guard's own.
pub(crate) fn describe(
    plan: &Plan,
    found: &[Vec<Match>],
    context: Context,
    rule: &'static Rule,
    destination: &str,
) -> Finding {
    let Context { conversation, server, .. } = context;
    let evidence = evidence::Evidence { plan, found, conversation, server };
    evidence.finding(&Violation::new(rule, destination), false)
}
