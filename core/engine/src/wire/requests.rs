//! Remembers what the client asked, so that a reply can be traced to its operation.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::event::{Operation, RequestId, Ticket};

const MAX_OPEN: usize = 512;

/// The path that a message takes.
#[derive(Clone, Copy)]
pub(crate) struct Route<'a> {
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
    pub sent: Sent,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Sent {
    pub ticket: Ticket,
    pub sent_at: Millis,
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
    pub(crate) fn open(
        &mut self,
        route: Route,
        id: RequestId,
        operation: Option<Operation>,
        sent_at: Millis,
    ) -> Sent {
        self.count += 1;
        let sent = Sent { ticket: Ticket(self.count), sent_at };
        let (server, connection) = (route.server.to_owned(), route.connection.to_owned());
        push_bounded(&mut self.open, Request { server, connection, id, operation, sent });
        sent
    }

    /// Takes the request that a reply answers. With legacy SSE or a resumed stream the reply
    /// comes on another connection, and the newest request with its id is meant.
    pub(crate) fn close(&mut self, route: Route, id: &RequestId) -> Option<Request> {
        let candidates = self.open.iter().enumerate();
        let (index, _) = candidates
            .filter(|(_, request)| request.server == route.server && request.id == *id)
            .max_by_key(|(_, request)| request.connection == route.connection)?;
        self.open.remove(index)
    }

    /// The requests of an exchange that are still unanswered.
    pub(crate) fn of_connection(&self, connection: &str) -> Vec<Ticket> {
        self.open.iter().filter(|it| it.connection == connection).map(|it| it.sent.ticket).collect()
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
