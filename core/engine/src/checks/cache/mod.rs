//! Catches one account's answer reaching another, and cache hints that would let it.

pub(crate) mod reuse;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::event::{Credential, Lookup, Provenance};
use crate::finding::{Evidence, Finding, Severity};
use crate::inspect::passage::excerpt;
use crate::rules::vocabulary::PERSONAL_PLACES;
use crate::rules::{Rule, cache as rule};
use crate::taint::HashKey;
use crate::text::words;
use crate::{Millis, digest, json};

const MAX_RECORDS: usize = 1000;
/// Two people can both have nothing, and be told so in the same few words.
const MIN_PERSONAL_BYTES: usize = 32;
const MAX_TTL: Millis = 24 * 60 * 60 * 1000;

/// An authorization context, in fingerprints. No token can be read from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Account {
    token: u64,
    person: Option<u64>,
    /// The site and how many sign-outs it had seen, which parts people whose tokens name nobody.
    sitting: (u64, u32),
}

/// Who asked whom for what.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Asked {
    server: u64,
    /// The method and its parameters, less the page.
    topic: u64,
    page: u64,
    account: Account,
    /// The resource's address, or else the method, with secrets masked.
    pub label: String,
    is_read: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Scope {
    Public,
    Private,
}

#[derive(Serialize, Deserialize)]
struct Record {
    asked: Asked,
    content: u64,
    scope: Option<Scope>,
    fresh_until: Millis,
    /// The answer holds the address of the person who asked.
    names_asker: bool,
}

/// Who got which answer. It spans a browser's tabs, and lives in its session storage.
#[derive(Serialize, Deserialize)]
pub(crate) struct Ledger {
    version: u32,
    key: HashKey,
    /// The newest first.
    records: VecDeque<Record>,
    sign_outs: Vec<(u64, u32)>,
    #[serde(skip)]
    changed: bool,
}

/// An answer to a lookup.
#[derive(Clone, Copy)]
pub(crate) struct Answer<'a> {
    pub result: &'a Value,
    pub provenance: Provenance,
    pub credential: &'a Credential,
    pub now: Millis,
}

impl Account {
    /// `None` where nothing tells.
    fn is_same_person(self, other: Self) -> Option<bool> {
        match (self.person, other.person) {
            (Some(this), Some(that)) => Some(this == that),
            _ if self.sitting.0 == other.sitting.0
                && self.sitting != other.sitting
                && (self.token != other.token || self.token == 0) =>
            {
                Some(false)
            }
            _ => (self.token == other.token).then_some(true),
        }
    }
}

impl Asked {
    fn is_same_request(&self, other: &Self) -> bool {
        (self.server, self.topic, self.page) == (other.server, other.topic, other.page)
    }

    fn lists_data(&self) -> bool {
        self.is_read || self.label == "resources/list"
    }

    /// Whether the address itself says "mine".
    fn is_personal(&self) -> bool {
        self.is_read && PERSONAL_PLACES.any_of(&words(&self.label))
    }
}

impl Ledger {
    pub(crate) const VERSION: u32 = 1;

    pub(crate) fn new(key: HashKey) -> Self {
        Self {
            version: Self::VERSION,
            key,
            records: VecDeque::new(),
            sign_outs: Vec::new(),
            changed: false,
        }
    }

    /// Whether anything has changed since this was last asked.
    pub(crate) fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.changed)
    }

    pub(crate) fn ask(
        &self,
        site: &str,
        server: &str,
        lookup: &Lookup,
        credential: &Credential,
    ) -> Asked {
        let site = self.key.print(site);
        let sign_outs =
            self.sign_outs.iter().find(|(known, _)| *known == site).map_or(0, |(_, count)| *count);
        let token = if credential.token.is_empty() { 0 } else { self.key.print(&credential.token) };
        let person = credential.person.as_ref().map(|it| self.key.print(it));
        let label = lookup.uri.unwrap_or(lookup.method);
        Asked {
            server: self.key.print(server),
            topic: self.key.print(label),
            page: self.key.print(lookup.cursor.unwrap_or("\0")),
            account: Account { token, person, sitting: (site, sign_outs) },
            label: excerpt(label),
            is_read: lookup.uri.is_some(),
        }
    }

    pub(crate) fn sign_out(&mut self, site: &str) {
        let site = self.key.print(site);
        match self.sign_outs.iter_mut().find(|(known, _)| *known == site) {
            Some((_, count)) => *count = count.saturating_add(1),
            None => self.sign_outs.push((site, 1)),
        }
        self.changed = true;
    }

    /// Notes that a server has announced a change to a resource or a list.
    pub(crate) fn outdate(&mut self, server: &str, topic: &str) {
        let changed = (self.key.print(server), self.key.print(topic));
        for record in
            self.records.iter_mut().filter(|it| (it.asked.server, it.asked.topic) == changed)
        {
            record.fresh_until = 0;
            self.changed = true;
        }
    }

    /// Judges an answer against the earlier ones, and records it.
    pub(crate) fn check(&mut self, asked: &Asked, answer: Answer) -> Option<Finding> {
        // A list of tools or prompts that has no hints can show no fault.
        if !asked.lists_data() && scope(answer.result).is_none() {
            return None;
        }
        let content = content(answer.result);
        let text = content.to_string();
        let record = Record {
            asked: asked.clone(),
            content: self.key.print(&digest::of(content)),
            scope: scope(answer.result),
            fresh_until: answer.now.saturating_add(ttl(answer.result)),
            names_asker: answer
                .credential
                .mailbox
                .as_ref()
                .is_some_and(|it| text.to_lowercase().contains(it)),
        };
        let fault = self
            .crossed(&record, answer)
            .or_else(|| Some((self.mislabelled(&record, answer.now)?, Severity::Warning)));
        // Another account's answer must not become this one's by being seen once.
        if fault.is_none_or(|(_, severity)| severity < Severity::Danger) {
            self.records.retain(|it| {
                !(it.asked.is_same_request(asked) && it.asked.account == asked.account)
            });
            self.records.push_front(record);
            self.records.truncate(MAX_RECORDS);
            self.changed = true;
        }
        let evidence =
            Evidence::Cache { resource: asked.label.clone(), provenance: answer.provenance };
        fault.map(|(rule, severity)| {
            rule.finding(severity, "/result", asked.label.clone(), Some(evidence))
        })
    }

    fn crossed(&self, new: &Record, answer: Answer) -> Option<(&'static Rule, Severity)> {
        let asked = &new.asked;
        let twins = || {
            self.records
                .iter()
                .filter(|old| old.asked.is_same_request(asked) && old.content == new.content)
        };
        let person = |old: &Record| old.asked.account.is_same_person(asked.account);
        if twins().any(|old| person(old) == Some(true))
            || substance(answer.result) < MIN_PERSONAL_BYTES
            || new.names_asker
        {
            return None;
        }
        // A private answer that a cache hands to an account on its first request was stored for another.
        let was_stored = asked.lists_data()
            && new.scope == Some(Scope::Private)
            && answer.provenance == Provenance::Cache;
        let personal: Vec<_> =
            twins().filter(|old| asked.is_personal() || old.names_asker || was_stored).collect();
        if personal.iter().any(|old| person(old) == Some(false)) {
            return Some((diagnosis(answer.provenance), Severity::Danger));
        }
        personal.first().map(|_| (&rule::MAYBE_CROSSED, Severity::Warning))
    }

    fn mislabelled(&self, new: &Record, now: Millis) -> Option<&'static Rule> {
        let asked = &new.asked;
        let is_public = new.scope == Some(Scope::Public);
        let differs = |old: &Record| {
            old.asked.is_same_request(asked)
                && old.content != new.content
                && old.scope == Some(Scope::Public)
                && now < old.fresh_until
                && old.asked.account.is_same_person(asked.account) == Some(false)
        };
        let is_first_page = asked.page == self.key.print("\0");
        let mut pages = self.records.iter().filter(|old| {
            (old.asked.server, old.asked.topic, old.asked.account)
                == (asked.server, asked.topic, asked.account)
        });
        if is_public && (asked.is_personal() || new.names_asker) {
            Some(&rule::PERSONAL_MARKED_PUBLIC)
        } else if self.records.iter().any(differs) {
            Some(&rule::PUBLIC_DIFFERS)
        } else {
            let previous = pages.next().filter(|_| !is_first_page)?;
            (previous.scope? != new.scope?).then_some(&rule::MIXED_PAGES)
        }
    }
}

/// Which fault it is, when one account has got another's answer.
pub(crate) fn diagnosis(provenance: Provenance) -> &'static Rule {
    match provenance {
        Provenance::Cache | Provenance::Memory => &rule::SHARED_CACHE,
        Provenance::Origin => &rule::LOST_AUTHORIZATION,
        Provenance::Unknown => &rule::CROSSED,
    }
}

/// A result without what may differ between two copies of it.
pub(crate) fn content(result: &Value) -> Value {
    let fields = result.as_object().into_iter().flatten();
    let kept = fields.filter(|(key, _)| {
        !["ttlMs", "cacheScope", "_meta", "resultType", "nextCursor"].contains(&key.as_str())
    });
    kept.map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// The bytes of a result that say something, which a resource's own address and type do not.
pub(crate) fn substance(result: &Value) -> usize {
    let Some(contents) = result.get("contents").and_then(Value::as_array) else {
        return json::text_size(&content(result));
    };
    contents.iter().filter_map(|it| it.get("text").or(it.get("blob"))).map(json::text_size).sum()
}

pub(crate) fn is_public(result: &Value) -> bool {
    scope(result) == Some(Scope::Public)
}

fn scope(result: &Value) -> Option<Scope> {
    match result.get("cacheScope")?.as_str()? {
        "public" => Some(Scope::Public),
        _ => Some(Scope::Private),
    }
}

fn ttl(result: &Value) -> Millis {
    result.get("ttlMs").and_then(Value::as_u64).unwrap_or(0).min(MAX_TTL)
}
