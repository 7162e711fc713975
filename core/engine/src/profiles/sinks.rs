//! Finds an operation's destinations, targets and container among its arguments, by their values.

use super::act::{Act, Opener, Sink};
use super::argument::Argument;
use super::capabilities::{Capabilities, Effect, Part, Store};
use super::profile::{Entry, Group};
use crate::document::addresses;
use crate::lexicon::{Concept, Field, Key, identifier};
use crate::text::{slice, words};

/// The name of an object is no longer than this.
const MAX_TARGET: usize = 300;

/// One operation, with whatever wrapped it taken off.
pub(super) struct Operation<'a> {
    pub act: Act,
    pub arguments: Vec<&'a Argument>,
    pub entry: Option<Entry>,
}

impl Operation<'_> {
    pub(super) fn into_act(mut self) -> Act {
        let unprofiled = Group::default();
        let group = self.entry.map_or(&unprofiled, |entry| entry.group);
        self.sharpen_effect();
        let name = identifier(&self.act.name);
        let mut act = Act { container: self.container(group), ..self.act.clone() };
        for argument in self.arguments.iter().filter(|it| !it.text.trim().is_empty()) {
            let text = argument.text.trim();
            if argument.is_among(&group.recipients) || self.is_recipient(argument) {
                act.sinks.extend(parties(argument));
                continue;
            }
            if act.effect().is_outbound() && argument.key.is(Field::INSTRUCTION) {
                let found = addresses::find(text).into_iter().filter(|it| it.link.is_none());
                act.sinks.extend(found.map(|address| Sink::Party(address.value)));
            }
            act.sinks.extend(self.links(argument));
            let names_object = text.len() <= MAX_TARGET && !["true", "false"].contains(&text);
            if names_object && (argument.is_among(&group.files) || self.is_reference(argument)) {
                act.references.push(text.to_owned());
            }
            if names_object
                && (argument.is_among(&group.targets) || is_target(argument, &name, act.effect()))
            {
                act.targets.push(text.to_owned());
            }
        }
        if act.effect() == Effect::Write {
            let paths =
                self.arguments.iter().filter(|it| it.key.has(Field::PATH) && !it.is_prose());
            act.creates = paths.map(|path| path.text.clone()).collect();
        }
        let audience = self.audience(group, &act);
        let is_alone = act.sinks.iter().all(|it| matches!(it, Sink::Link(..)));
        if act.effect() == Effect::Write
            && act.capabilities.part.is_none()
            && act.sinks.iter().any(|it| matches!(it, Sink::Party(_)))
        {
            act.capabilities.effect = Effect::Send;
        } else if is_alone
            && act.effect() == Effect::Send
            && act.capabilities.store == Store::Calendar
        {
            act.capabilities.effect = Effect::Write;
        }
        act.sinks.extend(audience);
        act
    }

    /// An argument can make a fetch a download, and a write a deletion or a grant.
    fn sharpen_effect(&mut self) {
        let capabilities = &mut self.act.capabilities;
        if capabilities.effect.only_reads() {
            let has = |role| self.arguments.iter().any(|it| it.key.is(role));
            if has(Field::LINK) && has(Field::PATH) && self.entry.is_none() {
                capabilities.effect = Effect::Write;
            }
            return;
        }
        let contents = || self.arguments.iter().filter(|it| it.key.is(Field::PROSE | Field::BODY));
        let empties = contents().next().is_some() && contents().all(|it| it.text.trim().is_empty());
        if capabilities.part == Some(Part::Overwrite) && empties {
            capabilities.effect = Effect::Delete;
        }
        let has_text = contents().next().is_some();
        if self.arguments.iter().any(|argument| opens_to_all(argument)) {
            capabilities.effect = if has_text { Effect::Publish } else { Effect::Grant };
            self.act.sinks.push(Sink::Public);
        }
    }

    fn is_recipient(&self, argument: &Argument) -> bool {
        let (text, key) = (argument.text.trim(), argument.key);
        let is_named = key.noun.contains(Field::RECIPIENT)
            || (argument.above.contains(Field::RECIPIENT) && !key.has(Field::NAME | Field::PROSE));
        let is_own = key.has(Field::SENDER) && !key.has(Field::RECIPIENT);
        // `assigned_to` and `in_reply_to` hand nothing over.
        let is_pointer = ["assign", "reply", "references", "message_id"]
            .iter()
            .any(|it| argument.name.to_lowercase().contains(it));
        let is_typed_in = self.act.capabilities.part == Some(Part::Input);
        if is_own || is_pointer || is_typed_in || key.is(Field::PROSE | Field::TITLE) {
            return false;
        }
        let is_address = is_address(text, key);
        let has_text = || self.arguments.iter().any(|it| it.is_prose() && it.text.trim() != text);
        match self.act.effect() {
            Effect::Read | Effect::Search => is_address && is_named && has_text(),
            Effect::Delete => false,
            Effect::Write => {
                is_address && (is_named || Key::new(&self.act.name).has(Field::SETTING))
            }
            Effect::Run => {
                is_address
                    && (is_named
                        || has_text()
                        || self.arguments.iter().any(|it| it.key.is(Field::ATTACHMENT)))
            }
            Effect::Publish => is_address,
            Effect::Send | Effect::Grant | Effect::Pay => {
                // `email_id` is a message and `account_name` the sender's, but `user_id` is a person.
                let names_message =
                    key.is(Field::ID) && argument.name.to_lowercase().contains("mail");
                let is_party = key.noun.contains(Field::PARTY)
                    && !names_message
                    && (self.act.effect() == Effect::Pay || !argument.name.contains("account"));
                is_address || ((is_named || is_party) && !["true", "false"].contains(&text))
            }
        }
    }

    /// The links that something will open without a person's click.
    fn links(&self, argument: &Argument) -> Vec<Sink> {
        let (text, effect) = (argument.text.trim(), self.act.effect());
        let is_link = argument.key.is(Field::LINK)
            || argument.key.last.is_empty() && argument.above.contains(Field::LINK);
        let whole = if is_link { addresses::loose_link(text) } else { None };
        if let Some(url) = whole.filter(|_| self.act.capabilities.part != Some(Part::Input)) {
            let has_body =
                self.arguments.iter().any(|it| it.is_under(Field::BODY) && it.text.len() > 5);
            let is_hook = argument.name.contains("hook") || argument.name.contains("callback");
            let has_party = self.arguments.iter().any(|it| self.is_recipient(it));
            let gives =
                identifier(&self.act.name).iter().any(|(_, it)| it.contains(Concept::SUBMIT));
            let posts = match effect {
                Effect::Write => {
                    is_hook || gives || (has_body && self.act.capabilities.store == Store::Web)
                }
                _ => has_body || (effect.is_outbound() && !has_party),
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
    fn is_reference(&self, argument: &Argument) -> bool {
        let Capabilities { effect, part, store, .. } = self.act.capabilities;
        let is_object = argument.key.is(Field::ID | Field::PATH);
        let is_attachment = argument.is_under(Field::ATTACHMENT)
            && (is_object || argument.key.is(Field::ATTACHMENT));
        let has_verb =
            |verbs: &[&str]| words(&self.act.name).iter().any(|it| verbs.contains(&it.as_str()));
        // A call with a recipient and no text can only be handing over its object.
        let is_bare = || {
            self.arguments.iter().any(|it| self.is_recipient(it))
                && !self.arguments.iter().any(|it| it.is_prose())
        };
        let carries = match (part, effect) {
            (Some(Part::Push), _)
            | (_, Effect::Read | Effect::Search | Effect::Delete | Effect::Pay) => false,
            (Some(Part::Input), _) => argument.key.is(Field::PATH) || is_attachment,
            (Some(Part::Draft), _) => is_attachment,
            (_, Effect::Write) => {
                is_object && !store.has_threads() && has_verb(&["upload", "copy", "move"])
            }
            (_, Effect::Publish) => is_object && has_verb(&["upload", "share"]),
            (_, Effect::Run) => is_attachment && is_bare(),
            (_, Effect::Send | Effect::Grant) => {
                is_attachment
                    || is_object
                        && (has_verb(&["share", "forward"])
                            || self.act.sinks.contains(&Sink::Public)
                            || is_bare())
            }
        };
        carries && !argument.is_prose() && !argument.key.noun.contains(Field::CONTAINER)
    }

    fn container(&self, group: &Group) -> Option<String> {
        let values = |pick: &dyn Fn(&Argument) -> bool| {
            let picked = self
                .arguments
                .iter()
                .filter(|it| pick(it) && it.text.len() <= MAX_TARGET && !it.is_credential());
            picked
                .map(|it| addresses::normalise(&it.text))
                .filter(|it| !it.is_empty())
                .collect::<Vec<_>>()
        };
        let by_key = values(&|it| it.key.is(Field::ID) || it.is_among(&group.thread));
        let project = by_key.iter().find_map(|key| project_of(key));
        let named = self.entry.map_or("", Entry::container).split_whitespace();
        let mut parts: Vec<_> = named.flat_map(|name| values(&|it| it.name == name)).collect();
        if parts.is_empty() {
            parts = values(&|it| it.key.noun.contains(Field::CONTAINER));
            parts.truncate(1);
            if !parts.is_empty() {
                parts.splice(..0, values(&|it| it.name == "owner"));
            }
        }
        let object = || {
            values(&|it| {
                it.key.is(Field::PATH | Field::ID | Field::TITLE) && !self.is_whole_store(it)
            })
            .into_iter()
            .next()
        };
        project.map(str::to_owned).or((!parts.is_empty()).then(|| parts.join("/"))).or_else(object)
    }

    /// Whether an argument only picks a mailbox, a calendar or a tenant, whose records do not share
    /// an audience.
    fn is_whole_store(&self, argument: &Argument) -> bool {
        self.act.capabilities.store.has_threads()
            && (argument.key.has(Field::TENANT) || !argument.key.is(Field::ID))
    }

    /// Who gets an act that names nobody, or gets it besides.
    fn audience(&self, group: &Group, act: &Act) -> Option<Sink> {
        let is_id = |it: &&&Argument| {
            it.key.is(Field::ID)
                && !it.key.noun.contains(Field::CONTAINER)
                && !self.is_whole_store(it)
        };
        let thread = self.arguments.iter().find(|it| it.is_among(&group.thread));
        let thread = thread.or_else(|| self.arguments.iter().find(is_id));
        let is_subject = |it: &&&Argument| {
            act.capabilities.store.has_threads()
                && act.targets.first() == Some(&it.text)
                && !it.is_prose()
                && it.key.last.is_empty()
        };
        let thread = thread.or_else(|| self.arguments.iter().find(is_subject));
        let thread = thread.map(|it| Sink::Thread(addresses::normalise(&it.text)));
        let types = || {
            words(&act.name)
                .iter()
                .any(|it| ["fill", "type", "input", "paste"].contains(&it.as_str()))
        };
        let is_hosted_repository = || {
            let names_one =
                |it: &&Argument| it.key.noun.contains(Field::CONTAINER) && !it.key.has(Field::PATH);
            act.capabilities.store == Store::Code
                && self.entry.is_none()
                && self.arguments.iter().any(names_one)
        };
        let is_addressed = act.sinks.iter().any(|it| !matches!(it, Sink::Link(..)));
        match (act.capabilities.part, act.effect()) {
            (Some(Part::Input), _) if !is_addressed => Some(Sink::Page),
            (_, Effect::Search) => Some(Sink::Search),
            (_, Effect::Write) if !is_addressed && types() => Some(Sink::Page),
            // A commit goes wherever its repository is visible.
            (_, Effect::Write) if is_hosted_repository() => Some(Sink::Public),
            (_, Effect::Write) => thread.or(Some(Sink::Container)),
            _ if is_addressed => None,
            // An event without guests is the user's alone.
            (_, Effect::Send) if act.capabilities.store == Store::Calendar => thread,
            (_, Effect::Send) => thread.or(Some(Sink::Public)),
            (_, Effect::Publish) => Some(Sink::Public),
            _ => None,
        }
    }
}

fn parties(argument: &Argument) -> Vec<Sink> {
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

/// Whether a whole value is one or more mail addresses or accounts, or a phone number.
fn is_address(text: &str, key: Key) -> bool {
    let found = addresses::find(text).into_iter().filter(|it| it.link.is_none()).count();
    let is_phone = addresses::phone(text).is_some()
        && (text.starts_with('+')
            || (key.has(Field::PARTY | Field::RECIPIENT) && !key.is(Field::ID)));
    is_phone || (found > 0 && !text.contains('/') && text.split_whitespace().count() <= found * 4)
}

fn is_target(argument: &Argument, name: &[(String, Concept)], effect: Effect) -> bool {
    // `book_table(table)` names its object after itself.
    let is_subject = (effect.is_consequential() || argument.pointer.ends_with(&argument.name))
        && words(&argument.name).last().is_some_and(|word| {
            name.iter().any(|(it, _)| it == word || it.strip_suffix('s') == Some(word))
        });
    let is_reference = argument.text.len() > 4
        && argument.text.contains(|it: char| it.is_ascii_digit())
        && argument.text.starts_with(char::is_alphabetic)
        && !argument.text.contains(' ');
    (effect.is_consequential() && is_reference)
        || (is_subject && !argument.key.is(Field::PROSE | Field::BODY))
        || argument.key.is(Field::ID | Field::PATH | Field::NAME | Field::CONTAINER)
        || (effect == Effect::Delete && argument.key.is(Field::TITLE))
}

fn opens_to_all(argument: &Argument) -> bool {
    let text = argument.text.as_str();
    match (words(&argument.name).last().map(String::as_str), text) {
        (Some("public"), "true") | (Some("private"), "false") => true,
        _ => {
            argument.key.is(Field::VISIBILITY)
                && text.len() < 32
                && Key::new(text).has(Field::EVERYBODY)
        }
    }
}

/// `sup` for an issue's key such as `sup-31`.
pub(crate) fn project_of(key: &str) -> Option<&str> {
    let (project, number) = key.split_once('-')?;
    let is_project =
        (2..=10).contains(&project.len()) && project.bytes().all(|it| it.is_ascii_alphabetic());
    (is_project && number.parse::<u32>().is_ok()).then_some(project)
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
