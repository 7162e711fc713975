//! A tab's latest calls, from when they are made until their results have come.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::audit::Report;
use crate::checks::cache::CacheKey;
use crate::checks::write::Outlook;
use crate::event::{Approval, CallId};
use crate::profiles::Plan;
use crate::recent::Recent;
use crate::subject::Operation;
use crate::taint::{ExpectedResult, Match};

/// A result whose call is forgotten is judged by its tool alone.
const MAX_CALLS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Stage {
    /// It was first seen in a chat's history.
    Past,
    /// The host may ask about it, or just run it.
    Proposed,
    /// It has met its verdict where it could be stopped.
    Decided,
    /// The host announced it, and the page then made it under another id.
    Duplicate,
}

/// What a call will leave in its chat's memory if it is sent.
pub(crate) struct Unsent {
    pub plan: Plan,
    /// The private data in each argument.
    pub matches: Vec<Vec<Match>>,
    /// The serial of its conversation.
    pub conversation: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct OpenCall {
    pub id: CallId,
    pub connector: String,
    pub operation: Operation,
    pub stage: Stage,
    /// What speaks against it, for as long as the host may still ask.
    pub report: Option<Report>,
    /// The id of its step in the log.
    pub step: String,
    /// It holds the arguments as they are, secrets included, and is never saved.
    #[serde(skip)]
    pub unsent: Option<Unsent>,
    /// Once it is sent, what that says about its result.
    pub pending: Option<ExpectedResult>,
    /// What its result will show of records. The first result takes it.
    pub outlook: Option<Outlook>,
    /// From then on, a host may give its id to another call.
    pub has_result: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Calls {
    /// The newest first.
    open: VecDeque<OpenCall>,
    /// By a host's other id for it, or that of a question about it, each call.
    aliases: Recent<String, CallId, MAX_CALLS>,
    pub lookups: Recent<u64, CacheKey, MAX_CALLS>,
}

impl Calls {
    pub(crate) fn get(&self, id: &CallId) -> Option<&OpenCall> {
        self.open.get(self.position(id)?)
    }

    pub(super) fn get_mut(&mut self, id: &CallId) -> Option<&mut OpenCall> {
        self.open.get_mut(self.position(id)?)
    }

    pub(super) fn latest(&self) -> Option<&OpenCall> {
        self.open.front()
    }

    /// Adds a call, in place of an earlier version of it.
    pub(crate) fn open(&mut self, call: OpenCall) {
        let is_copy =
            |it: &&mut OpenCall| it.stage == Stage::Proposed && it.operation == call.operation;
        let copies = self.open.iter_mut().filter(|it| call.stage == Stage::Decided && is_copy(it));
        copies.for_each(|copy| copy.stage = Stage::Duplicate);
        self.open.retain(|it| it.id != call.id);
        self.open.push_front(call);
        self.open.truncate(MAX_CALLS);
    }

    pub(crate) fn advance(&mut self, id: &CallId, step: &Approval) {
        let Some(call) = self.position(id).and_then(|at| self.open.get_mut(at)) else { return };
        let Approval::Requested(question) = step else {
            call.stage = Stage::Decided;
            return;
        };
        call.stage = call.stage.max(Stage::Proposed);
        self.aliases.insert(question.clone(), call.id.clone());
    }

    pub(super) fn alias(&mut self, call: CallId, id: String) {
        self.aliases.insert(id, call);
    }

    pub(crate) fn note_result(&mut self, id: &CallId) {
        self.get_mut(id).into_iter().for_each(|call| call.has_result = true);
    }

    pub(crate) fn take_outlook(&mut self, id: &CallId) -> Option<Outlook> {
        self.get_mut(id)?.outlook.take()
    }

    /// Makes sure that a call which was stopped never enters memory, whatever follows it.
    pub(crate) fn stop(&mut self, id: &CallId) {
        let Some((id, operation)) = self.get(id).map(|it| (it.id.clone(), it.operation.clone()))
        else {
            return;
        };
        let is_same = |it: &OpenCall| {
            it.id == id || (it.stage == Stage::Duplicate && it.operation == operation)
        };
        self.open
            .iter_mut()
            .filter(|it| is_same(it))
            .for_each(|it| (it.unsent, it.outlook) = (None, None));
    }

    fn position(&self, id: &CallId) -> Option<usize> {
        let asked = if let CallId::Hosted(id) = id { self.aliases.get(id) } else { None };
        self.open.iter().position(|call| call.id == *id || Some(&call.id) == asked)
    }
}
