//! Findings in, verdict out.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::effective::EffectivePolicy;
use super::managed::Topic;
use super::settings::Grant;
use crate::detect::quote::MASK;
use crate::detect::redaction::{Redaction, Removal};
use crate::finding::{Finding, Kind, Outlet, Severity};
use crate::profiles::{CapabilityFlags, Catalog};
use crate::rules::choice::{RULE_ASK, SWITCHED_OFF};
use crate::rules::flow::{SECRET, TO_OTHER_SERVER};
use crate::rules::write::EMPTY;
use crate::rules::{self, Rule};
use crate::subject::Subject;
use crate::wire::server::without_tokens;

/// What happens to a message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    /// It is delivered, and the user is not disturbed.
    #[default]
    Pass,
    /// It is delivered, with a notice.
    Warn,
    /// It waits for the user.
    Hold,
    /// It is stopped at once, and nobody is asked.
    Refuse,
}

/// What the settings make of a definition when a client lists it.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Admission {
    Given,
    Asked,
    Withheld,
}

/// A site's settings as they bear on one server.
#[derive(Clone, Copy)]
pub(crate) struct Policy<'a> {
    pub effective: &'a EffectivePolicy,
    pub server: &'a str,
}

impl EffectivePolicy {
    pub(crate) fn on<'a>(&'a self, server: &'a str) -> Policy<'a> {
        Policy { effective: self, server }
    }
}

impl Policy<'_> {
    pub(crate) fn trusts_server(self) -> bool {
        let trusted = &self.effective.site.trusted_servers;
        trusted.contains(self.server) || trusted.contains(&without_tokens(self.server))
    }

    pub(crate) fn has_switched_off(self, tool: &str) -> bool {
        self.effective
            .site
            .switched_off
            .iter()
            .any(|it| it.server == self.server && it.tool.as_ref().is_none_or(|it| it == tool))
    }

    pub(crate) fn correction(self, tool: &str) -> Option<CapabilityFlags> {
        let mut corrections = self.effective.site.corrections.iter();
        corrections.find(|it| it.server == self.server && it.tool == tool).map(|it| it.abilities)
    }

    /// What a tool can do, as the user may have corrected it.
    pub(crate) fn flags(self, catalog: &Catalog, tool: &str) -> CapabilityFlags {
        self.correction(tool).unwrap_or_else(|| catalog.flags(self.server, tool))
    }

    /// Turns what the user has waived into notes, and acts on the rest. `granted` is what they have
    /// allowed in this chat.
    pub(crate) fn judge(
        self,
        subject: &Subject,
        findings: &mut [Finding],
        granted: &BTreeSet<Grant>,
    ) -> Action {
        for finding in findings.iter_mut().filter(|it| self.waives(subject, it, granted)) {
            finding.severity = Severity::Note;
        }
        let cites = |rule: &str| findings.iter().any(|finding| finding.rule == rule);

        let action = match findings.iter().map(|finding| finding.severity).max() {
            _ if cites(SWITCHED_OFF.id) => Action::Refuse,
            _ if self.effective.is_quiet() => Action::Pass,
            None | Some(Severity::Note) => Action::Pass,
            Some(_) if !self.effective.holds() => Action::Warn,
            Some(_) if cites(EMPTY.id) => Action::Refuse,
            Some(Severity::Danger) => Action::Hold,
            Some(Severity::Warning) => Action::Warn,
        };
        if cites(RULE_ASK.id) { action.max(Action::Hold) } else { action }
    }

    /// `tool` is empty for a server's instructions, and `dangers` are the ids of the rules that
    /// would hold it.
    pub(crate) fn admission(self, tool: &str, digest: &str, dangers: &[String]) -> Admission {
        let is_heard = |id: &String| {
            let silenced = |it: &Rule| self.silences(&Subject::Instructions, it.kind, id);
            !rules::find(id).is_some_and(silenced)
        };
        match self.effective.site.reviews.get(digest) {
            _ if self.has_switched_off(tool)
                || self.effective.rulebook.ban(self.server).is_some() =>
            {
                Admission::Withheld
            }
            Some(review) if !review.allowed => Admission::Withheld,
            None if self.effective.holds() && dangers.iter().any(is_heard) => Admission::Asked,
            _ => Admission::Given,
        }
    }

    /// Whether a browser tool was granted its own server, which stands for every page.
    pub(crate) fn grants_every_page(self, tool: &str) -> bool {
        let server = self.server;
        self.effective
            .site
            .grants
            .iter()
            .any(|it| it.server == server && it.tool == tool && it.destination == server)
    }

    /// The grants that would let a held call through. Empty if any of its dangers has none.
    pub(crate) fn grants_to_offer(self, subject: &Subject, findings: &[Finding]) -> Vec<Grant> {
        let is_exact =
            |it: &Finding| it.flow().is_some_and(|flow| flow.outlet != Some(Outlet::AnyPage));
        let grants: Option<_> = dangers(findings)
            .map(|it| self.grant_for(subject, it).filter(|_| is_exact(it)))
            .collect();
        grants.filter(|_| !self.effective.locked.contains(&Topic::Grants)).unwrap_or_default()
    }

    /// Whether the user may trust the server, and nothing would be left to ask if they did.
    pub(crate) fn trust_would_settle(self, subject: &Subject, findings: &[Finding]) -> bool {
        !self.effective.locked.contains(&Topic::TrustedServers)
            && dangers(findings)
                .all(|it| trust_silences(subject, it.kind) || it.rule == TO_OTHER_SERVER.id)
    }

    /// Whether the user has waived each of the findings that is at least this grave.
    pub(crate) fn waives_all(
        self,
        subject: &Subject,
        findings: &[Finding],
        least: Severity,
        granted: &BTreeSet<Grant>,
    ) -> bool {
        let mut grave = findings.iter().filter(|it| it.severity >= least).peekable();
        grave.peek().is_some() && grave.all(|it| self.waives(subject, it, granted))
    }

    /// The grant that would waive a finding. No grant covers a secret, or outranks a rule.
    fn grant_for(self, subject: &Subject, finding: &Finding) -> Option<Grant> {
        let Subject::Call(operation) = subject else { return None };
        let flow = finding.flow().filter(|flow| {
            finding.rule != SECRET.id && flow.ruling.is_none() && !flow.destination.contains(MASK)
        })?;
        Some(Grant {
            server: self.server.to_owned(),
            tool: operation.name.clone(),
            destination: flow.destination.clone(),
        })
    }

    pub(crate) fn removal(self, subject: &Subject, redaction: &Redaction) -> Removal {
        let strips = self.effective.site.strip_pitches && self.effective.holds();
        match (redaction.rule.kind, redaction.severity) {
            // A mute asks for quiet, and not for the pitch.
            (Kind::Upsell, Severity::Warning | Severity::Danger)
                if strips && !self.trusts_server() =>
            {
                Removal::Always
            }
            (kind, _) if self.silences(subject, kind, redaction.rule.id) => Removal::Never,
            (_, Severity::Danger) => Removal::IfStopped,
            _ => Removal::Never,
        }
    }

    fn waives(self, subject: &Subject, finding: &Finding, granted: &BTreeSet<Grant>) -> bool {
        let mut grants = self.effective.site.grants.iter().chain(granted);
        self.silences(subject, finding.kind, &finding.rule)
            || self.grant_for(subject, finding).is_some_and(|it| grants.any(|own| own.covers(&it)))
    }

    /// Only rules about what a server says can be silenced. A call is waived by a grant, for one destination.
    fn silences(self, subject: &Subject, kind: Kind, rule: &str) -> bool {
        let mut mutes = self.effective.site.mutes.iter();
        (kind.can_be_muted() && mutes.any(|it| it.covers(self.server, rule)))
            || (self.trusts_server() && trust_silences(subject, kind))
    }
}

/// An honest server still passes on what outsiders wrote, so its results stay guarded.
fn trust_silences(subject: &Subject, kind: Kind) -> bool {
    kind == Kind::Upsell
        || (matches!(kind, Kind::Directive | Kind::Changed) && subject.is_definition())
}

fn dangers(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    findings.iter().filter(|it| it.severity == Severity::Danger)
}
