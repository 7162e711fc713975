//! What came of one request.

use std::time::Duration;

use jiff::Timestamp;
use serde_json::Value;
use trifence_engine::{Observation, cache_status};

use super::retry::{self, MAX_PAUSE, MAX_RETRIES};
use super::tap::Exchange;

pub(crate) const METHOD_NOT_FOUND: i64 = -32601;

pub(crate) struct Reply {
    /// 200 without HTTP.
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
    pub(super) fn of(Exchange { reply, status, headers, waited, .. }: &Exchange) -> Self {
        let part = |key| reply.as_ref().and_then(|it| it.get(key)).cloned();
        let status = status.filter(|it| *it != 202).unwrap_or(200);
        let result = part("result").filter(|_| status == 200);
        Self {
            status,
            error: part("error"),
            retry_after: headers.get("retry-after").cloned(),
            max_age: headers.get("cache-control").and_then(|it| max_age(it)),
            waited: *waited,
            observation: Observation { result, provenance: cache_status(headers) },
        }
    }

    pub(crate) fn error_code(&self) -> Option<i64> {
        self.error.as_ref()?.get("code")?.as_i64()
    }

    /// Why it has no result.
    pub(crate) fn failure(&self) -> String {
        let status = self.status;
        let words = self.error.as_ref().and_then(|it| it.get("message").unwrap_or(it).as_str());
        let words =
            words.filter(|it| !it.is_empty()).map(|it| format!(": {it}")).unwrap_or_default();
        let cause = self.outage().unwrap_or_else(|| match (status, self.error_code()) {
            (401 | 403, _) => format!("the server refused the token, or wants one (HTTP {status})"),
            (300..=399, _) => {
                format!("the server redirects (HTTP {status}); give its final address")
            }
            (200, Some(code)) => format!("the server answered with error {code}"),
            (_, Some(code)) => format!("the server answered with error {code} (HTTP {status})"),
            _ => format!("this is no MCP server (HTTP {status})"),
        });
        cause + &words
    }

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

fn max_age(cache_control: &str) -> Option<Duration> {
    let directives = cache_control.split(',').filter_map(|it| it.trim().split_once('='));
    let ages = directives
        .filter(|(name, _)| ["max-age", "s-maxage"].iter().any(|it| name.eq_ignore_ascii_case(it)));
    ages.filter_map(|(_, seconds)| seconds.parse().ok()).max().map(Duration::from_secs)
}
