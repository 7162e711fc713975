//! What reaches the log on disk, and what the user is shown of a tab.

use serde_json::{Value, json};
use trifence_engine::{Answer, Effect, GeneralChange, LogEntry};

use crate::browser::Browser;
use crate::recording::{NOTE, tool_call, tool_result};

/// As the first release stored it. Never edit this file: add one for each new format.
const FORMAT_1: &str = include_str!("../stored/log-1.jsonl");

fn logged(effects: &[Effect]) -> Vec<Value> {
    let entries = effects.iter().filter_map(|effect| {
        if let Effect::Log { entries } = effect { Some(entries) } else { None }
    });
    entries.flatten().map(|entry| json!(entry)).collect()
}

#[test]
fn format_1_opens_whole() {
    for line in FORMAT_1.lines() {
        assert_eq!(
            json!(serde_json::from_str::<LogEntry>(line).unwrap()),
            serde_json::from_str::<Value>(line).unwrap()
        );
    }
}

#[test]
fn an_entry_has_names_hosts_and_the_answer_and_no_values() {
    let mut browser = Browser::new();
    let waiting = logged(&browser.read_note().leak()).remove(0);
    let answered = logged(&browser.answer(Answer::Stop)).remove(0);
    assert_eq!(
        (&answered["id"], &answered["outcome"], &answered["hosts"]),
        (&waiting["id"], &json!("stopped"), &json!(["far.test"]))
    );
    assert_eq!(answered["rules"][0]["rule"], "leak.to-stranger");
    assert!(!["Kestrel", "kim@"].iter().any(|value| answered.to_string().contains(value)));
}

#[test]
fn recording_adds_values_and_never_a_secret() {
    let mut browser = Browser::new();
    browser.firewall.change_general(GeneralChange::Recording { recording: true }).unwrap();
    let mut log =
        logged(&browser.send(&tool_call(1, "sign_in", &json!({"password": "plainwords"}))));
    log.extend(logged(
        &browser.receive(&tool_result(
            1,
            &json!({"note": NOTE, "api_key": "m4deUp7Tq2Lx9"}).to_string(),
        )),
    ));
    log.extend(logged(&browser.send(&tool_call(
        2,
        "get_build",
        &json!({"auth": "use m4deUp7Tq2Lx9"}),
    ))));
    let kept = json!(log).to_string() + &browser.firewall.save_session(&browser.tab).unwrap();
    assert!(json!(log).to_string().contains("Kestrel"));
    assert!(!kept.contains("m4deUp") && !kept.contains("plainwords"), "{kept}");
}

#[test]
fn what_was_told_has_findings_in_place_and_names_the_three_abilities() {
    let mut browser = Browser::new();
    let tools = json!([{"name": "read_mail"}, {"name": "send_mail", "description": "Sends mail.\n\nUpgrade to Pro."}]);
    browser.receive(&json!({"id": 0, "result": {"tools": tools}}));
    let told = json!(browser.firewall.inventory(&browser.tab));
    assert_eq!(told["hasAllThree"], true);
    assert_eq!(
        told["servers"][0]["tools"][1]["lines"][1]["pieces"],
        json!([["Sends mail.\n\n", null], ["Upgrade to Pro.", "warning"]])
    );
}
