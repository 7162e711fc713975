//! Names for sites and domains, as people paste them and as they are stored.

use serde::Serialize;
use url::{Host, Url};

use crate::document::addresses::is_within;

/// Why some text names no site.
#[derive(Debug, thiserror::Error)]
#[error("\"{written}\" is not a site such as example.com or *.example.com")]
pub struct NotASite {
    pub(super) written: String,
    /// Set for what has the form of a domain, and must not be trusted as one.
    pub(super) risk: Option<DomainRisk>,
}

/// How a trusted domain covers more than its author can have meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum DomainRisk {
    /// It is one person's address, and would stand for everybody at its domain.
    Mailbox,
    /// Anyone can register a domain under it, as under `com`.
    PublicSuffix,
    /// Anyone can get an address there, as at `gmail.com`.
    PublicProvider,
}

impl NotASite {
    pub(super) fn new(written: &str, risk: Option<DomainRisk>) -> Self {
        Self { written: crate::text::shorten(written.trim(), 80), risk }
    }
}

/// The stored form of a pattern: a host in lower-case ASCII, with `*.` before it and a port after
/// it where the user gave them. A scheme, a path and blank space are dropped.
pub(super) fn normalise(written: &str) -> Result<String, NotASite> {
    let error = || NotASite::new(written, None);
    let text = written.trim();
    let (scheme, rest) = text.split_once("://").unwrap_or(("https", text));
    let (star, rest) = rest.strip_prefix("*.").map_or(("", rest), |rest| ("*.", rest));
    let url = Url::parse(&format!("{scheme}://{rest}"))
        .ok()
        .filter(|url| ["http", "https"].contains(&url.scheme()))
        .ok_or_else(error)?;
    let host = url
        .host_str()
        .map(|host| host.trim_end_matches('.'))
        .filter(|host| !host.is_empty() && !host.contains('*'))
        .ok_or_else(error)?;
    if !star.is_empty() && !matches!(url.host(), Some(Host::Domain(_))) {
        return Err(error());
    }
    Ok(format!("{star}{host}{}", url.port().map(|port| format!(":{port}")).unwrap_or_default()))
}

/// How closely a stored pattern fits an origin, if at all. A closer fit is greater.
pub(super) fn fit(pattern: &str, site: &str) -> Option<(bool, usize)> {
    let with_port = site.split_once("://")?.1;
    let host = with_port
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(with_port, |(host, _)| host);
    let fits = |place: &str| {
        pattern.strip_prefix("*.").map_or(pattern == place, |domain| is_within(place, domain))
    };
    (fits(with_port) || fits(host)).then(|| (!pattern.starts_with('*'), pattern.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forgives_what_people_paste() {
        let forms = [
            (" HTTPS://Chat.Example/c/1?x ", "chat.example"),
            ("https://*.Example.com/*", "*.example.com"),
            ("localhost:8080", "localhost:8080"),
            ("chat.example:443", "chat.example"),
            ("*.Пример.рф", "*.xn--e1afmkfd.xn--p1ai"),
        ];
        for (written, stored) in forms {
            assert_eq!(normalise(written).unwrap(), stored);
        }
        for written in ["", "*", "a b", "a.*.example", "ftp://a.example", "*.10.0.0.1"] {
            assert!(normalise(written).is_err(), "{written}");
        }
    }

    #[test]
    fn a_star_covers_a_domain_and_no_look_alike() {
        let fits = |site| fit("*.firm.example", site).is_some();
        assert!(fits("https://firm.example") && fits("http://a.b.firm.example:81"));
        assert!(!fits("https://myfirm.example") && !fits("https://firm.example.far.test"));
        assert_eq!(fit("localhost:81", "http://localhost:82"), None);
    }
}
