//! The one definition of agent traffic. The page's copy is generated from it, so each pattern must
//! mean the same in Rust and in JavaScript.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use serde::Serialize;
use serde_json::Value;

use super::dialect::{Dialect, Route, Sign};
use super::limits::MAX_MESSAGE;
use super::{app, dialects, sse};
use crate::json::text;
use crate::subject::Sender;

/// The methods that only MCP has. JSON-RPC also carries wallets, language servers and inboxes, with
/// their own `initialize`, `tasks/get` and `notifications/list`.
const CLIENT_METHODS: &str = "tools/list|tools/call|resources/list|resources/templates/list|\
    resources/read|resources/subscribe|resources/unsubscribe|prompts/list|prompts/get|\
    completion/complete|subscriptions/listen|server/discover";
const OTHER_METHODS: &str = "sampling/createMessage|elicitation/create|roots/list|\
    notifications/(initialized|cancelled|message|progress|resources/updated|[a-z]+/list_changed)";
/// MCP has these too, and so they are none to know another protocol by.
const SHARED_METHODS: [&str; 3] = ["ping", "logging/", "tasks/"];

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
    /// The engine reads no larger message, so the page need not gather one.
    max_bytes: usize,
}

/// MCP's signature. A method with an escape in it could be any.
pub static MCP: LazyLock<Signature> = LazyLock::new(|| Signature {
    json_rpc: r#""jsonrpc""#,
    method: format!(r#""method"\s*:\s*"(({CLIENT_METHODS}|{OTHER_METHODS})"|[^"]*\\u00)"#)
        .replace('/', r"\\?/"),
    handshake: [r#""method"\s*:\s*"initialize""#, r#""protocolVersion"\s*:\s*"\d{4}-"#],
    headers: ["mcp-protocol-version", "mcp-session-id", "mcp-method"],
    subprotocol: "mcp",
    endpoint_event: sse::ENDPOINT,
    connect_url: "/api/mcp/connect$",
    stream_url: r"/api/mcp/events\?",
    ignored_url: "/api/log$",
    view_handshake: "ui/initialize",
    view_methods: app::METHODS,
    sign_out_url: r"/((log|sign)[-_]?(out|off)|revoke)\b",
    max_bytes: MAX_MESSAGE,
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
                fits(self.connect_url, url) || (is_endpoint && names_method())
            }
    }

    /// Whether a request's address or its headers, named in lower case, show that it goes to MCP.
    pub fn is_endpoint(&self, url: &str, headers: &BTreeMap<String, String>) -> bool {
        fits(self.stream_url, url) || self.headers.iter().any(|name| headers.contains_key(*name))
    }

    /// Who sends a message with this method, where nothing else tells.
    pub fn sender(&self, method: &str) -> Sender {
        let namespace = method.split('/').next();
        let mut requests = CLIENT_METHODS.split('|').chain(["initialize", "tasks"]);
        let is_request = requests.any(|it| it.split('/').next() == namespace);
        if is_request { Sender::Client } else { Sender::Server }
    }

    /// Whether a request belongs to another protocol. The page cannot tell a message's own method
    /// from one that it quotes.
    pub(super) fn is_foreign(&self, message: &Value) -> bool {
        text(message, "/method").is_some_and(|method| match method {
            "initialize" => text(message, "/params/protocolVersion").is_none(),
            _ if CLIENT_METHODS.split('|').any(|it| it == method) => false,
            _ if SHARED_METHODS.iter().any(|it| method.starts_with(it)) => false,
            _ => !fits(&self.method, &format!(r#""method":"{method}""#)),
        })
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

/// The signs of the chat clients that have any.
pub fn signs() -> impl Iterator<Item = Sign> {
    let signed = dialects::ALL.into_iter().filter(|it| it.header.or(it.frame).is_some());
    signed.map(|it| Sign { client: it.route.client, header: it.header, frame: it.frame })
}

/// The route that a response's headers, named in lower case, or one of its frames give away.
pub fn route_for_reply(headers: &BTreeMap<String, String>, frame: &str) -> Option<&'static Route> {
    let shows = |sign: &Sign| {
        sign.header.is_some_and(|it| headers.contains_key(it))
            || sign.frame.is_some_and(|it| fits(it, frame))
    };
    Some(&dialect(signs().find(shows)?.client)?.route)
}

pub(super) fn dialect(client: &str) -> Option<&'static Dialect> {
    dialects::ALL.into_iter().find(|dialect| dialect.route.client == client)
}

fn fits(pattern: &str, text: &str) -> bool {
    static COMPILED: LazyLock<BTreeMap<&str, OnceLock<Option<Regex>>>> = LazyLock::new(|| {
        let own = [MCP.json_rpc, &MCP.method, MCP.connect_url, MCP.stream_url, MCP.ignored_url];
        let routed = routes().flat_map(|route| route.url.iter().chain(route.body)).copied();
        let patterns =
            routed.chain(signs().filter_map(|it| it.frame)).chain(own).chain(MCP.handshake);
        patterns.map(|pattern| (pattern, OnceLock::new())).collect()
    });
    let regex =
        COMPILED.get(pattern).and_then(|it| it.get_or_init(|| Regex::new(pattern).ok()).as_ref());
    regex.is_some_and(|regex| regex.is_match(text))
}
