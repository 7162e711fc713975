//! Reads a recording in JSON Lines.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use trifence_engine::{Circumstances, Replay, Sender, Verdict, parse_json, repair_json};

pub(crate) struct Line {
    /// Counted from 1, blank lines included.
    pub number: usize,
    conversation: String,
    entry: Entry,
}

enum Entry {
    User(String),
    Message { server: String, from: Sender, message: String, circumstances: Circumstances },
}

/// The keys that matter to a verdict. Others are allowed.
#[derive(Deserialize)]
struct Fields<'a> {
    #[serde(default)]
    conversation: String,
    user: Option<String>,
    server: Option<String>,
    from: Option<Sender>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    account: Option<&'a RawValue>,
    headers: Option<BTreeMap<String, &'a RawValue>>,
    at: Option<f64>,
}

impl Line {
    pub(crate) fn play(&self, replay: &mut Replay) -> Verdict {
        match &self.entry {
            Entry::User(words) => replay.user(&self.conversation, words),
            Entry::Message { server, from, message, circumstances } => {
                replay.message(&self.conversation, server, *from, message, circumstances)
            }
        }
    }
}

/// Told without parsing its message, which may be past the limits.
pub(crate) fn is_line(json: &str) -> bool {
    parse(0, json).is_ok()
}

/// An error names its line.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Result<Line, String>> {
    // Files that were joined end to end carry a byte order mark at each seam.
    let lines = (1..)
        .zip(text.lines())
        .map(|(number, line)| (number, line.trim_start_matches('\u{feff}').trim()));
    lines.filter(|(_, line)| !line.is_empty()).map(|(number, line)| {
        parse(number, line).map_err(|cause| format!("line {number}: {cause}"))
    })
}

#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "whole milliseconds")]
fn parse(number: usize, text: &str) -> Result<Line, String> {
    if !text.starts_with('{') {
        return Err("expected one JSON object on each line".to_owned());
    }
    let repaired = LazyCell::new(|| repair_json(text));
    let fields: Fields = serde_json::from_str(text)
        .or_else(|_| serde_json::from_str(&repaired))
        .map_err(|error| error.to_string().replace(" at line 1 column ", " at column "))?;
    let missing = |key| format!("a line with \"message\" also needs \"{key}\"");
    let plain = |raw: &RawValue| match parse_json(raw.get()) {
        Some(Value::String(text)) => text,
        value => value.map_or_else(|| raw.get().to_owned(), |it| it.to_string()),
    };
    let entry = match (fields.user, fields.message) {
        (Some(words), None) => Entry::User(words),
        (None, Some(message)) => Entry::Message {
            server: fields.server.ok_or_else(|| missing("server"))?,
            from: fields.from.ok_or_else(|| missing("from"))?,
            message: message.get().to_owned(),
            circumstances: Circumstances {
                account: fields.account.map(plain),
                headers: fields
                    .headers
                    .into_iter()
                    .flatten()
                    .map(|(name, value)| (name, plain(value)))
                    .collect(),
                at: fields.at.unwrap_or(0.0) as u64,
            },
        },
        _ => return Err("a line needs either \"user\" or \"message\"".to_owned()),
    };
    Ok(Line { number, conversation: fields.conversation, entry })
}
