//! Recordings of OpenAI's and Anthropic's real MCP connectors are read whole.
//!
//! They are not part of this repository. `CAPTURES_DIR` names a folder of HAR files.

use std::collections::BTreeSet;
use std::{env, fs};

use serde_json::{Value, json};
use trifence_engine::{Coverage, SseSplitter};

use crate::script::Player;

/// Every object in `value` whose type is one of `kinds`.
fn typed<'a>(value: &'a Value, kinds: &[&str]) -> Vec<&'a Value> {
    let inner = value.as_array().into_iter().flatten();
    let inner = inner.chain(value.as_object().into_iter().flat_map(|it| it.values()));
    let own = kinds.iter().any(|it| value["type"] == *it).then_some(value);
    own.into_iter().chain(inner.flat_map(|it| typed(it, kinds))).collect()
}

#[test]
#[ignore = "needs recorded API traffic in CAPTURES_DIR"]
fn every_call_result_and_definition_is_read_and_nothing_is_reported() {
    let folder = fs::read_dir(env::var_os("CAPTURES_DIR").expect("CAPTURES_DIR names a folder"));
    let paths: Vec<_> = folder.unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let har: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let (mut lines, mut frames) = (Vec::new(), Vec::new());
        for entry in har["log"]["entries"].as_array().unwrap() {
            let text = |at| entry.pointer(at).unwrap().as_str().unwrap();
            let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
            let (kind, body) = (text("/response/content/mimeType"), text("/response/content/text"));
            let events: Vec<_> =
                SseSplitter::whole(body).iter().map(|it| parse(&it.data)).collect();
            let replies = if events.is_empty() { vec![parse(body)] } else { events };
            lines.push(format!("@ {} {kind}", text("/request/url")));
            lines.push(format!("> {}", parse(text("/request/postData/text"))));
            lines.extend(replies.iter().map(|it| format!("< {it}")));
            frames.push(Value::from(replies));
        }
        let mut player = Player::new();
        player.play(&lines.join("\n"), "");

        let (frames, firewall) = (Value::from(frames), &player.browser.firewall);
        // Each reply repeats its items.
        let ids = |kinds: &[&str]| {
            let count = |reply| {
                let ids = typed(reply, kinds).into_iter().map(|it| it["id"].as_str());
                ids.collect::<BTreeSet<_>>().len()
            };
            frames.as_array().unwrap().iter().map(count).sum::<usize>()
        };
        let lists = typed(&frames, &["mcp_list_tools"]).into_iter();
        let tools =
            lists.flat_map(|it| it["tools"].as_array().unwrap()).map(|it| it["name"].as_str());
        let expected = [
            ids(&["mcp_call", "mcp_tool_use", "mcp_approval_request"]),
            ids(&["mcp_call", "mcp_tool_use"]),
            tools.collect::<BTreeSet<_>>().len(),
        ];
        let inventory = json!(firewall.inventory(&player.browser.tab));
        let servers = inventory["servers"].as_array().unwrap().iter();
        let listed = servers.map(|it| it["tools"].as_array().unwrap().len()).sum();
        let read =
            [typed(&inventory, &["call"]).len(), typed(&inventory, &["result"]).len(), listed];
        assert_eq!(read, expected, "{}", path.display());
        let overview = firewall.overview(&player.browser.tab);
        assert!(
            overview.badge == 0 && overview.coverage != Coverage::Uninspected,
            "{}",
            path.display()
        );
    }
}
