//! Turns the data files into Rust, so that no start has to parse them, and lists the dialects. A
//! new client, connector or language needs no entry in any other file.

#[expect(dead_code, reason = "the rest is for traffic")]
#[path = "src/yaml.rs"]
mod yaml;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// These have a script of their own, or are tried first.
const NAMED_LANGUAGES: [&str; 4] = ["en", "ja", "ru", "zh"];

/// The engine itself has no use for these.
const TEST_KEYS: [&str; 3] = ["matches", "spares", "names"];

fn main() -> Result<()> {
    let patterns = data("patterns")?;
    let patterns =
        patterns.iter().flat_map(|(stem, file)| items(file).iter().map(move |it| (stem, it)));
    write("patterns", &list(patterns.map(|(stem, it)| entry("patterns", stem, "Pattern", it))))?;

    let profiles = data("profiles")?;
    write(
        "profiles",
        &list(profiles.iter().map(|(stem, it)| entry("profiles", stem, "Profile", it))),
    )?;
    write("profiled_tools", &profiled_tools(&profiles))?;

    let mut latin = Vec::new();
    for (code, file) in data("languages")? {
        write(&code, &word_lists(&file))?;
        latin.extend(Some(code).filter(|it| !NAMED_LANGUAGES.contains(&it.as_str())));
    }
    let tables = list(latin.iter().map(|code| format!("language!({code:?})")));
    write("latin", &format!("pub(super) static LATIN: [Language; {}] = {tables};", latin.len()))?;
    write("fields", &word_lists(&load("fields.yaml")?))?;

    let mut dialects = files("src/wire/dialects", "rs")?;
    dialects.retain(|(name, _)| name != "mod");
    let modules = dialects.iter().map(|(name, path)| format!("#[path = {path:?}] mod {name};"));
    let all = list(dialects.iter().map(|(name, _)| format!("&{name}::DIALECT")));
    let all = format!("pub(super) static ALL: [&super::Dialect; {}] = {all};", dialects.len());
    write("dialects", &modules.chain([all]).collect::<String>())
}

/// Each line names its file, which the compiler then shows with an error.
fn entry(folder: &str, stem: &str, structure: &str, value: &Value) -> String {
    literal("", structure, value).replace('\n', &format!(" // {folder}/{stem}.yaml\n"))
}

/// The Rust for the value of `key` in a `structure`. The compiler rejects an unknown key or word.
fn literal(key: &str, structure: &str, value: &Value) -> String {
    let variant = |word: &str| -> String {
        let capitalised = word.split('-').filter_map(|it| it.split_at_checked(1));
        capitalised.map(|(first, rest)| first.to_uppercase() + rest).collect()
    };
    match (value, key, structure) {
        (Value::Array(items), ..) => {
            format!("&{}", list(items.iter().map(|it| literal(key, structure, it))))
        }
        (Value::Object(fields), ..) => {
            let name = match key {
                "tools" => "Group",
                "updates" => "Updates",
                _ => structure,
            };
            let fields = fields.iter().map(|(key, value)| {
                let scope = if TEST_KEYS.contains(&key.as_str()) { "#[cfg(test)] " } else { "" };
                [scope, key, ": ", &literal(key, name, value), ",\n"].concat()
            });
            format!("{name} {{ {} ..{name}::EMPTY }}", fields.collect::<String>())
        }
        (_, "effect", _) => format!("Effect::{}", variant(text(value))),
        (_, "store", "Profile") => format!("Store::{}", variant(text(value))),
        (_, "store", _) => format!("Some(Store::{})", variant(text(value))),
        (_, "role", _) => format!("Some(ToolRole::{})", variant(text(value))),
        (_, "results", _) => format!("Some(Visibility::{})", variant(text(value))),
        (_, "container", "Group") | (_, "unless", _) => format!("Some({:?})", text(value)),
        _ => format!("{:?}", text(value)),
    }
}

/// Each tool's name as `profile.rs` looks it up, with the numbers of its profile and group, in order.
fn profiled_tools(profiles: &[(String, Value)]) -> String {
    let mut tools = Vec::new();
    for (profile, (_, file)) in profiles.iter().enumerate() {
        for (group, fields) in file.get("tools").map(items).unwrap_or_default().iter().enumerate() {
            let names = fields.get("names").map(text).unwrap_or_default().split_whitespace();
            let key =
                |name: &str| name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
            tools.extend(names.map(|name| (key(name), profile, group)));
        }
    }
    tools.sort();
    format!("{tools:?}")
}

/// Each key of a file, with its words.
fn word_lists(file: &Value) -> String {
    list(file.as_object().into_iter().flatten().map(|(key, it)| format!("{:?}", (key, text(it)))))
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(",\n"))
}

fn write(name: &str, code: &str) -> Result<()> {
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join(format!("{name}.rs")), code)?)
}

/// The stem and the contents of each data file in a folder.
fn data(folder: &str) -> Result<Vec<(String, Value)>> {
    files(folder, "yaml")?.into_iter().map(|(stem, path)| Ok((stem, load(&path)?))).collect()
}

fn load(path: &str) -> Result<Value> {
    println!("cargo::rerun-if-changed={path}");
    let text = fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
    yaml::load(&text).ok_or_else(|| {
        let mistake = saphyr_parser::Parser::new_from_str(&text).find_map(std::result::Result::err);
        let cause =
            mistake.map_or("it repeats a key, or is no list or map".into(), |it| it.to_string());
        format!("{path}: {cause}").into()
    })
}

/// The stem and the whole path of each file with this extension, in order.
fn files(folder: &str, extension: &str) -> Result<Vec<(String, String)>> {
    println!("cargo::rerun-if-changed={folder}");
    let mut files = Vec::new();
    for entry in fs::read_dir(env::current_dir()?.join(folder))? {
        let path = entry?.path();
        if path.extension().is_some_and(|it| it == extension) {
            let stem = path.file_stem().unwrap_or_default().display().to_string();
            files.push((stem, path.display().to_string()));
        }
    }
    files.sort();
    Ok(files)
}
