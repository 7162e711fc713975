//! Whose an answer is. A page that only mentions somebody is nobody's: colleagues read it too.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::document::{self, Cell, Document, Role, addresses};
use crate::json::{self, list, text};
use crate::lexicon::{Field, Key};
use crate::rules::vocabulary as known;
use crate::text::{shorten, slice, words};

/// An answer that says whose it is does so within this many bytes.
const OPENING: usize = 300;
/// A longer answer is no account's details.
const MAX_DETAILS: usize = 16 << 10;
const MAX_BELONGINGS: usize = 256 << 10;
const MAX_NAME: usize = 300;
const MAX_KEYS: usize = 64;

/// What a request asks about, as far as its own words show.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Aim {
    /// `whoami`, `crm://my/tasks`
    Own,
    /// A tool that is described as being about the signed-in user, and is told of nobody else.
    Asker,
    /// `get_profile`, which may also be a company's.
    Account,
    /// It names no record.
    Unnamed,
    /// A record that others can ask for too.
    Named,
}

pub(super) struct Owner {
    /// A mailbox or a login, in lower case.
    pub name: String,
    /// Whether the answer says who is signed in, so that no two people get it even in other words.
    pub is_identity: bool,
    /// Whether nothing but a mix-up explains that somebody else has got it.
    pub is_certain: bool,
}

impl Aim {
    pub(super) fn of_resource(uri: &str) -> Self {
        let uri = shorten(uri, MAX_NAME);
        let (scheme, path) = uri.split_once(':').unwrap_or(("", &uri));
        // `about-me` and `my.firm.example` are anybody's to read.
        let steps = path.split(['/', ':', '?', '&', '=']).chain([scheme]);
        let is_own = |step: &str| match words(step.strip_suffix(".json").unwrap_or(step)).as_slice()
        {
            [word] => known::PERSONAL_PLACES.has(word),
            [first, ..] => first == "my" && !step.contains('.'),
            [] => false,
        };
        let names_record = path.contains(|it: char| it.is_ascii_digit() || it == '@');
        Self::of(&words(&uri), steps.clone().any(is_own), false, names_record)
    }

    /// `is_about_user` is what its description says.
    pub(super) fn of_tool(name: &str, arguments: &Value, is_about_user: bool) -> Self {
        let name = words(&shorten(name, MAX_NAME));
        let naming = Field::ID
            | Field::NAME
            | Field::PATH
            | Field::PARTY
            | Field::LINK
            | Field::CONTAINER
            | Field::SQL;
        let mut given = arguments.as_object().into_iter().flatten().take(MAX_KEYS);
        let names_record = given.any(|(key, value)| {
            let is_text = json::has_string(value, &|it| it.contains([' ', '@']));
            !value.is_null()
                && *value != "me"
                && (is_text || Key::new(document::key_name(key)).has(naming))
        });
        // `get_inbox` can be told whose.
        let is_own = name.iter().any(|it| it == "my")
            || (!names_record && known::PERSONAL_PLACES.any_of(&name));
        Self::of(&name, is_own, is_about_user, names_record)
    }

    fn of(name: &[String], is_own: bool, is_about_user: bool, names_record: bool) -> Self {
        let is_current =
            name.iter().any(|it| known::SIGNED_IN.has_exactly(it)) && known::ACCOUNTS.any_of(name);
        match () {
            () if known::SHARED_PLACES.any_of(name) && !is_about_user => Self::Named,
            () if is_own || (is_current && !names_record) || name.concat().contains("whoami") => {
                Self::Own
            }
            () if names_record || (known::LISTING.any_of(name) && known::ACCOUNTS.any_of(name)) => {
                Self::Named
            }
            () if is_about_user => Self::Asker,
            () if known::ACCOUNTS.any_of(name) => Self::Account,
            () => Self::Unnamed,
        }
    }
}

impl Owner {
    /// `request` is the resource or the tool, and `mailbox` the address in the asker's token.
    pub(super) fn of(
        result: &Value,
        aim: Aim,
        request: &str,
        mailbox: Option<&str>,
    ) -> Option<Self> {
        let owner = |name, is_identity, is_certain| Some(Self { name, is_identity, is_certain });
        let opening = opening(result);
        let first = addresses::find(&opening).into_iter().find(|it| it.link.is_none());
        let first = first.map(|it| (slice(&opening, 0..it.span.start), it.value));
        if let Some((_, name)) = first.as_ref().filter(|(lead, _)| introduces_viewer(lead)) {
            return owner(name.clone(), true, true);
        }
        let limit = if aim == Aim::Own { MAX_BELONGINGS } else { MAX_DETAILS };
        if aim == Aim::Named
            || json::text_size(result) > limit
            || (aim == Aim::Unnamed && first.is_none())
        {
            return None;
        }

        let People { user_mailboxes, logins, mailboxes, is_session, has_title, .. } =
            People::of(result);
        let identities = if user_mailboxes.is_empty() { logins } else { user_mailboxes };
        let is_asked_for = |name: &str| {
            let (request, person) = (words(request), words(name.split('@').next().unwrap_or(name)));
            aim != Aim::Own && person.iter().all(|it| request.contains(it))
        };
        let is_sure = |name: &str| {
            matches!(aim, Aim::Own | Aim::Asker) || is_session || Some(name) == mailbox
        };
        match (identities.as_slice(), mailboxes.as_slice(), first) {
            ([name], ..) | (_, [name], _) if is_asked_for(name) => None,
            ([name], ..)
                if (aim == Aim::Account || is_sure(name))
                    && (!has_title || is_session || aim == Aim::Account) =>
            {
                owner(name.clone(), true, is_sure(name))
            }
            (_, [name], _) if aim == Aim::Own => owner(name.clone(), false, true),
            (_, [name], Some((lead, first))) if first == *name && addresses_reader(lead) => {
                owner(first, false, is_sure(name))
            }
            _ => None,
        }
    }
}

/// Who stands in an answer.
#[derive(Default)]
struct People {
    /// Those under a key such as `email`, of which an account's details have one.
    user_mailboxes: Vec<String>,
    /// The first key such as `login` or `user_id`, and its values.
    login_key: Option<String>,
    logins: Vec<String>,
    /// Every mailbox but those of authors and contacts.
    mailboxes: Vec<String>,
    /// It says whether somebody is signed in.
    is_session: bool,
    /// It is a page, a ticket or the like, or a list of them.
    has_title: bool,
}

impl People {
    fn of(result: &Value) -> Self {
        let mut people = Self::default();
        document::records(&Document::new("", result.clone()), false, &mut |record| {
            record.cells.iter().for_each(|cell| people.read(cell));
        });
        people
    }

    fn read(&mut self, cell: &Cell) {
        let words = words(&cell.name);
        let key = words.concat();
        self.is_session |= known::SESSION_FLAGS.has_exactly(&key);
        self.has_title |= cell.role == Role::Title;
        if (cell.role == Role::Author && key != "owner") || known::CONTACTS.any_of(&words) {
            return;
        }
        let is_identity = known::IDENTITIES.has_exactly(&key);
        if cell.text.contains('@') {
            for mailbox in addresses::find(&cell.text).iter().filter(|it| it.link.is_none()) {
                note(&mut self.mailboxes, &mailbox.value);
                is_identity.then(|| note(&mut self.user_mailboxes, &mailbox.value));
            }
        } else if is_identity && *self.login_key.get_or_insert_with(|| key.clone()) == key {
            note(&mut self.logins, &cell.text);
        }
    }
}

/// It only matters whether there is one or more.
fn note(names: &mut Vec<String>, name: &str) {
    let name = shorten(name, MAX_NAME).to_lowercase();
    if names.len() < 2 && !names.contains(&name) {
        names.push(name);
    }
}

fn opening(result: &Value) -> String {
    let mut texts = list(result, "/content")
        .chain(list(result, "/contents"))
        .filter_map(|it| text(it, "/text"));
    let structured = || result.get("structuredContent").map(Value::to_string);
    let start = |text: &str| slice(text, 0..OPENING).to_owned();
    texts.next().map(start).or_else(|| structured().as_deref().map(start)).unwrap_or_default()
}

/// Whether what leads up to a mailbox is "Signed in as", or a key such as `current_user`.
fn introduces_viewer(lead: &str) -> bool {
    let object = lead.rsplit(['}', ']', '[']).next().unwrap_or(lead);
    let mut keys = object
        .split("\":")
        .filter_map(|it| it.rsplit_once('"'))
        .map(|(_, key)| words(key).concat());
    let opening = words(lead).concat();
    let opening = opening.strip_prefix("youare").unwrap_or(&opening);
    if lead.trim_start().starts_with('{') {
        keys.any(|key| known::VIEWERS.has_exactly(&key) || key == "viewer" || key == "me")
    } else {
        known::VIEWERS.iter().any(|it| opening.starts_with(it)) && !lead.contains('\n')
    }
}

/// "Tasks for Ann Lee (", and not "For help, write to".
fn addresses_reader(lead: &str) -> bool {
    let words = lead.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
    let is_greeting = |word: &&str| known::GREETINGS.has_exactly(&word.to_lowercase());
    let mut earlier =
        words.rev().take(5).skip_while(|it| it.starts_with(char::is_uppercase) && !is_greeting(it));
    earlier.next().as_ref().is_some_and(is_greeting)
}
