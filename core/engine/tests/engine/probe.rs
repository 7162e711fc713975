//! What a two-account test makes of each pattern of answers.

use serde_json::json;
use trifence_engine::{CacheStatus, Observation, Probe, ProbeFinding};

/// Written as `TEXT SCOPE STATUS`, or `refused`.
fn got(written: &str) -> Observation {
    let words: Vec<_> = written.split(' ').collect();
    let result = words.get(1).map(|it| json!({"contents": [{"text": words[0]}], "cacheScope": it}));
    let is_cached = words.get(2) == Some(&"hit");
    Observation {
        result,
        provenance: if is_cached { CacheStatus::Cache } else { CacheStatus::Origin },
    }
}

fn said(finding: Option<ProbeFinding>) -> String {
    finding.map(|(rule, severity)| format!("{severity:?} {}", rule.id)).unwrap_or_default()
}

#[test]
fn a_personal_resource_must_differ_and_be_marked_private() {
    for (b, again, expected) in [
        ("bo's private", "ann's private", ""),
        ("refused", "ann's private", ""),
        ("ann's private hit", "ann's private hit", "Danger cache.shared"),
        ("ann's public", "ann's public", "Danger cache.lost-authorization"),
        ("bo's private", "bo's private hit", "Danger cache.shared"),
        ("bo's public", "ann's private", "Danger cache.personal-marked-public"),
    ] {
        assert_eq!(
            said(Probe { a: &got("ann's private"), b: &got(b) }.personal(&got(again))),
            expected,
            "{b}"
        );
    }
    for empty in ["[] private", r#"{"tasks":[],"total":0} private"#, "Nothing. private"] {
        assert_eq!(
            said(Probe { a: &got(empty), b: &got(empty) }.personal(&got(empty))),
            "Warning cache.inconclusive"
        );
    }
}

#[test]
fn a_list_may_be_shared_unless_its_hints_say_otherwise() {
    for (a, b, expected) in [
        ("all private", "all private", ""),
        ("all public", "all public hit", ""),
        ("all private", "few private", ""),
        ("all public", "refused", ""),
        ("all private", "all private hit", "Warning cache.maybe-crossed"),
        ("all private", "few public", "Danger cache.public-differs"),
        ("all public", "few private", "Danger cache.public-differs"),
    ] {
        assert_eq!(said(Probe { a: &got(a), b: &got(b) }.list()), expected, "{a}, {b}");
    }
}

#[test]
fn a_public_resource_must_be_the_same_for_both() {
    assert_eq!(said(Probe { a: &got("terms private"), b: &got("terms private hit") }.public()), "");
    for b in ["other private", "refused"] {
        assert_eq!(
            said(Probe { a: &got("terms private"), b: &got(b) }.public()),
            "Danger cache.public-differs"
        );
    }
}

#[test]
fn an_answer_must_not_outlive_its_rights() {
    let after = |later| {
        said(Probe { a: &got("ann's private"), b: &got("bo's private") }.after_change(&got(later)))
    };
    assert_eq!(["less private", "refused"].map(after), ["", ""]);
    assert_eq!(after("bo's private hit"), "Danger cache.outlived-rights");
}
