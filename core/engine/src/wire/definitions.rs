//! What a dialect says of a host's servers and their tools.

use serde_json::Value;

use super::reader::Reader;
use super::{marks, mcp};
use crate::document::Document;
use crate::event::EventKind;
use crate::subject::Subject;

const MAX_NAMES: usize = 200;
const MAX_NAME: usize = 200;

impl Reader<'_> {
    /// Definitions in MCP's shape, whatever the host calls their schema.
    pub(super) fn tools<'v>(&mut self, server: &str, tools: impl Iterator<Item = &'v Value>) {
        const SCHEMAS: [&str; 4] = ["inputSchema", "input_schema", "parameters", "params"];
        const KEPT: [&str; 4] = ["name", "title", "description", "annotations"];
        let (mut definitions, mut others) = (Vec::new(), Vec::new());
        for tool in tools {
            self.skip(tool);
            let schema = SCHEMAS.iter().find_map(|key| tool.get(key));
            let kept = KEPT.into_iter().filter_map(|key| Some((key, tool.get(key)?)));
            let fields = kept.chain(schema.map(|schema| ("inputSchema", schema)));
            definitions
                .push(Document::new("", fields.map(|(key, it)| (key, it.clone())).collect()));
            // A host's own fields are no part of what is pinned, and may still reach the model.
            let own = tool.as_object().into_iter().flatten();
            let own = own.filter(|(key, _)| !KEPT.iter().chain(&SCHEMAS).any(|it| it == key));
            others.extend(own.filter_map(|(_, it)| it.as_str()).filter(|it| marks::is_text(it)));
        }
        mcp::tool_events(definitions).for_each(|kind| self.say_of(server, kind));
        if !others.is_empty() {
            self.listing(server, &others.into());
        }
    }

    /// What a server says about its tools, outside a whole definition.
    pub(super) fn listing(&mut self, server: &str, texts: &Value) {
        self.skip(texts);
        self.say_of(
            server,
            EventKind::Statement(Subject::Listing, Document::new("", texts.clone())),
        );
    }

    pub(super) fn instructions(&mut self, server: &str, text: &str) {
        let document = Document::new("", text.into());
        self.skip(&document.value);
        self.say_of(server, EventKind::Statement(Subject::Instructions, document));
    }

    pub(super) fn name_server(&mut self, id: &str, name: &str) {
        if self.names.len() < MAX_NAMES {
            self.names.insert(id.to_owned(), crate::text::shorten(name.trim(), MAX_NAME));
        }
    }

    pub(super) fn server(&self, id: &str) -> String {
        self.names.get(id).map_or(id, String::as_str).to_owned()
    }
}
