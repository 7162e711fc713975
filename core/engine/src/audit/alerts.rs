//! What was found in a tab, and what became of it.

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::detect::excerpt;
use crate::finding::{Finding, Kind, Severity};
use crate::rules::flow::REPLY_IMAGE;
use crate::rules::{is_denial, is_ruling};
use crate::subject::{Operation, Subject};

const MAX_REPORTS: usize = 100;
/// A warning that was drawn less long ago cannot have been read.
const READING_TIME: Millis = 1500;
const ALL_UPSELL: &str = "upsell.*";

/// What became of something that was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    /// It was delivered, and only logged.
    Noted,
    /// It was delivered, with a notice.
    Warned,
    /// It was delivered without its upsell, as the site's settings ask.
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
    pub(crate) fn stops(self) -> bool {
        self.can_be_retried()
            || matches!(self, Self::Waiting | Self::RetryAllowed | Self::Refused | Self::Declined)
    }

    fn can_be_retried(self) -> bool {
        matches!(self, Self::Stopped | Self::StoppedAgain | Self::Unanswered | Self::Abandoned)
    }
}

/// One alert: the findings about one subject. Repeats of the same thing share it.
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
    /// The rule, or the kind such as `upsell.*`, that the user can mute for this server.
    pub mutable_rule: Option<String>,
    /// When a notice first put it on the screen.
    pub drawn_at: Option<Millis>,
}

#[derive(Serialize, Deserialize)]
struct Alert {
    report: Report,
    /// The serial of the chat in which it last happened.
    chat: u32,
}

/// Reports, the newest last.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Alerts(Vec<Alert>);

impl Alerts {
    pub(crate) fn reports(&self) -> impl DoubleEndedIterator<Item = &Report> {
        self.0.iter().map(|it| &it.report)
    }

    /// Adds a report, or counts it as a repeat.
    pub(crate) fn raise(&mut self, mut report: Report, chat: u32) {
        let earlier = self.reports().position(|known| known.id == report.id);
        let earlier = earlier.map(|index| self.0.remove(index).report);
        report.count += earlier.as_ref().map_or(0, |earlier| earlier.count);

        // A warning that the user has dismissed stays dismissed, and so does a banned connector.
        let is_standing = |it: &Report| match it.outcome {
            Outcome::Refused => !matches!(it.subject, Subject::Call(_)) && it.is_denied(),
            outcome => matches!(outcome, Outcome::Warned | Outcome::AlreadyRead),
        };
        if let Some(earlier) = earlier.filter(is_standing) {
            report.on_notice &= earlier.on_notice;
        }
        if self.0.len() == MAX_REPORTS {
            // Dropping the mildest first keeps a flood of notes from erasing a danger.
            let mildest = self.reports().enumerate().min_by_key(|(_, report)| report.severity());
            self.0.remove(mildest.map_or(0, |(index, _)| index));
        }
        self.0.push(Alert { report, chat });
    }

    pub(crate) fn get(&self, id: &str) -> Option<&Report> {
        self.reports().find(|report| report.id == id)
    }

    pub(crate) fn chat_of(&self, id: &str) -> Option<u32> {
        self.0.iter().find(|it| it.report.id == id).map(|it| it.chat)
    }

    pub(crate) fn settle(&mut self, id: &str, outcome: Outcome) {
        self.reports_mut().filter(|it| it.id == id).for_each(|it| it.set_outcome(outcome));
    }

    /// Goes back to `earlier` for a retry that was never used, which is worth no notice.
    pub(crate) fn withdraw_retry(&mut self, id: &str, earlier: Outcome) {
        for report in
            self.reports_mut().filter(|it| it.id == id && it.outcome == Outcome::RetryAllowed)
        {
            report.set_outcome(earlier);
            report.on_notice = false;
        }
    }

    pub(crate) fn note_drawn(&mut self, ids: &[String], now: Millis) {
        for report in self.reports_mut().filter(|report| ids.contains(&report.id)) {
            report.drawn_at.get_or_insert(now);
        }
    }

    pub(crate) fn clear_settled(&mut self) {
        self.0.retain(|it| {
            it.report.outcome == Outcome::Waiting || it.report.subject.is_definition()
        });
    }

    pub(crate) fn give_up_waiting(&mut self) {
        let waiting = self.reports_mut().filter(|report| report.outcome == Outcome::Waiting);
        waiting.for_each(|report| report.set_outcome(Outcome::Unanswered));
    }

    /// A key that was meant for the chat may close a notice that nobody has read.
    pub(crate) fn dismiss_notices(&mut self, now: Millis) {
        for report in self.reports_mut() {
            report.on_notice = false;
            report.drawn_at = report.drawn_at.filter(|_| report.was_read(now));
        }
    }

    fn reports_mut(&mut self) -> impl Iterator<Item = &mut Report> {
        self.0.iter_mut().map(|it| &mut it.report)
    }
}

impl Report {
    /// `None` without findings.
    pub(crate) fn new(
        id: String,
        server: &str,
        subject: &Subject,
        findings: Vec<Finding>,
        outcome: Outcome,
        at: Millis,
    ) -> Option<Self> {
        let worst = findings.first()?;
        let can_mute = worst.severity > Severity::Note && worst.kind.can_be_muted();
        // A server words one pitch in many ways, and each way has its rule.
        let mute = if worst.kind == Kind::Upsell { ALL_UPSELL.into() } else { worst.rule.clone() };
        let mut report = Self {
            id,
            server: server.to_owned(),
            subject: masked(subject),
            mutable_rule: can_mute.then_some(mute),
            findings,
            outcome,
            at,
            count: 1,
            on_notice: false,
            can_retry: false,
            drawn_at: None,
        };
        report.set_outcome(outcome);
        Some(report)
    }

    pub(crate) fn set_outcome(&mut self, outcome: Outcome) {
        use Outcome::{AlreadyRan, AlreadyRead, Proposed, Refused, Stopped, StoppedAgain, Warned};
        // A removed tool comes back with every listing, and the popup can take that answer back.
        let is_final = self.subject.is_definition() && matches!(outcome, Stopped | StoppedAgain);
        self.outcome = outcome;
        let is_image = self.findings.iter().any(|it| it.rule == REPLY_IMAGE.id);
        self.can_retry =
            (!is_final && outcome.can_be_retried()) || (is_image && outcome == Refused);
        self.on_notice = (self.can_retry && outcome != Stopped)
            || (outcome == Refused && self.is_denied())
            || matches!(outcome, Warned | Proposed | AlreadyRan | AlreadyRead);
    }

    fn is_denied(&self) -> bool {
        self.findings.iter().any(|it| is_denial(&it.rule))
    }

    /// Whether a rule of the user's or the administrator's is behind it.
    pub(crate) fn is_ruled(&self) -> bool {
        self.findings.iter().any(|it| is_ruling(&it.rule))
    }

    pub(crate) fn was_read(&self, now: Millis) -> bool {
        self.drawn_at.is_some_and(|at| at + READING_TIME <= now)
    }

    fn severity(&self) -> Severity {
        self.findings.first().map_or(Severity::Note, |finding| finding.severity)
    }

    pub(crate) fn is_unread(&self) -> bool {
        self.findings.iter().any(|finding| finding.kind == Kind::Uninspected)
    }
}

/// Fit to be shown and stored: a server chooses its tools' names, and a model what it calls.
pub(super) fn masked(subject: &Subject) -> Subject {
    let operation = |it: &Operation| Operation { channel: it.channel, name: excerpt(&it.name) };
    match subject {
        Subject::Call(it) => Subject::Call(operation(it)),
        Subject::Result(it) => Subject::Result(operation(it)),
        Subject::Tool(name) => Subject::Tool(excerpt(name)),
        other => other.clone(),
    }
}
