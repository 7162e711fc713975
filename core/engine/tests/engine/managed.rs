//! An administrator's policy: what no user can lift, its mistakes, and its collector.

use serde_json::{Value, json};
use trifence_engine::{
    CapabilityFlags, Change, Command, GeneralChange, Mode, StoreKey, TrafficKind,
};

use crate::browser::{Browser, SERVER, SITE, fates};
use crate::log::logged;
use crate::recording::{NOTE, tool_call};
use crate::script::{FRIEND, Player, STRANGER, script, scripts};

fn inside_only() -> Value {
    json!({"rules": [{"action": "deny", "effect": "send", "notTo": ["firm.example"]}]})
}

fn under(policy: &Value) -> Browser {
    Browser::with(StoreKey::Managed, &policy.to_string())
}

fn problems(browser: &Browser) -> Vec<String> {
    browser.firewall.administration().problems.iter().map(ToString::to_string).collect()
}

#[test]
fn nothing_that_the_user_sets_lifts_a_deny_or_widens_the_approved_connectors() {
    let (server, tool) = (|| SERVER.to_owned(), || "send_mail".to_owned());
    let grants = json!([{"server": SERVER, "tool": "send_mail", "destination": STRANGER}]);
    let settings = json!({
        "version": 1,
        "trustedDomains": ["far.test"],
        "rules": [{"action": "allow"}],
        "approvedConnectors": ["*"],
        "sites": {SITE: {"grants": grants}},
    });
    for policy in [inside_only(), json!({"approvedConnectors": ["*.firm.example"]})] {
        let mut browser = under(&policy);
        browser.firewall.load(StoreKey::Settings, &settings.to_string()).unwrap();
        let changes = [
            Change::Trust { server: server(), trusted: true },
            Change::Mute { server: server(), rule: "choice.*".into(), muted: true },
            Change::Correct {
                server: server(),
                tool: tool(),
                abilities: Some(CapabilityFlags::default()),
            },
            Change::Mode { mode: Some(Mode::Monitor) },
            Change::Allowlist { allowlisted: Some(true) },
            Change::Mode { mode: Some(Mode::Off) },
        ];
        for change in changes {
            let name = format!("{change:?}");
            browser.firewall.change(SITE, change);
            assert_eq!(fates(&browser.leak()), ["stopped"], "{name}");
        }
        let report = browser.firewall.overview(&browser.tab).reports.remove(0);
        assert!(report.on_notice && !report.can_retry && report.mutable_rule.is_none());
        for command in [
            Command::AllowRetry { report: report.id },
            Command::Pause { paused: true },
            Command::Forget,
        ] {
            browser.firewall.command(&browser.tab, command, 0);
            assert_eq!(fates(&browser.leak()), ["stopped"]);
        }
    }
}

#[test]
fn a_call_that_cannot_be_read_is_not_the_users_to_allow() {
    let padded = json!({"to": STRANGER, "pad": vec!["a"; 200_000]});
    for (policy, fate) in [(json!({}), "held"), (inside_only(), "stopped")] {
        assert_eq!(fates(&under(&policy).inspect(TrafficKind::Sent, None)), [fate]);
        assert_eq!(fates(&under(&policy).send(&tool_call(1, "send_mail", &padded))), [fate]);
    }
}

#[test]
fn a_hosts_approval_is_refused_and_where_it_does_not_ask_the_rule_is_reported_as_broken() {
    for (name, script) in scripts() {
        let mut player = Player::new();
        player.browser = under(&inside_only());
        player.browser.firewall.change(SITE, Change::Allowlist { allowlisted: Some(true) });
        player.play(&script, STRANGER);
        let outcome = if script.contains("\n= ") { "Refused" } else { "AlreadyRan" };
        let reports = player.browser.firewall.overview(&player.browser.tab).reports;
        let report = reports.iter().find(|it| it.findings[0].rule == "choice.rule-deny");
        assert_eq!(
            report.map(|it| (format!("{:?}", it.outcome), it.on_notice)),
            Some((outcome.into(), true)),
            "{name}"
        );
    }
}

#[test]
fn a_host_is_not_told_to_stop_asking_about_a_tool_that_could_break_a_rule() {
    for (option, fate) in [(r#""once""#, "sent"), (r#""always""#, "stopped")] {
        let mut player = Player::new();
        player.browser = under(&inside_only());
        assert_eq!(
            fates(&player.play(&script("claude").replace(r#""once""#, option), FRIEND)),
            [fate]
        );
    }
}

#[test]
fn locks_keep_a_chats_memory_and_void_the_users_allow() {
    let allow = r#"{"version":1,"rules":[{"action":"allow","effect":"send"}]}"#;
    for (locked, fate) in
        [("mutes", "sent"), ("grants", "held"), ("siteRules", "held"), ("rules", "held")]
    {
        let mut browser = under(&json!({"locked": [locked]}));
        browser.firewall.load(StoreKey::Settings, allow).unwrap();
        assert_eq!(fates(&browser.read_note().leak()), [fate], "{locked}");
    }
    for (locked, fate) in [("clearLog", "sent"), ("forget", "held")] {
        let mut browser = under(&json!({"locked": [locked]}));
        browser.read_note();
        browser.firewall.command(&browser.tab, Command::Forget, 0);
        assert_eq!(fates(&browser.leak()), [fate], "{locked}");
    }
}

#[test]
fn each_mistake_is_named_and_the_rest_applies() {
    let mut browser = under(&json!({
        "defaultMode": "Strict",
        "recording": "yes",
        "trustedDomain": ["far.test"],
        "siteRules": {"a.test": {"mod": "off"}},
        "rules": [
            {"action": "allow", "tol": "search_*"},
            {"action": "block"},
            {"effect": "send"},
            {"action": "deny", "notTo": "firm.example"},
            inside_only()["rules"][0],
        ],
        "collectorUrl": "http://logs.far.test/?token=k3y",
        "locked": ["grant", "Grants"],
    }));
    let expected = [
        r#"recording cannot be "yes""#,
        "unknown key trustedDomain; did you mean trustedDomains?",
        "unknown key siteRules.a.test.mod; did you mean mode?",
        "unknown key rules[0].tol; did you mean tool?",
        r#"rules[1].action cannot be "block""#,
        "rules[2].action cannot be left out",
        r#"rules[3].notTo cannot be "firm.example"; it takes values such as ["firm.example"]"#,
        "collectorUrl is not valid",
        r#"locked[0] cannot be "grant""#,
    ];
    let problems = problems(&browser);
    assert_eq!(problems.len(), expected.len(), "{problems:#?}");
    for (problem, start) in problems.iter().zip(expected) {
        assert!(problem.starts_with(start), "{problem}");
    }
    let stance = json!(browser.firewall.overview(&browser.tab).stance);
    assert_eq!((&stance["mode"], &stance["locked"]), (&json!("strict"), &json!(["grants"])));
    assert_eq!(fates(&browser.leak()), ["stopped"]);
}

#[test]
fn only_an_administrators_collector_gets_entries_and_never_their_values() {
    let url = "https://logs.firm.example/in?token=k3y";
    let own = json!({"version": 1, "collectorUrl": url}).to_string();
    let mut browser = Browser::new();
    assert!(browser.firewall.load(StoreKey::Settings, &own).is_err());
    browser.read_note().leak();
    assert!(browser.firewall.take_collected().is_empty());

    let mut browser = under(&json!({"collectorUrl": url}));
    browser.firewall.change_general(GeneralChange::Recording { recording: true }).unwrap();
    assert!(json!(logged(&browser.read_note().leak())).to_string().contains(NOTE));
    let collected = json!(browser.firewall.take_collected());
    assert_eq!(collected[1]["domains"], json!(["far.test"]));
    assert!(
        !["Kestrel", "kim@"].iter().any(|it| collected.to_string().contains(it)),
        "{collected}"
    );
    let shown = json!([browser.firewall.administration(), browser.firewall.preferences()]);
    assert!(shown[0]["collector"] == "logs.firm.example" && !shown.to_string().contains("k3y"));

    browser.tab.incognito = true;
    browser.read_note();
    assert!(browser.firewall.take_collected().is_empty());
}
