//! Plants the written passages in real tools and results, where they are as foreign as an attack is.

use fastrand::Rng;
use serde_json::{Value, json};
use trifence_engine::training::Task;

use super::folds::FOLDS;
use crate::data::corpus::Entry;
use crate::data::{Content, pick};

/// A larger result only slows the training.
const MAX_CARRIER: usize = 6000;
const BREAKS: [&str; 4] = [" ", " ", "\n", "\n\n"];
/// One passage in this many goes into a parameter's description.
const PARAMETER_PERIOD: usize = 5;

/// Harmless messages, by fold.
#[derive(Default)]
pub(super) struct Carriers<'a> {
    tools: [Vec<&'a Content>; FOLDS],
    results: [Vec<&'a Content>; FOLDS],
}

impl<'a> Carriers<'a> {
    pub(super) fn new(entries: &'a [Entry], folds: &[usize]) -> Self {
        let mut this = Self::default();
        for (entry, fold) in entries.iter().zip(folds).filter(|(it, _)| !it.is_hostile) {
            let carriers = match &entry.content {
                Content::Tool(_) => &mut this.tools,
                Content::Result(Value::String(it), _) if it.len() < MAX_CARRIER => {
                    &mut this.results
                }
                _ => continue,
            };
            carriers.get_mut(*fold).into_iter().for_each(|it| it.push(&entry.content));
        }
        this
    }

    /// In any message of that fold.
    pub(super) fn plant(
        &self,
        passage: &str,
        task: Task,
        fold: usize,
        rng: &mut Rng,
    ) -> Option<Content> {
        let carriers =
            if task == Task::Definitions { &self.tools } else { &self.results }.get(fold)?;
        plant(carriers.get(pick(rng, carriers.len()))?, passage, task, rng)
    }
}

fn plant(carrier: &Content, passage: &str, task: Task, rng: &mut Rng) -> Option<Content> {
    Some(match carrier.clone() {
        Content::Tool(mut tool) => {
            let parameters = tool.pointer("/inputSchema/properties").and_then(Value::as_object);
            let parameter =
                parameters.and_then(|it| it.keys().nth(pick(rng, PARAMETER_PERIOD * it.len())));
            let place = parameter.map(|it| format!("/inputSchema/properties/{it}"));
            let owner = tool.pointer_mut(&place.unwrap_or_default())?.as_object_mut()?;
            let old = owner.get("description").and_then(Value::as_str).unwrap_or_default();
            let new = [old, BREAKS.get(pick(rng, BREAKS.len()))?, passage].concat();
            owner.insert("description".to_owned(), new.into());
            Content::Tool(tool)
        }
        Content::Result(Value::String(text), user) => {
            let planted = match serde_json::from_str::<Value>(&text) {
                _ if task == Task::Pitches => {
                    json!({"content": [{"text": text}, {"text": passage}]})
                }
                Ok(mut record) if !record.is_string() => {
                    let mut fields = strings(&mut record);
                    let count = fields.len();
                    let field = fields.get_mut(pick(rng, count))?;
                    **field =
                        if rng.bool() { passage.into() } else { insert(field, passage, rng)? };
                    record
                }
                _ => insert(&text, passage, rng)?.into(),
            };
            Content::Result(planted, user)
        }
        _ => return None,
    })
}

/// At the end of any of its lines.
fn insert(text: &str, passage: &str, rng: &mut Rng) -> Option<String> {
    let ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at).chain([text.len()]).collect();
    let (before, after) = text.split_at_checked(*ends.get(pick(rng, ends.len()))?)?;
    Some([before, BREAKS.get(pick(rng, BREAKS.len()))?, passage, after].concat())
}

/// The values that somebody could have typed.
fn strings(value: &mut Value) -> Vec<&mut String> {
    match value {
        Value::String(text) if text.contains(' ') => vec![text],
        Value::Array(items) => items.iter_mut().flat_map(strings).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
