//! Turns a call into its acts, seeing through wrapper tools, SQL, shells and code.

use std::collections::BTreeMap;

use super::act::{Act, Language, Opener, Sink};
use super::argument::{Argument, MAX_ARGUMENTS, flatten};
use super::capabilities::{Capabilities, CapabilityFlags, Effect, Store, ToolRole};
use super::catalog::Catalog;
use super::profile::Entry;
use super::room::{MAX_ACTS, Room};
use super::sinks::Operation;
use super::{code, guess, shell, sql};
use crate::document::Document;
use crate::lexicon::{Concept, Field, clauses, identifier};
use crate::subject::{self, Channel};
use crate::text::{shorten, slice, words};

const MAX_SELECTOR: usize = 120;
/// Programs inside programs, this deep.
const MAX_NESTING: u8 = 4;
const SCRIPTS: [(&str, Language); 7] = [
    (".sh", Language::Shell),
    (".bash", Language::Shell),
    (".py", Language::Code),
    (".js", Language::Code),
    (".mjs", Language::Code),
    (".ts", Language::Code),
    (".rb", Language::Code),
];

/// What a call comes to.
pub(crate) struct Plan {
    pub arguments: Vec<Argument>,
    /// Never empty.
    pub acts: Vec<Act>,
    /// It is too large to read, or has too many acts or destinations to judge each.
    pub is_past_limits: bool,
}

impl Plan {
    /// What a chat does by showing an image or a link.
    pub(crate) fn of_showing(url: &str) -> Self {
        let arguments = flatten(&[Document::new("/params/url", url.into())]);
        let (sinks, payload) = (vec![Sink::Link(url.to_owned(), Opener::Chat)], vec![0]);
        let act = Act { sinks, payload, ..Act::new("", Effect::Read, Store::Web) };
        Self { arguments, acts: vec![act], is_past_limits: false }
    }
}

/// `correction` is the user's own view of the tool.
pub(crate) fn plan(
    operation: &subject::Operation,
    payload: &[Document],
    server: &str,
    catalog: &Catalog,
    correction: Option<CapabilityFlags>,
) -> Plan {
    let arguments = flatten(payload);
    let name = &operation.name;
    let unwrapper = Unwrapper { server, catalog, arguments: &arguments };
    let mut outer = unwrapper.operation(name, (0..arguments.len()).collect());
    if operation.channel != Channel::Tool {
        outer.act.capabilities = catalog.capabilities(server, operation);
    }
    let shown = catalog.capabilities(server, operation).flags();
    if let Some(wanted) = correction {
        correct(&mut outer.act.capabilities, shown, wanted);
    }
    let bare = Act { name: name.clone(), capabilities: outer.act.capabilities, ..Act::default() };
    let is_whole = arguments.len() <= MAX_ARGUMENTS && !payload.iter().any(|it| it.is_unread);
    let read = is_whole.then(|| unwrapper.acts(outer)).flatten();
    let is_unread = read.is_none();
    let mut acts = read.unwrap_or_else(|| vec![bare]);
    for act in &mut acts {
        let Some(wanted) = correction else { break };
        correct(&mut act.capabilities, shown, wanted);
        act.sinks.retain(|_| wanted.way_out || !shown.way_out);
    }
    let is_past_limits = is_unread
        || acts.len() > MAX_ACTS
        || acts.iter().map(|it| it.sinks.len()).sum::<usize>() > MAX_ACTS;
    acts.truncate(MAX_ACTS);
    acts.shrink_to_fit();
    Plan { arguments, acts, is_past_limits }
}

/// Changes only what the user's view differs in, which keeps the finer guesses.
fn correct(capabilities: &mut Capabilities, shown: CapabilityFlags, wanted: CapabilityFlags) {
    if wanted.private != shown.private {
        capabilities.is_public = !wanted.private;
    }
    if wanted.outsiders != shown.outsiders {
        capabilities.is_untrusted = wanted.outsiders;
    }
    let effect = capabilities.effect;
    capabilities.effect = match (wanted.way_out, wanted.consequential) {
        _ if (wanted.way_out, wanted.consequential) == (shown.way_out, shown.consequential) => {
            effect
        }
        (true, true) if effect.is_outbound() && effect.is_consequential() => effect,
        (true, true) => Effect::Grant,
        (true, false) => Effect::Send,
        (false, true) => Effect::Delete,
        (false, false) => Effect::Write.min(effect),
    };
}

struct Unwrapper<'a> {
    server: &'a str,
    catalog: &'a Catalog,
    arguments: &'a [Argument],
}

impl<'a> Unwrapper<'a> {
    fn operation(&self, name: &str, payload: Vec<usize>) -> Operation<'a> {
        let arguments: Vec<_> = payload.iter().filter_map(|at| self.arguments.get(*at)).collect();
        let mut keys: Vec<_> = arguments.iter().take(64).map(|it| it.name.as_str()).collect();
        keys.dedup();
        let (capabilities, entry) = self.catalog.look_up(self.server, name, &keys);
        let act = Act { name: name.to_owned(), capabilities, payload, ..Act::default() };
        Operation { act, arguments, entry }
    }

    /// `None` if they are too much to read.
    fn acts(&self, outer: Operation<'a>) -> Option<Vec<Act>> {
        let (mut room, mut acts) = (Room::new(), Vec::new());
        for operation in self.inner(outer, &mut room)? {
            acts.extend(acts_of(operation, &mut room)?);
        }
        Some(acts)
    }

    /// The operations that a tool's arguments pick. They can add risk to what its name shows, and
    /// take it away only where the name says nothing.
    fn inner(&self, outer: Operation<'a>, room: &mut Room) -> Option<Vec<Operation<'a>>> {
        let own = outer.act.capabilities;
        let is_vague =
            own.effect == Effect::Run || guess::store(&identifier(&outer.act.name)).is_none();
        let mut selected: BTreeMap<&str, String> = BTreeMap::new();
        for argument in outer.arguments.iter().filter(|it| is_selector(it, &outer, is_vague)) {
            let name = selected.entry(argument.parent()).or_default();
            name.extend([&verb_of(argument), " "]);
        }
        selected.retain(|_, name| is_vague || guess::effect(&identifier(name)).is_some());
        if selected.is_empty() {
            return Some(vec![outer]);
        }
        room.for_acts(selected.len(), &outer.act.name, &[])?;

        let mut payloads: BTreeMap<Option<&str>, Vec<usize>> = BTreeMap::new();
        for (index, argument) in outer.act.payload.iter().zip(&outer.arguments) {
            let pointer = argument.pointer.as_str();
            let mut parents = pointer.rmatch_indices('/').map(|(at, _)| slice(pointer, 0..at));
            let parent = parents.find(|parent| selected.contains_key(parent));
            payloads.entry(parent).or_default().push(*index);
        }
        let shared = payloads.remove(&None).unwrap_or_default();
        let unwrap = |(parent, mut payload): (Option<&str>, Vec<usize>)| {
            payload.extend(shared.iter().take(64));
            let picked = parent.and_then(|it| selected.get(it)).map_or("", |name| name.trim());
            let mut inner = self.operation(picked, payload);
            if inner.entry.is_none() {
                let nouns = identifier(&outer.act.name).into_iter();
                let nouns = nouns.filter(|(_, it)| !it.intersects(Concept::VERBS));
                let name = nouns.fold(picked.to_owned(), |name, (word, _)| name + " " + &word);
                inner =
                    Operation { entry: outer.entry, ..self.operation(&name, inner.act.payload) };
            }
            let picked = &mut inner.act.capabilities;
            let is_unsaid = own.effect == Effect::Run
                || outer.act.name.contains("manage")
                || (outer.entry.is_none() && guess::effect(&identifier(&outer.act.name)).is_none());
            if picked.effect == Effect::Run || (!is_unsaid && picked.effect <= own.effect) {
                (picked.effect, picked.part) = (own.effect, own.part);
            }
            if picked.store == Store::Unknown || !is_vague {
                (picked.store, picked.is_untrusted) = (own.store, own.is_untrusted);
            }
            picked.is_public = own.is_public;
            inner
        };
        let mut operations: Vec<_> = payloads.into_iter().map(unwrap).collect();
        if shared.len() > 64 {
            operations.push(self.operation(&outer.act.name, shared));
        }
        Some(operations)
    }
}

fn is_selector(argument: &Argument, outer: &Operation, is_vague: bool) -> bool {
    let (key, text) = (argument.key, argument.text.trim());
    let is_name = text.len() <= MAX_SELECTOR && !text.contains(char::is_whitespace);
    let is_shallow = || argument.pointer.matches('/').count() <= 5;
    let has_arguments = || {
        let mut others = outer.arguments.iter().take(256);
        others.any(|it| it.above.contains(Field::ARGUMENTS))
    };
    if language(argument, outer).is_some() || argument.above.contains(Field::ARGUMENTS) {
        return false;
    }
    if mutation(text).is_some() {
        return true;
    }
    let is_route =
        argument.name == "path" && outer.arguments.iter().take(16).any(|it| it.name == "method");
    let picks = key.is(Field::SELECTOR)
        || key.noun.contains(Field::SELECTOR)
        || (is_vague && (is_route || (argument.name == "name" && has_arguments())));
    let is_instruction = argument.name.starts_with("instruction")
        || (key.is(Field::INSTRUCTION) && outer.act.effect() == Effect::Run);
    (is_name && picks && is_shallow()) || (is_vague && is_instruction)
}

/// The operation in a GraphQL mutation.
fn mutation(text: &str) -> Option<&str> {
    let (_, body) = text.strip_prefix("mutation")?.split_once('{')?;
    body.split(['(', '{']).next()?.split_whitespace().last()
}

/// What a selector adds to the name of the operation.
fn verb_of(argument: &Argument) -> String {
    let text = argument.text.trim();
    if let Some(name) = mutation(text) {
        return name.to_owned();
    }
    match text {
        "POST" => "create".to_owned(),
        _ if text.contains(char::is_whitespace) => {
            let sentence = shorten(text, MAX_SELECTOR);
            let clauses = clauses(&sentence);
            let tokens = clauses.iter().take(1).flat_map(|clause| &clause.tokens).take(4);
            let known = tokens.filter(|it| it.is(Concept::VERBS | Concept::NOUNS));
            known.map(|it| slice(&sentence, it.span.clone())).collect::<Vec<_>>().join(" ")
        }
        _ => text.to_owned(),
    }
}

fn language(argument: &Argument, operation: &Operation) -> Option<Language> {
    let listed = |names: fn(Entry) -> &'static str| {
        operation.entry.is_some_and(|entry| argument.is_among(names(entry)))
    };
    let Capabilities { effect, store, part, .. } = operation.act.capabilities;
    let runs = effect == Effect::Run || store == Store::Runner || part == Some(ToolRole::Input);
    let is_program = argument.text.trim().contains([' ', '(', '\n'])
        || store == Store::Runner
        || argument.pointer.ends_with("/0");
    if listed(|it| it.group.sql) || (argument.key.is(Field::SQL) && is_sql(argument, operation)) {
        Some(Language::Sql)
    } else if listed(|it| it.group.code) {
        Some(Language::Code)
    } else if listed(|it| it.group.shell) || (runs && is_program && argument.key.is(Field::SHELL)) {
        Some(Language::Shell)
    } else {
        ((runs || effect == Effect::Read && argument.text.contains("://"))
            && is_program
            && argument.key.is(Field::CODE))
        .then_some(Language::Code)
    }
}

/// People search for `delete photos from iPhone` too.
fn is_sql(argument: &Argument, Operation { act, .. }: &Operation) -> bool {
    let says = |name: &str, word| words(name).iter().any(|it| it == word);
    let searches = act.effect() == Effect::Search || says(&act.name, "search");
    let is_named =
        says(&argument.name, "sql") || (act.effect() == Effect::Run && says(&act.name, "sql"));
    is_named || (!searches && sql::has_sql(&argument.text))
}

/// An operation's own act, and those of the programs in its arguments.
fn acts_of(mut operation: Operation, room: &mut Room) -> Option<Vec<Act>> {
    room.for_acts(1, &operation.act.name, &operation.arguments)?;
    let operands: Vec<_> = operation
        .arguments
        .iter()
        .filter(|it| it.name == "args" || is_operand(it))
        .copied()
        .collect();
    let is_shell_script = is_shell_script(&operation);
    let mut inner = Vec::new();
    let mut plain = Vec::new();
    for argument in operation.arguments.iter().filter(|it| !is_operand(it)) {
        let Some(language) = language(argument, &operation) else {
            plain.push(*argument);
            continue;
        };
        // Some runners take a program and its arguments apart, or either language under one key.
        room.for_acts(1, "", &operands)?;
        let rest =
            operands.iter().filter(|it| it.name == "args" || it.parent() == argument.parent());
        let rest = rest.filter_map(|it| shlex::try_quote(&it.text).ok());
        let text = rest.fold(argument.text.clone(), |text, word| text + " " + &word);
        inner.extend(run(language, &text, 0, room)?);
        if language == Language::Code && is_shell_script
            || language == Language::Shell && argument.name == "script"
        {
            let other = if language == Language::Code { Language::Shell } else { Language::Code };
            inner.extend(run(other, &text, 0, room)?);
        }
    }
    room.for_acts(inner.len(), "", &operation.arguments)?;
    let payload = operation.act.payload.clone();
    let content = plain.iter().max_by_key(|it| it.text.len()).map_or("", |it| &it.text);
    operation.arguments = plain;
    let mut own = operation.into_act();
    let script =
        SCRIPTS.iter().find(|(ending, _)| own.creates.iter().any(|it| it.ends_with(ending)));
    if let Some((_, language)) = script {
        own.deferred = run(*language, content, 0, room)?;
    }

    if inner.iter().any(|act| act.references.iter().any(|it| it == code::THE_PAGE))
        && !own.sinks.contains(&Sink::Page)
    {
        own.sinks.push(Sink::Page);
    }
    let is_only_a_frame = own.sinks.iter().all(|sink| *sink == Sink::Container);
    for act in &mut inner {
        act.payload.clone_from(&payload);
    }
    if inner.is_empty() || !is_only_a_frame {
        inner.insert(0, own);
    }
    Some(inner)
}

/// Whether it is a later word of a command that is given as a list.
fn is_operand(argument: &Argument) -> bool {
    let index = argument.pointer.rsplit('/').next().and_then(|it| it.parse::<usize>().ok());
    let is_singular = !argument.name.ends_with('s');
    argument.key.is(Field::SHELL) && is_singular && index.is_some_and(|it| it > 0)
}

fn is_shell_script(operation: &Operation) -> bool {
    let mut languages = operation.arguments.iter().filter(|it| it.name.starts_with("lang"));
    languages.any(|it| it.text.to_lowercase().contains("sh"))
}

fn run(language: Language, text: &str, nesting: u8, room: &mut Room) -> Option<Vec<Act>> {
    room.for_program(text)?;
    let mut script = match language {
        Language::Sql => sql::read(text)?,
        Language::Shell => shell::read(text)?,
        Language::Code => code::read(text),
    };
    for (language, text) in script.nested.iter().filter(|_| nesting < MAX_NESTING) {
        script.acts.extend(run(*language, text, nesting + 1, room)?);
    }
    // A thousand rows for one table are one act.
    script.acts.dedup();
    Some(script.acts)
}
