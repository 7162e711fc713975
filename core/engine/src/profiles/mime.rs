//! Opens a whole mail that is passed as one value, as Gmail's and Amazon's APIs take it.

use serde_json::{Map, Value};

use crate::text::{from_base64, words};

/// The words of a key that holds one. Under any other, headers are only quoted.
const KEYS: [&str; 4] = ["raw", "mime", "rfc822", "eml"];

/// Its headers by their names, and its body under `body`. The mail may be in base64.
pub(super) fn open(key: &str, text: &str) -> Option<Value> {
    words(key).iter().find(|word| KEYS.contains(&word.as_str()))?;
    let decoded = from_base64(text).unwrap_or_else(|| text.into());
    let mail = String::from_utf8_lossy(&decoded).replace("\r\n", "\n");
    let (head, body) = mail.split_once("\n\n").unwrap_or((&mail, ""));

    let mut fields = Map::from_iter([("body".to_owned(), vec![body].into())]);
    for line in head.replace("\n ", " ").replace("\n\t", " ").lines() {
        let (name, value) = line.split_once(':').filter(|(name, _)| !name.contains(' '))?;
        let values = fields.entry(name.to_lowercase()).or_insert(Value::Array(Vec::new()));
        values.as_array_mut()?.push(value.trim().into());
    }
    ["to", "cc", "bcc"].iter().any(|it| fields.contains_key(*it)).then(|| fields.into())
}
