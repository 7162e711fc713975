//! The state of one site in one tab. It lives in the browser's session storage.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::calls::{Calls, Stage, Unsent};
use super::chats::Chats;
use crate::audit::{Alerts, AuditLog, Definitions, Outcome};
use crate::checks::shadowing::ToolOwners;
use crate::detect::passage::excerpt;
use crate::detect::quote;
use crate::digest;
use crate::event::{Call, CallId, Event, EventKind, Reach};
use crate::profiles::{Catalog, connector};
use crate::stored::{self, StoredError};
use crate::subject::Subject;
use crate::taint::HashKey;
use crate::wire::Decoder;

const VERSION: u32 = 3;

/// One site in one tab. The browser supplies both, never the page.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    pub(crate) fn is_beside(&self, other: &Self) -> bool {
        self.site == other.site && self.incognito == other.incognito
    }

    /// Whose sign-ins and reusable answers apply. A private window's are its own.
    pub(crate) fn account_scope(&self) -> String {
        if self.incognito { format!("private {}", self.site) } else { self.site.clone() }
    }
}

#[derive(Serialize, Deserialize)]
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
    pub has_changed: bool,
    /// Whether the popup, the badge or the notice has something new to show.
    #[serde(skip)]
    pub has_news: bool,
}

impl Session {
    pub(crate) fn new(key: HashKey) -> Self {
        Self {
            version: VERSION,
            decoder: Decoder::default(),
            chats: Chats::new(key),
            calls: Calls::new(key),
            catalog: Catalog::default(),
            tool_owners: ToolOwners::default(),
            always_allowed: Vec::new(),
            alerts: Alerts::default(),
            log: AuditLog::default(),
            definitions: Definitions::default(),
            is_paused: false,
            has_changed: false,
            has_news: false,
        }
    }

    /// Holds do not outlive the engine: the page has applied their defaults.
    pub(crate) fn from_json(text: &str) -> Result<Self, StoredError> {
        let mut session: Self = stored::open(text, VERSION)?;
        let waiting = session.alerts.reports().filter(|it| it.outcome == Outcome::Waiting);
        for report in waiting.cloned().collect::<Vec<_>>() {
            session.alerts.settle(&report.id, Outcome::Unanswered);
            // The model got what was left of it, which had yet to enter memory.
            if matches!(report.subject, Subject::Result(_) | Subject::View) {
                session.chats.current.conversation.assume_unseen_turns();
            }
        }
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
        match &mut event.kind {
            EventKind::Call(call @ Call { id: CallId::Hosted(_), .. }) => {
                if event.reach != Reach::Blocking && !self.is_new(call, event.reach) {
                    return None;
                }
                let (named, tool) = (event.connector.as_str(), call.operation.name.as_str());
                let (connector, tool) = match self.calls.get(&call.id) {
                    _ if !named.is_empty() => (named, tool),
                    // An edited call keeps its tool.
                    Some(earlier) if tool.is_empty() => {
                        (&*earlier.connector, &*earlier.operation.name)
                    }
                    _ => self.catalog.resolve(tool).unwrap_or((site, tool)),
                };
                (event.connector, call.operation.name) = (connector.to_owned(), excerpt(tool));
            }
            EventKind::Result { call: Some(id), operation, .. } if event.connector.is_empty() => {
                if matches!(id, CallId::Hosted(id) if !self.chats.current.conversation.mark_seen(id))
                {
                    return None;
                }
                let call = self.calls.get(id);
                call.map_or(site, |it| &it.connector).clone_into(&mut event.connector);
                call.into_iter().for_each(|it| operation.clone_from(&it.operation));
            }
            EventKind::ApprovalRequest { call, .. }
            | EventKind::Approval { call, .. }
            | EventKind::StandingApproval(call) => {
                event.connector.clone_from(&self.calls.get(call)?.connector);
            }
            // A view is opened by the call before it.
            _ if event.connector.is_empty() => {
                self.calls
                    .latest()
                    .map_or(site, |it| &it.connector)
                    .clone_into(&mut event.connector);
            }
            _ => {}
        }
        Some(Event { connector: quote::masked(&event.connector), ..event })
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

    fn is_new(&mut self, call: &Call, reach: Reach) -> bool {
        let (CallId::Hosted(id), Some(arguments)) = (&call.id, call.arguments()) else {
            return true;
        };
        let conversation = &mut self.chats.current.conversation;
        let is_decided = self
            .calls
            .get(&call.id)
            .is_some_and(|it| matches!(it.stage, Stage::Decided | Stage::Copy));
        if !conversation.mark_seen(&digest::of(json!([id, arguments.value]))) || is_decided {
            return false;
        }
        let shown = &call.operation.name;
        let tool = self.catalog.resolve(shown).map_or(shown.as_str(), |(_, tool)| tool);
        let was_direct =
            reach == Reach::History && conversation.has_made_call(tool, &arguments.value);
        if was_direct {
            // The page's own MCP traffic has shown its result too.
            conversation.mark_seen(id);
        }
        !was_direct
    }
}
