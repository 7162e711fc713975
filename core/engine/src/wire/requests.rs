//! Remembers what the client asked, so that a reply can be traced to its operation.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Millis;
use crate::event::CallId;
use crate::subject::Operation;

const MAX_OPEN: usize = 512;

/// A request's id as clients compare it: the SDKs let `"1"` answer request `1`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RequestId(String);

impl RequestId {
    pub(crate) fn new(id: &Value) -> Option<Self> {
        let text = match id {
            Value::String(text) => text.clone(),
            Value::Number(number) => number.to_string(),
            _ => return None,
        };
        Some(Self(text.trim().parse::<f64>().map_or(text, |number| number.to_string())))
    }
}

/// The path that a message takes.
#[derive(Clone, Copy)]
pub(crate) struct Path<'a> {
    pub server: &'a str,
    /// One HTTP exchange or socket. Two clients in a page may use the same ids on one server.
    pub connection: &'a str,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    server: String,
    connection: String,
    id: RequestId,
    /// `None` for a request that only lists or sets up.
    pub operation: Option<Operation>,
    pub is_cacheable: bool,
    pub sent_at: Millis,
    number: u64,
}

impl Request {
    pub(crate) fn call(&self) -> CallId {
        CallId::Request(self.number)
    }
}

#[derive(Serialize, Deserialize)]
struct Task {
    server: String,
    id: String,
    operation: Operation,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Requests {
    open: VecDeque<Request>,
    tasks: VecDeque<Task>,
    count: u64,
}

impl Requests {
    /// An id for the next message from the client.
    pub(crate) fn next_call(&mut self) -> CallId {
        self.count += 1;
        CallId::Request(self.count)
    }

    /// Notes that the latest message is a request.
    pub(crate) fn open(
        &mut self,
        path: Path,
        id: RequestId,
        operation: Option<Operation>,
        is_cacheable: bool,
        sent_at: Millis,
    ) {
        let (server, connection, number) =
            (path.server.to_owned(), path.connection.to_owned(), self.count);
        push_bounded(
            &mut self.open,
            Request { server, connection, id, operation, is_cacheable, sent_at, number },
        );
    }

    /// Takes the request that a reply answers. With legacy SSE or a resumed stream the reply
    /// comes on another connection, and the newest request with its id is meant.
    pub(crate) fn close(&mut self, path: Path, id: &RequestId) -> Option<Request> {
        let candidates = self.open.iter().enumerate();
        let (index, _) = candidates
            .filter(|(_, request)| request.server == path.server && request.id == *id)
            .max_by_key(|(_, request)| request.connection == path.connection)?;
        self.open.remove(index)
    }

    /// The unanswered requests of an exchange.
    pub(crate) fn of_connection(&self, connection: &str) -> impl Iterator<Item = CallId> {
        self.open.iter().filter(move |it| it.connection == connection).map(Request::call)
    }

    pub(crate) fn with_id(
        &self,
        server: &str,
        id: Option<&RequestId>,
    ) -> impl Iterator<Item = CallId> {
        self.open
            .iter()
            .filter(move |it| it.server == server && Some(&it.id) == id)
            .map(Request::call)
    }

    pub(crate) fn start_task(&mut self, server: &str, id: &str, operation: &Operation) {
        if self.task(server, id).is_none() {
            let (server, id) = (server.to_owned(), id.to_owned());
            push_bounded(&mut self.tasks, Task { server, id, operation: operation.clone() });
        }
    }

    /// The operation that started a task.
    pub(crate) fn task(&self, server: &str, id: &str) -> Option<&Operation> {
        let task = self.tasks.iter().find(|task| task.server == server && task.id == id)?;
        Some(&task.operation)
    }
}

/// A reply to a forgotten request is taken as private and untrusted, so forgetting is safe.
fn push_bounded<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == MAX_OPEN {
        queue.pop_front();
    }
    queue.push_back(item);
}
