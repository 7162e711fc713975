//! Patterns for connectors: an address with stars in it, or the name that a host shows.

use serde::de::{Deserialize, Deserializer, Error};
use url::Url;
use wildmatch::WildMatch;

use crate::wire::server::without_tokens;

/// Stands for a star in a host while that is parsed.
const STAR: &str = "any--any";

/// An address in parts, so that no star can reach from one into the next. An empty part of a
/// pattern fits anything.
struct Parts<'a> {
    scheme: &'a str,
    host: &'a str,
    port: &'a str,
    path: &'a str,
}

impl<'a> Parts<'a> {
    fn of(address: &'a str) -> Self {
        let (scheme, rest) = address.split_once("://").unwrap_or(("", address));
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let with_port = authority.rsplit_once(':').filter(|(_, port)| !port.ends_with(']'));
        let (host, port) = with_port.unwrap_or((authority, ""));
        Self { scheme, host: host.trim_end_matches('.'), port, path }
    }

    fn fit_host(&self, host: &str) -> bool {
        glob(self.host, host) || self.host.strip_prefix("*.").is_some_and(|it| glob(it, host))
    }

    fn fit(&self, address: &Self) -> bool {
        let fits = |own: &str, other| own.is_empty() || glob(own, other);
        fits(self.scheme, address.scheme)
            && self.fit_host(address.host)
            && fits(self.port, address.port)
            && (self.path.is_empty() || self.fit_path(&without_tokens(address.path)))
    }

    fn fit_path(&self, path: &str) -> bool {
        glob(self.path, path) || glob(self.path, &format!("{path}/"))
    }
}

/// The stored form, which like a connector's own name has no password, query or token.
pub(super) fn normalise(written: &str) -> Option<String> {
    let written = written.trim();
    let is_name =
        !written.contains("://") && (written.contains(' ') || !written.contains(['.', ':']));
    if is_name {
        return Some(written.to_owned()).filter(|it| !it.is_empty());
    }
    let (scheme, rest) = written.split_once("://").unwrap_or(("", written));
    let scheme = scheme.to_lowercase();
    let parsed_as = if ["", "*"].contains(&scheme.as_str()) { "https" } else { &scheme };
    let rest = rest.replacen(":*", "", 1).replace('*', STAR);
    let url = Url::parse(&format!("{parsed_as}://{rest}")).ok();
    // `https//host` would be taken for a path on a host called `https`.
    let url = url.filter(|it| it.is_special() && !it.path().starts_with("//"))?;
    let host = url.host_str()?.trim_end_matches('.').replace(STAR, "*");
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    let path = url.path().trim_end_matches('/').replace(STAR, "*");
    let masked = without_tokens(&path);
    let steps = path.split('/').zip(masked.split('/'));
    let steps: Vec<_> =
        steps.map(|(step, masked)| if step.contains('*') { step } else { masked }).collect();
    let prefix = if scheme.is_empty() { scheme } else { scheme + "://" };
    Some(format!("{prefix}{host}{port}{}", steps.join("/")))
}

/// Reads a list of them in the settings, which may have been written by hand.
pub(super) fn list<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<String>>, D::Error> {
    let stored = |it: &String| normalise(it).ok_or_else(|| D::Error::custom("not a connector"));
    Option::<Vec<String>>::deserialize(input)?.map(|it| it.iter().map(stored).collect()).transpose()
}

/// Whether a call to `server` would reach something that fits.
pub(super) fn touches(pattern: &str, server: &str) -> bool {
    let (target, proxy) = through_proxy(server);
    fits(pattern, target) || proxy.is_some_and(|it| Parts::of(pattern).fit_host(it))
}

/// Whether it would reach nothing else. Anyone can run a proxy that names an approved target.
pub(super) fn covers<'a>(
    mut patterns: impl Iterator<Item = &'a str> + Clone,
    server: &str,
) -> bool {
    let (target, proxy) = through_proxy(server);
    patterns.clone().any(|it| fits(it, target))
        && proxy.is_none_or(|proxy| patterns.any(|it| Parts::of(it).fit_host(proxy)))
}

pub(super) fn glob(pattern: &str, text: &str) -> bool {
    WildMatch::new_case_insensitive(pattern).matches(text)
}

fn through_proxy(server: &str) -> (&str, Option<&str>) {
    let relayed = server.rsplit_once(" via ").filter(|_| server.contains("://"));
    relayed.map_or((server, None), |(target, proxy)| (target, Some(proxy)))
}

fn fits(pattern: &str, server: &str) -> bool {
    if !server.contains("://") {
        return glob(pattern, server);
    }
    // `Wiki*` is a name, and must not fit whichever host begins so.
    let is_address =
        pattern.contains(['.', ':']) || pattern.starts_with('*') || pattern == "localhost";
    is_address && Parts::of(pattern).fit(&Parts::of(server))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn approves(written: &str, server: &str) -> bool {
        covers([normalise(written).unwrap().as_str()].into_iter(), server)
    }

    #[test]
    fn a_star_stays_in_its_part() {
        for server in [
            "https://wiki.firm.example/mcp",
            "https://firm.example",
            "https://a.b.firm.example:81/x/y",
        ] {
            assert!(approves("https://*.firm.example/*", server), "{server}");
        }
        for server in [
            "https://far.test/.firm.example/mcp",
            "https://wiki.firm.example.far.test/mcp",
            "https://myfirm.example/mcp",
            "http://wiki.firm.example/mcp",
            "https://wiki.firm.example/mcp via far.test",
            "wiki.firm.example",
        ] {
            assert!(!approves("https://*.firm.example/*", server), "{server}");
        }
        assert!(touches("far.test", "https://wiki.firm.example/mcp via far.test"));
    }

    #[test]
    fn takes_what_people_paste() {
        let server = "https://wiki.firm.example/mcp";
        for written in [
            " HTTPS://Wiki.Firm.example:443/mcp/?key=k ",
            "wiki.firm.example",
            "*://*.firm.example:*/*",
            "*",
        ] {
            assert!(approves(written, server), "{written}");
        }
        assert!(!approves("https://wiki.firm.example/other", server) && !approves("Wiki*", server));
        assert!(approves("google drive", "Google Drive"));
        assert!(approves("*.пример.рф", "https://a.xn--e1afmkfd.xn--p1ai/mcp"));
        assert!(approves("*wiki*", server));
        assert_eq!([normalise("https://a b/"), normalise("https//a.example")], [None, None]);
    }

    #[test]
    fn a_token_is_not_stored_and_still_fits() {
        let url = "https://u:pw@a.example/s/Zq81xLm02PaT7vNc93Rw/mcp";
        let stored = normalise(url).unwrap();
        assert!(!stored.contains("Zq81") && !stored.contains("pw"), "{stored}");
        assert_eq!(normalise(&stored).unwrap(), stored);
        assert!(approves(url, &crate::wire::server::name(url, None, "")));
    }
}
