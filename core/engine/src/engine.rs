//! The one pipeline. The browser, `replay`, `scan` and `probe-cache` all call it.
//!
//! ```text
//! bytes ──> wire ──> assess ──────> decide ────> apply
//!           Event    Assessment     Decision     memory, alerts, log
//!                    (&self)        (pure)       (&mut self)
//! ```

mod analysis;
mod apply;
mod assess;
mod decide;
mod decision;
mod delivery;
mod enforce;
mod record;
mod state;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::Millis;
use crate::audit::Outcome;
use crate::checks::cache::Ledger;
use crate::event::{Event, EventKind, Reach};
use crate::policy::{Action, EffectivePolicy, Managed, Mode, Settings, Topic};
use crate::session::{self, Parts, Session, Stage, TabKey};
use crate::taint::HashKey;
use crate::wire::{Body, Capture, Decoded, Traffic, TrafficKind};
use assess::Update;
use decide::decide;
pub(crate) use decision::Decision;
use delivery::deliver_frame;
use state::{Context, Memory, Shared};

pub(crate) struct Engine {
    key: HashKey,
    is_offline: bool,
    pub settings: Settings,
    pub managed: Managed,
    pub shared: Shared,
    pub sessions: BTreeMap<TabKey, Session>,
}

/// What came of one piece of traffic.
#[derive(Default)]
pub(crate) struct Inspection {
    pub decisions: Vec<Decision>,
    pub body: Body,
    /// When the oldest request that it answers was sent.
    pub requested_at: Option<Millis>,
    pub policy: EffectivePolicy,
}

impl Engine {
    pub(crate) fn new(key: HashKey) -> Self {
        let (pins, reuse, analyses) = Default::default();
        let shared = Shared { pins, ledger: Ledger::new(key), reuse, analyses };
        let (settings, managed, sessions) = Default::default();
        Self { key, is_offline: false, settings, managed, shared, sessions }
    }

    /// For traffic that has already happened, so that nothing in it can be stopped.
    pub(crate) fn offline(settings: Settings, managed: Managed) -> Self {
        Self { is_offline: true, settings, managed, ..Self::new(HashKey::default()) }
    }

    /// Decodes a piece of traffic, and takes each of its events through the three steps. What waits
    /// for its verdict enters memory with [`Self::deliver`].
    pub(crate) fn inspect(&mut self, tab: &TabKey, capture: Capture) -> Inspection {
        let context = self.context(tab, capture.now);
        if context.policy.is_off() {
            return Inspection::default();
        }
        let session = self.session(tab);
        let Decoded { events, mut body, requested_at } = session.decoder.decode(capture, &tab.site);
        session.needs_saving |= !events.is_empty() || capture.traffic.client.is_none();
        let mut decisions = self.run(events, &context);

        if capture.traffic.waits {
            let definitions = &self.session(tab).definitions;
            body.withdraw_tools(&|name, about| {
                definitions.is_withdrawn(name, about, &context.policy)
            });
        }
        let may_reuse = context.policy.site.reuse_answers
            && context.policy.mode != Mode::Off
            && !capture.is_reused;
        let reused = may_reuse.then(|| self.reuse(&decisions, capture.now)).flatten();
        if let Some((reply, answered)) = reused.and_then(|result| body.answered(&result)) {
            let traffic = &Traffic { form: TrafficKind::Received, ..capture.traffic.clone() };
            let reply = Capture { traffic, text: Some(&reply), is_reused: true, ..capture };
            decisions.extend(self.inspect(tab, reply).decisions);
            body = answered;
        }
        Inspection { decisions, body, requested_at, policy: context.policy }
    }

    /// Like [`Self::inspect`], for events that come from no traffic.
    pub(crate) fn process(&mut self, tab: &TabKey, events: Vec<Event>, now: Millis) -> Inspection {
        let context = self.context(tab, now);
        if context.policy.is_off() {
            return Inspection::default();
        }
        let decisions = self.run(events, &context);
        Inspection { decisions, body: Body::Opaque, requested_at: None, policy: context.policy }
    }

    /// Gives its final outcome to a decision that has waited for the user.
    pub(crate) fn settle(&mut self, tab: &TabKey, decision: &mut Decision, outcome: Outcome) {
        record::settle(self.session(tab), decision, outcome);
    }

    /// Takes in what a piece of traffic brings, now that nothing in it waits any longer.
    pub(crate) fn deliver(&mut self, tab: &TabKey, decisions: &[Decision]) {
        let mut listed = decisions.iter().filter_map(Decision::listed).peekable();
        let policy = listed.peek().map(|_| self.policy(tab)).unwrap_or_default();
        let Some(session) = self.sessions.get_mut(tab) else { return };
        deliver_frame(session, decisions);
        let has_listed = listed.peek().is_some();
        for (server, subject, is_withheld) in listed {
            session.definitions.note_listed(subject, is_withheld, policy.on(server));
        }
        session.needs_redraw |= has_listed;
    }

    /// A tab's state as it will be if the engine is lost, and the page gives `held` its defaults.
    /// What is held is not in memory yet, so the parts of such a tab all count as changed.
    pub(crate) fn save(
        &self,
        tab: &TabKey,
        held: &[&[Decision]],
        only_changed: bool,
    ) -> Option<Parts> {
        let session = self.sessions.get(tab).filter(|it| it.is_live())?;
        let mut texts = held
            .iter()
            .filter(|frame| frame.iter().all(|it| it.event.kind.call().is_none()))
            .peekable();
        if texts.peek().is_none() {
            return Some(session.parts(only_changed));
        }
        let mut copy = Session::open(&session::joined(&session.parts(false))).ok()?;
        texts.for_each(|frame| deliver_frame(&mut copy, frame));
        Some(copy.parts(false))
    }

    pub(crate) fn session(&mut self, tab: &TabKey) -> &mut Session {
        self.sessions.entry(tab.clone()).or_insert_with(|| Session::new(self.key))
    }

    pub(crate) fn policy(&self, tab: &TabKey) -> EffectivePolicy {
        let mut policy = EffectivePolicy::new(&self.settings, &self.managed, &tab.site);
        let is_paused = self.sessions.get(tab).is_some_and(|session| session.is_paused);
        policy.paused = is_paused && !policy.locked.contains(&Topic::SiteRules);
        policy
    }

    /// Keeps a clean cacheable answer, or returns the one that makes sending a request needless.
    fn reuse(&mut self, decisions: &[Decision], now: Millis) -> Option<Value> {
        if decisions.iter().any(|it| it.action > Action::Pass) {
            return None;
        }
        decisions.iter().find_map(|it| match (&it.event.kind, &it.assessment.update) {
            (_, Update::Lookup(key)) => self.shared.reuse.get(key, now),
            (EventKind::LookupAnswer(answer), Update::Answer(key, _)) if it.report.is_none() => {
                self.shared.reuse.keep(key, &answer.result, now);
                None
            }
            _ => None,
        })
    }

    fn context<'a>(&self, tab: &'a TabKey, now: Millis) -> Context<'a> {
        Context { tab, policy: self.policy(tab), now, is_offline: self.is_offline }
    }

    fn run(&mut self, events: Vec<Event>, context: &Context) -> Vec<Decision> {
        let tab = context.tab;
        let mut session = self.sessions.remove(tab).unwrap_or_else(|| Session::new(self.key));
        let mut decisions = Vec::new();
        let mut queue: Vec<_> = events.into_iter().rev().collect();
        while let Some(mut event) = queue.pop() {
            if self.is_offline {
                event.reach = event.reach.min(Reach::Approvals);
            }
            event.connector = self.settings.stored_name(event.connector);
            if let EventKind::Chat(chat) = event.kind {
                let beside = self.sessions.iter().filter(|(other, _)| other.shares_site(tab));
                let others: Vec<_> = beside.map(|(_, other)| &other.chats).collect();
                queue.extend(session.chats.turn_to(chat, &others).into_iter().rev());
            } else if let Some(event) = session.admit(event, &tab.site) {
                let mut memory = Memory { session: &mut session, shared: &mut self.shared };
                decisions.push(judge(event, &mut memory, context));
            }
        }
        self.sessions.insert(tab.clone(), session);
        decisions
    }
}

fn judge(event: Event, memory: &mut Memory, context: &Context) -> Decision {
    // A held call whose reply follows, in a recording or a hosted chat, was sent.
    if let EventKind::Result { call: Some(call), .. } | EventKind::Failure(call) = &event.kind
        && memory.session.calls.get(call).is_some_and(|it| it.stage != Stage::Decided)
    {
        memory.session.send(call);
    }
    let assessment = memory.assess(&event, context);
    let Session { chats, alerts, .. } = &memory.session;
    let mut decision = decide(event, assessment, &chats.current, alerts, context);
    memory.apply(&mut decision, context);
    decision
}
