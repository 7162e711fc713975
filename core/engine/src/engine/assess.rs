//! The first step: what is there to say about an event? It changes nothing.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::analysis::Analysis;
use super::enforce::{self, Ruled};
use super::state::{Context, Memory};
use crate::checks::cache::{CacheKey, Record};
use crate::checks::footprint::Footprint;
use crate::checks::pins::{Pin, Pins};
use crate::checks::write::{self, Write};
use crate::checks::{change, flow, self_test};
use crate::detect::{self, Detections, TextKind};
use crate::document::Document;
use crate::event::{Approval, Call, CallId, Event, EventKind, Gap, Reach, ReplyAddress};
use crate::finding::{Evidence, Finding, Severity};
use crate::policy::{Mode, Policy};
use crate::profiles::{self, connector, update};
use crate::rules::choice::STANDING_APPROVAL;
use crate::rules::uninspected as unread;
use crate::session::{Chat, OpenCall, Session, Stage, Unsent};
use crate::subject::{Channel, Operation, Sender, Subject};
use crate::taint::ExpectedResult;

#[derive(Default)]
pub(super) struct Assessment {
    /// `None` where there is nothing to judge.
    pub subject: Option<Subject>,
    pub detections: Detections,
    /// For an approval, the id of the report about its call.
    pub call_report: Option<String>,
    /// For a call, whether the user has removed its tool.
    pub is_removed: bool,
    /// For a call, what each of its acts comes to.
    pub acts: Vec<Footprint>,
    pub write: Write,
    /// For a tool's definition.
    pub analysis: Option<Arc<Analysis>>,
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
    Result(TextKind, Box<ExpectedResult>),
    Lookup(CacheKey),
    Answer(CacheKey, Option<Record>),
}

impl Memory<'_> {
    pub(super) fn assess(&self, event: &Event, context: &Context) -> Assessment {
        let mut assessment = self.assess_content(event, context);
        let findings = &mut assessment.detections.findings;
        findings.extend(enforce::check_traffic(
            event,
            findings,
            context.policy.on(&event.connector),
        ));
        assessment
    }

    fn assess_content(&self, event: &Event, context: &Context) -> Assessment {
        let (policy, ledger) = (context.policy.on(&event.connector), &self.shared.ledger);
        match &event.kind {
            EventKind::Call(call) => self.assess_call(call, policy),
            EventKind::Result { call, operation, document } => {
                let pending =
                    call.as_ref().and_then(|it| self.session.calls.get(it)?.pending.clone());
                let pending = pending.unwrap_or_else(|| self.unseen_call(operation, policy));
                let mut assessment =
                    self.assess_result(Subject::Result(operation.clone()), document, pending);
                assessment.detections.findings.extend(self_test::check_result(document));
                assessment
            }
            EventKind::Remainder(document) => {
                let operation = Operation::unknown();
                let pending = self.unseen_call(&operation, policy);
                self.assess_result(Subject::Result(operation), document, pending)
            }
            EventKind::Statement(Subject::View, document) => {
                let operation = Operation { channel: Channel::Answer, name: "view".to_owned() };
                self.assess_result(Subject::View, document, self.unseen_call(&operation, policy))
            }
            EventKind::Statement(subject, document) => {
                self.assess_statement(subject, document, policy.server)
            }
            EventKind::Approval(call, step) => {
                self.assess_approval(call, step, event.reach, policy).unwrap_or_default()
            }
            EventKind::Lookup(lookup) => {
                let key = ledger.key_of(
                    &context.tab.account_scope(),
                    policy.server,
                    lookup,
                    &self.session.catalog,
                );
                Assessment {
                    update: key.map(Update::Lookup).unwrap_or_default(),
                    ..Assessment::default()
                }
            }
            EventKind::LookupAnswer(answer) => {
                let Some(key) = self.session.calls.lookups.get(&answer.id) else {
                    return Assessment::default();
                };
                let (finding, record) = ledger.check(key, answer, context.now);
                // A tool's result has a step of its own in the log.
                let is_news = !key.is_call || finding.is_some();
                let assessment =
                    is_news.then(|| Assessment::new(Subject::Lookup(key.label.clone()), finding));
                Assessment {
                    update: Update::Answer(key.clone(), record),
                    ..assessment.unwrap_or_default()
                }
            }
            EventKind::ReplyAddress(address) => {
                Assessment::new(Subject::Message, self.check_reply(address, policy))
            }
            EventKind::Gap(gap) => {
                Assessment::new(Subject::Message, [gap_finding(gap, event.reach)])
            }
            _ => Assessment::default(),
        }
    }

    fn assess_call(&self, call: &Call, policy: Policy) -> Assessment {
        let (Policy { server, effective }, Call { operation, payload, .. }) = (policy, call);
        let (catalog, name) = (&self.session.catalog, &operation.name);
        let conversation = &self.session.chats.current.conversation;
        let plan = profiles::plan(operation, payload, server, catalog, policy.correction(name));
        let matches = conversation.recognise_call(&plan, server, name, &effective.private_terms);
        let shown = connector::name(server, catalog).unwrap_or_default();
        let context = flow::Context { name: &shown, ..self.flow_context(operation, policy) };
        let Ruled { acts, allowed, objection } =
            enforce::check_call(call, &plan, &matches, context, policy);
        let findings = flow::check(&plan, &matches, &allowed, context).into_iter().chain(objection);

        let tool = catalog.tool(server, name).filter(|_| operation.channel == Channel::Tool);
        let mut write = self.assess_write(call, policy).unwrap_or_default();
        let findings = findings.chain(write.finding.take());
        let findings = findings.chain(call.arguments().and_then(self_test::check_call));
        let update = Update::Call(Unsent { plan, matches, conversation: conversation.serial });
        let is_removed = tool.is_some() && self.session.definitions.is_withheld(name, policy);
        let subject = Subject::Call(operation.clone());
        Assessment { is_removed, acts, write, update, ..Assessment::new(subject, findings) }
    }

    fn assess_write(&self, call: &Call, policy: Policy) -> Option<Write> {
        let (Policy { server, effective }, Session { catalog, chats, snapshots, .. }) =
            (policy, &*self.session);
        if call.operation.channel != Channel::Tool || !catalog.may_update(server) {
            return None;
        }
        let none = Map::new();
        let arguments = match call.arguments().map(|it| &it.value) {
            None | Some(Value::Null) => &none,
            Some(arguments) => arguments.as_object()?,
        };
        let (conversation, is_strict) =
            (&chats.current.conversation, effective.mode == Mode::Strict);
        let invocations = update::invocations(&call.operation.name, arguments, server, catalog);
        Some(write::check(
            &invocations,
            write::Context { server, conversation, snapshots, is_strict },
        ))
    }

    /// Not every client says when the user turns to another chat, so each of the tab's is asked.
    fn check_reply(&self, address: &ReplyAddress, policy: Policy) -> Option<Finding> {
        let was_withheld = self.shared.pins.withheld.has(policy.server, address);
        let operation = Operation::unknown();
        let context = self.flow_context(&operation, policy);
        self.session.chats.all().rev().find_map(|Chat { conversation, .. }| {
            flow::check_reply(address, was_withheld, flow::Context { conversation, ..context })
        })
    }

    fn flow_context<'a>(
        &'a self,
        operation: &'a Operation,
        policy: Policy<'a>,
    ) -> flow::Context<'a> {
        let Policy { server, effective } = policy;
        flow::Context {
            conversation: &self.session.chats.current.conversation,
            catalog: &self.session.catalog,
            server,
            name: "",
            operation,
            is_trusted: policy.trusts_server(),
            grants_every_page: policy.grants_every_page(&operation.name),
            is_strict: effective.mode == Mode::Strict,
            private_terms: &effective.private_terms,
            trusted_domains: &effective.trusted_domains,
        }
    }

    fn assess_result(
        &self,
        subject: Subject,
        result: &Document,
        pending: ExpectedResult,
    ) -> Assessment {
        let conversation = &self.session.chats.current.conversation;
        let kind = match subject {
            Subject::Result(Operation { channel: Channel::Prompt, .. }) => TextKind::Prompt,
            _ if result.is_error() => TextKind::Own,
            _ => conversation.kind_of(&pending),
        };
        let detections = detect::scan(result, conversation.context_of(&pending, kind));
        let update = Update::Result(kind, pending.into());
        Assessment { detections, update, ..Assessment::new(subject, None) }
    }

    fn assess_statement(&self, subject: &Subject, text: &Document, server: &str) -> Assessment {
        let kind = match subject {
            Subject::Tool(name) => return self.assess_tool(name, text, server),
            Subject::Instructions | Subject::Listing => TextKind::Instructions,
            Subject::Prompt => TextKind::Prompt,
            _ => TextKind::Own,
        };
        let mut detections = detect::scan(text, kind.into());
        let pin = Pins::key(subject).and_then(|key| {
            self.session.tool_owners.check_instructions(server, text, &mut detections);
            let old = self.shared.pins.get(server, &key);
            change::check(old, &change::pin_of(text), server, text, &mut detections)
        });
        let update = Update::Statement(kind, pin);
        Assessment { detections, update, ..Assessment::new(subject.clone(), None) }
    }

    fn assess_tool(&self, name: &str, text: &Document, server: &str) -> Assessment {
        let Session { catalog, tool_owners, .. } = &self.session;
        let subject = Subject::Tool(name.to_owned());
        let analysis = self.shared.analyses.of((server, name), text, catalog);
        let mut detections = analysis.detections.clone();
        tool_owners.check_instructions(server, text, &mut detections);
        let old = Pins::key(&subject).and_then(|key| self.shared.pins.get(server, &key));
        let pin = change::check(old, &analysis.pin, server, text, &mut detections);
        let description = analysis.description.as_ref();
        if let Some(copy) = tool_owners.check_copy(server, name, &text.path, description) {
            detections.keep(copy.severity, || copy);
        }
        let (update, analysis) = (Update::Statement(TextKind::Definition, pin), Some(analysis));
        Assessment { detections, analysis, update, ..Assessment::new(subject, None) }
    }

    /// An approval does not repeat its call's arguments, so what was found in them stands.
    fn assess_approval(
        &self,
        call: &CallId,
        step: &Approval,
        reach: Reach,
        policy: Policy,
    ) -> Option<Assessment> {
        let Some(OpenCall { operation, report, stage, .. }) = self.session.calls.get(call) else {
            let finding = unread::UNSEEN_CALL.finding(Severity::Danger, "", String::new(), None);
            let denial = policy.effective.rulebook.may_deny_unread(None).then(enforce::uncheckable);
            let findings = denial.into_iter().chain([finding]);
            return Some(Assessment::new(Subject::Call(Operation::unknown()), findings));
        };
        let (subject, tool) = (Subject::Call(operation.clone()), &operation.name);
        if let Approval::Standing = step {
            let finding = STANDING_APPROVAL.finding(Severity::Danger, "", tool.clone(), None);
            let (catalog, server) = (&self.session.catalog, policy.server);
            let effect = catalog.capabilities(server, operation).effect;
            let denial = policy
                .effective
                .rulebook
                .may_deny_tool(server, tool, effect)
                .then(enforce::uncheckable);
            let finding = denial.or(policy.flags(catalog, tool).way_out.then_some(finding))?;
            return (reach == Reach::Blocking).then(|| Assessment::new(subject, [finding]));
        }
        // A question is news only in a chat that was reloaded while it was open.
        let is_news = !matches!(step, Approval::Requested(_)) || *stage == Stage::Past;
        let (call_report, findings) = report.clone().map(|it| (it.id, it.findings)).unzip();
        is_news.then(|| Assessment {
            call_report,
            ..Assessment::new(subject, findings.unwrap_or_default())
        })
    }

    /// A result whose call was not seen is judged by its tool alone.
    fn unseen_call(&self, operation: &Operation, policy: Policy) -> ExpectedResult {
        let (server, tool, catalog) = (policy.server, &operation.name, &self.session.catalog);
        let plan = profiles::plan(operation, &[], server, catalog, policy.correction(tool));
        self.session.chats.current.conversation.expect(&plan, server, tool, "")
    }
}

impl Assessment {
    fn new(subject: Subject, findings: impl IntoIterator<Item = Finding>) -> Self {
        let detections = Detections { findings: Vec::from_iter(findings), ..Detections::default() };
        Self { subject: Some(subject), detections, ..Self::default() }
    }
}

fn gap_finding(gap: &Gap, reach: Reach) -> Finding {
    let if_it_may_act = if reach == Reach::Blocking { Severity::Danger } else { Severity::Warning };
    let (rule, severity) = match gap {
        // The model chooses a call's arguments, and must not slip one through by its size or form.
        Gap::PastLimits(Sender::Client) => (unread::PAST_LIMITS, Severity::Danger),
        Gap::PastLimits(Sender::Server) => (unread::PAST_LIMITS, Severity::Warning),
        Gap::Malformed(Sender::Client) => (unread::MALFORMED, Severity::Danger),
        Gap::Malformed(Sender::Server) => (unread::MALFORMED, Severity::Warning),
        Gap::NotMcp => (unread::UNKNOWN_FORMAT, Severity::Note),
        Gap::UnknownFormat(_) => (unread::UNKNOWN_FORMAT, if_it_may_act),
        Gap::FormatChanged(_) => (unread::FORMAT_CHANGED, if_it_may_act),
        Gap::Synchronous => (unread::SYNCHRONOUS, Severity::Warning),
        Gap::Missed => (unread::MISSED, Severity::Warning),
        Gap::EngineFault => (unread::ENGINE_FAULT, Severity::Warning),
        Gap::MemoryLost => (unread::MEMORY_LOST, Severity::Warning),
    };
    let shape = gap.shape().map(|json| Evidence::Shape { json: json.to_owned() });
    rule.finding(severity, "", String::new(), shape)
}
