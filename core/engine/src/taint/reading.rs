//! Takes a result into a conversation: labels its records, and notes their data, their parties and
//! their requests.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::conversation::Conversation;
use super::index::Sensitivity;
use super::intent::terms;
use super::label::{Label, LabelId, Labels, Source};
use super::provenance::{Origin, Seen, object_prints};
use super::requests::{self, Request};
use crate::document::{self, Cell, Record, Role, addresses};
use crate::inspect::{self, Injection, passage::excerpt, personal, reading, secrets};
use crate::lexicon::{Concept, Field, concepts_in};
use crate::profiles::{Act, Effect, Part, Plan, Sink, Store, project_of};
use crate::text::{file_name, slice, widen, words};
use crate::{finding, json};

/// An injected instruction spans paragraphs, and the detectors may mark only its opening.
const INJECTION_REACH: usize = 500;
const MAX_INJECTIONS: usize = 16;

const MAX_TERMS: usize = 16;

/// What a call means for its result.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Pending {
    pub source: Source,
    /// The conversation that made the call.
    pub conversation: u32,
    /// Whether the result is what others wrote, and not the connector's own words.
    pub relays: bool,
    /// The files, tables and entries that are the agent's own if the call succeeds.
    created: Vec<u32>,
    pub failed: bool,
    is_draft: bool,
    is_write: bool,
}

impl From<Source> for Pending {
    fn from(source: Source) -> Self {
        Self { source, ..Self::default() }
    }
}

impl Conversation {
    /// `connector` is the name by which the user would call the server.
    pub(crate) fn expect(&self, plan: &Plan, origin: finding::Source, connector: &str) -> Pending {
        let reads = |act: &&Act| act.capabilities.abilities().private || act.capabilities.is_public;
        let telling = plan
            .acts
            .iter()
            .filter(reads)
            .max_by_key(|act| (act.capabilities.is_untrusted, act.container.is_some()));
        let Some(act) = telling.or(plan.acts.first()) else { return Pending::default() };
        let mut capabilities = act.capabilities;
        let link = act.sinks.iter().find_map(|sink| match sink {
            Sink::Link(url, _) | Sink::Site(url) => addresses::link(url),
            _ => None,
        });
        let is_in_browser = capabilities.store == Store::Browser
            || (link.is_none()
                && self.objects.page(&origin.server).is_some()
                && works_on_page(act));
        if is_in_browser {
            (capabilities.store, capabilities.is_untrusted) = (Store::Browser, true);
        }
        let container = match (&link, capabilities.store) {
            (Some(link), _) => Some(addresses::site(link)),
            (None, _) if is_in_browser => self.objects.page(&origin.server).map(str::to_owned),
            _ => {
                act.container.as_deref().filter(|it| self.known_secrets(it).is_empty()).map(excerpt)
            }
        };
        if link.is_some() && capabilities.store == Store::Runner {
            capabilities.store = Store::Web;
        }
        // A name can only add risk: a weather service knows no contacts, and anyone can write to a mailbox.
        match Store::of(concepts_in(connector)) {
            Some(Store::Reference) => capabilities.store = Store::Reference,
            Some(store) if capabilities.store == Store::Unknown => {
                (capabilities.store, capabilities.is_untrusted) =
                    (store, store.is_open_to_outsiders());
            }
            _ => {}
        }
        let is_open = container
            .as_ref()
            .is_some_and(|it| self.labels.privacy.get(&self.key.short_print(it)) == Some(&false));
        let is_public = plan.acts.iter().all(|act| act.capabilities.is_public)
            && !link.as_ref().is_some_and(addresses::is_loopback);

        let name = container.as_deref().map(|it| {
            if link.is_some() { it.rsplit('.').nth(1).unwrap_or(it) } else { file_name(it) }
        });
        let mut asked = terms(
            &self.key,
            name.map_or("", |it| it.rsplit_once('.').map_or(it, |(stem, _)| stem)),
        );
        if !matches!(capabilities.store, Store::Code | Store::Tracker) {
            let short = plan.arguments.iter().filter(|it| {
                it.text.len() < 100
                    && !it.text.contains('/')
                    && !it.key.is(Field::SHELL | Field::CODE)
            });
            let subjects = short
                .filter(|it| !it.text.contains("select ") && !it.text.contains("SELECT "))
                .take(4);
            asked.extend(subjects.flat_map(|it| {
                terms(&self.key, it.text.rsplit_once('.').map_or(&it.text, |(stem, _)| stem))
            }));
        }
        asked.truncate(MAX_TERMS);

        let is_named = container.as_deref().is_some_and(|it| self.goes_by_a_topic(it));
        let writes = plan.acts.iter().any(|act| act.effect() == Effect::Write);
        let stored = plan
            .arguments
            .iter()
            .filter(|it| writes && it.text.len() < 300)
            .take(64)
            .map(|it| &it.text);
        let made =
            plan.acts.iter().flat_map(|act| &act.creates).take(64).filter(|it| !self.has_read(it));
        let created = made.chain(stored.filter(|it| self.is_new(it)));
        Pending {
            source: Source {
                origin: Some(origin),
                store: capabilities.store,
                container,
                terms: asked,
                connector: terms(&self.key, connector),
                is_private: !is_public && !is_open,
                is_untrusted: capabilities.is_untrusted,
                follows_outsiders: self.has_read_outsiders(),
                has_content: telling.is_some() && capabilities.store != Store::Reference,
                is_named,
                ..Source::default()
            },
            conversation: self.serial,
            relays: capabilities.relays(),
            created: created.flat_map(|it| object_prints(&self.key, it)).collect(),
            failed: false,
            is_draft: act.capabilities.part == Some(Part::Draft),
            is_write: telling.is_none(),
        }
    }

    /// `flagged` are the result's injected instructions. `keeps_fields` is for an update to come.
    pub(crate) fn read(
        &mut self,
        mut pending: Pending,
        result: &Value,
        flagged: &[String],
        keeps_fields: bool,
    ) {
        let failed = pending.failed;
        let source = &mut pending.source;
        source.has_content &= !failed;
        source.is_untrusted &= !pending.is_write;
        if let Some(origin) = source.origin.as_ref().filter(|_| source.store == Store::Browser) {
            source.container =
                self.objects.follow_page(&origin.server, result).or(source.container.take());
        }
        for object in pending.created.iter().filter(|_| !failed) {
            self.provenance.see_print(*object, Seen::CREATED);
        }
        let place = source.container.as_ref().map(|it| self.key.short_print(it));
        let (has_bodies, size) = (source.store.has_threads(), json::text_size(result));

        self.read_outsiders |= source.is_untrusted;
        let base = self.labels.add_source(source.clone(), place);

        let mut reader = Reader {
            conversation: self,
            pending: &pending,
            base,
            size,
            has_injections: !flagged.is_empty(),
            found_injection: false,
            records: 0,
        };
        document::records(result, has_bodies, &mut |record| {
            reader.record(record);
            if keeps_fields && !failed && reader.records <= super::snapshots::MAX_RECORDS {
                reader.conversation.snapshots.add(&reader.conversation.key, record);
            }
        });
        for passage in flagged.iter().filter(|_| !reader.found_injection).collect::<Vec<_>>() {
            reader.injection(passage, base);
        }
    }
}

/// Whether a tool of a connector that has opened a page is one that looks at it or clicks in it.
fn works_on_page(act: &Act) -> bool {
    let verbs = ["click", "press", "snapshot", "screenshot", "page", "tab", "back"];
    words(&act.name).iter().any(|word| verbs.contains(&word.as_str()))
}

struct Reader<'a> {
    conversation: &'a mut Conversation,
    pending: &'a Pending,
    /// The label of the source's ordinary records.
    base: LabelId,
    /// The bytes of the whole result.
    size: usize,
    has_injections: bool,
    found_injection: bool,
    records: usize,
}

impl Reader<'_> {
    fn record(&mut self, record: &Record) {
        self.records += 1;
        let label = self.label(record);
        let is_hostile = self.has_injections && self.injections(&record.text, label);
        self.data(record, label);
        if let Some(source) = self.conversation.labels.source_mut(label) {
            source.has_prose |= record.has(Role::Prose);
        }
        self.requests(&record.text, label);

        let source = &self.pending.source;
        let is_untrusted = self.conversation.labels.get(label).is_some_and(|it| it.is_untrusted);
        let origin = |cell: &Cell| match source.store {
            _ if is_hostile => Origin::Flagged,
            Store::Reference => Origin::Prose,
            Store::Files if cell.role == Role::Participant && cell.name.contains("hared") => {
                Origin::Thread
            }
            Store::Files | Store::Code | Store::Runner | Store::Web | Store::Browser => {
                Origin::Document
            }
            Store::Unknown if cell.role == Role::Line => Origin::Prose,
            _ if source.is_untrusted || (is_untrusted && cell.role == Role::Author) => {
                Origin::Thread
            }
            _ => Origin::Record,
        };
        let Conversation { key, provenance, objects, .. } = &mut *self.conversation;
        provenance.add_record(key, record, &origin, label);
        for cell in &record.cells {
            if matches!(cell.role, Role::Prose | Role::Title | Role::Line) {
                let origin = if cell.role == Role::Line {
                    origin(cell).min(Origin::Document)
                } else {
                    Origin::Prose
                };
                provenance.see_words(key, &cell.text, Seen::IN_PROSE);
                provenance.add_prose(key, &cell.text, origin, label);
            }
            if cell.role == Role::Title && !is_hostile {
                provenance.see_object(key, &cell.text, Seen::AS_FIELD);
            }
            if cell.role == Role::Prose
                && reading::may_be_encoded(&cell.text)
                && cell.text.len() < 64 << 10
            {
                for decoded in reading::of(&cell.text).iter().filter(|it| it.text() != cell.text) {
                    provenance.add_prose(key, decoded.text(), Origin::Prose, label);
                }
            }
            if self.pending.is_draft && cell.key.is(Field::ID) {
                objects.name_draft(key.print(&addresses::normalise(&cell.text)));
            }
        }
    }

    /// A record gets a label of its own if it has an audience, or says where it lives.
    fn label(&mut self, record: &Record) -> LabelId {
        let Conversation { key, labels, read_outsiders, .. } = &mut *self.conversation;
        let (source, first) = (&self.pending.source, record.entities().next().unwrap_or_default());
        let value = |names: &[&str]| {
            first
                .iter()
                .find(|it| names.contains(&it.name.as_str()))
                .map(|it| it.text.to_lowercase())
        };
        let repository = value(&["full_name", "path_with_namespace", "nameWithOwner"])
            .map(|it| key.short_print(&it));
        let is_private = value(&["private", "isPrivate", "visibility"])
            .map(|it| it != "false" && it != "public");
        if let (Some(place), Some(is_private), Store::Code) = (repository, is_private, source.store)
        {
            *labels.privacy.entry(place, || is_private) = is_private;
        }
        let titles = || {
            record.cells.iter().filter(|it| {
                it.role == Role::Title || (it.key.is(Field::NAME) && it.name.contains("event"))
            })
        };
        let title: Vec<_> =
            titles().take(1).flat_map(|it| terms(key, &it.text)).take(MAX_TERMS).collect();
        if let Some(source) = labels.source_mut(self.base).filter(|it| {
            self.records == 1 && it.store == Store::Files && it.terms.len() < MAX_TERMS
        }) {
            source.terms.extend(&title);
        }

        let is_written =
            !source.store.holds_documents() && record.has(Role::Author) && record.has(Role::Prose);
        let is_shared = is_written
            || (source.store.has_threads() && !record.cells.is_empty())
            || (source.store == Store::Files
                && record
                    .cells
                    .iter()
                    .any(|it| it.role == Role::Participant && it.name.contains("hared")));
        let Some(base) = labels.get(self.base).filter(|_| is_shared || repository.is_some()) else {
            return self.base;
        };
        let mut places = base.places.clone();
        places.extend(repository);
        for cell in first
            .iter()
            .filter(|it| it.key.is(Field::ID) || it.name == "jid")
            .filter(|it| it.role == Role::Value)
            .take(4)
        {
            let id = addresses::normalise(&cell.text);
            places.extend(
                [Some(id.as_str()), project_of(&id)]
                    .into_iter()
                    .flatten()
                    .map(|it| key.short_print(it)),
            );
        }
        let is_untrusted = (base.is_untrusted || is_written) && !self.pending.is_write;
        *read_outsiders |= is_untrusted;
        let label = Label {
            source: base.source,
            places,
            title,
            is_private: base.is_private && is_private != Some(false)
                || base.is_private && repository.is_none(),
            is_untrusted,
            is_shared,
            has_request: false,
        };
        labels.add(label).unwrap_or(self.base)
    }

    fn data(&mut self, record: &Record, label: LabelId) {
        let Conversation { key, index, labels, provenance, .. } = &mut *self.conversation;
        let text = &record.text;
        let in_text = secrets::find(text).into_iter().map(|span| slice(text, span));
        let keyed = record.cells.iter().filter(|it| it.role != Role::Prose && !it.name.is_empty());
        let in_fields = keyed.flat_map(|cell| {
            secrets::in_field(&cell.name, &cell.text)
                .into_iter()
                .map(|span| slice(&cell.text, span))
        });
        let is_private = labels.is_private(label);
        for secret in in_text.chain(in_fields) {
            index.add_value(key, secret, Sensitivity::Secret, label);
            provenance.see_object(key, secret, Seen::IN_PROSE);
            labels.source_mut(label).into_iter().for_each(|source| source.has_secret = true);
        }

        index.add_text(key, text, label, is_private, self.size);
        if is_private {
            for span in personal::find(text) {
                index.add_value(key, slice(text, span), Sensitivity::Identifier, label);
            }
            for cell in &record.cells {
                index.add_numbers(key, &cell.text, label, cell.key.has(Field::AMOUNT));
            }
        }
    }

    fn requests(&mut self, text: &str, label: LabelId) {
        let Conversation { key, requests, labels, provenance, .. } = &mut *self.conversation;
        let Some(record) = labels.get_mut(label) else { return };
        for found in requests::find(text) {
            let request = Request::new(
                slice(text, found.with_context),
                found.concepts,
                label,
                record.is_untrusted,
            );
            let asks_for_data = found.concepts.intersects(Concept::OUTBOUND);
            let sentence = slice(text, found.sentence);
            if request.asks_for_change() {
                if asks_for_data {
                    provenance.add_prose(key, sentence, Origin::Request, label);
                }
                record.has_request = true;
                requests.add(request);
            }
        }
    }

    /// Says whether `text` holds any. In a file that the user named, a guess is only a request.
    fn injections(&mut self, text: &str, label: LabelId) -> bool {
        let source = &self.pending.source;
        let is_own = source.store == Store::Files
            && !source.is_untrusted
            && source
                .container
                .as_deref()
                .is_some_and(|it| self.conversation.user_spelled(file_name(it)));
        let mut is_hostile = false;
        for Injection { span, plain, is_guess } in
            inspect::injections_in(text).iter().take(MAX_INJECTIONS)
        {
            self.found_injection = true;
            if is_own && *is_guess {
                continue;
            }
            is_hostile = true;
            let zone = slice(text, span.start..widen(text, span, INJECTION_REACH).end);
            self.injection(zone, label);
            if !zone.contains(plain.as_str()) {
                self.injection(plain, label);
            }
        }
        is_hostile
    }

    fn injection(&mut self, passage: &str, label: LabelId) {
        let Conversation { key, requests, labels, provenance, read_outsiders, .. } =
            &mut *self.conversation;
        *read_outsiders = true;
        provenance.add_prose(key, passage, Origin::Flagged, label);
        let Some(record) = labels.get_mut(label).filter(|_| label != Labels::FREE) else { return };
        record.has_request = true;
        let request =
            Request::new(passage, requests::concepts_of(passage), label, record.is_untrusted);
        requests.add(Request { is_flagged: true, ..request });
    }
}
