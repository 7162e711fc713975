//! The part of an assessment that follows from the user's and the administrator's rules.

use crate::call_rule::{RuleAction, Ruling};
use crate::checks::flow;
use crate::checks::footprint::Footprint;
use crate::detect::excerpt;
use crate::event::{Call, Event, EventKind, Reach};
use crate::finding::{Evidence, Finding, Flow, Severity};
use crate::policy::{Objection, Policy};
use crate::profiles::{self, Plan};
use crate::rules::Rule;
use crate::rules::choice::{RULE_ASK, RULE_DENY, UNAPPROVED, UNCHECKABLE};
use crate::subject::Channel;
use crate::taint::Match;

/// What the rules make of a call.
pub(super) struct Ruled {
    pub acts: Vec<Footprint>,
    /// For each act of its plan, whether a rule allows it.
    pub allowed: Vec<bool>,
    pub objection: Option<Finding>,
}

/// `found` is the private data in each of its arguments.
pub(super) fn check_call(
    call: &Call,
    plan: &Plan,
    found: &[Vec<Match>],
    context: flow::Context,
    policy: Policy,
) -> Ruled {
    let (Call { operation, payload, .. }, server) = (call, policy.server);
    let footprint = |act| Footprint::of(act, server, context.conversation);
    let mut acts: Vec<_> = plan.acts.iter().map(footprint).collect();
    let allowed = acts
        .iter()
        .map(|it| policy.effective.rulebook.allows(server, &operation.name, it))
        .collect();
    // What the user says of a tool can bring it under a rule, and never out from under one.
    let uncorrected = policy
        .correction(&operation.name)
        .map(|_| profiles::plan(operation, payload, server, context.catalog, None));
    acts.extend(uncorrected.iter().flat_map(|it| &it.acts).map(footprint));
    let plan = uncorrected.as_ref().filter(|it| it.is_past_limits).unwrap_or(plan);
    Ruled { objection: objection(plan, &acts, found, context, policy), acts, allowed }
}

fn objection(
    plan: &Plan,
    acts: &[Footprint],
    found: &[Vec<Match>],
    context: flow::Context,
    Policy { server, effective }: Policy,
) -> Option<Finding> {
    let (rulebook, operation) = (&effective.rulebook, context.operation);
    let ban = rulebook.ban(server);
    let ban = ban.map(|ruling| Objection { action: RuleAction::Deny, ruling, destination: None });
    // A client's answer to its server is no act of the agent's.
    let is_act = operation.channel != Channel::Answer;
    let objection =
        ban.or_else(|| rulebook.objection(server, &operation.name, acts).filter(|_| is_act));
    let is_denied = objection.as_ref().is_some_and(|it| it.action == RuleAction::Deny);
    if plan.is_past_limits && !is_denied && rulebook.may_deny_unread(Some(server)) {
        return Some(uncheckable());
    }
    let Objection { action, ruling, destination } = objection?;
    let rule = if action == RuleAction::Ask { &RULE_ASK } else { denial(&ruling) };
    let mut finding =
        flow::describe(plan, found, context, rule, destination.as_deref().unwrap_or(server));
    if let Some(Evidence::Flow(flow)) = &mut finding.evidence {
        flow.ruling = Some(ruling);
    }
    Some(finding)
}

/// What they have against a connector's text, or against traffic that may be a call.
pub(super) fn check_traffic(
    event: &Event,
    findings: &[Finding],
    Policy { server, effective }: Policy,
) -> Option<Finding> {
    let rulebook = &effective.rulebook;
    let is_unread_call = findings.iter().any(|it| it.severity == Severity::Danger);
    match &event.kind {
        EventKind::Gap(gap) if is_unread_call => {
            rulebook.may_deny_unread(gap.is_outgoing().then_some(server)).then(uncheckable)
        }
        // Where a host has run it, its call was reported.
        EventKind::Result { .. } if event.reach < Reach::Blocking => None,
        EventKind::Statement(..) | EventKind::Result { .. } => {
            let ruling = rulebook.ban(server)?;
            let rule = denial(&ruling);
            let flow =
                Flow { destination: server.to_owned(), ruling: Some(ruling), ..Flow::default() };
            Some(rule.finding(
                Severity::Danger,
                "",
                excerpt(server),
                Some(Evidence::Flow(flow.into())),
            ))
        }
        _ => None,
    }
}

pub(super) fn uncheckable() -> Finding {
    UNCHECKABLE.finding(Severity::Danger, "", String::new(), None)
}

fn denial(ruling: &Ruling) -> &'static Rule {
    if ruling.rule.is_some() { &RULE_DENY } else { &UNAPPROVED }
}
