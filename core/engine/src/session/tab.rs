//! The state of one site in one tab. It lives in the browser's session storage.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::calls::{Calls, Stage, Unsent};
use super::chats::Chats;
use crate::audit::{Alerts, AuditLog, Definitions, Outcome};
use crate::checks::shadowing::ToolOwners;
use crate::detect::{excerpt, quote};
use crate::digest;
use crate::event::{Approval, Call, CallId, Event, EventKind, Reach};
use crate::profiles::{Catalog, connector};
use crate::stored::{self, StoredError};
use crate::taint::HashKey;
use crate::wire::Decoder;

const VERSION: u32 = 3;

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

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Session {
    version: u32,
    pub decoder: Decoder,
    pub chats: Chats,
    pub calls: Calls,
    pub catalog: Catalog,
    pub tool_owners: ToolOwners,
    /// The host's ids of servers, and their tools that it runs without asking.
    pub always_allowed: Vec<(String, String)>,
    pub alerts: Alerts,
    pub log: AuditLog,
    pub definitions: Definitions,
    pub is_paused: bool,
    /// Whether it differs from what was last saved.
    #[serde(skip)]
    pub needs_saving: bool,
    /// Whether the popup, the badge or the notice has something new to show.
    #[serde(skip)]
    pub needs_redraw: bool,
}

impl Session {
    pub(crate) fn new(key: HashKey) -> Self {
        Self { version: VERSION, chats: Chats::new(key), ..Self::default() }
    }

    /// Holds do not outlive the engine: the page has applied their defaults.
    pub(crate) fn from_json(text: &str) -> Result<Self, StoredError> {
        let mut session: Self = stored::open(text, VERSION)?;
        session.alerts.give_up_waiting();
        session.log.settle(Outcome::Unanswered, |step| step.outcome == Outcome::Waiting);
        Ok(session)
    }

    /// Whether there is anything to keep. A chat without tools is followed in memory alone, in
    /// case one turns up.
    pub(crate) fn is_live(&self) -> bool {
        self.decoder.has_tools() || self.is_paused || self.alerts.reports().next().is_some()
    }

    /// Fills in the connector and tool that an event's format leaves out. `None` for an event that
    /// has been seen before, since hosts send a chat's history again and again.
    pub(crate) fn admit(&mut self, mut event: Event, site: &str) -> Option<Event> {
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
            EventKind::Result { call: Some(id @ CallId::Hosted(_)), operation, .. } => {
                let call = self.calls.get(id).inspect(|it| operation.clone_from(&it.operation));
                call.map(|it| &*it.connector)
            }
            EventKind::Approval(call, Approval::Given) if event.reach > Reach::History => {
                self.calls.get(call).map(|it| &*it.connector)
            }
            EventKind::Approval(call, _) => Some(&*self.calls.get(call)?.connector),
            // A view is opened by the call before it.
            _ => self.calls.latest().map(|it| &*it.connector),
        };
        let named = Some(&*event.connector).filter(|it| !it.is_empty());
        Some(Event { connector: quote::masked(named.or(implied).unwrap_or(site)), ..event })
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

    fn is_repeat(&mut self, event: &Event) -> bool {
        let conversation = &mut self.chats.current.conversation;
        match &event.kind {
            EventKind::Result { call: Some(CallId::Hosted(id)), .. } => !conversation.mark_seen(id),
            EventKind::Call(call @ Call { id: CallId::Hosted(id), operation, .. })
                if event.reach != Reach::Blocking =>
            {
                let arguments = call.arguments().map_or(&Value::Null, |it| &it.value);
                let stage = self.calls.get(&call.id).map(|it| it.stage);
                let tool =
                    self.catalog.resolve(&operation.name).map_or(&*operation.name, |it| it.1);
                // The page's own MCP traffic has shown such a call already, and its result too.
                let was_direct =
                    event.reach == Reach::History && conversation.has_made_call(tool, arguments);
                let is_new = conversation.mark_seen(&digest::of(json!([id, arguments])))
                    && !matches!(stage, Some(Stage::Decided | Stage::Duplicate));
                if is_new && was_direct {
                    conversation.mark_seen(id);
                }
                !is_new || was_direct
            }
            _ => false,
        }
    }
}
