//! claude.ai's Connect-RPC protocol. Only the fields that are read are declared. Its content is
//! shaped for display, and the user's own words are not among the known fields.

use prost::Message;
use serde_json::Value;

use crate::json::parse;
use crate::wire::stream::inflate;
use crate::wire::{Dialect, Reader, Route};

const RUNNING: u64 = 1;
const COMPLETE: u64 = 2;
const FAILED: u64 = 3;
const AWAITS_APPROVAL: u64 = 4;
const PENDING: u64 = 1;
const APPROVAL: u64 = 1;
const DECLINED: u64 = 2;
const ONCE: u64 = 1;

const URL: &str = r"/claudeai-rpc/.*ConversationService/(StreamTimeline|PerformAction)$";
const ROUTE: Route = Route::by_url("claudeRpc", URL).holding("PerformAction");

/// It writes no denial: the answer may be signed, and may be in a form's values.
pub(super) static DIALECT: Dialect =
    Dialect { is_untried: true, home: Some("claude.ai"), ..Dialect::new(ROUTE, sent, received) };

macro_rules! messages {
    ($($name:ident { $($field:ident: $type:ty = [$($attribute:tt)*]),* })*) => {$(
        #[derive(Clone, PartialEq, Message)]
        struct $name { $(#[prost($($attribute)*)] $field: $type),* }
    )*};
}

messages! {
    Response { event: Option<Event> = [message, optional, tag = "1"] }
    Event { update: Option<Update> = [message, optional, tag = "1"], append: Option<Append> = [message, optional, tag = "2"] }
    Append { block: String = [string, tag = "1"], text: String = [string, tag = "2"] }
    Update {
        is_full: bool = [bool, tag = "1"],
        conversation: Option<Conversation> = [message, optional, tag = "2"],
        blocks: Vec<Block> = [message, repeated, tag = "5"],
        questions: Vec<Elicitation> = [message, repeated, tag = "7"],
        older: Vec<u8> = [bytes = "vec", tag = "29"]
    }
    Conversation { id: String = [string, tag = "1"] }
    Block {
        id: String = [string, tag = "1"],
        state: u64 = [uint64, tag = "8"],
        text: String = [string, tag = "9"],
        display_name: String = [string, tag = "15"],
        input: Option<Display> = [message, optional, tag = "25"],
        is_incomplete: bool = [bool, tag = "27"],
        name: String = [string, tag = "40"],
        call: String = [string, tag = "41"]
    }
    Display { table: Option<Table> = [message, optional, tag = "28"] }
    Table { rows: Vec<Row> = [message, repeated, tag = "1"] }
    Row { label: String = [string, tag = "1"], value: String = [string, tag = "2"], key: String = [string, tag = "6"] }
    Elicitation { id: String = [string, tag = "1"], request: Option<Question> = [message, optional, tag = "3"] }
    Question {
        status: u64 = [uint64, tag = "1"],
        kind: u64 = [uint64, tag = "10"],
        action: Option<Reported> = [message, optional, tag = "13"],
        call: String = [string, tag = "17"]
    }
    Reported { name: String = [string, tag = "1"], input: Vec<u8> = [bytes = "vec", tag = "2"] }
    Action { header: Option<Header> = [message, optional, tag = "1"], respond: Option<Respond> = [message, optional, tag = "4"] }
    Header { conversation: String = [string, tag = "2"] }
    Respond { question: String = [string, tag = "1"], response: Option<Decision> = [message, optional, tag = "2"] }
    Decision { verdict: u64 = [uint64, tag = "5"], option: u64 = [uint64, tag = "7"] }
}

fn sent(reader: &mut Reader, body: &[u8]) -> Option<()> {
    if !reader.path.ends_with("/PerformAction") {
        return Some(());
    }
    let Action { header, respond } = Action::decode(inflate(body).ok()?.as_slice()).ok()?;
    if let Some(Respond { question, response }) = respond {
        reader.is_in(header.as_ref().map(|it| it.conversation.as_str()), false);
        let Decision { verdict, option } = response.unwrap_or_default();
        reader.answer(&question, verdict != DECLINED, option > ONCE);
    }
    Some(())
}

fn received(reader: &mut Reader, _: &str, frame: &[u8]) -> Option<()> {
    if !reader.path.ends_with("/StreamTimeline") {
        return Some(());
    }
    let Event { update, append } = Response::decode(frame).ok()?.event.unwrap_or_default();
    if let Some(it) = append {
        _ = reader.append(&it.block, &it.text);
    }
    let Update { is_full, conversation, blocks, questions, older } = update.unwrap_or_default();
    reader.is_in(
        conversation.as_ref().map(|it| it.id.as_str()).filter(|id| !id.is_empty()),
        is_full && older.is_empty(),
    );
    let read = |reader: &mut Reader| {
        blocks.iter().filter(|it| !it.call.is_empty()).for_each(|it| block(reader, it));
    };
    if is_full {
        reader.past(read);
    } else {
        read(reader);
    }

    for Elicitation { id, request } in questions {
        let Some(Question { status: PENDING, kind: APPROVAL, action, call }) = request else {
            continue;
        };
        // The table may cut an argument short, and this has it whole.
        if let Some((name, input)) = action.and_then(|it| Some((it.name, parse(&it.input)?))) {
            named_call(reader, &call, &name, &input);
        }
        reader.ask(&call, &id);
    }
    Some(())
}

fn block(reader: &mut Reader, block: &Block) {
    if block.is_incomplete || ![RUNNING, COMPLETE, FAILED, AWAITS_APPROVAL].contains(&block.state) {
        return;
    }
    let rows = block.input.iter().flat_map(|it| &it.table).flat_map(|it| &it.rows);
    let arguments = rows
        .map(|row| {
            (if row.key.is_empty() { &row.label } else { &row.key }.clone(), row.value.clone())
        })
        .collect();
    named_call(
        reader,
        &block.call,
        if block.name.is_empty() { &block.display_name } else { &block.name },
        &arguments,
    );
    if block.state == COMPLETE || block.state == FAILED {
        let streamed =
            reader.close(&block.id).map(|(_, text)| text).filter(|_| block.text.is_empty());
        reader.result(
            &block.call,
            &streamed.unwrap_or_else(|| block.text.clone()).into(),
            block.state == FAILED,
        );
    } else if reader.append(&block.id, "").is_none() {
        reader.open(&block.id, &Value::Null);
    }
}

fn named_call(reader: &mut Reader, id: &str, name: &str, arguments: &Value) {
    let parts =
        name.strip_prefix("mcp__").and_then(|it| it.split_once("__")).or(name.rsplit_once(':'));
    let server = parts.map(|(server, _)| reader.server(server));
    reader.call(id, server.as_deref(), parts.map_or(name, |(_, tool)| tool), Some(arguments));
}
