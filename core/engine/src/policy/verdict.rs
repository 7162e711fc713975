//! Findings in, verdict out.

use serde::{Deserialize, Serialize};

use super::{Grant, Mode, Stance, Topic};
use crate::event::Subject;
use crate::finding::{Finding, Kind, Severity};
use crate::inspect::cut::Cut;
use crate::inspect::quote::MASK;
use crate::profiles::Abilities;
use crate::rules::choice::SWITCHED_OFF;
use crate::rules::flow::SECRET;
use crate::rules::write::EMPTY;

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
    pub stance: &'a Stance,
    pub server: &'a str,
}

impl Policy<'_> {
    pub(crate) fn trusts_server(self) -> bool {
        self.stance.site.trusted_servers.contains(self.server)
    }

    pub(crate) fn has_switched_off(self, tool: &str) -> bool {
        self.stance
            .site
            .switched_off
            .iter()
            .any(|it| it.server == self.server && it.tool.as_ref().is_none_or(|it| it == tool))
    }

    pub(crate) fn correction(self, tool: &str) -> Option<Abilities> {
        let mut corrections = self.stance.site.corrections.iter();
        corrections.find(|it| it.server == self.server && it.tool == tool).map(|it| it.abilities)
    }

    /// Turns what the user has waived into notes, and acts on the rest.
    pub(crate) fn judge(self, subject: &Subject, findings: &mut [Finding]) -> Action {
        for finding in findings.iter_mut().filter(|finding| self.waives(subject, finding)) {
            finding.severity = Severity::Note;
        }
        let cites = |rule: &str| findings.iter().any(|finding| finding.rule == rule);
        match findings.iter().map(|finding| finding.severity).max() {
            _ if cites(SWITCHED_OFF.id) => Action::Refuse,
            _ if self.stance.allowlisted => Action::Pass,
            None | Some(Severity::Note) => Action::Pass,
            Some(_) if self.stance.mode == Mode::Monitor => Action::Warn,
            Some(_) if cites(EMPTY.id) => Action::Refuse,
            Some(Severity::Danger) => Action::Hold,
            Some(Severity::Warning) => Action::Warn,
        }
    }

    /// Whether a browser tool was granted its own server, which stands for every page.
    pub(crate) fn grants_every_page(self, tool: &str) -> bool {
        let server = self.server;
        self.stance
            .site
            .grants
            .iter()
            .any(|it| it.server == server && it.tool == tool && it.destination == server)
    }

    pub(crate) fn may_grant(self) -> bool {
        !self.stance.locked.contains(&Topic::Grants)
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

    /// Whether a passage is taken out if the user, asked or not, stops its message.
    pub(crate) fn removes(self, subject: &Subject, cut: &Cut) -> bool {
        cut.severity == Severity::Danger && !self.silences(subject, cut.rule.kind, cut.rule.id)
    }

    /// Whether a passage is taken out whatever else happens.
    pub(crate) fn strips(self, subject: &Subject, cut: &Cut) -> bool {
        let only_watches = self.stance.allowlisted || self.stance.mode == Mode::Monitor;
        let is_pitch = cut.rule.kind == Kind::Upsell && cut.severity > Severity::Note;
        self.stance.site.strip_pitches
            && !only_watches
            && is_pitch
            && !self.silences(subject, Kind::Upsell, cut.rule.id)
    }

    fn waives(self, subject: &Subject, finding: &Finding) -> bool {
        self.silences(subject, finding.kind, &finding.rule)
            || self
                .grant_for(subject, finding)
                .is_some_and(|needed| self.stance.site.grants.iter().any(|it| it.covers(&needed)))
    }

    /// Only rules about what a server says can be silenced. A call is waived by a grant, for one destination.
    fn silences(self, subject: &Subject, kind: Kind, rule: &str) -> bool {
        let muted = self
            .stance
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
