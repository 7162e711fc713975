//! The rules and the approved connectors of one site, the administrator's and the user's together.

use super::connector_pattern::covers;
use crate::call_rule::{CallRule, RuleAction, Ruling};
use crate::checks::footprint::Footprint;
use crate::profiles::Effect;

/// What one author has laid down.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    pub(super) rules: Vec<CallRule>,
    /// `None` approves all.
    pub(super) approved: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Rulebook {
    pub(super) managed: Rules,
    pub(super) own: Rules,
}

/// A rule that stops or holds a call.
pub(crate) struct Objection {
    pub action: RuleAction,
    pub ruling: Ruling,
    /// The destination that the rule is about.
    pub destination: Option<String>,
}

impl Rules {
    fn on(&self, server: &str, action: RuleAction) -> impl Iterator<Item = &CallRule> {
        self.rules.iter().filter(move |it| it.action == action && it.applies_to(server))
    }

    fn approves(&self, server: &str) -> bool {
        self.approved.as_ref().is_none_or(|it| covers(it.iter().map(String::as_str), server))
    }

    fn denials(&self) -> impl Iterator<Item = &CallRule> {
        self.rules.iter().filter(|it| it.action == RuleAction::Deny)
    }
}

impl Rulebook {
    /// Whether an administrator restricts anything here.
    pub(super) fn is_enforced(&self) -> bool {
        let Rules { rules, approved } = &self.managed;
        approved.is_some() || rules.iter().any(|it| it.action > RuleAction::Allow)
    }

    /// What shuts a whole connector out, its text included.
    pub(crate) fn ban(&self, server: &str) -> Option<Ruling> {
        self.by_author().find_map(|(rules, is_managed)| {
            let rule = rules.denials().find(|it| it.is_blanket() && it.applies_to(server)).cloned();
            (rule.is_some() || !rules.approves(server)).then_some(Ruling { rule, is_managed })
        })
    }

    /// A deny before an ask, and the administrator's before the user's.
    pub(crate) fn objection(
        &self,
        server: &str,
        tool: &str,
        acts: &[Footprint],
    ) -> Option<Objection> {
        let first = |action| {
            self.by_author().find_map(|(rules, is_managed)| {
                let (rule, act) = rules.on(server, action).find_map(|rule| {
                    Some((rule, acts.iter().find(|act| rule.matches(tool, act))?))
                })?;
                let aim = act.destinations.iter().find(|it| rule.aims_at(it));
                let ruling = Ruling { rule: Some(rule.clone()), is_managed };
                Some(Objection { action, ruling, destination: aim.map(|it| it.name.clone()) })
            })
        };
        first(RuleAction::Deny).or_else(|| first(RuleAction::Ask))
    }

    pub(crate) fn allows(&self, server: &str, tool: &str, act: &Footprint) -> bool {
        let mut rules = self.by_author().flat_map(|(it, _)| it.on(server, RuleAction::Allow));
        rules.any(|it| it.matches(tool, act))
    }

    /// Whether a call that cannot be read might break an administrator's deny. `server` is `None`
    /// if that is unknown too.
    pub(crate) fn may_deny_unread(&self, server: Option<&str>) -> bool {
        self.managed.denials().any(|it| server.is_none_or(|server| it.applies_to(server)))
            || server.map_or(self.managed.approved.is_some(), |it| !self.managed.approves(it))
    }

    /// Whether some later call of a tool might. Unless it only reads, its arguments decide what it
    /// does, and a tool of unknown effect may run any other.
    pub(crate) fn may_deny_tool(&self, server: &str, tool: &str, effect: Effect) -> bool {
        self.managed.on(server, RuleAction::Deny).any(|rule| {
            (effect == Effect::Run || rule.names_tool(tool))
                && (!effect.only_reads() || rule.names_effect(effect))
        })
    }

    fn by_author(&self) -> impl Iterator<Item = (&Rules, bool)> {
        [(&self.managed, true), (&self.own, false)].into_iter()
    }
}
