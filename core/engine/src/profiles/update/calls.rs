//! The operations that a tool call stands for: itself, or those inside a wrapper tool.

use serde_json::{Map, Value};

use super::name::Name;
use super::parameter::holds_arguments;
use super::patch::{Locator, Update};
use super::roles::Part;
use super::shape::Shape;
use crate::json;
use crate::lexicon::{Field, Key};
use crate::profiles::capabilities::Effect;
use crate::profiles::catalog::Catalog;
use crate::profiles::profile::Updates;
use crate::text::words;

/// In one wrapper. A call with more is taken as a whole.
const MAX_WRAPPED: usize = 100;
const MAX_KEYS: usize = 64;
const MAX_SELECTOR: usize = 120;
const MAX_ID: usize = 500;

type Arguments = Map<String, Value>;

/// One operation, under its real name.
pub(crate) struct Invocation {
    pub name: String,
    /// The values among its arguments that may name something.
    pub scalars: Vec<Locator>,
    pub effect: Effect,
    /// `None` unless it is an update.
    pub update: Option<Update>,
}

/// Never empty.
pub(crate) fn invocations(
    tool: &str,
    arguments: &Arguments,
    server: &str,
    catalog: &Catalog,
) -> Vec<Invocation> {
    let read = |name: &str, arguments: &Arguments, is_wrapped: bool| {
        let keys: Vec<_> = arguments.keys().take(MAX_KEYS).map(String::as_str).collect();
        let (capabilities, entry) = catalog.look_up(server, name, &keys);
        let profile = Updates::of(entry);
        let update = match catalog.tool(server, name) {
            Some(listed) => listed.update.as_ref().and_then(|it| it.sort(name, arguments, profile)),
            None => Shape::of_call(name, arguments, profile, is_wrapped || entry.is_some())
                .and_then(|it| it.sort(name, arguments, profile))
                .map(|update| Update { settable: Vec::new(), ..update }),
        };
        let values = arguments.iter().flat_map(|(key, value)| {
            value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice)
                .iter()
                .map(move |it| (key, it))
        });
        let is_short =
            |it: &Value| it.is_number() || it.as_str().is_some_and(|it| it.len() <= MAX_ID);
        let scalars = values
            .filter(|(_, it)| is_short(it))
            .take(MAX_KEYS)
            .map(|(key, it)| Locator::new(key, it));
        Invocation {
            name: name.to_owned(),
            scalars: scalars.collect(),
            effect: capabilities.effect,
            update,
        }
    };
    let shape = catalog.tool(server, tool).and_then(|it| it.update.as_ref());
    let is_own = shape.is_some_and(|it| it.fields.has(Part::Id))
        || Name::new(tool).verb.is_some_and(|_| !is_vague(tool));
    match wrapped(arguments).filter(|_| !is_own) {
        Some(calls) => calls.iter().map(|(name, arguments)| read(name, arguments, true)).collect(),
        None => vec![read(tool, arguments, false)],
    }
}

/// `executeWrite` and `stripe_api_write` do not say what they write.
fn is_vague(tool: &str) -> bool {
    words(tool).iter().any(|it| ["execute", "api", "call", "run", "invoke"].contains(&it.as_str()))
}

/// The name and the arguments of each operation. `None` for a call that is no wrapper.
fn wrapped(arguments: &Arguments) -> Option<Vec<(String, Arguments)>> {
    if let Some(call) = unwrap(arguments) {
        return Some(vec![call]);
    }
    let mut lists = arguments.values().filter_map(Value::as_array);
    let calls =
        lists.find(|it| it.first().is_some_and(Value::is_object) && it.len() <= MAX_WRAPPED)?;
    calls.iter().map(|it| unwrap(it.as_object()?)).collect()
}

fn unwrap(call: &Arguments) -> Option<(String, Arguments)> {
    let (mut name, mut arguments, mut orders) = (Vec::new(), None, Arguments::new());
    for (key, value) in call.iter().take(MAX_KEYS) {
        let role = Key::new(key);
        let is_selector =
            role.is(Field::SELECTOR) || role.noun.contains(Field::SELECTOR) || key == "name";
        let holds_arguments = holds_arguments(key);
        let parsed =
            value.as_str().filter(|_| holds_arguments).and_then(|it| json::parse(it.as_bytes()));
        match parsed.as_ref().unwrap_or(value) {
            Value::Object(inner) if holds_arguments => {
                arguments.get_or_insert_with(Arguments::new).extend(inner.clone());
            }
            Value::String(word)
                if is_selector && word.len() <= MAX_SELECTOR && !word.contains(' ') =>
            {
                name.push(word.clone());
            }
            // Some wrappers fill the arguments in from a sentence.
            Value::String(text) if role.is(Field::INSTRUCTION) && !text.is_empty() => {
                orders.insert(key.clone(), value.clone());
            }
            _ => {}
        }
    }
    let mut arguments = arguments.filter(|_| !name.is_empty())?;
    arguments.extend(orders);
    Some((name.join(" "), arguments))
}
