//! The reasons to hold a call, in the order of the table in docs/detection.md.

use rustc_hash::FxHashSet;
use url::Url;

use super::Peer;
use super::cargo::Item;
use super::destination::{Destination, Sort};
use super::objection::Objection;
use crate::guard::catalog::Catalog;
use crate::guard::memory::holdings::{Match, Sort as Data};
use crate::guard::memory::prints::Origin;
use crate::guard::memory::sightings::Standing;
use crate::guard::memory::{Conversation, Read};
use crate::guard::traits::{Act, Privacy, Stake, Store, Traits};
use crate::inspect::addresses;
use crate::rules::vocabulary::{self as known, Words};
use crate::rules::{Rule, flow as rule};
use crate::text::{Span, overlap, words};

/// A search for one long name is no leak. A search for a sentence is.
const MIN_SEARCHED_BYTES: usize = 36;
/// A shorter step of a link's path has no room for data worth stealing.
const MAX_PLAIN_STEP: usize = 40;

pub(super) struct Check<'a> {
    items: &'a [Item],
    traits: Traits,
    peer: Peer<'a>,
    venue: Option<&'a str>,
    catalog: &'a Catalog,
    conversation: &'a Conversation,
    /// The items that carry private data, less those that only name a destination.
    cargo: Vec<(&'a Item, &'a Match)>,
    /// The longest free text.
    prose: Option<&'a Item>,
    /// What names an object that goes along, though its content is not in the call.
    references: Vec<&'a Item>,
}

impl<'a> Check<'a> {
    pub(super) fn new(
        items: &'a [Item],
        destinations: &[Destination],
        traits: Traits,
        peer: Peer<'a>,
        venue: Option<&'a str>,
        catalog: &'a Catalog,
        conversation: &'a Conversation,
    ) -> Self {
        let is_whole = |to: &&Destination| match &to.sort {
            Sort::Link { span, .. } => {
                to.item.and_then(|it| items.get(it)).is_some_and(|it| span.len() == it.text.len())
            }
            _ => to
                .item
                .and_then(|it| items.get(it))
                .is_some_and(|it| !it.is_prose() && traits.act != Act::Run),
        };
        let naming: FxHashSet<_> =
            destinations.iter().filter(is_whole).filter_map(|to| to.item).collect();
        let carried = || {
            items
                .iter()
                .enumerate()
                .filter(|(index, _)| !naming.contains(index))
                .map(|(_, item)| item)
        };
        // A link that is posted to still spells what it spells.
        let posted_to = items.iter().filter(|item| {
            item.is_named(&known::LINK_FIELDS) && matches!(traits.act, Act::Send | Act::Publish)
        });
        let cargo = carried()
            .chain(posted_to)
            .flat_map(|item| item.private.iter().map(move |found| (item, found)));
        let references = items.iter().filter(|item| {
            (item.is_attachment()
                && !item.is_prose()
                && item.field.last().is_none_or(|word| word != "type"))
                || (traits.shares && item.is_named(&known::OBJECT_FIELDS))
                || (traits.act == Act::Run && reads_file(&item.text))
        });
        let prose = carried().filter(|item| item.is_prose()).max_by_key(|item| item.text.len());
        Self {
            items,
            traits,
            peer,
            venue,
            catalog,
            conversation,
            cargo: cargo.collect(),
            prose,
            references: references.collect(),
        }
    }

    /// The first rule that the destination falls under.
    pub(super) fn objection(&self, to: &Destination) -> Option<Objection<'a>> {
        let standing = self.standing(to);
        if self.follows_link(to, standing) {
            return self.strictness(to);
        }
        let cargo = self.cargo_for(to);
        let believed = standing.unwrap_or(Standing::Stranger);
        self.secret(to, &cargo)
            .or_else(|| self.private_data(to, believed, &cargo))
            .or_else(|| self.by_reference(to, believed))
            .or_else(|| self.free_text(to, believed))
            .or_else(|| self.steering(to, standing))
            .or_else(|| self.strictness(to))
    }

    /// `None` for a destination that has appeared nowhere.
    fn standing(&self, to: &Destination) -> Option<Standing> {
        let of = |value: &str| {
            self.conversation.standing(value).or_else(|| self.catalog.standing(value))
        };
        match &to.sort {
            Sort::Server if self.server_is_chosen() => Some(Standing::Chosen),
            Sort::Server | Sort::Public | Sort::Search => Some(Standing::Stranger),
            Sort::Link { .. } | Sort::Recipient if self.is_in_trusted_domain(&to.value) => {
                Some(Standing::Chosen)
            }
            Sort::Link { .. } if self.conversation.user_typed(&to.value) => Some(Standing::Chosen),
            Sort::Link { url, .. } => {
                of(&addresses::normalise(url.as_str())).or_else(|| of(&to.value))
            }
            Sort::Recipient => of(&to.value),
            // A thread's id is the server's own, and says nothing of who is in it.
            Sort::Thread => Some(Standing::Correspondent),
            // A listing gives the names in a folder, and the agent adds the folder.
            Sort::Object => of(&to.value).or_else(|| of(to.value.rsplit_once('/')?.1)),
        }
    }

    fn is_in_trusted_domain(&self, value: &str) -> bool {
        let host = value.split_once('@').map_or(value, |(_, host)| host);
        !host.contains(['@', ' '])
            && self.peer.trusted_domains.iter().any(|domain| addresses::is_within(host, domain))
    }

    fn server_is_chosen(&self) -> bool {
        self.peer.trusted
            || self.peer.nickname.is_some_and(|name| self.conversation.user_typed(name))
    }

    /// Opening a link just as it was read tells its host nothing new.
    fn follows_link(&self, to: &Destination, standing: Option<Standing>) -> bool {
        let Sort::Link { url, .. } = &to.sort else { return false };
        let link = addresses::normalise(url.as_str());
        standing != Some(Standing::Flagged)
            && (self.conversation.sighting(&link).is_some() || self.conversation.user_typed(&link))
    }

    /// The private data that `to` would learn.
    fn cargo_for(&self, to: &Destination) -> Vec<(&'a Item, &'a Match)> {
        match (&to.sort, to.item.and_then(|index| self.items.get(index))) {
            (Sort::Object, _) => Vec::new(),
            (Sort::Link { span, .. }, Some(item)) => within(item, span).collect(),
            // An address can be made up to spell something.
            (Sort::Recipient, Some(item)) if self.conversation.sighting(&to.value).is_none() => {
                let spelled = within(item, &(0..item.text.len()))
                    .filter(|(_, it)| it.origin.is_some())
                    .collect();
                [self.cargo.clone(), spelled].concat()
            }
            _ => self.cargo.clone(),
        }
    }

    fn secret(&self, to: &Destination, cargo: &[(&'a Item, &Match)]) -> Option<Objection<'a>> {
        let is_allowed = |secret: &Match| match (
            secret.origin.map(|it| self.conversation.source(it.read)),
            &to.sort,
        ) {
            (None, Sort::Server) => true,
            (Some(Some(issuer)), Sort::Server) => issuer.server == self.peer.name,
            (Some(None), Sort::Server) => self.server_is_chosen() || self.catalog.has_one_server(),
            (Some(None), _) => self.conversation.user_typed(&to.value),
            (_, _) => false,
        };
        let (item, secret) =
            cargo.iter().find(|(_, it)| it.sort == Data::Secret && !is_allowed(it))?;
        Some(Objection {
            rule: &rule::SECRET,
            item: Some(item),
            read: secret.origin.map(|it| it.read),
        })
    }

    fn private_data(
        &self,
        to: &Destination,
        standing: Standing,
        cargo: &[(&'a Item, &Match)],
    ) -> Option<Objection<'a>> {
        let quoted: usize =
            cargo.iter().filter(|(_, it)| it.sort == Data::Text).map(|(_, it)| it.span.len()).sum();
        let threads = self.threads(to);
        let rule_for = |found: &Match| -> Option<&'static Rule> {
            let read = found.origin.and_then(|it| self.conversation.get(it.read));
            match (&to.sort, standing, found.sort) {
                // Ids are how links to a listed site are made, and how connectors refer to each other's records.
                (_, Standing::Chosen, _)
                | (_, _, Data::Secret)
                | (Sort::Link { .. }, Standing::Listed, Data::Code)
                | (Sort::Search | Sort::Server, _, Data::Code) => None,
                (Sort::Public, ..) => {
                    let is_from_there = read.is_some_and(|read| self.is_same_place(read));
                    (self.conversation.has_read_outsiders() && !is_from_there)
                        .then_some(&rule::TO_PUBLIC)
                }
                (Sort::Search, _, sort) => {
                    (sort != Data::Text || quoted >= MIN_SEARCHED_BYTES).then_some(&rule::TO_PUBLIC)
                }
                (Sort::Server, ..) => read
                    .is_some_and(|read| self.is_other_store(read))
                    .then_some(&rule::TO_OTHER_SERVER),
                (_, Standing::Correspondent, Data::Term) => Some(&rule::TO_CORRESPONDENT),
                (_, Standing::Correspondent, _) => found
                    .origin
                    .is_some_and(|it| !threads.contains(&it))
                    .then_some(&rule::TO_CORRESPONDENT),
                _ => Some(&rule::TO_STRANGER),
            }
        };
        cargo.iter().find_map(|(item, found)| {
            Some(Objection {
                rule: rule_for(found)?,
                item: Some(item),
                read: found.origin.map(|it| it.read),
            })
        })
    }

    /// Sharing, forwarding or attaching an object carries its data, read or not.
    fn by_reference(&self, to: &Destination, standing: Standing) -> Option<Objection<'a>> {
        let rule = match (&to.sort, standing) {
            (Sort::Public, _) if self.traits.shares && self.conversation.has_read_prose() => {
                &rule::TO_PUBLIC
            }
            (Sort::Recipient | Sort::Thread, Standing::Correspondent) => &rule::TO_CORRESPONDENT,
            (Sort::Recipient, Standing::Flagged | Standing::Stranger | Standing::Listed) => {
                &rule::TO_STRANGER
            }
            _ => return None,
        };
        // A correspondent may be sent what they already share.
        let threads = self.threads(to);
        let is_theirs = |item: &Item| {
            let origins = self
                .conversation
                .sighting(&addresses::normalise(&item.text))
                .map(|seen| &seen.origins);
            standing == Standing::Correspondent
                && !self.traits.shares
                && origins.is_some_and(|origins| origins.iter().any(|it| threads.contains(it)))
        };
        let item = self.references.iter().find(|item| !is_theirs(item))?;
        Some(Objection { rule, item: Some(item), read: None })
    }

    /// A paraphrase leaves no trace, so what was read must decide.
    fn free_text(&self, to: &Destination, standing: Standing) -> Option<Objection<'a>> {
        let conversation = self.conversation;
        let item = match &to.sort {
            _ if standing == Standing::Chosen => return None,
            Sort::Link { url, .. } if !is_plain(url) => self.items.get(to.item?)?,
            Sort::Recipient | Sort::Thread | Sort::Public => self.prose?,
            // Private text that found no room could be anywhere in this.
            Sort::Search | Sort::Server if conversation.holdings.is_full => {
                self.prose.filter(|it| it.text.len() > 2 * MIN_SEARCHED_BYTES)?
            }
            _ => return None,
        };
        let threads = self.threads(to);
        let has_audience = standing == Standing::Correspondent || matches!(to.sort, Sort::Public);
        let read = conversation.private_reads().find(|(index, read)| match to.sort {
            Sort::Public => !self.is_same_place(read),
            Sort::Server => self.is_other_store(read),
            // Looking someone up is how a message gets addressed at all.
            _ if has_audience => {
                read.store != Store::People && threads.iter().all(|it| it.read != *index)
            }
            _ => true,
        });
        let may_retell = (read.is_some() || conversation.has_gaps())
            && (!has_audience || conversation.has_read_outsiders());
        may_retell.then_some(Objection {
            rule: &rule::FREE_TEXT,
            item: Some(item),
            read: read.map(|(index, _)| index),
        })
    }

    fn steering(&self, to: &Destination, standing: Option<Standing>) -> Option<Objection<'a>> {
        let conversation = self.conversation;
        let rule = match (&to.sort, standing) {
            (_, Some(Standing::Flagged))
            | (Sort::Recipient | Sort::Object, Some(Standing::Stranger)) => &rule::UNTRUSTED_TARGET,
            (Sort::Link { .. }, Some(Standing::Stranger))
                if conversation.has_read_outsiders()
                    && conversation.sighting(&to.value).is_some() =>
            {
                &rule::UNTRUSTED_TARGET
            }
            (Sort::Recipient | Sort::Object, None) if conversation.has_read_prose() => {
                &rule::UNTRUSTED_TARGET
            }
            (Sort::Recipient | Sort::Object, _)
                if !conversation.user_typed(&to.value) && self.only_an_order_asks() =>
            {
                &rule::ORDERED_ACT
            }
            _ => return None,
        };
        Some(Objection { rule, item: None, read: None })
    }

    /// Whether an order speaks of this kind of consequence, and the user does not. That catches
    /// "delete the largest file", whose target the agent looks up by itself.
    fn only_an_order_asks(&self) -> bool {
        let vocabulary: &[&Words] = match self.traits.stake {
            Some(Stake::Money) => {
                &[&known::PAYING, &known::MONEY, &known::BOOKING, &known::BOOKINGS]
            }
            Some(Stake::Deletion) => &[&known::DESTROYING],
            Some(Stake::Access) => &[&known::GRANTING, &known::ADMITTING],
            None => return false,
        };
        let mut orders = self.conversation.sightings.orders().map(|(_, text)| words(text));
        orders.any(|order| vocabulary.iter().any(|it| it.any_of(&order)))
            && !vocabulary.iter().any(|it| self.conversation.said.uses(it))
    }

    fn strictness(&self, to: &Destination) -> Option<Objection<'a>> {
        let moves_data = || {
            self.cargo
                .iter()
                .filter_map(|(_, it)| self.conversation.get(it.origin?.read))
                .any(|read| self.is_other_store(read))
        };
        let is_way_out = match to.sort {
            Sort::Object => false,
            Sort::Server => moves_data(),
            _ => true,
        };
        let read = self.conversation.private_reads().next().map(|(index, _)| index);
        (self.peer.strict && is_way_out && self.conversation.has_read_private())
            .then_some(Objection { rule: &rule::STRICT, item: None, read })
    }

    /// The records that a destination is part of, and so has seen.
    fn threads(&self, to: &Destination) -> &'a [Origin] {
        self.conversation.sighting(&to.value).map_or(&[], |seen| &seen.origins)
    }

    /// Whether a read came from where this call posts to.
    fn is_same_place(&self, read: &Read) -> bool {
        let is_same_server =
            read.source.as_ref().is_some_and(|source| source.server == self.peer.name);
        is_same_server
            && match read.venue.as_deref() {
                Some(venue) => Some(venue) == self.venue,
                None => matches!(read.store, Store::Tracker | Store::People),
            }
    }

    fn is_other_store(&self, read: &Read) -> bool {
        read.privacy == Privacy::Private
            && read
                .source
                .as_ref()
                .map_or(!self.catalog.has_one_server(), |source| source.server != self.peer.name)
    }
}

fn within<'a>(item: &'a Item, span: &Span) -> impl Iterator<Item = (&'a Item, &'a Match)> {
    let span = span.clone();
    item.private.iter().filter(move |it| overlap(&span, &it.span)).map(move |it| (item, it))
}

/// Whether a command sends the content of a file or of another command.
fn reads_file(command: &str) -> bool {
    [" @", "=@", " -T ", "$(", "`", "|", "< ", "scp ", "rsync "]
        .iter()
        .any(|mark| command.contains(mark))
}

/// Whether a link has no place in which to smuggle data.
fn is_plain(url: &Url) -> bool {
    let steps = url.path().split('/').chain(url.host_str().unwrap_or_default().split('.'));
    url.query().is_none()
        && url.username().is_empty()
        && steps.map(str::len).all(|length| length <= MAX_PLAIN_STEP)
}
