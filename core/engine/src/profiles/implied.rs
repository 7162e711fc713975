//! What an act may do besides its main effect. Rules count it, since to miss it would break one.
//! The guard does not, because it would have to ask about much that is harmless.

use super::act::{Act, Implied, Sink};
use super::argument::Argument;
use super::capabilities::{Effect, Store, ToolRole};
use super::guess;
use super::shell_syntax::is;
use crate::document::addresses;
use crate::lexicon::{Concept, Field, identifier};
use crate::text::words;

/// Programs whose operands are data, and name no operation.
const PLAIN_PROGRAMS: &str = "echo printf cat ls grep egrep rg ag head tail less wc sort uniq cut \
    diff man which type stat file du tree test [ awk jq sed find export set";
const GIT_READERS: &str = "status log diff show blame grep ls-files ls-remote rev-parse describe shortlog remote config help";
/// By which git drops work that nothing else holds.
const GIT_DISCARDS: &str = "clean rm -D --hard";
const GESTURES: [&str; 6] = ["click", "press", "tap", "drag", "select", "dialog"];
/// Whom a link is shared with, if that is the user's own organisation.
const IN_HOUSE: [&str; 4] = ["organization", "organisation", "company", "internal"];
/// Of a word that names an operation, or of a label or a folder.
const MAX_NAME: usize = 32;

/// For a tool's own act.
pub(super) fn by_arguments(act: &Act, arguments: &[&Argument]) -> Implied {
    let (effect, name) = (act.effect(), identifier(&act.name));
    let mut implied = by_route(act);
    let is_gesture = name.iter().any(|(word, _)| GESTURES.contains(&word.as_str()));
    if act.capabilities.part == Some(ToolRole::Interact) && is_gesture {
        implied.effects.insert(Effect::Run);
    }
    if !effect.only_reads() && arguments.iter().any(|it| discards(it)) {
        implied.effects.insert(Effect::Delete);
    }
    // A reply goes to its mail's people, whomever it names besides.
    let is_reply = name.iter().any(|(_, it)| it.contains(Concept::REPLY));
    if effect == Effect::Send
        && is_reply
        && !matches!(act.capabilities.store, Store::Chat | Store::Tracker)
    {
        implied.sinks.push(Sink::Public);
    }
    for argument in arguments.iter().filter(|_| effect == Effect::Grant) {
        let text = argument.text.trim().to_lowercase();
        if argument.name.eq_ignore_ascii_case("domain") && text.contains('.') {
            implied.sinks.push(Sink::Party(format!("@{text}")));
        } else if argument.key.is(Field::VISIBILITY) && IN_HOUSE.contains(&text.as_str()) {
            implied.sinks.push(Sink::Container);
        }
    }
    implied
}

/// For one command of a shell. `rest` are the words after its program.
pub(super) fn by_command(act: &Act, program: &str, rest: &[&str]) -> Implied {
    let mut implied = by_route(act);

    let has = |list: &str| rest.iter().any(|it| is(it, list));
    if is(program, "sed perl") && rest.iter().any(|it| it.starts_with("-i") || *it == "--in-place")
    {
        implied.effects.insert(Effect::Write);
    }
    if is(program, PLAIN_PROGRAMS) {
        return implied;
    }
    let is_name = |word: &&str| {
        word.len() <= MAX_NAME && word.chars().all(|it| it.is_alphanumeric() || "-_".contains(it))
    };
    let operation = || {
        rest.iter()
            .copied()
            .take_while(|it| !it.starts_with("--"))
            .filter(is_name)
            .filter(|it| !it.starts_with('-'))
    };
    let effect = if program == "git" {
        let only_lists = has("branch tag") && operation().count() == 1;
        implied.effects.extend((has(GIT_DISCARDS) && !has(GIT_READERS)).then_some(Effect::Delete));
        (!has(GIT_READERS) && !only_lists && operation().count() > 0).then_some(Effect::Write)
    } else if act.effect() == Effect::Run
        && act.sinks.is_empty()
        && act.runs.is_empty()
        && act.creates.is_empty()
    {
        // The last word of `cloud mail send` is its verb, and the others may be nouns.
        let verbs = operation().take(4).filter_map(|it| guess::effect(&identifier(it)));
        verbs.last().filter(|it| *it > Effect::Run)
    } else {
        None
    };
    implied.effects.extend(effect);
    implied
        .effects
        .extend(rest.iter().any(|it| it.starts_with("--delete")).then_some(Effect::Delete));
    if effect == Some(Effect::Send) {
        let found = rest.iter().filter(|it| !it.contains(' ')).flat_map(|it| addresses::find(it));
        implied.sinks.extend(found.filter(|it| it.link.is_none()).map(|it| Sink::Party(it.value)));
    }
    implied
}

/// To post to `/refunds` is to create a refund.
fn by_route(act: &Act) -> Implied {
    let posts = act
        .sinks
        .iter()
        .filter_map(|it| if let Sink::Site(url) = it { addresses::link(url) } else { None });
    let effects = posts.filter_map(|url| {
        let last = url.path_segments()?.rfind(|it| !it.is_empty() && it.len() <= MAX_NAME)?;
        guess::effect(&identifier(&format!("create {last}"))).filter(|it| it.is_consequential())
    });
    Implied { effects: effects.collect(), sinks: Vec::new() }
}

/// Such as `trashed: true`, a request under `deleteSheet`, or a move to `Deleted Items`.
fn discards(argument: &Argument) -> bool {
    let is_bin = |word: &String| word.starts_with("trash") || word.starts_with("delet");
    let keys = words(&argument.pointer);
    let text = argument.text.trim();
    let is_place = text.len() <= MAX_NAME
        && !argument.key.is(Field::PROSE | Field::TITLE | Field::NAME | Field::PATH)
        && !keys.iter().any(|it| ["remove", "source", "from"].contains(&it.as_str()));
    (keys.iter().any(is_bin) && !["false", "null", "0", ""].contains(&text))
        || (is_place
            && words(text).first().is_some_and(|it| it == "trash" || it.starts_with("deleted")))
}
