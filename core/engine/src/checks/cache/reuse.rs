//! Answers repeated reads from memory. Nothing here is ever saved.

use std::collections::{BTreeSet, VecDeque};

use serde_json::Value;

use super::hints::{is_public, ttl};
use super::key::{Account, CacheKey};
use super::ledger::Ledger;
use crate::{Millis, json};

const MAX_BYTES: usize = 8 << 20;
const MAX_ENTRIES: usize = 500;

struct Entry {
    asked: CacheKey,
    result: Value,
    size: usize,
    fresh_until: Millis,
}

#[derive(Default)]
pub(crate) struct Reuse {
    /// The newest first.
    entries: VecDeque<Entry>,
    /// The servers that have marked something public that was not.
    mislabelling: BTreeSet<u64>,
}

impl Reuse {
    /// The stored result, with the time that it has left.
    pub(crate) fn get(&mut self, asked: &CacheKey, now: Millis) -> Option<Value> {
        // New rights come with a new token, so that is when an account's old answers go.
        let is_outdated = |it: &Entry| {
            it.asked.server == asked.server
                && same_site(it.asked.account, asked.account)
                && it.asked.account != asked.account
                && !is_public(&it.result)
        };
        self.entries.retain(|it| now < it.fresh_until && !is_outdated(it));
        let may_share = !self.mislabelling.contains(&asked.server);
        let fits = |it: &&Entry| {
            it.asked.account == asked.account
                || (may_share
                    && is_public(&it.result)
                    && same_site(it.asked.account, asked.account))
        };
        let entry = self.entries.iter().filter(|it| it.asked.is_same_request(asked)).find(fits)?;
        let mut result = entry.result.clone();
        *result.get_mut("ttlMs")? = (entry.fresh_until - now).into();
        Some(result)
    }

    pub(crate) fn keep(&mut self, asked: &CacheKey, result: &Value, now: Millis) {
        // A cookie cannot be seen, so without a token nothing shows when the account changes.
        if asked.is_call || ttl(result) == 0 || (asked.account.token == 0 && !is_public(result)) {
            return;
        }
        self.entries
            .retain(|it| !(it.asked.is_same_request(asked) && it.asked.account == asked.account));
        let (size, fresh_until) = (json::text_size(result), now.saturating_add(ttl(result)));
        self.entries.push_front(Entry {
            asked: asked.clone(),
            result: result.clone(),
            size,
            fresh_until,
        });
        while self.entries.len() > MAX_ENTRIES
            || self.entries.iter().map(|it| it.size).sum::<usize>() > MAX_BYTES
        {
            self.entries.pop_back();
        }
    }

    pub(crate) fn distrust(&mut self, asked: &CacheKey) {
        self.mislabelling.insert(asked.server);
        self.entries.retain(|it| it.asked.server != asked.server);
    }

    /// Drops a server's answers: those about one topic, or all.
    pub(crate) fn drop_server(&mut self, ledger: &Ledger, server: &str, topic: Option<&str>) {
        let (server, topic) = (ledger.key.hash(server), topic.map(|it| ledger.key.hash(it)));
        self.entries.retain(|it| {
            it.asked.server != server || topic.is_some_and(|topic| topic != it.asked.topic)
        });
    }

    pub(crate) fn drop_site(&mut self, ledger: &Ledger, site: &str) {
        let site = ledger.key.hash(site);
        self.entries.retain(|it| it.asked.account.sitting.0 != site);
    }
}

/// One site must not learn from the timing what another has read.
fn same_site(a: Account, b: Account) -> bool {
    a.sitting.0 == b.sitting.0
}
