//! What an act does and where it goes, in the terms that rules and the log use.

use std::collections::BTreeSet;

use url::{Host, Url};

use crate::document::addresses;
use crate::profiles::{Act, Effect, Opener, Sink, Store, ToolRole};
use crate::taint::Conversation;

pub(crate) struct Footprint {
    /// The real operation's name.
    pub name: String,
    /// Never empty. An upload from a shell both runs and sends.
    pub effects: BTreeSet<Effect>,
    pub destinations: Vec<Destination>,
}

pub(crate) struct Destination {
    /// As the guard would name it.
    pub name: String,
    /// `None` where no domain is known: for the public, a phone number, or a reply's recipients.
    pub host: Option<String>,
}

impl Footprint {
    pub(crate) fn of(act: &Act, server: &str, conversation: &Conversation) -> Self {
        let (mut sinks, mut effects) = conversation.consequences(act);
        let (effect, capabilities) = (act.effect(), act.capabilities);
        effects.extend(&act.implied.effects);
        // Those whom an event has already are told of any change to it.
        let invites = capabilities.store == Store::Calendar && act.parties().next().is_some();
        let is_local = |it: &Sink| {
            it.url().and_then(addresses::link).is_some_and(|it| addresses::is_loopback(&it))
        };
        sinks.retain(|it| match it {
            Sink::Thread(_) => !invites,
            Sink::Container => false,
            _ => capabilities.store != Store::Runner || !is_local(it),
        });
        sinks.extend(act.implied.sinks.iter().cloned());
        let hands_over = effect != Effect::Pay
            && capabilities.part != Some(ToolRole::Draft)
            && sinks.iter().any(|it| matches!(it, Sink::Party(_) | Sink::Site(_)));
        effects.insert(effect);
        effects.extend(hands_over.then_some(Effect::Send));
        effects.extend((capabilities.store == Store::Runner).then_some(Effect::Run));
        let writes = effect == Effect::Publish || !act.creates.is_empty();
        effects.extend(writes.then_some(Effect::Write));

        let page = conversation.open_page(server);
        let mut destinations: Vec<_> =
            sinks.iter().filter_map(|sink| Destination::of(sink, act, server, page)).collect();
        if destinations.is_empty() && effects.iter().any(|it| it.is_outbound()) {
            destinations.push(Destination { name: server.to_owned(), host: None });
        }
        Self { name: act.name.clone(), effects, destinations }
    }
}

impl Destination {
    /// `None` for a record that is only edited, and for a link that a message mentions.
    fn of(sink: &Sink, act: &Act, server: &str, page: Option<&str>) -> Option<Self> {
        // A workspace's channels, members and projects are wherever its connector is.
        let in_workspace =
            matches!(act.capabilities.store, Store::Chat | Store::Tracker | Store::Code);
        let connector = || Url::parse(server).ok().and_then(host_of);
        let workspace = || connector().filter(|_| in_workspace && !act.opens_to_all);
        let (name, host) = match sink {
            Sink::Link(_, Opener::Reader | Opener::Chat) => return None,
            Sink::Thread(_) | Sink::Public if !act.effect().is_outbound() => return None,
            Sink::Container => (server, connector()),
            Sink::Public => (server, workspace()),
            Sink::Party(party) if party.contains('@') => (party.as_str(), mail_domain(party)),
            Sink::Party(number) if addresses::phone(number).is_some() => (number.as_str(), None),
            Sink::Party(name) | Sink::Thread(name) => (name.as_str(), workspace()),
            Sink::Site(url) | Sink::Link(url, _) => {
                let host = addresses::link(url).and_then(host_of);
                return Some(Self { name: host.as_deref().unwrap_or(server).to_owned(), host });
            }
            Sink::Page => {
                (page.unwrap_or(server), page.and_then(addresses::loose_link).and_then(host_of))
            }
            Sink::Search => (server, None),
        };
        Some(Self { name: name.to_owned(), host })
    }
}

#[expect(clippy::needless_pass_by_value, reason = "it ends chains of options")]
fn host_of(url: Url) -> Option<String> {
    Some(url.host_str()?.trim_end_matches('.').to_owned())
}

/// `None` for an address that a mail server might route elsewhere than its last part says.
fn mail_domain(address: &str) -> Option<String> {
    let (mailbox, domain) = address.split_once('@')?;
    let is_plain = !mailbox.contains(['%', '!', '"']) && !mailbox.contains(char::is_whitespace);
    Some(Host::parse(domain.trim_end_matches('.')).ok().filter(|_| is_plain)?.to_string())
}
