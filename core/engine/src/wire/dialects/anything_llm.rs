//! AnythingLLM's agents. The page is told of a call when it must approve one, and never sees a
//! result.

use serde_json::Value;

use super::cloudflare;
use crate::json::{list, text};
use crate::wire::{Dialect, Reader, Route};

const URL: &str = r"/api/(agent-invocation/[^/]+|workspace/[^/]+(/thread/[^/]+)?/stream-chat)$";
const ROUTE: Route =
    Route::by_url("anythingLlm", URL).holding(r#"toolApprovalResponse|"approved""#);

pub(super) static DIALECT: Dialect =
    Dialect { is_untried: true, deny: cloudflare::deny, ..Dialect::new(ROUTE, sent, received) };

fn sent(reader: &mut Reader, frame: &Value) -> Option<()> {
    if text(frame, "/type") == Some("toolApprovalResponse") {
        let is_approved = frame.get("approved")? == true;
        reader.answer(text(frame, "/requestId")?, is_approved, false);
    } else if let Some(words) = frame.get("message").or(frame.get("feedback")) {
        // The path names the workspace and the thread.
        reader.is_in(reader.path.strip_suffix("/stream-chat"), false);
        reader.user(words);
        list(frame, "/attachments").for_each(|file| reader.file(file, None));
    }
    Some(())
}

fn received(reader: &mut Reader, _: &str, frame: &Value) -> Option<()> {
    match text(frame, "/type") {
        kind if kind == Some("toolApprovalRequest") || frame.get("skillName").is_some() => {
            let id = text(frame, "/requestId")?;
            // Whatever the agent has run before this, it has run unseen.
            reader.unseen_result();
            reader.call(id, None, text(frame, "/skillName")?, frame.get("payload"));
            reader.ask(id, id);
            reader.skip_fields(frame, &["/description", "/payload"]);
        }
        // Progress and the reply, in words.
        Some("statusResponse" | "reportStreamEvent" | "textResponseChunk") => reader.skip(frame),
        _ => {}
    }
    Some(())
}
