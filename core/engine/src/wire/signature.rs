//! The one definition of agent traffic. The page's copy is generated from it, so each pattern must
//! mean the same in Rust and in JavaScript.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::dialect::{Dialect, Route};
use super::{app, dialects, sse};
use crate::subject::Sender;

/// How the methods of a client's requests begin. JSON-RPC also carries wallets and language
/// servers, and other protocols have an `initialize` and `tasks/` too.
const METHODS: &str = "tools/|resources/|prompts/|completion/|subscriptions/|server/discover";

/// How MCP is told from all other traffic without being parsed.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Signature {
    /// Matches every message.
    json_rpc: &'static str,
    /// With one of these methods, a message is MCP wherever it goes.
    method: String,
    /// So is one that all of these match.
    handshake: [&'static str; 2],
    /// With one of these headers, any message is.
    headers: [&'static str; 3],
    /// So is all on a socket with this subprotocol, or on a stream that has this event.
    subprotocol: &'static str,
    endpoint_event: &'static str,
    /// MCP Inspector 2 has its backend carry MCP, and posts copies of it to a log.
    connect_url: &'static str,
    stream_url: &'static str,
    ignored_url: &'static str,
    /// What a connector's view opens with, and what it may then ask of its chat.
    view_handshake: &'static str,
    view_methods: [&'static str; 4],
    /// Matches, in any letter case, the address of a request that signs the user out.
    sign_out_url: &'static str,
}

/// MCP's signature. A method with an escape in it could be any.
pub static MCP: LazyLock<Signature> = LazyLock::new(|| Signature {
    json_rpc: r#""jsonrpc""#,
    method: format!(r#""method"\s*:\s*"({METHODS}|notifications/|[^"]*\\u00)"#)
        .replace('/', r"\\?/"),
    handshake: [r#""method"\s*:\s*"initialize""#, r#""protocolVersion""#],
    headers: ["mcp-protocol-version", "mcp-session-id", "mcp-method"],
    subprotocol: "mcp",
    endpoint_event: sse::ENDPOINT,
    connect_url: "/api/mcp/connect$",
    stream_url: r"/api/mcp/events\?",
    ignored_url: "/api/log$",
    view_handshake: "ui/initialize",
    view_methods: app::METHODS,
    sign_out_url: r"/((log|sign)[-_]?(out|off)|revoke)\b",
});

impl Signature {
    /// Whether an outgoing message is MCP. A client's answers to a server name no method, so
    /// `is_endpoint` says whether its address is known to take MCP.
    pub fn is_message(&self, url: &str, text: &str, is_endpoint: bool) -> bool {
        let names_method =
            || fits(&self.method, text) || self.handshake.iter().all(|it| fits(it, text));
        text.trim_start().starts_with(['{', '['])
            && !fits(self.ignored_url, url)
            && if fits(self.json_rpc, text) {
                is_endpoint || names_method()
            } else {
                fits(self.connect_url, url)
            }
    }

    /// Whether a request's address or its headers, named in lower case, show that it goes to MCP.
    pub fn is_endpoint(&self, url: &str, headers: &BTreeMap<String, String>) -> bool {
        fits(self.stream_url, url) || self.headers.iter().any(|name| headers.contains_key(*name))
    }

    /// Who sends a message with this method, where nothing else tells.
    pub fn sender(&self, method: &str) -> Sender {
        let mut requests = METHODS.split('|').chain(["initialize", "tasks/"]);
        if requests.any(|it| method.starts_with(it)) { Sender::Client } else { Sender::Server }
    }
}

/// The routes of every chat client. The first that fits is meant, so the most particular lead.
pub fn routes() -> impl Iterator<Item = &'static Route> {
    let mut all = dialects::ALL;
    all.sort_by_key(|it| {
        (it.reach.is_none(), it.route.url.is_none(), Reverse(it.route.body.len()))
    });
    all.into_iter().map(|dialect| &dialect.route)
}

/// The route that an exchange fits, as the page would find it.
pub fn route_for(url: &str, body: &str) -> Option<&'static Route> {
    routes().find(|route| {
        route.url.is_none_or(|it| fits(it, url)) && route.body.iter().all(|it| fits(it, body))
    })
}

pub(super) fn dialect(client: &str) -> Option<&'static Dialect> {
    dialects::ALL.into_iter().find(|dialect| dialect.route.client == client)
}

fn fits(pattern: &str, text: &str) -> bool {
    static COMPILED: LazyLock<BTreeMap<&str, Regex>> = LazyLock::new(|| {
        let own = [MCP.json_rpc, &MCP.method, MCP.connect_url, MCP.stream_url, MCP.ignored_url];
        let routed = routes().flat_map(|route| route.url.iter().chain(route.body)).copied();
        let patterns = routed.chain(own).chain(MCP.handshake);
        patterns.filter_map(|pattern| Some((pattern, Regex::new(pattern).ok()?))).collect()
    });
    COMPILED.get(pattern).is_some_and(|regex| regex.is_match(text))
}
