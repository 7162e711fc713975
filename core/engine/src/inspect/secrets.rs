//! Finds credentials.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::Span;

const SECRET_NAMES: &str = "password|passwd|passphrase|pwd|secret|token|(?:api|access|private|secret|account|license)[_-]?key";
/// Names that end like a secret's and only mark a place in a list.
const CURSOR_NAMES: [&str; 5] = ["page", "next", "sync", "progress", "continuation"];
const MIN_LENGTH: usize = 8;

/// Where a pattern has a group, the group is the secret and the rest is its context.
static FORMATS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let formats = [
        r"-----BEGIN [A-Z ]*PRIVATE KEY-----[A-Za-z0-9+/=\s]+",
        r"\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+",
        r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
        r"\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|[sr]k_(?:live|test)_|whsec_|sk-|ntn_|secret_|AIza|GOCSPX-|ya29\.|hf_|npm_|pypi-|lin_api_|shpat_|dop_v1_|ATATT|y0_)[\w-]{20,}",
        r"\bSG\.[\w-]{16,}\.[\w-]{16,}",
        r"\b[0-9]{8,10}:AA[\w-]{30,}",
        r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{20,})",
        r"://[\w.%-]+:([\w.%!$*+~-]+)@",
        r"\b(?:Bearer|Authorization: Basic) ([\w.~+/=-]{16,})",
        &format!(
            r#"(?:(?i:{SECRET_NAMES})|(?u:[Пп]ароль))["']?(?: ?[=:] ?| is:? )["']?([\w.+/=!@#$%^*~-]*[\w=!@#$%^*~])"#
        ),
    ];
    Regex::new(&format!("(?-u){}", formats.join("|"))).ok()
});

static SECRET_FIELD: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(&format!("(?i-u)({SECRET_NAMES})$")).ok());

/// The credentials in `text`, in order.
pub(crate) fn find(text: &str) -> Vec<Span> {
    if !may_hold_one(text) {
        return Vec::new();
    }
    let found = FORMATS.iter().flat_map(|formats| formats.captures_iter(text));
    found
        .filter_map(|groups| groups.iter().flatten().last())
        .filter(|secret| looks_generated(secret.as_str()))
        .map(|secret| secret.range())
        .collect()
}

/// Every credential has a digit in a long word. Most text has none, and needs no regex.
pub(crate) fn may_hold_one(text: &str) -> bool {
    text.as_bytes()
        .split(|byte| *byte == b' ')
        .any(|word| word.len() >= MIN_LENGTH && word.iter().any(u8::is_ascii_digit))
}

/// The credentials in one JSON value, which may be known by its key alone.
pub(crate) fn in_field(key: &str, text: &str) -> Vec<Span> {
    if text.len() < MIN_LENGTH {
        return Vec::new();
    }
    let is_named = || {
        SECRET_FIELD.iter().any(|names| names.is_match(key))
            && !CURSOR_NAMES.iter().any(|name| key.to_lowercase().contains(name))
    };
    if !text.contains(' ') && looks_generated(text) && is_named() {
        std::iter::once(0..text.len()).collect()
    } else {
        find(text)
    }
}

/// Tells `s3cr3t-v4lue` from `your-key-here` and `process.env.TOKEN`.
fn looks_generated(value: &str) -> bool {
    value.len() >= MIN_LENGTH
        && value.contains(|c: char| c.is_ascii_digit())
        && value.contains(|c: char| c.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use crate::text::slice;

    fn found(text: &str) -> Vec<&str> {
        super::find(text).into_iter().map(|span| slice(text, span)).collect()
    }

    #[test]
    fn finds_the_secret_and_not_its_label() {
        assert_eq!(found("DB_PASSWORD=pl4inly-made-up\nHOST=db"), ["pl4inly-made-up"]);
        assert_eq!(found("postgres://app:m4de-up-too@db/x"), ["m4de-up-too"]);
        assert_eq!(found("use ghp_0123456789abcdefghijKLMN now"), ["ghp_0123456789abcdefghijKLMN"]);
    }

    #[test]
    fn spares_placeholders_and_code() {
        for text in ["API_KEY=your-key-here", "token: process.env.TOKEN", "max_token=40960000"] {
            assert!(found(text).is_empty(), "{text}");
        }
    }
}
