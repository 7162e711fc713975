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

fn judged(a: &str, b: &str, test: impl Fn(Probe) -> Option<ProbeFinding>) -> String {
    let finding = test(Probe { a: &got(a), b: &got(b) });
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
        assert_eq!(judged("ann's private", b, |it| it.personal(&got(again))), expected, "{b}");
    }
    let empty = "[] private";
    assert_eq!(judged(empty, empty, |it| it.personal(&got(empty))), "Warning cache.inconclusive");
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
        assert_eq!(judged(a, b, |it| it.list()), expected, "{a}, {b}");
    }
}

#[test]
fn a_public_resource_must_be_the_same_for_both() {
    assert_eq!(judged("terms private", "terms private hit", |it| it.public()), "");
    for b in ["other private", "refused"] {
        assert_eq!(judged("terms private", b, |it| it.public()), "Danger cache.public-differs");
    }
}

#[test]
fn an_answer_must_not_outlive_its_rights() {
    let after = |later| judged("ann's private", "bo's private", |it| it.after_change(&got(later)));
    assert_eq!(["less private", "refused"].map(after), ["", ""]);
    assert_eq!(after("bo's private hit"), "Danger cache.outlived-rights");
}
