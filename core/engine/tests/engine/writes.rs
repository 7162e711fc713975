//! Updates that change nothing, and what the log says of those that do.

use serde_json::{Value, json};
use trifence_engine::{Change, Mode, Outcome, Traffic, TrafficKind};

use crate::browser::{Browser, SITE, delivery, fates, parsed};
use crate::recording::{tool_call, tool_result};

fn offering(name: &str, schema: &Value) -> Browser {
    let mut browser = Browser::new();
    browser
        .receive(&json!({"id": 0, "result": {"tools": [{"name": name, "inputSchema": schema}]}}));
    browser
}

fn blog() -> Browser {
    let schema = json!({
        "properties": {
            "postId": {"type": "integer"},
            "body_html": {"default": null},
            "pinned": {"type": "boolean"},
            "due": {"default": null, "description": "Pass null to clear it."},
            "patch": {"anyOf": [{"$ref": "#/$defs/Patch"}, {"type": "null"}]},
            "version": {"type": "integer"},
            "reason": {},
        },
        "$defs": {"Patch": {"type": "object", "properties": {"tags": {}}}},
    });
    offering("edit_post_entry", &schema)
}

fn edit(browser: &mut Browser, mut fields: Value) -> Vec<trifence_engine::Effect> {
    fields["postId"] = 7.into();
    browser.send(&tool_call(2, "edit_post_entry", &fields))
}

#[test]
fn only_a_call_that_sets_nothing_is_refused() {
    let empty = [
        json!({}),
        json!({"body_html": null}),
        json!({"patch": {}}),
        json!({"version": 2, "reason": "typo"}),
        json!({"colour": "red"}),
    ];
    let real = [
        json!({"pinned": false}),
        json!({"body_html": ""}),
        json!({"due": null}),
        json!({"patch": {"tags": []}}),
    ];
    for (calls, fate) in [(empty.as_slice(), "stopped"), (&real, "sent")] {
        for fields in calls {
            assert_eq!(fates(&edit(&mut blog(), fields.clone())), [fate], "{fields}");
        }
    }
}

#[test]
fn the_refusal_names_the_fields_and_the_one_that_was_meant() {
    for (stray, meant) in [
        ("body", "body_html"),
        ("content", "body_html"),
        ("pined", "pinned"),
        ("tags", "patch.tags"),
    ] {
        let reply =
            parsed(&delivery(&edit(&mut blog(), json!({stray: "x"})))["replies"][0]).to_string();
        assert!(
            reply.contains(&format!(r#"probably meant \"{meant}\""#))
                && reply.contains("body_html, pinned, due, patch.tags"),
            "{reply}"
        );
    }
}

#[test]
fn what_may_be_an_action_or_a_change_passes() {
    let tools = [
        ("update_index", json!({"force": {}, "language": {}}), json!({})),
        (
            "update_app",
            json!({"app_id": {}, "version": {"type": "string"}, "title": {}}),
            json!({"app_id": 1, "version": "2.0"}),
        ),
        (
            "update_issue_assignee",
            json!({"issue_id": {}, "assignee_id": {}, "comment": {}}),
            json!({"issue_id": 1, "assignee_id": 2}),
        ),
        (
            "update_task",
            json!({"task_id": {}, "project_id": {}, "title": {}}),
            json!({"task_id": 1, "project_id": 2}),
        ),
        ("get_update", json!({"id": {}, "format": {}}), json!({"id": 1})),
    ];
    for (name, properties, arguments) in tools {
        let mut browser = offering(name, &json!({"properties": properties}));
        assert_eq!(fates(&browser.send(&tool_call(1, name, &arguments))), ["sent"], "{name}");
    }
}

#[test]
fn a_record_that_nobody_mentioned_is_a_note_and_in_strict_mode_a_hold() {
    let mut browser = blog();
    edit(&mut browser, json!({"pinned": true}));
    assert_eq!(browser.outcomes(), ["Noted write.unseen-record"]);
    browser.firewall.change(SITE, Change::Mode { mode: Some(Mode::Strict) });
    assert_eq!(fates(&edit(&mut browser, json!({"pinned": true}))), ["held"]);
    assert_eq!(
        fates(&edit(browser.chat(&["user: Pin post #7"]), json!({"pinned": true}))),
        ["sent"]
    );
}

#[test]
fn the_timeline_shows_before_and_after_and_tells_sent_refused_and_failed_apart() {
    let mut browser = blog();
    browser.send(&tool_call(1, "get_entry", &json!({})));
    browser.receive(&tool_result(1, r#"{"id":7,"pinned":false,"bodyHtml":"Old"}"#));
    edit(&mut browser, json!({"body_html": "New", "pinned": true, "version": 3}));
    browser.receive(&tool_result(2, "Saved."));
    edit(&mut browser, json!({"pinned": true}));
    browser.receive(&json!({"id": 2, "error": {"code": 1, "message": "Locked"}}));
    edit(&mut browser, json!({"pinned": true}));
    browser
        .take(Traffic { form: TrafficKind::Failed, status: Some(502), ..Traffic::default() }, None);
    edit(&mut browser, json!({}));

    let mut steps = browser.firewall.inventory(&browser.tab).steps;
    steps.retain(|step| {
        json!(step.subject)
            == json!({"type": "call", "of": {"channel": "tool", "name": "edit_post_entry"}})
    });
    assert_eq!(
        steps.iter().map(|it| it.outcome).collect::<Vec<_>>(),
        [Outcome::Refused, Outcome::Failed, Outcome::Failed, Outcome::Noted]
    );
    assert!(steps[0].changes.is_empty());
    let changes = steps[3].changes.iter().map(|it| json!([it.name, it.before, it.after]));
    assert_eq!(
        changes.collect::<Value>(),
        json!([["body_html", "Old", "New"], ["pinned", "false", "true"]])
    );
}
