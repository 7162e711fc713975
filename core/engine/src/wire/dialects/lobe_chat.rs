//! LobeChat's loop in the browser, which asks its server over tRPC to run each tool.

use serde_json::Value;

use crate::event::Reach;
use crate::json::{list, parse, text};
use crate::wire::{Dialect, Reader, Route};

const URL: &str = r"/trpc/tools/[^?]*(mcp\.(callTool|listTools|getStreamableMcpServerManifest)|market\.callCloudMcpEndpoint)";
const ROUTE: Route = Route::by_url("lobeChat", URL).holding(r#""toolName""#);

pub(super) static DIALECT: Dialect =
    Dialect { reach: Some(Reach::Blocking), ..Dialect::new(ROUTE, sent, received) };

/// A batch is an object by index, and a single call is bare. Both are wrapped by superjson.
fn sent(reader: &mut Reader, body: &[u8]) -> Option<()> {
    let request = parse(body)?;
    let batch: Vec<_> = if request.get("json").is_some() {
        vec![("0", &request)]
    } else {
        request.as_object()?.iter().map(|(index, it)| (index.as_str(), it)).collect()
    };
    for (index, input) in batch {
        let input = input.get("json")?;
        let Some(tool) = text(input, "/toolName") else { continue };
        let server = text(input, "/params/name").or(text(input, "/identifier"));
        let id = format!("{}.{index}", reader.connection);
        reader.open(index, &id.as_str().into());
        reader.call(&id, server, tool, input.get("args").or(input.get("apiParams")));
        reader.can_stop();
    }
    Some(())
}

fn received(reader: &mut Reader, _: &str, body: &[u8]) -> Option<()> {
    let replies = parse(body)?;
    let single = Some(&replies).filter(|it| it.is_object());
    for (index, reply) in list(&replies, "").chain(single).enumerate() {
        let (data, error) =
            (reply.pointer("/result/data/json"), reply.pointer("/error/json/message"));
        if let Some((Value::String(id), _)) = reader.close(&index.to_string()) {
            let output = data.map(|it| {
                it.get("state")
                    .filter(|it| it.get("content").is_some())
                    .or(it.get("content"))
                    .unwrap_or(it)
            });
            reader.result(&id, output.or(error)?, error.is_some());
        } else if let Some(data) = data {
            reader.tools(
                text(data, "/identifier").unwrap_or("mcp"),
                list(data, "/api").chain(list(data, "")),
            );
        }
    }
    Some(())
}
