//! LobeChat's loop in the browser, which asks its server over tRPC to run each tool.

use serde_json::Value;

use crate::event::Reach;
use crate::json::text;
use crate::wire::{Dialect, Reader, Route, trpc};

const URL: &str = r"/trpc/(tools|lambda)/[^?]*(\.(callTool|connectCallTool|callCloudMcpEndpoint)|mcp\.(listTools|getStreamableMcpServerManifest))";
const ROUTE: Route = Route::by_url("lobeChat", URL).holding(r"[cC]all(Tool|CloudMcp)");

pub(super) static DIALECT: Dialect =
    Dialect { reach: Some(Reach::Blocking), ..Dialect::new(ROUTE, sent, received) };

fn runs_tool(procedure: &str) -> bool {
    ["callTool", "CallTool", "callCloudMcpEndpoint"].iter().any(|it| procedure.ends_with(it))
}

fn call_id(reader: &Reader, index: usize) -> String {
    format!("{}.{index}", reader.connection)
}

fn sent(reader: &mut Reader, request: &Value) -> Option<()> {
    // It also holds each server's settings, and the inputs of other procedures.
    reader.skip(request);
    for (index, procedure) in trpc::procedures(reader.path).enumerate() {
        if !runs_tool(procedure) {
            continue;
        }
        reader.shows_tools = true;
        let input = trpc::input(request, index)?;
        let server = ["/params/name", "/identifier", "/provider", "/serverUrl"];
        let server = server.iter().find_map(|it| text(input, it));
        let arguments = ["args", "apiParams", "toolArgs"].iter().find_map(|it| input.get(it));
        // A field that is not known may be where the arguments have gone.
        let is_known = |(key, it): (&String, &Value)| {
            ["params", "meta"].contains(&key.as_str()) || !trpc::is_structured(it)
        };
        (arguments.is_some() || input.as_object()?.iter().all(is_known)).then_some(())?;
        reader.call(&call_id(reader, index), server, text(input, "/toolName")?, arguments);
        reader.can_stop();
    }
    Some(())
}

fn received(reader: &mut Reader, _: &str, replies: &Value) -> Option<()> {
    for (index, procedure) in trpc::procedures(reader.path).enumerate() {
        let reply = trpc::reply(replies, index)?;
        match (trpc::output(reply), reply.pointer("/error/json/message")) {
            (Some(data), _) if runs_tool(procedure) => {
                reader.result(&call_id(reader, index), result(data), has_failed(data));
            }
            (_, error) if runs_tool(procedure) => {
                reader.result(&call_id(reader, index), error?, true);
            }
            (Some(data), _) if procedure.starts_with("mcp.") => {
                let tools = data.get("api").unwrap_or(data).as_array()?;
                reader.tools(text(data, "/identifier").unwrap_or("mcp"), tools.iter());
            }
            (None, None) => return None,
            _ => {}
        }
        reader.skip(reply);
    }
    Some(())
}

/// What the model gets. Beside it, `state` has the same for the screen.
pub(super) fn result(data: &Value) -> &Value {
    let given = |it: &&Value| *it != "" && !it.is_null();
    data.get("content").filter(given).unwrap_or(data)
}

pub(super) fn has_failed(data: &Value) -> bool {
    data.get("success").is_some_and(|it| it == false)
}
