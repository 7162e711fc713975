//! Finds the transport and the revision that a server speaks, and keeps the session with it.

use std::pin::pin;
use std::time::Duration;

use reqwest::header::AUTHORIZATION;
use rmcp::model::{ClientConfig, ClientRequest, Implementation, ProtocolVersion};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, RunningService, serve_client_with_lifecycle,
};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{IntoTransport, StreamableHttpClientTransport};
use rmcp::{RoleClient, ServiceError};
use serde_json::Value;

use super::endpoint::{Endpoint, Remote};
use super::http::Http;
use super::reply::{METHOD_NOT_FOUND, Reply};
use super::stdio::{self, Process};
use super::tap::{Exchange, Tap};
use super::{legacy, oauth};

/// A server that answers with one of these speaks the stateless revision, and dislikes the request.
const STATELESS_ERRORS: [i64; 2] = [-32020, -32021];
const CLOSING_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Opening {
    /// The stateless revision.
    Discover,
    /// Those before it.
    Initialize,
    /// The same, over the transport of the first.
    Legacy,
}

pub(super) struct Connection {
    pub endpoint: Endpoint,
    pub tap: Tap,
    timeout: Duration,
    service: Option<RunningService<RoleClient, ClientConfig>>,
    process: Option<Process>,
}

impl Connection {
    pub(super) fn new(endpoint: Endpoint, timeout: Duration) -> Self {
        Self { endpoint, tap: Tap::default(), timeout, service: None, process: None }
    }

    /// Gives what the server first says.
    pub(super) async fn open(&mut self) -> Result<Value, String> {
        let outcome = self.negotiate().await;
        if self.sign_in_if_asked().await? { self.negotiate().await } else { outcome }
    }

    /// Some servers let anybody connect, and want a token only for their lists.
    pub(super) async fn ask(&mut self, request: ClientRequest) -> Result<Reply, String> {
        let outcome = self.ask_once(request.clone()).await;
        if !self.sign_in_if_asked().await? {
            return outcome;
        }
        self.negotiate().await?;
        self.ask_once(request).await
    }

    /// Says whether there is now a token that the last request lacked.
    async fn sign_in_if_asked(&mut self) -> Result<bool, String> {
        let Exchange { status, headers, .. } = self.exchange();
        let Endpoint::Remote(remote) = &mut self.endpoint else { return Ok(false) };
        if status != Some(401) || remote.headers.contains_key(AUTHORIZATION) {
            return Ok(false);
        }
        let registration = remote.sign_in.take();
        let registration = registration.ok_or(
            "the server wants a token (HTTP 401); give one with --header, or add --sign-in",
        )?;
        let token =
            oauth::sign_in(&remote.url, headers.get("www-authenticate").cloned(), &registration)
                .await;
        remote.set_token(&token.map_err(|cause| format!("signing in failed: {cause}"))?)?;
        Ok(true)
    }

    async fn ask_once(&self, request: ClientRequest) -> Result<Reply, String> {
        let service = self.service.as_ref().ok_or("there is no connection")?;
        self.tap.lock().exchange = Exchange::default();
        let outcome = self.patiently(service.send_request(request)).await;
        let exchange = self.exchange();
        let is_answered = exchange.reply.is_some() || exchange.status.is_some_and(|it| it >= 300);
        match (outcome, &exchange.failure) {
            _ if is_answered => Ok(Reply::of(&exchange)),
            (_, Some(cause)) => Err(cause.clone()),
            (Some(Err(ServiceError::TransportSend(_))), _) if exchange.status.is_some() => {
                Ok(Reply::of(&exchange))
            }
            (outcome, _) => Err(self.silence(outcome.is_none()).await),
        }
    }

    pub(super) async fn close(&mut self) {
        if let Some(mut service) = self.service.take() {
            _ = service.close_with_timeout(CLOSING_TIME).await;
        }
        self.process = None;
    }

    /// Tries each opening for as long as the server's answer only says that it knows another.
    async fn negotiate(&mut self) -> Result<Value, String> {
        // Many a command stops at a request that it does not know.
        let openings: &[_] = match self.endpoint {
            Endpoint::Remote(_) => &[Opening::Discover, Opening::Initialize, Opening::Legacy],
            Endpoint::Local(_) => &[Opening::Initialize, Opening::Discover],
        };
        let mut cause = String::new();
        for (index, opening) in openings.iter().enumerate() {
            self.close().await;
            self.tap.lock().exchange = Exchange::default();
            let outcome = self.start(*opening).await?;
            let exchange = self.exchange();
            let reply = Reply::of(&exchange);
            let is_last_resort = index + 1 == openings.len();
            let is_refused = matches!(reply.status, 401 | 403);
            match outcome {
                Some(Ok(service)) => {
                    self.service = Some(service);
                    return Ok(reply.observation.result.unwrap_or_default());
                }
                _ if is_last_resort && !is_refused => break,
                _ if exchange.failure.is_some() && reply.status == 200 => {
                    return Err(exchange.failure.unwrap_or_default());
                }
                Some(Err(error)) if reply.observation.result.is_some() => cause = unusable(&error),
                outcome
                    if exchange.reply.is_none()
                        && exchange.status.is_none_or(|it| it < 300 && outcome.is_none()) =>
                {
                    return Err(self.silence(outcome.is_none()).await);
                }
                _ if knows_another(&reply) => cause = reply.failure(),
                _ => return Err(reply.failure()),
            }
        }
        Err(cause)
    }

    /// `None` if no answer came in time, or the opening found no stream.
    async fn start(&mut self, opening: Opening) -> Result<Option<Started>, String> {
        let remote = match &self.endpoint {
            Endpoint::Remote(remote) => remote,
            Endpoint::Local(command) => {
                let (process, pipes) = stdio::start(command, &self.tap)?;
                self.process = Some(process);
                return Ok(self.serve(pipes, opening).await);
            }
        };
        let Remote { url, headers, repeats_id, .. } = (**remote).clone();
        let http = Http::new(headers, repeats_id, self.tap.clone())?;
        if opening == Opening::Legacy {
            let Some(pipes) = self.patiently(legacy::open(http, url)).await.flatten() else {
                return Ok(None);
            };
            return Ok(self.serve(pipes, opening).await);
        }
        let config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
        Ok(self.serve(StreamableHttpClientTransport::with_client(http, config), opening).await)
    }

    async fn serve<E, A>(
        &self,
        transport: impl IntoTransport<RoleClient, E, A>,
        opening: Opening,
    ) -> Option<Started>
    where
        E: std::error::Error + Send + Sync + 'static,
    {
        let mut config = ClientConfig::default();
        config.client_info = Implementation::new("trifence", env!("CARGO_PKG_VERSION"));
        config.protocol_version = ProtocolVersion::LATEST_WITH_INITIALIZE;
        let lifecycle = match opening {
            Opening::Discover => ClientLifecycleMode::Discover {
                preferred_versions: vec![ProtocolVersion::NO_INITIALIZE],
            },
            Opening::Initialize | Opening::Legacy => ClientLifecycleMode::Initialize,
        };
        self.patiently(Box::pin(serve_client_with_lifecycle(config, transport, lifecycle))).await
    }

    /// `None` after the timeout. The pauses that the server asks for do not count towards that.
    async fn patiently<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let (mut work, mut granted, mut left) = (pin!(work), Duration::ZERO, self.timeout);
        while !left.is_zero() {
            if let Ok(done) = tokio::time::timeout(left, &mut work).await {
                return Some(done);
            }
            let waited = self.tap.lock().exchange.waited;
            left = waited.saturating_sub(std::mem::replace(&mut granted, waited));
        }
        None
    }

    /// Why no reply has come.
    async fn silence(&self, is_late: bool) -> String {
        let late = format!("the server did not answer within {} s", self.timeout.as_secs());
        match &self.process {
            // To give up closes its input, so that it may have stopped since.
            Some(process) if is_late => process.with_complaint(&late),
            Some(process) => process.end().await,
            None if is_late => late,
            None => "the server hung up".to_owned(),
        }
    }

    fn exchange(&self) -> Exchange {
        self.tap.lock().exchange.clone()
    }
}

type Started = Result<RunningService<RoleClient, ClientConfig>, ClientInitializeError>;

/// A refused token, a rate limit and an outage say nothing of a server's revision.
fn knows_another(reply: &Reply) -> bool {
    match (reply.status, reply.error_code()) {
        (_, Some(code)) if STATELESS_ERRORS.contains(&code) => false,
        (401 | 403 | 408 | 429 | 300..=399, _) => false,
        (500.., code) => code == Some(METHOD_NOT_FOUND),
        _ => true,
    }
}

fn unusable(error: &ClientInitializeError) -> String {
    match error {
        ClientInitializeError::NoCompatibleProtocolVersion { .. } => {
            "the server speaks a revision of MCP that Trifence does not know".to_owned()
        }
        _ => "the server's first answer is not MCP".to_owned(),
    }
}
