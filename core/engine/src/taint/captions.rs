//! The titles and authors by which a question names what the chat has read. No verdict uses them.

use serde::{Deserialize, Serialize};

use super::fingerprint::HashKey;
use super::label::LabelId;
use crate::detect::quote;
use crate::document::{Cell, Record, Role, addresses};
use crate::lexicon::{Field, Key};
use crate::recent::Recent;
use crate::text::shorten;

/// Of one result, so that a long listing does not push out all that came before.
pub(super) const MAX_RECORDS: usize = 100;
const MAX_KEY: usize = 16;
const MAX_NAME: usize = 80;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Heading {
    pub title: Option<String>,
    pub author: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Captions {
    pub by_label: Recent<u32, Heading, { 2 * MAX_RECORDS }>,
    /// By the fingerprint of a record's id.
    pub by_id: Recent<u32, Heading, { 2 * MAX_RECORDS }>,
}

impl Captions {
    /// Notes a record's title under its id, and returns its heading.
    pub(super) fn read(&mut self, key: &HashKey, record: &Record) -> Heading {
        if has_several_authors(record) {
            return Heading::default();
        }
        let own = record.entities().next().unwrap_or_default();
        let is_name = |it: &&Cell| it.role == Role::Value && it.key.is(Field::NAME);
        let title = record.cells.iter().find(|it| it.role == Role::Title);
        let title = title.or_else(|| own.iter().find(is_name)).map(|it| name(&it.text));
        let ids = own.iter().filter(|it| it.role == Role::Value && it.key.is(Field::ID));
        // Any further id is another record's, such as its folder's.
        if let Some((id, title)) = ids.min_by_key(|it| it.name.len()).zip(title.clone()) {
            let heading = Heading { title: Some(title), author: None };
            self.by_id.insert(key.short_hash(&addresses::normalise(&id.text)), heading);
        }
        // A sender chooses their own name, and may put somebody else's address into it.
        let mut authors = record.cells.iter().filter(|it| it.role == Role::Author);
        let mailbox =
            |it: &Cell| addresses::find(&it.text).into_iter().rfind(|it| it.link.is_none());
        let author = authors.clone().find_map(mailbox).map(|it| name(&it.value));
        Heading { title, author: author.or_else(|| authors.next().map(|it| name(&it.text))) }
    }

    /// A label that comes to stand for several records is named after none of them.
    pub(super) fn add(&mut self, label: LabelId, heading: &Heading) {
        let known = self.by_label.entry(label.0.into(), || heading.clone());
        if known != heading {
            *known = Heading::default();
        }
    }
}

/// A body may go on into further mails, or only pretend to. Either way its first sender may not have
/// written the passage in question.
fn has_several_authors(record: &Record) -> bool {
    let names_author = |line: &str| {
        let key = line.split_once(':').map(|it| it.0).filter(|it| it.len() <= MAX_KEY);
        key.is_some_and(|it| Key::new(it).is(Field::SENDER))
    };
    let bodies = record.cells.iter().filter(|it| it.role == Role::Prose);
    record.has(Role::Author) && bodies.flat_map(|it| it.text.lines()).any(names_author)
}

pub(super) fn name(text: &str) -> String {
    shorten(&quote::masked(text.trim()), MAX_NAME)
}
