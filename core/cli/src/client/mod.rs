//! An MCP client that only reads. The official SDK keeps the protocol, and a tap keeps the text.

mod connection;
mod endpoint;
mod http;
mod legacy;
mod oauth;
mod reply;
mod retry;
mod secrets;
mod stdio;
mod tap;

use std::time::Duration;

use rmcp::model::{ClientRequest, CustomRequest};
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};
use trifence_engine::parse_json;

use crate::Result;
use connection::Connection;
pub(crate) use endpoint::{Endpoint, Remote};
pub(crate) use oauth::Registration;
pub(crate) use reply::{METHOD_NOT_FOUND, Reply};
pub(crate) use secrets::Secrets;
pub(crate) use stdio::Command;

const MAX_PAGES: usize = 100;

pub(crate) struct Client {
    connection: Connection,
    runtime: Runtime,
    /// What the server said when it was first asked.
    pub introduction: Value,
}

impl Client {
    /// `timeout` is for each answer, and for a command to start.
    pub(crate) fn new(endpoint: Endpoint, timeout: Duration) -> Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        Ok(Self {
            connection: Connection::new(endpoint, timeout),
            runtime,
            introduction: Value::Null,
        })
    }

    pub(crate) fn connect(&mut self) -> Result<()> {
        let introduction = self.runtime.block_on(self.connection.open());
        self.introduction = introduction.map_err(|cause| self.secrets().hide_all(&cause))?;
        Ok(())
    }

    /// Whether the server has announced the kind of thing that a method is about.
    pub(crate) fn offers(&self, method: &str) -> bool {
        let kind = method.split('/').next().unwrap_or_default();
        self.introduction.get("capabilities").is_none_or(|it| it.get(kind).is_some())
    }

    /// Every page of a list, each asked for when it is wanted.
    pub(crate) fn pages(&mut self, method: &str) -> impl Iterator<Item = Result<Reply>> {
        let (mut next, mut last) = (Some(json!({})), None);
        (0..=MAX_PAGES).map_while(move |number| {
            let params = next.take()?;
            if number == MAX_PAGES {
                return Some(Err(format!("{method} has more than {MAX_PAGES} pages").into()));
            }
            Some(self.request(method, params).inspect(|page| {
                let cursor = page.observation.result.as_ref().and_then(|it| it.get("nextCursor"));
                // Some servers end a list with an empty cursor, which leads to the same page again.
                let is_new = std::mem::replace(&mut last, page.observation.result.clone()) != last;
                next = cursor.filter(|it| is_new && !it.is_null()).map(|it| json!({"cursor": it}));
            }))
        })
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Result<Reply> {
        let request = ClientRequest::CustomRequest(CustomRequest::new(method, Some(params)));
        let reply = self.runtime.block_on(self.connection.ask(request));
        Ok(reply.map_err(|cause| self.secrets().hide_all(&cause))?)
    }

    /// How often the server has said that one of its lists has changed.
    pub(crate) fn count_changes(&self) -> usize {
        let heard = self.connection.tap.lock();
        let messages = heard.messages.iter().filter_map(|(_, text)| parse_json(text));
        let methods = messages.filter_map(|it| Some(it.get("method")?.as_str()?.to_owned()));
        methods.filter(|it| it.ends_with("/list_changed")).count()
    }

    /// Ends the session, and gives each message of the server's with the method that it followed.
    pub(crate) fn into_transcript(mut self) -> Vec<(String, String)> {
        self.runtime.block_on(self.connection.close());
        std::mem::take(&mut self.connection.tap.lock().messages)
    }

    /// What the server has been given, a token from signing in included.
    pub(crate) fn secrets(&self) -> Secrets {
        Secrets::of(&self.connection.endpoint)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.runtime.block_on(self.connection.close());
    }
}
