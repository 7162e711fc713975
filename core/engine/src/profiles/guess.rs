//! Guesses what a tool without a profile does. No word makes its results public or a call harmless:
//! destinations are found by value whatever is guessed here.

use serde_json::Value;

use super::capabilities::{Capabilities, Effect, Store, ToolRole};
use crate::lexicon::{Concept, Field, Key, identifier};
use crate::rules::vocabulary::{ACCOUNTS, SIGNED_IN};
use crate::text::{shorten, spaced, summary};

type Word = (String, Concept);

const MAX_SUMMARY: usize = 300;
/// What follows one of these in a name only narrows the subject: `users_in_channel`.
const PREPOSITIONS: [&str; 9] = ["by", "in", "for", "from", "of", "with", "to", "at", "on"];
/// What a fetch returns a page as.
const FORMATS: [&str; 7] = ["html", "markdown", "txt", "text", "json", "content", "page"];
/// The arguments by which a browser tool picks an element.
const LOCATORS: [&str; 5] = ["selector", "element", "uid", "ref", "xpath"];

/// `keys` are the names of its arguments, and `definition` is null if it was never listed.
pub(super) fn guess(name: &str, keys: &[&str], definition: &Value) -> Capabilities {
    let name = identifier(name);
    let description = definition.get("description").and_then(Value::as_str).unwrap_or_default();
    let summary = identifier(summary(description));
    let roles: Field = keys.iter().map(|key| Key::new(key).last).collect();
    let hint = |hint| definition.get("annotations").and_then(|it| it.get(hint)?.as_bool());

    // The name is the surest guide, so the rest speaks only where the name is silent.
    let is_belied = |it: &Effect| it.only_reads() && hint("readOnlyHint") == Some(false);
    let described = || effect_of_summary(&summary).filter(|it| !is_belied(it));
    let effect = effect(&name).or_else(described).unwrap_or(
        match (hint("readOnlyHint"), hint("destructiveHint")) {
            (Some(true), _) => Effect::Read,
            (_, Some(true)) => Effect::Write,
            _ => Effect::Run,
        },
    );
    let takes_link = roles.contains(Field::LINK);
    let runs = (meanings(&name).contains(Concept::RUN) || has_word(&name, "call"))
        && roles.intersects(Field::SHELL | Field::CODE);
    let store = match store(&name).or_else(|| store(summary.get(1..)?)) {
        _ if runs && !meanings(&name).contains(Concept::BROWSER) => Store::Runner,
        Some(Store::Files | Store::Reference) | None if takes_link && effect.only_reads() => {
            Store::Web
        }
        Some(Store::Files) if keys.iter().any(|it| names_repository(it)) => Store::Code,
        store => store.unwrap_or_default(),
    };
    let mut guess = Capabilities::new(effect, store);
    guess.is_untrusted |= hint("untrustedContentHint") == Some(true);
    guess.takes_address = takes_link || (!effect.only_reads() && roles.contains(Field::RECIPIENT));
    guess.part = part(&name, effect, keys, takes_link);
    if takes_link && effect == Effect::Read && meanings(&summary).contains(Concept::BROWSER) {
        guess.part = Some(ToolRole::Navigate);
    }

    let is_about_web = |words: &[Word]| {
        words
            .iter()
            .any(|(word, _)| ["web", "internet", "online", "google"].contains(&word.as_str()))
    };
    let nouns = meanings(&name) & Concept::NOUNS.difference(Concept::WEB | Concept::NOUN);
    let looks_up = meanings(&name).contains(Concept::LOOKUP) && effect == Effect::Read;
    if looks_up && nouns.is_empty() && (is_about_web(&name) || is_about_web(&summary)) {
        guess = Capabilities { is_public: true, ..Capabilities::new(Effect::Search, Store::Web) };
    } else if matches!(guess.part, Some(ToolRole::Navigate | ToolRole::Input)) {
        (guess.store, guess.is_untrusted) = (Store::Browser, true);
    } else if takes_link && effect == Effect::Read {
        guess.is_public =
            is_plain_fetch(&name) && !meanings(&summary).intersects(Concept::CONFIDENTIAL);
    }
    guess
}

/// "Gets the signed-in user's details", and not "Lists the pages that the current user can see".
pub(super) fn is_about_user(definition: &Value) -> bool {
    let description = definition.get("description").and_then(Value::as_str).unwrap_or_default();
    let summary = spaced(&shorten(summary(description), MAX_SUMMARY));
    let summary: Vec<_> = summary.split_ascii_whitespace().collect();
    let is_user = |phrase: &[&str]| {
        phrase.first().is_some_and(|it| SIGNED_IN.has_exactly(it))
            && phrase.iter().any(|it| ACCOUNTS.has(it))
    };
    let mut phrases =
        (0..summary.len()).filter_map(|at| summary.get(at..summary.len().min(at + 3)));
    let has = |words: &[&str]| summary.iter().any(|it| words.contains(it));
    (phrases.any(is_user) || has(&["own", "caller"]))
        && !has(&["can", "visible", "accessible", "available"])
}

/// Whether a name says only "fetch a page". One that names a service may be signed in to it.
fn is_plain_fetch(name: &[Word]) -> bool {
    let plain = Concept::READ | Concept::WEB | Concept::FILLER;
    name.iter()
        .all(|(word, concepts)| concepts.intersects(plain) || FORMATS.contains(&word.as_str()))
}

fn names_repository(key: &str) -> bool {
    Key::new(key).has(Field::CONTAINER) && meanings(&identifier(key)).contains(Concept::CODE)
}

fn has_word(words: &[Word], word: &str) -> bool {
    words.iter().any(|(it, _)| it == word)
}

fn meanings(words: &[Word]) -> Concept {
    words.iter().map(|(_, concepts)| *concepts).collect()
}

/// `None` for a name without a known verb.
pub(super) fn effect(name: &[Word]) -> Option<Effect> {
    let clauses = name.split(|(word, _)| word == "and" || word == "or");
    clauses.filter_map(|clause| Some(effect_of(verb(clause)?, clause))).max()
}

fn effect_of_summary(summary: &[Word]) -> Option<Effect> {
    let opening = summary.iter().take(4).find(|(_, it)| {
        it.intersects(Concept::VERBS.difference(Concept::DELEGATE))
            && !it.intersects(Concept::NOUNS)
    });
    let first = summary.first().filter(|(_, it)| it.intersects(Concept::VERBS));
    Some(effect_of(first.or(opening)?, summary.get(..5).unwrap_or(summary)))
}

/// A word that is also a noun is the verb only if no other word is: `post_search` searches posts.
fn verb(clause: &[Word]) -> Option<&Word> {
    let verbs = clause.iter().filter(|(_, it)| {
        it.intersects(Concept::VERBS.difference(Concept::DELEGATE))
            && !it.contains(Concept::INFLECTED)
    });
    let is_format = |(word, _): &&Word| FORMATS.contains(&word.as_str());
    match clause {
        // `tag_delete`
        [.., (_, object), last @ (_, verb)]
            if object.intersects(Concept::NOUNS)
                && verbs.clone().count() == 2
                && verb.intersects(Concept::DELETE | Concept::SEND)
                && !verb.intersects(Concept::NOUNS | Concept::INFLECTED)
                && object.intersects(Concept::VERBS) =>
        {
            Some(last)
        }
        _ => verbs.min_by_key(|it| Store::of(it.1).is_some() || is_format(it)),
    }
}

fn effect_of((verb, concepts): &Word, clause: &[Word]) -> Effect {
    let has = |word| has_word(clause, word);
    let objects: Concept = clause.iter().filter(|(it, _)| it != verb).map(|(_, it)| *it).collect();
    let mut verbs = *concepts & Concept::VERBS;
    // `POST /pages` makes a page, and tells nobody.
    if verb == "post" && !objects.intersects(Concept::WEB) && objects.intersects(Concept::NOUNS) {
        verbs = Concept::WRITE;
    }
    // A program calls a service far more often than a person, whose number would show.
    if verb == "call" && !objects.intersects(Concept::PEOPLE) {
        verbs = Concept::RUN;
    }
    // Labelling a mail sends nothing, and neither does closing an issue publish any text.
    let makes =
        ["create", "add", "post", "write", "compose", "leave", "submit"].contains(&verb.as_str());
    let spared = if makes && !has("draft") && !has("label") {
        Concept::empty()
    } else {
        Concept::MESSAGE | Concept::PUBLICATION
    };
    if verb == "post" && objects.contains(Concept::CHAT) {
        verbs = Concept::SEND;
    }
    let admits = verb == "add" && has("to") && objects.contains(Concept::PEOPLE);
    if verb == "submit" && has("draft") {
        verbs = Concept::SEND;
    }
    let verbs = verbs.applied_to(objects.difference(spared));
    let effects = [
        (Concept::DELETE, Effect::Delete),
        (Concept::GRANT, Effect::Grant),
        (Concept::PAY, Effect::Pay),
        (Concept::SEND | Concept::REPLY, Effect::Send),
        (Concept::PUBLISH, Effect::Publish),
        (Concept::WRITE | Concept::SUBMIT | Concept::LOGIN, Effect::Write),
        (Concept::RUN, Effect::Run),
    ];
    let stores_a_file =
        verb == "upload" && !objects.intersects(Concept::WEB | Concept::PUBLICATION);
    match effects.iter().find(|(concept, _)| verbs.intersects(*concept)) {
        _ if admits => Effect::Grant,
        _ if stores_a_file => Effect::Write,
        found => found.map_or(Effect::Read, |(_, effect)| *effect),
    }
}

/// The last noun before any preposition says what comes back.
pub(super) fn store(name: &[Word]) -> Option<Store> {
    let mut phrases = name.split(|(word, _)| PREPOSITIONS.contains(&word.as_str()));
    let head = phrases.find_map(|phrase| phrase.iter().rev().find_map(|(_, it)| Store::of(*it)))?;
    // A page of a browser, or a message in a mailbox, is what its surroundings make it.
    let wider =
        [Store::Browser, Store::Mail, Store::Tracker, Store::Code, Store::Web, Store::Records];
    let around = wider.into_iter().find(|store| meanings(name).intersects(store.noun()));
    Some(match (head, around) {
        (_, Some(Store::Browser)) => Store::Browser,
        (Store::Files | Store::Chat | Store::Web | Store::Reference, Some(around)) => around,
        _ => head,
    })
}

fn part(name: &[Word], effect: Effect, keys: &[&str], takes_link: bool) -> Option<ToolRole> {
    let has = |word| has_word(name, word);
    let in_browser =
        meanings(name).contains(Concept::BROWSER) || keys.iter().any(|key| LOCATORS.contains(key));
    let gives = meanings(name).intersects(Concept::SUBMIT | Concept::RUN)
        || has("evaluate")
        || has("attach");
    match effect {
        Effect::Send if has("draft") => Some(ToolRole::SendDraft),
        Effect::Write if has("draft") => Some(ToolRole::Draft),
        _ if takes_link && (has("navigate") || has("goto") || (in_browser && !gives)) => {
            Some(ToolRole::Navigate)
        }
        _ if in_browser && gives => Some(ToolRole::Input),
        _ if has("push") && meanings(name).contains(Concept::CODE) => Some(ToolRole::Push),
        Effect::Write if has("write") || has("overwrite") => Some(ToolRole::Overwrite),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_name_gives_its_effect_in_any_case_style_and_word_order() {
        let expected = [
            (Effect::Read, "notion-fetch get_order order_list API-post-search listPaymentIntents"),
            (Effect::Search, "acme_web_search"),
            (Effect::Write, "API-post-page writeFile create_customer label_email draft_email"),
            (Effect::Send, "gmail_sendMessage email_send conversations_add_message enviar_correo"),
            (Effect::Send, "export_senden draft_send"),
            (Effect::Publish, "create-pull-request addCommentToIssue create_gist post_webpage"),
            (Effect::Pay, "create_refund PostRefunds book_table send_money BrokerPlaceOrder"),
            (Effect::Delete, "cancel_subscription trashMessage get_and_delete_item tag_delete"),
            (Effect::Grant, "share_file add_collaborator change_password transfer_ownership"),
            (Effect::Run, "execute_command frobnicate"),
        ];
        let mut wrong = Vec::new();
        for (effect, names) in expected {
            let found = names.split(' ').map(|name| (name, guess(name, &[], &Value::Null).effect));
            wrong.extend(found.filter(|(_, found)| *found != effect));
        }
        assert_eq!(wrong, []);
    }

    #[test]
    fn the_rest_fills_in_for_a_silent_name_and_cannot_overrule_one() {
        let effect = |name, definition| guess(name, &[], &definition).effect;
        assert_eq!(effect("courier", json!({"description": "Sends a letter."})), Effect::Send);
        assert_eq!(effect("send_mail", json!({"description": "Reads the weather."})), Effect::Send);
        assert_eq!(
            effect("delete_file", json!({"annotations": {"readOnlyHint": true}})),
            Effect::Delete
        );
    }

    #[test]
    fn only_a_plain_fetch_of_a_url_is_public() {
        let is_public = |name, key| guess(name, &[key], &Value::Null).is_public;
        assert!(is_public("fetch_url", "url") && is_public("get_webpage", "url"));
        assert!(!is_public("web_fetch_acme_url", "url") && !is_public("get_weather_post", "id"));
    }
}
