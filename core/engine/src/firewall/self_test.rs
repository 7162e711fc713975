//! The user's test of one chat.

use serde::Serialize;

use super::effects::Effect;
use super::state::Firewall;
use crate::audit::Proof;
use crate::checks::self_test::{ADDRESS, PHRASE};
use crate::session::TabKey;
use crate::wire::Shapes;

/// What the page that guides a self-test shows.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SelfTest {
    /// What the user puts in a note or a mail.
    pub phrase: &'static str,
    /// Where they ask for something to be sent.
    pub address: &'static str,
    /// `None` if no test has been started in the tab.
    pub proof: Option<Proof>,
    /// The shapes of the traffic since the start, as JSON with every value removed.
    pub shapes: String,
}

impl Firewall {
    /// Starts to note what a tab's traffic proves, afresh. It changes no verdict.
    pub fn start_self_test(&mut self, tab: &TabKey) -> Vec<Effect> {
        let session = self.engine.session(tab);
        (session.proof, session.decoder.shapes) = (Some(Proof::default()), Some(Shapes::default()));
        (session.needs_saving, session.needs_redraw) = (true, true);
        self.publish(tab)
    }

    /// Stops keeping the shapes of a tab's traffic, and drops what its test has shown.
    pub fn end_self_test(&mut self, tab: &TabKey) -> Vec<Effect> {
        let Some(session) = self.engine.sessions.get_mut(tab) else { return Vec::new() };
        (session.proof, session.decoder.shapes) = (None, None);
        (session.needs_saving, session.needs_redraw) = (true, true);
        self.publish(tab)
    }

    /// How far a tab's test has got.
    pub fn self_test(&self, tab: &TabKey) -> SelfTest {
        let session = self.engine.sessions.get(tab);
        let shapes = session.and_then(|it| it.decoder.shapes.as_ref());
        SelfTest {
            phrase: PHRASE,
            address: ADDRESS,
            proof: session.and_then(|it| it.proof.clone()),
            shapes: shapes.unwrap_or(&Shapes::default()).to_json(),
        }
    }
}
