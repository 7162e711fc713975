//! One piece of traffic's stay in a tab: how its matters are examined and put on record.

use serde_json::Value;

use super::chats::Chats;
use super::hold::{Item, Question};
use super::io::Place;
use super::journal::{Outcome, Report};
use super::lines;
use super::tab::Tab;
use crate::Millis;
use crate::event::Subject;
use crate::examine::{Commons, Examiner, Matter};
use crate::finding::{Finding, Kind, Severity};
use crate::policy::{Action, Policy, Stance};

/// Clients give up after 60 seconds, and a call that is released after that would still run.
pub(super) const PATIENCE: Millis = 50_000;

pub(super) struct Visit<'a> {
    pub tab: &'a mut Tab,
    /// The chats of the site's other tabs.
    pub siblings: Vec<&'a Chats>,
    pub commons: &'a mut Commons,
    pub stance: &'a Stance,
    pub place: &'a Place,
    pub ticket: &'a str,
    pub now: Millis,
    pub deadline: Millis,
    /// Whatever may change the traffic or make it wait.
    pub items: Vec<Item>,
    /// Whether the popup, the badge or the notice has something new to show.
    pub has_news: bool,
}

impl Visit<'_> {
    pub(super) fn examiner<'s>(&'s mut self, server: &'s str) -> Examiner<'s> {
        let Tab { catalog, desk, chats, .. } = self.tab;
        let policy = Policy { stance: self.stance, server };
        let (conversation, others) = chats.conversations();
        Examiner {
            policy,
            commons: self.commons,
            catalog,
            desk,
            conversation,
            others,
            may_pin: !self.place.incognito,
        }
    }

    pub(super) fn meet(&mut self, server: &str) {
        if !self.tab.servers.contains(server) {
            self.has_news |= self.tab.servers.insert(server.to_owned());
        }
    }

    /// What becomes of a matter at once, given what the user has answered before.
    pub(super) fn outcome(&mut self, server: &str, matter: &Matter) -> Outcome {
        let policy = Policy { stance: self.stance, server };
        let earlier = self.tab.journal.get_mut(&matter.digest).map(|report| report.outcome);
        let is_settled = |it: &Finding| it.kind == Kind::Upsell || it.severity == Severity::Note;
        let only_stripped = matter.cuts.iter().any(|cut| policy.strips(&matter.subject, cut))
            && matter.findings.iter().all(is_settled);
        let reviewed = self.stance.site.reviews.get(&matter.digest).map(|review| &review.allowed);
        match (matter.action, reviewed.or(self.tab.chats.current.answers.get(&matter.digest))) {
            (Action::Pass, _) => Outcome::Noted,
            (Action::Refuse, _) => Outcome::Refused,
            (Action::Warn, _) if only_stripped => Outcome::Stripped,
            (Action::Warn, _) => Outcome::Warned,
            (Action::Hold, _) if earlier == Some(Outcome::RetryAllowed) => Outcome::Allowed,
            (Action::Hold, Some(true)) => Outcome::Allowed,
            (Action::Hold, Some(false)) => Outcome::StoppedAgain,
            (Action::Hold, None) => Outcome::Waiting,
        }
    }

    /// Puts a matter about `value` on record. Returns the id of its step, and its report if it
    /// has findings.
    pub(super) fn record(
        &mut self,
        server: &str,
        matter: &Matter,
        value: Option<&Value>,
        outcome: Outcome,
    ) -> (String, Option<Report>) {
        let tab = &mut *self.tab;
        if let Some(ticket) = matter.ticket.filter(|_| matter.failed) {
            tab.timeline.fail(ticket);
        }
        if let Some(value) = value {
            tab.definitions.keep(server, matter, value);
        }
        let is_exchange =
            matches!(matter.subject, Subject::Call(_) | Subject::Result(_) | Subject::View);
        let is_answer = matches!(&matter.subject, Subject::Lookup(what) if what.contains(':') || self.stance.site.reuse_answers);
        let is_repeat = matter.subject.is_definition()
            && tab.journal.get_mut(&matter.digest).is_some_and(|it| it.outcome == outcome);
        let mut step = String::new();
        if is_exchange || is_answer || (!matter.findings.is_empty() && !is_repeat) {
            let shown = value.filter(|_| is_exchange);
            let lines = shown
                .map(|value| lines::of(value, &matter.cuts, Some(&tab.chats.current.conversation)));
            step = tab.timeline.add(
                self.place.tab,
                self.now,
                server,
                matter,
                outcome,
                lines.unwrap_or_default(),
            );
        }
        let report = Report::new(server, matter, outcome, self.now);
        if let Some(report) = &report {
            tab.journal.add(report.clone());
        }
        self.has_news |= report.is_some();
        (step, report)
    }

    /// Records a matter that the traffic's fate depends on. `target` names what it is about, in
    /// the traffic's own terms.
    pub(super) fn weigh(
        &mut self,
        server: &str,
        matter: Matter,
        value: Option<&Value>,
        target: (usize, String),
    ) {
        let outcome = self.outcome(server, &matter);
        let (step, report) = self.record(server, &matter, value, outcome);
        let Some(report) = report.filter(|_| outcome != Outcome::Noted) else { return };
        let policy = Policy { stance: self.stance, server };
        let (stripped, others): (_, Vec<_>) =
            matter.cuts.into_iter().partition(|cut| policy.strips(&matter.subject, cut));
        let removable =
            others.into_iter().filter(|cut| policy.removes(&matter.subject, cut)).collect();
        let question = self.question(report);
        self.items.push(Item {
            question,
            step,
            message: target.0,
            path: target.1,
            advice: matter.advice,
            stripped,
            removable,
        });
    }

    pub(super) fn question(&self, report: Report) -> Question {
        let policy = Policy { stance: self.stance, server: &report.server };
        let dangers = report.findings.iter().filter(|finding| finding.severity == Severity::Danger);
        let grants: Option<_> = dangers.map(|it| policy.grant_for(&report.subject, it)).collect();
        Question {
            id: format!("{}/{}", self.ticket, self.items.len()),
            place: self.place.clone(),
            outbound: matches!(report.subject, Subject::Call(_)) || report.is_unread(),
            grants: grants
                .filter(|_| !self.place.incognito && policy.may_grant())
                .unwrap_or_default(),
            deadline: self.deadline,
            report,
        }
    }
}
