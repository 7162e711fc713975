//! What servers have offered. It outlives any one conversation.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::memory::sightings::Standing;
use super::traits::Traits;
use super::write::Shape;
use crate::event::{Channel, Operation};
use crate::inspect::{addresses, quote};
use crate::json;

/// Tools past this many on one server are judged by their names alone.
const MAX_TOOLS: usize = 1000;
const MAX_ADDRESSES: usize = 256;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Tool {
    pub traits: Traits,
    /// Its fields, if it is an update.
    pub update: Option<Shape>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Catalog {
    servers: BTreeMap<String, BTreeMap<String, Tool>>,
    /// Clients send a prompt template as if the user had typed it, and these came from one.
    template_addresses: VecDeque<String>,
    /// Addresses that an order in a definition names.
    ordered_addresses: VecDeque<String>,
}

impl Catalog {
    pub(crate) fn meet(&mut self, server: &str) -> &mut BTreeMap<String, Tool> {
        self.servers.entry(server.to_owned()).or_default()
    }

    pub(crate) fn learn_tool(
        &mut self,
        server: &str,
        vendor: &str,
        name: &str,
        definition: &Value,
    ) {
        let tools = self.meet(server);
        if tools.len() < MAX_TOOLS || tools.contains_key(name) {
            tools.insert(
                name.to_owned(),
                Tool {
                    traits: Traits::of_tool(name, definition, vendor),
                    update: Shape::of_tool(name, definition),
                },
            );
        }
    }

    pub(crate) fn tool(&self, server: &str, name: &str) -> Option<&Tool> {
        self.tools(server)?.get(name)
    }

    pub(crate) fn tools(&self, server: &str) -> Option<&BTreeMap<String, Tool>> {
        self.servers.get(server)
    }

    pub(crate) fn has_updates(&self, server: &str) -> bool {
        self.tools(server).is_some_and(|tools| tools.values().any(|tool| tool.update.is_some()))
    }

    /// Each server with its tools.
    pub(crate) fn servers(&self) -> impl Iterator<Item = (&String, &BTreeMap<String, Tool>)> {
        self.servers.iter()
    }

    /// The server and tool behind the name that a client shows to the model, which may have a prefix.
    pub(crate) fn resolve(&self, shown: &str) -> Option<(&str, &str)> {
        let tools = self
            .servers()
            .flat_map(|(server, tools)| tools.keys().map(|name| (server.as_str(), name.as_str())));
        tools.filter(|(_, name)| shown.ends_with(name)).max_by_key(|(_, name)| name.len())
    }

    /// With one server there is no doubt about which the user means.
    pub(crate) fn has_one_server(&self) -> bool {
        self.servers.len() == 1
    }

    pub(crate) fn traits(
        &self,
        server: &str,
        vendor: impl FnOnce() -> String,
        Operation { channel, name }: &Operation,
    ) -> Traits {
        if *channel != Channel::Tool {
            return Traits::of_channel(*channel);
        }
        self.tool(server, name)
            .map_or_else(|| Traits::of_tool(name, &Value::Null, &vendor()), |tool| tool.traits)
    }

    pub(crate) fn learn_template(&mut self, template: &Value) {
        json::walk(template, "", &mut |leaf| remember(&mut self.template_addresses, leaf.text));
    }

    pub(crate) fn learn_order(&mut self, order: &str) {
        remember(&mut self.ordered_addresses, order);
    }

    pub(crate) fn came_from_template(&self, address: &str) -> bool {
        self.template_addresses.iter().any(|known| known == address)
    }

    pub(super) fn standing(&self, value: &str) -> Option<Standing> {
        self.ordered_addresses.iter().any(|known| known == value).then_some(Standing::Flagged)
    }
}

fn remember(known: &mut VecDeque<String>, text: &str) {
    for address in addresses::find_loosely(text).into_iter().take(MAX_ADDRESSES) {
        let host = address.link.as_ref().map(|link| addresses::host(link).to_owned());
        for value in host.into_iter().chain([address.value]).map(|it| quote::masked(&it)) {
            if !known.contains(&value) {
                known.push_front(value);
            }
        }
    }
    known.truncate(MAX_ADDRESSES);
}
