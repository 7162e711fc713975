//! Tests of the engine through its public interface.
#![expect(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    reason = "helpers fail a test by panicking"
)]

mod acts;
mod answers;
mod briefs;
mod browser;
mod cache;
mod captures;
mod changes;
mod chats;
mod consent;
mod context;
mod dialects;
mod disguises;
mod drift;
mod encodings;
mod false_alarms;
mod flow;
mod holds;
mod layers;
mod limits;
mod lock;
mod log;
mod managed;
mod memory;
mod pins;
mod probe;
mod questions;
mod recording;
mod records;
mod released;
mod replies;
mod requests;
mod rules;
mod saving;
mod scale;
mod script;
mod self_test;
mod settings;
mod solicited;
mod specification;
mod text;
mod updates;
mod upsell;
mod wire;
mod writes;

/// The same cases on every run, unless `PROPTEST_RNG_SEED` or `PROPTEST_CASES` asks for others.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed, contextualize_config};
    contextualize_config(Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })
}
