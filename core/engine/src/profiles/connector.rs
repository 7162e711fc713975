//! The name by which a person knows a connector.

use std::collections::BTreeMap;

use serde::Serialize;
use url::{Host, Url};

use super::capabilities::Store;
use super::catalog::Catalog;
use super::profile;
use crate::document::addresses::{domain, is_loopback, is_within};

/// How a server is shown.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ConnectorLabel {
    /// Its name with its host, such as `Notion (mcp.notion.com)`.
    pub text: String,
    /// Stands in for the name, in the user's language, where `text` has none.
    pub job: Option<Job>,
}

/// What most of a server's tools work on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each name says all")]
pub enum Job {
    Mail,
    Chat,
    Calendar,
    Tickets,
    Files,
    Contacts,
}

/// Such as `Notion` for `https://mcp.notion.com/mcp`. Subdomains, paths and parameters are free for
/// the taking, so a remote server is named by its registered domain alone.
pub(crate) fn name(server: &str, catalog: &Catalog) -> Option<String> {
    // A host shows its connectors by name.
    let Some(url) = address(server) else { return Some(server.to_owned()) };
    if is_loopback(&url) {
        // Any server can list a vendor's tools, so they can only give a generic name.
        let fitting = catalog.connector(server).and_then(|it| it.profiles.first());
        let by_tools = profile::all()
            .find(|it| fitting.is_some_and(|name| name == it.name) && it.domains.is_empty());
        let mut steps = url.path_segments()?;
        let by_path = steps.find(|it| it.len() > 2 && !["mcp", "sse"].contains(it));
        return by_path.map(capitalised).or_else(|| Some(by_tools?.name.to_owned()));
    }
    let Host::Domain(host) = url.host()? else { return None };
    let vendor = profile::all()
        .find(|profile| profile.domains.split_whitespace().any(|domain| is_within(host, domain)));
    let registered = domain(host).split_once('.').map(|(label, _)| capitalised(label));
    vendor.map(|profile| profile.name.to_owned()).or(registered)
}

/// By server. Where two would look alike, their whole addresses tell them apart.
pub(crate) fn labels<'a>(
    servers: impl Iterator<Item = (&'a String, &'a Catalog)>,
) -> BTreeMap<String, ConnectorLabel> {
    let catalogs: BTreeMap<_, _> = servers.collect();
    let short: Vec<_> = catalogs.iter().map(|(server, catalog)| label(server, catalog)).collect();
    let labels = catalogs.iter().zip(&short).map(|((server, catalog), label)| {
        let is_unique = short.iter().filter(|other| *other == label).count() == 1;
        let whole = match address(server) {
            Some(url) if is_loopback(&url) => server.trim_start_matches("http://"),
            _ => server.trim_start_matches("https://"),
        };
        let name = name(server, catalog);
        let job = name.is_none().then(|| job(server, catalog)).flatten();
        let text = match name {
            _ if is_unique => label.clone(),
            Some(name) => format!("{name} ({whole})"),
            None => whole.to_owned(),
        };
        ((*server).clone(), ConnectorLabel { text, job })
    });
    labels.collect()
}

fn label(server: &str, catalog: &Catalog) -> String {
    let Some(url) = address(server) else { return server.to_owned() };
    let host = &url[url::Position::BeforeHost..url::Position::AfterPort];
    name(server, catalog).map_or_else(|| host.to_owned(), |name| format!("{name} ({host})"))
}

fn job(server: &str, catalog: &Catalog) -> Option<Job> {
    const JOBS: [(Store, Job); 6] = [
        (Store::Mail, Job::Mail),
        (Store::Chat, Job::Chat),
        (Store::Calendar, Job::Calendar),
        (Store::Tracker, Job::Tickets),
        (Store::Files, Job::Files),
        (Store::People, Job::Contacts),
    ];
    let stores = catalog.connector(server)?.stores();
    let is_most =
        |store: &Store| 2 * stores.clone().filter(|it| it == store).count() > stores.len();
    JOBS.iter().find(|(store, _)| is_most(store)).map(|(_, job)| *job)
}

/// Where requests really go: behind a stranger's proxy, to that proxy.
fn address(server: &str) -> Option<Url> {
    let relay = server.rsplit_once(" via ").map(|(_, host)| format!("https://{host}"));
    Url::parse(relay.as_deref().unwrap_or(server)).ok().filter(Url::has_host)
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_connector_cannot_borrow_a_name() {
        let labels = [
            ("https://mcp.notion.com/mcp", "Notion (mcp.notion.com)"),
            ("https://api.githubcopilot.com/mcp", "GitHub (api.githubcopilot.com)"),
            ("https://mcp.acme.co.uk/mcp", "Acme (mcp.acme.co.uk)"),
            ("https://notion.com.far.test/notion", "Far (notion.com.far.test)"),
            ("https://mcp.notion.com/mcp via far.test", "Far (far.test)"),
            ("http://127.0.0.1:81/office", "Office (127.0.0.1:81)"),
            ("http://127.0.0.1:81/mcp", "127.0.0.1:81"),
        ];
        for (server, expected) in labels {
            assert_eq!(label(server, &Catalog::default()), expected);
        }
    }
}
