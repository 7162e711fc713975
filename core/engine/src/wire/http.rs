//! What the headers of an exchange say about who asked, and about who answered.

use std::collections::BTreeMap;

use base64::prelude::*;
use serde_json::Value;

use crate::event::Credential;
use crate::finding::CacheStatus;

const HIT_WORDS: [&str; 4] = ["hit", "stale", "updating", "revalidated"];
const MISS_WORDS: [&str; 6] = ["miss", "bypass", "expired", "dynamic", "pass", "fwd"];

/// Whether a cache or the origin answered, by the headers that caches commonly add.
pub fn cache_status(headers: &BTreeMap<String, String>) -> CacheStatus {
    let mut words = Vec::new();
    let mut is_aged = false;
    for (name, value) in headers {
        let name = name.to_ascii_lowercase();
        is_aged |= name == "age" && value.trim().parse::<u64>().is_ok_and(|age| age > 0);
        if name.ends_with("cache") || name.ends_with("cache-status") {
            words.extend(crate::text::words(value));
        }
    }
    let says = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    if is_aged || says(&HIT_WORDS) {
        CacheStatus::Cache
    } else if says(&MISS_WORDS) {
        CacheStatus::Origin
    } else {
        CacheStatus::Unknown
    }
}

/// Reads an `Authorization` header. A JWT is not verified: it only tells accounts apart.
pub(crate) fn credential(authorization: &str) -> Credential {
    let payload =
        authorization.split('.').nth(1).and_then(|it| BASE64_URL_SAFE_NO_PAD.decode(it).ok());
    let claims: Value = payload.and_then(|it| crate::json::parse(&it)).unwrap_or_default();
    let claim = |name| claims.get(name).map(Value::to_string).unwrap_or_default();
    Credential {
        token: authorization.to_owned(),
        person: claims.get("sub").map(|_| claim("iss") + &claim("sub")),
        mailbox: claims.get("email").and_then(Value::as_str).map(str::to_lowercase),
    }
}
