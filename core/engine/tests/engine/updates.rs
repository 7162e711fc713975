//! Which calls change nothing, in the shapes that real connectors give their tools.

use serde_json::{Value, json};
use trifence_engine::Sender;

use crate::recording::Recording;

/// `fields` are names parted by blanks. `*` after one requires it, and `{}`, `[]` and `<a|b>` make
/// it an object, a list and a choice.
pub(crate) fn schema(fields: &str) -> Value {
    let (mut properties, mut required) = (json!({}), Vec::new());
    for field in fields.split_whitespace() {
        let (name, marks) = field.split_at(field.find(['*', '{', '[', '<']).unwrap_or(field.len()));
        required.extend(marks.starts_with('*').then_some(name));
        properties[name] = match marks.trim_start_matches('*') {
            "" => json!({"type": "string"}),
            "{}" => json!({"type": "object"}),
            "[]" => json!({"type": "array"}),
            choices => {
                json!({"enum": choices.trim_matches(['<', '>']).split('|').collect::<Vec<_>>()})
            }
        };
    }
    json!({"type": "object", "properties": properties, "required": required})
}

pub(crate) fn tool(name: &str, description: &str, fields: &str) -> Value {
    json!({"name": name, "description": description, "inputSchema": schema(fields)})
}

fn with_items(mut tool: Value, list: &str, items: Value) -> Value {
    tool["inputSchema"]["properties"][list]["items"] = items;
    tool
}

fn described(mut tool: Value, field: &str, description: &str) -> Value {
    tool["inputSchema"]["properties"][field]["description"] = description.into();
    tool
}

/// `empty` and `real` list the arguments of calls.
#[track_caller]
fn assert_sorts(tool: &Value, empty: &Value, real: &Value) {
    let mut recording = Recording::new();
    if tool.get("inputSchema").is_some() {
        recording.message(
            "https://tools.example/mcp",
            Sender::Server,
            &json!({"id": 0, "result": {"tools": [tool]}}),
        );
    }
    let name = tool["name"].as_str().unwrap();
    for (calls, is_empty) in [(empty, true), (real, false)] {
        for arguments in calls.as_array().unwrap() {
            let call = crate::recording::tool_call(1, name, arguments);
            let verdict = recording.message("https://tools.example/mcp", Sender::Client, &call);
            let is_refused = verdict.findings.iter().any(|it| it.rule == "write.empty");
            assert_eq!(is_refused, is_empty, "{name} {arguments}");
        }
    }
}

#[test]
fn a_mode_only_picks_the_operation_unless_it_is_the_change() {
    assert_sorts(
        &tool(
            "wiki_update_page",
            "",
            "page_id* command*<update_title|replace_text|archive> title text",
        ),
        &json!([{"page_id": "p", "command": "update_title"}, {"page_id": "p", "command": "replace_text"}]),
        &json!([{"page_id": "p", "command": "archive"}, {"page_id": "p", "command": "replace_text", "text": ""}]),
    );
    assert_sorts(
        &tool("manage_event", "", "action* event_id calendar_id title place"),
        &json!([{"action": "update", "event_id": "e", "calendar_id": "primary"}]),
        &json!([{"action": "delete", "event_id": "e"}, {"action": "create"}, {"action": "update", "event_id": "e", "place": "Hall"}]),
    );
    assert_sorts(
        &tool("label_write", "", "method*<create|update> owner* repo* name* new_name color"),
        &json!([{"method": "update", "owner": "o", "repo": "r", "name": "bug"}]),
        &json!([{"method": "create", "owner": "o", "repo": "r", "name": "bug"}]),
    );
    assert_sorts(
        &tool("update_monitor", "", "id* method<GET|PATCH> action<allow|deny>"),
        &json!([]),
        &json!([{"id": "m", "method": "PATCH"}, {"id": "m", "action": "deny"}]),
    );
}

#[test]
fn a_save_is_an_update_when_it_has_an_id_that_it_could_do_without() {
    assert_sorts(
        &tool(
            "save_project",
            "Creates a project, or updates the one with this id.",
            "id name state lead addTeams[]",
        ),
        &json!([{"id": "p"}, {"id": "p", "status": "done"}, {"id": "p", "addTeams": []}]),
        &json!([{}, {"name": "Roof"}, {"id": "p", "lead": null}]),
    );
    for other in [
        tool("save_post", "Bookmarks a post.", "post_id folder note"),
        tool("upsert_user", "Creates or updates a user.", "id* name role"),
    ] {
        assert_sorts(&other, &json!([]), &json!([{"post_id": "p"}, {"id": "p"}]));
    }
}

#[test]
fn a_patch_may_be_json_text_and_a_body_that_looks_like_one_is_a_value() {
    assert_sorts(
        &tool("update_ticket", "", "ticket_key* fields extra_fields body value"),
        &json!([{"ticket_key": "T-1", "fields": " { } ", "extra_fields": "{}"}]),
        &json!([
            {"ticket_key": "T-1", "fields": "{\"assignee\": null}"}, {"ticket_key": "T-1", "fields": "{\"id\": 4}"},
            {"ticket_key": "T-1", "fields": "{broken"}, {"ticket_key": "T-1", "body": "{}"}, {"ticket_key": "T-1", "value": "[]"},
        ]),
    );
}

#[test]
fn an_empty_list_of_edits_is_nothing_and_any_other_empty_list_clears() {
    assert_sorts(
        &tool("batch_update_sheet", "", "spreadsheetId* requests*[]"),
        &json!([{"spreadsheetId": "s", "requests": []}, {"spreadsheetId": "s", "requests": [{}]}]),
        &json!([{"spreadsheetId": "s", "requests": [{"addSheet": {}}]}]),
    );
    assert_sorts(
        &tool("modify_email", "", "messageId* labelIds[] addLabelIds[] labels_to_remove[]"),
        &json!([{"messageId": "m", "addLabelIds": [], "labels_to_remove": []}]),
        &json!([{"messageId": "m", "labelIds": []}, {"messageId": "m", "addLabelIds": ["STARRED"]}]),
    );
    assert_sorts(
        &tool("update_view", "", "view_id* fields[] inputs[] filters{} metadata{}"),
        &json!([]),
        &json!([{"view_id": "v", "fields": []}, {"view_id": "v", "inputs": []}, {"view_id": "v", "filters": {}}, {"view_id": "v", "metadata": {}}]),
    );
    assert_sorts(
        &tool("update_filters", "", "view_id* filters*{}"),
        &json!([]),
        &json!([{"view_id": "v", "filters": {}}]),
    );
}

#[test]
fn a_batch_is_empty_only_if_all_its_items_are() {
    let batch = |records: Value| json!({"baseId": "b", "tableId": "t", "records": records});
    let (blank, filled) =
        (json!({"id": "r1", "fields": {}}), json!({"id": "r2", "fields": {"Done": false}}));
    let listed = tool("update_records", "", "baseId* tableId* records*[]");
    for tool in [with_items(listed.clone(), "records", schema("id* fields*{}")), listed] {
        assert_sorts(
            &tool,
            &json!([batch(json!([])), batch(json!([blank, blank]))]),
            &json!([batch(json!([blank, filled]))]),
        );
    }
    assert_sorts(
        &tool("update_records", "", "records*[]"),
        &json!([{"records": [{"Id": "1"}]}]),
        &json!([{"records": [{"Id": "1", "Reason": "Other"}]}]),
    );
    assert_sorts(
        &with_items(tool("update_tasks", "", "tasks*[]"), "tasks", schema("id* content due")),
        &json!([{"tasks": [{"id": "1"}, {"id": "2", "title": "Misnamed"}]}]),
        &json!([{"tasks": [{"id": "1", "due": "Monday"}]}]),
    );
    assert_sorts(
        &tool("bulk_update_tasks", "", "task_ids*[] status tags[]"),
        &json!([{"task_ids": ["1", "2"]}]),
        &json!([{"task_ids": ["1", "2"], "tags": []}]),
    );
    assert_sorts(
        &with_items(
            tool("update_playlist_tracks", "", "playlist_id* tracks*[]"),
            "tracks",
            schema("id* volume"),
        ),
        &json!([]),
        &json!([{"playlist_id": "p", "tracks": []}, {"playlist_id": "p", "tracks": [{"id": "1"}]}]),
    );
}

#[test]
fn a_wrapper_is_judged_by_the_operations_inside_it() {
    let run = |calls: &[(&str, Value)]| json!({"tools": calls.iter().map(|(slug, it)| json!({"tool_slug": slug, "arguments": it})).collect::<Value>()});
    let bare = ("TRACKER_UPDATE_AN_ISSUE", json!({"owner": "o", "repo": "r", "issue_number": 7}));
    assert_sorts(
        &tool("MULTI_EXECUTE", "", "tools*[] thought"),
        &json!([
            run(&[bare.clone(), bare.clone()]),
            run(&[("CRM_UPDATE_WIDGET", json!({"id": "w", "properties": {}}))])
        ]),
        &json!([
            run(&[bare.clone(), ("TRACKER_LIST_ISSUES", json!({}))]),
            run(&[("TRACKER_UPDATE_ISSUE", json!({"issue_id": "i", "project_id": "p"}))]),
            run(&[(
                "TRACKER_UPDATE_PULL_REQUEST_BRANCH",
                json!({"owner": "o", "repo": "r", "pull_number": 7})
            )]),
            run(&[("READER_UPDATE_FEED", json!({"feed_id": "f"}))]),
        ]),
    );
    let edit = |inputs: Value| json!({"cloudId": "c", "name": "editJiraIssue", "inputs": inputs});
    assert_sorts(
        &tool("executeWrite", "", "name* cloudId* inputs{}"),
        &json!([
            edit(json!({"issueIdOrKey": "A-1", "fields": {}})),
            edit(r#"{"issueIdOrKey": "A-1"}"#.into())
        ]),
        &json!([edit(json!({"issueIdOrKey": "A-1", "fields": {"labels": []}}))]),
    );
    let post = |id: &str, parameters: Value| json!({"operation_id": id, "parameters": parameters});
    assert_sorts(
        &tool("billing_api_write", "", "operation_id* parameters{}"),
        &json!([post("PostCustomersCustomer", json!({"customer": "c1"}))]),
        &json!([
            post("PostInvoicesInvoiceFinalize", json!({"invoice": "i1"})),
            post("PostCustomers", json!({}))
        ]),
    );
    assert_sorts(
        &tool("execute_action", "", "action* instructions params{}"),
        &json!([]),
        &json!([{"action": "update_issue", "instructions": "Close it", "params": {"id": "i"}}]),
    );
}

#[test]
fn an_id_can_be_the_new_value() {
    for (name, fields, arguments) in [
        (
            "update_quote",
            "quoteId* quoteNumber title",
            json!({"quoteId": "q", "quoteNumber": "Q-2"}),
        ),
        (
            "update_task_project",
            "task_id* project_id* note",
            json!({"task_id": "t", "project_id": "p"}),
        ),
        ("update_deal", "deal_id* contact_id* note", json!({"deal_id": "d", "contact_id": "c"})),
        (
            "update_subscription",
            "subscription_id* price_id* quantity coupon",
            json!({"subscription_id": "s", "price_id": "p"}),
        ),
        ("update_default_calendar", "calendar_id* scope note", json!({"calendar_id": "c"})),
        (
            "update_booking",
            "id* table_id owner",
            json!({"id": "b", "table_id": "4", "owner": "kim"}),
        ),
        ("update_assignee", "id* assignee{}", json!({"id": "t", "assignee": {"id": "u"}})),
        ("update_page", "id* slug key", json!({"id": "p", "slug": "about"})),
    ] {
        assert_sorts(&tool(name, "", fields), &json!([]), &json!([arguments]));
    }
    assert_sorts(
        &tool("update_issue_comment", "", "issue_id* comment_id* body"),
        &json!([{"issue_id": "i", "comment_id": "c"}]),
        &json!([]),
    );
}

#[test]
fn what_steers_one_write_is_the_content_of_another() {
    for (tool, arguments) in [
        (tool("update_settings", "", "theme notify api_key"), json!({"notify": false})),
        (tool("update_subscriber", "", "id* name notify"), json!({"id": "s", "notify": false})),
        (tool("update_ban", "", "id* expires reason"), json!({"id": "b", "reason": "Spam"})),
        (
            tool("update_order", "", "id* size reason<lost|broken>"),
            json!({"id": "o", "reason": "lost"}),
        ),
        (
            tool("update_share", "", "id* action*<view|edit> note"),
            json!({"id": "s", "action": "edit"}),
        ),
        (tool("update_connection", "", "id* name api_key"), json!({"id": "c", "api_key": "k"})),
        (
            tool("update_deal", "", "id* name expected_revenue"),
            json!({"id": "d", "expected_revenue": "9"}),
        ),
        (
            described(
                tool("update_leave", "", "id* days reason"),
                "reason",
                "Why the leave is taken.",
            ),
            json!({"id": "l", "reason": "Flu"}),
        ),
        (
            described(
                tool("update_task_assignee", "", "task_id* user"),
                "user",
                "Omit to unassign.",
            ),
            json!({"task_id": "t"}),
        ),
        (
            tool("update_object", "Replaces an object's content.", "id* data*{}"),
            json!({"id": "o", "data": {}}),
        ),
        (tool("set_attributes", "", "id* attributes*{}"), json!({"id": "o", "attributes": {}})),
        (tool("change_invite_code", "", "id* code"), json!({"id": "g"})),
    ] {
        assert_sorts(&tool, &json!([]), &json!([arguments]));
    }
}

#[test]
fn without_a_schema_only_a_profile_or_an_empty_patch_removes_the_doubt() {
    let pull = json!({"owner": "o", "repo": "r", "pullNumber": 3});
    assert_sorts(&json!({"name": "update_pull_request"}), &json!([pull]), &json!([]));
    assert_sorts(&json!({"name": "update_pull_request_branch"}), &json!([]), &json!([pull]));
    assert_sorts(
        &json!({"name": "update_contact"}),
        &json!([{"id": "c", "patch": {}}]),
        &json!([{"id": "c"}]),
    );
}
