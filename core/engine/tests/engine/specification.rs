//! The example messages of the MCP specification raise no alarm.
//!
//! They are not part of this repository. `MCP_SCHEMA_DIR` names the specification's `schema`
//! folder. Where it is set, `./build.sh test` runs this test too.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;
use trifence_engine::TrafficKind;

use crate::browser::{Browser, fates};

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

#[test]
#[ignore = "needs the MCP specification's examples in MCP_SCHEMA_DIR"]
fn every_whole_example_message_passes_untouched() {
    let folder = env::var_os("MCP_SCHEMA_DIR").expect("MCP_SCHEMA_DIR names the schema folder");
    let mut examples = files(Path::new(&folder));
    examples.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    examples.sort();

    let mut browser = Browser::new();
    let mut checked = 0;
    for path in examples {
        let text = fs::read_to_string(&path).unwrap();
        let message: Value = serde_json::from_str(&text).unwrap();
        if message.get("jsonrpc").is_none() {
            continue;
        }
        // Either side may send a notification, so those are tried both ways.
        let forms: &[_] = match (message.get("method"), message.get("id")) {
            (Some(_), Some(_)) => &[TrafficKind::Sent],
            (Some(_), None) => &[TrafficKind::Sent, TrafficKind::Received],
            (None, _) => &[TrafficKind::Received],
        };
        for form in forms {
            assert_eq!(fates(&browser.inspect(*form, Some(&text))), ["sent"], "{}", path.display());
        }
        let reports = browser.firewall.overview(&browser.tab).reports;
        assert!(reports.is_empty(), "{}: {reports:?}", path.display());
        checked += 1;
    }
    assert!(checked >= 32, "the 2026-07-28 examples hold 32 whole messages; found {checked}");
}
