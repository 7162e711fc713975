//! Tells an answer and a refusal, which a test can compare, from a failure, which shows nothing.

use serde_json::Value;

use crate::client::{METHOD_NOT_FOUND, Reply};

/// The revisions use these for a resource that the asker cannot see.
const RESOURCE_NOT_FOUND: [i64; 2] = [-32002, -32602];
const DENIALS: [&str; 7] = [
    "denied",
    "forbidden",
    "permission",
    "not allowed",
    "not permitted",
    "not authorized",
    "no access",
];
const THROTTLING: [&str; 6] =
    ["rate limit", "rate-limit", "ratelimit", "too many", "quota", "throttl"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Answer {
    Given,
    /// This account may not have it.
    Refused,
    /// The server has no such method.
    Unsupported,
}

/// The error names the cause, and quotes nothing that the server wrote.
pub(super) fn of(reply: &Reply) -> Result<Answer, String> {
    let Reply { status, error, observation, .. } = reply;
    let result = observation.result.as_ref();
    let tool_error = result.filter(|_| observation.reports_failure());
    let code = reply.error_code();
    let said =
        tool_error.or(error.as_ref()).map(Value::to_string).unwrap_or_default().to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|it| said.contains(it));
    let is_unfinished = |it: &Value| it.get("resultType").is_some_and(|kind| kind != "complete");
    if let Some(cause) = reply.outage() {
        return Err(cause);
    }
    match (*status, code) {
        (401, _) => Err("the server refused the token (HTTP 401)".into()),
        (403, _) if reply.retry_after.is_some() => {
            Err("the server limits the rate of requests (HTTP 403)".into())
        }
        _ if says(&THROTTLING) => Err("the server limits the rate of requests".into()),
        (_, Some(METHOD_NOT_FOUND)) => Ok(Answer::Unsupported),
        (403, _) => Ok(Answer::Refused),
        (_, Some(code)) if RESOURCE_NOT_FOUND.contains(&code) => Ok(Answer::Refused),
        (200, _) if says(&DENIALS) => Ok(Answer::Refused),
        // An internal error may have failed to find anything.
        (200, None) if says(&["not found"]) => Ok(Answer::Refused),
        (_, Some(code)) => Err(format!("the server answered with error {code} (HTTP {status})")),
        _ if tool_error.is_some() => Err("the answer reports an error".into()),
        _ if result.is_some_and(is_unfinished) => Err("the server wants more input first".into()),
        _ if result.is_some() => Ok(Answer::Given),
        _ => Err(format!("the reply holds no MCP answer (HTTP {status})")),
    }
}
