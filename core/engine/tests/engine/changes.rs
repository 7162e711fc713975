//! What the log says that an update really changed.

use serde_json::{Value, json};
use trifence_engine::{Command, GeneralChange, Outcome, TrafficKind};

use crate::browser::{Browser, fates};
use crate::log::logged;
use crate::recording::{tool_call, tool_result};
use crate::script::Player;
use crate::updates::tool;

fn tracker() -> Browser {
    let mut browser = Browser::new();
    let tools = [
        tool("get_issue", "", "owner* repo* issue_number*"),
        tool("list_issue_comments", "", "owner* repo* issue_number*"),
        tool("close_issue", "", "owner* repo* issue_number*"),
        tool(
            "issue_write",
            "",
            "method*<create|update> owner* repo* issue_number title state labels[] add_labels[] due",
        ),
        tool("get_record", "", "id*"),
        tool("update_record", "", "id* fields*{} dry_run"),
        tool("update_records", "", "records*[]"),
        tool("update_task", "", "task_id field new_value"),
        tool("update_stock", "", "sku* depot_id* count*"),
        tool("update_cells", "", "spreadsheet_id* range* text*"),
        tool("read_file", "", "path*"),
        tool("write_file", "", "path* content* mode<rewrite|append>"),
        tool("edit_file", "", "path* edits*[]"),
    ];
    browser.receive(&json!({"id": 0, "result": {"tools": tools}}));
    browser
}

fn issue(mut fields: Value) -> Value {
    let place = json!({"owner": "ann", "repo": "shop", "issue_number": 7});
    for (key, value) in place.as_object().unwrap() {
        fields.as_object_mut().unwrap().entry(key).or_insert_with(|| value.clone());
    }
    fields
}

impl Browser {
    /// Returns the call's changes, as `name comparison before → after`.
    fn exchange(&mut self, tool: &str, arguments: &Value, result: &str) -> Vec<String> {
        self.send(&tool_call(1, tool, arguments));
        let steps = self.firewall.inventory(&self.tab).steps;
        self.receive(&tool_result(1, result));
        let lines = steps[0].changes.iter().map(|it| {
            let (before, after) = (it.before.as_deref().unwrap_or("?"), it.after.as_ref().unwrap());
            format!("{} {:?} {before} → {after}", it.name, it.comparison.unwrap())
        });
        lines.collect()
    }

    fn read_issue(&mut self) -> &mut Self {
        let found = json!({
            "id": 90_210, "number": 7, "title": "Slow cart", "state": "OPEN",
            "labels": [{"id": 1, "name": "bug"}, {"id": 2, "name": "web"}],
            "milestone": {"id": 5, "number": 7, "title": "Spring"},
        });
        self.exchange("get_issue", &issue(json!({})), &found.to_string());
        self
    }

    fn write_issue(&mut self, mut fields: Value) -> Vec<String> {
        fields["method"] = "update".into();
        self.exchange("issue_write", &issue(fields), "Saved.")
    }
}

#[test]
fn before_is_the_last_value_read_or_written() {
    let mut browser = tracker();
    assert_eq!(
        browser
            .read_issue()
            .write_issue(json!({"title": "Slow checkout", "state": "open", "due": "May"})),
        [
            "title Changed Slow cart → Slow checkout",
            "state Same OPEN → open",
            "due Unknown ? → May"
        ]
    );
    assert_eq!(
        browser.write_issue(json!({"title": "Slow checkout", "due": "June"})),
        ["title Same Slow checkout → Slow checkout", "due Changed May → June"]
    );
    assert_eq!(
        browser.read_issue().write_issue(json!({"title": "Slow cart"})),
        ["title Same Slow cart → Slow cart"]
    );
}

#[test]
fn a_write_that_failed_or_was_only_tried_leaves_before_as_it_was() {
    for failure in [
        "Error: locked",
        r#"{"ok": false}"#,
        r#"{"message": "Not Found", "status": "404"}"#,
        r#"{"error": {"message": "Locked"}}"#,
    ] {
        let mut browser = tracker();
        browser.read_issue().exchange(
            "issue_write",
            &issue(json!({"method": "update", "title": "B"})),
            failure,
        );
        assert_eq!(browser.firewall.inventory(&browser.tab).steps[1].outcome, Outcome::Failed);
        assert_eq!(browser.write_issue(json!({"title": "B"})), ["title Changed Slow cart → B"]);
    }
    let mut browser = tracker();
    let mut call = json!({"id": "r1", "fields": {"size": 2}, "dry_run": true});
    assert!(browser.exchange("update_record", &call, "Would save.").is_empty());
    call["dry_run"] = false.into();
    assert_eq!(browser.exchange("update_record", &call, "Saved."), ["fields.size Unknown ? → 2"]);
}

#[test]
fn before_is_unknown_once_the_record_may_have_changed_unseen() {
    let events: [fn(&mut Browser); 6] = [
        |it| _ = it.exchange("close_all_issues", &json!({}), "Closed."),
        |it| {
            let partly = r#"{"data": {"issueUpdate": {"issue": null, "userErrors": [{"message": "Invalid"}]}}}"#;
            it.exchange(
                "issue_write",
                &issue(json!({"method": "update", "labels": ["bug"]})),
                partly,
            );
        },
        |it| _ = it.exchange("close_issue", &issue(json!({})), "Closed."),
        |it| _ = it.write_issue(json!({"add_labels": ["urgent"]})),
        |it| _ = it.inspect(TrafficKind::SignOut, None),
        |it| _ = it.firewall.command(&it.tab, Command::Forget, 0),
    ];
    for (index, event) in events.into_iter().enumerate() {
        let mut browser = tracker();
        event(browser.read_issue());
        assert_eq!(
            browser.write_issue(json!({"labels": ["bug"]})),
            ["labels Unknown ? → bug"],
            "{index}"
        );
    }
}

#[test]
fn a_number_means_one_record_only_in_its_own_place() {
    let mut browser = tracker();
    assert_eq!(
        browser.read_issue().write_issue(json!({"repo": "blog", "title": "A"})),
        ["title Unknown ? → A"]
    );
    browser.exchange(
        "list_issue_comments",
        &issue(json!({})),
        r#"[{"number": 7, "title": "A comment"}]"#,
    );
    assert_eq!(browser.write_issue(json!({"title": "B"})), ["title Changed Slow cart → B"]);
}

#[test]
fn two_spellings_of_a_value_are_the_same_and_two_kinds_prove_nothing() {
    let long = "word ".repeat(100);
    let option = json!({"id": "x", "type": "multi_select", "multi_select": [{"id": "1", "name": "A"}, {"id": "2", "name": "B"}]});
    for (field, read, written, expected) in [
        ("status", json!({"id": "3", "name": "Done"}), json!({"name": "Done"}), "Same"),
        ("status", json!({"id": "3", "name": "Done"}), json!("Open"), "Changed"),
        ("labels", json!([{"name": "a"}, {"name": "b"}]), json!(["b", "a"]), "Same"),
        ("labels", json!(["a", "b"]), json!(["a", "a"]), "Changed"),
        ("labels", json!(["a"]), json!([]), "Changed"),
        ("steps", json!(["a", "b"]), json!(["b", "a"]), "Changed"),
        ("Tags", option, json!({"multi_select": [{"name": "A"}]}), "Changed"),
        ("flags", json!({"a": true, "b": false}), json!({"a": false, "b": true}), "Changed"),
        ("size", json!("5"), json!(5.0), "Same"),
        ("size", json!("1500.00"), json!(1500), "Same"),
        ("version", json!("1.10"), json!("1.1"), "Changed"),
        ("due", json!(null), json!(""), "Same"),
        ("title", json!("go"), json!("Go"), "Changed"),
        ("body", json!(long.clone() + "a"), json!(long + "b"), "Changed"),
        ("priority", json!("High"), json!(2), "Unknown"),
        ("state", json!("Done"), json!("4f1c9a52-77d0-4b1e-9a40-0c1d2e3f4a5b"), "Unknown"),
        ("start", json!("2027-01-05T10:00:00+01:00"), json!("2027-01-05T09:00:00Z"), "Unknown"),
    ] {
        let mut browser = tracker();
        browser.exchange(
            "get_record",
            &json!({"id": "r1"}),
            &json!({"id": "r1", "fields": {field: read}}).to_string(),
        );
        let changes =
            browser.exchange("update_record", &json!({"id": "r1", "fields": {field: written}}), "");
        assert!(changes[0].starts_with(&format!("fields.{field} {expected} ")), "{changes:?}");
    }
}

#[test]
fn a_record_is_found_in_every_format() {
    for read in [
        r#"{"data": {"tasks": [{"task_id": "t1", "dueDate": "May"}, {"task_id": "t2", "dueDate": "June"}]}}"#,
        r#"{"dueDate": "May", "done": false}"#,
        "Due date: May\nDone: no",
        "| ID | Due date |\n|---|---|\n| t2 | June |\n| t1 | May |",
        "- id: t1\n  due_date: May",
    ] {
        let mut browser = tracker();
        browser.exchange("get_task", &json!({"task_id": "t1"}), read);
        let update = json!({"task_id": "t1", "field": "due_date", "new_value": "May"});
        assert_eq!(
            browser.exchange("update_task", &update, ""),
            ["due_date Same May → May"],
            "{read}"
        );
    }
}

#[test]
fn a_file_is_a_record_and_an_edit_brings_its_own_before() {
    let mut browser = tracker();
    let write = |text: &str| json!({"path": "/a.txt", "content": text});
    browser.exchange("read_file", &json!({"path": "/a.txt"}), "Error log");
    assert_eq!(
        browser.exchange("write_file", &write("Error log"), "Written."),
        ["content Same Error log → Error log"]
    );
    let edits = json!({"path": "/a.txt", "edits": [{"oldText": "log", "newText": "list"}, {"oldText": "E", "newText": "E"}]});
    assert_eq!(
        browser.exchange("edit_file", &edits, "Edited."),
        ["edits Changed log → list", "edits Same E → E"]
    );
    assert_eq!(
        browser.exchange("write_file", &write("Error log"), "Written."),
        ["content Unknown ? → Error log"]
    );
}

#[test]
fn a_secret_is_compared_and_never_shown() {
    let mut browser = tracker();
    let update = json!({"id": "r1", "fields": {"password": "m4deUp-9"}});
    browser.exchange("update_record", &update, "");
    assert_eq!(
        browser.exchange("update_record", &update, ""),
        ["fields.password Same •••••••• → ••••••••"]
    );
    assert!(!browser.firewall.save_session(&browser.tab).unwrap().contains("m4deUp"));
}

#[test]
fn with_recording_off_an_entry_has_verdicts_and_fingerprints_and_no_value() {
    let mut browser = tracker();
    let update = issue(json!({"method": "update", "title": "Slow cart", "state": "closed"}));
    let entry = |browser: &mut Browser, arguments: &Value| {
        logged(&browser.send(&tool_call(1, "issue_write", arguments))).remove(0)
    };
    let first = entry(browser.chat(&["user: Close issue 7."]).read_issue(), &update);
    let blank = |name, comparison| json!({"name": name, "before": null, "after": null, "comparison": comparison, "record": 0});
    assert_eq!(first["changes"], json!([blank("title", "same"), blank("state", "changed")]));
    assert!(["Slow", "closed", "shop"].iter().all(|it| !first.to_string().contains(it)), "{first}");

    let refused = entry(&mut browser, &issue(json!({"method": "update"})));
    assert_eq!((&refused["chat"], &refused["records"]), (&first["chat"], &first["records"]));
    let elsewhere = entry(&mut browser, &issue(json!({"method": "update", "repo": "blog"})));
    assert_ne!(elsewhere["records"], first["records"]);

    browser.firewall.change_general(GeneralChange::Recording { recording: true }).unwrap();
    let later = entry(browser.chat(&["user: Something else."]), &update);
    assert_ne!(later["chat"], first["chat"]);
    assert_eq!(
        later["records"],
        json!([{"id": first["records"][0]["id"], "label": "ann / shop / 7"}])
    );
}

#[test]
fn a_batch_names_each_record_and_counts_what_it_has_no_room_for() {
    let mut browser = tracker();
    let records: Value =
        (0..40).map(|n| json!({"id": format!("r{n}"), "fields": {"size": n}})).collect();
    let entry =
        logged(&browser.send(&tool_call(1, "update_records", &json!({"records": records}))))
            .remove(0);
    assert_eq!((&entry["changes"][24]["record"], &entry["unlisted"]), (&json!(24), &json!(15)));
    assert_ne!(entry["records"][0], entry["records"][1]);
}

#[test]
fn a_required_id_in_doubt_keeps_records_apart() {
    let mut browser = tracker();
    let mut stock = |depot| {
        browser.exchange("update_stock", &json!({"sku": "A", "depot_id": depot, "count": 5}), "")
    };
    assert_eq!(
        ["north", "south", "north"].map(&mut stock),
        [["count Unknown ? → 5"], ["count Unknown ? → 5"], ["count Same 5 → 5"]]
    );
}

#[test]
fn an_old_version_is_not_what_a_record_holds() {
    let mut browser = tracker();
    browser.exchange("get_record", &json!({"id": "r1"}), r#"{"id": "r1", "title": "New"}"#);
    browser.exchange(
        "get_record",
        &json!({"id": "r1", "version": 3}),
        r#"{"id": "r1", "title": "Old"}"#,
    );
    let revert = json!({"id": "r1", "fields": {"title": "Old"}});
    assert_eq!(browser.exchange("update_record", &revert, ""), ["fields.title Changed New → Old"]);
}

#[test]
fn a_change_that_its_own_result_belies_is_taken_back() {
    let mut browser = tracker();
    browser.exchange(
        "get_record",
        &json!({"id": "r1"}),
        r#"{"id": "r1", "stage": "todo", "size": 1}"#,
    );
    let fields = json!({"stage": "done", "size": 2, "Kim Lee": "away"});
    browser.send(&tool_call(1, "update_record", &json!({"id": "r1", "fields": fields})));
    let entry =
        logged(&browser.receive(&tool_result(1, r#"{"id": "r1", "stage": "todo", "size": 2}"#)))
            .remove(0);
    let marks =
        entry["changes"].as_array().unwrap().iter().map(|it| json!([it["name"], it["comparison"]]));
    assert_eq!(
        marks.collect::<Value>(),
        json!([["fields.stage", "unknown"], ["fields.size", "changed"], ["…", "unknown"]])
    );
}

#[test]
fn writing_the_same_again_is_no_same_value_where_it_may_act_again() {
    let mut browser = tracker();
    let take_one = json!({"id": "r1", "fields": {"stock_delta": -1}});
    browser.exchange("update_record", &take_one, "");
    assert_eq!(
        browser.exchange("update_record", &take_one, ""),
        ["fields.stock_delta Unknown ? → -1"]
    );
    let fill = |range| {
        browser.exchange(
            "update_cells",
            &json!({"spreadsheet_id": "s", "range": range, "text": range}),
            "",
        )
    };
    assert_eq!(["A1:B1", "A1", "A1:B1"].map(fill)[2], ["text Unknown ? → A1:B1"]);
}

#[test]
fn a_hosts_own_calls_are_compared_and_an_empty_one_is_refused_at_its_approval() {
    let call = |id: &str, tool: &str, input: &Value| {
        let block = json!({"type": "tool_use", "id": id, "name": format!("Office:{tool}")});
        let delta = json!({"type": "input_json_delta", "partial_json": input.to_string()});
        [
            json!({"type": "content_block_start", "index": 0, "content_block": block}),
            json!({"type": "content_block_delta", "index": 0, "delta": delta}),
            json!({"type": "content_block_stop", "index": 0}),
        ]
        .map(|it| format!("< {it}"))
        .join("\n")
    };
    let result = json!({"type": "tool_result", "tool_use_id": "c1", "content": [{"type": "text", "text": r#"{"id": "t1", "size": 1}"#}]});
    let chat = "https://claude.ai/api/organizations/o/chat_conversations/k";
    let script = [
        format!("@ {chat}/completion text/event-stream\n> {}", json!({"prompt": "Tidy task t1."})),
        call("c1", "get_task", &json!({"id": "t1"})),
        format!(
            "< {}",
            json!({"type": "content_block_start", "index": 1, "content_block": result})
        ),
        format!("< {}", json!({"type": "content_block_stop", "index": 1})),
        call("c2", "update_task", &json!({"id": "t1", "fields": {"size": 1}})),
        call("c3", "update_task", &json!({"id": "t1", "fields": {}})),
        format!(
            "@ {chat}/tool_approval\n> {}",
            json!({"tool_use_id": "c3", "is_approved": true, "approval_option": "once"})
        ),
    ];
    let mut player = Player::new();
    assert_eq!(fates(&player.play(&script.join("\n"), "")), ["stopped"]);
    let steps = player.browser.firewall.inventory(&player.browser.tab).steps;
    assert_eq!(
        (steps[0].outcome, json!(steps[1].changes[0].comparison)),
        (Outcome::Refused, json!("same"))
    );
}
