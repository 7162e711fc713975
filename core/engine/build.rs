//! Lists the files in four folders, so that a new client, connector or language needs no entry in
//! any other file.

use std::path::PathBuf;
use std::{env, fs, io};

/// These have a script of their own, or are tried first.
const NAMED_LANGUAGES: [&str; 4] = ["en", "ja", "ru", "zh"];

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let list = |items: Vec<String>| format!("[{}]", items.join(", "));

    for folder in ["patterns", "profiles"] {
        let texts = files(folder, "yaml", &[])?
            .into_iter()
            .map(|(_, path)| format!("include_str!({path:?})"));
        fs::write(out.join(format!("{folder}.rs")), list(texts.collect()))?;
    }

    let languages = files("languages", "yaml", &NAMED_LANGUAGES)?;
    let tables = languages.iter().map(|(code, _)| format!("language!({code:?})"));
    let (count, tables) = (languages.len(), list(tables.collect()));
    fs::write(
        out.join("latin.rs"),
        format!("pub(super) static LATIN: [Language; {count}] = {tables};"),
    )?;

    let dialects = files("src/wire/dialects", "rs", &["mod"])?;
    let modules = dialects.iter().map(|(name, path)| format!("#[path = {path:?}] mod {name};"));
    let all = list(dialects.iter().map(|(name, _)| format!("&{name}::DIALECT")).collect());
    let all = format!("pub(super) static ALL: [&super::Dialect; {}] = {all};", dialects.len());
    fs::write(out.join("dialects.rs"), modules.chain([all]).collect::<String>())
}

/// The stem and the whole path of each file with this extension, in order.
fn files(folder: &str, extension: &str, except: &[&str]) -> io::Result<Vec<(String, String)>> {
    println!("cargo::rerun-if-changed={folder}");
    let mut files = Vec::new();
    for entry in fs::read_dir(env::current_dir()?.join(folder))? {
        let path = entry?.path();
        let stem = path.file_stem().unwrap_or_default().display().to_string();
        if path.extension().is_some_and(|it| it == extension) && !except.contains(&stem.as_str()) {
            files.push((stem, path.display().to_string()));
        }
    }
    files.sort();
    Ok(files)
}
