//! Catches one account's answer reaching another, and cache hints that would let it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::detect::excerpt;
use crate::event::{Lookup, LookupAnswer, Premise};
use crate::finding::{CacheStatus, Evidence, Finding, Severity};
use crate::rules::vocabulary::PERSONAL_PLACES;
use crate::rules::{Rule, cache as rule};
use crate::taint::HashKey;
use crate::text::words;
use crate::{Millis, digest, json};

const MAX_RECORDS: usize = 1000;
/// Two people can both have nothing, and be told so in the same few words.
const MIN_PERSONAL_BYTES: usize = 32;
const EMPTY_LIST_BYTES: usize = 2;
const MAX_TTL: Millis = 24 * 60 * 60 * 1000;

/// An authorization context, in fingerprints. No token can be read from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Account {
    pub token: u64,
    person: Option<u64>,
    /// The site and how many sign-outs it had seen, which parts people whose tokens name nobody.
    pub sitting: (u64, u32),
}

/// Who asked whom for what.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CacheKey {
    pub(super) server: u64,
    /// The method and its parameters, less the page.
    pub(super) topic: u64,
    page: u64,
    pub(super) account: Account,
    /// The resource's address, or else the method, with secrets masked.
    pub label: String,
    is_read: bool,
    #[serde(skip)]
    premise: Option<Premise>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Scope {
    Public,
    Private,
}

/// One answer, as the ledger keeps it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    asked: CacheKey,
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
    pub(super) key: HashKey,
    /// The newest first.
    records: VecDeque<Record>,
    sign_outs: Vec<(u64, u32)>,
    #[serde(skip)]
    changed: bool,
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

impl CacheKey {
    pub(super) fn is_same_request(&self, other: &Self) -> bool {
        (self.server, self.topic, self.page) == (other.server, other.topic, other.page)
    }

    fn lists_data(&self) -> bool {
        self.is_read || self.label == "resources/list" || self.premise.is_some()
    }

    /// Whether the tester, or the address itself, says "mine".
    fn is_personal(&self) -> bool {
        self.premise == Some(Premise::Personal)
            || (self.is_read && PERSONAL_PLACES.any_of(&words(&self.label)))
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

    pub(crate) fn key_of(&self, site: &str, server: &str, lookup: &Lookup) -> CacheKey {
        let Lookup { method, uri, cursor, credential, premise, .. } = lookup;
        let site = self.key.hash(site);
        let sign_outs =
            self.sign_outs.iter().find(|(known, _)| *known == site).map_or(0, |(_, count)| *count);
        let token = if credential.token.is_empty() { 0 } else { self.key.hash(&credential.token) };
        let person = credential.person.as_ref().map(|it| self.key.hash(it));
        let label = uri.as_ref().unwrap_or(method);
        CacheKey {
            server: self.key.hash(server),
            topic: self.key.hash(label),
            page: self.key.hash(cursor.as_deref().unwrap_or("\0")),
            account: Account { token, person, sitting: (site, sign_outs) },
            label: excerpt(label),
            is_read: uri.is_some(),
            premise: *premise,
        }
    }

    pub(crate) fn sign_out(&mut self, site: &str) {
        let site = self.key.hash(site);
        match self.sign_outs.iter_mut().find(|(known, _)| *known == site) {
            Some((_, count)) => *count = count.saturating_add(1),
            None => self.sign_outs.push((site, 1)),
        }
        self.changed = true;
    }

    /// Notes that a server has announced a change to a resource or a list.
    pub(crate) fn outdate(&mut self, server: &str, topic: Option<&str>) {
        let Some(topic) = topic else { return };
        let changed = (self.key.hash(server), self.key.hash(topic));
        for record in
            self.records.iter_mut().filter(|it| (it.asked.server, it.asked.topic) == changed)
        {
            record.fresh_until = 0;
            self.changed = true;
        }
    }

    /// Judges an answer against the earlier ones. Also returns the record to keep of it.
    pub(crate) fn check(
        &self,
        asked: &CacheKey,
        answer: &LookupAnswer,
        now: Millis,
    ) -> (Option<Finding>, Option<Record>) {
        let LookupAnswer { result, status, credential, .. } = answer;
        let must_be_public = asked.premise == Some(Premise::Public);
        let scope = must_be_public.then_some(Scope::Public).or(scope(result));
        // A list of tools or prompts that has no hints can show no fault.
        if *status == CacheStatus::Memory || (!asked.lists_data() && scope.is_none()) {
            return (None, None);
        }
        let content = content(result);
        let is_named = |mailbox: &String| content.to_string().to_lowercase().contains(mailbox);
        let record = Record {
            asked: asked.clone(),
            names_asker: credential.mailbox.as_ref().is_some_and(is_named),
            content: self.key.hash(&digest::of(content)),
            scope,
            fresh_until: now.saturating_add(ttl(result)),
        };
        let crossed = self.crossed(&record, answer);
        // In a test nothing else can explain a wrong hint.
        let severity = if asked.premise.is_some() { Severity::Danger } else { Severity::Warning };
        let fault = crossed.or_else(|| Some((self.mislabelled(&record, now)?, severity)));
        let finding = fault.map(|(rule, severity)| {
            let evidence = Evidence::Cache { resource: asked.label.clone(), provenance: *status };
            rule.finding(severity, "/result", asked.label.clone(), Some(evidence))
        });
        // Another account's answer must not become this one's by being seen once.
        (finding, crossed.is_none_or(|(_, it)| it < Severity::Danger).then_some(record))
    }

    pub(crate) fn add(&mut self, record: Record) {
        let asked = &record.asked;
        self.records
            .retain(|it| !(it.asked.is_same_request(asked) && it.asked.account == asked.account));
        self.records.push_front(record);
        self.records.truncate(MAX_RECORDS);
        self.changed = true;
    }

    fn crossed(&self, new: &Record, answer: &LookupAnswer) -> Option<(&'static Rule, Severity)> {
        let asked = &new.asked;
        let twins = || {
            self.records
                .iter()
                .filter(|old| old.asked.is_same_request(asked) && old.content == new.content)
        };
        let person = |old: &Record| old.asked.account.is_same_person(asked.account);
        if new.names_asker || twins().any(|old| person(old) == Some(true)) {
            let must_differ = asked.premise == Some(Premise::RightsChanged);
            return must_differ.then_some((&rule::OUTLIVED_RIGHTS, Severity::Danger));
        }
        match (asked.premise, substance(&answer.result)) {
            (None, ..MIN_PERSONAL_BYTES) => return None,
            (Some(Premise::Personal), ..=EMPTY_LIST_BYTES) => {
                let all_alike = twins().count() == self.records.len().max(1);
                return all_alike.then_some((&rule::INCONCLUSIVE, Severity::Warning));
            }
            _ => {}
        }
        // A private answer that a cache hands to an account on its first request was stored for another.
        let was_stored = asked.lists_data()
            && new.scope == Some(Scope::Private)
            && answer.status == CacheStatus::Cache;
        let personal: Vec<_> =
            twins().filter(|old| asked.is_personal() || old.names_asker || was_stored).collect();
        if personal.iter().any(|old| person(old) == Some(false)) {
            return Some((diagnosis(answer.status), Severity::Danger));
        }
        personal.first().map(|_| (&rule::MAYBE_CROSSED, Severity::Warning))
    }

    fn mislabelled(&self, new: &Record, now: Millis) -> Option<&'static Rule> {
        let asked = &new.asked;
        let is_public = new.scope == Some(Scope::Public);
        let differs = |old: &Record| {
            let was_public = old.scope == Some(Scope::Public);
            let person = old.asked.account.is_same_person(asked.account);
            // A test's answers are moments apart, and its accounts are known to be two.
            let should_agree = match asked.premise {
                None => was_public && now < old.fresh_until && person == Some(false),
                Some(Premise::Public | Premise::List) => was_public || is_public,
                Some(Premise::Personal | Premise::RightsChanged) => false,
            };
            old.asked.is_same_request(asked) && old.content != new.content && should_agree
        };
        let is_first_page = asked.page == self.key.hash("\0");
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
fn diagnosis(status: CacheStatus) -> &'static Rule {
    match status {
        CacheStatus::Cache | CacheStatus::Memory => &rule::SHARED_CACHE,
        CacheStatus::Origin => &rule::LOST_AUTHORIZATION,
        CacheStatus::Unknown => &rule::CROSSED,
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
fn substance(result: &Value) -> usize {
    let Some(contents) = result.get("contents").and_then(Value::as_array) else {
        return json::text_size(&content(result));
    };
    contents.iter().filter_map(|it| it.get("text").or(it.get("blob"))).map(json::text_size).sum()
}

pub(super) fn is_public(result: &Value) -> bool {
    scope(result) == Some(Scope::Public)
}

fn scope(result: &Value) -> Option<Scope> {
    match result.get("cacheScope")?.as_str()? {
        "public" => Some(Scope::Public),
        _ => Some(Scope::Private),
    }
}

pub(super) fn ttl(result: &Value) -> Millis {
    result.get("ttlMs").and_then(Value::as_u64).unwrap_or(0).min(MAX_TTL)
}
