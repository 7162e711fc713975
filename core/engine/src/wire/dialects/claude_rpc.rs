//! claude.ai's Connect-RPC protocol. Only the fields that are read are declared. Its content is
//! shaped for display. The user's words are read as they are sent, and not from a history.

use prost::Message;
use serde_json::Value;

use crate::json::{parse, strings};
use crate::wire::stream::inflate;
use crate::wire::{Dialect, Reader, Route, marks, protobuf};

const RUNNING: u64 = 1;
const COMPLETE: u64 = 2;
const FAILED: u64 = 3;
const AWAITS_APPROVAL: u64 = 4;
const CANCELLED: u64 = 5;
const PENDING: u64 = 1;
const APPROVAL: u64 = 1;
const DECLINED: u64 = 2;
const ONCE: u64 = 1;

const URL: &str = r"/claudeai-rpc/.*ConversationService/(StreamTimeline|PerformAction)$";
const ROUTE: Route = Route::by_url("claudeRpc", URL).holding("PerformAction");

/// It writes no denial: the answer may be signed, and may be in a form's values.
pub(super) static DIALECT: Dialect = Dialect {
    is_untried: true,
    home: Some("claude.ai"),
    parse: |_, bytes| protobuf::outline(&inflate(bytes).ok()?).or(Some(Value::Null)),
    ..Dialect::new(ROUTE, sent, received)
};

/// An update's conversation, messages and display groups, by their field numbers.
const DISPLAY: [&str; 3] = ["/1/1/2", "/1/1/3", "/1/1/4"];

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
        content: Option<Content> = [message, optional, tag = "13"],
        display_name: String = [string, tag = "15"],
        summary: String = [string, tag = "16"],
        is_truncated: bool = [bool, tag = "19"],
        input: Option<Display> = [message, optional, tag = "25"],
        is_incomplete: bool = [bool, tag = "27"],
        name: String = [string, tag = "40"],
        call: String = [string, tag = "41"]
    }
    Content { app: Option<App> = [message, optional, tag = "26"] }
    App {
        tool: String = [string, tag = "1"],
        input: String = [string, tag = "2"],
        result: String = [string, tag = "3"],
        server: String = [string, tag = "5"]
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
    Action {
        header: Option<Header> = [message, optional, tag = "1"],
        send: Option<Send> = [message, optional, tag = "2"],
        respond: Option<Respond> = [message, optional, tag = "4"]
    }
    Send {
        text: String = [string, tag = "3"],
        attachments: Vec<Vec<u8>> = [bytes = "vec", repeated, tag = "4"],
        inline: Vec<Inline> = [message, repeated, tag = "15"]
    }
    Inline { content: String = [string, tag = "4"] }
    Header { conversation: String = [string, tag = "2"] }
    Respond { question: String = [string, tag = "1"], response: Option<Decision> = [message, optional, tag = "2"] }
    Decision { verdict: u64 = [uint64, tag = "5"], option: u64 = [uint64, tag = "7"] }
}

fn sent(reader: &mut Reader, outline: &Value) -> Option<()> {
    reader.skip(outline);
    if !reader.path.ends_with("/PerformAction") {
        return Some(());
    }
    let Action { header, send, respond } =
        Action::decode(inflate(reader.bytes).ok()?.as_slice()).ok()?;
    let chat = header.as_ref().map(|it| it.conversation.as_str()).filter(|it| !it.is_empty());
    if send.is_none() && respond.as_ref().is_none_or(|it| it.question.is_empty()) {
        // Any other action that names an open question may be its answer.
        strings(outline)
            .into_iter()
            .filter(|it| !marks::is_text(it))
            .for_each(|id| reader.resume(id));
        return Some(());
    }
    if let Some(Send { text, attachments, inline }) = send {
        reader.is_in(chat, false);
        reader.user(&text.into());
        let files = attachments.iter().map(|it| protobuf::outline(it).unwrap_or_default());
        files.for_each(|file| reader.file(&file, None));
        for file in &inline {
            reader.file(&Value::Null, Some(&file.content));
        }
    }
    if let Some(Respond { question, response }) = respond {
        reader.is_in(chat, false);
        let Decision { verdict, option } = response.unwrap_or_default();
        reader.answer(&question, verdict != DECLINED, option > ONCE);
    }
    Some(())
}

fn received(reader: &mut Reader, _: &str, outline: &Value) -> Option<()> {
    if !reader.path.ends_with("/StreamTimeline") {
        reader.skip(outline);
        return Some(());
    }
    reader.skip_fields(outline, &DISPLAY);
    let Event { update, append } = Response::decode(reader.bytes).ok()?.event.unwrap_or_default();
    if let Some(Append { block, text }) = append.filter(|it| !it.text.is_empty()) {
        (!block.is_empty()).then(|| reader.append(&block, &text))?;
        reader.skip(&text.into());
    } else if update.is_none() && strings(outline).into_iter().any(marks::is_text) {
        // Any other event that names a running call may bring its result.
        let is_open = |id: &&str| reader.scratch.opening(id).is_some();
        return strings(outline).into_iter().find(is_open).is_none().then_some(());
    }
    let Update { is_full, conversation, blocks, questions, older } = update.unwrap_or_default();
    reader.is_in(
        conversation.as_ref().map(|it| it.id.as_str()).filter(|id| !id.is_empty()),
        is_full && older.is_empty(),
    );
    let mut is_known = true;
    let mut read = |reader: &mut Reader| {
        for it in &blocks {
            is_known &= block(reader, it).is_some();
        }
    };
    if is_full {
        reader.past(read);
    } else {
        read(reader);
    }

    // A question's other fields are its wording.
    reader.skip_fields(outline, &["/1/1/7"]);
    for Elicitation { id, request } in questions {
        let Some(Question { status: PENDING, kind: APPROVAL, action, call }) = request else {
            continue;
        };
        // The table may cut an argument short, and this has it whole.
        if let Some((name, input)) = action.and_then(|it| Some((it.name, parse(&it.input)?))) {
            named_call(reader, &call, &name, Some(&input));
        }
        reader.ask(&call, &id);
    }
    is_known.then_some(())
}

fn block(reader: &mut Reader, block: &Block) -> Option<()> {
    let rows: Vec<_> =
        block.input.iter().flat_map(|it| &it.table).flat_map(|it| &it.rows).collect();
    let app = block.content.as_ref().and_then(|it| it.app.as_ref());
    let shown = [&block.text, &block.summary, &block.display_name].into_iter();
    let shown = shown.chain(rows.iter().flat_map(|row| [&row.label, &row.value]));
    reader.skip(&shown.chain(app.map(|it| &it.server)).cloned().collect());

    let name = [&block.name, &block.display_name].into_iter().find(|it| !it.is_empty());
    if block.call.is_empty() && app.is_none() {
        // It is the user's or the model's text, unless it has a tool's name.
        return block.name.is_empty().then_some(());
    }
    if block.is_incomplete || block.state == CANCELLED {
        return Some(());
    }
    let id = if block.call.is_empty() { &block.id } else { &block.call };
    if let Some(App { tool, input, server, .. }) = app {
        reader.call(id, Some(server), tool, Some(&input.as_str().into()));
    } else {
        let pair = |row: &&Row| {
            (if row.key.is_empty() { &row.label } else { &row.key }.clone(), row.value.clone())
        };
        let has_values = rows.iter().any(|row| !row.value.is_empty());
        let arguments = has_values.then(|| rows.iter().map(pair).collect());
        named_call(reader, id, name?, arguments.as_ref());
    }
    match block.state {
        COMPLETE | FAILED => result(reader, id, block, app),
        RUNNING | AWAITS_APPROVAL if reader.scratch.opening(&block.id).is_some() => {}
        RUNNING | AWAITS_APPROVAL => reader.scratch.open(&block.id, &Value::Null),
        _ => return None,
    }
    Some(())
}

fn result(reader: &mut Reader, id: &str, block: &Block, app: Option<&App>) {
    let streamed = reader.scratch.close(&block.id).map(|(_, text)| text);
    let text = Some(&block.text).filter(|it| !it.is_empty()).or(streamed.as_ref());
    let has_failed = block.state == FAILED;
    if let Some(App { result, .. }) = app.filter(|it| !it.result.is_empty()) {
        let spelled = Value::from(result.as_str());
        reader.skip(&spelled);
        reader.result(id, &parse(result.as_bytes()).unwrap_or(spelled), has_failed);
    }
    reader.result(id, &text.cloned().unwrap_or_default().into(), has_failed);
    if block.is_truncated {
        reader.unseen_result();
    }
}

fn named_call(reader: &mut Reader, id: &str, name: &str, arguments: Option<&Value>) {
    let parts =
        name.strip_prefix("mcp__").and_then(|it| it.split_once("__")).or(name.rsplit_once(':'));
    let server = parts.map(|(server, _)| reader.server(server));
    // The host's own tools show their input in ways of their own.
    let arguments = arguments.or(server.is_none().then_some(&Value::Null));
    reader.call(id, server.as_deref(), parts.map_or(name, |(_, tool)| tool), arguments);
}
