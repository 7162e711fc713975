//! The first step: what is there to say about an event? It changes nothing.

use serde_json::{Value, json};

use super::state::{Context, Memory};
use crate::checks::cache::{CacheKey, Record};
use crate::checks::pins::{Pin, Pins};
use crate::checks::{change, flow, write};
use crate::detect::{self, Detections, TextKind};
use crate::digest;
use crate::document::Document;
use crate::event::{Call, CallId, Event, EventKind, Gap, Reach};
use crate::finding::{Evidence, FieldChange, Finding, Severity};
use crate::policy::{Mode, Policy};
use crate::profiles::{self, connector};
use crate::rules::choice::STANDING_APPROVAL;
use crate::rules::uninspected as unread;
use crate::session::{Stage, Unsent};
use crate::subject::{Channel, Operation, Sender, Subject};
use crate::taint::Pending;

#[derive(Default)]
pub(super) struct Assessment {
    /// `None` where there is nothing to judge.
    pub subject: Option<Subject>,
    pub detections: Detections,
    /// Names exactly what was found fault with, so that an answer covers that and no more.
    pub digest: String,
    /// What the model is told if a call is refused.
    pub advice: Option<String>,
    /// The fields that an update sets.
    pub changes: Vec<FieldChange>,
    pub update: Update,
}

/// What memory would gain from an event.
#[derive(Default)]
pub(super) enum Update {
    #[default]
    Nothing,
    Call(Unsent),
    /// With the pin that should stand from now on.
    Statement(TextKind, Option<Pin>),
    Result(TextKind, Box<Pending>),
    /// With the result that makes sending it needless.
    Lookup(CacheKey, Option<Value>),
    Answer(CacheKey, Option<Record>),
}

impl Memory<'_> {
    pub(super) fn assess(&self, event: &Event, context: &Context) -> Assessment {
        let policy = context.policy.on(&event.connector);
        let calls = &self.session.calls;
        match &event.kind {
            EventKind::Call(call) => self.assess_call(call, policy),
            EventKind::Result { call, operation, document } => {
                let subject = Subject::Result(operation.clone());
                self.assess_result(subject, call.as_ref(), operation, document, policy)
            }
            EventKind::Statement { subject: Subject::View, document } => {
                let operation = Operation { channel: Channel::Answer, name: "view".to_owned() };
                self.assess_result(Subject::View, None, &operation, document, policy)
            }
            EventKind::Statement { subject, document } => {
                self.assess_statement(subject, document, policy)
            }
            // A question that is still open when a chat is reloaded gets its warning too.
            EventKind::ApprovalRequest { call, .. }
                if calls.get(call).is_some_and(|it| it.stage == Stage::Past) =>
            {
                self.recall(call)
            }
            EventKind::Approval { call, .. } => self.recall(call),
            EventKind::StandingApproval(call) if event.reach == Reach::Blocking => {
                let operation = calls.get(call).map(|it| &it.operation);
                let egress =
                    operation.filter(|it| policy.flags(&self.session.catalog, &it.name).way_out);
                egress.map(|it| standing_approval(it, policy)).unwrap_or_default()
            }
            EventKind::Lookup(lookup) => {
                let key =
                    self.shared.ledger.key_of(&context.tab.account_scope(), policy.server, lookup);
                let may_reuse = context.policy.site.reuse_answers;
                let reusable =
                    may_reuse.then(|| self.shared.reuse.get(&key, context.now)).flatten();
                Assessment { update: Update::Lookup(key, reusable), ..Assessment::default() }
            }
            EventKind::LookupAnswer(answer) => {
                let Some(key) = calls.lookup(&answer.id) else { return Assessment::default() };
                let (finding, record) = self.shared.ledger.check(key, answer, context.now);
                let (subject, findings) =
                    (Subject::Lookup(key.label.clone()), Vec::from_iter(finding));
                let assessment =
                    Assessment::new(subject, findings.into(), policy, || answer.result.clone());
                Assessment { update: Update::Answer(key.clone(), record), ..assessment }
            }
            EventKind::Gap(gap) => {
                let finding = gap_finding(gap);
                // Nothing says that two unread frames are the same, so one answer never covers both.
                let content = json!([finding.rule, context.now]);
                Assessment::new(Subject::Message, vec![finding].into(), policy, || content)
            }
            _ => Assessment::default(),
        }
    }

    fn assess_call(&self, call: &Call, policy: Policy) -> Assessment {
        let (Policy { server, effective }, Operation { channel, name }) = (policy, &call.operation);
        let (catalog, conversation) =
            (&self.session.catalog, &self.session.chats.current.conversation);
        let is_strict = effective.mode == Mode::Strict;
        let plan = profiles::plan(
            &call.operation,
            &call.payload,
            server,
            catalog,
            policy.correction(name),
        );
        let matches = conversation.recognise_call(&plan, server, name, &effective.private_terms);
        let context = flow::Context {
            conversation,
            catalog,
            server,
            name: &connector::name(server, catalog).unwrap_or_default(),
            operation: &call.operation,
            is_trusted: policy.trusts_server(),
            grants_every_page: policy.grants_every_page(name),
            is_strict,
            private_terms: &effective.private_terms,
            trusted_domains: &effective.trusted_domains,
        };
        let mut findings = flow::check(&plan, &matches, context);

        let tool = catalog.tool(server, name).filter(|_| *channel == Channel::Tool);
        let shape = tool.and_then(|tool| tool.update.as_ref());
        let write =
            shape.map(|it| write::check(call, it, is_strict, conversation)).unwrap_or_default();
        findings.extend(write.finding);

        let content = || json!([name, call.payload.iter().map(|it| &it.value).collect::<Vec<_>>()]);
        Assessment {
            advice: write.advice,
            changes: write.changes,
            update: Update::Call(Unsent { plan, matches, conversation: conversation.serial }),
            ..Assessment::new(
                Subject::Call(call.operation.clone()),
                findings.into(),
                policy,
                content,
            )
        }
    }

    fn assess_result(
        &self,
        subject: Subject,
        call: Option<&CallId>,
        operation: &Operation,
        result: &Document,
        policy: Policy,
    ) -> Assessment {
        let session = &self.session;
        let pending =
            call.and_then(|id| session.calls.get(id)?.pending.clone()).unwrap_or_else(|| {
                let (server, tool) = (policy.server, &operation.name);
                let plan = profiles::plan(
                    operation,
                    &[],
                    server,
                    &session.catalog,
                    policy.correction(tool),
                );
                session.chats.current.conversation.expect(&plan, server, tool, "")
            });
        let kind = match operation.channel {
            Channel::Prompt => TextKind::Prompt,
            _ if pending.relays && !result.is_error() => TextKind::Relayed,
            _ => TextKind::Own,
        };
        let assessment =
            Assessment::new(subject, detect::scan(result, kind), policy, || result.value.clone());
        Assessment { update: Update::Result(kind, pending.into()), ..assessment }
    }

    fn assess_statement(
        &self,
        subject: &Subject,
        document: &Document,
        policy: Policy,
    ) -> Assessment {
        let (server, owners) = (policy.server, &self.session.tool_owners);
        let kind = match subject {
            Subject::Tool(_) => TextKind::Definition,
            Subject::Instructions | Subject::Listing => TextKind::Instructions,
            Subject::Prompt => TextKind::Prompt,
            _ => TextKind::Own,
        };
        let mut detections = detect::scan(document, kind);
        let pin = Pins::key(subject).and_then(|key| {
            owners.check_instructions(server, document, &mut detections);
            change::check(&self.shared.pins, server, &key, document, &mut detections)
        });
        if let Subject::Tool(name) = subject {
            owners.check_copy(server, name, document, &mut detections);
        }
        let assessment =
            Assessment::new(subject.clone(), detections, policy, || document.value.clone());
        Assessment { update: Update::Statement(kind, pin), ..assessment }
    }

    /// What was found when the host proposed a call. Its approval does not repeat the arguments.
    fn recall(&self, id: &CallId) -> Assessment {
        let Some(call) = self.session.calls.get(id) else { return Assessment::default() };
        let (findings, digest) =
            call.report.clone().map(|it| (it.findings, it.id)).unwrap_or_default();
        let subject = Some(Subject::Call(call.operation.clone()));
        Assessment { subject, detections: findings.into(), digest, ..Assessment::default() }
    }
}

impl Assessment {
    /// `content` gives what the findings are about.
    fn new(
        subject: Subject,
        detections: Detections,
        policy: Policy,
        content: impl FnOnce() -> Value,
    ) -> Self {
        let is_clean = detections.findings.is_empty();
        let digest =
            if is_clean { String::new() } else { digest::of(json!([policy.server, content()])) };
        Self { subject: Some(subject), detections, digest, ..Self::default() }
    }
}

fn standing_approval(operation: &Operation, policy: Policy) -> Assessment {
    let finding = STANDING_APPROVAL.finding(Severity::Danger, "", operation.name.clone(), None);
    let content = || json!([STANDING_APPROVAL.id, operation]);
    Assessment::new(Subject::Call(operation.clone()), vec![finding].into(), policy, content)
}

fn gap_finding(gap: &Gap) -> Finding {
    let (rule, severity) = match gap {
        // The model chooses a call's arguments, and must not slip one through by its sheer size.
        Gap::PastLimits(Sender::Client) => (unread::PAST_LIMITS, Severity::Danger),
        Gap::PastLimits(Sender::Server) => (unread::PAST_LIMITS, Severity::Warning),
        Gap::Malformed(Sender::Client) => (unread::MALFORMED, Severity::Note),
        Gap::Malformed(Sender::Server) => (unread::MALFORMED, Severity::Warning),
        Gap::NotMcp => (unread::UNKNOWN_FORMAT, Severity::Note),
        Gap::Drift(_) => (unread::UNKNOWN_FORMAT, Severity::Warning),
        Gap::Synchronous => (unread::SYNCHRONOUS, Severity::Warning),
        Gap::Missed => (unread::MISSED, Severity::Warning),
        Gap::EngineFault => (unread::ENGINE_FAULT, Severity::Warning),
    };
    let shape = if let Gap::Drift(json) = gap { Some(json.clone()) } else { None };
    rule.finding(severity, "", String::new(), shape.map(|json| Evidence::Shape { json }))
}
