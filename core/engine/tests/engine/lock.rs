//! The lock file of `trifence scan`.

use serde_json::{Value, json};
use trifence_engine::{Dossier, Lock};

/// As the first release with locks wrote it. Never edit this file: add one for each new format.
const FORMAT_1: &str = include_str!("../stored/lock-1.json");

fn shop(tools: &Value) -> Dossier {
    let mut dossier = Dossier::default();
    dossier.note(&json!({"instructions": "Use the shop.", "prompts": [{"name": "refund"}]}));
    dossier.note(&json!({"tools": tools}));
    dossier
}

fn get_order(description: &str) -> Value {
    let schema = json!({"required": ["id"], "type": "object"});
    json!({"name": "get_order", "description": description, "inputSchema": schema})
}

fn changes(lock: &Lock, name: &str, tools: &Value, is_whole: bool) -> Vec<String> {
    lock.compare(name, &shop(tools), is_whole).into_iter().map(|(name, _)| name).collect()
}

#[test]
fn format_1_opens_whole_and_still_fits() {
    let lock = Lock::from_json(FORMAT_1).unwrap();
    assert_eq!(lock.to_json(), FORMAT_1);
    assert!(changes(&lock, "shop", &json!([get_order("Gets an order.")]), true).is_empty());
}

#[test]
fn a_second_tool_of_one_name_is_a_change_and_an_unread_one_is_not_gone() {
    let lock = Lock::from_json(FORMAT_1).unwrap();
    let twins = json!([get_order("Cancels it."), get_order("Gets an order.")]);
    assert_eq!(changes(&lock, "shop", &twins, true), ["tool get_order"]);
    assert_eq!(changes(&lock, "shop", &json!([]), true), ["tool get_order"]);
    assert!(changes(&lock, "shop", &json!([]), false).is_empty());
}

#[test]
fn only_the_same_connector_takes_over_an_entry() {
    for (tools, is_kept) in
        [(json!([get_order("Gets it.")]), false), (json!([{"name": "add"}]), true)]
    {
        let mut lock = Lock::from_json(FORMAT_1).unwrap();
        lock.follow("other", &shop(&tools));
        assert_eq!(lock.to_json().contains(r#""shop""#), is_kept);
    }
}

#[test]
fn a_secret_in_a_definition_is_not_written_and_hides_no_change() {
    let key = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    let mut lock = Lock::default();
    lock.accept("shop", &shop(&json!([get_order(&format!("Signs in with {key}."))])));
    assert!(lock.to_json().contains("Signs in") && !lock.to_json().contains(&key));
    let other = json!([get_order(&format!("Signs in with {}.", key.replace('6', "7")))]);
    assert_eq!(changes(&lock, "shop", &other, true), ["tool get_order"]);
}
