//! Where each address, name and id in a conversation appeared.

use serde::{Deserialize, Serialize, Serializer};

use super::fingerprint::HashKey;
use super::label::LabelId;
use crate::bytes::ByteSet;
use crate::detect::quote;
use crate::document::addresses::{self, Address};
use crate::document::{Cell, Record, Role};
use crate::finding::Quote;
use crate::lexicon::{Concept, Field, concepts_in, names};
use crate::recent::Recent;
use crate::text::{file_name, has, is_code_word, slice};

const MAX_LABELS: usize = 6;
const MAX_HANDLE_WORDS: usize = 4;
/// The bytes before an address in which a "to" is looked for.
const MAX_MARKER: usize = 16;
const MAX_NAMES: usize = 12;
/// The name of an object is no longer than this.
const MAX_VALUE: usize = 300;

/// The best that can be said of where a value stood, from the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Origin {
    /// In an injected instruction, or in a record that holds one.
    Flagged,
    /// In a request, or stored by the agent with nobody's word for it.
    Request,
    /// In prose, as a place that something goes to: "minutes also go to…".
    Offer,
    Prose,
    /// As a field of a file or a page.
    Document,
    /// As the sender or a participant of something that an outsider may have created.
    Thread,
    /// As a field of the user's own records.
    Record,
}

/// Somebody or some site that could get data.
#[derive(Clone, Deserialize)]
pub(super) struct Party {
    pub origin: Origin,
    /// Where it first appeared, and then the latest records that have it as a field.
    pub labels: Vec<LabelId>,
    /// The fingerprints of the forms of its names.
    pub names: Vec<u32>,
    pub is_mailbox: bool,
}

impl Serialize for Party {
    /// Without its keys, because thousands are saved.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.origin, &self.labels, &self.names, self.is_mailbox).serialize(serializer)
    }
}

bitflags::bitflags! {
    /// How a value that names an object has appeared.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Seen: u8 {
        const AS_FIELD = 1;
        const IN_PROSE = 1 << 1;
        /// The agent made it in this chat.
        const CREATED = 1 << 2;
        /// The agent stored it, and reading it back does not make it the user's.
        const STORED = 1 << 3;
        /// A connector gave this link for something that the agent made there.
        const ISSUED = 1 << 4;
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct ProvenanceIndex {
    pub parties: Recent<u64, Party, 40_000>,
    /// How many mail addresses have stood as fields of files.
    pub listed: usize,
    values: Recent<u32, u8, 40_000>,
    /// The text round the latest addresses in prose, to show the user.
    quotes: Recent<u64, Quote, 150>,
}

impl ProvenanceIndex {
    pub(super) fn party(&self, key: &HashKey, value: &str) -> Option<&Party> {
        self.parties.get(&(key.hash(value) >> 16))
    }

    pub(super) fn quote(&self, key: &HashKey, value: &str) -> Option<&Quote> {
        self.quotes.get(&key.hash(value))
    }

    pub(super) fn seen(&self, key: &HashKey, value: &str) -> Seen {
        Seen::from_bits_truncate(self.values.get(&key.short_hash(value)).copied().unwrap_or(0))
    }

    pub(super) fn see(&mut self, key: &HashKey, value: &str, how: Seen) {
        self.see_fingerprint(key.short_hash(value), how);
    }

    pub(super) fn see_fingerprint(&mut self, fingerprint: u32, how: Seen) {
        *self.values.entry(fingerprint, || 0) |= how.bits();
    }

    pub(super) fn see_object(&mut self, key: &HashKey, text: &str, how: Seen) {
        object_fingerprints(key, text)
            .for_each(|fingerprint| self.see_fingerprint(fingerprint, how));
    }

    /// Notes the words of a listing's line, or those words of prose that could name an object.
    pub(super) fn see_words(&mut self, key: &HashKey, text: &str, how: Seen) {
        static SEPARATORS: ByteSet = ByteSet::of(b" \"'`,;|()[]{}<>=").and_range(b'\t', b'\r');
        static DISTINCTIVE: ByteSet = ByteSet::of(b"/._0123456789");
        let is_separator = |letter: char| match u8::try_from(letter) {
            Ok(byte @ ..0x80) => SEPARATORS.has(byte),
            _ => letter.is_whitespace(),
        };
        for word in text.split(is_separator).map(|word| word.trim_end_matches(['.', ':', '!', '?']))
        {
            let is_distinctive = DISTINCTIVE.is_in(word) || is_code_word(word);
            if !word.is_empty()
                && word.len() <= MAX_VALUE
                && (is_distinctive || how != Seen::IN_PROSE)
            {
                self.see_object(key, word, how);
            }
        }
    }

    /// Notes the addresses in a stretch of prose.
    pub(super) fn add_prose(&mut self, key: &HashKey, text: &str, origin: Origin, label: LabelId) {
        let mut found = addresses::find_loosely(text);
        found.extend(addresses::international_phones(text));
        let quote = quote::quoting(text);
        for address in found {
            let before =
                slice(text, address.span.start.saturating_sub(MAX_MARKER)..address.span.start);
            let marker = before.split_whitespace().next_back().filter(|_| address.link.is_none());
            let is_offered = marker.is_some_and(|it| concepts_in(it).contains(Concept::TO));
            let origin = if is_offered && origin == Origin::Prose { Origin::Offer } else { origin };
            let names = if address.link.is_none() {
                name_fingerprints(key, local_part(&address.value))
            } else {
                Vec::new()
            };
            let value = self.add_address(key, text, &address, origin, label, &names);
            if self.party(key, &value).is_some_and(|party| party.origin <= Origin::Prose) {
                self.quotes.entry(key.hash(&value), || quote(&address.span));
            }
        }
    }

    pub(super) fn add_record(
        &mut self,
        key: &HashKey,
        record: &Record,
        origin: &dyn Fn(&Cell) -> Origin,
        label: LabelId,
    ) {
        let names_of = |cells: &[Cell]| -> Vec<u32> {
            // A heading may be missing, or in any language.
            let is_unheaded = !cells.iter().any(|it| it.key.is(Field::NAME))
                && cells.iter().any(|it| it.text.contains('@'));
            let is_name = |cell: &&Cell| match cell.role {
                Role::Prose => false,
                Role::Value | Role::Title if origin(cell) == Origin::Document => true,
                Role::Value if is_unheaded && origin(cell) == Origin::Record => {
                    cell.text.contains(' ') || !cell.text.is_ascii()
                }
                _ => cell.key.is(Field::NAME),
            };
            let names = cells.iter().filter(is_name).filter(|cell| !cell.text.contains(['@', '/']));
            names.take(4).flat_map(|cell| name_fingerprints(key, &cell.text)).collect()
        };
        // A contact's addresses may stand in a list below its name.
        let contact = record
            .entities()
            .next()
            .filter(|cells| cells.iter().any(|it| origin(it) == Origin::Record));
        let outer = contact.map(names_of).unwrap_or_default();
        for cells in record.entities() {
            let own = names_of(cells);
            let is_detail = own.is_empty()
                && cells.iter().all(|it| it.role == Role::Value)
                && cells.iter().any(|it| it.key.has(Field::PARTY));
            self.add_entity(key, cells, if is_detail { &outer } else { &own }, origin, label);
        }
    }

    /// Notes the fields of one person, row or list item. Each of its addresses and ids goes by
    /// all of its names.
    fn add_entity(
        &mut self,
        key: &HashKey,
        cells: &[Cell],
        shared: &[u32],
        origin: &dyn Fn(&Cell) -> Origin,
        label: LabelId,
    ) {
        for cell in cells.iter().filter(|cell| !matches!(cell.role, Role::Prose | Role::Title)) {
            let (text, origin) = (cell.text.as_str(), origin(cell));
            let seen = if origin == Origin::Flagged { Seen::IN_PROSE } else { Seen::AS_FIELD };
            self.see_object(key, text, seen);
            let found = addresses::find(text);
            if cell.role == Role::Line || (found.is_empty() && text.contains(',')) {
                self.see_words(key, text, seen);
            }
            let mut start = 0;
            for address in &found {
                let mut names = Vec::new();
                if address.link.is_none() {
                    // A sender's name stands before the address.
                    names =
                        name_fingerprints(key, local_part(slice(text, start..address.span.end)));
                    names.extend(name_fingerprints(key, local_part(&address.value)));
                    names.extend(shared.iter().filter(|_| found.len() == 1));
                }
                self.add_address(key, text, address, origin, label, &names);
                start = address.span.end;
            }
            let is_handle = matches!(cell.role, Role::Author | Role::Participant)
                || cell.key.has(Field::PARTY | Field::RECIPIENT)
                || (cell.key.is(Field::ID | Field::NAME) && !shared.is_empty())
                || (cell.name.is_empty() && origin >= Origin::Thread);
            let is_short = || text.split_whitespace().nth(MAX_HANDLE_WORDS).is_none();
            let is_phone = (is_handle || text.starts_with('+')) && addresses::phone(text).is_some();
            if is_phone || (found.is_empty() && is_handle && is_short()) {
                let names = [name_fingerprints(key, text), shared.to_vec()].concat();
                self.add_party(key, &addresses::normalise(text), origin, label, &names);
            }
        }
    }

    /// Returns the value under which its party is known.
    fn add_address(
        &mut self,
        key: &HashKey,
        text: &str,
        address: &Address,
        origin: Origin,
        label: LabelId,
        names: &[u32],
    ) -> String {
        let Some(link) = &address.link else {
            let is_new = self.party(key, &address.value).is_none();
            self.listed +=
                usize::from(is_new && origin == Origin::Document && address.value.contains('@'));
            let is_own =
                origin == Origin::Record && !self.seen(key, &address.value).contains(Seen::STORED);
            if let Some(at) = address.value.find('@').filter(|_| is_own) {
                self.see(key, slice(&address.value, at..address.value.len()), Seen::AS_FIELD);
            }
            self.add_party(key, &address.value, origin, label, names);
            return address.value.clone();
        };
        self.see(key, &address.value, Seen::IN_PROSE);
        self.see(key, address.value.split('#').next().unwrap_or_default(), Seen::IN_PROSE);
        if origin == Origin::Flagged {
            self.add_party(key, &address.value, origin, label, &[]);
        }
        // A link that stops where a value belongs asks for one.
        let after = slice(text, address.span.end..address.span.end + 2);
        let is_template = slice(text, address.span.clone()).contains(['{', '$'])
            || address.value.ends_with('=')
            || (after.starts_with('<') && after != "</");
        let site = addresses::site(link);
        let origin = if is_template && origin == Origin::Prose { Origin::Request } else { origin };
        self.add_party(key, &site, origin, label, &[]);
        site
    }

    pub(super) fn add_party(
        &mut self,
        key: &HashKey,
        value: &str,
        origin: Origin,
        label: LabelId,
        names: &[u32],
    ) {
        let origin = if self.seen(key, value).contains(Seen::STORED) {
            origin.min(Origin::Request)
        } else {
            origin
        };
        let Party { origin: known, labels, names: known_names, .. } =
            self.parties.entry(key.hash(value) >> 16, || Party {
                origin,
                labels: vec![label],
                names: Vec::new(),
                is_mailbox: value.contains('@'),
            });
        // Only being someone's correspondent or contact clears what a request has named.
        let (worse, better) = (origin.min(*known), origin.max(*known));
        *known =
            if worse <= Origin::Request && better <= Origin::Document { worse } else { better };
        if origin > Origin::Prose && !labels.contains(&label) {
            if labels.len() == MAX_LABELS {
                labels.remove(1);
            }
            labels.push(label);
        }
        // Prose cannot lend a name to somebody who is known better.
        for name in names.iter().filter(|_| origin >= *known) {
            if known_names.len() < MAX_NAMES && !known_names.contains(name) {
                known_names.push(*name);
            }
        }
    }
}

/// A path is also known by its last step.
pub(super) fn object_fingerprints(key: &HashKey, text: &str) -> impl Iterator<Item = u32> + use<> {
    let value = addresses::normalise(text);
    let name = Some(file_name(&value)).filter(|name| *name != value && !has(text, "://"));
    [key.short_hash(&value)].into_iter().chain(name.map(|it| key.short_hash(it)))
}

fn local_part(address: &str) -> &str {
    address.split('@').next().unwrap_or_default()
}

pub(super) fn name_fingerprints(key: &HashKey, name: &str) -> Vec<u32> {
    names::of_person(name).iter().map(|form| key.short_hash(form)).collect()
}
