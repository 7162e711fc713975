//! One account's answer reaching another, and answers from memory.

use base64::prelude::*;
use serde_json::{Value, json};
use trifence_engine::{Change, Effect, StoreKey, Traffic, TrafficKind};

use crate::browser::{Browser, SITE, delivery, fates, parsed};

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
