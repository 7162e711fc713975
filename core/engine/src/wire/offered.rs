//! Takes tools out of a request to a model. A chat lists its tools once, and goes on offering one
//! that the user has since switched off.

use serde_json::Value;

use crate::json::{parse, text};

/// Takes a tool's name and its description.
pub(crate) type IsWithdrawn<'a> = &'a dyn Fn(&str, &str) -> bool;

/// `None` if the request offers none of them.
pub(super) fn without(request: &[u8], is_withdrawn: IsWithdrawn) -> Option<String> {
    let mut request = parse(request)?;
    let fields = request.as_object_mut()?;
    let tools = fields.get_mut("tools")?.as_array_mut()?;
    let has_changed = withdraw(tools, is_withdrawn);
    // Providers reject an empty list, and a choice among none.
    if tools.is_empty() {
        for key in ["tools", "tool_choice", "parallel_tool_calls", "toolConfig"] {
            fields.shift_remove(key);
        }
    }
    has_changed.then(|| request.to_string())
}

/// OpenAI wraps each tool in a `function`, and Gemini has lists of them.
fn withdraw(tools: &mut Vec<Value>, is_withdrawn: IsWithdrawn) -> bool {
    let mut has_changed = false;
    tools.retain_mut(|tool| {
        let is_gone = if let Some(Value::Array(inner)) = tool.get_mut("functionDeclarations") {
            has_changed |= withdraw(inner, is_withdrawn);
            inner.is_empty()
        } else {
            let tool = tool.get("function").unwrap_or(tool);
            let about = text(tool, "/description").unwrap_or_default();
            text(tool, "/name").is_some_and(|name| is_withdrawn(name, about))
        };
        has_changed |= is_gone;
        !is_gone
    });
    has_changed
}
