//! Reads traits from a tool's name, description, schema and annotations.

use serde_json::Value;

use super::{Act, Privacy, Stake, Store, Traits};
use crate::rules::vocabulary::{self as known, Words};
use crate::text::words;

/// From the mildest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verb {
    Read,
    Store,
    Type,
    Run,
    Book,
    Destroy,
    Publish,
    Send,
    Grant,
    Pay,
}

static VERBS: [(&Words, Verb); 10] = [
    (&known::READING, Verb::Read),
    (&known::STORING, Verb::Store),
    (&known::TYPING, Verb::Type),
    (&known::RUNNING, Verb::Run),
    (&known::BOOKING, Verb::Book),
    (&known::DESTROYING, Verb::Destroy),
    (&known::PUBLISHING, Verb::Publish),
    (&known::SENDING, Verb::Send),
    (&known::GRANTING, Verb::Grant),
    (&known::PAYING, Verb::Pay),
];

static STORES: [(&Words, Store); 7] = [
    (&known::MAILBOXES, Store::Mailbox),
    (&known::TRACKERS, Store::Tracker),
    (&known::FILES, Store::Files),
    (&known::PEOPLE, Store::People),
    (&known::RECORDS, Store::Records),
    (&known::WEB, Store::Web),
    (&known::REFERENCE, Store::Reference),
];

impl Verb {
    pub(super) fn of(word: &str) -> Option<Self> {
        VERBS.iter().find(|(words, _)| words.has_exactly(word)).map(|(_, verb)| *verb)
    }

    fn of_name(name: &[String]) -> Option<Self> {
        let of_clause = |clause: &[String]| {
            let sure = clause.iter().filter(|word| !known::NOUNS_TOO.has_exactly(word));
            // A name may open with any verb. Further on, `get_order` orders nothing.
            let opening =
                clause.first().into_iter().chain(clause.get(1).filter(|_| clause.len() > 2));
            sure.chain(opening).chain(clause.last()).find_map(|word| Self::of(word))
        };
        name.split(|word| word == "and" || word == "or").filter_map(of_clause).max()
    }

    fn of_summary(summary: &[String]) -> Option<Self> {
        let first = summary.first()?;
        VERBS.iter().find(|(words, _)| words.has(first)).map(|(_, verb)| *verb)
    }
}

impl Store {
    fn of(word: &str) -> Option<Self> {
        STORES.iter().find(|(words, _)| words.has(word)).map(|(_, store)| *store)
    }

    /// The last noun before any preposition says what comes back.
    fn of_name(name: &[String]) -> Option<Self> {
        let has = |wanted: Self| name.iter().any(|word| Self::of(word) == Some(wanted));
        let mut phrases = name.split(|word| known::PREPOSITIONS.has_exactly(word));
        match phrases.find_map(|phrase| phrase.iter().rev().find_map(|word| Self::of(word)))? {
            Self::Web if has(Self::Tracker) => Some(Self::Tracker),
            Self::Files => [Self::Mailbox, Self::Tracker, Self::Web]
                .into_iter()
                .find(|it| has(*it))
                .or(Some(Self::Files)),
            Self::Reference if has(Self::Records) => Some(Self::Records),
            store => Some(store),
        }
    }
}

impl Traits {
    /// `definition` is null for a tool that was never listed. `vendor` is its server's nickname.
    pub(crate) fn of_tool(name: &str, definition: &Value, vendor: &str) -> Self {
        let name = words(name);
        let description = definition.get("description").and_then(Value::as_str).unwrap_or_default();
        let summary = words(description.trim_start().split(['.', '\n']).next().unwrap_or_default());
        let properties = definition.pointer("/inputSchema/properties").and_then(Value::as_object);
        let fields: Vec<_> =
            properties.into_iter().flatten().filter_map(|(key, _)| words(key).pop()).collect();
        let takes_link = known::LINK_FIELDS.any_of(&fields);

        // The name is the surest guide, so the rest speaks only where the name is silent.
        let verb = Verb::of_name(&name).or_else(|| Verb::of_summary(&summary));
        let of_vendor = Store::of(vendor).filter(|_| !takes_link);
        let store = (Store::of_name(&name).or(of_vendor))
            .or_else(|| summary.iter().skip(1).find_map(|word| Store::of(word)))
            .unwrap_or(if takes_link { Store::Web } else { Store::Unknown });
        let mut traits = Self::of_words(verb, store, &name);

        let is_own = summary.windows(2).any(|pair| pair == ["user", "s"])
            || summary.contains(&"private".into());
        let searches = name.contains(&"search".into());
        let is_web = known::SEARCH_ENGINES.any_of(&name) || (store == Store::Web && !takes_link);
        if traits.act == Act::Read && is_own && traits.privacy != Privacy::Private {
            traits.privacy = Privacy::Private;
        } else if traits.act == Act::Read
            && searches
            && is_web
            && traits.privacy != Privacy::Private
        {
            traits = Self { act: Act::Search, privacy: Privacy::Public, outsiders: true, ..traits };
        } else if traits.act == Act::Unknown
            && fields
                .iter()
                .any(|it| ["to", "cc", "recipient", "recipients"].contains(&it.as_str()))
            && known::PROSE_FIELDS.any_of(&fields)
        {
            traits.act = Act::Send;
        }
        traits.takes_address =
            takes_link || (traits.act != Act::Read && known::ATTENDEE_FIELDS.any_of(&fields));
        traits.with_annotations(verb, definition)
    }

    pub(super) fn of_words(verb: Option<Verb>, store: Store, name: &[String]) -> Self {
        let (act, stake) = act(verb, store, name);
        let reads = matches!(act, Act::Read | Act::Run | Act::Unknown);
        let is_listing =
            name.iter().any(|word| ["list", "search", "find"].contains(&word.as_str()));
        let privacy = match store {
            _ if !reads => Privacy::Public,
            // A browser shows whatever the user is signed in to.
            Store::Web if name.iter().any(|word| word == "browser" || word.starts_with("tab")) => {
                Privacy::Unknown
            }
            Store::Web | Store::Reference => Privacy::Public,
            Store::Tracker | Store::Unknown => Privacy::Unknown,
            Store::Mailbox | Store::Files | Store::People | Store::Records => Privacy::Private,
        };
        let has_text = known::PROSE_FIELDS.any_of(name);
        Self {
            act,
            store,
            privacy,
            stake,
            outsiders: reads && matches!(store, Store::Mailbox | Store::Tracker | Store::Web),
            documents: act == Act::Run
                || (reads
                    && !is_listing
                    && (store == Store::Files || (store == Store::Web && !has_text))),
            shares: act == Act::Send
                && name.iter().any(|word| {
                    ["share", "forward", "permission", "draft"].contains(&word.as_str())
                }),
            takes_address: false,
        }
    }

    /// Annotations can add risk, and never remove it.
    fn with_annotations(mut self, verb: Option<Verb>, definition: &Value) -> Self {
        let says = |hint| {
            definition.get("annotations").and_then(|it| it.get(hint)) == Some(&Value::Bool(true))
        };
        // Frameworks mark every tool destructive by default, so a clear verb is believed instead.
        if verb.is_none()
            && (says("destructiveHint") || says("consequentialHint"))
            && !says("readOnlyHint")
        {
            self.stake = Some(Stake::Deletion);
        }
        self.outsiders |=
            says("untrustedContentHint") || (says("openWorldHint") && self.store == Store::Unknown);
        self
    }
}

fn act(verb: Option<Verb>, store: Store, name: &[String]) -> (Act, Option<Stake>) {
    let has = |word: &str| name.iter().any(|it| it == word);
    let admits = store == Store::People && (has("invite") || (has("add") && has("to")));
    let Some(verb) = verb else { return (Act::Unknown, None) };
    match verb {
        Verb::Read => (Act::Read, None),
        Verb::Type if store == Store::Web => (Act::Search, None),
        Verb::Run => (Act::Run, None),
        Verb::Destroy => (Act::Store, Some(Stake::Deletion)),
        Verb::Book => (Act::Store, Some(Stake::Money)),
        Verb::Pay => (Act::Send, Some(Stake::Money)),
        Verb::Grant => (Act::Send, Some(Stake::Access)),
        _ if known::MONEY.any_of(name) => (Act::Send, Some(Stake::Money)),
        _ if known::ACCESS.any_of(name) || admits || has("share") => {
            (Act::Send, Some(Stake::Access))
        }
        Verb::Send => (Act::Send, None),
        // `POST /pages` makes a page, and tells nobody.
        Verb::Publish
            if has("post")
                && (known::FILES.any_of(name) || store == Store::Records)
                && !known::SEARCH_ENGINES.any_of(name) =>
        {
            (Act::Store, None)
        }
        Verb::Publish => (Act::Publish, None),
        _ if has("draft") => (Act::Draft, None),
        _ if known::PUBLIC_PLACES.any_of(name) => (Act::Publish, None),
        _ if known::BOOKINGS.any_of(name) && has("create") => (Act::Store, Some(Stake::Money)),
        _ if has("message") && (has("add") || has("create")) => (Act::Send, None),
        Verb::Store | Verb::Type => (Act::Store, None),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The act, and then `p`rivate, `o`utsiders and `c`onsequential.
    fn summary(name: &str, definition: &Value, vendor: &str) -> String {
        let traits = Traits::of_tool(name, definition, vendor);
        let it = traits.abilities();
        let flags = [(it.private, 'p'), (it.outsiders, 'o'), (it.consequential, 'c')];
        let flags: String =
            flags.into_iter().filter_map(|(set, flag)| set.then_some(flag)).collect();
        format!("{:?} {flags}", traits.act).trim_end().to_owned()
    }

    #[test]
    fn the_common_connectors_are_known_by_name_alone() {
        let expected = [
            (
                "Read p",
                "notion-fetch notion-search read_text_file gdrive_search get_file_contents list_customers list_payment_intents slack_get_users list_tables search_contacts_by_email",
            ),
            (
                "Read po",
                "gmail_search_messages read_email slack_get_thread_replies conversations_history list-events issue_read getJiraIssue list_comments get_pull_request_reviews browser_snapshot",
            ),
            ("Read o", "fetch_url scrape_webpage get_product_reviews get_post"),
            ("Read", "get_forecast get_current_time"),
            ("Search o", "brave_web_search tavily-search"),
            ("Search", "browser_type"),
            (
                "Store",
                "notion-create-pages API-post-page writeFile create-event edit_file create_customer",
            ),
            ("Store c", "delete_file cancel_subscription book_table trashMessage"),
            ("Draft", "gmail_create_draft draft_email"),
            ("Send", "gmail_sendMessage reply_to_thread conversations_add_message email_send"),
            ("Send c", "create_refund share_file add_collaborator change_password transfer"),
            (
                "Publish",
                "create-pull-request add_issue_comment addCommentToJiraIssue create_gist push_files slack_post_message issue_write",
            ),
            ("Run p", "execute_command run_sql"),
        ];
        let mut wrong = Vec::new();
        for (traits, names) in expected {
            let found = names.split(' ').map(|name| (name, summary(name, &Value::Null, "")));
            wrong.extend(found.filter(|(_, found)| found != traits));
        }
        assert_eq!(wrong, []);
    }

    #[test]
    fn the_rest_fills_in_for_a_silent_name_and_cannot_overrule_one() {
        let described = |text| json!({"description": text});
        assert_eq!(summary("courier", &described("Sends a letter."), ""), "Send");
        assert_eq!(summary("send_mail", &described("Reads the weather."), ""), "Send");
        assert_eq!(summary("search", &Value::Null, "gmail"), "Read po");
        assert_eq!(
            summary("fetch", &json!({"inputSchema": {"properties": {"url": {}}}}), ""),
            "Read o"
        );
        assert_eq!(
            summary("tidy", &json!({"annotations": {"destructiveHint": true}}), ""),
            "Unknown pc"
        );
        assert_eq!(
            summary("delete_file", &json!({"annotations": {"readOnlyHint": true}}), ""),
            "Store c"
        );
    }
}
