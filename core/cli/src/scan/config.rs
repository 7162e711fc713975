//! Reads the servers in the config of Claude Desktop, Claude Code, Cursor or VS Code.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::target::Source;
use super::variables::Variables;
use crate::client::{Command, Endpoint, Registration, Remote};
use crate::{Result, input};

const SECTIONS: [&str; 6] = [
    "/mcpServers",
    "/servers",
    "/mcp/servers",
    "/mcp.servers",
    "/settings/mcp/servers",
    "/customizations/vscode/mcp/servers",
];
const URL_KEYS: [&str; 3] = ["url", "serverUrl", "httpUrl"];
/// A config in one of these belongs to the folder above it.
const EDITOR_FOLDERS: [&str; 3] = [".vscode", ".cursor", ".devcontainer"];

/// Each server with its name. One that is set up wrongly fails by itself.
pub(super) fn servers(file: &Path, may_run: bool) -> Result<Vec<(String, Source)>> {
    let config = input::edited_json(&input::read(file)?)?;
    let mut workspace = std::path::absolute(file)?;
    workspace.pop();
    if EDITOR_FOLDERS.iter().any(|it| workspace.ends_with(it)) {
        workspace.pop();
    }

    let mut sections = Vec::new();
    for key in SECTIONS {
        sections.extend(config.pointer(key).map(|it| (it, String::new(), workspace.clone())));
    }
    // Claude Code keeps each project's servers in one file.
    for (path, project) in config.get("projects").and_then(Value::as_object).into_iter().flatten() {
        sections.extend(
            project.get("mcpServers").map(|it| (it, format!(" ({path})"), PathBuf::from(path))),
        );
    }
    // A plugin's file has nothing but servers.
    let is_server = |it: &Value| it.get("command").or(it.get("url")).is_some();
    let (mut servers, top) = (Vec::new(), config.as_object().into_iter().flatten());
    if sections.is_empty() && config.is_object() && top.clone().all(|(_, it)| is_server(it)) {
        sections.push((&config, String::new(), workspace));
    } else {
        let strays = top.filter(|(_, it)| it.get("command").is_some() && it.get("args").is_some());
        let why = "It stands outside the list of servers, as after a misplaced brace.";
        servers.extend(strays.map(|(name, _)| (name.clone(), Source::Skipped(why))));
    }

    for (section, suffix, workspace) in sections {
        let section =
            section.as_object().ok_or("its servers must be an object, with one key for each")?;
        for (name, entry) in section.iter().filter(|(name, _)| *name != "//") {
            let source = entry.as_object().ok_or_else(|| "its entry is no object".to_owned());
            let source =
                source.and_then(|fields| Entry { fields, workspace: &workspace }.source(may_run));
            servers.push((format!("{name}{suffix}"), source.unwrap_or_else(Source::Broken)));
        }
    }
    if servers.is_empty() {
        return Err("it names no server under mcpServers or servers".into());
    }
    Ok(servers)
}

struct Entry<'a> {
    fields: &'a Map<String, Value>,
    workspace: &'a Path,
}

type Read<T> = std::result::Result<T, String>;

impl Entry<'_> {
    fn source(&self, may_run: bool) -> Read<Source> {
        let url = URL_KEYS.iter().find(|key| self.get(key).is_some());
        let endpoint = match (self.get("command"), url) {
            _ if self.get("disabled").is_some_and(|it| it == true) => {
                return Ok(Source::Skipped("The config has it switched off."));
            }
            (Some(_), Some(_)) => return Err("it has both a command and a url".to_owned()),
            (None, None) => return Err("it has neither a command nor a url".to_owned()),
            (Some(_), None) if !may_run => {
                return Ok(Source::Skipped("It is a command. Add --run to start it."));
            }
            (Some(_), None) => Endpoint::Local(self.command()?),
            (None, Some(key)) => Endpoint::Remote(self.remote(key)?.into()),
        };
        Ok(Source::Server(endpoint))
    }

    fn remote(&self, key: &str) -> Read<Remote> {
        let environment = &self.environment()?;
        let variables = Variables { workspace: self.workspace, environment };
        let mut remote = Remote::new(&self.text(key, variables)?.unwrap_or_default())?;
        for (name, value) in self.texts("headers", variables)? {
            remote.set_header(&name, &value)?;
        }
        let oauth = |key| self.get("oauth")?.get(key);
        remote.sign_in = Some(Registration {
            client_id: oauth("clientId")
                .and_then(Value::as_str)
                .map(|it| variables.expand(it))
                .transpose()?,
            callback_port: oauth("callbackPort").and_then(|it| it.as_u64()?.try_into().ok()),
        });
        Ok(remote)
    }

    fn command(&self) -> Read<Command> {
        let environment = self.environment()?;
        let variables = Variables { workspace: self.workspace, environment: &environment };
        let arguments = match self.get("args") {
            None => Vec::new(),
            Some(Value::Array(all)) => {
                all.iter().map(|it| expanded("args", it, variables)).collect::<Read<_>>()?
            }
            Some(_) => return Err("its args must be a list".to_owned()),
        };
        let folder = self.workspace.join(self.text("cwd", variables)?.unwrap_or_default());
        if !folder.is_dir() {
            return Err(format!("its folder {} is not there", folder.display()));
        }
        let program = self.text("command", variables)?.unwrap_or_default();
        Ok(Command { program, arguments, folder: Some(folder), environment })
    }

    fn environment(&self) -> Read<BTreeMap<String, String>> {
        let mut environment = BTreeMap::new();
        let variables = Variables { workspace: self.workspace, environment: &BTreeMap::new() };
        if let Some(file) = self.text("envFile", variables)? {
            let text = input::read(&self.workspace.join(&file))
                .map_err(|cause| format!("{file}: {cause}"))?;
            for pair in dotenvy::from_read_iter(text.as_bytes()) {
                // The parser's error quotes the line.
                environment.extend([
                    pair.map_err(|_| format!("{file} has a line that is no NAME=value"))?
                ]);
            }
        }
        environment
            .extend(self.texts("env", Variables { environment: &environment, ..variables })?);
        Ok(environment)
    }

    fn text(&self, key: &str, variables: Variables) -> Read<Option<String>> {
        self.get(key).map(|it| expanded(key, it, variables)).transpose()
    }

    fn texts(&self, key: &str, variables: Variables) -> Read<Vec<(String, String)>> {
        let Some(value) = self.get(key) else { return Ok(Vec::new()) };
        let fields = value.as_object().ok_or_else(|| format!("its {key} must be an object"))?;
        let set = fields.iter().filter(|(_, it)| !it.is_null());
        set.map(|(name, it)| Ok((name.clone(), expanded(key, it, variables)?))).collect()
    }

    fn get(&self, key: &str) -> Option<&Value> {
        self.fields.get(key).filter(|it| !it.is_null() && *it != "")
    }
}

fn expanded(key: &str, value: &Value, variables: Variables) -> Read<String> {
    match value {
        Value::String(text) => variables.expand(text),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err(format!("its {key} has something other than text")),
    }
}
