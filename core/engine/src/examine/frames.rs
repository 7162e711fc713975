//! Examines MCP as it travels: frames in, matters out.

use serde_json::{Value, json};

use super::{Examiner, Matter, remember};
use crate::Millis;
use crate::checks::cache::Answer;
use crate::event::{Credential, Event, Provenance, RequestId, Sender, Subject, Ticket};
use crate::finding::Severity;
use crate::policy::Action;
use crate::rules::Rule;
use crate::rules::uninspected::{MALFORMED, PAST_LIMITS, UNKNOWN_FORMAT};
use crate::wire::frame::{Frame, Unreadable};
use crate::wire::mcp;
use crate::wire::requests::Route;

/// The circumstances in which a frame travels.
#[derive(Clone, Copy)]
pub(crate) struct Transit<'a> {
    pub from: Sender,
    /// Whose sign-outs and reusable answers apply.
    pub site: &'a str,
    pub connection: &'a str,
    pub credential: &'a Credential,
    pub provenance: Provenance,
    pub now: Millis,
}

/// What came of one frame.
#[derive(Default)]
pub(crate) struct Examined {
    /// `None` if it could not be read.
    pub frame: Option<Frame>,
    /// Each with the index of its message.
    pub matters: Vec<(usize, Matter)>,
    /// Requests that the client has given up on.
    pub cancelled: Vec<RequestId>,
    /// When the oldest request that this frame answers was sent.
    pub requested_at: Option<Millis>,
    /// The reply from memory that makes sending this frame needless.
    pub reused: Option<String>,
}

impl Examiner<'_> {
    /// Judges a frame, and remembers what it brings into the conversation. `text` is `None`
    /// for one that was too large to hand over.
    pub(crate) fn examine(&mut self, text: Option<&str>, transit: Transit) -> Examined {
        let frame = match readable(text, transit.from) {
            Ok(frame) => frame,
            Err((rule, severity)) => return self.unread(rule, severity, transit.from, transit.now),
        };
        let route = Route { server: self.policy.server, connection: transit.connection };
        let mut examined = Examined::default();
        for (index, message) in frame.messages.iter().enumerate() {
            let (event, request) = match transit.from {
                Sender::Client => mcp::sent(message, route, &mut self.desk.requests, transit.now),
                Sender::Server => mcp::received(message, route, &mut self.desk.requests),
            };
            let ticket = request.map(|it| it.ticket);
            let mut matters = match event {
                Event::Call(call) => vec![self.call(&call)],
                Event::Said(statements) => self.statements(&statements, ticket),
                Event::Cancel(id) => {
                    examined.cancelled.push(id);
                    Vec::new()
                }
                Event::Quiet => Vec::new(),
            };
            if transit.from == Sender::Server {
                examined.requested_at =
                    examined.requested_at.into_iter().chain(request.map(|it| it.sent_at)).min();
                let is_clean = matters.iter().all(|matter| matter.action == Action::Pass);
                matters.extend(self.cacheable_answer(message, ticket, is_clean, transit));
            } else if let Some(result) = self.lookup(message, ticket, transit)
                && !frame.is_batch()
                && matters.iter().all(|matter| matter.action == Action::Pass)
            {
                examined.reused = mcp::reply(message, &result).map(|reply| reply.to_string());
            }
            examined.matters.extend(matters.into_iter().map(|matter| (index, matter)));
        }
        Examined { frame: Some(frame), ..examined }
    }

    /// Reports a frame that could not be read, for the reason that `rule` gives.
    pub(crate) fn unread(
        &mut self,
        rule: &Rule,
        severity: Severity,
        from: Sender,
        now: Millis,
    ) -> Examined {
        if from == Sender::Server {
            self.conversation.assume_unseen_turns();
        }
        let findings = vec![rule.finding(severity, "", String::new(), None)];
        // Nothing says that two unread frames are the same, so one answer never covers both.
        let matter =
            Matter::new(Subject::Message, "", findings, self.policy, || json!([rule.id, now]));
        Examined { matters: vec![(0, matter)], ..Examined::default() }
    }

    /// Notes a cacheable request, and returns the result that memory has for it.
    fn lookup(
        &mut self,
        request: &Value,
        ticket: Option<Ticket>,
        transit: Transit,
    ) -> Option<Value> {
        let asked = self.commons.ledger.ask(
            transit.site,
            self.policy.server,
            &mcp::lookup(request)?,
            transit.credential,
        );
        let result = self
            .policy
            .stance
            .site
            .reuse_answers
            .then(|| self.commons.reuse.get(&asked, transit.now));
        remember(&mut self.desk.lookups, Some((ticket?, asked)));
        result?
    }

    fn cacheable_answer(
        &mut self,
        message: &Value,
        ticket: Option<Ticket>,
        is_clean: bool,
        transit: Transit,
    ) -> Option<Matter> {
        let super::Commons { ledger, reuse, .. } = self.commons;
        let server = self.policy.server;
        for topic in mcp::outdated(message) {
            ledger.outdate(server, topic);
            reuse.drop_server(ledger, server, Some(topic));
        }
        let position = self.desk.lookups.iter().position(|(known, _)| Some(*known) == ticket)?;
        let (_, asked) = self.desk.lookups.remove(position)?;
        let result = mcp::final_result(message)?;
        let Transit { provenance, credential, now, .. } = transit;

        let finding = (provenance != Provenance::Memory)
            .then(|| ledger.check(&asked, Answer { result, provenance, credential, now }))
            .flatten();
        if finding.is_some() {
            reuse.distrust(&asked);
        } else if is_clean
            && self.policy.stance.site.reuse_answers
            && provenance != Provenance::Memory
        {
            reuse.keep(&asked, result, now);
        }
        let subject = Subject::Lookup(asked.label);
        let matter =
            Matter::new(subject, "/result", finding.into_iter().collect(), self.policy, || {
                result.clone()
            });
        Some(Matter { provenance: Some(provenance), ..matter })
    }
}

/// The frame, or else why it cannot be judged and how much that matters.
fn readable(text: Option<&str>, from: Sender) -> Result<Frame, (&'static Rule, Severity)> {
    match (text.map_or(Err(Unreadable::PastLimits), Frame::parse), from) {
        (Ok(frame), Sender::Client) if !frame.messages.iter().any(mcp::is_message) => {
            Err((&UNKNOWN_FORMAT, Severity::Note))
        }
        (Ok(frame), _) => Ok(frame),
        // The model chooses a call's arguments, and must not slip one through by its sheer size.
        (Err(Unreadable::PastLimits), Sender::Client) => Err((&PAST_LIMITS, Severity::Danger)),
        (Err(Unreadable::PastLimits), Sender::Server) => Err((&PAST_LIMITS, Severity::Warning)),
        (Err(Unreadable::Malformed), Sender::Client) => Err((&MALFORMED, Severity::Note)),
        (Err(Unreadable::Malformed), Sender::Server) => Err((&MALFORMED, Severity::Warning)),
    }
}
