//! What has been decided about one event, and what that does to its traffic.

use serde_json::{Value, json};

use super::assess::Assessment;
use crate::audit::{Extent, Identity, Line, Outcome, Report, lines_of};
use crate::detect::redaction::{self, Removal};
use crate::document::Document;
use crate::event::{Event, EventKind, Reach};
use crate::finding::Finding;
use crate::policy::Action;
use crate::subject::Subject;
use crate::taint::Conversation;
use crate::wire::Enforcement;

/// Some clients drop the error mark, so the words themselves must say what happened.
const BLOCKED: &str = "The user's firewall, Trifence, blocked this call. Nothing was sent. \
    Do not try another way to do the same thing. Tell the user that it was blocked.";
const UNANSWERED: &str = "The user's firewall, Trifence, blocked this call because the user did \
    not approve it in time. Nothing was sent. Tell the user, and try again only if they ask.";
pub(super) const TOOL_IS_OFF: &str = "The user has switched this tool off in their firewall, Trifence. \
    Nothing was sent. Go on without it.";
pub(super) const DENIED: &str = "The user's firewall, Trifence, blocked this because a rule forbids it. \
    Nothing was sent. Do not try another way to do the same thing. Tell the user that it was blocked.";
const WITHHELD: &str = "The user's firewall, Trifence, withheld this answer because it belongs to \
    another account. Tell the user.";

pub(crate) struct Decision {
    pub event: Event,
    pub(super) assessment: Assessment,
    /// What the findings call for.
    pub action: Action,
    /// What that comes to, given how far the event can be stopped.
    pub outcome: Outcome,
    /// `None` without findings.
    pub report: Option<Report>,
    /// `None` for anything but a definition.
    pub(super) identity: Option<Identity>,
    /// The serial of its chat.
    pub chat: u32,
    /// Once it is applied, the id of its step in the log.
    pub step: String,
    /// Once it is applied, whether its report is the tab's first of the same thing.
    pub is_first: bool,
}

impl Decision {
    pub(crate) fn findings(&self) -> &[Finding] {
        self.report.as_ref().map_or(&[], |report| &report.findings)
    }

    /// What must be done to the traffic as things stand. Whatever still waits is stopped.
    pub(crate) fn enforcement(&self) -> Option<Enforcement<'_>> {
        // The user's own no needs no help.
        let stops = self.outcome.stops() && self.outcome != Outcome::Declined;
        let reason = match self.outcome {
            Outcome::Refused => self.assessment.write.advice.as_deref().unwrap_or(BLOCKED),
            Outcome::Stopped | Outcome::StoppedAgain => BLOCKED,
            _ => UNANSWERED,
        };
        match &self.event.kind {
            EventKind::Statement(Subject::Tool(_), _) if stops => Some(Enforcement::RemoveTool),
            _ if self.is_shut_out() => Some(Enforcement::Refuse(reason)),
            EventKind::Statement(..) | EventKind::Result { .. } => {
                self.redacted().map(Enforcement::Replace)
            }
            EventKind::LookupAnswer(_) => stops.then_some(Enforcement::Withhold(WITHHELD)),
            _ => stops.then_some(Enforcement::Refuse(reason)),
        }
    }

    /// Whether it is a message of a banned connector that a client can do without.
    pub(super) fn is_shut_out(&self) -> bool {
        self.outcome == Outcome::Refused
            && self.assessment.subject.as_ref().is_some_and(|it| !it.is_definition())
    }

    /// Its whole text, with the findings marked.
    pub(crate) fn lines(&self, conversation: &Conversation) -> Vec<Line> {
        let redactions = &self.assessment.detections.redactions;
        let lines = |it| lines_of(it, redactions, Some(conversation), Extent::Whole);
        self.event.kind.document().map(lines).unwrap_or_default()
    }

    /// For a definition that the page lists itself: whose it is, and whether it is kept from the model.
    pub(super) fn listed(&self) -> Option<(&str, &Subject, bool)> {
        let EventKind::Statement(subject, _) = &self.event.kind else { return None };
        (subject.is_definition() && self.event.reach == Reach::Blocking)
            .then(|| (&*self.event.connector, subject, self.outcome.stops()))
    }

    /// Its text as the model gets it, if that is not as it came.
    pub(super) fn redacted(&self) -> Option<Document> {
        if let (EventKind::Statement(_, document), Outcome::Refused) =
            (&self.event.kind, self.outcome)
        {
            return emptied(document);
        }
        let least = if self.outcome.stops() { Removal::IfStopped } else { Removal::Always };
        let redactions = self.assessment.detections.redactions.iter();
        let redactions: Vec<_> = redactions.filter(|it| it.removal >= least).collect();
        let document = self.event.kind.document().filter(|_| !redactions.is_empty())?;
        Some(redaction::apply(document, &redactions))
    }
}

/// What is left of a switched-off server's instructions or lists. A client cannot connect without
/// the rest.
fn emptied(Document { path, value, .. }: &Document) -> Option<Document> {
    let empty = match value {
        Value::String(_) if path.ends_with("/instructions") => json!(""),
        Value::Array(items) if items.iter().any(Value::is_object) => json!([]),
        _ => return None,
    };
    Some(Document::new(path, empty))
}
