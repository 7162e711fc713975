//! Signs in to a server with OAuth and PKCE. The token lives as long as the scan, and in memory only.

use std::time::{Duration, Instant};

use reqwest::Url;
use rmcp::transport::auth::{AuthError, AuthorizationRequest, OAuthState};
use tiny_http::{Response, Server};

use crate::terminal;

const PATIENCE: Duration = Duration::from_secs(300);
const CALLBACK: &str = "/callback";

/// For a server at which clients cannot register themselves.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct Registration {
    /// An OAuth client id that the server already knows
    #[arg(long, value_name = "ID")]
    pub client_id: Option<String>,
    /// The port in that client's redirect address, 127.0.0.1:PORT/callback
    #[arg(long, value_name = "PORT")]
    pub callback_port: Option<u16>,
}

/// Gives an access token. `challenge` is the `WWW-Authenticate` header of the server's refusal.
pub(super) async fn sign_in(
    url: &Url,
    challenge: Option<String>,
    registration: &Registration,
) -> Result<String, String> {
    let listener = Server::http(("127.0.0.1", registration.callback_port.unwrap_or(0)));
    let listener = listener.map_err(|cause| format!("cannot listen for the browser: {cause}"))?;
    let redirect = format!("http://{}{CALLBACK}", listener.server_addr());
    let mut request = AuthorizationRequest::new(&redirect).with_client_name("Trifence");
    (request.challenge, request.client_id) = (challenge, registration.client_id.clone());

    let mut state = OAuthState::new(url.as_str(), None).await.map_err(describe)?;
    state.start_authorization(request).await.map_err(describe)?;
    let page = state.get_authorization_url().await.map_err(describe)?;
    let page = Url::parse(&page).map_err(|_| "the server's sign-in page has no address")?;
    terminal::say(&format!("Sign in to {} in your browser:", url.host_str().unwrap_or_default()));
    terminal::say(&format!("  {page}"));
    // A browser in a terminal returns only when it is closed. Without one, the address above will do.
    let opened = page.to_string();
    std::thread::spawn(move || webbrowser::open(&opened));

    let callback = callback(&listener, &redirect, parameter(&page, "state").as_deref())?;
    if let Some(error) = parameter(&callback, "error") {
        return Err(format!("it was turned down ({error})"));
    }
    state.handle_callback_url(callback.as_str()).await.map_err(describe)?;
    let manager = state.into_authorization_manager().ok_or("no token came")?;
    manager.get_access_token().await.map_err(describe)
}

/// Waits for the browser to come back. Any page can call this port, and only ours has the `state`.
fn callback(listener: &Server, redirect: &str, state: Option<&str>) -> Result<Url, String> {
    let deadline = Instant::now() + PATIENCE;
    while let Ok(Some(request)) =
        listener.recv_timeout(deadline.saturating_duration_since(Instant::now()))
    {
        let url = Url::parse(redirect).and_then(|it| it.join(request.url())).ok();
        match url.filter(|it| it.path() == CALLBACK && parameter(it, "state").as_deref() == state) {
            Some(url) => {
                _ = request.respond(Response::from_string(
                    "You can close this page, and go back to Trifence.",
                ));
                return Ok(url);
            }
            None => _ = request.respond(Response::empty(404)),
        }
    }
    Err(format!("nobody signed in within {} minutes", PATIENCE.as_secs() / 60))
}

fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

fn describe(error: AuthError) -> String {
    match error {
        AuthError::RegistrationFailed(_) => {
            "the server would not register Trifence; give --client-id, or a token with --header"
                .to_owned()
        }
        other => other.to_string(),
    }
}
