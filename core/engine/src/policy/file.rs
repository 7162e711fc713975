//! Finds the policy in a file: by itself, in a browser's own policy file, or as exported settings.

use serde_json::Value;

use super::managed::{KEYS, Managed};
use super::problem::{Entry, PolicyProblem};
use super::settings::{Mode, Settings};

/// Where Chrome's and Firefox's files have each extension's policy, by its id.
const EXTENSIONS: [&str; 2] = ["/3rdparty/extensions", "/policies/3rdparty/Extensions"];

/// `mode` is the user's choice, over the file's.
pub(crate) fn read_policy_file(
    file: &Value,
    mode: Option<Mode>,
) -> Result<(Settings, Managed), Vec<PolicyProblem>> {
    let (mut settings, managed) = if file.get("version").is_some() {
        (exported(file)?, Managed::default())
    } else {
        (Settings::default(), managed(file))
    };
    settings.default_mode = mode.or(settings.default_mode);
    if managed.problems.is_empty() { Ok((settings, managed)) } else { Err(managed.problems) }
}

fn managed(file: &Value) -> Managed {
    let by_id = EXTENSIONS.iter().filter_map(|it| file.pointer(it)?.as_object());
    // Of several extensions' policies, Trifence's is the one with the most of its keys.
    let count = |policy: &&Value| KEYS.iter().filter(|key| policy.get(key).is_some()).count();
    let ours = by_id.flatten().map(|(_, policy)| policy).max_by_key(count);
    // Firefox's manifest for managed storage has it under `data`.
    let in_manifest =
        file.get("data").filter(|_| file.get("type").is_some_and(|it| it == "storage"));
    let Some(policy) = ours.or(in_manifest) else {
        let mut managed = Managed::read(file);
        managed.problems = misspelt_section(file).map_or(managed.problems, |it| vec![it]);
        return managed;
    };
    let mut managed = Managed::read(policy);
    let strays = KEYS.iter().filter_map(|key| Some(Entry::root(file).field(key, file.get(key)?)));
    managed.problems.extend(strays.map(|it| it.unknown("", &[])));
    managed
}

/// Each browser has its own letter case for it.
fn misspelt_section(file: &Value) -> Option<PolicyProblem> {
    EXTENSIONS.iter().find_map(|pointer| {
        let (parent, meant) = pointer.rsplit_once('/')?;
        let (name, value) = file.pointer(parent)?.as_object()?.iter().next()?;
        Some(Entry { key: format!("3rdparty.{name}"), value }.unknown(name, &[meant]))
    })
}

fn exported(file: &Value) -> Result<Settings, Vec<PolicyProblem>> {
    Settings::from_export(file.to_string().as_bytes()).map_err(|_| {
        // A policy has the same keys but two, and its reader can say which is wrong.
        let mut shared = file.clone();
        let fields = shared.as_object_mut().into_iter();
        fields.for_each(|it| it.retain(|key, _| !["version", "sites"].contains(&key.as_str())));
        let mut problems = Managed::read(&shared).problems;
        if problems.is_empty() {
            let version = Entry::root(file).field("version", file.get("version").unwrap_or(file));
            problems
                .push(version.bad("1, in settings as Trifence exports them. A policy has none"));
        }
        problems
    })
}
