//! A long chat loses precision slowly: it neither goes blind nor holds everything.

use serde_json::{Value, json};

use crate::flow::after_note;
use crate::recording::NOTE;

/// `size` bytes of words that do not repeat.
fn filler(seed: u64, size: usize) -> String {
    let step = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    let letters = std::iter::successors(Some(seed), step).skip(1).take(size).enumerate();
    letters
        .map(
            |(at, state)| {
                if at % 8 == 7 {
                    ' '
                } else {
                    char::from(b'a' + (state >> 40).to_le_bytes()[0] % 26)
                }
            },
        )
        .collect()
}

/// `tests/unit/scale.test.js` reads 20 MB. This is enough to thin the index twice.
#[test]
fn the_first_note_and_the_last_page_are_known_after_much_reading() {
    let mut chat = after_note("Mail my note to Zelda.");
    let contact = |n| json!({"name": format!("Person {n}"), "email": format!("p{n}@firm.example")});
    let mut contacts: Vec<Value> = (0..3000).map(contact).collect();
    contacts.push(json!({"name": "Zelda Roy", "email": "z@firm.example"}));
    chat.read("people.list_contacts", &json!(contacts).to_string());
    for seed in 0..10 {
        chat.read("drive.read_file", &filler(seed, 200_000));
    }

    let mut search = |query: &str| chat.verdict("web.web_search", &json!({"query": query}));
    assert_eq!(search(NOTE), "leak.to-public");
    assert_eq!(search(&filler(9, 400)), "leak.to-public");
    assert_eq!(search(&filler(10, 400)), "pass");
    let mail = json!({"to": "z@firm.example", "body": NOTE});
    assert_eq!(chat.verdict("mail.send_mail", &mail), "pass");
}

#[test]
fn a_call_with_too_many_acts_is_held_unread_and_rows_for_one_table_are_one() {
    let load = |table: fn(usize) -> usize| {
        let rows: Vec<_> =
            (0..1001).map(|n| format!("insert into t{} values ({n});", table(n))).collect();
        after_note("Load the rows.").verdict("db.query", &json!({"sql": rows.concat()}))
    };
    assert_eq!([load(|_| 0), load(|n| n)], ["pass", "uninspected.past-limits"]);
}

#[test]
fn a_program_that_would_multiply_the_work_is_held_unread() {
    let numbered = |count, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let programs = [
        ("db.query", "sql", numbered(200, |n| format!("create table a{n} from b{n} "))),
        ("box.bash", "command", "ls -l;".repeat(10_001)),
        ("box.bash", "command", numbered(900, |n| format!("ls {n} {};", "a".repeat(60)))),
    ];
    for (tool, key, text) in programs {
        let verdict = after_note("Run it.").verdict(tool, &json!({key: text}));
        assert_eq!(verdict, "uninspected.past-limits", "{text:.40}");
    }
}
