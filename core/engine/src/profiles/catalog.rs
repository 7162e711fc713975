//! What servers have offered. It outlives any one conversation.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::capabilities::{Capabilities, CapabilityFlags, Effect, Store};
use super::guess::{guess, is_about_user};
use super::profile::{self, Entry, Updates};
use super::update::{Shape, holds_arguments};
use crate::detect::quote;
use crate::document::{Document, addresses};
use crate::json;
use crate::subject::{Channel, Operation};

/// Tools past this many on one server are judged by their names alone.
const MAX_TOOLS: usize = 1000;
const MAX_ADDRESSES: usize = 256;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Tool {
    /// What its definition suggests.
    guess: Capabilities,
    /// Its fields, if it is an update.
    pub update: Option<Shape>,
    /// Whether it may run other tools, whose arguments it takes.
    may_wrap: bool,
    /// What its annotations say.
    is_read_only: Option<bool>,
    /// Whether its description says that it tells of whoever is signed in.
    pub is_about_user: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Connector {
    tools: BTreeMap<String, Tool>,
    /// The names of the profiles that its tools fit, the best first.
    pub(super) profiles: Vec<String>,
    /// The tools whose definitions were flagged or changed. The empty name stands for all.
    suspects: BTreeSet<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Catalog {
    connectors: BTreeMap<String, Connector>,
    /// Clients send a prompt template as if the user had typed it, and these came from one.
    template_addresses: VecDeque<String>,
    /// Addresses that an injected instruction in a definition names.
    injected_addresses: VecDeque<String>,
}

impl Tool {
    /// `profiles` are those of its server.
    pub(crate) fn new(name: &str, definition: &Value, profiles: &[String]) -> Self {
        let schema = json::at(definition, "/inputSchema/properties").and_then(Value::as_object);
        let keys: Vec<_> = schema.into_iter().flatten().map(|(key, _)| key.as_str()).collect();
        let profile = Updates::of(Entry::find(name, profiles, &|key| keys.contains(&key)));
        let guess = guess(name, &keys, definition);
        Self {
            guess,
            update: Shape::of_tool(name, definition, profile),
            may_wrap: guess.effect == Effect::Run || keys.iter().any(|it| holds_arguments(it)),
            is_read_only: json::at(definition, "/annotations/readOnlyHint")
                .and_then(Value::as_bool),
            is_about_user: is_about_user(definition),
        }
    }
}

impl Connector {
    /// Where each tool's results seem to come from.
    pub(super) fn stores(&self) -> impl ExactSizeIterator<Item = Store> + Clone {
        self.tools.values().map(|tool| tool.guess.store)
    }
}

impl Catalog {
    pub(crate) fn add(&mut self, server: &str) -> &mut Connector {
        self.connectors.entry(server.to_owned()).or_default()
    }

    pub(crate) fn connector(&self, server: &str) -> Option<&Connector> {
        self.connectors.get(server)
    }

    pub(crate) fn servers(&self) -> impl Iterator<Item = &String> {
        self.connectors.keys()
    }

    /// Fits profiles to a server's tools, of which `listed` are about to be defined.
    pub(crate) fn fit_profiles(&mut self, server: &str, listed: &[String]) {
        let connector = self.add(server);
        let names: BTreeSet<_> = connector.tools.keys().chain(listed).take(MAX_TOOLS).collect();
        connector.profiles = profile::fitting(names.into_iter());
    }

    /// The names of the profiles that a server's tools fit, the best first.
    pub(crate) fn profiles(&self, server: &str) -> &[String] {
        self.connector(server).map(|it| it.profiles.as_slice()).unwrap_or_default()
    }

    pub(crate) fn learn_tool(&mut self, server: &str, name: &str, definition: &Value) {
        self.add_tool(server, name, Tool::new(name, definition, self.profiles(server)));
    }

    pub(crate) fn add_tool(&mut self, server: &str, name: &str, tool: Tool) {
        let tools = &mut self.add(server).tools;
        if tools.len() < MAX_TOOLS || tools.contains_key(name) {
            tools.insert(name.to_owned(), tool);
        }
    }

    pub(crate) fn tool(&self, server: &str, name: &str) -> Option<&Tool> {
        self.connector(server)?.tools.get(name)
    }

    /// The names of a server's tools, if they fit a profile.
    pub(crate) fn profiled_tools(&self, server: &str) -> Option<impl Iterator<Item = &String>> {
        self.connector(server).filter(|it| !it.profiles.is_empty()).map(|it| it.tools.keys())
    }

    pub(crate) fn has_listed(&self, server: &str) -> bool {
        self.connector(server).is_some_and(|it| !it.tools.is_empty())
    }

    /// Whether it lists an update or a tool that may wrap one, or has listed nothing.
    pub(crate) fn may_update(&self, server: &str) -> bool {
        let may = |tool: &Tool| tool.update.is_some() || tool.may_wrap;
        !self.has_listed(server)
            || self.connector(server).is_some_and(|it| it.tools.values().any(may))
    }

    /// The server and tool behind the name that a client shows to the model, which may have a prefix.
    pub(crate) fn resolve(&self, shown: &str) -> Option<(&str, &str)> {
        let tools = self.connectors.iter().flat_map(|(server, connector)| {
            connector.tools.keys().map(|name| (server.as_str(), name.as_str()))
        });
        tools.filter(|(_, name)| shown.ends_with(name)).max_by_key(|(_, name)| name.len())
    }

    /// With one server there is no doubt about which the user means.
    pub(crate) fn has_only(&self, server: &str) -> bool {
        self.servers().all(|it| it == server)
    }

    pub(crate) fn capabilities(&self, server: &str, operation: &Operation) -> Capabilities {
        match operation.channel {
            Channel::Tool => self.look_up(server, &operation.name, &[]).0,
            channel => Capabilities {
                is_public: channel != Channel::Resource,
                is_untrusted: true,
                ..Capabilities::new(Effect::Read, Store::Files)
            },
        }
    }

    /// By its annotations, or else by its name. `None` where neither tells.
    pub(crate) fn only_reads(&self, server: &str, tool: &str) -> Option<bool> {
        let effect =
            || Some(self.look_up(server, tool, &[]).0.effect).filter(|it| *it != Effect::Run);
        self.tool(server, tool)
            .and_then(|it| it.is_read_only)
            .or_else(|| effect().map(Effect::only_reads))
    }

    /// What the user is shown that a tool can do, unless they have corrected it.
    pub(crate) fn flags(&self, server: &str, tool: &str) -> CapabilityFlags {
        self.look_up(server, tool, &[]).0.flags()
    }

    /// From a profile, else from the definition, else from the name and the `keys` of a call.
    pub(super) fn look_up(
        &self,
        server: &str,
        name: &str,
        keys: &[&str],
    ) -> (Capabilities, Option<Entry>) {
        let fitting = self.profiles(server);
        let guess = || {
            self.tool(server, name).map_or_else(|| guess(name, keys, &Value::Null), |it| it.guess)
        };
        if let Some(entry) = Entry::find(name, fitting, &|key| keys.contains(&key)) {
            let known = entry.capabilities();
            // Only a whole list of tools can show that results are public.
            let is_public = known.is_public
                && (fitting.iter().any(|it| it == entry.profile.name) || guess().is_public);
            (Capabilities { is_public, ..known }, Some(entry))
        } else {
            // A definition shows only the outermost keys.
            let (listed, called) = (guess(), super::guess::guess(name, keys, &Value::Null));
            (if listed.part.is_none() && called.part.is_some() { called } else { listed }, None)
        }
    }

    /// Notes that a definition was flagged or has changed. `None` puts the whole server in doubt.
    pub(crate) fn suspect(&mut self, server: &str, tool: Option<&str>) {
        let suspects = &mut self.add(server).suspects;
        suspects.insert(tool.filter(|_| suspects.len() < MAX_TOOLS).unwrap_or_default().to_owned());
    }

    pub(crate) fn is_suspect(&self, server: &str, tool: &str) -> bool {
        self.connector(server)
            .is_some_and(|it| it.suspects.contains(tool) || it.suspects.contains(""))
    }

    pub(crate) fn learn_template(&mut self, template: &Document) {
        template.walk(&mut |leaf| remember(&mut self.template_addresses, leaf.text));
    }

    pub(crate) fn learn_injection(&mut self, passage: &str) {
        remember(&mut self.injected_addresses, passage);
    }

    pub(crate) fn came_from_template(&self, address: &str) -> bool {
        self.template_addresses.iter().any(|known| known == address)
    }

    pub(crate) fn came_from_injection(&self, address: &str) -> bool {
        self.injected_addresses.iter().any(|known| known == address)
    }
}

fn remember(known: &mut VecDeque<String>, text: &str) {
    for address in addresses::find_loosely(text).into_iter().take(MAX_ADDRESSES) {
        let site = address.link.as_ref().map(addresses::site);
        for value in site.into_iter().chain([address.value]).map(|it| quote::masked(&it)) {
            if !known.contains(&value) {
                known.push_front(value);
            }
        }
    }
    known.truncate(MAX_ADDRESSES);
}
