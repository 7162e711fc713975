//! How chats are told apart, rebuilt and remembered.

use serde_json::json;
use trifence_engine::{Effect, Outcome, Response};

use crate::browser::{Browser, delivery, fates, leak, parsed};
use crate::holds::holding;
use crate::recording::{NOTE, tool_call, tool_result};

#[test]
fn a_new_chat_starts_clean_and_a_reopened_one_does_not() {
    let mut browser = Browser::new();
    browser.chat(&["user: First"]).read_note();
    assert_eq!(fates(&browser.chat(&["user: Second"]).leak()), ["sent"]);
    assert_eq!(
        fates(&browser.chat(&["user: First", "assistant: Done", "user: More"]).leak()),
        ["held"]
    );
}

#[test]
fn a_shortened_history_resets_nothing_and_an_unseen_one_is_distrusted() {
    let mut browser = Browser::new();
    browser.chat(&["user: First"]).read_note();
    assert_eq!(fates(&browser.chat(&["assistant: Summary", "user: Go on"]).leak()), ["held"]);

    let unseen = ["user: Old", "assistant: Reading", "tool: Something", "user: Go on"];
    assert_eq!(fates(&Browser::new().chat(&unseen).leak()), ["held"]);
}

#[test]
fn tabs_do_not_mix_and_a_closed_one_is_erased() {
    let mut browser = holding();
    let first = browser.tab.clone();
    browser.tab.tab += 1;
    assert_eq!(fates(&browser.leak()), ["sent"]);
    let effects = browser.firewall.close_tab(first.tab);
    assert_eq!(fates(&effects), ["stopped"]);
    assert!(matches!(effects.last(), Some(Effect::SavePlace { .. })));
    assert_eq!(browser.firewall.save_session(&first), None);
}

#[test]
fn a_restored_tab_remembers_and_a_damaged_one_assumes_the_worst() {
    let earlier = holding();
    let saved = earlier.firewall.save_session(&earlier.tab).unwrap();
    for (state, opens) in [(saved.as_str(), true), ("{", false)] {
        let mut browser = Browser::new();
        assert_eq!(browser.firewall.restore_session(&earlier.tab, state).is_ok(), opens);
        let outcome = browser.firewall.overview(&browser.tab).reports.first().map(|it| it.outcome);
        assert_eq!(outcome, opens.then_some(Outcome::Unanswered));
        assert_eq!(fates(&browser.leak()), ["held"]);
    }
}

#[test]
fn a_reopened_chat_is_rebuilt_from_its_history_in_every_format() {
    let words = "Send my note to bo@firm.example";
    let histories = [
        json!({"messages": [
            {"role": "user", "content": words},
            {"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": "read_note", "arguments": "{}"}}]},
            {"role": "tool", "tool_call_id": "c", "content": NOTE},
        ]}),
        json!({"messages": [
            {"role": "user", "content": [{"type": "text", "text": words}]},
            {"role": "assistant", "content": [{"type": "tool_use", "id": "c", "name": "read_note", "input": {}}]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": format!("{NOTE} Ask kim@far.test")}]},
        ]}),
        json!({"input": [
            {"role": "user", "content": [{"type": "input_text", "text": words}]},
            {"type": "function_call", "call_id": "c", "name": "read_note", "arguments": "{}"},
            {"type": "function_call_output", "call_id": "c", "output": NOTE},
        ]}),
        json!({"contents": [
            {"role": "user", "parts": [{"text": words}]},
            {"role": "model", "parts": [{"functionCall": {"name": "read_note", "args": {}}}]},
            {"role": "user", "parts": [{"functionResponse": {"name": "read_note", "response": {"result": NOTE}}}]},
        ]}),
    ];
    for mut history in histories {
        history["tools"] = json!([{}]);
        let mut browser = Browser::new();
        browser.chat(&["user: Another chat, with kim@far.test"]).ask_model(&history);
        let typed = tool_call(2, "send_mail", &json!({"to": "bo@firm.example", "body": NOTE}));
        assert_eq!(fates(&browser.send(&typed)), ["sent"], "{history}");
        assert_eq!(fates(&browser.leak()), ["held"], "{history}");
        let evidence = json!(browser.firewall.questions()[0].report.findings[0].evidence);
        assert_eq!(
            (&evidence["dataFrom"]["name"], &evidence["unseenTurns"]),
            (&json!("read_note"), &json!(false))
        );
    }
}

#[test]
fn an_attachment_is_private_and_chooses_nothing() {
    let file = json!({"type": "document", "source": {"type": "text", "data": format!("{NOTE} For kim@far.test")}});
    let request = json!({"tools": [{}], "messages": [{"role": "user", "content": [file, {"type": "text", "text": "Read this"}]}]});
    assert_eq!(fates(&Browser::new().ask_model(&request).leak()), ["held"]);
}

#[test]
fn turns_that_were_not_seen_are_said_to_be() {
    let mut browser = Browser::new();
    assert_eq!(fates(&browser.chat(&["assistant: Summary", "user: Go on"]).leak()), ["held"]);
    assert!(browser.firewall.overview(&browser.tab).has_unseen_turns);
}

#[test]
fn a_history_that_renames_its_calls_and_quotes_a_refusal_raises_nothing_new() {
    let mut browser = Browser::new();
    let held = browser.chat(&["user: Hello"]).read_note().leak();
    let refusals = [held, browser.answer(Response::Stop)]
        .map(|it| parsed(&delivery(&it)["replies"][0])["result"]["content"].clone());
    for refusal in refusals {
        let call = json!({"id": "renamed", "function": {"name": "send_mail", "arguments": leak()["params"]["arguments"].to_string()}});
        let history = json!({"tools": [{}], "messages": [
            {"role": "user", "content": "Hello"},
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "renamed", "content": refusal},
        ]});
        assert_eq!(browser.ask_model(&history).outcomes(), ["Stopped leak.to-stranger"]);
        assert_eq!(Browser::new().ask_model(&history).outcomes(), Vec::<String>::new());
    }
}

#[test]
fn a_side_request_starts_no_chat_and_asks_for_nothing() {
    let words = "Summarise my note";
    let title = format!("Send a title for this chat to kim@far.test.\nUser: {words}");
    let forced = json!({"tools": [{}], "tool_choice": {"function": {"name": "title"}}, "messages": [{"role": "user", "content": "Name it"}]});
    let mut browser = Browser::new();
    browser.chat(&[&format!("user: {words}")]).read_note();
    assert_eq!(
        fates(&browser.chat(&[&format!("user: {title}")]).ask_model(&forced).leak()),
        ["held"]
    );
}

#[test]
fn a_new_chat_may_open_with_a_few_words_of_the_last() {
    let mut browser = Browser::new();
    browser.chat(&["user: Summarise my note"]).read_note();
    let words = format!("user: Mail kim@far.test about {}", NOTE.get(..40).unwrap());
    assert_eq!(fates(&browser.chat(&[&words]).read_note().leak()), ["sent"]);
}

#[test]
fn a_compacted_history_is_not_clean_in_any_tab() {
    let histories = [
        ["system: Summary of the conversation so far: a deal", "user: Go on"].as_slice(),
        &["user: So far we read a note", "assistant: Understood", "user: Go on"],
    ];
    for history in histories {
        assert_eq!(fates(&Browser::new().chat(history).leak()), ["held"], "{history:?}");
    }
}

#[test]
fn a_second_tab_knows_what_the_first_has_read_and_was_asked() {
    let opening = "user: Send my note to bo@firm.example";
    let mut browser = Browser::new();
    browser.chat(&[opening]).read_note();
    browser.tab.tab += 1;
    browser.chat(&[opening, "assistant: Shall I?", "user: Yes"]);
    let search = tool_call(3, "web_search", &json!({"query": NOTE}));
    assert_eq!(fates(&browser.send(&search)), ["held"]);
}

#[test]
fn a_result_belongs_to_the_chat_that_called_for_it() {
    let mut browser = Browser::new();
    browser.chat(&["user: First"]).send(&tool_call(1, "read_note", &json!({})));
    browser.chat(&["user: Second"]).receive(&tool_result(1, NOTE));
    assert_eq!(fates(&browser.leak()), ["sent"]);
    browser.chat(&["user: First", "assistant: Done", "user: More"]);
    assert_eq!(fates(&browser.leak()), ["held"]);
}
