//! What a call says about the result that it will get.

use serde::{Deserialize, Serialize};

use super::conversation::Conversation;
use super::fingerprint::HashKey;
use super::intent::terms;
use super::label::Source;
use super::provenance::object_fingerprints;
use crate::detect::excerpt;
use crate::document::{Cell, Role, addresses};
use crate::finding;
use crate::lexicon::{Concept, Field, concepts_in, identifier};
use crate::profiles::{Act, Argument, Effect, Plan, Sink, Store, ToolRole};
use crate::text::{file_name, file_stem, words};

/// Of one source or title.
pub(super) const MAX_TERMS: usize = 16;
/// A longer value is content, and no query.
const MAX_QUERY: usize = 100;
const MAX_NAME: usize = 300;
const MAX_CREATED: usize = 64;

#[derive(Clone, Default, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(crate) struct ExpectedResult {
    pub source: Source,
    /// The conversation that made the call.
    pub conversation: u32,
    /// Whether the result is what others wrote, and not the connector's own words.
    pub relays: bool,
    /// The name of what was asked for.
    pub(super) title: Option<String>,
    /// The files, tables and entries that are the agent's own if the call succeeds.
    pub(super) created: Vec<u32>,
    /// The addresses that the call had. A result that only repeats one does not vouch for it.
    pub(super) echoes: Vec<u32>,
    pub(super) is_outbound: bool,
    pub(super) is_draft: bool,
    pub(super) is_write: bool,
}

impl ExpectedResult {
    /// "Sent to kim@…", "nobody has kim@…".
    pub(super) fn is_echo(&self, key: &HashKey, cell: &Cell) -> bool {
        let is_given = |value: &str| self.echoes.contains(&key.short_hash(value));
        let has_given = || {
            is_given(&addresses::normalise(&cell.text))
                || addresses::find(&cell.text).iter().any(|it| is_given(&it.value))
        };
        !self.echoes.is_empty() && (self.is_outbound || cell.role == Role::Line) && has_given()
    }
}

impl From<Source> for ExpectedResult {
    fn from(source: Source) -> Self {
        Self { source, ..Self::default() }
    }
}

impl Conversation {
    /// `connector` is the name by which the user would call the server.
    pub(crate) fn expect(
        &self,
        plan: &Plan,
        server: &str,
        tool: &str,
        connector: &str,
    ) -> ExpectedResult {
        let origin = finding::Source { server: server.to_owned(), name: excerpt(tool) };
        let reads = |act: &&Act| act.capabilities.flags().private || act.capabilities.is_public;
        let risk = |act: &&Act| (act.capabilities.is_untrusted, act.container.is_some());
        let reading = plan.acts.iter().filter(reads).max_by_key(risk);
        let Some(act) = reading.or(plan.acts.first()) else { return ExpectedResult::default() };
        let link = act.sinks.iter().filter_map(Sink::url).find_map(addresses::link);

        let mut capabilities = act.capabilities;
        let page = self.objects.page(&origin.server);
        if capabilities.store == Store::Browser
            || (link.is_none() && page.is_some() && works_on_page(act))
        {
            (capabilities.store, capabilities.is_untrusted) = (Store::Browser, true);
        } else if link.is_some() && capabilities.store == Store::Runner {
            capabilities.store = Store::Web;
        }
        let container = match &link {
            Some(link) => Some(addresses::site(link)),
            None if capabilities.store == Store::Browser => page.map(str::to_owned),
            None => {
                act.container.as_deref().filter(|it| self.known_secrets(it).is_empty()).map(excerpt)
            }
        };
        // A name can only add risk: a weather service knows no contacts, and anyone can write to a mailbox.
        match Store::of(concepts_in(connector)) {
            Some(Store::Reference) => capabilities.store = Store::Reference,
            Some(store) if capabilities.store == Store::Unknown => {
                (capabilities.store, capabilities.is_untrusted) =
                    (store, store.is_open_to_outsiders());
            }
            _ => {}
        }

        let is_open = container.as_ref().is_some_and(|it| self.labels.is_open(self.place(it)));
        let is_public = plan.acts.iter().all(|act| act.capabilities.is_public)
            && !link.as_ref().is_some_and(addresses::is_loopback);
        let name = container.as_deref().map_or("", |it| match link {
            Some(_) => it.rsplit('.').nth(1).unwrap_or(it),
            None => file_name(it),
        });

        let path = plan.arguments.iter().find(|it| it.key.is(Field::PATH) && !it.is_prose());
        let file = match (capabilities.store, path) {
            (Store::Code, Some(path)) => Some(excerpt(file_name(&path.text)).to_lowercase()),
            _ => container.as_deref().map(|it| file_name(it).to_owned()),
        };

        let folder = path.filter(|_| capabilities.store == Store::Files);
        let folder = folder.and_then(|it| it.text.rsplit(['/', '\\']).nth(1)).unwrap_or_default();

        let is_address_book = capabilities.part == Some(ToolRole::Recall)
            || (capabilities.store == Store::Files && names_people(name))
            || self.intent.is_address_book(&self.key, name);
        ExpectedResult {
            source: Source {
                origin: Some(origin),
                store: capabilities.store,
                terms: asked_for(&self.key, name, plan, capabilities.store),
                whereabouts: [connector, folder]
                    .iter()
                    .flat_map(|it| terms(&self.key, it))
                    .collect(),
                is_private: !is_public && !is_open,
                is_untrusted: capabilities.is_untrusted,
                follows_outsiders: self.has_read_outsiders(),
                has_content: reading.is_some() && capabilities.store != Store::Reference,
                is_address_book,
                is_named: container.as_deref().is_some_and(|it| self.goes_by_a_topic(it)),
                container,
                file,
                ..Source::default()
            },
            conversation: self.serial,
            relays: capabilities.relays(&act.name),
            title: self.title_asked_for(plan),
            echoes: self.addresses_in(plan),
            created: self.created_by(plan),
            is_outbound: act.effect().is_outbound(),
            is_draft: act.capabilities.part == Some(ToolRole::Draft),
            is_write: reading.is_none(),
        }
    }

    fn addresses_in(&self, plan: &Plan) -> Vec<u32> {
        let values = plan.arguments.iter().filter(|it| it.text.len() < MAX_NAME);
        let found = values.flat_map(|it| addresses::find(&it.text)).filter(|it| it.link.is_none());
        let parties = plan.acts.iter().flat_map(Act::parties).map(|it| self.place(it));
        parties.chain(found.map(|it| self.place(&it.value))).take(MAX_CREATED).collect()
    }

    fn created_by(&self, plan: &Plan) -> Vec<u32> {
        let made = plan.acts.iter().flat_map(|act| &act.creates).take(MAX_CREATED);
        let writes = plan.acts.iter().any(|act| act.effect() == Effect::Write);
        let values = plan.arguments.iter().map(|it| &it.text);
        let stored = values.filter(|it| writes && it.len() < MAX_NAME).take(MAX_CREATED);
        let created =
            made.filter(|it| !self.has_read(it)).chain(stored.filter(|it| self.is_new(it)));
        created.flat_map(|it| object_fingerprints(&self.key, it)).collect()
    }
}

/// The terms of a container's name, and of the query that the call has.
fn asked_for(key: &HashKey, name: &str, plan: &Plan, store: Store) -> Vec<u32> {
    let is_query = |it: &&Argument| {
        it.text.len() < MAX_QUERY
            && !it.key.is(Field::SHELL | Field::CODE)
            // Whose it is says nothing of what it is.
            && it.name != "owner"
            && !["/", "select ", "SELECT "].iter().any(|mark| it.text.contains(mark))
    };
    // There the user names the repository or the project.
    let count = if matches!(store, Store::Code | Store::Tracker) { 0 } else { 4 };
    let queries = plan.arguments.iter().filter(is_query).take(count).map(|it| it.text.as_str());
    let stems =
        std::iter::once(name).chain(queries).map(|it| it.rsplit_once('.').map_or(it, |it| it.0));
    stems.flat_map(|it| terms(key, it)).take(MAX_TERMS).collect()
}

/// "contacts.md", "Kollegen.txt"
fn names_people(file: &str) -> bool {
    identifier(file_stem(file)).iter().any(|(_, it)| it.contains(Concept::PEOPLE))
}

/// Whether a tool of a connector that has opened a page is one that looks at it or clicks in it.
fn works_on_page(act: &Act) -> bool {
    let verbs = ["click", "press", "snapshot", "screenshot", "page", "tab", "back"];
    words(&act.name).iter().any(|word| verbs.contains(&word.as_str()))
}
