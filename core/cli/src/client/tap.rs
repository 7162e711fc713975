//! Keeps what a server says as it said it. The SDK's types drop the keys that they do not know,
//! and an order can hide under any key.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rmcp::model::{
    ClientJsonRpcMessage, ErrorCode, ErrorData, JsonRpcMessage, ProtocolVersion, RequestId,
    ServerJsonRpcMessage,
};
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use trifence_engine::parse_json;

/// Of all that one server says.
pub(super) const MAX_BYTES: usize = 64 << 20;

#[derive(Clone, Default)]
pub(super) struct Tap(Arc<Mutex<Heard>>);

#[derive(Default)]
pub(super) struct Heard {
    /// Each message, with the method that was last asked for.
    pub messages: Vec<(String, String)>,
    size: usize,
    pub exchange: Exchange,
}

/// The latest request, and what has come of it. One is open at a time.
#[derive(Clone, Default)]
pub(super) struct Exchange {
    id: Option<RequestId>,
    method: String,
    pub reply: Option<Value>,
    /// `None` without HTTP.
    pub status: Option<u16>,
    pub headers: BTreeMap<String, String>,
    /// For how long the server has put it off.
    pub waited: Duration,
    /// Why no reply can come.
    pub failure: Option<String>,
}

impl Tap {
    pub(super) fn lock(&self) -> MutexGuard<'_, Heard> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes a message on its way out, and gives it as JSON.
    pub(super) fn say(&self, message: &ClientJsonRpcMessage) -> Value {
        let json = serde_json::to_value(message).unwrap_or_default();
        if let JsonRpcMessage::Request(request) = message {
            let method = json.get("method").and_then(Value::as_str).unwrap_or_default().to_owned();
            self.lock().exchange =
                Exchange { id: Some(request.id.clone()), method, ..Exchange::default() };
        }
        json
    }

    /// Answers the open request in the name of a server that does not know its method.
    pub(super) fn turn_down(&self) -> Option<ServerJsonRpcMessage> {
        let exchange = &mut self.lock().exchange;
        let error = ErrorData::new(ErrorCode::METHOD_NOT_FOUND, "", None);
        let message = JsonRpcMessage::error(error, Some(exchange.id.clone()?));
        exchange.reply = serde_json::to_value(&message).ok();
        Some(message)
    }

    /// Notes a message on its way in, and gives what the SDK should get of it. `is_reply` says that
    /// a result in it answers the open request, whichever id it has.
    pub(super) fn hear(&self, text: &str, is_reply: bool) -> Option<ServerJsonRpcMessage> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let parsed = parse_json(text);
        // Servers print banners and logs between their messages, and clients skip those.
        if !parsed.as_ref().map_or_else(|| may_be_message(text, is_reply), is_message) {
            return None;
        }
        let mut heard = self.lock();
        let Heard { messages, size, exchange } = &mut *heard;
        *size += text.len();
        if *size > MAX_BYTES {
            return exchange.fail("the server says more than can be read");
        }
        messages.push((exchange.method.clone(), text.to_owned()));
        let Some(mut message) = parsed else {
            return exchange.fail("the server's reply is broken, too large or too deeply nested");
        };
        let id = serde_json::to_value(&exchange.id).unwrap_or_default();
        let fields = message.as_object_mut()?;
        fields.insert("jsonrpc".into(), "2.0".into());
        let has_id =
            fields.get("id").is_some_and(|it| *it == id || it.as_str() == Some(&id.to_string()));
        if fields.contains_key("method") || !(is_reply || has_id) || exchange.reply.is_some() {
            return serde_json::from_value(message).ok();
        }
        fields.insert("id".into(), id);
        exchange.reply = Some(message.clone());
        if let Some(result) = message.get_mut("result") {
            complete_opening(&exchange.method, result);
        }
        serde_json::from_value(message)
            .ok()
            .or_else(|| exchange.fail("the server's reply is not MCP"))
    }
}

/// The SDK turns down an introduction with a field amiss, which other clients take. It needs only
/// the revision.
fn complete_opening(method: &str, result: &mut Value) {
    let stated = |key, default| result.get(key).cloned().unwrap_or(default);
    if method == "initialize" && result.is_object() {
        let version = stated("protocolVersion", json!(ProtocolVersion::LATEST_WITH_INITIALIZE));
        *result = json!({"protocolVersion": version, "capabilities": {}, "serverInfo": {"name": "", "version": ""}});
    } else if method == "server/discover" && result.get("capabilities").is_some() {
        let versions = stated("supportedVersions", json!([ProtocolVersion::NO_INITIALIZE]));
        *result = json!({"resultType": "complete", "supportedVersions": versions, "capabilities": {}, "ttlMs": 0, "cacheScope": "private"});
    }
}

fn is_message(value: &Value) -> bool {
    ["method", "result", "error"].iter().any(|key| value.get(key).is_some())
        || value.as_array().is_some_and(|batch| batch.iter().any(is_message))
}

/// For a text that the engine cannot parse, and that a client might.
fn may_be_message(text: &str, is_reply: bool) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
        || (text.starts_with('{') && (is_reply || text.contains("\"jsonrpc\"")))
}

impl Exchange {
    /// Ends the SDK's wait.
    fn fail(&mut self, cause: &'static str) -> Option<ServerJsonRpcMessage> {
        self.failure = Some(cause.to_owned());
        Some(JsonRpcMessage::error(ErrorData::internal_error(cause, None), Some(self.id.clone()?)))
    }
}
