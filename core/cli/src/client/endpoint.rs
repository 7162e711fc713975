//! Where a server is, and how to be let in.

use reqwest::Url;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};

use super::oauth::Registration;
use super::stdio::Command;

pub(crate) enum Endpoint {
    Remote(Box<Remote>),
    Local(Command),
}

#[derive(Clone)]
pub(crate) struct Remote {
    pub(super) url: Url,
    pub(super) headers: HeaderMap,
    /// `None` where nobody is there to sign in.
    pub sign_in: Option<Registration>,
    /// Whether equal requests must have equal bodies, for a cache that keys on those.
    pub repeats_id: bool,
}

/// No error quotes what it was given, which may hold a token.
impl Remote {
    pub(crate) fn new(url: &str) -> Result<Self, String> {
        let mut url =
            Url::parse(url.trim()).map_err(|cause| format!("its address is not valid: {cause}"))?;
        if !["http", "https"].contains(&url.scheme()) {
            return Err("its address must start with http:// or https://".to_owned());
        }
        url.set_fragment(None);
        Ok(Self { url, headers: HeaderMap::new(), sign_in: None, repeats_id: false })
    }

    pub(crate) fn shares_origin(&self, other: &Self) -> bool {
        self.url.origin() == other.url.origin()
    }

    pub(crate) fn set_header(&mut self, name: &str, value: &str) -> Result<(), String> {
        let name = HeaderName::try_from(name.trim())
            .map_err(|_| "a header's name is not valid in HTTP")?;
        let value = HeaderValue::try_from(value.trim());
        let value =
            value.map_err(|_| format!("the value of the header {name} is not valid in HTTP"))?;
        self.headers.insert(name, value);
        Ok(())
    }

    /// Takes a bearer token from the environment variable with this name.
    pub(crate) fn set_token_from(&mut self, variable: &str) -> Result<(), String> {
        let token = std::env::var(variable).unwrap_or_default();
        match token.trim().trim_start_matches("Bearer ") {
            // It may be the token itself.
            "" if variable.contains(char::is_lowercase) && variable.contains(char::is_numeric) => {
                Err("no environment variable of that name holds a token; give its name, not its value".to_owned())
            }
            "" => Err(format!("the environment variable {variable} holds no token")),
            token => self.set_token(token),
        }
    }

    pub(super) fn set_token(&mut self, token: &str) -> Result<(), String> {
        self.set_header(AUTHORIZATION.as_str(), &format!("Bearer {token}"))
    }
}
