//! Imports run one way, between the engine's modules and between its files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

use regex::Regex;

/// By module path, such as `wire::mcp`, a file's code. The root's path is empty.
type Sources = BTreeMap<String, String>;
/// By file, the files that define what it uses.
type Graph = BTreeMap<String, BTreeSet<String>>;

fn read(folder: &Path, module: &str, sources: &mut Sources) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let name = if ["lib", "mod"].contains(&stem) { module.into() } else { join(module, stem) };
        if path.is_dir() {
            read(&path, &name, sources);
        } else if path.extension().is_some_and(|it| it == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests").next().unwrap().lines();
            let code = code.filter(|line| !line.trim_start().starts_with("//"));
            sources.insert(name, code.collect::<Vec<_>>().join("\n"));
        }
    }
}

fn join(module: &str, name: &str) -> String {
    if module.is_empty() { name.to_owned() } else { format!("{module}::{name}") }
}

fn captures<'a>(pattern: &'static str, code: &'a str) -> Vec<&'a str> {
    static COMPILED: Mutex<BTreeMap<&str, Arc<Regex>>> = Mutex::new(BTreeMap::new());
    let compile = || Arc::new(Regex::new(pattern).unwrap());
    let regex = COMPILED.lock().unwrap().entry(pattern).or_insert_with(compile).clone();
    regex.captures_iter(code).map(|it| it.get(1).unwrap().as_str()).collect()
}

/// The paths in a `use` tree: `a::{b, c as d}` has `a::b` and `a::c`.
fn paths(tree: &str) -> Vec<String> {
    let Some((prefix, inner)) = tree.trim().split_once('{') else {
        return tree.split_whitespace().take(1).map(str::to_owned).collect();
    };
    let mut depth = 0;
    let branches = inner.strip_suffix('}').unwrap().split(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == ',' && depth == 0
    });
    branches.flat_map(paths).map(|path| format!("{prefix}{path}")).collect()
}

/// The file that defines what `path` names in `module`, through any re-exports.
fn resolve(sources: &Sources, module: &str, path: &str) -> String {
    let (step, rest) = path.split_once("::").unwrap_or((path, ""));
    let next = match step {
        "" => return module.to_owned(),
        "crate" => String::new(),
        "self" => module.to_owned(),
        "super" => module.rsplit_once("::").map_or("", |(parent, _)| parent).to_owned(),
        _ if sources.contains_key(&join(module, step)) => join(module, step),
        _ => {
            let mut uses =
                captures(r"\buse ([^;]+);", &sources[module]).into_iter().flat_map(paths);
            let Some(source) = uses.find(|it| it.ends_with(&format!("::{step}"))) else {
                return module.to_owned();
            };
            return resolve(sources, module, &source);
        }
    };
    resolve(sources, &next, rest)
}

/// A type's methods may be spread over files, and a call to one is an import that nobody wrote.
fn graph(sources: &Sources) -> Graph {
    let blocks = |code| captures(r"(?ms)^impl(?:<[^>]*>)? (\w+(?:<[^>]*>)? \{.*?^\})", code);
    let owner = |module, block| {
        let name = captures(r"^(\w+)", block)[0];
        (resolve(sources, module, name), name)
    };
    let mut methods = BTreeMap::new();
    for (module, code) in sources {
        for block in blocks(code) {
            let owner = owner(module, block);
            let names = captures(r"fn (\w+)", block).into_iter();
            methods.extend(names.map(|name| ((owner.clone(), name), module.clone())));
        }
    }

    let mut graph = Graph::new();
    // The root and a folder's list of modules only pass names on.
    let has_items = |code| !captures(r"\b(fn|struct|enum|static|const) ", code).is_empty();
    for (module, code) in sources.iter().filter(|(it, code)| !it.is_empty() && has_items(code)) {
        let imported = captures(r"\buse ([\w:]+[^;.]*);", code).into_iter().flat_map(paths);
        let inline = captures(r"\b((?:crate|super)(?:::\w+)+)", code).into_iter().map(Into::into);
        let mut used: BTreeSet<_> =
            imported.chain(inline).map(|path| resolve(sources, module, &path)).collect();
        for block in blocks(code) {
            let owner = owner(module, block);
            let called = captures(r"\bself\s*\.(\w+)\(", block).into_iter();
            used.extend(called.filter_map(|name| methods.get(&(owner.clone(), name)).cloned()));
        }
        used.retain(|it| it != module && !it.is_empty());
        graph.insert(module.clone(), used);
    }
    graph
}

/// Each import that runs against the order of the groups in `lib.rs`, or in a circle.
fn faults(sources: &Sources) -> Vec<String> {
    let groups: Vec<_> = sources[""].split("\n\n").map(|it| captures(r"mod (\w+);", it)).collect();
    let top = |module: &str| module.split("::").next().unwrap().to_owned();
    let layer = |module| groups.iter().position(|it| it.contains(&top(module).as_str())).unwrap();
    let graph = graph(sources);
    let leads_to = |from: &String, to: &String| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![from]);
        while let Some(module) = next.pop() {
            next.extend(graph.get(module).into_iter().flatten().filter(|it| seen.insert(*it)));
        }
        seen.contains(to)
    };
    let mut faults = Vec::new();
    for (module, used) in graph.iter().flat_map(|(it, all)| all.iter().map(move |used| (it, used)))
    {
        if top(module) != top(used) && layer(used) >= layer(module) {
            faults.push(format!("{module} imports {used}, which is not above it"));
        } else if leads_to(used, module) {
            faults.push(format!("{module} and {used} are in a circle"));
        }
    }
    faults
}

fn engine() -> Sources {
    let mut sources = Sources::new();
    read(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")), "", &mut sources);
    sources
}

#[test]
fn no_import_runs_against_the_pipeline_or_in_a_circle() {
    assert_eq!(faults(&engine()), Vec::<String>::new());
}

#[test]
fn the_check_sees_an_import_however_it_is_written() {
    let mut sources = engine();
    let mut add = |module: &str, code| *sources.get_mut(module).unwrap() += code;
    add("text", "\nuse crate::{Millis, policy::{Mode}};");
    add("yaml", "\nfn f() { crate::Firewall::new(); }");
    add("wire::frame", "\nuse super::Decoder;");
    add("taint::conversation", "\nimpl Conversation {\nfn f(&self) { self.add_attachment(); }\n}");
    let faults = faults(&sources);
    for expected in [
        "text imports policy::settings, which is not above it",
        "yaml imports firewall::state, which is not above it",
        "wire::frame and wire::decoder are in a circle",
        "taint::conversation and taint::user are in a circle",
    ] {
        assert!(faults.iter().any(|fault| fault == expected), "{expected}");
    }
}
