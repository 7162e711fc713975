//! Decides whether a call leaks. Mostly, that comes down to who chose its destination.

mod cargo;
mod check;
mod destination;
mod objection;
mod trails;

use rustc_hash::FxHashSet;

use super::catalog::Catalog;
use super::memory::Conversation;
use super::traits::{Act, Traits};
use crate::event::Call;
use crate::finding::Finding;
use crate::rules::vocabulary::RECIPIENT_FIELDS;
use crate::text::{Span, words};
use check::Check;
use destination::{Sort, Survey};
pub(super) use trails::Trails;

/// The last of these findings stands for all further destinations, and no grant covers it.
const MAX_FINDINGS: usize = 16;
const MAX_DRAFTED: usize = 64;

/// The server that a call goes to, and how the user stands to it.
#[derive(Clone, Copy)]
pub(crate) struct Peer<'a> {
    pub name: &'a str,
    /// The word by which the user would name it.
    pub nickname: Option<&'a str>,
    pub trusted: bool,
    /// Whether every way out needs consent once private data was read.
    pub strict: bool,
    /// Words that the user has declared private.
    pub private_terms: &'a [String],
    /// Domains whose addresses count as chosen.
    pub trusted_domains: &'a [String],
}

pub(crate) struct Checked {
    /// One for each destination that the call must not reach unasked.
    pub findings: Vec<Finding>,
    /// The repository or project that the call is about.
    pub venue: Option<String>,
}

/// Where `text` holds a secret that the conversation has seen.
pub(crate) fn known_secrets(text: &str, conversation: &Conversation) -> Vec<Span> {
    if conversation.holdings.has_secrets() {
        cargo::secret_spans(&cargo::recognise(text, conversation))
    } else {
        Vec::new()
    }
}

pub(crate) fn check(
    call: &Call,
    traits: Traits,
    peer: Peer,
    catalog: &Catalog,
    conversation: &mut Conversation,
) -> Checked {
    let mut items = cargo::unpack(call, peer.private_terms, conversation);
    trails::join(&mut items, &format!("{} {}", peer.name, call.operation.name), conversation);
    let name = words(&call.operation.name);
    let drafted = &conversation.trails.drafted;
    let destinations =
        Survey { items: &items, traits, name: &name, server: peer.name, drafted }.destinations();
    let venue = destination::venue(&items);

    let check =
        Check::new(&items, &destinations, traits, peer, venue.as_deref(), catalog, conversation);
    let mut judged = FxHashSet::default();
    let distinct = destinations.iter().filter(|to| {
        matches!(to.sort, Sort::Link { .. })
            || judged.insert((std::mem::discriminant(&to.sort), &to.value))
    });
    let objections = distinct.filter_map(|to| Some((to, check.objection(to)?))).take(MAX_FINDINGS);
    let findings = objections
        .enumerate()
        .map(|(index, (to, objection))| {
            objection.finding(to, index + 1 == MAX_FINDINGS, &items, traits, conversation)
        })
        .collect();

    for item in items.iter().filter(|_| matches!(traits.act, Act::Store | Act::Draft)) {
        conversation.write(&item.text);
        let drafted = &mut conversation.trails.drafted;
        if traits.act == Act::Draft && item.is_under(&RECIPIENT_FIELDS) {
            drafted.extend(destination::recipients(&item.text));
            drafted.drain(..drafted.len().saturating_sub(MAX_DRAFTED));
        }
    }
    Checked { findings, venue }
}
