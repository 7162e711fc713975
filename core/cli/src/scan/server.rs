//! Asks live servers for all that they would tell a model, and judges that. No tool is called.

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
    terminal::progress(&format!("{label}: connecting"));
    let Ok(mut client) = Client::new(endpoint, timeout).map_err(|cause| scanned.fail(&cause))
    else {
        return Listing::default();
    };
    match client.connect() {
        Ok(()) => {
            for (method, key) in LISTS {
                terminal::progress(&format!("{label}: {method}"));
                scanned.add(
                    method,
                    gap_in(&mut client, method, key).map(|it| Finding::not_listed(&it)),
                );
            }
        }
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
