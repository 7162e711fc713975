//! Stable names for pieces of content. They are stored in settings, so the recipe is frozen.

use serde_json::Value;
use sha2::{Digest, Sha256};

/// The first 128 bits, in hex, of the SHA-256 of compact JSON with sorted keys.
pub(crate) fn of(mut value: Value) -> String {
    value.sort_all_objects();
    let hash = Sha256::digest(serde_json::to_string(&value).unwrap_or_default());
    let prefix = hash.iter().take(16).fold(0, |bits, &byte| bits << 8 | u128::from(byte));
    format!("{prefix:032x}")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn the_recipe_is_frozen_and_ignores_key_order() {
        // printf '{"a":[1],"b":"x"}' | sha256sum
        assert_eq!(super::of(json!({"b": "x", "a": [1]})), "9fae53c0de2a098ff740e77894a45680");
    }
}
