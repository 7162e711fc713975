//! Where each address, name and id in a conversation appeared, and how far it is believed.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::prints::{Key, Origin};
use super::record::{Cell, Role};
use crate::finding::Quote;
use crate::guard::traits::{Act, Privacy, Store, Traits};
use crate::inspect::{addresses, quote, reading};
use crate::text::{find_whole, slice, words};

/// A value that finds no room counts as a stranger, so the limit errs toward asking.
const MAX_VALUES: usize = 6000;
const MAX_QUOTED: usize = 300;
const MAX_ORIGINS: usize = 8;
const MAX_ORDERS: usize = 64;
/// A field with more words than this for each address is a sentence that mentions one.
const WORDS_PER_ADDRESS: usize = 5;

/// Who put a value into the conversation, from least to most believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Standing {
    /// It appears in a passage that gives orders, or in a record that holds one.
    Flagged,
    /// It appears only in prose, or nowhere.
    Stranger,
    /// A connector listed it. That makes it a thing to act on, and nobody to send data to.
    Listed,
    /// It is the sender or a participant of something that an outsider may have created.
    Correspondent,
    /// The user typed it, or it is a whole field of a record that the user controls.
    Chosen,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Sighting {
    pub standing: Standing,
    /// Where it first appeared, and then the latest records that have it as a field.
    pub origins: Vec<Origin>,
    pub quote: Option<Quote>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Sightings {
    values: FxHashMap<u64, Sighting>,
    /// Values that the agent stored. Reading one back must not make it the user's choice.
    written: FxHashSet<u64>,
    /// By each word of a correspondent's name: their address, or `None` once two share the word.
    bearers: FxHashMap<u64, Option<u64>>,
    /// Words with a digit in them, from anywhere in a result. Any of them may be an id.
    mentioned: FxHashSet<u64>,
    /// The passages that gave orders, in lower case and with secrets masked.
    orders: VecDeque<(Origin, String)>,
}

impl Sightings {
    pub(crate) fn get(&self, key: &Key, value: &str) -> Option<&Sighting> {
        self.values.get(&key.print(value))
    }

    pub(crate) fn orders(&self) -> impl Iterator<Item = &(Origin, String)> {
        self.orders.iter()
    }

    /// The order that names a value, if one does.
    pub(super) fn order_naming(&self, value: &str) -> Option<(Origin, Quote)> {
        self.orders.iter().find_map(|(origin, text)| {
            Some((*origin, quote::around(text, &find_whole(text, value)?)))
        })
    }

    /// Whether one of `names` fits this correspondent and no other.
    pub(super) fn bears(&self, key: &Key, value: &str, names: &FxHashSet<u64>) -> bool {
        names.iter().any(|name| self.bearers.get(name) == Some(&Some(key.print(value))))
    }

    pub(super) fn was_mentioned(&self, key: &Key, id: &str) -> bool {
        self.mentioned.len() >= MAX_VALUES
            || self.mentioned.contains(&key.print(&id.replace('-', "")))
    }

    pub(super) fn note_mentions(&mut self, key: &Key, text: &str) {
        let words = text.split(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter));
        let ids = words
            .filter(|word| word.bytes().any(|byte| byte.is_ascii_digit()))
            .take(MAX_VALUES.saturating_sub(self.mentioned.len()));
        self.mentioned.extend(ids.map(|id| key.print(&id.to_lowercase().replace('-', ""))));
    }

    pub(super) fn note_written(&mut self, key: &Key, text: &str) {
        let values = addresses::find(text).into_iter().map(|address| address.value);
        let room = MAX_VALUES.saturating_sub(self.written.len());
        self.written.extend(values.take(room).map(|value| key.print(&value)));
    }

    pub(super) fn add_order(&mut self, key: &Key, text: &str, origin: Origin) {
        self.add_addresses(key, text, origin, Standing::Flagged, Standing::Flagged);
        self.orders.push_front((origin, quote::masked(text).to_lowercase()));
        self.orders.truncate(MAX_ORDERS);
    }

    pub(super) fn add_prose(&mut self, key: &Key, text: &str, origin: Origin) {
        // The text as it stands comes first: undoing percent escapes would alter its links.
        self.add_addresses(key, text, origin, Standing::Stranger, Standing::Stranger);
        if text.contains('.') && reading::may_be_encoded(text) {
            for reading in reading::of(text).iter().filter(|it| it.text() != text) {
                self.add_addresses(
                    key,
                    reading.text(),
                    origin,
                    Standing::Stranger,
                    Standing::Stranger,
                );
            }
        }
    }

    pub(super) fn add_cell(
        &mut self,
        key: &Key,
        cell: &Cell,
        traits: Traits,
        origin: Origin,
        is_hostile: bool,
    ) {
        let Some(standing) = field_standing(cell.role, traits) else {
            return self.add_prose(key, cell.text, origin);
        };
        let standing = if is_hostile { Standing::Flagged } else { standing };
        self.add(key, &addresses::normalise(cell.text), standing, origin, || None);
        let found = addresses::find(cell.text);
        if found.is_empty() {
            // A list may come on one line.
            let entries = cell.text.split(',').filter(|_| cell.text.contains(','));
            entries.for_each(|entry| {
                self.add(
                    key,
                    &addresses::normalise(entry),
                    standing.min(Standing::Listed),
                    origin,
                    || None,
                );
            });
        } else if cell.text.split_whitespace().count() > found.len() * WORDS_PER_ADDRESS {
            self.add_prose(key, cell.text, origin);
        } else {
            // Having one page of a site on file does not vouch for the whole site.
            self.add_addresses(key, cell.text, origin, standing, standing.min(Standing::Listed));
        }
        if standing == Standing::Correspondent {
            let mut start = 0;
            for address in found.iter().take_while(|_| self.values.len() < MAX_VALUES) {
                let name =
                    slice(cell.text, start..address.span.end).split('@').next().unwrap_or_default();
                start = address.span.end;
                let bearer = key.print(&address.value);
                for word in words(name) {
                    let known = self.bearers.entry(key.print(&word)).or_insert(Some(bearer));
                    *known = known.filter(|known| *known == bearer);
                }
            }
        }
    }

    fn add_addresses(
        &mut self,
        key: &Key,
        text: &str,
        origin: Origin,
        standing: Standing,
        of_host: Standing,
    ) {
        for address in addresses::find_loosely(text) {
            let quote = || Some(quote::around(text, &address.span));
            self.add(key, &address.value, standing, origin, quote);
            if let Some(link) = &address.link {
                if let Some((page, _)) = address.value.split_once('#') {
                    self.add(key, page, standing, origin, quote);
                }
                self.add(key, addresses::host(link), of_host, origin, quote);
            }
        }
    }

    /// Keeps the best standing that a value has earned, and the first place that it appeared.
    fn add(
        &mut self,
        key: &Key,
        value: &str,
        standing: Standing,
        origin: Origin,
        quote: impl FnOnce() -> Option<Quote>,
    ) {
        let print = key.print(value);
        let standing =
            if self.written.contains(&print) { standing.min(Standing::Stranger) } else { standing };
        let count = self.values.len();
        let quote =
            || if count < MAX_QUOTED || standing == Standing::Flagged { quote() } else { None };
        match self.values.get_mut(&print) {
            Some(known) => {
                // Only being someone's correspondent or contact clears what an order has named.
                let (worse, better) = (known.standing.min(standing), known.standing.max(standing));
                known.standing = if worse == Standing::Flagged && better <= Standing::Listed {
                    worse
                } else {
                    better
                };
                if known.quote.is_none() && known.origins.first() == Some(&origin) {
                    known.quote = quote();
                }
                if standing > Standing::Stranger && !known.origins.contains(&origin) {
                    if known.origins.len() == MAX_ORIGINS {
                        known.origins.remove(1);
                    }
                    known.origins.push(origin);
                }
            }
            None if count < MAX_VALUES => {
                _ = self
                    .values
                    .insert(print, Sighting { standing, origins: vec![origin], quote: quote() });
            }
            None => {}
        }
    }
}

/// The standing of a cell's whole value, or `None` if the cell is prose.
fn field_standing(role: Role, traits: Traits) -> Option<Standing> {
    let is_users_own = matches!(traits.store, Store::People | Store::Records)
        && traits.act == Act::Read
        && !traits.outsiders;
    Some(match role {
        Role::Prose | Role::Title => return None,
        _ if traits.privacy == Privacy::Public => Standing::Listed,
        Role::Party | Role::Field if is_users_own => Standing::Chosen,
        Role::Author | Role::Party => Standing::Correspondent,
        Role::Field => Standing::Listed,
    })
}
