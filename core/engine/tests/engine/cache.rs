//! One account's answer reaching another, and answers from memory.

use base64::prelude::*;
use serde_json::{Value, json};
use trifence_engine::{Change, Effect, StoreKey, Traffic, TrafficKind};

use crate::browser::{Browser, SITE, delivery, fates, parsed};
use crate::recording::{tool_call, tool_result};
use crate::updates::tool;

const MINE: &str = "crm://my/tasks";
const SHARED: &str = "crm://handbook";
const TEXT: &str = "Ring the harbour office about the winter mooring.";

fn jwt(subject: &str, serial: u32) -> String {
    let claims = json!({"sub": subject, "email": format!("{subject}@firm.example"), "jti": serial});
    format!("Bearer e30.{}.m4deUp", BASE64_URL_SAFE_NO_PAD.encode(claims.to_string()))
}

impl Browser {
    fn request(&mut self, token: &str, uri: &str) -> Vec<Effect> {
        self.token = Some(token.into());
        self.send(&json!({"id": 1, "method": "resources/read", "params": {"uri": uri}}))
    }

    fn read(
        &mut self,
        token: &str,
        uri: &str,
        (text, scope): (&str, &str),
        status: &str,
    ) -> Vec<Effect> {
        assert_eq!(fates(&self.request(token, uri)), ["sent"]);
        let reply = json!({"id": 1, "result": {"contents": [{"uri": uri, "text": text}], "ttlMs": 60_000, "cacheScope": scope}});
        let headers = [("x-cache-status".into(), status.into())].into();
        self.take(
            Traffic { form: TrafficKind::Received, headers, ..Traffic::default() },
            Some(&reply.to_string()),
        )
    }

    fn is_reused(&mut self, token: &str, uri: &str) -> bool {
        fates(&self.request(token, uri)) == ["stopped"]
    }
}

fn second_read(first: &str, second: &str, uri: &str, text: &str, status: &str) -> Vec<String> {
    let mut browser = Browser::new();
    browser.read(first, uri, (text, "private"), "MISS");
    browser.tab.tab += 1;
    browser.read(second, uri, (text, "private"), status);
    browser.outcomes()
}

#[test]
fn another_persons_answer_is_held_with_its_diagnosis() {
    for (status, rule) in [("HIT", "shared"), ("MISS", "lost-authorization"), ("", "crossed")] {
        assert_eq!(
            second_read(&jwt("a", 1), &jwt("b", 1), MINE, TEXT, status),
            [format!("Waiting cache.{rule}")]
        );
    }
    let signed = format!("{TEXT} For a@firm.example");
    assert_eq!(
        second_read(&jwt("a", 1), &jwt("b", 1), SHARED, &signed, ""),
        ["Waiting cache.crossed"]
    );
}

#[test]
fn a_refreshed_token_and_a_shared_document_are_quiet_and_an_opaque_token_only_warns() {
    assert!(second_read(&jwt("a", 1), &jwt("a", 2), MINE, TEXT, "HIT").is_empty());
    assert!(second_read(&jwt("a", 1), &jwt("b", 1), SHARED, TEXT, "MISS").is_empty());
    assert_eq!(second_read("one", "two", MINE, TEXT, "HIT"), ["Warned cache.maybe-crossed"]);
}

#[test]
fn a_sign_out_parts_opaque_tokens_across_a_restart_and_no_token_is_stored() {
    let mut browser = Browser::new();
    browser.read("m4deUpOne", MINE, (TEXT, "private"), "");
    let ledger = browser
        .saves(StoreKey::Ledger, |it| it.inspect(TrafficKind::SignOut, None))
        .unwrap()
        .to_string();
    assert!(
        !(ledger.clone() + &browser.firewall.save_session(&browser.tab).unwrap())
            .contains("m4deUp")
            && !ledger.contains("harbour")
    );
    let held =
        Browser::with(StoreKey::Ledger, &ledger).read("m4deUpTwo", MINE, (TEXT, "private"), "");
    let fallback = parsed(&delivery(&held)["text"]);
    assert_eq!(
        (fates(&held), fallback.get("result"), &fallback["id"]),
        (vec!["held"], None, &json!(1))
    );
}

fn remembering() -> Browser {
    let mut browser = Browser::new();
    browser.firewall.change(SITE, Change::ReuseAnswers { reuse: true });
    browser.read("a", MINE, (TEXT, "private"), "MISS");
    browser.read("a", SHARED, ("Open at nine.", "public"), "MISS");
    browser
}

#[test]
fn memory_shares_only_what_is_public_and_only_if_asked_to() {
    let mut browser = remembering();
    browser.now += 1000;
    let reply: Value = parsed(&delivery(&browser.request("a", MINE))["replies"][0]);
    assert_eq!(
        (&reply["result"]["contents"][0]["text"], &reply["result"]["ttlMs"]),
        (&json!(TEXT), &json!(59_000))
    );
    assert!(
        json!(browser.firewall.inventory(&browser.tab).steps)
            .to_string()
            .contains(r#""provenance":"memory""#)
    );
    assert_eq!(
        [
            browser.is_reused("b", SHARED),
            browser.is_reused("b", MINE),
            browser.is_reused("a", MINE)
        ],
        [true, false, false]
    );

    let mut unasked = Browser::new();
    unasked.read("a", SHARED, (TEXT, "public"), "");
    assert!(!unasked.is_reused("a", SHARED));
}

#[test]
fn memory_forgets() {
    let events: [fn(&mut Browser); 5] = [
        |it| it.now += 60_000,
        |it| {
            _ = it.receive(
                &json!({"method": "notifications/resources/updated", "params": {"uri": SHARED}}),
            );
        },
        |it| {
            _ = it.take(
                Traffic { form: TrafficKind::Failed, status: Some(403), ..Traffic::default() },
                None,
            );
        },
        |it| _ = it.inspect(TrafficKind::SignOut, None),
        |it| _ = it.read("a", "crm://me", (TEXT, "public"), ""),
    ];
    for (index, event) in events.into_iter().enumerate() {
        let mut browser = remembering();
        assert!(browser.is_reused("a", SHARED));
        event(&mut browser);
        assert!(!browser.is_reused("a", SHARED), "event {index}");
    }
}

/// What comes of the second of two people's calls of one tool, which both get `texts`.
fn second_call(
    tool: &Value,
    arguments: &Value,
    tokens: [&str; 2],
    texts: [&str; 2],
) -> Vec<String> {
    let mut browser = Browser::new();
    for (token, text) in tokens.into_iter().zip(texts) {
        (browser.token, browser.tab.tab) = (Some(token.into()), browser.tab.tab + 1);
        browser.receive(&json!({"id": 0, "result": {"tools": [tool]}}));
        browser.send(&tool_call(1, tool["name"].as_str().unwrap(), arguments));
        browser.receive(&tool_result(1, text));
    }
    browser.outcomes().into_iter().filter(|it| it.contains(" cache.")).collect()
}

fn shared_by_two(name: &str, description: &str, arguments: &Value, text: &str) -> Vec<String> {
    second_call(&tool(name, description, ""), arguments, [&jwt("a", 1), &jwt("b", 1)], [text; 2])
}

#[test]
fn a_tools_answer_is_held_when_it_says_that_it_is_anothers() {
    for (name, description, arguments, text) in [
        ("whoami", "", json!({}), "kim@firm.example"),
        (
            "user_info",
            "",
            json!({}),
            r#"{"email": "kim@firm.example", "manager": {"email": "c@firm.example"}}"#,
        ),
        ("get_user", "", json!({"user_id": "me"}), r#"{"email": "kim@firm.example"}"#),
        ("get_overview", "", json!({}), r#"{"data": {"viewer": {"login": "kim"}}}"#),
        ("list_calendars", "", json!({}), r#"[{"id": "kim@firm.example", "primary": true}]"#),
        ("get_me", "", json!({}), r#"{"login": "kim", "id": 4}"#),
        ("get_current_user", "", json!({}), "Name: Kim Lee\nEmail: kim@firm.example"),
        (
            "get_rights",
            "Returns the signed-in user's rights.",
            json!({}),
            r#"{"user": {"email": "kim@firm.example"}}"#,
        ),
        ("get_status", "", json!({}), r#"{"email": "kim@firm.example", "authenticated": true}"#),
        ("get_status", "", json!({}), r#"{"email": "a@firm.example", "credits": 12}"#),
        (
            "list_my_tasks",
            "",
            json!({"limit": 5}),
            r#"[{"title": "Quote", "assignee": "kim@firm.example"}]"#,
        ),
        (
            "get_page",
            "",
            json!({"id": "p1"}),
            r#"{"viewer": {"email": "kim@firm.example"}, "title": "Plan"}"#,
        ),
        ("get_page", "", json!({"id": "p1"}), "Signed in as kim@firm.example"),
    ] {
        assert_eq!(
            shared_by_two(name, description, &arguments, text),
            ["Waiting cache.crossed"],
            "{name} {text}"
        );
    }
    let fresh = [1, 2].map(|at| json!({"email": "kim@firm.example", "checked_at": at}).to_string());
    let outcomes = second_call(
        &tool("get_me", "", ""),
        &json!({}),
        [&jwt("a", 1), &jwt("b", 1)],
        [&fresh[0], &fresh[1]],
    );
    assert_eq!(outcomes, ["Waiting cache.crossed"]);
    let account = r#"{"email": "kim@firm.example", "plan": "basic"}"#;
    assert_eq!(
        shared_by_two("get_account", "", &json!({}), account),
        ["Warned cache.maybe-crossed"]
    );
}

#[test]
fn colleagues_who_read_the_same_thing_get_nothing() {
    let page = r#"{"title": "Rota", "author": {"email": "a@firm.example"}, "body": "For swaps, ask a@firm.example."}"#;
    for (name, description, arguments, text) in [
        ("get_page", "Reads a page as the current user.", json!({"id": "p1"}), page),
        ("get_handbook", "", json!({}), page),
        ("list_pages", "Lists the pages that the current user can see.", json!({}), page),
        (
            "get_user",
            "",
            json!({"user_id": "u1"}),
            r#"{"email": "a@firm.example", "role": "editor"}"#,
        ),
        ("get_my_team", "", json!({}), r#"{"name": "Sales", "email": "sales@firm.example"}"#),
        ("list_my_projects", "", json!({}), r#"[{"name": "Roof", "lead": "a@firm.example"}]"#),
        (
            "list_my_tasks",
            "",
            json!({}),
            "You have no open tasks today, and none that are overdue.",
        ),
        (
            "list_users",
            "",
            json!({}),
            r#"[{"email": "a@firm.example"}, {"email": "c@firm.example"}]"#,
        ),
        ("list_users", "", json!({}), r#"[{"email": "a@firm.example"}]"#),
        ("get_ticket", "", json!({"id": "t1"}), "It fails when I am logged in as a@firm.example."),
        ("get_shares", "", json!({"id": "p1"}), r#"{"role": "viewer", "email": "a@firm.example"}"#),
        (
            "get_my_manager",
            "Gets the signed-in user's manager.",
            json!({}),
            r#"{"mail": "c@firm.example"}"#,
        ),
        (
            "list_my_projects",
            "",
            json!({}),
            r#"[{"name": "Roof", "lead": {"email": "c@firm.example"}}]"#,
        ),
        ("list_my_calendars", "", json!({}), r#"[{"id": "holidays@group.example"}]"#),
        ("get_me", "", json!({}), "Error: too many requests. Write to help@vendor.example"),
        (
            "get_file",
            "",
            json!({"path": "a.json"}),
            r#"{"current_user": {"email": "a@firm.example"}}"#,
        ),
        ("get_ticket", "", json!({"id": "t1"}), "Logged in as a@firm.example I get an error."),
        ("list_my_repos", "", json!({}), r#"[{"name": "shop", "owner": {"login": "firm"}}]"#),
        ("update_my_profile", "", json!({}), r#"{"email": "kim@firm.example"}"#),
    ] {
        assert_eq!(shared_by_two(name, description, &arguments, text), [""; 0], "{name} {text}");
    }
    for uri in [
        "wiki://rota",
        "git://firm/my-app/README.md",
        "wiki://pages/about-me",
        "https://my.firm.example/rota",
        "mail://team/inbox",
    ] {
        assert_eq!(second_read(&jwt("a", 1), &jwt("b", 1), uri, page, "MISS"), [""; 0], "{uri}");
    }
    let card = r#"{"email": "a@firm.example", "role": "editor, second floor"}"#;
    assert_eq!(second_read(&jwt("a", 1), &jwt("b", 1), "hr://users/a", card, "MISS"), [""; 0]);
}

#[test]
fn a_resource_without_hints_is_known_by_its_owner() {
    let mut browser = Browser::new();
    for account in ["a", "b"] {
        browser.request(&jwt(account, 1), "app://session");
        let text = r#"{"email": "kim@firm.example", "authorized": true}"#;
        browser.receive(&json!({"id": 1, "result": {"contents": [{"text": text}]}}));
    }
    assert_eq!(browser.outcomes(), ["Waiting cache.crossed"]);
}

#[test]
fn asking_who_one_is_again_is_quiet_with_any_new_token() {
    let (me, text) = (tool("get_me", "", ""), r#"{"email": "kim@firm.example"}"#);
    assert_eq!(second_call(&me, &json!({}), [&jwt("a", 1), &jwt("a", 2)], [text; 2]), [""; 0]);
    assert_eq!(
        second_call(&me, &json!({}), ["one", "two"], [text; 2]),
        ["Noted cache.maybe-crossed"]
    );
    let own = [text, r#"{"email": "b@firm.example"}"#];
    assert_eq!(second_call(&me, &json!({}), [&jwt("a", 1), &jwt("b", 1)], own), [""; 0]);
}

#[test]
fn a_tools_answer_never_comes_from_memory() {
    let mut browser = remembering();
    browser.send(&tool_call(1, "get_me", &json!({})));
    browser.receive(
        &json!({"id": 1, "result": {"content": [], "ttlMs": 60_000, "cacheScope": "private"}}),
    );
    assert_eq!(fates(&browser.send(&tool_call(1, "get_me", &json!({})))), ["sent"]);
}

#[test]
fn signing_out_and_in_again_only_warns_of_a_tools_answer() {
    let mut browser = Browser::new();
    for _ in 0..2 {
        browser.inspect(TrafficKind::SignOut, None);
        browser.send(&tool_call(1, "get_me", &json!({})));
        browser.receive(&tool_result(1, r#"{"login": "kim"}"#));
    }
    assert_eq!(browser.outcomes(), ["Warned cache.maybe-crossed"]);
}
