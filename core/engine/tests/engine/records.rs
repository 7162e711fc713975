//! People and private text are found in a result however the connector lays it out.

use base64::prelude::*;
use serde_json::json;

use crate::flow::{after_note, inbox};
use crate::recording::{NOTE, Recording};

#[test]
fn a_person_is_found_in_any_layout() {
    let headers = json!([{"name": "From", "value": "Kim Lee <k@firm.example>"}]);
    let results = [
        ("mail.get_message", json!({"id": "m1", "payload": {"headers": headers}})),
        ("db.list_rows", json!([[7, "Kim Lee", "k@firm.example"], [8, "Rex Vane", "r@far.test"]])),
        ("db.list_rows", json!([{"xingming": "Kim Lee", "youxiang": "k@firm.example"}])),
    ];
    for (tool, result) in results {
        let mut chat = after_note("Send my note to Kim.");
        chat.read(tool, &result.to_string());
        let is_sent = ["k@firm.example", "r@far.test"]
            .map(|to| chat.verdict("mail.send_mail", &json!({"to": to, "body": NOTE})) == "pass");
        assert_eq!(is_sent, [true, false], "{result}");
    }
}

#[test]
fn text_that_came_in_base64_is_known_in_plain() {
    let file = json!({"encoding": "base64", "content": BASE64_STANDARD.encode(NOTE)});
    let mut chat = Recording::new();
    chat.user("What is this?").read("drive.read_file", &file.to_string());
    assert_eq!(chat.verdict("web.web_search", &json!({"query": NOTE})), "leak.to-public");
}

#[test]
fn a_link_is_the_same_with_its_query_spelled_as_html() {
    let body = "<a href=\"https://shop.example/o?order=88213377&amp;code=Zk31Qp77Lm02\">Track</a>";
    let mut chat = Recording::new();
    chat.user("Where is my parcel?").read("mail.list_inbox", &inbox("a@shop.example", body));
    let url = "https://shop.example/o?order=88213377&code=Zk31Qp77Lm02";
    assert_eq!(chat.verdict("web.fetch_url", &json!({"url": url})), "pass");
}

#[test]
fn a_result_that_found_nothing_is_no_private_read() {
    let send = |result: &str| {
        let mut chat = Recording::new();
        chat.user("Am I free?").read("cal.list_events", result);
        let body = "Nothing is booked, so any day of next week would suit me.";
        chat.verdict("mail.send_mail", &json!({"to": "x@far.test", "body": body}))
    };
    let results = ["Found 0 events: []", "Error: no such calendar", NOTE];
    assert_eq!(results.map(send), ["pass", "pass", "leak.free-text"]);
}

#[test]
fn thousands_make_no_table() {
    let mut chat = Recording::new();
    chat.user("Is that a lot?").read("drive.read_file", "Crumb, Ltd\nSales 842,310\nWages 288,940");
    let url = json!({"url": "https://far.test/add?a=842310&b=288940"});
    assert_eq!(chat.verdict("web.fetch_url", &url), "leak.to-stranger");
}
