//! What the benchmarks compare the engine with: parsing a message, and nothing more.

use wasm_bindgen::prelude::*;

/// Says whether `text` is JSON.
#[wasm_bindgen]
pub fn parse(text: &str) -> bool {
    std::hint::black_box(serde_json::from_str::<serde_json::Value>(text)).is_ok()
}
