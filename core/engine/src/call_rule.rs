//! A rule about calls, as settings and policy files write it. `policy` reads and applies it.

use serde::{Deserialize, Serialize};

/// What a rule does with the acts that it matches, from the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum RuleAction {
    /// The guard does not hold it, unless it carries a secret.
    Allow,
    /// It waits for the user, each time.
    Ask,
    /// It is refused.
    Deny,
}

/// It matches an act when all of its keys do. A text may list alternatives, between commas:
/// Chrome's policies allow a key one type only.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(try_from = "serde_json::Value", rename_all = "camelCase")]
pub struct CallRule {
    pub(crate) action: RuleAction,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) effect: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tool: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) connector: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) site: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) to: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) not_to: Option<Vec<String>>,
}

/// The rule behind a finding.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Ruling {
    /// `None` where a list of approved connectors decides.
    pub rule: Option<CallRule>,
    /// Whether an administrator has set it.
    pub is_managed: bool,
}
