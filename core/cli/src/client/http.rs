//! The HTTP under the SDK's Streamable HTTP transport. The SDK's own hides a reply's status, its
//! headers and its text, which are what Trifence judges.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use jiff::Timestamp;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, RETRY_AFTER};
use reqwest::{Certificate, Method, RequestBuilder, Response, StatusCode, redirect};
use rmcp::model::{ClientJsonRpcMessage, ErrorCode, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::streamable_http_client::{
    SseError, StreamableHttpClient, StreamableHttpError, StreamableHttpPostResponse as Posted,
};
use serde_json::Value;
use sse_stream::{Sse, SseStream};
use webpki_root_certs::TLS_SERVER_ROOT_CERTS;

use super::retry::{self, MAX_PAUSE, MAX_RETRIES};
use super::tap::{MAX_BYTES, Tap};
use crate::terminal;

const SESSION: &str = "mcp-session-id";

type Outcome<T> = Result<T, StreamableHttpError<io::Error>>;
type Events = BoxStream<'static, Result<Sse, SseError>>;
type Headers = HashMap<HeaderName, HeaderValue>;

#[derive(Clone)]
pub(super) struct Http {
    client: reqwest::Client,
    pub tap: Tap,
    /// Whether equal requests must have equal bodies, for a cache that keys on those.
    repeats_id: bool,
}

impl Http {
    /// It follows no redirect and uses no proxy: either would see the tokens, and a proxy would be
    /// a second cache in a test.
    pub(super) fn new(headers: HeaderMap, repeats_id: bool, tap: Tap) -> Result<Self, String> {
        let builder = reqwest::Client::builder().no_proxy().redirect(redirect::Policy::none());
        // A bare container has no roots of its own.
        let roots = TLS_SERVER_ROOT_CERTS.iter().filter_map(|it| Certificate::from_der(it).ok());
        let builder = builder.tls_certs_merge(roots);
        let agent = concat!("trifence/", env!("CARGO_PKG_VERSION"));
        let client = builder.user_agent(agent).default_headers(headers).build();
        Ok(Self { client: client.map_err(root_cause)?, tap, repeats_id })
    }

    pub(super) fn request(&self, method: Method, url: &str) -> RequestBuilder {
        let accepted = if method == Method::GET {
            "text/event-stream"
        } else {
            "application/json, text/event-stream"
        };
        self.client.request(method, url).header(ACCEPT, accepted)
    }

    /// Asks again for as long as the server says to, within limits.
    pub(super) async fn post(
        &self,
        request: impl Fn() -> RequestBuilder,
        body: &Value,
    ) -> io::Result<Response> {
        let mut retry = 0;
        loop {
            let request = request().header(CONTENT_TYPE, "application/json").body(body.to_string());
            let response = self.send(request).await?;
            let (status, asked) =
                (response.status().as_u16(), header(&response, RETRY_AFTER.as_str()));
            let pause = retry::pause(status, asked, retry, Timestamp::now());
            let Some(pause) = pause.filter(|it| *it <= MAX_PAUSE && retry < MAX_RETRIES) else {
                return Ok(response);
            };
            let seconds = pause.as_secs_f64().ceil();
            terminal::say(&format!(
                "The server says to wait (HTTP {status}). Asking again in {seconds} s."
            ));
            self.tap.lock().exchange.waited += pause;
            tokio::time::sleep(pause).await;
            retry += 1;
        }
    }

    pub(super) async fn send(&self, request: RequestBuilder) -> io::Result<Response> {
        request.send().await.map_err(|error| {
            let cause = format!("cannot reach the server: {}", root_cause(error));
            self.tap.lock().exchange.failure = Some(cause.clone());
            io::Error::other(cause)
        })
    }

    /// Notes how the open request was answered.
    pub(super) fn note(&self, response: &Response) {
        let headers = response.headers().iter();
        let headers =
            headers.filter_map(|(name, it)| Some((name.to_string(), it.to_str().ok()?.to_owned())));
        let exchange = &mut self.tap.lock().exchange;
        (exchange.status, exchange.headers) = (Some(response.status().as_u16()), headers.collect());
    }

    fn in_session(
        &self,
        method: Method,
        url: &str,
        session: Option<&str>,
        headers: &Headers,
    ) -> RequestBuilder {
        let request = self.request(method, url).headers(headers.clone().into_iter().collect());
        session.into_iter().fold(request, |request, id| request.header(SESSION, id))
    }

    /// Each event, with its message as the SDK should get it.
    fn tapped(&self, response: Response, is_reply: bool) -> Events {
        let tap = self.tap.clone();
        let hear = move |mut event: Sse| {
            // Some legacy servers open their stream whatever the method.
            let is_legacy = event.event.take_if(|it| it == "endpoint").is_some();
            let hear =
                |text: String| if is_legacy { tap.turn_down() } else { tap.hear(&text, is_reply) };
            let message = event.data.take().and_then(hear);
            Sse { data: message.and_then(|it| serde_json::to_string(&it).ok()), ..event }
        };
        events(response).map_ok(hear).boxed()
    }
}

impl StreamableHttpClient for Http {
    type Error = io::Error;

    async fn post_message(
        &self,
        url: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<Posted> {
        let mut body = self.tap.say(&message);
        let is_request = matches!(message, ClientJsonRpcMessage::Request(_));
        // Only within a session must an id be new.
        if self.repeats_id && is_request && session.is_none() {
            body.get_mut("id").into_iter().for_each(|id| *id = 1.into());
            let meta = body.pointer_mut("/params/_meta").and_then(Value::as_object_mut);
            meta.map(|it| it.shift_remove("progressToken"));
        }
        let response = self
            .post(|| self.in_session(Method::POST, &url, session.as_deref(), &headers), &body)
            .await?;
        if !is_request {
            return Ok(Posted::Accepted);
        }
        self.note(&response);
        let (status, new_session) =
            (response.status(), header(&response, SESSION).map(str::to_owned));
        if status.is_success() && is_stream(&response) {
            // A cache gives a reply with the id of whoever asked first.
            return Ok(Posted::Sse(self.tapped(response, self.repeats_id), new_session));
        } else if status == StatusCode::ACCEPTED {
            return Ok(Posted::Accepted);
        }
        let bytes = bounded(response).try_fold(Vec::new(), async |mut all, chunk| {
            all.extend(chunk);
            Ok(all)
        });
        let may_have_expired = status == StatusCode::NOT_FOUND && session.is_some();
        match self.tap.hear(&String::from_utf8_lossy(&bytes.await?), true) {
            Some(reply) if answers(&reply, may_have_expired) => {
                Ok(Posted::Json(reply, new_session))
            }
            _ if may_have_expired => Err(StreamableHttpError::SessionExpired),
            _ => Err(StreamableHttpError::UnexpectedServerResponse(status.to_string().into())),
        }
    }

    async fn get_stream(
        &self,
        url: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<Events> {
        let request = self.in_session(Method::GET, &url, session.as_deref(), &headers);
        let request = last_event.into_iter().fold(request, |it, id| it.header("last-event-id", id));
        let response =
            request.send().await.ok().filter(|it| it.status().is_success() && is_stream(it));
        Ok(self.tapped(response.ok_or(StreamableHttpError::ServerDoesNotSupportSse)?, false))
    }

    async fn delete_session(
        &self,
        url: Arc<str>,
        session: Arc<str>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<()> {
        let request = self.in_session(Method::DELETE, &url, Some(&session), &headers);
        // A server may refuse, and then lets the session run out.
        _ = request.timeout(Duration::from_secs(2)).send().await;
        Ok(())
    }
}

pub(super) fn events(response: Response) -> Events {
    SseStream::from_bytes_stream(bounded(response).map_ok(io::Cursor::new)).boxed()
}

pub(super) fn is_stream(response: &Response) -> bool {
    header(response, CONTENT_TYPE.as_str()).is_some_and(|it| it.contains("event-stream"))
}

/// A 404 in a session ends that, unless it only says that there is no such method.
fn answers(message: &ServerJsonRpcMessage, may_have_expired: bool) -> bool {
    match message {
        JsonRpcMessage::Error(it) => {
            !may_have_expired || it.error.code == ErrorCode::METHOD_NOT_FOUND
        }
        other => matches!(other, JsonRpcMessage::Response(_)),
    }
}

fn bounded(response: Response) -> impl futures::Stream<Item = io::Result<Vec<u8>>> {
    let mut size = 0;
    response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(|error| io::Error::other(root_cause(error)))?;
        size += chunk.len();
        if size > MAX_BYTES {
            Err(io::Error::other("the reply is too large"))
        } else {
            Ok(chunk.to_vec())
        }
    })
}

fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// The outer errors quote the address, which may hold a token.
fn root_cause(error: reqwest::Error) -> String {
    let error: &dyn std::error::Error = &error.without_url();
    std::iter::successors(Some(error), |it| it.source()).last().unwrap_or(error).to_string()
}
