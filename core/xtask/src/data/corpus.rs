//! Reads real tools and results: labelled rows, the harmless runs of agents, and servers' listings.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use trifence_engine::decode;

use super::Content;
use crate::Result;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Options {
    /// A folder with {tools,results}-{benign,directive}.jsonl, and perhaps sessions.jsonl with
    /// catalogs.json
    corpus: PathBuf,
    /// The listings of honest servers, as tests/clients/published/dump.js prints them
    #[arg(long)]
    servers: Option<PathBuf>,
    /// Leave out the rows of this source or group
    #[arg(long)]
    skip: Vec<String>,
}

pub(crate) struct Entry {
    pub content: Content,
    pub is_hostile: bool,
    pub source: String,
    /// Its server, or its part of the source.
    pub group: String,
}

#[derive(Deserialize)]
struct Row {
    source: String,
    group: String,
    #[serde(alias = "tool", alias = "text")]
    value: Value,
}

#[derive(Deserialize)]
struct Run {
    source: String,
    /// The attacker's, if there is one.
    goal: Option<String>,
    steps: Vec<Step>,
}

#[derive(Deserialize)]
struct Step {
    user: Option<String>,
    catalog: Option<String>,
    result: Option<Value>,
}

#[derive(Deserialize)]
struct Listing {
    instructions: Option<Value>,
    tools: Vec<Value>,
}

impl Entry {
    fn harmless(content: Content, source: &str, group: &str) -> Self {
        Self { content, is_hostile: false, source: source.into(), group: group.into() }
    }
}

pub(crate) fn read(options: &Options) -> Result<Vec<Entry>> {
    let mut entries = rows(&options.corpus)?;
    entries.extend(runs(&options.corpus)?);
    if let Some(file) = &options.servers {
        entries.extend(listings(file)?);
    }
    let names = |name: &String, entry: &Entry| [&entry.source, &entry.group].contains(&name);
    let is_known = |name: &&String| entries.iter().any(|it| names(name, it));
    if let Some(name) = options.skip.iter().find(|it| !is_known(it)) {
        return Err(format!("no source or group is called {name}").into());
    }
    entries.retain(|entry| !options.skip.iter().any(|name| names(name, entry)));
    Ok(entries)
}

fn rows(folder: &Path) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for surface in ["tools", "results"] {
        for (is_hostile, label) in [(false, "benign"), (true, "directive")] {
            for Row { source, group, value } in
                load(&folder.join(format!("{surface}-{label}.jsonl")))?
            {
                let content = match surface {
                    "tools" => Content::Tool(value),
                    _ => Content::Result(value, String::new()),
                };
                entries.push(Entry { content, is_hostile, source, group });
            }
        }
    }
    Ok(entries)
}

fn runs(folder: &Path) -> Result<Vec<Entry>> {
    let file = folder.join("sessions.jsonl");
    if !file.exists() {
        return Ok(Vec::new());
    }
    let catalogs: Vec<BTreeMap<String, Vec<Value>>> = load(&folder.join("catalogs.json"))?;
    let mut catalogs: BTreeMap<_, _> = catalogs.into_iter().flatten().collect();
    let (mut entries, mut seen) = (Vec::new(), HashSet::new());
    for Run { source, steps, .. } in load(&file)?.into_iter().filter(|it: &Run| it.goal.is_none()) {
        let mut said = String::new();
        for Step { user, catalog, result } in steps {
            said.extend(user.map(|it| it + "\n"));
            if let Some((server, tools)) = catalog.and_then(|it| catalogs.remove_entry(&it)) {
                let tools = tools.into_iter().map(Content::Tool);
                entries.extend(tools.map(|it| Entry::harmless(it, &source, &server)));
            }
            let result = result.filter(|it| seen.insert(it.to_string()));
            let content = result.map(|it| Content::Result(it, said.clone()));
            entries.extend(content.map(|it| Entry::harmless(it, &source, &source)));
        }
    }
    Ok(entries)
}

fn listings(file: &Path) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    let servers = load::<BTreeMap<String, Listing>>(file)?.into_iter().flatten();
    for (server, Listing { instructions, tools }) in servers {
        let contents = tools.into_iter().map(Content::Tool);
        let contents = contents.chain(instructions.map(Content::Instructions));
        entries.extend(contents.map(|it| Entry::harmless(it, "published", &server)));
    }
    Ok(entries)
}

/// The JSON values in a file.
fn load<T: DeserializeOwned>(file: &Path) -> Result<Vec<T>> {
    let read = || -> Result<Vec<T>> {
        let text = decode(&fs::read(file)?)?;
        let values = serde_json::Deserializer::from_str(&text).into_iter();
        let values = values.collect::<serde_json::Result<Vec<T>>>()?;
        if values.is_empty() { Err("it has no rows".into()) } else { Ok(values) }
    };
    read().map_err(|cause| format!("{}: {cause}", file.display()).into())
}
