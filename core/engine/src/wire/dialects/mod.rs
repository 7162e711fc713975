//! One file for each chat client. A dialect turns the client's traffic into [`Happening`]s, and
//! writes a denial in its format. Unknown fields and unknown events are ignored.

mod ag_ui;
mod ai_sdk;
mod anthropic;
mod chatgpt;
mod claude;
mod claude_rpc;
mod cloudflare;
mod hugging_chat;
mod libre_chat;
mod lobe_chat;
mod model;
mod open_webui;
mod openai;
mod reader;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use reader::{Names, Reader, Scratch};

/// The most that can be done about a call in some client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Reach {
    Warnings,
    Approvals,
    Blocking,
}

/// How a page knows a client's traffic. Each pattern means the same in Rust and in JavaScript.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Route {
    /// The name under which the page hands the traffic in.
    pub client: &'static str,
    /// Matches the address of an exchange or a socket.
    pub url: Option<&'static str>,
    /// All of these match the body of a request, wherever it goes.
    pub body: &'static [&'static str],
    /// Matches what must wait for a verdict: an approval, or a call that the page runs.
    pub acts: Option<&'static str>,
    /// Whether the replies are read too.
    pub reads_replies: bool,
}

/// `None` from a reading function means that the format is not recognised.
pub(crate) struct Dialect {
    pub route: Route,
    /// `None` if the traffic says nothing about who runs the tools.
    pub reach: Option<Reach>,
    /// Whether it was built from descriptions of a closed service, and never tried against it.
    pub is_untried: bool,
    /// Reads a request's body, or a socket's outgoing message.
    pub sent: fn(&mut Reader, &[u8]) -> Option<()>,
    /// Reads one frame of a reply, or a socket's incoming message.
    pub received: fn(&mut Reader, &str, &[u8]) -> Option<()>,
    /// The message with the approvals or calls of these ids turned into denials. `None` where
    /// that format is not confirmed, and the request fails instead.
    pub deny: fn(&[u8], &[&str], &str) -> Option<String>,
}

/// The first that fits is meant.
pub(crate) static DIALECTS: [&Dialect; 13] = [
    &chatgpt::DIALECT,
    &claude::DIALECT,
    &claude_rpc::DIALECT,
    &open_webui::DIALECT,
    &libre_chat::DIALECT,
    &lobe_chat::DIALECT,
    &hugging_chat::DIALECT,
    &cloudflare::DIALECT,
    &ag_ui::DIALECT,
    &openai::DIALECT,
    &anthropic::DIALECT,
    &ai_sdk::DIALECT,
    &model::DIALECT,
];

/// The routes of every client, for the page.
pub fn routes() -> impl Iterator<Item = &'static Route> {
    DIALECTS.iter().map(|dialect| &dialect.route)
}

/// The route that an exchange fits, as the page would find it.
pub fn route_for(url: &str, body: &str) -> Option<&'static Route> {
    static COMPILED: LazyLock<BTreeMap<&str, Regex>> = LazyLock::new(|| {
        let patterns = routes().flat_map(|route| route.url.iter().chain(route.body));
        patterns.filter_map(|pattern| Some((*pattern, Regex::new(pattern).ok()?))).collect()
    });
    let fits =
        |pattern: &str, text| COMPILED.get(pattern).is_some_and(|regex| regex.is_match(text));
    routes().find(|route| {
        route.url.is_none_or(|it| fits(it, url)) && route.body.iter().all(|it| fits(it, body))
    })
}

pub(crate) fn named(client: &str) -> Option<&'static Dialect> {
    DIALECTS.into_iter().find(|dialect| dialect.route.client == client)
}

fn cannot_deny(_: &[u8], _: &[&str], _: &str) -> Option<String> {
    None
}

fn parse(bytes: &[u8]) -> Option<Value> {
    serde_json::from_str(&crate::json::repair(&String::from_utf8_lossy(bytes))).ok()
}

fn text<'a>(value: &'a Value, path: &str) -> Option<&'a str> {
    value.pointer(path)?.as_str()
}

/// The items of the list at `path`, or none.
fn list<'a>(value: &'a Value, path: &str) -> impl DoubleEndedIterator<Item = &'a Value> + use<'a> {
    value.pointer(path).and_then(Value::as_array).into_iter().flatten()
}

fn list_mut<'a>(value: &'a mut Value, path: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    value.pointer_mut(path).and_then(Value::as_array_mut).into_iter().flatten()
}

fn set(object: &mut Value, key: &str, value: impl Into<Value>) {
    if let Some(fields) = object.as_object_mut() {
        fields.insert(key.to_owned(), value.into());
    }
}
