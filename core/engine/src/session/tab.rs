//! The state of one site in one tab. It lives in the browser's session storage.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::calls::{Calls, Stage, Unsent};
use super::chats::Chats;
use crate::audit::{Alerts, AuditLog, Definitions, Outcome, Proof};
use crate::checks::shadowing::ToolOwners;
use crate::checks::write::Snapshots;
use crate::detect::{excerpt, quote};
use crate::event::{Approval, Call, CallId, Event, EventKind, Reach};
use crate::json::strings;
use crate::profiles::{Catalog, connector};
use crate::subject::{Operation, Subject};
use crate::taint::HashKey;
use crate::tracked::Tracked;
use crate::wire::Decoder;
use crate::{Millis, digest};

/// One site in one tab. The browser supplies both, never the page.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TabKey {
    /// The browser's id of the tab.
    pub tab: i32,
    /// The top-level origin.
    pub site: String,
    /// Whether the tab is in a private window, where no answer may leave a trace on disk.
    pub incognito: bool,
}

impl TabKey {
    /// Whether both can show the same chats.
    pub(crate) fn shares_site(&self, other: &Self) -> bool {
        self.site == other.site && self.incognito == other.incognito
    }

    /// Whose sign-ins and reusable answers apply. A private window's are its own.
    pub(crate) fn account_scope(&self) -> String {
        if self.incognito { format!("private {}", self.site) } else { self.site.clone() }
    }
}

/// What is `Tracked` is saved apart, by `saved.rs`.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Session {
    pub decoder: Decoder,
    pub chats: Chats,
    pub calls: Calls,
    #[serde(skip)]
    pub catalog: Tracked<Catalog>,
    #[serde(skip)]
    pub tool_owners: Tracked<ToolOwners>,
    /// A record is the same in each of its chats.
    #[serde(skip)]
    pub snapshots: Tracked<Snapshots>,
    /// The host's ids of servers, and their tools that it runs without asking.
    pub always_allowed: Vec<(String, String)>,
    pub alerts: Alerts,
    pub log: AuditLog,
    #[serde(skip)]
    pub definitions: Tracked<Definitions>,
    pub is_paused: bool,
    /// While the user tests the chat.
    pub proof: Option<Proof>,
    /// Whether it differs from what was last saved.
    #[serde(skip)]
    pub needs_saving: bool,
    /// Whether the popup, the badge or the notice has something new to show.
    #[serde(skip)]
    pub needs_redraw: bool,
}

impl Session {
    pub(crate) fn new(key: HashKey) -> Self {
        Self { chats: Chats::new(key), ..Self::default() }
    }

    /// Whether there is anything to keep. A chat without tools is followed in memory alone, in
    /// case one turns up.
    pub(crate) fn is_live(&self) -> bool {
        self.decoder.has_tools()
            || self.is_paused
            || self.proof.is_some()
            || self.alerts.reports().next().is_some()
    }

    /// Fills in the connector and tool that an event's format leaves out. `None` for an event that
    /// has been seen before, since hosts send a chat's history again and again.
    pub(crate) fn admit(&mut self, mut event: Event, site: &str) -> Option<Event> {
        if let EventKind::CallAlias(call, id) = event.kind {
            self.calls.alias(call, id);
            return None;
        }
        if self.is_repeat(&event) {
            return None;
        }
        let implied = match &mut event.kind {
            EventKind::Call(Call { id: id @ CallId::Hosted(_), operation, .. }) => {
                // An edited call keeps its tool.
                let earlier = self.calls.get(id).filter(|_| operation.name.is_empty());
                let earlier = earlier.map(|it| (&*it.connector, &*it.operation.name));
                let listed = || self.catalog.resolve(&operation.name);
                let known = event.connector.is_empty().then(|| earlier.or_else(listed)).flatten();
                operation.name = excerpt(known.map_or(&operation.name, |(_, tool)| tool));
                known.map(|(connector, _)| connector)
            }
            EventKind::Result { call: id @ Some(CallId::Hosted(_)), operation, .. } => {
                // A result that names its tool is no answer to another tool's call.
                let is_named = *operation != Operation::unknown();
                let call = id.as_ref().and_then(|id| self.calls.get(id));
                let call = call.filter(|it| !is_named || it.operation == *operation);
                match call {
                    Some(call) => operation.clone_from(&call.operation),
                    None if is_named => (*id, operation.name) = (None, excerpt(&operation.name)),
                    None => {}
                }
                call.map(|it| &*it.connector)
            }
            EventKind::Approval(call, Approval::Given) if event.reach > Reach::History => {
                self.calls.get(call).map(|it| &*it.connector)
            }
            EventKind::Approval(call, _) => Some(&*self.calls.get(call)?.connector),
            // A view, or text beside a result, belongs to the call before it.
            _ => self.calls.latest().map(|it| &*it.connector),
        };
        let named = Some(&*event.connector).filter(|it| !it.is_empty());
        Some(Event { connector: quote::masked(named.or(implied).unwrap_or(site)), ..event })
    }

    /// Lets what a report stopped through once, in the chat where it was stopped.
    pub(crate) fn allow_retry(&mut self, id: &str, now: Millis) {
        let Some(report) = self.alerts.get(id).filter(|it| it.can_retry) else { return };
        // Only a call belongs to one chat: a reply's image or a definition may come up in any.
        let serial = self.alerts.chat_of(id).filter(|_| matches!(report.subject, Subject::Call(_)));
        let serial = serial.unwrap_or(self.chats.current.conversation.serial);
        if let Some(chat) = self.chats.get_mut(serial) {
            chat.answers.allow_retry(id, report.outcome, now);
            self.alerts.settle(id, Outcome::RetryAllowed);
        }
    }

    /// Says whether any retry has run out.
    pub(crate) fn expire_retries(&mut self, now: Millis) -> bool {
        let lapsed: Vec<_> =
            self.chats.all_mut().flat_map(|it| it.answers.take_lapsed(now)).collect();
        for (report, earlier) in &lapsed {
            self.alerts.withdraw_retry(report, *earlier);
        }
        self.needs_redraw |= !lapsed.is_empty();
        !lapsed.is_empty()
    }

    /// Takes a call into its chat's memory, now that it is known to have been sent.
    pub(crate) fn send(&mut self, id: &CallId) {
        let Some(call) = self.calls.get_mut(id) else { return };
        let Some(Unsent { plan, matches, conversation }) = call.unsent.take() else { return };
        let (server, tool) = (&call.connector, &call.operation.name);
        let conversation = self.chats.conversation_mut(conversation);
        conversation.note_plan(&plan, &matches, server, tool);
        let name = connector::name(server, &self.catalog).unwrap_or_default();
        call.pending = Some(conversation.expect(&plan, server, tool, &name));
    }

    /// Hosts give one id to several calls, and several results to one call, so content counts too.
    fn is_repeat(&mut self, event: &Event) -> bool {
        let conversation = &mut self.chats.current.conversation;
        match &event.kind {
            EventKind::Result { call: Some(CallId::Hosted(id)), document, .. } => {
                // A history has the same texts, in its own order and with fields of its own.
                let mut texts = strings(&document.value);
                texts.retain(|it| *it != "text");
                texts.sort_unstable();
                conversation.mark_seen(id);
                conversation.has_seen_piece(&as_direct(id))
                    || !conversation.mark_seen(&format!("{id} {}", texts.join("\n")))
            }
            EventKind::Remainder(document) => !conversation.mark_seen(&document.value.to_string()),
            EventKind::Call(call @ Call { id: CallId::Hosted(id), operation, .. })
                if event.reach != Reach::Blocking =>
            {
                let arguments = call.arguments().map_or(&Value::Null, |it| &it.value);
                let tool =
                    self.catalog.resolve(&operation.name).map_or(&*operation.name, |it| it.1);
                // The page's own MCP traffic has shown such a call already, and its result too.
                let was_direct =
                    event.reach == Reach::History && conversation.has_made_call(tool, arguments);
                // A call that has had its verdict may be shown again in another form.
                let is_decided = self.calls.get(&call.id).is_some_and(|it| {
                    let is_same = it.operation.name == excerpt(tool)
                        && (!it.has_result || event.reach == Reach::History);
                    it.stage >= Stage::Decided && is_same
                });
                let is_new = conversation.mark_seen(&digest::of(json!([id, tool, arguments])))
                    && !is_decided;
                if is_new && was_direct {
                    conversation.mark_seen(&as_direct(id));
                }
                !is_new || was_direct
            }
            _ => false,
        }
    }
}

/// Stands for a call in a chat's history that the page has made itself.
fn as_direct(id: &str) -> String {
    format!("direct {id}")
}
