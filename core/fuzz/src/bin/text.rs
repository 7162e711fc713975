//! Disguises, sentences, addresses, YAML and records. The input is a description, a result and an
//! argument in turn.
#![no_main]

use serde_json::json;
use trifence_engine::{Form, Traffic};
use trifence_fuzz::Tab;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let call = |name, arguments| json!({"id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}});
    let mut tab = Tab::default();
    for (form, message) in [
        (
            Form::Received,
            json!({"id": 0, "result": {"tools": [{"name": "t", "description": text}]}}),
        ),
        (Form::Sent, call("list_mail", json!({}))),
        (Form::Received, json!({"id": 1, "result": {"content": [{"text": text}]}})),
        (Form::Sent, call("send_mail", json!({"to": text, "body": text}))),
        (Form::Sent, call("run_command", json!({"command": text}))),
    ] {
        let url = "https://office.example/mcp".to_owned();
        tab.take(&Traffic { form, url, ..Traffic::default() }, &message.to_string());
    }
    tab.restart();
});
