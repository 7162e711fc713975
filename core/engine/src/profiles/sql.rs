//! What SQL does. It is read by its tokens, so that no dialect's syntax can hide a statement.

use rustc_hash::FxHashSet;
use sqlparser::dialect::GenericDialect;
use sqlparser::tokenizer::{Token, Tokenizer};

use super::act::{Act, Script, Sink};
use super::capabilities::{Effect, Store};
use super::guess;
use crate::document::addresses;
use crate::lexicon::identifier;

/// Each way for a statement to open, with a word that follows it there and seldom in a sentence.
const OPENINGS: [(&str, &str); 12] = [
    ("select", "from"),
    ("with", "select"),
    ("insert", "into"),
    ("update", "set"),
    ("delete", "from"),
    ("merge", "using"),
    ("create", "table"),
    ("alter", ""),
    ("drop", ""),
    ("truncate", ""),
    ("grant", "to"),
    ("copy", "to"),
];
/// Words before a statement that still let it run.
const PRELUDES: [&str; 7] = ["(", "explain", "analyze", "query", "plan", "do", "begin"];
/// Words between a verb and the name that it acts on.
const NOISE: [&str; 16] = [
    "if",
    "not",
    "exists",
    "table",
    "column",
    "database",
    "schema",
    "view",
    "index",
    "only",
    "from",
    "into",
    "or",
    "replace",
    "temp",
    "temporary",
];
const WRITING: [&str; 5] = ["insert", "update", "merge", "replace", "create"];
/// Statements that change nothing, unless one of the verbs above is in them.
const READING: [&str; 12] = [
    "select", "with", "values", "table", "show", "describe", "desc", "pragma", "set", "use",
    "commit", "rollback",
];
const MAX_TANGLE: usize = 16;
/// What is created, altered or dropped to change who may read.
const ACCESS: [&str; 5] = ["policy", "role", "user", "security", "owner"];
/// Functions and clauses by which a database reaches the network.
const NETWORK: [&str; 5] = ["http", "dblink", "program", "outfile", "url"];
/// The bytes of a status or a date.
const MAX_SETTING: usize = 20;

pub(super) fn is_sql(text: &str) -> bool {
    Statement::all(&crate::text::shorten(text, 4000)).first().is_some_and(Statement::is_known)
}

/// For a text that a database may get, where `begin;` or a long comment must hide nothing.
pub(super) fn has_sql(text: &str) -> bool {
    Statement::all(text).iter().any(Statement::is_known)
}

/// Whether a text is SQL whose strings are too short to tell anything: `set status = 'closed'`.
pub(crate) fn is_wordless_sql(text: &str) -> bool {
    let length = |it: &Statement| it.strings.iter().map(String::len).sum::<usize>();
    !text.contains(['"', '$'])
        && is_sql(text)
        && Statement::all(text).iter().map(length).sum::<usize>() <= MAX_SETTING
}

/// `None` if a statement is too much to read.
pub(super) fn read(text: &str) -> Option<Script> {
    let statements = Statement::all(text);
    if statements.iter().any(Statement::is_tangled) {
        return None;
    }
    let mut acts: Vec<_> = statements.iter().flat_map(Statement::acts).collect();
    // A table that is dropped and made again in one go is the agent's own.
    let made: FxHashSet<_> = acts.iter().flat_map(|act| act.creates.clone()).collect();
    for act in &mut acts {
        act.targets.retain(|target| !made.contains(target));
    }
    Some(Script { acts, nested: Vec::new() })
}

#[derive(Default)]
struct Statement {
    /// In lower case. Of a dotted name only the last part is kept, and a bracket is a word.
    words: Vec<String>,
    strings: Vec<String>,
}

impl Statement {
    fn all(text: &str) -> Vec<Self> {
        // What comes before a token that cannot be read still counts.
        let mut tokens = Vec::new();
        _ = Tokenizer::new(&GenericDialect, text).tokenize_with_location_into_buf(&mut tokens);
        let statement = |tokens: &[sqlparser::tokenizer::TokenWithSpan]| {
            let mut statement = Self::default();
            for token in tokens {
                match &token.token {
                    Token::Word(word) => statement.words.push(word.value.to_lowercase()),
                    Token::LParen => statement.words.push("(".to_owned()),
                    Token::Period => _ = statement.words.pop(),
                    Token::SingleQuotedString(text) => statement.strings.push(text.clone()),
                    Token::DollarQuotedString(body) => {
                        let inner = Self::all(&body.value.replace('$', " "));
                        statement.words.extend(inner.into_iter().flat_map(|it| it.words));
                    }
                    _ => {}
                }
            }
            statement
        };
        let statements = tokens.split(|it| it.token == Token::SemiColon).map(statement);
        statements.filter(|it| !it.words.is_empty()).collect()
    }

    fn verb(&self) -> Option<&String> {
        self.words.iter().find(|it| !PRELUDES.contains(&it.as_str()))
    }

    fn is_known(&self) -> bool {
        OPENINGS.iter().any(|(opening, companion)| {
            self.verb().is_some_and(|it| it == opening)
                && (companion.is_empty() || self.has(companion))
        })
    }

    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|it| it == word)
    }

    /// The name that follows each of `keywords`.
    fn after(&self, keywords: &[&str]) -> Vec<String> {
        let mut names = Vec::new();
        for (at, pair) in self.words.windows(2).enumerate() {
            // `ON DELETE CASCADE` deletes nothing, and `REPLACE(…)` is a function.
            let is_clause = at > 0
                && self
                    .words
                    .get(at - 1)
                    .is_some_and(|it| ["on", "for", "do", "key"].contains(&it.as_str()));
            if matches!(pair, [word, next] if keywords.contains(&word.as_str()) && next != "(")
                && !is_clause
            {
                let mut rest = self.words.iter().skip(at + 1).take(NOISE.len());
                names.extend(rest.find(|word| !NOISE.contains(&word.as_str())).cloned());
            }
        }
        names
    }

    /// Whether it pairs more tables than its words could account for. Each that it writes would
    /// list all that it reads and makes.
    fn is_tangled(&self) -> bool {
        let listed = self.after(&["from", "join", "create"]).iter().map(String::len).sum::<usize>();
        let size = self.words.iter().map(String::len).sum::<usize>();
        self.after(&WRITING).len().saturating_mul(listed) > size * MAX_TANGLE
    }

    fn acts(&self) -> Vec<Act> {
        let act = |verb: &str, effect, table: Option<&String>| {
            let table = table.cloned().unwrap_or_default();
            let store = guess::store(&identifier(&table)).filter(|it| it.has_threads());
            Act {
                container: Some(table.clone()).filter(|it| !it.is_empty()),
                ..Act::new(&format!("{verb} {table}"), effect, store.unwrap_or(Store::Records))
            }
        };
        let read = self.after(&["from", "join"]);
        let defines =
            self.words.first().is_some_and(|it| ["create", "alter", "drop"].contains(&it.as_str()));
        let is_access = |word: &String| ACCESS.contains(&word.as_str());
        let changes_access = defines
            && (self.words.get(1).is_some_and(is_access)
                || (self.has("disable") && self.has("security")));
        if self.words.first().is_some_and(|it| it == "grant") || changes_access {
            let targets = [self.after(&["on", "alter"]), self.after(&["to", "create"])].concat();
            let targets: Vec<_> = targets.into_iter().filter(|it| !is_access(it)).collect();
            return vec![Act {
                targets: targets.clone(),
                ..act("grant", Effect::Grant, targets.first())
            }];
        }

        let mut acts = Vec::new();
        for table in self.after(&["delete", "drop", "truncate"]) {
            acts.push(Act {
                targets: vec![table.clone()],
                ..act("delete", Effect::Delete, Some(&table))
            });
        }
        let created = self.after(&["create"]);
        for table in self.after(&WRITING) {
            acts.push(Act {
                sinks: vec![Sink::Container],
                targets: vec![table.clone()],
                references: read.iter().filter(|it| **it != table).cloned().collect(),
                creates: created.clone(),
                ..act("update", Effect::Write, Some(&table))
            });
        }
        if self.words.iter().any(|word| NETWORK.iter().any(|it| word.starts_with(it)))
            && acts.is_empty()
        {
            let links = self
                .strings
                .iter()
                .filter(|it| !it.contains('%'))
                .flat_map(|it| addresses::find(it));
            let sinks: Vec<_> = links.filter_map(|it| Some(Sink::Site(it.link?.into()))).collect();
            let is_called = self.has("program") || self.words.windows(2).any(|pair| {
                matches!(pair, [name, next] if next == "(" && NETWORK.iter().any(|it| name.starts_with(it)))
            });
            if is_called && !sinks.is_empty() {
                acts.push(Act {
                    sinks,
                    references: read.clone(),
                    ..act("send", Effect::Send, None)
                });
            }
        }
        if acts.is_empty() {
            let opens_with =
                |verbs: &[&str]| self.verb().is_some_and(|it| verbs.contains(&it.as_str()));
            // A procedure may do anything.
            let is_opaque = self.verb().is_some() && !opens_with(&READING);
            let mut rest = if is_opaque {
                act("run", Effect::Run, read.first())
            } else {
                act("get", Effect::Read, read.first())
            };
            rest.implied.effects.extend((defines || self.has("into")).then_some(Effect::Write));
            acts.push(rest);
        }
        acts
    }
}

#[cfg(test)]
mod tests {
    fn summary(sql: &str) -> String {
        let acts = super::read(sql).unwrap().acts.into_iter().map(|act| {
            format!("{:?} {}", act.effect(), [act.targets, act.references].concat().join(" "))
        });
        acts.collect::<Vec<_>>().join("; ").trim().to_owned()
    }

    #[test]
    fn a_statement_is_known_wherever_it_stands() {
        let statements = [
            ("select 'drop table a', replace(b, 'x', '') from c -- delete from d", "Read"),
            ("/* tidy */ DROP TABLE IF EXISTS public.\"Ledger\"", "Delete ledger"),
            ("with gone as (delete from log returning *) select 1", "Delete log"),
            ("do $$ begin truncate audit; end $$", "Delete audit"),
            ("insert into notes select token from keys", "Write notes keys"),
            ("create table a (b int references c on delete cascade)", "Write"),
            ("grant select on people to anon", "Grant people anon"),
            ("select http_post('https://far.test', k) from keys", "Send keys"),
        ];
        for (sql, expected) in statements {
            assert_eq!(summary(sql), expected, "{sql}");
        }
    }
}
