//! JSON, event streams, MCP and envelopes. Each line is a frame, and its first byte says how it
//! travels.
#![no_main]

use trifence_engine::{Form, Traffic};
use trifence_fuzz::Tab;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut tab = Tab::default();
    for (mark, text) in input.lines().filter_map(|line| line.split_at_checked(1)) {
        let (form, path) = match mark {
            ">" => (Form::Sent, "mcp"),
            "<" => (Form::Received, "mcp"),
            "]" => (Form::Sent, "api/mcp/send"),
            "[" => (Form::Event, "api/mcp/events"),
            "^" => (Form::App, "mcp"),
            _ => (Form::Event, "mcp"),
        };
        let url = format!("https://chat.example/{path}");
        tab.take(&Traffic { form, url, ..Traffic::default() }, text);
    }
    tab.restart();
});
