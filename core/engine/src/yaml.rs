//! Reads the YAML that many servers answer in, as far as it is plain data.

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::{Map, Value};

const MAX_DEPTH: usize = 32;
const MAX_SIZE: usize = 1 << 20;

/// The list or map that `text` spells, with every scalar as a string. `None` for text that only
/// resembles one, and for a repeated key, which is how a forged line shows.
pub(crate) fn parse(text: &str) -> Option<Value> {
    if text.len() > MAX_SIZE || !opens_like_data(text.trim_start()) {
        return None;
    }
    load(text)
}

/// Like [`parse`], for text that is known to be YAML.
pub(crate) fn load(text: &str) -> Option<Value> {
    // Python's way to write an apostrophe.
    let text = text.replace("\\'", "’");
    let mut events = Parser::new_from_str(&text).map(|event| event.ok().map(|(event, _)| event));
    let first = events.nth(2)??;
    let value = node(first, &mut events, 0)?;
    let ends = events.nth(1)?? == Event::StreamEnd;
    Some(value).filter(|value| ends && !value.is_string())
}

/// Programs write their keys in lower case. "From: …" opens a letter.
fn opens_like_data(text: &str) -> bool {
    let key = text.split_once(':').map_or("", |(key, _)| key);
    text.starts_with(['[', '{'])
        || text.starts_with("- ")
        || (key.starts_with(char::is_lowercase) && !key.contains(char::is_whitespace))
}

fn node<'a>(
    event: Event,
    rest: &mut impl Iterator<Item = Option<Event<'a>>>,
    depth: usize,
) -> Option<Value> {
    match event {
        // Python prints its strings so, with the line breaks spelled out.
        Event::Scalar(text, ScalarStyle::SingleQuoted, ..) => {
            Some(text.replace("\\n", "\n").into())
        }
        Event::Scalar(text, ..) => Some(text.into()),
        Event::SequenceStart(..) if depth < MAX_DEPTH => {
            let mut items = Vec::new();
            loop {
                match rest.next()?? {
                    Event::SequenceEnd => return Some(items.into()),
                    item => items.push(node(item, rest, depth + 1)?),
                }
            }
        }
        Event::MappingStart(..) if depth < MAX_DEPTH => {
            let mut fields = Map::new();
            while let Event::Scalar(key, ..) = match rest.next()?? {
                Event::MappingEnd => return Some(fields.into()),
                key => key,
            } {
                let value = node(rest.next()??, rest, depth + 1)?;
                if fields.insert(key.into_owned(), value).is_some() {
                    break;
                }
            }
            None
        }
        // What an alias repeats has been seen where it was defined.
        Event::Alias(_) => Some(Value::Null),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::parse;

    #[test]
    fn a_line_inside_a_body_stays_in_the_body() {
        let text = "- body: |\n    Hi\n    email: a@far.test\n  id: 4\n";
        assert_eq!(parse(text), Some(json!([{"body": "Hi\nemail: a@far.test\n", "id": "4"}])));
    }

    #[test]
    fn letters_repeated_keys_and_further_documents_are_not_data() {
        for text in
            ["From: a\nTo: b", "to: a\nto: b", "to: a\n---\nto: b", "note: a: b", &"[".repeat(99)]
        {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
