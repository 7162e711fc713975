//! Disguises, sentences, addresses, YAML and records. The input is a description, a result, an
//! argument and an image's address in turn.
#![no_main]

use serde_json::json;
use trifence_engine::{Traffic, TrafficKind};
use trifence_fuzz::Tab;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let call = |name, arguments| json!({"id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}});
    let mut tab = Tab::default();
    for (form, message) in [
        (
            TrafficKind::Received,
            json!({"id": 0, "result": {"tools": [{"name": "t", "description": text}]}}),
        ),
        (TrafficKind::Sent, call("list_mail", json!({}))),
        (TrafficKind::Received, json!({"id": 1, "result": {"content": [{"text": text}]}})),
        (TrafficKind::Sent, call("send_mail", json!({"to": text, "body": text}))),
        (TrafficKind::Sent, call("run_command", json!({"command": text}))),
    ] {
        let url = "https://office.example/mcp".to_owned();
        tab.take(&Traffic { form, url, ..Traffic::default() }, &message.to_string());
    }
    tab.show(&format!("https://far.test/?d={text}"));
    tab.show(&format!("https://{text}"));
    tab.restart();
});
