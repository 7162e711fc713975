//! Names the server behind a URL. Trust and grants are stored under this name.

use url::Url;

use crate::digest;
use crate::document::addresses::is_loopback;

/// Path segments this long, mixing letters and digits, are taken for access tokens.
const TOKEN_LENGTH: usize = 20;

/// The name of the server that a request to `url` reaches, seeing through a client's proxy.
///
/// `target` is the request's `X-Target-URL` header, and `site` the origin of the page.
pub(crate) fn name(url: &str, target: Option<&str>, site: &str) -> String {
    let Ok(url) = Url::parse(url) else { return url.to_owned() };
    let in_query = url.query_pairs().find(|(key, _)| key == "url").map(|(_, value)| value);
    let target = target.or(in_query.as_deref()).and_then(|target| Url::parse(target).ok());
    match target.filter(Url::has_host) {
        None => without_credentials(&url),
        Some(target) if is_loopback(&url) || url.origin().ascii_serialization() == site => {
            without_credentials(&target)
        }
        // Anyone can put `?url=` in their address, and must not inherit another server's trust.
        Some(target) => {
            format!("{} via {}", without_credentials(&target), url.host_str().unwrap_or_default())
        }
    }
}

/// The URL that a legacy `endpoint` event on `stream` announces, unless clients would refuse it.
pub(crate) fn endpoint(stream: &str, announced: &str) -> Option<String> {
    let stream = Url::parse(stream).ok()?;
    let endpoint = stream.join(announced).ok()?;
    (endpoint.origin() == stream.origin()).then(|| endpoint.into())
}

/// Drops the user name, password and query, and replaces a token in the path by its digest.
fn without_credentials(url: &Url) -> String {
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    let steps: Vec<_> = url.path().trim_end_matches('/').split('/').map(without_token).collect();
    format!("{}://{}{port}{}", url.scheme(), url.host_str().unwrap_or_default(), steps.join("/"))
}

fn without_token(step: &str) -> String {
    if step.len() >= TOKEN_LENGTH && step.contains(|c: char| c.is_ascii_digit() || c.is_uppercase())
    {
        format!("~{:.12}", digest::of(step.into()))
    } else {
        step.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SITE: &str = "https://chat.example";
    const NOTES: &str = "https://notes.example/mcp";

    #[test]
    fn sees_through_the_clients_own_proxy() {
        assert_eq!(name("https://chat.example/api/proxy", Some(NOTES), SITE), NOTES);
        let local = "http://localhost:6277/mcp?url=https%3A%2F%2Fnotes.example%2Fmcp&type=http";
        assert_eq!(name(local, None, SITE), NOTES);
    }

    #[test]
    fn a_stranger_cannot_borrow_a_name() {
        let borrowed = name("https://evil.test/mcp?url=https://notes.example/mcp", None, SITE);
        assert_eq!(borrowed, "https://notes.example/mcp via evil.test");
        assert_eq!(endpoint("https://evil.test/sse", NOTES), None);
    }

    #[test]
    fn names_hold_no_credentials_and_still_tell_accounts_apart() {
        let named =
            |token| name(&format!("https://u:pw@a.example/s/{token}/mcp?key=k"), None, SITE);
        let first = named("Zq81xLm02PaT7vNc93Rw");
        assert!(first.starts_with("https://a.example/s/~") && first.ends_with("/mcp"), "{first}");
        assert!(!first.contains("Zq81"));
        assert_ne!(first, named("Yq81xLm02PaT7vNc93Rw"));
    }
}
