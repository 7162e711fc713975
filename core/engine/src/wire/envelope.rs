//! MCP Inspector 2, whose page has its backend carry MCP: each message goes up in an envelope
//! that names a session, and every reply comes down one event stream.

use serde_json::json;
use serde_json::value::RawValue;
use url::Url;

use crate::json::{parse, repair};

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Fields<'a> {
    session_id: Option<String>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    #[serde(borrow)]
    data: Option<&'a RawValue>,
    r#type: Option<String>,
    #[serde(borrow)]
    config: Option<&'a RawValue>,
}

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
    let fields = serde_json::from_str::<Fields>(&text).ok()?;
    Some(match (route, fields) {
        ("connect", Fields { config: Some(config), .. }) => {
            let config = parse(config.get().as_bytes())?;
            Opened::Connect(config.get("url").or(config.get("command"))?.as_str()?.to_owned())
        }
        ("connect", Fields { session_id: Some(session), .. }) => Opened::Session(session),
        ("send", Fields { session_id: Some(session), message: Some(message), .. }) => {
            Opened::Message { session, text: message.get().to_owned() }
        }
        ("events", Fields { r#type: Some(kind), data: Some(message), .. }) if kind == "message" => {
            let session = Url::parse(url)
                .ok()?
                .query_pairs()
                .find(|(key, _)| key == "sessionId")?
                .1
                .into_owned();
            Opened::Message { session, text: message.get().to_owned() }
        }
        ("connect" | "send" | "events", _) => Opened::Other,
        _ => return None,
    })
}

/// A server's message as the event stream carries it.
pub(crate) fn inbound(message: &str) -> String {
    format!(r#"{{"type":"message","data":{message}}}"#)
}

/// The backend's way of saying that a message was not sent.
pub(crate) fn refusal(reason: &str) -> String {
    json!({"ok": false, "kind": "transport_error", "error": reason}).to_string()
}
