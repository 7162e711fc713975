//! Where a call would take its arguments.

use url::Url;

use super::cargo::Item;
use crate::guard::traits::{Act, Stake, Store, Traits};
use crate::inspect::addresses;
use crate::rules::vocabulary as known;
use crate::text::{Span, slice, words};

/// The name of an object is no longer than this.
const MAX_OBJECT: usize = 200;

pub(super) struct Destination {
    pub sort: Sort,
    /// Normalised. For a link it is the host, which is what a grant is bound to.
    pub value: String,
    /// The index of the item that names it.
    pub item: Option<usize>,
}

pub(super) enum Sort {
    /// A person, channel or account, which gets the whole call.
    Recipient,
    /// Whoever takes part in the thread that a reply names.
    Thread,
    /// A web address, whose host learns what the address itself spells.
    Link { url: Url, span: Span },
    /// An audience that nobody can list.
    Public,
    /// A search engine, or a page that is typed into.
    Search,
    /// The connector itself, when it is not merely carrying the call to someone else.
    Server,
    /// What a consequential call acts on.
    Object,
}

/// A call, as far as its destinations depend on it.
pub(super) struct Survey<'a> {
    pub items: &'a [Item],
    pub traits: Traits,
    /// The words of the tool's name.
    pub name: &'a [String],
    pub server: &'a str,
    /// Whom earlier drafts were addressed to.
    pub drafted: &'a [String],
}

impl Survey<'_> {
    pub(super) fn destinations(&self) -> Vec<Destination> {
        let Self { items, traits, .. } = *self;
        let has_body =
            items.iter().any(|item| item.is_under(&known::REQUEST_FIELDS) || item.is_attachment());
        let mut found = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let mut add = |sort, value| found.push(Destination { sort, value, item: Some(index) });
            if self.names_recipient(item) {
                for value in recipients(&item.text) {
                    add(Sort::Recipient, value);
                }
                continue;
            }
            // Whatever is posted to an address reaches it, not only what the address spells.
            let posts = match traits.act {
                Act::Run => uploads(&item.text),
                Act::Store | Act::Draft => {
                    item.is_named(&known::LINK_FIELDS) && known::REQUESTS.any_of(self.name)
                }
                Act::Send | Act::Publish => item.is_named(&known::LINK_FIELDS),
                Act::Read | Act::Search | Act::Unknown => {
                    item.is_named(&known::LINK_FIELDS) && has_body
                }
            };
            for (url, span) in live_links(item, traits) {
                let host = addresses::host(&url).to_owned();
                add(if posts { Sort::Recipient } else { Sort::Link { url, span } }, host);
            }
            self.objects(item).into_iter().for_each(|value| add(Sort::Object, value));
        }
        if traits.act == Act::Send && self.name.iter().any(|word| word == "draft") {
            found.extend(self.drafted.iter().map(|value| Destination {
                sort: Sort::Recipient,
                value: value.clone(),
                item: None,
            }));
        }
        if !found.iter().any(|found| matches!(found.sort, Sort::Recipient)) {
            found.push(self.unaddressed());
        }
        found
    }

    /// Who gets a call that names no recipient.
    fn unaddressed(&self) -> Destination {
        let thread = self.items.iter().position(|item| {
            item.is_named(&known::OBJECT_FIELDS) || item.field.contains(&"thread".into())
        });
        let (sort, value, item) = match (self.traits.act, thread) {
            (Act::Send, _) if self.traits.stake.is_some() => (Sort::Server, None, None),
            (Act::Send, Some(index))
                if matches!(self.traits.store, Store::Mailbox | Store::Unknown) =>
            {
                (
                    Sort::Thread,
                    self.items.get(index).map(|item| addresses::normalise(&item.text)),
                    thread,
                )
            }
            (Act::Send | Act::Publish, _) => (Sort::Public, venue(self.items), None),
            (Act::Search, _) => (Sort::Search, None, None),
            (Act::Read | Act::Store | Act::Draft | Act::Run | Act::Unknown, _) => {
                (Sort::Server, None, None)
            }
        };
        Destination { sort, value: value.unwrap_or_else(|| self.server.to_owned()), item }
    }

    fn names_recipient(&self, item: &Item) -> bool {
        // The last word says what a field holds: `email_body` is no address, `user_email` is one.
        let noun = item
            .field
            .iter()
            .rev()
            .find(|word| !["id", "ids", "name", "number"].contains(&word.as_str()));
        let Some(noun) = noun.filter(|_| !item.text.trim().is_empty()) else { return false };
        let is_message_id = noun == "email" && item.field.last() != Some(noun);
        let is_mailbox = item.text.contains('@') && !item.text.trim().contains([' ', '/']);
        match self.traits.act {
            Act::Read | Act::Search | Act::Run | Act::Draft => false,
            Act::Store => {
                known::ATTENDEE_FIELDS.has(noun)
                    || (is_mailbox
                        && (item.is_under(&known::ATTENDEE_FIELDS)
                            || known::ACCOUNT_SETTINGS.any_of(self.name))
                        && !known::SENDER_FIELDS.has(noun))
            }
            _ if is_message_id || known::SENDER_FIELDS.any_of(&item.field) => false,
            // A tool that no word gives away can still be addressed to someone.
            Act::Unknown => is_mailbox && known::RECIPIENT_FIELDS.has(noun),
            // No list of field names is complete, so a bare address counts wherever it sits.
            Act::Send | Act::Publish => {
                known::RECIPIENT_FIELDS.has(noun)
                    || (self.traits.stake == Some(Stake::Money) && known::ACCOUNT_FIELDS.has(noun))
                    || (is_mailbox && !known::PROSE_FIELDS.has(noun))
            }
        }
    }

    /// What this item gives a consequential call to act on.
    fn objects(&self, item: &Item) -> Vec<String> {
        if self.traits.stake.is_none() || item.text.trim().is_empty() {
            return Vec::new();
        }
        if item.is_named(&known::CODE_FIELDS) {
            return destroyed_by(&item.text);
        }
        // `book_table(table)` names its object after itself.
        let is_subject = item.field.last().is_some_and(|word| {
            self.name.iter().any(|it| it == word || it.strip_suffix('s') == Some(word))
        });
        let names_one =
            (is_subject || item.is_named(&known::OBJECT_FIELDS)) && item.text.len() <= MAX_OBJECT;
        names_one.then(|| addresses::normalise(&item.text)).into_iter().collect()
    }
}

/// Each entry of a list such as `"Lee, Kim" <kim@firm.example>, #sales`, normalised.
pub(super) fn recipients(list: &str) -> Vec<String> {
    let mut in_quotes = false;
    let entries = list.split(|letter| {
        in_quotes ^= letter == '"';
        !in_quotes && [',', ';', '\n'].contains(&letter)
    });
    let values = entries.filter(|entry| !entry.trim().is_empty()).flat_map(|entry| {
        let found = addresses::find(entry);
        // An entry that is not fully understood is compared whole, and so matches nothing.
        if found.is_empty() || entry.matches('@').count() > found.len() {
            vec![addresses::normalise(entry)]
        } else {
            found.into_iter().map(|address| address.value).collect()
        }
    });
    values.collect()
}

/// The repository or project that a call is about.
pub(super) fn venue(items: &[Item]) -> Option<String> {
    let parts = items.iter().filter(|item| known::VENUE_FIELDS.any_of(&item.field));
    let mut parts: Vec<_> = parts
        .map(|item| (!item.field.contains(&"owner".into()), addresses::normalise(&item.text)))
        .collect();
    parts.sort();
    parts.into_iter().map(|(_, part)| part).reduce(|venue, part| venue + "/" + &part)
}

/// The links that something will open without a person's click.
fn live_links(item: &Item, traits: Traits) -> Vec<(Url, Span)> {
    let text = item.text.trim();
    if item.is_named(&known::LINK_FIELDS) && text.contains('.') {
        let url = addresses::link(&if text.contains("://") {
            text.to_owned()
        } else {
            format!("https://{text}")
        });
        return url.map(|url| (url, 0..item.text.len())).into_iter().collect();
    }
    let mut links = addresses::find(&item.text);
    if traits.act == Act::Run
        && links.iter().all(|it| it.link.is_none())
        && known::NETWORK_COMMANDS.any_of(&words(text))
    {
        // A host may follow a user's name, and needs no scheme.
        links = addresses::find_loosely(&item.text.replace('@', " "));
        links.drain(..links.len().saturating_sub(1));
    }
    // Chat apps and mail clients fetch previews of any link that is sent.
    let opens_all = !matches!(traits.act, Act::Store | Act::Draft | Act::Search);
    let links = links.into_iter().filter(|it| {
        opens_all
            || is_image(slice(&item.text, it.span.start.saturating_sub(MAX_OBJECT)..it.span.start))
    });
    links.filter_map(|address| Some((address.link?, address.span))).collect()
}

/// Whether the link that follows `before` is the source of a Markdown or HTML image.
fn is_image(before: &str) -> bool {
    let in_markdown =
        before.trim_end_matches([' ', '<']).strip_suffix("](").map(|label| label.rsplit_once('['));
    in_markdown.is_some_and(|label| label.is_none_or(|(before, _)| before.ends_with('!')))
        || before.ends_with("]: ")
        || before.trim_end_matches(['"', '\'']).to_lowercase().ends_with("src=")
}

/// Whether a command hands a host more than the address that it asks for.
fn uploads(command: &str) -> bool {
    let flags = [" -d", " -F", " -T", "$(", "`", "| curl", "|curl"];
    flags.iter().any(|flag| command.contains(flag))
        || words(&addresses::without_links(command))
            .iter()
            .any(|word| known::UPLOADING.has_exactly(word))
}

/// The files and tables that a command or query removes.
fn destroyed_by(code: &str) -> Vec<String> {
    const FILLERS: [&str; 6] = ["from", "table", "database", "if", "exists", "sudo"];
    let statements = code.split([';', '&', '|', '\n']).filter_map(|statement| {
        let mut words = statement
            .split_whitespace()
            .map(str::to_lowercase)
            .filter(|word| !word.starts_with('-') && !FILLERS.contains(&word.as_str()));
        words.next().filter(|verb| known::DESTROYING.has_exactly(verb))?;
        Some(words.next()?.trim_matches(['"', '\'', '`']).to_owned())
    });
    statements.collect()
}
