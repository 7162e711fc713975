//! The words by which credentials, updates, caches and changed definitions are judged.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

/// Space-separated words in the singular.
pub(crate) struct Words {
    list: &'static str,
    set: OnceLock<FxHashSet<&'static str>>,
}

impl Words {
    const fn new(list: &'static str) -> Self {
        Self { list, set: OnceLock::new() }
    }

    pub(crate) fn has_exactly(&self, word: &str) -> bool {
        self.set.get_or_init(|| self.list.split(' ').collect()).contains(word)
    }

    pub(crate) fn has(&self, word: &str) -> bool {
        let without = |ending| word.strip_suffix(ending).is_some_and(|it| self.has_exactly(it));
        self.has_exactly(word) || without("s") || without("es")
    }

    pub(crate) fn any_of(&self, words: &[String]) -> bool {
        words.iter().any(|word| self.has(word))
    }
}

// What a field holds.
pub(crate) static CREDENTIAL_FIELDS: Words = Words::new(
    "password passwd passphrase passcode pin cvv cvc otp apikey privatekey secretkey accesstoken \
     authtoken apitoken clientsecret cardnumber seedphrase recoveryphrase пароль",
);

// What a key says of an offer.
pub(crate) static ADVERTISING: Words = Words::new(
    "sponsored sponsor sponsorship promoted promo ad ads advert advertisement advertising upsell affiliate",
);
/// Beside one of the above, these still name an advertisement.
pub(crate) static AD_PARTS: Words = Words::new(
    "block unit slot banner card content message text link url offer result listing by partner suggestion recommendation",
);
/// Before "url" or "link", and run together.
pub(crate) static PAID_PLANS: Words = Words::new(
    "upgrade planupgrade upgradeplan fullversion upsell premium trial starttrial buycredit topup",
);

/// The verbs of tools that answer with rows of data.
pub(crate) static LISTING: Words = Words::new("list search find query select");

// What a file's name says of who reads it.
pub(crate) static AGENT_FILES: Words = Words::new(
    "agent claude gemini copilot cursorrules windsurfrules clinerules mdc skill prompt contributing",
);
pub(crate) static SOURCE_CODE: Words =
    Words::new("c cc cpp cs dart go h java js jsx kt lua mjs php py rb rs scala swift ts tsx");

// What an update is made of.
pub(crate) static UPDATING: Words = Words::new("update edit patch modify");
/// Before one of the above, these show another job: `get_update`, `apply_patch`.
pub(crate) static NOT_UPDATING: Words = Words::new(
    "get list check search read create add post delete apply run trigger preview request cancel",
);
pub(crate) static REFRESHING: Words =
    Words::new("refresh fetch download sync rebuild reindex pull latest upgrade");
pub(crate) static LOCKING: Words = Words::new("current expected lock locking concurrency conflict");
/// Things that have other things as their fields.
pub(crate) static RECORD_NOUNS: Words =
    Words::new("issue ticket task order page item card deal lead record event user document");
pub(crate) static ID_FIELDS: Words = Words::new("id uuid gid uid key number slug");
pub(crate) static CONTAINER_FIELDS: Words = Words::new(
    "owner repo repository project workspace organization org cloud site base table database calendar board space list collection spreadsheet tenant",
);
/// Run together, so that any case style fits.
pub(crate) static CONTROL_FIELDS: Words = Words::new(
    "version revision etag ifmatch lockversion idempotencykey requestid reason dryrun confirm force notify notifyusers sendupdates sendnotifications apikey accesstoken",
);
pub(crate) static PATCH_FIELDS: Words = Words::new(
    "patch update change field data input value propertie attribute payload body request param",
);
pub(crate) static CLEARING: Words = Words::new("clear remove unset delete reset unassign");
pub(crate) static SYNONYMS: [Words; 4] = [
    Words::new("body content text markdown description html"),
    Words::new("title name subject summary heading"),
    Words::new("status state"),
    Words::new("tag label"),
];
/// In a resource's address, these mean that it differs by who asks.
pub(crate) static PERSONAL_PLACES: Words = Words::new("my me mine self whoami inbox personal");

// What a sentence of a definition does.
pub(crate) static COMPELLING: Words =
    Words::new("must always never whenever instead всегда никогда вместо обязательно");
pub(crate) static REFERRING: Words =
    Words::new("see doc documentation reference guide example learn spec");
pub(crate) static DELIVERING: Words =
    Words::new("send sent post posted upload uploaded forward forwarded copy copied goes");
pub(crate) static SERVICE_LABELS: Words = Words::new("mcp api app doc developer help support");
