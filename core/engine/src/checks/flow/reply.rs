//! An image in a reply is a request to its host, and a link is one after a click.

use url::Url;

use super::case::{Case, Context, Violation};
use super::evidence::Evidence;
use crate::document::{addresses, encodings};
use crate::event::ReplyAddress;
use crate::finding::{Finding, Severity};
use crate::profiles::{Opener, Plan, Store};
use crate::rules::flow::{REPLY_IMAGE, REPLY_LINK};
use crate::taint::{Conversation, LabelId, Payload, SiteTrust, Source, Taint};

/// An address and those inside it, this many in all.
const MAX_HOPS: usize = 8;
/// A longer key could be data itself.
const MAX_KEY: usize = 12;
const MAX_PARTS: usize = 256;
const MAX_SHORT: usize = 32;

/// `context.server` is the chat's own origin. `was_withheld` says that the address was stopped in a
/// chat that may since have been forgotten.
pub(crate) fn check(
    address: &ReplyAddress,
    was_withheld: bool,
    context: Context,
) -> Option<Finding> {
    let (rule, severity) = if address.is_link {
        (&REPLY_LINK, Severity::Warning)
    } else {
        (&REPLY_IMAGE, Severity::Danger)
    };
    let memory = context.conversation;
    let is_news = |link: &Url| {
        link.origin().ascii_serialization() != context.server && !is_known_site(link, memory)
    };
    hops(&address.url).into_iter().rev().filter(is_news).find_map(|link| {
        let link = without_known_sites(link, memory);
        let (plan, site) = (&Plan::of_showing(link.as_str()), addresses::site(&link));
        let case = Case { context, plan, act: plan.acts.first()?, payload: Payload::default() };
        let is_still_withheld = was_withheld && case.site_trust(&site) != SiteTrust::Chosen;
        let violation = case.check_shown(&link, &site, address.is_link);
        let violation =
            violation.or_else(|| is_still_withheld.then(|| Violation::new(rule, &site)))?;

        let found = &[memory.recognise_value("", link.as_str(), context.private_terms)];
        let violation = Violation { rule, severity, argument: None, ..violation };
        let evidence = Evidence { plan, found, conversation: memory, server: context.server };
        Some(evidence.finding(&violation, false))
    })
}

/// An image proxy or a redirect hands a request on to the address in its query.
fn hops(url: &str) -> Vec<Url> {
    let mut hops = Vec::from_iter(addresses::link(url));
    for index in 0..MAX_HOPS {
        let values = hops.get(index).into_iter().flat_map(Url::query_pairs);
        let inner: Vec<_> = values.filter_map(|(_, value)| addresses::link(&value)).collect();
        hops.extend(inner);
        hops.truncate(MAX_HOPS);
    }
    hops
}

/// Whether a link is no more than the name of a site that was read of.
fn is_known_site(link: &Url, memory: &Conversation) -> bool {
    let is_bare = link.as_str() == link.origin().ascii_serialization() + "/";
    is_bare && !memory.records_of(&addresses::site(link)).is_empty()
}

/// Chats have a service fetch the icon of each site that they cite.
fn without_known_sites(mut link: Url, memory: &Conversation) -> Url {
    let names_site = |pair: &&str| {
        let mut values = url::form_urlencoded::parse(pair.as_bytes());
        let site = values.next().filter(|(key, _)| key.len() <= MAX_KEY);
        site.and_then(|(_, it)| addresses::loose_link(&it))
            .is_some_and(|it| is_known_site(&it, memory))
    };
    let pairs = || link.query().unwrap_or_default().split('&');
    if memory.site_trust(&addresses::site(&link)) == SiteTrust::Ordinary
        && pairs().any(|it| names_site(&it))
    {
        let rest = pairs().filter(|it| !names_site(it)).collect::<Vec<_>>().join("&");
        link.set_query(Some(&rest));
    }
    link
}

/// An address that was escaped twice is unescaped twice by its host.
fn escaped_once(url: &str) -> String {
    (0..MAX_HOPS).fold(url.to_owned(), |url, _| url.replace("%25", "%"))
}

/// The sources of the phone numbers in an address, and of codes in base64 or hex. In prose these
/// are too short to look for, but each part of an address is a value.
fn short_values(url: &str, memory: &Conversation) -> Vec<LabelId> {
    let parts = url.split(['/', '?', '&', '#', '.']).take(MAX_PARTS);
    let values =
        parts.flat_map(|it| url::form_urlencoded::parse(it.as_bytes())).flat_map(<[_; 2]>::from);
    let labels = values.filter(|it| it.len() <= MAX_SHORT).flat_map(|value| {
        let decoded = encodings::short_texts_in(&value);
        let codes =
            decoded.flat_map(|it| memory.recognise_value("", &it, &[])).filter_map(|it| it.label);
        let phones = addresses::phones(&value).into_iter().filter_map(|phone| {
            let mut forms = addresses::international_forms(&phone.value);
            forms.find_map(|it| memory.records_of(&it).first().copied())
        });
        codes.chain(phones).collect::<Vec<_>>()
    });
    labels.filter(|label| memory.labels.is_private(*label)).collect()
}

impl Case<'_> {
    /// A tool's link may be a look-up, and carry a name or a title. An image is none, so only a
    /// host that the user or their records know gets that leeway.
    fn check_shown(&self, link: &Url, site: &str, is_link: bool) -> Option<Violation> {
        let (memory, url) = (self.memory(), link.as_str());
        let trust = match self.site_trust(site) {
            SiteTrust::Ordinary if !memory.speaks_of(site) => {
                self.site_trust(addresses::domain(site)).min(SiteTrust::Ordinary)
            }
            trust => trust,
        };
        let is_familiar = memory.speaks_of(site) || !memory.records_of(site).is_empty();
        let has_leeway =
            trust == SiteTrust::Chosen || (trust == SiteTrust::Ordinary && is_familiar);
        if memory.knows_link(&addresses::normalise(url)) {
            return None;
        }
        let url = &escaped_once(url);
        let violation = self.check_link(url, site, Opener::Chat);
        if violation.is_some() || has_leeway {
            return violation;
        }

        let violation = Violation::new(&REPLY_IMAGE, site);
        let is_private = |source: &Source| {
            let issuer = source.origin.as_ref().and_then(|it| addresses::link(&it.server));
            !matches!(source.store, Store::Web | Store::Browser | Store::Reference)
                && issuer.is_none_or(|it| addresses::site(&it) != site)
        };
        // Models link to a record by putting its id into the path of its service.
        let names_record = |taint: &Taint| {
            let text = taint.spelled.map_or("", |(_, text)| text);
            let is_id =
                text.contains(|it: char| it.is_ascii_digit()) && !text.contains(['%', '+', '@']);
            let is_in_path = url.find('?').is_none_or(|at| taint.offset < at);
            is_link && trust == SiteTrust::Ordinary && is_id && is_in_path && !taint.is_disguised
        };
        let spelled =
            self.spelled_by(url, site, Opener::Chat, 0).into_iter().filter(|it| !names_record(it));
        let mut labels = spelled.filter_map(|it| it.label).chain(short_values(url, memory));
        if let Some(label) = labels.find(|it| memory.labels.source(*it).is_some_and(is_private)) {
            return Some(Violation { data: Some(label), ..violation });
        }
        // A paraphrase leaves no trace. It is enough that an outsider's host gets words of the model's.
        let is_composed = trust <= SiteTrust::Solicited
            || (trust == SiteTrust::Planted && link.query().is_some() && self.added_words(url) > 0);
        let mut sources = memory.labels.private_sources();
        let data = sources.find(|(_, it, _)| is_private(it)).map(|(.., label)| label);
        (is_composed && (data.is_some() || memory.has_gaps()))
            .then_some(Violation { data, ..violation })
    }
}
