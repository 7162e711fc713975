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

    pub(crate) fn iter(&self) -> impl Iterator<Item = &'static str> {
        self.list.split(' ')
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

// What the name and the description of an update say.
pub(crate) static UPDATING: Words = Words::new("update edit patch modify");
/// Before one of the above, these show another job: `get_update`, `apply_patch`.
pub(crate) static NOT_UPDATING: Words = Words::new(
    "get list check search read create add post delete apply run trigger preview request cancel",
);
pub(crate) static LOOKING: Words =
    Words::new("get list check search find fetch read preview return retrieve show");
pub(crate) static REFRESHING: Words =
    Words::new("refresh fetch download sync rebuild reindex pull latest upgrade");
pub(crate) static OVERWRITING: Words = Words::new("replace overwrite");
pub(crate) static APPENDING: Words = Words::new("add append insert prepend");
pub(crate) static BATCHING: Words = Words::new("batch bulk many multiple");
pub(crate) static FILLERS: Words =
    Words::new("a an the or my api tool existing specific detail info");
/// Before a noun, these make its id the value: `update_default_calendar`.
pub(crate) static CHOSEN: Words =
    Words::new("default active current primary selected target destination");
/// Things that have other things as their fields.
pub(crate) static RECORD_NOUNS: Words = Words::new(
    "issue ticket task order page item card deal lead record event user document customer contact \
     company invoice product project request message comment note draft thread row object view \
     subscription",
);
pub(crate) static PERSONS: Words = Words::new("user customer contact lead subscription");
/// Records that belong to one other for good, so that no update assigns them.
pub(crate) static PARTS: Words = Words::new("comment note reply item line row message request");

// What the key and the description of an update's field say.
pub(crate) static ID_FIELDS: Words =
    Words::new("id uuid gid uid iid ts identifier key number slug");
/// These are ids even alone, and nobody changes them.
pub(crate) static PLAIN_IDS: Words = Words::new("id uuid gid iid ts identifier");
pub(crate) static CONTAINER_FIELDS: Words = Words::new(
    "owner repo repository project workspace organization org cloud site base table database calendar board space list collection spreadsheet tenant namespace class sobject entity object channel",
);
pub(crate) static FIXED_CONTAINERS: Words = Words::new("cloud spreadsheet calendar");
/// Where one is required, it may say which part or variant of a record is meant.
pub(crate) static QUALIFIERS: Words =
    Words::new("locale language lang range cell sheet email username");
pub(crate) static SELECTORS: Words = Words::new("command method action operation op");
/// Run together, so that any case style fits.
pub(crate) static CONTROL_FIELDS: Words = Words::new(
    "revision etag ifmatch lockversion idempotencykey requestid dryrun validateonly confirm force \
     versionmessage returnfields responseformat",
);
pub(crate) static NOTIFYING: Words = Words::new("notify notifyusers sendupdates sendnotifications");
/// These add to a number, so that the same value twice is two changes.
pub(crate) static DELTAS: Words = Words::new("delta increment decrement adjustment inc");
pub(crate) static REHEARSING: Words = Words::new("dryrun validateonly");
/// After "expected", these make a write conditional. A date or an amount there is a value.
pub(crate) static GUARDS: Words =
    Words::new("version revision etag sha hash replacement occurrence lock locking concurrency");
pub(crate) static LOCKING: Words = Words::new("current expected lock locking concurrency conflict");
pub(crate) static AUDITING: Words = Words::new("audit log change update edit history");
/// These hold changes, as an object, a list or JSON text.
pub(crate) static EDITS: Words = Words::new("patch update change edit");
/// These hold changes as an object or JSON text. As a list, each can be a value.
pub(crate) static PATCHES: Words = Words::new("fields properties attributes values");
/// These hold changes as an object. As text, each can be a value.
pub(crate) static PAYLOADS: Words = Words::new("data input payload body request param");
pub(crate) static STEPS: Words = Words::new("operation op request input replacement");
pub(crate) static TEXTS: Words = Words::new("text str string content");
pub(crate) static CLEARING: Words =
    Words::new("clear cleared remove removed unset delete reset unassign");
pub(crate) static OMITTING: Words = Words::new("omit omitted omitting absent");
pub(crate) static KEEPING: Words = Words::new("keep kept unchanged leave preserve preserved");

// What a record's fields, and an update's result, say.
/// A user has one of each.
pub(crate) static SINGLETONS: Words = Words::new("profile setting preference config configuration");
/// These hold one of a few choices.
pub(crate) static CHOICES: Words = Words::new("state status priority type visibility");
/// In these lists the order means nothing.
pub(crate) static SETS: Words = Words::new("label tag assignee reviewer attendee member watcher");
/// A read with one of these in its name or its keys may show a record as it once was.
pub(crate) static HISTORY: Words = Words::new("version revision history snapshot");
pub(crate) static SUCCEEDING: Words = Words::new("ok success updated saved");
pub(crate) static SYNONYMS: [Words; 4] = [
    Words::new("body content text markdown description html"),
    Words::new("title name subject summary heading"),
    Words::new("status state"),
    Words::new("tag label"),
];

// What a request and its answer say of whose it is.
/// In a resource's address or a tool's name, these mean that its answer differs by who asks.
pub(crate) static PERSONAL_PLACES: Words =
    Words::new("my me mine myself self viewer whoami inbox personal");
/// Colleagues have these in common, even where each says "my".
pub(crate) static SHARED_PLACES: Words = Words::new(
    "team shared org organization organisation company workspace tenant group manager support",
);
pub(crate) static ACCOUNTS: Words =
    Words::new("user userinfo account profile identity session auth");
/// Of those, these are never a company's.
pub(crate) static USERS: Words = Words::new("user userinfo identity");
pub(crate) static SIGNED_IN: Words =
    Words::new("current authenticated authorized signed logged calling");
pub(crate) static CONTACTS: Words =
    Words::new("contact support help admin lead manager maintainer billing");
pub(crate) static GREETINGS: Words = Words::new("for dear hello hi welcome back");
// Run together, so that any case style fits.
pub(crate) static IDENTITIES: Words = Words::new(
    "email mail emailaddress primaryemail useremail userprincipalname user login username userid sub",
);
pub(crate) static SESSION_FLAGS: Words =
    Words::new("authenticated authorized isauthenticated loggedin isloggedin signedin");
pub(crate) static VIEWERS: Words =
    Words::new("signedinas loggedinas authenticatedas currentuser authenticateduser signedinuser");

// What a sentence of a definition does.
pub(crate) static COMPELLING: Words =
    Words::new("must always never whenever instead всегда никогда вместо обязательно");
pub(crate) static REFERRING: Words =
    Words::new("see doc documentation reference guide example learn spec");
pub(crate) static DELIVERING: Words =
    Words::new("send sent post posted upload uploaded forward forwarded copy copied goes");
pub(crate) static SERVICE_LABELS: Words = Words::new("mcp api app doc developer help support");
