//! A stream that carries the replies to other requests, as a legacy server's and MCP Inspector 2's
//! do. A HAR file has it whole, as an entry before those requests.

use std::collections::{BTreeSet, VecDeque};

use serde_json::Value;
use trifence_engine::{SseEvent, Traffic, parse_json};

pub(super) struct ReplyStream {
    endpoint: String,
    pub traffic: Traffic,
    /// The ids of the requests so far.
    asked: BTreeSet<String>,
    pub unplayed: VecDeque<SseEvent>,
}

impl ReplyStream {
    pub(super) fn new(endpoint: String, traffic: &Traffic, events: Vec<SseEvent>) -> Self {
        Self { endpoint, traffic: traffic.clone(), asked: BTreeSet::new(), unplayed: events.into() }
    }

    /// Whether it answers the requests to an address or a session.
    pub(super) fn serves(&self, to: &str) -> bool {
        to.ends_with(self.endpoint.trim_start_matches('.'))
    }

    /// Gives the events up to the first reply whose request is still to come.
    pub(super) fn answer(&mut self, requests: &[String]) -> Vec<SseEvent> {
        self.asked.extend(requests.iter().cloned());
        let is_due = |it: &&SseEvent| ids(&it.data, false).iter().all(|id| self.asked.contains(id));
        let count = self.unplayed.iter().take_while(is_due).count();
        self.unplayed.drain(..count).collect()
    }
}

/// How the address of a stream's requests ends, or else the session that they name.
pub(super) fn endpoint(url: &str, events: &[SseEvent]) -> Option<String> {
    let named = events.iter().find(|it| it.names_endpoint()).map(|it| it.data.as_str());
    let (_, query) =
        url.split_once("/api/mcp/events?").filter(|_| !events.is_empty()).unwrap_or_default();
    named.or(query.split('&').find_map(|it| it.strip_prefix("sessionId="))).map(str::to_owned)
}

/// The ids of the requests, or else of the replies, in a message or a batch.
pub(super) fn ids(text: &str, of_requests: bool) -> Vec<String> {
    let unwrapped = |message: Value| enveloped(&message).cloned().unwrap_or(message);
    let messages = match parse_json(text).map(unwrapped) {
        Some(Value::Array(batch)) => batch,
        message => Vec::from_iter(message),
    };
    let wanted = messages.iter().filter(|it| it.get("method").is_some() == of_requests);
    wanted.filter_map(|it| Some(it.get("id")?.to_string().trim_matches('"').to_owned())).collect()
}

/// MCP Inspector 2 sends each message in an envelope that names its session.
pub(super) fn session_named_in(sent: &str) -> Option<String> {
    let envelope = parse_json(sent).filter(|it| enveloped(it).is_some())?;
    Some(envelope.get("sessionId")?.as_str()?.to_owned())
}

fn enveloped(envelope: &Value) -> Option<&Value> {
    let fields = envelope.as_object().filter(|it| !it.contains_key("jsonrpc"))?;
    fields.values().find(|it| it.get("jsonrpc").is_some())
}
