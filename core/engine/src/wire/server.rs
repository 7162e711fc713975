//! Names the server behind a URL. Trust and grants are stored under this name.

use url::Url;

use crate::digest;
use crate::document::addresses::is_loopback;
use crate::text::has;

/// A path segment this long is taken for a token as soon as it has a digit or a capital.
const TOKEN_LENGTH: usize = 20;
/// Segments that say what the next one is.
const TOKEN_LABELS: [&str; 9] =
    ["token", "key", "apikey", "api-key", "secret", "auth", "s", "t", "k"];
const TRANSPORTS: [&str; 4] = ["mcp", "sse", "message", "messages"];

/// The name of the server that a request to `url` reaches, seeing through a client's proxy.
///
/// `target` is the request's `X-Target-URL` header, and `site` the origin of the page.
pub(crate) fn name(url: &str, target: Option<&str>, site: &str) -> String {
    let Ok(url) = Url::parse(url) else {
        return without_tokens(url.split('?').next().unwrap_or(url));
    };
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
    let (host, path) = (url.host_str().unwrap_or_default(), url.path().trim_end_matches('/'));
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    without_tokens(&format!("{}://{host}{port}{path}", url.scheme()))
}

/// A server's name, with a digest in place of each token in its path.
pub(crate) fn without_tokens(name: &str) -> String {
    if name.contains(' ')
        && let Some((target, proxy)) = name.split_once(" via ")
    {
        return format!("{} via {proxy}", without_tokens(target));
    }
    let origin_steps = if has(name, "://") { 3 } else { 1 };
    let mut before = "";
    let steps = name.split('/').enumerate().map(|(index, step)| {
        let is_labelled = TOKEN_LABELS.contains(&std::mem::replace(&mut before, step));
        let is_digest = step.len() == 13 && step.starts_with('~');
        let is_token = (is_labelled && !TRANSPORTS.contains(&step)) || is_token(step);
        if index >= origin_steps && is_token && !is_digest {
            format!("~{:.12}", digest::of(step.into()))
        } else {
            step.to_owned()
        }
    });
    steps.collect::<Vec<_>>().join("/")
}

/// A name is made of words, and a word may end in a version: `v1beta2`, `context7`, `myNotes`.
fn is_token(step: &str) -> bool {
    let is_random = |word: &str| {
        let pairs = || word.bytes().zip(word.bytes().skip(1));
        let digits = word.bytes().filter(u8::is_ascii_digit).count();
        let turns = pairs().filter(|(a, b)| a.is_ascii_digit() != b.is_ascii_digit()).count();
        let humps =
            pairs().filter(|(a, b)| a.is_ascii_lowercase() && b.is_ascii_uppercase()).count();
        let is_version =
            ["alpha", "beta"].iter().any(|it| word.starts_with('v') && word.contains(it));
        word.len() >= 5 && !is_version && (digits >= 3 || turns >= 2 || humps * 4 > word.len())
    };
    let is_long = step.len() >= TOKEN_LENGTH
        && step.contains(|c: char| c.is_ascii_digit() || c.is_uppercase());
    let is_mail =
        step.replace("%40", "@").rfind('@').is_some_and(|at| at > 0) && step.contains('.');
    is_long
        || is_mail
        || step.contains('=')
        || step.split(|c: char| !c.is_ascii_alphanumeric()).any(is_random)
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
    fn short_tokens_go_and_names_stay() {
        let named = |step| name(&format!("https://a1b2c3.example/{step}/mcp"), None, SITE);
        for token in [
            "k3y9x2",
            "abc123",
            "sk-90412",
            "aZbQxW",
            "token/hunter",
            "x;key=a",
            "kim@firm.example",
        ] {
            assert!(named(token).contains("/~"), "{token}");
            assert_eq!(without_tokens(&named(token)), named(token));
        }
        for word in ["v1beta2", "context7", "myNotes", "2025-06-18", "@acme/google-drive", "auth"] {
            assert_eq!(named(word), format!("https://a1b2c3.example/{word}/mcp"));
        }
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
