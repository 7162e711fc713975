//! JSON, event streams, MCP and envelopes. Each line is a frame, and its first byte says how it
//! travels.
#![no_main]

use trifence_engine::{Traffic, TrafficKind};
use trifence_fuzz::Tab;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut tab = Tab::default();
    for (mark, text) in input.lines().filter_map(|line| line.split_at_checked(1)) {
        let (form, path) = match mark {
            ">" => (TrafficKind::Sent, "mcp"),
            "<" => (TrafficKind::Received, "mcp"),
            "]" => (TrafficKind::Sent, "api/mcp/send"),
            "[" => (TrafficKind::Event, "api/mcp/events"),
            "^" => (TrafficKind::App, "mcp"),
            _ => (TrafficKind::Event, "mcp"),
        };
        let url = format!("https://chat.example/{path}");
        tab.take(&Traffic { form, url, ..Traffic::default() }, text);
    }
    tab.restart();
});
