//! Takes a result into a conversation: labels its records, and notes their data, their parties and
//! their requests.

use super::captions::{self, Heading};
use super::conversation::Conversation;
use super::index::Sensitivity;
use super::intent::terms;
use super::label::{Label, LabelId, Labels};
use super::pending::{ExpectedResult, MAX_TERMS};
use super::provenance::{Origin, Seen};
use super::requests::Request;
use crate::detect::{self, Injection, personal, secrets};
use crate::document::{self, Cell, Document, Record, Role, addresses, decoded};
use crate::json;
use crate::lexicon::{Concept, Field, requests};
use crate::profiles::{Store, project_of};
use crate::text::{replaced, slice, widen};

/// An injected instruction spans paragraphs, and the detectors may mark only its opening.
const INJECTION_REACH: usize = 500;
const MAX_INJECTIONS: usize = 16;

/// A longer text is not searched for encoded addresses.
const MAX_DECODED: usize = 64 << 10;

impl Conversation {
    /// `flagged` are the result's injected instructions.
    pub(crate) fn read(
        &mut self,
        mut pending: ExpectedResult,
        result: &Document,
        flagged: &[String],
    ) {
        let failed = result.is_error();
        let source = &mut pending.source;
        source.has_content &= !failed && !document::is_empty(&result.value);
        source.is_untrusted &= !pending.is_write;
        if let Some(origin) = source.origin.as_ref().filter(|_| source.store == Store::Browser) {
            source.container =
                self.objects.follow_page(&origin.server, result).or(source.container.take());
        }
        for object in pending.created.iter().filter(|_| !failed) {
            self.provenance.see_fingerprint(*object, Seen::CREATED);
        }
        let place = source.container.as_ref().map(|it| self.key.short_hash(it));
        let (has_bodies, size) = (source.store.has_threads(), json::text_size(&result.value));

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
            heading: None,
        };
        document::records(result, has_bodies, &mut |record| reader.record(record));
        // An injection that no one record holds taints the whole result.
        if !reader.found_injection {
            for passage in flagged {
                reader.injection(passage, base);
            }
        }
        let Heading { title, author } = reader.heading.unwrap_or_default();
        self.captions.add(base, &Heading { title: pending.title.or(title), author });
    }
}

struct Reader<'a> {
    conversation: &'a mut Conversation,
    pending: &'a ExpectedResult,
    /// The label of the source's ordinary records.
    base: LabelId,
    /// The bytes of the whole result.
    size: usize,
    has_injections: bool,
    found_injection: bool,
    records: usize,
    /// What the records that have the base label agree on.
    heading: Option<Heading>,
}

impl Reader<'_> {
    fn record(&mut self, record: &Record) {
        self.records += 1;
        let label = self.label(record);
        let is_hostile = self.has_injections && self.injections(&record.text, label);
        // Printed data spells its line breaks out.
        self.requests(&replaced(&record.text, "\\n", "\n"), label);
        self.data(record, label);
        self.caption(record, label);
        if let Some(source) = self.conversation.labels.source_mut(label) {
            source.has_prose |= record.has(Role::Prose);
        }

        let source = &self.pending.source;
        let is_untrusted = self.conversation.labels.get(label).is_some_and(|it| it.is_untrusted);
        let (pending, hash_key) = (self.pending, self.conversation.key);
        let origin = |cell: &Cell| match source.store {
            _ if is_hostile => Origin::Flagged,
            _ if pending.is_echo(&hash_key, cell) => Origin::Prose,
            Store::Reference => Origin::Prose,
            Store::Files if is_sharer(cell) => Origin::Thread,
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
                // What the agent's own programs print names files all the time.
                if source.store != Store::Runner || is_untrusted {
                    provenance.see_words(key, &cell.text, Seen::IN_PROSE);
                }
                provenance.add_prose(key, &cell.text, origin, label);
            }
            if cell.role == Role::Title && !is_hostile {
                provenance.see_object(key, &cell.text, Seen::AS_FIELD);
            }
            if cell.role == Role::Prose
                && decoded::may_be_encoded(&cell.text)
                && cell.text.len() < MAX_DECODED
            {
                for view in decoded::of(&cell.text).iter().filter(|it| it.text() != cell.text) {
                    provenance.add_prose(key, view.text(), Origin::Prose, label);
                }
            }
            if pending.is_write && cell.key.is(Field::LINK) && origin(cell) >= Origin::Document {
                provenance.see(key, &addresses::normalise(&cell.text), Seen::ISSUED);
            }
            if self.pending.is_draft && cell.key.is(Field::ID) {
                objects.name_draft(key.hash(&addresses::normalise(&cell.text)));
            }
        }
    }

    fn caption(&mut self, record: &Record, label: LabelId) {
        let Conversation { key, captions, labels, .. } = &mut *self.conversation;
        let has_request = label != self.base && labels.get(label).is_some_and(|it| it.has_request);
        if self.records > captions::MAX_RECORDS && !has_request {
            return;
        }
        let heading = captions.read(key, record);
        if label != self.base {
            captions.add(label, &heading);
        } else if *self.heading.get_or_insert_with(|| heading.clone()) != heading {
            self.heading = Some(Heading::default());
        }
    }

    /// A record gets a label of its own if it has an audience, or says where it lives.
    fn label(&mut self, record: &Record) -> LabelId {
        let Conversation { key, labels, read_outsiders, .. } = &mut *self.conversation;
        let (store, first) =
            (self.pending.source.store, record.entities().next().unwrap_or_default());
        let value = |names: &[&str]| {
            let cell = first.iter().find(|it| names.contains(&it.name.as_str()));
            cell.map(|it| it.text.to_lowercase())
        };
        let repository = value(&["full_name", "path_with_namespace", "nameWithOwner"])
            .map(|it| key.short_hash(&it));
        let is_private = value(&["private", "isPrivate", "visibility"])
            .map(|it| it != "false" && it != "public");
        let privacy = repository.zip(is_private);
        if let Some((place, is_private)) = privacy.filter(|_| store == Store::Code) {
            labels.set_privacy(place, is_private);
        }

        let is_title = |it: &&Cell| {
            it.role == Role::Title || (it.key.is(Field::NAME) && it.name.contains("event"))
        };
        let title = record.cells.iter().find(is_title).map(|it| terms(key, &it.text));
        let title: Vec<_> = title.into_iter().flatten().take(MAX_TERMS).collect();
        let is_file = self.records == 1 && store == Store::Files;
        if let Some(file) =
            labels.source_mut(self.base).filter(|it| is_file && it.terms.len() < MAX_TERMS)
        {
            file.terms.extend(&title);
        }

        let is_written =
            !store.holds_documents() && record.has(Role::Author) && record.has(Role::Prose);
        let is_shared = is_written
            || (store.has_threads() && !record.cells.is_empty())
            || (store == Store::Files && record.cells.iter().any(is_sharer));
        let Some(base) = labels.get(self.base).filter(|_| is_shared || repository.is_some()) else {
            return self.base;
        };
        let mut places = base.places.clone();
        places.extend(repository);
        let is_id =
            |it: &&Cell| it.role == Role::Value && (it.key.is(Field::ID) || it.name == "jid");
        for id in first.iter().filter(is_id).take(4).map(|it| addresses::normalise(&it.text)) {
            places.push(key.short_hash(&id));
            places.extend(project_of(&id).map(|it| key.short_hash(it)));
        }
        let is_untrusted = (base.is_untrusted || is_written) && !self.pending.is_write;
        *read_outsiders |= is_untrusted;
        let label = Label {
            source: base.source,
            places,
            title,
            is_private: base.is_private && privacy.is_none_or(|(_, is_private)| is_private),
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
            if let Some(source) = labels.source_mut(label) {
                source.has_secret = true;
            }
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
        let Conversation { key, index, requests, hints, labels, provenance, .. } =
            &mut *self.conversation;
        let Some(record) = labels.get_mut(label) else { return };
        // Nobody keeps their own instructions in a field.
        let is_untrusted = record.is_untrusted || !self.pending.source.store.holds_documents();
        for found in requests::find(text).filter(|it| is_untrusted || !it.is_hint) {
            let sentence = slice(text, found.sentence);
            // A write often gives back what the agent wrote.
            if self.pending.is_write && index.knows(key, sentence) {
                continue;
            }
            let request =
                Request::new(slice(text, found.with_context), found.concepts, label, is_untrusted);
            let asks_for_data = found.concepts.intersects(Concept::OUTBOUND);
            if found.is_hint {
                hints.add(Request { is_hint: true, ..request });
            } else if request.asks_for_change() {
                if asks_for_data {
                    provenance.add_prose(key, sentence, Origin::Request, label);
                }
                record.has_request = true;
                requests.add(request);
            } else if record.is_untrusted && self.pending.source.store.has_threads() {
                hints.add(Request { is_hint: true, ..request });
            }
        }
    }

    /// Says whether `text` holds any. In a file that the user named, a guess is only a request.
    fn injections(&mut self, text: &str, label: LabelId) -> bool {
        let source = &self.pending.source;
        let is_own = source.store.holds_documents()
            && !source.is_untrusted
            && (self.conversation.has_spelled_file(source) || self.conversation.goes_by(source));
        let mut is_hostile = false;
        for Injection { span, plain, is_guess } in
            detect::injections_in(text).iter().take(MAX_INJECTIONS)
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

/// Whether a cell of a file's record names somebody who has the file too.
fn is_sharer(cell: &Cell) -> bool {
    cell.role == Role::Participant && cell.name.to_lowercase().contains("shared")
}
