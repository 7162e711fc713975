//! What the popup, the badge and the notice show of a tab.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::audit::{Outcome, Report};
use crate::detect::excerpt;
use crate::event::Reach;
use crate::finding::Severity;
use crate::policy::{EffectivePolicy, Mode};
use crate::session::{Session, TabKey};
use crate::subject::Subject;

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
    pub place: TabKey,
    /// How much Trifence can do here.
    pub coverage: Coverage,
    /// Whether this client's format has never been tried against the live service.
    pub is_untried: bool,
    /// Whether the chat has turns that were not seen.
    pub has_unseen_turns: bool,
    /// The settings in force.
    pub stance: EffectivePolicy,
    /// The servers that the tab has used, and those that the site trusts.
    pub servers: Vec<String>,
    /// The tools with egress that the host runs without asking, as pairs of server and tool.
    pub unprotected: Vec<(String, String)>,
    /// The newest first.
    pub reports: Vec<Report>,
    /// How many reports deserve a look.
    pub badge: usize,
}

/// An [`Overview`], and what the tab needs of its user.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TabStatus {
    /// What was found, and under which settings.
    #[serde(flatten)]
    pub overview: Overview,
    /// How many questions wait.
    pub waiting: usize,
    /// How many definitions have a change that the user has not acknowledged.
    pub changed_tools: usize,
    /// Whether the chat listed its tools under settings that have since changed.
    pub needs_reload: bool,
    /// Whether its requests to the model must wait, to have tools taken out.
    pub withdraws_tools: bool,
}

impl Overview {
    pub(super) fn new(place: TabKey, session: Option<&Session>, policy: EffectivePolicy) -> Self {
        let (is_quiet, granted) = (policy.is_quiet(), BTreeSet::new());
        // The user may have muted it since.
        let deserves_look = |report @ Report { server, subject, findings, .. }: &Report| {
            let is_call = matches!(subject, Subject::Call(_));
            report.is_ruled()
                || !is_quiet
                    && (is_call
                        || !policy.on(server).waives_all(
                            subject,
                            findings,
                            Severity::Warning,
                            &granted,
                        ))
        };
        let reports = session.into_iter().flat_map(|it| it.alerts.reports().rev());
        let reports =
            reports.map(|it| Report { on_notice: it.on_notice && deserves_look(it), ..it.clone() });
        let reports: Vec<_> = reports.collect();
        let coverage = match (policy.mode, session.and_then(|it| it.decoder.reach())) {
            (Mode::Off, _) => Coverage::Off,
            _ if policy.paused => Coverage::Paused,
            _ if reports.iter().any(Report::is_unread) => Coverage::Uninspected,
            _ if policy.allowlisted => Coverage::Logging,
            (_, None) => Coverage::Idle,
            (Mode::Monitor, _) => Coverage::Monitoring,
            (_, Some(Reach::History | Reach::Warnings)) => Coverage::Warnings,
            (_, Some(Reach::Approvals)) => Coverage::Approvals,
            (_, Some(Reach::Blocking)) => Coverage::Blocking,
        };
        let mut servers = policy.site.trusted_servers.clone();
        servers.extend(session.into_iter().flat_map(|it| it.catalog.servers()).cloned());
        Self {
            place,
            coverage,
            is_untried: session.is_some_and(|it| it.decoder.is_untried()),
            has_unseen_turns: session
                .is_some_and(|it| it.is_live() && it.chats.current.conversation.has_gaps()),
            servers: servers.into_iter().collect(),
            unprotected: session.map(unprotected).unwrap_or_default(),
            badge: reports
                .iter()
                .filter(|it| it.outcome != Outcome::Noted && deserves_look(it))
                .count(),
            stance: policy,
            reports,
        }
    }
}

fn unprotected(session: &Session) -> Vec<(String, String)> {
    let allowed = session.always_allowed.iter();
    let named = allowed.map(|(id, tool)| (excerpt(session.decoder.server_name(id)), tool.clone()));
    named.filter(|(server, tool)| session.catalog.flags(server, tool).way_out).collect()
}
