//! MCP Inspector 2, whose page has its backend carry MCP: each message goes up in an envelope
//! that names a session, and every reply comes down one event stream.

use std::collections::BTreeMap;

use serde_json::json;
use serde_json::value::RawValue;
use url::Url;

use crate::json::{parse, repair};

pub(crate) enum Opened {
    /// The page asks for a connection to this server.
    Connect(String),
    /// The backend names the session of the connection that was asked for.
    Session(String),
    Message {
        session: String,
        text: String,
    },
    /// An acknowledgement, or a copy of a message for the client's own log.
    Other,
}

/// `None` unless this is the Inspector's traffic.
pub(crate) fn open(url: &str, text: &str) -> Option<Opened> {
    let route = url.split_once("/api/mcp/")?.1.split('?').next()?;
    let text = repair(text);
    let fields = serde_json::from_str::<BTreeMap<String, &RawValue>>(&text).ok()?;
    let field = |name: &str| parse(fields.get(name)?.get().as_bytes());
    let session = || Some(field("sessionId")?.as_str()?.to_owned());
    // A message is known by its own mark, in case its field or its event gets another name.
    let named = if route == "send" {
        fields.get("message")
    } else {
        fields.get("data").filter(|_| field("type").is_some_and(|it| it == "message"))
    };
    let message = named.or_else(|| fields.values().find(|it| is_json_rpc(it)));
    Some(match (route, message.map(|it| it.get().to_owned())) {
        ("connect", _) if fields.contains_key("config") => {
            let config = field("config")?;
            Opened::Connect(config.get("url").or(config.get("command"))?.as_str()?.to_owned())
        }
        ("connect", _) => session().map_or(Opened::Other, Opened::Session),
        ("send", Some(text)) => Opened::Message { session: session().unwrap_or_default(), text },
        ("events", Some(text)) => {
            let url = Url::parse(url).ok()?;
            let (_, session) = url.query_pairs().find(|(key, _)| key == "sessionId")?;
            Opened::Message { session: session.into_owned(), text }
        }
        ("send" | "events", None) => Opened::Other,
        _ => return None,
    })
}

fn is_json_rpc(value: &RawValue) -> bool {
    let fields = serde_json::from_str::<BTreeMap<String, &RawValue>>(value.get());
    fields.is_ok_and(|it| it.contains_key("jsonrpc"))
}

/// A server's message as the event stream carries it.
pub(crate) fn inbound(message: &str) -> String {
    format!(r#"{{"type":"message","data":{message}}}"#)
}

/// The backend's way of saying that a message was not sent.
pub(crate) fn refusal(reason: &str) -> String {
    json!({"ok": false, "kind": "transport_error", "error": reason}).to_string()
}
