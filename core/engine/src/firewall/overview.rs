//! What the popup, the badge and the notice show of a tab.

use serde::Serialize;

use super::io::Place;
use super::journal::{Outcome, Report};
use super::tab::Tab;
use crate::event::{Channel, Operation};
use crate::policy::{Mode, Stance};
use crate::rules::choice::SWITCHED_OFF;
use crate::wire::dialects::{self, Reach};

/// How much Trifence can do in a tab. None of these means "safe".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Coverage {
    /// No agent traffic has been seen.
    Idle,
    /// The page speaks MCP itself, so calls can be held and text removed.
    Blocking,
    /// A host runs the tools, and the user's approval can be held.
    Approvals,
    /// A host runs the tools without asking.
    Warnings,
    /// The user has chosen warnings alone.
    Monitoring,
    /// The user has paused Trifence in this tab.
    Paused,
    /// The site is on the allowlist: traffic is logged and never interrupted.
    Logging,
    /// The user has switched Trifence off here.
    Off,
    /// Some traffic could not be read.
    Uninspected,
}

/// The state of one site in one tab.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// The tab and site.
    pub place: Place,
    /// How much Trifence can do here.
    pub coverage: Coverage,
    /// Whether this client's format has never been tried against the live service.
    pub is_untried: bool,
    /// Whether the chat has turns that were not seen.
    pub has_unseen_turns: bool,
    /// The settings in force.
    pub stance: Stance,
    /// The servers that the tab has used, and those that the site trusts.
    pub servers: Vec<String>,
    /// The tools with a way out that the host runs without asking, as pairs of server and tool.
    pub unprotected: Vec<(String, String)>,
    /// The newest first.
    pub reports: Vec<Report>,
    /// How many reports deserve a look.
    pub badge: usize,
}

impl Overview {
    pub(super) fn new(place: Place, tab: Option<&Tab>, stance: Stance) -> Self {
        let quiet = stance.allowlisted || stance.mode == Mode::Off;
        let reports = tab.into_iter().flat_map(|tab| tab.journal.reports().rev());
        let reports = reports.filter(|it| {
            it.findings.iter().any(|finding| finding.rule != SWITCHED_OFF.id)
                || !it.subject.is_definition()
        });
        let reports: Vec<_> =
            reports.map(|it| Report { on_notice: it.on_notice && !quiet, ..it.clone() }).collect();
        let coverage = match (stance.mode, tab.and_then(|tab| tab.reach)) {
            (Mode::Off, _) => Coverage::Off,
            _ if stance.allowlisted && tab.is_some_and(|tab| tab.is_paused) => Coverage::Paused,
            _ if reports.iter().any(Report::is_unread) => Coverage::Uninspected,
            _ if stance.allowlisted => Coverage::Logging,
            (_, None) => Coverage::Idle,
            (Mode::Monitor, _) => Coverage::Monitoring,
            (_, Some(Reach::Warnings)) => Coverage::Warnings,
            (_, Some(Reach::Approvals)) => Coverage::Approvals,
            (_, Some(Reach::Blocking)) => Coverage::Blocking,
        };
        let mut servers = tab.map(|tab| tab.servers.clone()).unwrap_or_default();
        servers.extend(stance.site.trusted_servers.iter().cloned());
        Self {
            place,
            coverage,
            is_untried: tab
                .and_then(|tab| dialects::named(tab.client.as_ref()?))
                .is_some_and(|it| it.is_untried),
            has_unseen_turns: tab
                .is_some_and(|tab| tab.is_live() && tab.chats.current.conversation.has_gaps()),
            servers: servers.into_iter().collect(),
            unprotected: tab.map(unprotected).unwrap_or_default(),
            badge: reports.iter().filter(|it| !quiet && it.outcome != Outcome::Noted).count(),
            stance,
            reports,
        }
    }
}

fn unprotected(tab: &Tab) -> Vec<(String, String)> {
    let named = tab
        .always_allowed
        .iter()
        .map(|(id, tool)| (tab.names.get(id).unwrap_or(id).clone(), tool.clone()));
    let has_way_out = |(server, tool): &(String, String)| {
        let operation = Operation { channel: Channel::Tool, name: tool.clone() };
        tab.catalog.capabilities(server, &operation).abilities().way_out
    };
    named.filter(has_way_out).collect()
}
