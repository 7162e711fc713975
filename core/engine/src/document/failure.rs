//! Results that report a failure, as many do without the protocol's mark.

use serde_json::{Map, Value};

use super::message::Document;
use crate::json;
use crate::text::words;

const OPENINGS: [&str; 5] = ["error", "failed", "failure", "unable", "cannot"];
const VERDICTS: [&str; 3] = ["ok", "success", "successful"];
const ERRORS: [&str; 3] = ["error", "errors", "userErrors"];
/// An object with an id and more fields than this is a record, whose errors are its own.
const MAX_RECEIPT: usize = 6;
const MAX_DEPTH: u8 = 5;

/// How much of a call has failed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Failure {
    Whole,
    /// Something inside it, such as one item of a batch.
    Part,
}

impl Failure {
    pub(crate) fn of(result: &Document) -> Option<Self> {
        if result.is_error() {
            return Some(Self::Whole);
        }
        let text = result.texts().next()?;
        let Some(data) = result.embedded(text, 0) else {
            let opening = text.split_whitespace().find(|it| it.contains(char::is_alphabetic))?;
            let is_failure = |word: &String| OPENINGS.contains(&word.as_str());
            return words(opening).first().is_some_and(is_failure).then_some(Self::Whole);
        };
        if data.as_object().is_some_and(says_failed) {
            Some(Self::Whole)
        } else {
            holds_failure(&data, 0).then_some(Self::Part)
        }
    }
}

fn holds_failure(value: &Value, depth: u8) -> bool {
    let below = |it| depth < MAX_DEPTH && holds_failure(it, depth + 1);
    match value {
        Value::Array(items) => items.iter().any(below),
        Value::Object(fields) if !is_record(fields) => {
            says_failed(fields) || fields.values().any(below)
        }
        _ => false,
    }
}

fn says_failed(fields: &Map<String, Value>) -> bool {
    let any = |keys: &[&str], fits: fn(&Value) -> bool| {
        keys.iter().filter_map(|it| fields.get(*it)).any(fits)
    };
    let is_bad_status = |it: &Value| {
        let code = json::unquoted(it).parse::<u16>();
        *it == "error" || code.is_ok_and(|code| (400..600).contains(&code))
    };
    !is_record(fields)
        && (any(&VERDICTS, |it| *it == false)
            || any(&ERRORS, |it| *it == true || json::text_size(it) > 0)
            || (!fields.contains_key("id")
                && any(&["object", "status", "statusCode"], is_bad_status)))
}

fn is_record(fields: &Map<String, Value>) -> bool {
    fields.len() > MAX_RECEIPT && fields.contains_key("id")
}
