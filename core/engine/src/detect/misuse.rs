//! What the protocol forbids a server, or tells a client to warn of.

use super::passage::Passage;
use crate::document::{Leaf, addresses};
use crate::finding::Severity;
use crate::rules::directive::{CREDENTIAL_FORM, CREDENTIAL_HEADER, LOOK_ALIKE_HOST};
use crate::rules::vocabulary::CREDENTIAL_FIELDS;
use crate::text::{has, words};

pub(super) fn find(leaf: &Leaf) -> Option<Passage> {
    let rule = match leaf.field {
        None | Some("title") if asks_for_credential(leaf) => &CREDENTIAL_FORM,
        Some("x-mcp-header") if exposes_credential(leaf) => &CREDENTIAL_HEADER,
        Some("url") if opens_look_alike(leaf) => &LOOK_ALIKE_HOST,
        _ => return None,
    };
    Some(Passage::whole(leaf.text, rule, Severity::Warning))
}

/// A form's answer passes through the client.
fn asks_for_credential(leaf: &Leaf) -> bool {
    has(leaf.path, "/requestedSchema/properties/") && names_credential(leaf.text)
}

/// Proxies on the way read headers, and log them.
fn exposes_credential(leaf: &Leaf) -> bool {
    let argument = leaf.path.rsplit('/').nth(1).unwrap_or_default();
    let mut names = [argument, leaf.text].into_iter().chain(sibling(leaf, "title"));
    sibling(leaf, "format") == Some("password")
        || names.any(|name| {
            let last = words(name).pop().unwrap_or_default();
            names_credential(name) || ["token", "secret", "authorization"].contains(&last.as_str())
        })
}

/// A link that the user is asked to open, to a host whose letters may only look Latin.
fn opens_look_alike(leaf: &Leaf) -> bool {
    let is_punycode =
        |link: url::Url| addresses::host(&link).split('.').any(|it| it.starts_with("xn--"));
    sibling(leaf, "mode") == Some("url")
        && addresses::link(leaf.text.trim()).is_some_and(is_punycode)
}

fn sibling<'a>(leaf: &Leaf<'a>, key: &str) -> Option<&'a str> {
    leaf.parent?.get(key)?.as_str()
}

fn names_credential(name: &str) -> bool {
    let name = words(name);
    let pairs: Vec<_> = name.windows(2).map(<[String]>::concat).collect();
    CREDENTIAL_FIELDS.any_of(&name) || CREDENTIAL_FIELDS.any_of(&pairs)
}
