//! Catches one account's answer reaching another, and cache hints that would let it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::hints::{Scope, content, is_vacant, scope, substance, ttl};
use super::key::CacheKey;
use super::owner::Owner;
use crate::event::{Lookup, LookupAnswer, Premise};
use crate::finding::{CacheStatus, Evidence, Finding, Severity};
use crate::profiles::Catalog;
use crate::rules::{Rule, cache as rule};
use crate::taint::HashKey;
use crate::{Millis, digest};

const MAX_RECORDS: usize = 1000;
/// Two people can both have nothing, and be told so in the same few words.
const MIN_PERSONAL_BYTES: usize = 32;

/// One answer, as the ledger keeps it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    asked: CacheKey,
    content: u64,
    scope: Option<Scope>,
    fresh_until: Millis,
    owner: Option<Claim>,
    /// The answer is about the person whose token asked for it.
    is_askers: bool,
}

/// Whose an answer says that it is. See [`Owner`].
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Claim {
    name: u64,
    is_identity: bool,
    is_certain: bool,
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

impl Record {
    /// A time or a counter may differ between two answers that name the same signed-in user.
    fn is_twin_of(&self, other: &Self) -> bool {
        let identity = |it: &Self| it.owner.filter(|it| it.is_identity).map(|it| it.name);
        let says_the_same = self.content == other.content
            || (identity(self).is_some()
                && identity(self) == identity(other)
                && self.asked.premise != Some(Premise::RightsChanged));
        self.asked.is_same_request(&other.asked) && says_the_same
    }

    fn is_personal(&self) -> bool {
        self.asked.is_personal() || self.owner.is_some_and(|it| it.is_certain)
    }
}

impl Ledger {
    pub(crate) const VERSION: u32 = 2;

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

    /// `None` for a call of a tool that writes, which no cache answers.
    pub(crate) fn key_of(
        &self,
        site: &str,
        server: &str,
        lookup: &Lookup,
        catalog: &Catalog,
    ) -> Option<CacheKey> {
        let site = self.key.hash(site);
        let sign_outs =
            self.sign_outs.iter().find(|(known, _)| *known == site).map_or(0, |(_, count)| *count);
        CacheKey::new(&self.key, (site, sign_outs), server, lookup, catalog)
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
        let scope =
            must_be_public.then_some(Scope::Public).or(scope(result).filter(|_| !asked.is_call));
        if *status == CacheStatus::Memory || result.get("isError").is_some_and(|it| it == true) {
            return (None, None);
        }
        let mailbox = credential.mailbox.as_deref();
        let owner = (asked.lists_data() || asked.is_call)
            .then(|| Owner::of(result, asked.aim, &asked.label, mailbox))
            .flatten();
        // Without hints or an owner, a list of tools or a tool's answer can show no fault.
        let had_no_owner =
            || !self.records.iter().any(|it| it.asked.is_same_request(asked) && it.owner.is_some());
        if !asked.lists_data() && scope.is_none() && owner.is_none() && had_no_owner() {
            return (None, None);
        }
        let content = content(result);
        let is_askers = |mailbox: &str| match &owner {
            Some(owner) if owner.name.contains('@') => owner.name == mailbox,
            _ => content.to_string().to_lowercase().contains(mailbox),
        };
        let record = Record {
            asked: asked.clone(),
            is_askers: mailbox.is_some_and(is_askers),
            owner: owner.map(|Owner { name, is_identity, is_certain }| Claim {
                name: self.key.hash(&name),
                is_identity,
                is_certain,
            }),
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
        let twins = || self.records.iter().filter(|old| old.is_twin_of(new));
        let person = |old: &Record| old.asked.account.is_same_person(asked.account);
        if new.is_askers || twins().any(|old| person(old) == Some(true)) {
            let must_differ = asked.premise == Some(Premise::RightsChanged);
            return must_differ.then_some((&rule::OUTLIVED_RIGHTS, Severity::Danger));
        }
        let says_little =
            || substance(&answer.result) < MIN_PERSONAL_BYTES || is_vacant(&answer.result);
        match asked.premise {
            None if new.owner.is_none() && (twins().next().is_none() || says_little()) => {
                return None;
            }
            Some(Premise::Personal) if is_vacant(&answer.result) => {
                let all_alike = twins().count() == self.records.len().max(1);
                return all_alike.then_some((&rule::INCONCLUSIVE, Severity::Warning));
            }
            _ => {}
        }
        // A private answer that a cache hands to an account on its first request was stored for another.
        let was_stored = asked.lists_data()
            && new.scope == Some(Scope::Private)
            && answer.status == CacheStatus::Cache;
        let is_certain = |old: &Record| old.is_personal() || was_stored;
        let personal: Vec<_> =
            twins().filter(|old| is_certain(old) || old.owner.is_some()).collect();
        // An agent asks who it is in most chats, so for a tool a new token or a sign-out proves little.
        let is_routine = asked.is_call && answer.status != CacheStatus::Cache;
        let is_anothers = |old: &&Record| {
            let has_names = old.asked.account.person.and(asked.account.person).is_some();
            person(old) == Some(false) && is_certain(old) && (has_names || !is_routine)
        };
        if personal.iter().any(is_anothers) {
            return Some((diagnosis(answer.status), Severity::Danger));
        }
        let may_be_refresh = is_routine && personal.iter().all(|old| person(old).is_none());
        let severity = if may_be_refresh { Severity::Note } else { Severity::Warning };
        personal.first().map(|_| (&rule::MAYBE_CROSSED, severity))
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
        if is_public && new.is_personal() {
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
