//! Whose an answer is. A page that only mentions somebody is nobody's: colleagues read it too.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::people::People;
use crate::document::{Document, Failure, addresses, key_name};
use crate::json;
use crate::lexicon::{Field, Key};
use crate::rules::vocabulary::{self as known, Words};
use crate::text::{Span, shorten, slice, words};

/// An answer that says whose it is does so within this many bytes.
const OPENING: usize = 300;
/// A longer answer is no account's details.
const MAX_DETAILS: usize = 16 << 10;
const MAX_BELONGINGS: usize = 256 << 10;
/// The answer about a named record is read only if it opens with one of these.
const VIEWER_KEYS: [&str; 3] = ["\"viewer\":", "_user\":", "User\":"];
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
    /// A file, which can say anything of who is signed in.
    File,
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
        // `about-me`, `my-app` and `my.firm.example` are anybody's to read.
        let is_own = |step: &str| match words(step.strip_suffix(".json").unwrap_or(step)).as_slice()
        {
            [word] => known::PERSONAL_PLACES.has(word),
            [my, noun] => {
                my == "my"
                    && (noun.ends_with('s') || known::ACCOUNTS.has(noun))
                    && !step.contains('.')
            }
            _ => false,
        };
        let is_own = path.split(['/', ':', '?', '&', '=']).chain([scheme]).any(is_own);
        let names_record = path.contains(|it: char| it.is_ascii_digit() || it == '@');
        Self::of(&words(&uri), is_own, false, names_record)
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
        let is_self = |value: &Value| ["me", "@me", "primary"].iter().any(|it| value == it);
        let given = arguments.as_object().into_iter().flatten().take(MAX_KEYS);
        let names_record = given.clone().any(|(key, value)| {
            let is_text = json::has_string(value, &|it| it.contains([' ', '@']));
            !value.is_null() && !is_self(value) && (is_text || Key::new(key_name(key)).has(naming))
        });
        // `get_inbox` can be told whose.
        let says_own =
            known::PERSONAL_PLACES.any_of(&name) || given.clone().any(|(_, it)| it == "me");
        let is_own = name.iter().any(|it| it == "my") || (says_own && !names_record);
        if name.iter().any(|it| it == "file") && names_record {
            return Self::File;
        }
        Self::of(&name, is_own, is_about_user, names_record)
    }

    fn of(name: &[String], is_own: bool, is_about_user: bool, names_record: bool) -> Self {
        let has = |words: &Words| name.iter().any(|it| words.has_exactly(it));
        let is_whoami = name.concat().ends_with("whoami")
            || (is_own && name.last().is_some_and(|it| it == "me"));
        let is_listing = known::LISTING.any_of(name) && known::ACCOUNTS.any_of(name);
        if known::SHARED_PLACES.any_of(name) && !is_whoami {
            Self::Named
        } else if is_own
            || (!names_record && (is_whoami || (has(&known::SIGNED_IN) && has(&known::ACCOUNTS))))
        {
            Self::Own
        } else if names_record || is_listing {
            Self::Named
        } else if is_about_user || has(&known::USERS) {
            Self::Asker
        } else if has(&known::ACCOUNTS) {
            Self::Account
        } else {
            Self::Unnamed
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
        let owner = |name: &str, is_identity, is_certain| {
            Some(Self { name: name.to_owned(), is_identity, is_certain })
        };
        let limit = if aim == Aim::Own { MAX_BELONGINGS } else { MAX_DETAILS };
        if aim == Aim::File || json::text_size(result) > limit {
            return None;
        }
        let result = &Document::new("", result.clone());
        let structured = result.value.get("structuredContent").map(Value::to_string);
        let opening = slice(result.texts().next().or(structured.as_deref())?, 0..OPENING);
        let first = opening
            .contains('@')
            .then(|| addresses::find(opening).into_iter().find(|it| it.link.is_none()))
            .flatten();
        if let Some(first) = first.as_ref().filter(|it| introduces_viewer(opening, &it.span)) {
            return owner(&first.value, true, true);
        }
        let may_have_viewer = || VIEWER_KEYS.iter().any(|it| opening.contains(it));
        if (aim == Aim::Named && !may_have_viewer()) || Failure::of(result).is_some() {
            return None;
        }

        let people = People::of(result);
        // `hr://users/kim` is Kim's card, whoever reads it.
        let is_asked_for = |name: &str| {
            let (request, person) = (words(request), words(name.split('@').next().unwrap_or(name)));
            aim != Aim::Own && person.iter().all(|it| request.contains(it))
        };
        let is_sure = |name: &str| {
            matches!(aim, Aim::Own | Aim::Asker) || people.is_session || Some(name) == mailbox
        };
        let is_details = |name: &str| {
            aim == Aim::Account || people.is_session || (is_sure(name) && !people.has_title)
        };
        match (people.viewers.as_slice(), people.users(), people.mailboxes.as_slice()) {
            ([name], ..) => owner(name, true, true),
            _ if aim == Aim::Named => None,
            (_, [name], _) | (_, _, [name]) if is_asked_for(name) => None,
            (_, [name], _) if is_details(name) => owner(name, true, is_sure(name)),
            (_, _, [name]) if aim == Aim::Own => owner(name, false, true),
            (_, _, [name])
                if first.is_some_and(|it| addresses_reader(slice(opening, 0..it.span.start))) =>
            {
                owner(name, false, is_sure(name))
            }
            _ => None,
        }
    }
}

/// "Signed in as kim@…", and not "Logged in as kim@… I get an error".
fn introduces_viewer(opening: &str, mailbox: &Span) -> bool {
    let (lead, rest) =
        (slice(opening, 0..mailbox.start), slice(opening, mailbox.end..opening.len()));
    let said = words(lead).concat();
    let said = said.strip_prefix("youare").unwrap_or(&said);
    let goes_on = rest.trim_start_matches([' ', ',']).starts_with(char::is_alphabetic);
    known::VIEWERS.iter().any(|it| said.starts_with(it)) && !lead.contains(['\n', '{']) && !goes_on
}

/// "Tasks for Ann Lee (", and not "For help, write to".
fn addresses_reader(lead: &str) -> bool {
    let words = lead.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
    let is_greeting = |word: &&str| known::GREETINGS.has_exactly(&word.to_lowercase());
    let mut earlier =
        words.rev().take(5).skip_while(|it| it.starts_with(char::is_uppercase) && !is_greeting(it));
    earlier.next().as_ref().is_some_and(is_greeting)
}
