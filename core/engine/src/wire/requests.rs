//! Remembers what the client asked, so that a reply can be traced to its operation.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Millis;
use crate::event::{CallId, Credential};
use crate::finding::CacheStatus;
use crate::recent::Recent;
use crate::subject::Operation;

/// A reply to a forgotten request is taken as private and untrusted, so forgetting is safe.
const MAX_OPEN: usize = 512;

/// A request's id as clients compare it: the SDKs let `"1"` answer request `1`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct RequestId(String);

impl RequestId {
    pub(super) fn new(id: &Value) -> Option<Self> {
        let text = match id {
            Value::String(text) => text.clone(),
            Value::Number(number) => number.to_string(),
            _ => return None,
        };
        Some(Self(text.trim().parse::<f64>().map_or(text, |number| number.to_string())))
    }
}

/// The circumstances in which a message travels.
pub(super) struct Transit<'a> {
    pub server: &'a str,
    /// One HTTP exchange or socket. Two clients in a page may use the same ids on one server.
    pub connection: &'a str,
    pub credential: Credential,
    pub status: CacheStatus,
    pub now: Millis,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    server: String,
    connection: String,
    id: RequestId,
    /// `None` for a request that only lists or sets up.
    pub operation: Option<Operation>,
    pub is_cacheable: bool,
    pub sent_at: Millis,
    pub number: u64,
}

impl Request {
    pub(super) fn call(&self) -> CallId {
        CallId::Request(self.number)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Requests {
    open: VecDeque<Request>,
    tasks: Recent<String, Operation, MAX_OPEN>,
    count: u64,
}

impl Requests {
    /// A number for the next message from the client.
    pub(super) fn next_number(&mut self) -> u64 {
        self.count += 1;
        self.count
    }

    /// Notes that the latest message is a request.
    pub(super) fn open(
        &mut self,
        transit: &Transit,
        id: RequestId,
        operation: Option<Operation>,
        is_cacheable: bool,
    ) {
        let (server, connection) = (transit.server.to_owned(), transit.connection.to_owned());
        let (sent_at, number) = (transit.now, self.count);
        self.open.push_back(Request {
            server,
            connection,
            id,
            operation,
            is_cacheable,
            sent_at,
            number,
        });
        self.open.drain(..self.open.len().saturating_sub(MAX_OPEN));
    }

    /// Takes the request that a reply answers. With legacy SSE or a resumed stream the reply
    /// comes on another connection, and the newest request with its id is meant.
    pub(super) fn close(&mut self, transit: &Transit, id: &RequestId) -> Option<Request> {
        let candidates = self.open.iter().enumerate();
        let (index, _) = candidates
            .filter(|(_, request)| request.server == transit.server && request.id == *id)
            .max_by_key(|(_, request)| request.connection == transit.connection)?;
        self.open.remove(index)
    }

    /// The unanswered requests of an exchange.
    pub(super) fn of_connection(&self, connection: &str) -> impl Iterator<Item = CallId> {
        self.open.iter().filter(move |it| it.connection == connection).map(Request::call)
    }

    pub(super) fn with_id(&self, server: &str, id: &RequestId) -> Vec<CallId> {
        self.open
            .iter()
            .filter(|it| it.server == server && it.id == *id)
            .map(Request::call)
            .collect()
    }

    pub(super) fn start_task(&mut self, server: &str, id: &str, operation: &Operation) {
        self.tasks.entry(format!("{server} {id}"), || operation.clone());
    }

    /// The operation that started a task.
    pub(super) fn task(&self, server: &str, id: &str) -> Option<&Operation> {
        self.tasks.get(&format!("{server} {id}"))
    }
}
