//! What was found in a tab, and what became of it.

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::event::Subject;
use crate::examine::Matter;
use crate::finding::{Finding, Kind, Severity};

const MAX_REPORTS: usize = 100;

/// What became of something that was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    /// It was delivered, and only logged.
    Noted,
    /// It was delivered, with a notice.
    Warned,
    /// It was delivered without its sales pitch, as the site's settings ask.
    Stripped,
    /// It waits for the user.
    Waiting,
    /// The user let it through.
    Allowed,
    /// The user stopped it.
    Stopped,
    /// It was stopped because the user had stopped the same thing before.
    StoppedAgain,
    /// It was stopped because no answer came.
    Unanswered,
    /// It was stopped because the client gave up on it.
    Abandoned,
    /// It was stopped, and the user has allowed one identical retry.
    RetryAllowed,
    /// It was stopped at once, and nobody was asked.
    Refused,
    /// It was sent, and an error or no answer came back.
    Failed,
    /// A host wants to run it, and may ask first.
    Proposed,
    /// The user said no when the host asked.
    Declined,
    /// A host ran it without asking.
    AlreadyRan,
    /// A host gave it to the model before it could be removed.
    AlreadyRead,
}

impl Outcome {
    pub(super) fn stops(self) -> bool {
        use Outcome::{
            Abandoned, Declined, Refused, RetryAllowed, Stopped, StoppedAgain, Unanswered, Waiting,
        };
        matches!(
            self,
            Waiting
                | Stopped
                | StoppedAgain
                | Unanswered
                | Abandoned
                | RetryAllowed
                | Refused
                | Declined
        )
    }
}

/// One line of a tab's log. Repeats of the same thing share it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The same for each repeat.
    pub id: String,
    /// The name of the server.
    pub server: String,
    /// What it is about.
    pub subject: Subject,
    /// The worst comes first.
    pub findings: Vec<Finding>,
    /// What became of it the last time.
    pub outcome: Outcome,
    /// When it last happened.
    pub at: Millis,
    /// How often it has happened.
    pub count: u32,
    /// Whether a notice in the page shows it.
    pub on_notice: bool,
    /// Whether the user can allow one identical retry.
    pub can_retry: bool,
    /// The rule that the user can mute for this server, if there is one.
    pub mutable_rule: Option<String>,
    /// When a notice first put it on the screen.
    pub drawn_at: Option<Millis>,
}

/// Reports, the newest last.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Journal(Vec<Report>);

impl Journal {
    pub(super) fn reports(&self) -> impl DoubleEndedIterator<Item = &Report> {
        self.0.iter()
    }

    /// Adds a report, or counts it as a repeat.
    pub(super) fn add(&mut self, mut report: Report) {
        let earlier = self.0.iter().position(|known| known.id == report.id);
        let earlier = earlier.map(|index| self.0.remove(index));
        report.count += earlier.as_ref().map_or(0, |earlier| earlier.count);

        // A warning that the user has dismissed stays dismissed.
        if let Some(earlier) = earlier
            .filter(|earlier| matches!(earlier.outcome, Outcome::Warned | Outcome::AlreadyRead))
        {
            report.on_notice &= earlier.on_notice;
        }
        if self.0.len() == MAX_REPORTS {
            // Dropping the mildest first keeps a flood of notes from erasing a danger.
            let mildest = self.0.iter().enumerate().min_by_key(|(_, report)| report.severity());
            self.0.remove(mildest.map_or(0, |(index, _)| index));
        }
        self.0.push(report);
    }

    pub(super) fn get_mut(&mut self, id: &str) -> Option<&mut Report> {
        self.0.iter_mut().find(|report| report.id == id)
    }

    pub(super) fn note_drawn(&mut self, ids: &[String], now: Millis) {
        for report in self.0.iter_mut().filter(|report| ids.contains(&report.id)) {
            report.drawn_at.get_or_insert(now);
        }
    }

    pub(super) fn clear_settled(&mut self) {
        self.0
            .retain(|report| report.outcome == Outcome::Waiting || report.subject.is_definition());
    }

    pub(super) fn dismiss_notices(&mut self) {
        self.0.iter_mut().for_each(|report| report.on_notice = false);
    }

    /// Holds do not outlive the engine: the page has applied their defaults.
    pub(super) fn give_up_waiting(&mut self) {
        for report in self.0.iter_mut().filter(|report| report.outcome == Outcome::Waiting) {
            report.set_outcome(Outcome::Unanswered);
        }
    }
}

impl Report {
    /// `None` for a matter without findings.
    pub(super) fn new(server: &str, matter: &Matter, outcome: Outcome, at: Millis) -> Option<Self> {
        let worst = matter.findings.first()?;
        let mut report = Self {
            id: matter.digest.clone(),
            server: server.to_owned(),
            subject: matter.subject.masked(),
            findings: matter.findings.clone(),
            outcome,
            at,
            count: 1,
            on_notice: false,
            can_retry: false,
            mutable_rule: (worst.severity > Severity::Note && worst.kind.can_be_muted())
                .then(|| worst.rule.clone()),
            drawn_at: None,
        };
        report.set_outcome(outcome);
        Some(report)
    }

    pub(super) fn set_outcome(&mut self, outcome: Outcome) {
        use Outcome::{
            Abandoned, AlreadyRan, AlreadyRead, Proposed, Stopped, StoppedAgain, Unanswered, Warned,
        };
        // A removed tool comes back with every listing, and the popup can take that answer back.
        let settled_for_good =
            self.subject.is_definition() && matches!(outcome, Stopped | StoppedAgain);
        self.outcome = outcome;
        self.on_notice = !settled_for_good
            && matches!(
                outcome,
                Warned
                    | StoppedAgain
                    | Unanswered
                    | Abandoned
                    | Proposed
                    | AlreadyRan
                    | AlreadyRead
            );
        self.can_retry =
            !settled_for_good && matches!(outcome, Stopped | StoppedAgain | Unanswered | Abandoned);
    }

    pub(super) fn severity(&self) -> Severity {
        self.findings.first().map_or(Severity::Note, |finding| finding.severity)
    }

    pub(super) fn is_unread(&self) -> bool {
        self.findings.iter().any(|finding| finding.kind == Kind::Uninspected)
    }
}
