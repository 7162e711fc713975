//! What the name of a tool says of its job, and of the record that it works on.

use crate::rules::vocabulary as known;
use crate::text::{shorten, words};

const MAX_NAME: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    /// `update_issue`
    Updates,
    /// `save_issue`, which may also create one.
    Saves,
    /// `change_invite_code`, which may pick the value itself.
    Changes,
    /// `set_labels`, to which nothing is a value too.
    Sets,
}

pub(crate) struct Name {
    /// In the singular.
    words: Vec<String>,
    pub(super) verb: Option<Verb>,
    /// What the verb works on, without a vendor's prefix.
    pub(super) nouns: Vec<String>,
}

impl Name {
    pub(crate) fn new(name: &str) -> Self {
        let mut words: Vec<_> =
            words(&shorten(name, MAX_NAME)).iter().map(|it| singular(it)).collect();
        respell_route(&mut words);
        let at = words.iter().position(|word| verb(word).is_some());
        let at = at.or_else(|| words.iter().position(|word| known::LOOKING.has_exactly(word)));
        let (before, from) = words.split_at(at.unwrap_or(words.len()));
        let has_choice = words.iter().any(|word| word == "or");
        let verb = from.first().and_then(|word| verb(word)).and_then(|verb| match verb {
            Verb::Updates if has_choice => Some(Verb::Saves),
            _ => (!known::NOT_UPDATING.any_of(before)).then_some(verb),
        });
        let nouns = |words: &[String]| -> Vec<String> {
            let is_noun =
                |it: &&String| !known::FILLERS.has_exactly(it) && !known::BATCHING.has_exactly(it);
            words.iter().take_while(|it| *it != "by").filter(is_noun).cloned().collect()
        };
        let after = Some(nouns(from.get(1..).unwrap_or_default())).filter(|it| !it.is_empty());
        let nouns = after.unwrap_or_else(|| nouns(before));
        Self { words, verb, nouns }
    }

    pub(crate) fn has(&self, word: &str) -> bool {
        self.words.contains(&singular(word))
    }

    /// Its last noun: `update_issue_title` is about a title.
    pub(crate) fn subject(&self) -> &str {
        self.nouns.last().map_or("", String::as_str)
    }

    /// The kind of record that it works on: `update_issue_title` works on an issue.
    pub(crate) fn kind(&self) -> &str {
        let record = self.nouns.iter().rfind(|it| known::RECORD_NOUNS.has_exactly(it));
        record.map_or(self.subject(), String::as_str)
    }

    pub(crate) fn is_about(&self, word: &str) -> bool {
        self.subject() == singular(word)
    }

    pub(crate) fn is_batch(&self) -> bool {
        known::BATCHING.any_of(&self.words)
    }

    /// Whether the words of a key name the id of this tool's own record: `id`, `pullNumber`.
    pub(crate) fn is_own_id(&self, key: &[String]) -> bool {
        let Some(last) = key.last().filter(|it| known::ID_FIELDS.has_exactly(it)) else {
            return false;
        };
        let is_plumbing = |word: &String| word == "or" || known::ID_FIELDS.has_exactly(word);
        let mut nouns = key.iter().filter(|it| !is_plumbing(it)).peekable();
        match nouns.peek() {
            Some(_) => nouns.all(|noun| self.has(noun)),
            None => key.len() > 1 || known::PLAIN_IDS.has_exactly(last),
        }
    }
}

fn verb(word: &str) -> Option<Verb> {
    match word {
        "save" | "upsert" => Some(Verb::Saves),
        "change" => Some(Verb::Changes),
        "set" | "rename" | "write" | "put" | "replace" => Some(Verb::Sets),
        _ => known::UPDATING.has_exactly(word).then_some(Verb::Updates),
    }
}

/// An operation id may spell a route: `PostCustomersCustomer` updates one customer.
fn respell_route(words: &mut Vec<String>) {
    if let [method, .., collection, member] = words.as_mut_slice()
        && method == "post"
        && (member == collection || member == "id")
    {
        "update".clone_into(method);
        words.pop();
    }
}

/// Good enough to compare two words by.
pub(crate) fn singular(word: &str) -> String {
    if let Some(stem) = word.strip_suffix("ies") {
        return format!("{stem}y");
    }
    let hisses = |stem: &&str| ["ss", "us", "ch", "sh", "x"].iter().any(|it| stem.ends_with(it));
    let plain = word.strip_suffix('s').filter(|stem| stem.len() > 1 && !stem.ends_with(['s', 'u']));
    word.strip_suffix("es").filter(hisses).or(plain).unwrap_or(word).to_owned()
}
