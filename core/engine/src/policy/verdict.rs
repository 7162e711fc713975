//! Findings in, verdict out.

use serde::{Deserialize, Serialize};

use super::effective::{EffectivePolicy, Topic};
use super::settings::{Grant, Mode};
use crate::detect::quote::MASK;
use crate::detect::redaction::{Redaction, Removal};
use crate::finding::{Finding, Kind, Severity};
use crate::profiles::{CapabilityFlags, Catalog};
use crate::rules::choice::SWITCHED_OFF;
use crate::rules::flow::SECRET;
use crate::rules::write::EMPTY;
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

    /// Turns what the user has waived into notes, and acts on the rest.
    pub(crate) fn judge(self, subject: &Subject, findings: &mut [Finding]) -> Action {
        for finding in findings.iter_mut().filter(|finding| self.waives(subject, finding)) {
            finding.severity = Severity::Note;
        }
        let cites = |rule: &str| findings.iter().any(|finding| finding.rule == rule);
        match findings.iter().map(|finding| finding.severity).max() {
            _ if cites(SWITCHED_OFF.id) => Action::Refuse,
            _ if self.effective.allowlisted => Action::Pass,
            None | Some(Severity::Note) => Action::Pass,
            Some(_) if self.effective.mode == Mode::Monitor => Action::Warn,
            Some(_) if cites(EMPTY.id) => Action::Refuse,
            Some(Severity::Danger) => Action::Hold,
            Some(Severity::Warning) => Action::Warn,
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

    pub(crate) fn may_grant(self) -> bool {
        !self.effective.locked.contains(&Topic::Grants)
    }

    /// The grant that would waive a finding. No grant covers a secret.
    pub(crate) fn grant_for(self, subject: &Subject, finding: &Finding) -> Option<Grant> {
        let Subject::Call(operation) = subject else { return None };
        let flow = finding
            .flow()
            .filter(|flow| finding.rule != SECRET.id && !flow.destination.contains(MASK))?;
        Some(Grant {
            server: self.server.to_owned(),
            tool: operation.name.clone(),
            destination: flow.destination.clone(),
        })
    }

    pub(crate) fn removal(self, subject: &Subject, redaction: &Redaction) -> Removal {
        let EffectivePolicy { site, allowlisted, mode, .. } = self.effective;
        let strips = site.strip_pitches && !allowlisted && *mode != Mode::Monitor;
        match (redaction.rule.kind, redaction.severity) {
            (kind, _) if self.silences(subject, kind, redaction.rule.id) => Removal::Never,
            (Kind::Upsell, Severity::Warning | Severity::Danger) if strips => Removal::Always,
            (_, Severity::Danger) => Removal::IfStopped,
            _ => Removal::Never,
        }
    }

    fn waives(self, subject: &Subject, finding: &Finding) -> bool {
        self.silences(subject, finding.kind, &finding.rule)
            || self.grant_for(subject, finding).is_some_and(|needed| {
                self.effective.site.grants.iter().any(|it| it.covers(&needed))
            })
    }

    /// Only rules about what a server says can be silenced. A call is waived by a grant, for one destination.
    fn silences(self, subject: &Subject, kind: Kind, rule: &str) -> bool {
        let muted = self
            .effective
            .site
            .mutes
            .iter()
            .any(|mute| mute.server == self.server && mute.rule == rule);
        match kind {
            Kind::Upsell => muted || self.trusts_server(),
            // An honest server still passes on what outsiders wrote, so results stay guarded.
            Kind::Directive | Kind::Changed => {
                muted || (self.trusts_server() && subject.is_definition())
            }
            Kind::Cache => muted,
            Kind::Leak | Kind::Steered | Kind::Write | Kind::Choice | Kind::Uninspected => false,
        }
    }
}
