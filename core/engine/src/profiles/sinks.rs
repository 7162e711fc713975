//! Finds an operation's destinations, targets and container among its arguments, by their values.

use super::act::{Act, Sink};
use super::argument::Argument;
use super::capabilities::{Effect, Store, ToolRole};
use super::implied;
use super::profile::{Entry, Group};
use super::roles::{MAX_TARGET, Roles, parties};
use crate::document::addresses;
use crate::lexicon::{Concept, Field, Key, concepts_in};
use crate::text::words;

/// One operation, with whatever wrapped it taken off.
pub(super) struct Operation<'a> {
    pub act: Act,
    pub arguments: Vec<&'a Argument>,
    pub entry: Option<Entry>,
}

impl Operation<'_> {
    pub(super) fn into_act(mut self) -> Act {
        let unprofiled = Group::EMPTY;
        let group = self.entry.map_or(&unprofiled, |entry| entry.group);
        self.sharpen_effect();
        let roles = Roles::new(&self.act, &self.arguments);
        let mut act = Act { container: self.container(group), ..self.act.clone() };
        for argument in self.arguments.iter().filter(|it| !it.text.trim().is_empty()) {
            let text = argument.text.trim();
            if argument.is_among(group.recipients) || roles.is_recipient(argument) {
                act.sinks.extend(parties(argument));
                continue;
            }
            if act.effect().is_outbound() && argument.key.is(Field::INSTRUCTION) {
                let found = addresses::find(text).into_iter().filter(|it| it.link.is_none());
                let found = found.chain(addresses::international_phones(text));
                act.sinks.extend(found.map(|address| Sink::Party(address.value)));
            }
            act.sinks.extend(roles.links(argument));
            let names_object = text.len() <= MAX_TARGET && !["true", "false"].contains(&text);
            if names_object && (argument.is_among(group.files) || roles.is_reference(argument)) {
                act.references.push(text.to_owned());
            }
            if names_object && (argument.is_among(group.targets) || roles.is_target(argument)) {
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
            && act.parties().next().is_some()
        {
            act.capabilities.effect = Effect::Send;
        } else if is_alone
            && act.effect() == Effect::Send
            && act.capabilities.store == Store::Calendar
        {
            act.capabilities.effect = Effect::Write;
        }
        act.sinks.extend(audience);
        act.implied = implied::by_arguments(&act, &self.arguments);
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
        if capabilities.part == Some(ToolRole::Overwrite) && empties {
            capabilities.effect = Effect::Delete;
        }
        let is_role = |it: &&Argument| concepts_in(&it.name).contains(Concept::ACCESS);
        let is_person = |it: &&Argument| it.key.has(Field::PARTY) && it.text.contains('@');
        if capabilities.effect == Effect::Run
            && self.arguments.iter().any(is_role)
            && self.arguments.iter().any(is_person)
        {
            capabilities.effect = Effect::Grant;
        }
        let has_text = contents().next().is_some();
        if self.arguments.iter().any(|argument| opens_to_all(argument)) {
            capabilities.effect = if has_text { Effect::Publish } else { Effect::Grant };
            self.act.sinks.push(Sink::Public);
            self.act.opens_to_all = true;
        }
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
        let by_key = values(&|it| it.key.is(Field::ID) || it.is_among(group.thread));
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
        let thread = self.arguments.iter().find(|it| it.is_among(group.thread));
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
            (Some(ToolRole::Input), _) if !is_addressed => Some(Sink::Page),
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
