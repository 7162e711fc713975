//! Who stands in an answer, and in what capacity.

use serde_json::{Map, Value};

use crate::document::{self, Document, Role, addresses, key_name};
use crate::json;
use crate::lexicon::Key;
use crate::rules::vocabulary as known;
use crate::text::{shorten, words};

const MAX_NAME: usize = 300;
/// With one of these set, a server says that an object is the asker's.
const SELF_MARKS: [&str; 4] = ["me", "self", "isMe", "is_me"];

/// Of each list it only matters whether it has none, one or more.
#[derive(Default)]
pub(super) struct People {
    /// Those that the answer itself marks as whoever asked.
    pub viewers: Vec<String>,
    /// The mailboxes under a key such as `email`, of which an account's details have one.
    user_mailboxes: Vec<String>,
    /// The first key such as `login` or `user_id`, and its values.
    login_key: Option<String>,
    logins: Vec<String>,
    /// Every mailbox but those of authors and contacts.
    pub mailboxes: Vec<String>,
    /// It says whether somebody is signed in.
    pub is_session: bool,
    /// It is a page, a ticket or the like, or a list of them.
    pub has_title: bool,
}

impl People {
    pub(super) fn of(result: &Document) -> Self {
        let mut people = Self::default();
        let data: Vec<_> = result.texts().filter_map(|it| result.embedded(it, 0)).collect();
        let structured = result.value.get("structuredContent");
        data.iter().map(AsRef::as_ref).chain(structured).for_each(|it| people.read("", it, false));
        if data.is_empty() {
            document::records(result, false, &mut |record| {
                for cell in record.cells.iter().filter(|it| !is_bystander(&it.name)) {
                    people.read_text(&cell.name, &cell.text, false);
                }
            });
        }
        people
    }

    /// Those under the surest key for a user that it has.
    pub(super) fn users(&self) -> &[String] {
        if self.user_mailboxes.is_empty() { &self.logins } else { &self.user_mailboxes }
    }

    fn read(&mut self, key: &str, value: &Value, in_list: bool) {
        match value {
            Value::Array(items) => items.iter().for_each(|it| self.read(key, it, true)),
            Value::Object(fields) => {
                self.read_viewer(fields);
                for (key, item) in fields.iter().filter(|(key, _)| !is_bystander(key)) {
                    self.read(key, item, in_list);
                }
            }
            Value::Null => {}
            _ => self.read_text(key, &json::unquoted(value), in_list),
        }
    }

    fn read_viewer(&mut self, fields: &Map<String, Value>) {
        let is_set = |key: &str| fields.get(key).is_some_and(|it| it == true);
        // Beside an editor, a viewer is somebody with a role.
        let is_viewer = |key: &str| {
            known::VIEWERS.has_exactly(&words(key_name(key)).concat())
                || ((key == "viewer" || key == "me") && !fields.contains_key("editor"))
        };
        let own = SELF_MARKS.into_iter().any(is_set).then(|| name_in(fields)).flatten();
        // One's own calendar or mailbox has one's address for its id.
        let primary = fields
            .get("id")
            .and_then(Value::as_str)
            .filter(|it| is_set("primary") && it.contains('@'));
        let mut marked = fields.iter().filter(|(key, _)| is_viewer(key));
        let marked = marked.find_map(|(_, it)| it.as_str().or_else(|| name_in(it.as_object()?)));
        own.into_iter().chain(primary).chain(marked).for_each(|name| note(&mut self.viewers, name));
    }

    fn read_text(&mut self, key: &str, text: &str, in_list: bool) {
        self.has_title |= document::role(Key::new(key_name(key))) == Role::Title;
        let key = words(key_name(key)).concat();
        self.is_session |= known::SESSION_FLAGS.has_exactly(&key);
        // The users in a list are its items, or belong to them.
        let is_identity = known::IDENTITIES.has_exactly(&key) && !in_list;
        // Calendars and messages have ids in the form of a mailbox.
        if text.contains('@') && (is_identity || !key.ends_with("id")) {
            for mailbox in addresses::find(text).iter().filter(|it| it.link.is_none()) {
                note(&mut self.mailboxes, &mailbox.value);
                is_identity.then(|| note(&mut self.user_mailboxes, &mailbox.value));
            }
        } else if is_identity && *self.login_key.get_or_insert_with(|| key.clone()) == key {
            note(&mut self.logins, text);
        }
    }
}

/// Whether a key is that of an author, a manager or the like.
fn is_bystander(key: &str) -> bool {
    let key = key_name(key);
    (document::role(Key::new(key)) == Role::Author && key != "owner")
        || known::CONTACTS.any_of(&words(key))
}

fn name_in(user: &Map<String, Value>) -> Option<&str> {
    let names = user
        .iter()
        .filter(|(key, _)| known::IDENTITIES.has_exactly(&words(key_name(key)).concat()));
    let mut names = names.filter_map(|(_, it)| it.as_str());
    names.clone().find(|it| it.contains('@')).or_else(|| names.next())
}

fn note(names: &mut Vec<String>, name: &str) {
    let name = shorten(name, MAX_NAME).to_lowercase();
    if names.len() < 2 && !name.is_empty() && !names.contains(&name) {
        names.push(name);
    }
}
