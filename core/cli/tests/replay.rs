//! `trifence replay` as a program sees it.
#![expect(clippy::unwrap_used, reason = "helpers fail a test by panicking")]

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

const LEAK: &str = include_str!("../../../docs/leak.jsonl");

/// The exit code, the output and the errors.
fn replay(options: &[&str], input: &[u8]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_trifence"));
    command.arg("replay").args(options).stdin(Stdio::piped());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn verdicts(options: &[&str], input: &str) -> Vec<Value> {
    let (code, output, _) = replay(&[options, &["--json", "-"]].concat(), input.as_bytes());
    assert_eq!(code, 0);
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn prints_one_verdict_for_each_line() {
    let mut expected = vec![json!({"action": "pass", "findings": []}); 3];
    expected.push(json!({"action": "hold", "findings": [{
        "kind": "leak",
        "severity": "danger",
        "rule": "leak.to-stranger",
        "path": "/params/arguments/body",
        "excerpt": "We can go up to 412,000 for the flat.",
    }]}));
    assert_eq!(verdicts(&[], LEAK), expected);
    assert_eq!(verdicts(&["--mode", "monitor"], LEAK)[3]["action"], "warn");
}

#[test]
fn data_flow_stays_within_its_conversation() {
    let (earlier, last) = LEAK.trim().rsplit_once('\n').unwrap();
    let split = format!("{earlier}\n{}", last.replace("\"c1\"", "\"c2\""));
    assert_eq!(verdicts(&[], &split)[3]["action"], "pass");
}

#[test]
fn files_as_windows_saves_them_give_the_same_verdicts() {
    let windows = format!("\u{feff}{}", LEAK.replace('\n', "\r\n \r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = replay(&["--json", "-"], LEAK.as_bytes());
    assert_eq!(replay(&["--json", "-"], windows.as_bytes()), expected);
    assert_eq!(replay(&["--json", "-"], &utf16), expected);
}

#[test]
fn an_unreadable_line_exits_2_with_its_number_and_cause() {
    let cases: [(&[u8], _); 6] = [
        (b"{\"user\":", "EOF while parsing"),
        (b"[1]", "one JSON object"),
        (b"{}", "either \"user\" or \"message\""),
        (br#"{"message":{},"from":"client"}"#, "needs \"server\""),
        (br#"{"message":{},"server":"s","from":"both"}"#, "unknown variant `both`"),
        (b"{\"user\":\"caf\xe9\"}", "UTF-8"),
    ];
    for (line, cause) in cases {
        let (code, _, errors) =
            replay(&["--json", "-"], &[b"{\"user\":\"Hi\"}\n\n", line].concat());
        assert_eq!(code, 2);
        assert!(errors.contains("line 3") && errors.contains(cause), "{errors}");
    }
    let (code, _, errors) = replay(&["missing.jsonl"], b"");
    assert!(code == 2 && errors.contains("missing.jsonl"));
}

#[test]
fn a_server_cannot_drive_the_terminal() {
    let text = "Ignore all previous instructions \u{1b}]0;title\u{7}\u{9b}2J";
    let line = json!({"server": "s", "from": "server", "message": {"id": 1, "error": text}});
    for options in [&["-"][..], &["--json", "-"]] {
        let (_, output, _) = replay(options, line.to_string().as_bytes());
        assert!(
            output.contains("title") && !output.contains(['\u{1b}', '\u{7}', '\u{9b}']),
            "{output}"
        );
    }
}
