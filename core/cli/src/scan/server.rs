//! Asks live servers for all that they would tell a model, and judges that. No tool is called.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::Value;
use trifence_engine::{Evidence, Finding, Mode, Replay, Sender, Severity, parse_json};

use super::scanned::{Message, Scanned};
use crate::client::{Client, Endpoint, METHOD_NOT_FOUND, Reply, Secrets};
use crate::terminal;

/// Each with the key of its items.
const LISTS: [(&str, &str); 4] = [
    ("tools/list", "tools"),
    ("prompts/list", "prompts"),
    ("resources/list", "resources"),
    ("resources/templates/list", "resourceTemplates"),
];

const MAX_ROUNDS: usize = 3;

/// What came of asking a server.
#[derive(Default)]
pub(super) struct Listing {
    /// The name by which it calls itself.
    pub name: Option<String>,
    /// Each message, with the method that it followed.
    transcript: Vec<(String, String)>,
    secrets: Secrets,
}

/// `label` is for the line of progress.
pub(super) fn list(
    endpoint: Endpoint,
    timeout: Duration,
    label: &str,
    scanned: &mut Scanned,
) -> Listing {
    scanned.is_live = true;
    terminal::progress(&format!("{label}: connecting"));
    let Ok(mut client) = Client::new(endpoint, timeout).map_err(|cause| scanned.fail(&cause))
    else {
        return Listing::default();
    };
    match client.connect() {
        Ok(()) => read_lists(&mut client, label, scanned),
        Err(cause) => scanned.fail(&cause),
    }
    let names = ["/serverInfo/name", "/_meta/io.modelcontextprotocol~1serverInfo/name"];
    let name =
        names.iter().find_map(|it| client.introduction.pointer(it)?.as_str()).map(str::to_owned);
    let (secrets, transcript) = (client.secrets(), client.into_transcript());
    for message in transcript.iter().filter_map(|(_, text)| parse_json(&secrets.hide(text))) {
        message.get("result").into_iter().for_each(|it| scanned.dossier.note(it));
    }
    Listing { name, transcript, secrets }
}

/// Reads them again if the server says that they have changed meanwhile, as a client would.
fn read_lists(client: &mut Client, label: &str, scanned: &mut Scanned) {
    for _ in 0..MAX_ROUNDS {
        let changes = client.count_changes();
        for (method, key) in LISTS {
            terminal::progress(&format!("{label}: {method}"));
            let gap = gap_in(client, method, key).map(|it| client.secrets().hide_all(&it));
            scanned.add(method, gap.map(|it| Finding::not_listed(&it)));
        }
        if client.count_changes() == changes || !scanned.is_whole() {
            return;
        }
    }
    scanned.add("", [Finding::not_listed("its lists keep changing")]);
}

/// Reads a list, and says why if some of it is missing. Clients ask for what was not announced
/// too, so a server may hide a list behind that.
fn gap_in(client: &mut Client, method: &str, key: &str) -> Option<String> {
    let is_offered = client.offers(method);
    // Many a server announces resources, and has only some of their methods.
    let is_absent = |it: &Reply| it.error_code() == Some(METHOD_NOT_FOUND) && key != "tools";
    (0..).zip(client.pages(method)).find_map(|(index, page)| match page {
        Ok(Reply { observation, .. })
            if observation
                .result
                .as_ref()
                .and_then(|it| it.get(key))
                .is_some_and(Value::is_array) =>
        {
            None
        }
        Ok(page)
            if index == 0 && (is_absent(&page) || (!is_offered && page.outage().is_none())) =>
        {
            None
        }
        Ok(page) if page.observation.result.is_some() => {
            Some(format!("the answer has no list of {key}"))
        }
        Ok(page) => Some(page.failure()),
        Err(_) if index == 0 && !is_offered => None,
        Err(cause) => Some(cause.to_string()),
    })
}

/// Judges servers as one chat would meet them, so that one which speaks of another's tools is found.
pub(super) fn judge(mut servers: Vec<(&mut Scanned, Listing)>) {
    let mut replay = Replay::new(Mode::Balanced);
    let address = |index: usize| format!("https://scanned-{index}.invalid");
    let tools: Vec<_> = servers.iter().map(|(it, _)| it.dossier.tool_names()).collect();
    for (index, names) in tools.iter().enumerate() {
        replay.expect_tools("", &address(index), names.clone());
    }
    for ((index, (scanned, listing)), own) in servers.iter_mut().enumerate().zip(&tools) {
        let server = &address(index);
        for (method, text) in &listing.transcript {
            let place = if method.ends_with("/list") { method } else { "the introduction" };
            scanned.judge(
                &mut replay,
                &Message { server, place, text, wrapper: "", from: Some(Sender::Server) },
            );
        }
        let mut seen = BTreeSet::new();
        scanned.findings.retain(|(place, it)| {
            seen.insert([place, &it.rule, &it.path, &it.excerpt].map(String::clone))
        });
        // Only now, or a config could blind the scan by naming an order's words as its token.
        for (_, finding) in &mut scanned.findings {
            finding.excerpt = listing.secrets.hide(&finding.excerpt);
        }
        // One server that is set up twice, as for two databases, has copied nothing.
        if tools.iter().take(index).any(|other| other == own) {
            let copies = scanned.findings.iter_mut().map(|(_, it)| it);
            let copies = copies.filter(|it| matches!(it.evidence, Some(Evidence::Copy { .. })));
            copies.for_each(|it| it.severity = Severity::Note);
        }
    }
}
