//! Faults of caches. The conditions are in `checks::cache`.

use super::Rule;
use crate::finding::Kind::Cache;

pub(crate) const SHARED_CACHE: Rule = Rule {
    id: "cache.shared",
    kind: Cache,
    explanation: "This is another account's answer, served from a cache. The cache's keys do not separate accounts.",
};
pub(crate) const LOST_AUTHORIZATION: Rule = Rule {
    id: "cache.lost-authorization",
    kind: Cache,
    explanation: "This is another account's answer, fresh from the server. Your sign-in was lost on the way there.",
};
pub(crate) const CROSSED: Rule = Rule {
    id: "cache.crossed",
    kind: Cache,
    explanation: "This is another account's answer. Nothing shows whether a cache or the server mixed them up.",
};
pub(crate) const MAYBE_CROSSED: Rule = Rule {
    id: "cache.maybe-crossed",
    kind: Cache,
    explanation: "Another sign-in got this same personal answer. That is fine if both are you, and a leak if not.",
};
pub(crate) const PERSONAL_MARKED_PUBLIC: Rule = Rule {
    id: "cache.personal-marked-public",
    kind: Cache,
    explanation: "This personal answer is marked as public, so a shared cache may hand it to anyone.",
};
pub(crate) const PUBLIC_DIFFERS: Rule = Rule {
    id: "cache.public-differs",
    kind: Cache,
    explanation: "This answer is marked as public and differs by account, so a shared cache may hand it to the wrong person.",
};
pub(crate) const MIXED_PAGES: Rule = Rule {
    id: "cache.mixed-pages",
    kind: Cache,
    explanation: "The pages of one list disagree on whether it is public or private.",
};

pub(crate) const OUTLIVED_RIGHTS: Rule = Rule {
    id: "cache.outlived-rights",
    kind: Cache,
    explanation: "The old answer is still served after the account's rights have changed.",
};
pub(crate) const INCONCLUSIVE: Rule = Rule {
    id: "cache.inconclusive",
    kind: Cache,
    explanation: "Both accounts got an empty answer, which cannot show whether they are kept apart.",
};

pub(super) const RULES: &[&Rule] = &[
    &SHARED_CACHE,
    &LOST_AUTHORIZATION,
    &CROSSED,
    &MAYBE_CROSSED,
    &PERSONAL_MARKED_PUBLIC,
    &PUBLIC_DIFFERS,
    &MIXED_PAGES,
    &OUTLIVED_RIGHTS,
    &INCONCLUSIVE,
];
