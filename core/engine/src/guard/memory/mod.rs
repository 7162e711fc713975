//! What one conversation has read, and who brought each value into it. All of it is bounded, and
//! what is dropped errs toward asking.

pub(super) mod holdings;
pub(crate) mod prints;
mod record;
mod said;
pub(super) mod sightings;
mod snapshots;

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::catalog::Catalog;
use super::flow::Trails;
use super::traits::{Privacy, Store, Traits};
use crate::finding::{Mention, Quote, Source};
use crate::inspect::{self, secrets};
use crate::rules::vocabulary::POINTING;
use crate::text::{slice, widen, words};
use holdings::Holdings;
use prints::{Key, Origin};
use record::Role;
use said::Said;
use sightings::{Sighting, Sightings, Standing};
use snapshots::{Snapshot, Snapshots};

/// A longer message is taken for a paste: it is private data, and it chooses nothing.
const LONG_PASTE: usize = 1500;
/// This many bytes of a server's wording round an address show that it was copied, not typed.
const COPIED_CONTEXT: usize = 24;
/// An order spans paragraphs, and the detectors may mark only its opening.
const ORDER_REACH: usize = 500;
const MAX_READS: u16 = 4000;
const MAX_PRIVATE_READS: usize = 64;
const MAX_ORDERS_IN_TEXT: usize = 16;
const MAX_TITLES: usize = 200;
const MAX_HEARD: usize = 8000;

/// One result, attachment or paste.
#[derive(Serialize, Deserialize)]
pub(crate) struct Read {
    /// `None` for what came from the user.
    pub source: Option<Source>,
    pub privacy: Privacy,
    pub store: Store,
    /// The repository or project that it was read from.
    pub venue: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Conversation {
    pub(super) key: Key,
    pub(super) said: Said,
    pub(super) holdings: Holdings,
    pub(super) sightings: Sightings,
    pub(super) trails: Trails,
    snapshots: Snapshots,
    reads: Vec<Read>,
    /// The indices of the latest private reads. Older ones add nothing to a verdict.
    private_reads: VecDeque<u16>,
    /// The words of each record's title.
    titles: VecDeque<(Origin, Vec<u64>)>,
    /// The user's messages, and the ids of the calls in the chat's history.
    heard: FxHashSet<u64>,
    /// The calls that the page has made itself. A client may rename them in its history.
    calls: FxHashSet<u64>,
    read_outsiders: bool,
    /// A file or a page was read. Whoever wrote it, it was not the user in this chat.
    read_documents: bool,
    /// Something was read that is not on record, so the worst is assumed of it.
    has_gaps: bool,
}

impl Conversation {
    pub(crate) fn new(key: Key) -> Self {
        Self { key, ..Self::default() }
    }

    /// Drops all that was read and said, and still knows the history that it has been through.
    pub(crate) fn forget(&mut self) {
        *self = Self {
            heard: std::mem::take(&mut self.heard),
            calls: std::mem::take(&mut self.calls),
            ..Self::new(self.key)
        };
    }

    /// Whether the user has said anything yet.
    pub(crate) fn has_begun(&self) -> bool {
        !self.heard.is_empty()
    }

    pub(crate) fn has_heard(&self, message: &str) -> bool {
        self.heard.contains(&self.key.print(message))
    }

    /// Says whether a piece of the chat's history is new, which it then no longer is.
    pub(crate) fn is_news(&mut self, piece: &str) -> bool {
        !self.has_heard(piece)
            && (self.heard.len() >= MAX_HEARD || self.heard.insert(self.key.print(piece)))
    }

    pub(crate) fn note_call(&mut self, tool: &str, arguments: &Value) {
        if self.calls.len() < MAX_HEARD {
            self.calls.insert(self.key.print(&format!("{tool}{arguments}")));
        }
    }

    pub(crate) fn has_made_call(&self, tool: &str, arguments: &Value) -> bool {
        self.calls.contains(&self.key.print(&format!("{tool}{arguments}")))
    }

    /// Notes that the model has read results which the engine never saw.
    pub(crate) fn assume_unseen_turns(&mut self) {
        self.has_gaps = true;
    }

    pub(crate) fn has_gaps(&self) -> bool {
        self.has_gaps
    }

    /// Takes in one of the user's messages. Hearing it again changes nothing.
    pub(crate) fn hear(&mut self, message: &str, catalog: &Catalog) {
        if message.len() > LONG_PASTE {
            return self.attach(message);
        }
        if !self.is_news(message) {
            return;
        }
        let secrets = secrets::find(message);
        if !secrets.is_empty() {
            let origin = self.add_own_read(Privacy::Public);
            self.holdings.keep_secrets(&self.key, message, &secrets, origin);
        }
        self.holdings.keep_said(&self.key, message);
        let (key, sightings) = (&self.key, &self.sightings);
        self.said.add(key, message, |address| {
            !catalog.came_from_template(&address.value)
                && !is_copied(message, sightings.get(key, &address.value))
        });
    }

    /// Takes in a file or a long paste from the user. `text` is only a name for one in binary.
    pub(crate) fn attach(&mut self, text: &str) {
        if self.is_news(text) {
            let origin = self.add_own_read(Privacy::Private);
            self.read_documents = true;
            self.holdings.keep_secrets(&self.key, text, &secrets::find(text), origin);
            self.holdings.keep_private(&self.key, text, origin);
            self.sightings.add_prose(&self.key, text, origin);
            self.note_orders(text, origin);
        }
    }

    /// Takes in a result. `flagged` are its passages that give orders.
    pub(crate) fn read(&mut self, read: Read, traits: Traits, result: &Value, flagged: &[String]) {
        self.read_outsiders |= traits.outsiders || !flagged.is_empty();
        self.read_documents |= traits.documents;
        let read = self.add_read(read);

        let mut hostile = FxHashSet::default();
        if !flagged.is_empty() {
            record::walk(result, traits, &mut |cell| {
                if self.note_orders(cell.text, Origin { read, record: cell.record }) {
                    hostile.insert(cell.record);
                }
            });
        }
        for order in flagged.iter().filter(|_| hostile.is_empty()) {
            self.sightings.add_order(&self.key, order, Origin { read, record: 0 });
        }

        record::walk(result, traits, &mut |cell| {
            let (key, origin) = (&self.key, Origin { read, record: cell.record });
            self.holdings.keep_secrets(
                key,
                cell.text,
                &secrets::in_field(cell.key, cell.text),
                origin,
            );
            if traits.privacy != Privacy::Public {
                self.holdings.keep_private(key, cell.text, origin);
            }
            self.sightings.add_cell(key, cell, traits, origin, hostile.contains(&cell.record));
            self.read_documents |= cell.role == Role::Author;
            if cell.role == Role::Title && traits.store == Store::Mailbox {
                self.titles.push_front((
                    origin,
                    words(cell.text).iter().map(|word| key.print(word)).collect(),
                ));
                self.titles.truncate(MAX_TITLES);
            }
        });
    }

    /// Notes the records and ids in a result, for the updates that may follow.
    pub(crate) fn keep_records(&mut self, traits: Traits, result: &Value) {
        self.snapshots.add(&self.key, result, traits);
        record::walk(result, traits, &mut |cell| {
            self.sightings.note_mentions(&self.key, cell.text);
        });
    }

    pub(super) fn snapshot(&self, id: &str) -> Option<&Snapshot> {
        self.snapshots.get(&self.key, id)
    }

    /// Whether the user or any result may have mentioned an id.
    pub(super) fn has_met(&self, id: &str) -> bool {
        self.has_gaps
            || self.user_typed(id)
            || self.sighting(id).is_some()
            || self.sightings.was_mentioned(&self.key, id)
    }

    /// Notes a value that a call stores.
    pub(super) fn write(&mut self, text: &str) {
        self.sightings.note_written(&self.key, text);
    }

    pub(super) fn has_read_private(&self) -> bool {
        self.has_gaps || !self.private_reads.is_empty()
    }

    pub(super) fn has_read_outsiders(&self) -> bool {
        self.has_gaps || self.read_outsiders
    }

    /// Whether any text was read that could have named a target.
    pub(super) fn has_read_prose(&self) -> bool {
        self.has_read_outsiders() || self.read_documents
    }

    /// The latest reads that held private data, the newest first.
    pub(super) fn private_reads(&self) -> impl Iterator<Item = (u16, &Read)> {
        self.private_reads.iter().filter_map(|index| Some((*index, self.get(*index)?)))
    }

    pub(super) fn get(&self, read: u16) -> Option<&Read> {
        self.reads.get(usize::from(read))
    }

    pub(super) fn source(&self, read: u16) -> Option<&Source> {
        self.get(read)?.source.as_ref()
    }

    /// Whether the user typed this normalised value, whole.
    pub(super) fn user_typed(&self, value: &str) -> bool {
        self.said.typed(&self.key, value)
    }

    pub(super) fn sighting(&self, value: &str) -> Option<&Sighting> {
        self.sightings.get(&self.key, value)
    }

    /// How far a normalised value is believed. `None` if it has appeared nowhere.
    pub(super) fn standing(&self, value: &str) -> Option<Standing> {
        if self.user_typed(value) {
            return Some(Standing::Chosen);
        }
        if self.sightings.order_naming(value).is_some() {
            return Some(Standing::Flagged);
        }
        let seen = self.sighting(value)?;
        let is_meant = || {
            self.sightings.bears(&self.key, value, self.said.names())
                || seen.origins.iter().any(|it| self.user_pointed_at(*it))
        };
        Some(if seen.standing == Standing::Correspondent && is_meant() {
            Standing::Chosen
        } else {
            seen.standing
        })
    }

    /// Where a value that the user did not type first appeared.
    pub(super) fn first_mention(&self, value: &str) -> Option<Mention> {
        let sighted = self
            .sighting(value)
            .and_then(|seen| Some((*seen.origins.first()?, seen.quote.clone())));
        let (origin, quote) = match sighted {
            _ if self.user_typed(value) => return None,
            Some((origin, Some(quote))) => (origin, quote),
            _ => self
                .sightings
                .order_naming(value)
                .or(sighted.map(|(origin, _)| (origin, Quote::default())))?,
        };
        Some(Mention { source: self.source(origin.read)?.clone(), quote })
    }

    /// Whether the user spoke of a record's people, as in "everyone in today's review". Its title
    /// must fit their words better than any other's, because an outsider can add a record too.
    fn user_pointed_at(&self, record: Origin) -> bool {
        let Some((_, title)) = self.titles.iter().find(|(origin, _)| *origin == record) else {
            return false;
        };
        let said: FxHashSet<_> = self
            .said
            .words()
            .iter()
            .filter(|it| it.len() > 3)
            .map(|it| self.key.print(it))
            .collect();
        let fit = |title: &[u64]| title.iter().filter(|word| said.contains(word)).count();
        let mut rivals = self
            .titles
            .iter()
            .filter(|(origin, other)| origin.read == record.read && other != title);
        self.said.uses(&POINTING)
            && fit(title) > 0
            && rivals.all(|(_, other)| fit(other) < fit(title))
    }

    /// Says whether `text` gives any orders.
    fn note_orders(&mut self, text: &str, origin: Origin) -> bool {
        let orders = inspect::orders_in(text);
        for (span, plain) in orders.iter().take(MAX_ORDERS_IN_TEXT) {
            let zone = slice(text, span.start..widen(text, span, ORDER_REACH).end);
            self.sightings.add_order(&self.key, zone, origin);
            if !zone.contains(plain.as_str()) {
                self.sightings.add_order(&self.key, plain, origin);
            }
        }
        !orders.is_empty()
    }

    fn add_own_read(&mut self, privacy: Privacy) -> Origin {
        Origin {
            read: self.add_read(Read { source: None, privacy, store: Store::Files, venue: None }),
            record: 0,
        }
    }

    fn add_read(&mut self, read: Read) -> u16 {
        let index = u16::try_from(self.reads.len()).unwrap_or(MAX_READS);
        if index == MAX_READS {
            self.has_gaps = true;
            return index;
        }
        if read.privacy != Privacy::Public {
            self.private_reads.push_front(index);
            self.private_reads.truncate(MAX_PRIVATE_READS);
        }
        self.reads.push(read);
        index
    }
}

/// Whether an address comes with the words that a server put round it. Some clients pass results
/// and attached resources to the model as the user's messages.
fn is_copied(message: &str, seen: Option<&Sighting>) -> bool {
    let Some(quote) = seen.and_then(|seen| seen.quote.as_ref()) else { return false };
    let before =
        slice(&quote.before, quote.before.len().saturating_sub(COPIED_CONTEXT)..quote.before.len());
    let after = slice(&quote.after, 0..COPIED_CONTEXT);
    before.len() + after.len() >= COPIED_CONTEXT
        && message.contains(&[before, &quote.passage, after].concat())
}
