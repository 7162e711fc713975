//! What the user and the browser do to a whole tab.

use super::effects::{Command, Effect};
use super::state::Firewall;
use crate::Millis;
use crate::audit::Outcome;
use crate::checks::write::Snapshots;
use crate::engine::Decision;
use crate::event::{Event, EventKind, Gap, Reach};
use crate::policy::Topic;
use crate::session::{self, Session, TabKey};
use crate::stored::StoredError;

impl Firewall {
    /// Does something to one tab.
    pub fn command(&mut self, tab: &TabKey, command: Command, now: Millis) -> Vec<Effect> {
        let may_forget = !self.engine.policy(tab).locked.contains(&Topic::Forget);
        let session = self.engine.session(tab);
        session.needs_saving = true;
        session.needs_redraw |= !matches!(command, Command::NoticesDrawn { .. });
        match command {
            Command::NoticesDrawn { reports } => session.alerts.note_drawn(&reports, now),
            Command::DismissNotices => session.alerts.dismiss_notices(now),
            Command::AllowRetry { report } => session.allow_retry(&report, now),
            Command::Pause { paused } => session.is_paused = paused,
            Command::Forget if !may_forget => {}
            Command::Forget => {
                session.chats.forget();
                *session.snapshots = Snapshots::default();
                session.log.clear_settled();
                session.alerts.clear_settled();
            }
        }
        self.publish(tab)
    }

    /// Notes that a tab is about to be reloaded, and to list its tools afresh.
    pub fn note_reload(&mut self, tab: &TabKey) -> Vec<Effect> {
        let session = self.engine.session(tab);
        session.definitions.note_reload();
        session.needs_redraw = true;
        self.publish(tab)
    }

    /// The state of a tab, for [`Self::restore_session`]. It holds private data. `None` means
    /// that what was saved is to be deleted.
    pub fn save_session(&self, tab: &TabKey) -> Option<String> {
        self.engine.save(tab, &self.held_in(tab), false).map(|parts| session::joined(&parts))
    }

    /// The members of the JSON object that [`Self::save_session`] gives, each by its name. With
    /// `only_changed`, some that are as they were last given or restored are left out.
    pub fn save_session_parts(
        &mut self,
        tab: &TabKey,
        only_changed: bool,
    ) -> Option<Vec<(&'static str, String)>> {
        let held = self.held_in(tab);
        let (parts, is_settled) = (self.engine.save(tab, &held, only_changed), held.is_empty());
        self.engine.sessions.get_mut(tab)?.mark_saved(is_settled && parts.is_some());
        parts
    }

    fn held_in(&self, tab: &TabKey) -> Vec<&[Decision]> {
        let held = self.holds.iter().filter(|hold| hold.tab == *tab);
        held.map(|hold| hold.decisions.as_slice()).collect()
    }

    /// Brings back what an earlier engine knew about a tab. Returns what has changed since.
    ///
    /// # Errors
    ///
    /// If `saved` cannot be opened. The tab then assumes that private data was read.
    pub fn restore_session(
        &mut self,
        tab: &TabKey,
        saved: &str,
    ) -> Result<Vec<Effect>, StoredError> {
        let session = self.engine.session(tab);
        session.chats.current.conversation.assume_unseen_turns();
        *session = Session::open(saved)?;
        // Holds do not outlive the engine: the page has applied their defaults.
        session.alerts.give_up_waiting();
        session.log.settle(Outcome::Unanswered, |step| step.outcome == Outcome::Waiting);
        session.needs_redraw = true;
        Ok(self.publish(tab))
    }

    /// Tells the user that a tab's state could not be restored.
    pub fn report_lost_session(&mut self, tab: &TabKey, now: Millis) -> Vec<Effect> {
        let event = Event::new(&tab.site, Reach::Warnings, EventKind::Gap(Gap::MemoryLost));
        self.engine.process(tab, vec![event], now);
        self.publish(tab)
    }

    /// Forgets a closed tab.
    pub fn close_tab(&mut self, tab: i32) -> Vec<Effect> {
        let mut effects = self.settle(Outcome::Abandoned, |hold, _, _| hold.tab.tab == tab);
        let sessions = &mut self.engine.sessions;
        let closed: Vec<_> = sessions.keys().filter(|key| key.tab == tab).cloned().collect();
        for place in closed {
            let Some(closing) = sessions.remove(&place) else { continue };
            for (other, session) in sessions.iter_mut().filter(|(it, _)| it.shares_site(&place)) {
                session.chats.inherit(&closing.chats);
                effects.push(Effect::SavePlace { place: other.clone() });
            }
            effects.push(Effect::SavePlace { place });
        }
        effects
    }
}
