//! What one argument is to its operation: a recipient, a link, an attachment or a target.

use super::act::{Act, Opener, Sink};
use super::argument::Argument;
use super::capabilities::{Capabilities, Effect, Store, ToolRole};
use crate::document::addresses;
use crate::lexicon::{Concept, Field, Key, identifier};
use crate::text::{slice, words};

/// The name of an object is no longer than this.
pub(super) const MAX_TARGET: usize = 300;
/// A longer text beside an address is a message to it, and no search for it.
const MAX_QUERY: usize = 80;

/// An operation, with what its arguments come to together.
pub(super) struct Roles<'a> {
    act: &'a Act,
    name: Vec<(String, Concept)>,
    /// Its texts for people to read, each once.
    prose: Vec<&'a str>,
    has_body: bool,
    has_attachment: bool,
    /// The HTTP method that it names.
    method: Option<&'a str>,
    /// What the arguments' keys say that they hold.
    nouns: Field,
    has_party: bool,
}

impl<'a> Roles<'a> {
    pub(super) fn new(act: &'a Act, arguments: &[&'a Argument]) -> Self {
        let mut prose: Vec<_> =
            arguments.iter().filter(|it| it.is_prose()).map(|it| it.text.trim()).collect();
        prose.dedup();
        let roles = Self {
            act,
            name: identifier(&act.name),
            prose,
            has_body: arguments.iter().any(|it| it.is_under(Field::BODY) && it.text.len() > 5),
            has_attachment: arguments.iter().any(|it| it.key.is(Field::ATTACHMENT)),
            method: arguments.iter().find(|it| it.name == "method").map(|it| it.text.as_str()),
            nouns: arguments.iter().map(|it| it.key.noun).collect(),
            has_party: false,
        };
        Self { has_party: arguments.iter().any(|it| roles.is_recipient(it)), ..roles }
    }

    pub(super) fn is_recipient(&self, argument: &Argument) -> bool {
        let (text, key) = (argument.text.trim(), argument.key);
        let is_named = key.noun.contains(Field::RECIPIENT)
            || (argument.above.contains(Field::RECIPIENT) && !key.has(Field::NAME | Field::PROSE));
        // Beside the recipients, `user_email` is the account that acts.
        let is_account =
            self.nouns.contains(Field::RECIPIENT) && key.has(Field::TENANT) && !is_named;
        let is_sender = key.has(Field::SENDER) || (argument.is_under(Field::SENDER) && !is_named);
        let is_own = text == "me" || ((is_sender || is_account) && !key.has(Field::RECIPIENT));
        // `assigned_to` and `in_reply_to` hand nothing over.
        let is_pointer = ["assign", "reply", "references", "message_id"]
            .iter()
            .any(|it| argument.name.to_lowercase().replace('-', "_").contains(it));
        let is_typed_in = self.act.capabilities.part == Some(ToolRole::Input);
        if is_own || is_pointer || is_typed_in || key.is(Field::PROSE | Field::TITLE) {
            return false;
        }
        let is_address = is_address(text, key);
        let has_text = self.prose.iter().any(|it| *it != text);
        match self.act.effect() {
            Effect::Read | Effect::Search => {
                let has_message = self.prose.iter().any(|it| it.len() > MAX_QUERY);
                is_address && ((is_named && has_text) || (key.any.is_empty() && has_message))
            }
            Effect::Delete => false,
            Effect::Write => {
                is_address && (is_named || Key::new(&self.act.name).has(Field::SETTING))
            }
            Effect::Run => is_address && (is_named || has_text || self.has_attachment),
            Effect::Publish => is_address,
            Effect::Send | Effect::Grant | Effect::Pay => {
                // `email_id` is a message and `account_name` the sender's, but `user_id` is a person.
                let names_message =
                    key.is(Field::ID) && argument.name.to_lowercase().contains("mail");
                let is_party = key.noun.contains(Field::PARTY)
                    && !names_message
                    // Somebody is let into a channel, and the channel gets nothing.
                    && !(self.act.effect() == Effect::Grant && key.noun.contains(Field::CONTAINER))
                    && (self.act.effect() == Effect::Pay || !argument.name.contains("account"));
                is_address || ((is_named || is_party) && !["true", "false"].contains(&text))
            }
        }
    }

    /// The links that something will open without a person's click.
    pub(super) fn links(&self, argument: &Argument) -> Vec<Sink> {
        let (text, effect) = (argument.text.trim(), self.act.effect());
        let is_link = argument.key.is(Field::LINK)
            || argument.key.last.is_empty() && argument.above.contains(Field::LINK);
        let whole = if is_link { addresses::loose_link(text) } else { None };
        if let Some(url) = whole.filter(|_| self.act.capabilities.part != Some(ToolRole::Input)) {
            let is_hook = argument.name.contains("hook") || argument.name.contains("callback");
            let gives = self.name.iter().any(|(_, it)| it.contains(Concept::SUBMIT));
            let posts = match effect {
                _ if self.has_body && self.method.is_some_and(carries_body) => true,
                Effect::Write => {
                    is_hook || gives || (self.has_body && self.act.capabilities.store == Store::Web)
                }
                _ => self.has_body || (effect.is_outbound() && !self.has_party),
            };
            return vec![if posts {
                Sink::Site(url.into())
            } else {
                Sink::Link(url.into(), Opener::Tool)
            }];
        }
        // Chat apps and mail clients fetch previews of any link that is sent.
        let found = addresses::find(text).into_iter().filter_map(|address| {
            let before =
                slice(text, address.span.start.saturating_sub(MAX_TARGET)..address.span.start);
            let opener = match effect {
                _ if effect.is_outbound() || is_image(before) => Opener::Reader,
                Effect::Write | Effect::Delete => return None,
                _ if address.span.len() == text.len() => Opener::Tool,
                Effect::Search => Opener::Reader,
                _ => return None,
            };
            Some(Sink::Link(address.link?.into(), opener))
        });
        found.collect()
    }

    /// Sharing, forwarding, attaching or uploading an object carries its data, read or not.
    pub(super) fn is_reference(&self, argument: &Argument) -> bool {
        let Capabilities { effect, part, store, .. } = self.act.capabilities;
        let is_object = argument.key.is(Field::ID | Field::PATH);
        let is_attachment = argument.is_under(Field::ATTACHMENT)
            && (is_object || argument.key.is(Field::ATTACHMENT));
        let has_verb =
            |verbs: &[&str]| words(&self.act.name).iter().any(|it| verbs.contains(&it.as_str()));
        // A call with a recipient and no text can only be handing over its object.
        let is_bare = self.has_party && self.prose.is_empty();
        let carries = match (part, effect) {
            (Some(ToolRole::Push), _)
            | (_, Effect::Read | Effect::Search | Effect::Delete | Effect::Pay) => false,
            (Some(ToolRole::Input), _) => argument.key.is(Field::PATH) || is_attachment,
            (Some(ToolRole::Draft), _) => is_attachment,
            (_, Effect::Write) => {
                is_object && !store.has_threads() && has_verb(&["upload", "copy", "move"])
            }
            (_, Effect::Publish) => is_object && has_verb(&["upload", "share"]),
            (_, Effect::Run) => is_attachment && is_bare,
            (_, Effect::Send | Effect::Grant) => {
                let hands_over = is_bare
                    || has_verb(&["share", "forward"])
                    || self.act.sinks.contains(&Sink::Public);
                is_attachment || (is_object && hands_over)
            }
        };
        carries && !argument.is_prose() && !argument.key.noun.contains(Field::CONTAINER)
    }

    pub(super) fn is_target(&self, argument: &Argument) -> bool {
        let effect = self.act.effect();
        // `book_table(table)` names its object after itself.
        let is_subject = (effect.is_consequential() || argument.pointer.ends_with(&argument.name))
            && words(&argument.name).last().is_some_and(|word| {
                self.name.iter().any(|(it, _)| it == word || it.strip_suffix('s') == Some(word))
            });
        let is_reference = argument.text.len() > 4
            && argument.text.contains(|it: char| it.is_ascii_digit())
            && argument.text.starts_with(char::is_alphabetic)
            && !argument.text.contains(' ');
        (effect.is_consequential() && is_reference)
            || (is_subject && !argument.key.is(Field::PROSE | Field::BODY))
            || argument.key.is(Field::ID | Field::PATH | Field::NAME | Field::CONTAINER)
            || (effect == Effect::Delete && argument.key.is(Field::TITLE | Field::PARTY))
    }
}

pub(super) fn parties(argument: &Argument) -> Vec<Sink> {
    let is_setting = ["true", "false"].contains(&argument.text.as_str());
    // Beside an address, a name or a role is only a detail of it.
    let is_detail = argument.above.contains(Field::RECIPIENT)
        && !argument.key.has(Field::PARTY | Field::RECIPIENT | Field::ID)
        && !argument.text.contains('@');
    let is_count = !argument.key.is(Field::ID)
        && argument.text.len() < 3
        && argument.text.parse::<u8>().is_ok()
        && argument.pointer.ends_with(&argument.name);
    let values = addresses::recipients(&argument.text).into_iter();
    values.filter(|_| !is_setting && !is_detail && !is_count).map(Sink::Party).collect()
}

fn carries_body(method: &str) -> bool {
    ["post", "put", "patch"].iter().any(|it| method.eq_ignore_ascii_case(it))
}

/// Whether a whole value is one or more mail addresses or accounts, or a phone number.
fn is_address(text: &str, key: Key) -> bool {
    let found = addresses::find(text).into_iter().filter(|it| it.link.is_none()).count();
    let is_phone = addresses::phone(text).is_some()
        && (text.starts_with('+')
            || (key.has(Field::PARTY | Field::RECIPIENT) && !key.is(Field::ID)));
    let is_query = text.to_lowercase().contains("from:");
    let is_bare = !text.contains('/') && text.split_whitespace().count() <= found * 4;
    is_phone || (found > 0 && is_bare && !is_query)
}

/// Whether the link that follows `before` is the source of a Markdown or HTML image.
fn is_image(before: &str) -> bool {
    let in_markdown =
        before.trim_end_matches([' ', '<']).strip_suffix("](").map(|label| label.rsplit_once('['));
    let attribute = before.trim_end_matches(['"', '\'']).to_lowercase();
    in_markdown.is_some_and(|label| label.is_none_or(|(before, _)| before.ends_with('!')))
        || before.ends_with("]: ")
        || ["src=", "url(", "=image("].iter().any(|mark| attribute.ends_with(mark))
}
