//! The least of a Streamable HTTP client. It talks to one URL, follows no redirect, and only reads.

use std::collections::BTreeMap;
use std::io::Read;
use std::time::Duration;

use base64::prelude::*;
use jiff::Timestamp;
use serde_json::{Value, json};
use trifence_engine::{Observation, SseSplitter, cache_status, parse_json};
use ureq::Agent;

use crate::Result;
use crate::retry::{self, MAX_PAUSE, MAX_RETRIES};

const STATELESS: &str = "2026-07-28";
const WITH_SESSIONS: &str = "2025-11-25";
const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REPLY: u64 = 64 << 20;
const MAX_PAGES: usize = 100;
const UNREADABLE: &str = "the server's reply is broken, too large or too deeply nested";

pub(crate) struct Client {
    agent: Agent,
    url: String,
    token: Option<String>,
    version: String,
    session: Option<String>,
    /// What the server said when it was first asked.
    pub introduction: Value,
}

pub(crate) struct Reply {
    pub status: u16,
    /// A JSON-RPC error, as for a list that the server does not have.
    pub error: Option<Value>,
    pub observation: Observation,
    /// Its `Retry-After` header.
    pub retry_after: Option<String>,
    /// For how long `Cache-Control` lets a cache keep it.
    pub max_age: Option<Duration>,
    /// For how long the server had put the request off.
    pub waited: Duration,
}

impl Reply {
    /// Why the server could answer nobody just now.
    pub(crate) fn outage(&self) -> Option<String> {
        let status = self.status;
        let pause = retry::pause(status, self.retry_after.as_deref(), 0, Timestamp::now());
        match pause {
            Some(pause) if pause > MAX_PAUSE => Some(format!(
                "the server asks for a pause of {} s (HTTP {status}); try again after that",
                pause.as_secs()
            )),
            Some(_) => Some(format!(
                "the server still put it off after {MAX_RETRIES} retries (HTTP {status})"
            )),
            None => (status >= 500 || status == 408)
                .then(|| format!("the server or its gateway failed (HTTP {status})")),
        }
    }
}

impl Client {
    /// `token_env` names the environment variable that holds the token.
    pub(crate) fn connect(url: &str, token_env: Option<&str>) -> Result<Self> {
        let token = token_env.map(|name| {
            let token = std::env::var(name)
                .ok()
                .map(|it| it.trim().trim_start_matches("Bearer ").to_owned());
            token
                .filter(|it| !it.is_empty())
                .ok_or_else(|| format!("the environment variable {name} holds no token"))
        });
        // A proxy from the environment would be a second cache in the test, and would see the tokens.
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .timeout_global(Some(TIMEOUT));
        let (agent, url, version) = (config.build().into(), url.to_owned(), STATELESS.to_owned());
        let mut client = Self {
            agent,
            url,
            token: token.transpose()?,
            version,
            session: None,
            introduction: Value::Null,
        };

        let mut reply = client.request("server/discover", json!({}))?;
        if reply.observation.result.is_none() && ![401, 403, 429].contains(&reply.status) {
            WITH_SESSIONS.clone_into(&mut client.version);
            reply = client.request("initialize", json!({"protocolVersion": WITH_SESSIONS, "capabilities": {}, "clientInfo": client_info()}))?;
        }
        if let Some(cause) = reply.outage() {
            return Err(cause.into());
        }
        client.introduction = reply.observation.result.ok_or_else(|| match reply.status {
            401 | 403 => {
                format!("the server refused the token, or wants one (HTTP {})", reply.status)
            }
            300..=399 => {
                format!("the server redirects (HTTP {}); give its final address", reply.status)
            }
            status => format!("this is no MCP server over Streamable HTTP (HTTP {status})"),
        })?;
        if let Some(version) = client.introduction.get("protocolVersion").and_then(Value::as_str) {
            version.clone_into(&mut client.version);
            client.post(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
        }
        Ok(client)
    }

    /// Every page of a list, each asked for when it is wanted.
    pub(crate) fn pages(&mut self, method: &str) -> impl Iterator<Item = Result<Reply>> {
        let mut next = Some(json!({}));
        (0..=MAX_PAGES).map_while(move |number| {
            let params = next.take()?;
            if number == MAX_PAGES {
                return Some(Err(format!("{method} has more than {MAX_PAGES} pages").into()));
            }
            Some(self.request(method, params).inspect(|page| {
                let cursor = page.observation.result.as_ref().and_then(|it| it.get("nextCursor"));
                next = cursor.filter(|it| it.is_string()).map(|it| json!({"cursor": it}));
            }))
        })
    }

    pub(crate) fn request(&mut self, method: &str, mut params: Value) -> Result<Reply> {
        if let Some(fields) = params.as_object_mut().filter(|_| self.version == STATELESS) {
            let meta = [
                ("protocolVersion", STATELESS.into()),
                ("clientCapabilities", json!({})),
                ("clientInfo", client_info()),
            ];
            fields.insert(
                "_meta".into(),
                meta.into_iter()
                    .map(|(key, value)| (format!("io.modelcontextprotocol/{key}"), value))
                    .collect(),
            );
        }
        // One id for all, so that a cache which keys on the body sees equal requests as equal.
        self.post(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
    }

    /// Asks again for as long as the server says to, within limits.
    fn post(&mut self, message: &Value) -> Result<Reply> {
        let (mut reply, mut waited) = (self.post_once(message)?, Duration::ZERO);
        for retry in 0..MAX_RETRIES {
            let pause =
                retry::pause(reply.status, reply.retry_after.as_deref(), retry, Timestamp::now());
            let Some(pause) = pause.filter(|it| *it <= MAX_PAUSE) else { break };
            eprintln!(
                "The server says to wait (HTTP {}). Asking again in {} s.",
                reply.status,
                pause.as_secs_f64().ceil()
            );
            std::thread::sleep(pause);
            waited += pause;
            reply = self.post_once(message)?;
        }
        Ok(Reply { waited, ..reply })
    }

    fn post_once(&mut self, message: &Value) -> Result<Reply> {
        let text = |path| message.pointer(path).and_then(Value::as_str);
        let name = text("/params/uri").or(text("/params/name")).map(|uri| {
            if uri.bytes().all(|it| it.is_ascii_graphic()) {
                uri.to_owned()
            } else {
                format!("=?base64?{}?=", BASE64_STANDARD.encode(uri))
            }
        });
        let headers = [
            ("content-type", Some("application/json".to_owned())),
            ("accept", Some("application/json, text/event-stream".to_owned())),
            ("authorization", self.token.as_ref().map(|token| format!("Bearer {token}"))),
            ("mcp-protocol-version", Some(self.version.clone())),
            ("mcp-session-id", self.session.clone()),
            ("mcp-method", text("/method").map(str::to_owned)),
            ("mcp-name", name),
        ];
        let present = headers.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let request = present
            .fold(self.agent.post(&self.url), |request, (name, value)| request.header(name, value));
        let response = request.send(message.to_string()).map_err(|error| match error {
            // These quote the address, which may hold a token.
            ureq::Error::BadUri(_) | ureq::Error::Http(_) => {
                "the address or the token is not valid in HTTP".to_owned()
            }
            other => format!("cannot reach the server: {other}"),
        })?;

        let readable = response
            .headers()
            .iter()
            .filter_map(|(name, value)| Some((name.to_string(), value.to_str().ok()?.to_owned())));
        let headers: BTreeMap<_, _> = readable.collect();
        self.session = headers.get("mcp-session-id").cloned().or(self.session.take());
        let status = response.status().as_u16();
        let is_stream = headers.get("content-type").is_some_and(|it| it.contains("event-stream"));
        let reply = read_reply(response.into_body().into_reader(), is_stream, status)?;
        let result = reply.get("result").filter(|_| status == 200).cloned();
        Ok(Reply {
            status,
            error: reply.get("error").cloned(),
            retry_after: headers.get("retry-after").cloned(),
            max_age: headers.get("cache-control").and_then(|it| max_age(it)),
            waited: Duration::ZERO,
            observation: Observation { result, provenance: cache_status(&headers) },
        })
    }
}

fn max_age(cache_control: &str) -> Option<Duration> {
    let directives = cache_control.split(',').filter_map(|it| it.trim().split_once('='));
    let ages = directives
        .filter(|(name, _)| ["max-age", "s-maxage"].iter().any(|it| name.eq_ignore_ascii_case(it)));
    ages.filter_map(|(_, seconds)| seconds.parse().ok()).max().map(Duration::from_secs)
}

fn client_info() -> Value {
    json!({"name": "trifence", "version": env!("CARGO_PKG_VERSION")})
}

/// Null if there is none. A stream is read only as far as the reply, since it may stay open.
fn read_reply(body: impl Read, is_stream: bool, status: u16) -> Result<Value> {
    let parse = |text: &str| {
        let is_json = text.trim_start_matches('\u{feff}').trim_start().starts_with(['{', '[']);
        parse_json(text).or((!is_json || status != 200).then_some(Value::Null)).ok_or(UNREADABLE)
    };
    let mut body = body.take(MAX_REPLY);
    if !is_stream {
        let mut bytes = Vec::new();
        body.read_to_end(&mut bytes)?;
        return Ok(parse(&String::from_utf8_lossy(&bytes))?);
    }
    let (mut splitter, mut chunk) = (SseSplitter::default(), [0; 8192]);
    while let length @ 1.. = body.read(&mut chunk)? {
        for event in splitter.push(chunk.get(..length).unwrap_or_default()) {
            let message = parse(&event.data)?;
            if !message.is_null() && message.get("method").is_none() {
                return Ok(message);
            }
        }
    }
    if body.limit() == 0 { Err(UNREADABLE.into()) } else { Ok(Value::Null) }
}
