//! A tab's latest calls, from when they are made until their results have come.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::audit::Report;
use crate::checks::cache::CacheKey;
use crate::event::{Call, CallId, Reach};
use crate::profiles::Plan;
use crate::subject::Operation;
use crate::taint::{HashKey, Match, Pending};

/// A result whose call is forgotten is judged by its tool alone.
const MAX_CALLS: usize = 256;
const MAX_IDS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stage {
    /// It was first seen in a chat's history.
    Past,
    /// The host may ask about it, or just run it.
    Proposed,
    /// It has met its verdict where it could be stopped.
    Decided,
    /// The host announced it, and the page then made it under another id.
    Copy,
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
    /// Fingerprints of its id, and of the ids of the host's questions about it.
    ids: Vec<u64>,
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
    pub pending: Option<Pending>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Calls {
    key: HashKey,
    /// The newest first.
    calls: VecDeque<OpenCall>,
    lookups: VecDeque<(u64, CacheKey)>,
}

impl Calls {
    pub(super) fn new(key: HashKey) -> Self {
        Self { key, calls: VecDeque::new(), lookups: VecDeque::new() }
    }

    pub(crate) fn get(&self, id: &CallId) -> Option<&OpenCall> {
        let id = self.fingerprint(id);
        self.calls.iter().find(|call| call.ids.contains(&id))
    }

    pub(crate) fn get_mut(&mut self, id: &CallId) -> Option<&mut OpenCall> {
        let id = self.fingerprint(id);
        self.calls.iter_mut().find(|call| call.ids.contains(&id))
    }

    pub(super) fn latest(&self) -> Option<&OpenCall> {
        self.calls.front()
    }

    /// Adds a call, in place of an earlier version of it.
    pub(crate) fn open(
        &mut self,
        call: &Call,
        connector: &str,
        reach: Reach,
    ) -> Option<&mut OpenCall> {
        let stage = match reach {
            Reach::History => Stage::Past,
            Reach::Warnings | Reach::Approvals => Stage::Proposed,
            Reach::Blocking => Stage::Decided,
        };
        let copies = self.calls.iter_mut().filter(|it| {
            stage == Stage::Decided && it.stage == Stage::Proposed && it.operation == call.operation
        });
        copies.for_each(|copy| copy.stage = Stage::Copy);

        let id = self.fingerprint(&call.id);
        let earlier = self.calls.iter().position(|it| it.ids.contains(&id));
        let earlier = earlier.and_then(|index| self.calls.remove(index));
        let (ids, step) = earlier.map_or((vec![id], String::new()), |it| (it.ids, it.step));
        let (connector, operation) = (connector.to_owned(), call.operation.clone());
        self.calls.truncate(MAX_CALLS - 1);
        self.calls.push_front(OpenCall {
            ids,
            connector,
            operation,
            stage,
            report: None,
            step,
            unsent: None,
            pending: None,
        });
        self.calls.front_mut()
    }

    /// Lets a call go by the id of the host's question about it.
    pub(crate) fn alias(&mut self, id: &CallId, question: &CallId) {
        let question = self.fingerprint(question);
        let call =
            self.get_mut(id).filter(|it| !it.ids.contains(&question) && it.ids.len() < MAX_IDS);
        call.into_iter().for_each(|call| call.ids.push(question));
    }

    /// Makes sure that a call which was stopped never enters memory, whatever follows it.
    pub(crate) fn stop(&mut self, id: &CallId) {
        let Some(stopped) = self.get_mut(id) else { return };
        stopped.unsent = None;
        let operation = stopped.operation.clone();
        let copies =
            self.calls.iter_mut().filter(|it| it.stage == Stage::Copy && it.operation == operation);
        copies.for_each(|copy| copy.unsent = None);
    }

    pub(crate) fn add_lookup(&mut self, id: &CallId, key: CacheKey) {
        self.lookups.push_front((self.fingerprint(id), key));
        self.lookups.truncate(MAX_CALLS);
    }

    pub(crate) fn lookup(&self, id: &CallId) -> Option<&CacheKey> {
        let id = self.fingerprint(id);
        self.lookups.iter().find(|(known, _)| *known == id).map(|(_, key)| key)
    }

    fn fingerprint(&self, id: &CallId) -> u64 {
        match id {
            CallId::Request(number) => *number,
            CallId::Hosted(id) => self.key.hash(id),
        }
    }
}
