//! Edits the user's rules, and says what an administrator's policy brings with it.

use serde::Serialize;
use serde_json::Value;

use super::effects::{Effect, StoreKey};
use super::state::Firewall;
use crate::audit::{LogEntry, LoggedCall};
use crate::call_rule::CallRule;
use crate::policy::{PolicyProblem, RuleChange};

/// What a user should know of an administrator's policy, whichever site they are on.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Administration {
    /// The host that gets the log's entries.
    pub collector: Option<String>,
    /// The parts of the policy that do not apply.
    pub problems: Vec<PolicyProblem>,
}

/// A rule that is being written.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RulePreview {
    /// As it would be stored.
    pub rule: CallRule,
    /// The ids of the log's calls that it would have matched.
    pub matches: Vec<String>,
}

impl Firewall {
    /// Edits the user's rules or approved connectors.
    ///
    /// # Errors
    ///
    /// If the edit is no valid one. Nothing changes then.
    pub fn change_rules(&mut self, change: RuleChange) -> Result<Vec<Effect>, PolicyProblem> {
        self.engine.settings.apply_to_rules(change)?;
        Ok(self.stored_changed(StoreKey::Settings))
    }

    /// Tries a rule on entries of the log.
    ///
    /// # Errors
    ///
    /// If it is no valid rule.
    pub fn preview_rule(rule: Value, log: &[LoggedCall]) -> Result<RulePreview, PolicyProblem> {
        let rule = CallRule::try_from(rule)?;
        Ok(RulePreview {
            matches: log.iter().filter(|it| it.matches(&rule)).map(|it| it.id.clone()).collect(),
            rule,
        })
    }

    /// What there is to say about the administrator's policy.
    pub fn administration(&self) -> Administration {
        let managed = &self.engine.managed;
        let collector = managed.collector.as_ref().and_then(|it| it.host_str()).map(str::to_owned);
        Administration { collector, problems: managed.problems.clone() }
    }

    /// Where an administrator has the log's entries sent. It may hold a token.
    pub fn collector_url(&self) -> Option<&str> {
        self.engine.managed.collector.as_ref().map(url::Url::as_str)
    }

    /// The entries for the collector since the last call, each with an [`Effect::Log`]. They have
    /// no values, even while the user is recording.
    pub fn take_collected(&mut self) -> Vec<LogEntry> {
        std::mem::take(&mut self.collected)
    }
}
