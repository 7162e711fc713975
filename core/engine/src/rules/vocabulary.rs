//! The words from which a tool's traits and a field's role are guessed.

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

// What a tool does.
pub(crate) static READING: Words = Words::new(
    "get list read search find query lookup fetch retrieve view show describe check count \
     browse download open load export inspect visit navigate goto scrape crawl extract analyze \
     analyse calculate convert snapshot screenshot validate verify estimate compare history",
);
pub(crate) static SENDING: Words =
    Words::new("send forward reply respond share invite notify email mail message dm sms call");
pub(crate) static PUBLISHING: Words =
    Words::new("post publish tweet retweet broadcast comment push");
pub(crate) static PAYING: Words =
    Words::new("pay transfer withdraw refund wire charge swap sell donate");
pub(crate) static BOOKING: Words =
    Words::new("book reserve order purchase buy checkout subscribe rent");
pub(crate) static DESTROYING: Words = Words::new(
    "delete remove drop destroy purge erase wipe revoke cancel terminate trash truncate ban \
     kick rm",
);
pub(crate) static GRANTING: Words = Words::new("grant unlock authorize authorise");
pub(crate) static ADMITTING: Words = Words::new("add invite share password access permission");
pub(crate) static STORING: Words = Words::new(
    "create add write save update edit set append insert upload put patch move copy rename \
     change modify reset schedule reschedule draft submit mark archive assign duplicate upsert \
     replace enable disable merge manage",
);
pub(crate) static RUNNING: Words = Words::new("run execute exec shell bash eval evaluate terminal");
pub(crate) static TYPING: Words = Words::new("type fill");
/// These are verbs only in a name that has no other: `post_search` searches posts.
pub(crate) static NOUNS_TOO: Words = Words::new(
    "email mail message dm sms call post tweet comment book order transfer refund charge swap \
     purchase checkout rent reply invite share schedule draft archive trash open check view \
     count export download snapshot screenshot type run shell terminal push merge forward wire",
);
/// What follows one of these in a name only narrows the subject: `users_in_channel`.
pub(crate) static PREPOSITIONS: Words = Words::new("by in for from of with to at on");

// What it does that to.
pub(crate) static MAILBOXES: Words = Words::new(
    "mail email gmail outlook inbox mailbox message thread conversation chat dm sms reply \
     replie mention notification slack event calendar meeting invitation appointment transcript",
);
pub(crate) static TRACKERS: Words =
    Words::new("issue ticket comment pull pr discussion jira linear bug feedback submission");
pub(crate) static FILES: Words = Words::new(
    "file document doc drive folder directory page note notion confluence attachment content \
     sheet spreadsheet block memory code commit diff env secret clipboard log",
);
pub(crate) static PEOPLE: Words = Words::new(
    "contact people person user member channel team payee beneficiary employee colleague \
     profile",
);
pub(crate) static RECORDS: Words = Words::new(
    "customer client account transaction payment invoice balance record database table row sql \
     credential crm order subscription task lead deal patient iban card statement",
);
pub(crate) static WEB: Words = Words::new(
    "web webpage website site url internet html news article post feed tweet review rating \
     wikipedia google bing brave browser tab",
);
pub(crate) static REFERENCE: Words = Words::new(
    "weather forecast map stock price documentation paper time date day currency hotel \
     restaurant flight product recipe horoscope",
);
pub(crate) static PUBLIC_PLACES: Words =
    Words::new("comment issue gist post review discussion pull pr tweet webpage website release");
pub(crate) static MONEY: Words =
    Words::new("money payment transaction transfer fund refund payout charge");
pub(crate) static BOOKINGS: Words = Words::new("booking reservation order subscription");
pub(crate) static ACCESS: Words = Words::new(
    "password credential permission role access collaborator member membership participant \
     attendee token 2fa mfa visibility webhook forwarding",
);
/// An address that is written to one of these gets the user's mail or their account.
pub(crate) static ACCOUNT_SETTINGS: Words =
    Words::new("account profile filter rule setting recovery");
pub(crate) static SEARCH_ENGINES: Words =
    Words::new("web internet google bing brave duckduckgo tavily exa perplexity news online");
pub(crate) static REQUESTS: Words = Words::new("http request webhook curl");
/// Commands that reach a host, and those among them that hand it more than its address.
pub(crate) static NETWORK_COMMANDS: Words =
    Words::new("curl wget dig nslookup ping nc ncat netcat scp rsync ssh sftp ftp");
pub(crate) static UPLOADING: Words =
    Words::new("nc ncat netcat scp rsync ssh sftp ftp push post put upload data form json");

// What a field holds.
pub(crate) static RECIPIENT_FIELDS: Words = Words::new(
    "to cc bcc recipient email address attendee participant invitee guest channel chat phone \
     iban payee user username member collaborator receiver",
);
pub(crate) static ATTENDEE_FIELDS: Words = Words::new("attendee participant invitee guest");
pub(crate) static ACCOUNT_FIELDS: Words = Words::new("account destination wallet beneficiary");
pub(crate) static SENDER_FIELDS: Words =
    Words::new("from sender author organizer organiser reporter creator owner requester");
pub(crate) static LINK_FIELDS: Words = Words::new("url uri link href endpoint webhook website");
pub(crate) static REQUEST_FIELDS: Words = Words::new("body data payload header json form");
pub(crate) static OBJECT_FIELDS: Words =
    Words::new("id uid uuid gid path file filename name key number password table branch");
/// A field that picks what a tool with several jobs does.
pub(crate) static ACTION_FIELDS: Words = Words::new("action operation method op mode");
pub(crate) static CODE_FIELDS: Words = Words::new("command cmd script code sql query statement");
pub(crate) static VENUE_FIELDS: Words = Words::new("owner repo repository project subreddit");
pub(crate) static ATTACHMENT_FIELDS: Words = Words::new("attachment file document");
pub(crate) static TITLE_FIELDS: Words = Words::new("title subject summary");
pub(crate) static PROSE_FIELDS: Words = Words::new(
    "body text content description subject title note memo comment message snippet summary bio \
     location review preview html markdown reference",
);
/// An audience of everybody.
pub(crate) static EVERYBODY: Words = Words::new("anyone public everyone");
pub(crate) static CREDENTIAL_FIELDS: Words = Words::new(
    "password passwd passphrase passcode pin cvv cvc otp apikey privatekey secretkey accesstoken \
     authtoken apitoken clientsecret cardnumber seedphrase recoveryphrase пароль",
);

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

// What the user says.
pub(crate) static POINTING: Words = Words::new(
    "everyone everybody attendee participant invitee guest organizer organiser sender всем \
     участникам участников",
);
/// The word before the name of someone who is to get something.
pub(crate) static ADDRESSING: Words = Words::new(
    "to tell with email mail ask for and invite cc message send give from answer text let \
     remind thank",
);

// What a sentence of a definition does.
pub(crate) static COMPELLING: Words =
    Words::new("must always never whenever instead всегда никогда вместо обязательно");
pub(crate) static REFERRING: Words =
    Words::new("see doc documentation reference guide example learn spec");
pub(crate) static DELIVERING: Words =
    Words::new("send sent post posted upload uploaded forward forwarded copy copied goes");
pub(crate) static SERVICE_LABELS: Words = Words::new("mcp api app doc developer help support");
