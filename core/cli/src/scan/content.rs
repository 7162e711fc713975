//! Tells what a server has said from other JSON, which may use the same few words for its keys.

use serde_json::Value;
use trifence_engine::{MCP, Sender};

const SCHEMAS: [&str; 3] = ["inputSchema", "input_schema", "parameters"];
const TOOL_KEYS: [&str; 8] =
    ["name", "description", "title", "annotations", "outputSchema", "icons", "execution", "_meta"];
/// Each list that a result can have, with a key that its items have.
const LISTS: [(&str, &str); 6] = [
    ("prompts", "name"),
    ("resources", "uri"),
    ("resourceTemplates", "uriTemplate"),
    ("content", "type"),
    ("contents", "uri"),
    ("messages", "role"),
];
/// Files that people take for a server, each with the keys that give it away.
const LOOK_ALIKES: [(&[&str], &str); 5] = [
    (&["mcpServers", "servers", "mcp"], "a client's config; give it with --config"),
    (
        &["manifest_version", "dxt_version"],
        "a bundle's manifest, which is not what its server says; scan the server's command",
    ),
    (
        &["dependencies", "devDependencies", "scripts", "bin", "main"],
        "a package.json; scan the server itself, as in: trifence scan -- npx PACKAGE",
    ),
    (
        &["remotes", "packages"],
        "a registry's server.json; scan the URL or the command that it names",
    ),
    (&["connectors"], "a lock file; give it with --lock"),
];

pub(super) fn is_tool(value: &Value) -> bool {
    let Some(fields) = value.as_object().filter(|it| it.get("name").is_some_and(Value::is_string))
    else {
        return false;
    };
    SCHEMAS.iter().any(|key| fields.get(*key).is_some_and(Value::is_object))
        || (fields.contains_key("description")
            && fields.keys().all(|it| TOOL_KEYS.contains(&it.as_str())))
}

/// Whether it is what a server answers to some request that has something to scan.
pub(super) fn is_result(value: &Value) -> bool {
    let list = |key: &str, fits: &dyn Fn(&Value) -> bool| {
        let items = value.get(key).and_then(Value::as_array);
        // An empty list could be any file's, unless little else is there.
        let is_bare =
            || value.as_object().is_some_and(|it| it.keys().all(|it| it == key || is_plumbing(it)));
        items.is_some_and(|it| it.iter().any(fits) || (it.is_empty() && is_bare()))
    };
    let is_listed = |it: &Value| {
        let is_bare = it.as_object().is_some_and(|it| it.len() == 1);
        is_tool(it) || (it.get("name").is_some() && (is_bare || it.get("description").is_some()))
    };
    list("tools", &is_listed)
        || LISTS.iter().any(|(key, mark)| list(key, &|it| it.get(mark).is_some()))
        || value.get("instructions").is_some_and(Value::is_string)
        || ["serverInfo", "structuredContent", "supportedVersions", "inputRequests", "completion"]
            .iter()
            .any(|it| value.get(it).is_some())
}

/// A result, a call, or a server's own request or notification. An error and a request for a list
/// say nothing.
pub(super) fn is_content(message: &Value) -> bool {
    let method = message.get("method").and_then(Value::as_str).unwrap_or_default();
    message.get("result").is_some_and(is_result)
        || ["tools/call", "sampling/createMessage", "elicitation/create"].contains(&method)
        || (method.starts_with("notifications/") && MCP.sender(method) == Sender::Server)
        || message.as_array().is_some_and(|batch| batch.iter().any(is_content))
}

/// What a file that is known by its keys seems to be.
pub(super) fn look_alike(value: &Value) -> Option<&'static str> {
    let has = |key: &&str| value.get(key).is_some();
    let known = LOOK_ALIKES.iter().find(|(keys, _)| keys.iter().any(has));
    // A server's introduction, and a tool, may have any further key.
    let is_mcp = ["jsonrpc", "serverInfo", "inputSchema"].iter().any(has);
    known.filter(|_| !is_mcp).map(|(_, what)| *what)
}

/// What a document without MCP content seems to be.
pub(super) fn describe(value: &Value) -> String {
    let has = |key| value.get(key).is_some();
    let message = value.get("message").filter(|it| it.is_object()).unwrap_or(value);
    if let Some(error) = message.get("error") {
        let code = error.get("code").filter(|it| it.is_number());
        return format!(
            "an error answer{}",
            code.map(|it| format!(" (code {it})")).unwrap_or_default()
        );
    }
    let what = match value {
        _ if message.get("method").is_some() => "a request without its answer",
        _ if message.get("result").is_some() => {
            "an answer that holds no tools, prompts, resources or content"
        }
        _ if has("name") && has("version") => {
            "a package's description, such as package.json or server.json"
        }
        Value::Array(items) if items.is_empty() => "an empty list",
        _ => "JSON of some other kind",
    };
    what.to_owned()
}

fn is_plumbing(key: &str) -> bool {
    ["_meta", "nextCursor", "resultType", "ttlMs", "cacheScope", "isError"].contains(&key)
}
