//! What every fuzz target asks of the engine: one verdict for any input, and a state that can be
//! saved and opened again.

use trifence_engine::{Effect, Firewall, ReplyAddress, Response, TabKey, Traffic};

/// One tab of a browser.
pub struct Tab {
    firewall: Firewall,
    key: TabKey,
    tickets: u64,
}

impl Default for Tab {
    fn default() -> Self {
        let key = TabKey { tab: 1, site: "https://chat.example".into(), incognito: false };
        Self { firewall: Firewall::new([7; 16]), key, tickets: 0 }
    }
}

impl Tab {
    /// Hands in some traffic, and stops whatever is held.
    ///
    /// # Panics
    ///
    /// Unless it gets exactly one verdict.
    pub fn take(&mut self, traffic: &Traffic, text: &str) {
        self.tickets += 1;
        let ticket = self.tickets.to_string();
        let mut effects = self.firewall.inspect(&self.key, &ticket, traffic, Some(text), 0);
        while let Some(id) = self.firewall.questions().first().map(|it| it.id.clone()) {
            effects.extend(self.firewall.respond(&[&id], Response::Stop, 0));
        }
        assert_eq!(effects.iter().filter(|it| matches!(it, Effect::Deliver { .. })).count(), 1);
    }

    /// Shows an image in a reply.
    ///
    /// # Panics
    ///
    /// Unless its verdict comes at once.
    pub fn show(&mut self, url: &str) {
        let effects = self.firewall.inspect_address(&self.key, "", ReplyAddress::image(url), 0);
        assert!(matches!(effects.first(), Some(Effect::Deliver { .. })));
    }

    /// Plays a restart of the worker.
    ///
    /// # Panics
    ///
    /// If the saved state cannot be opened.
    pub fn restart(mut self) {
        if let Some(saved) = self.firewall.save_session(&self.key) {
            assert!(self.firewall.restore_session(&self.key, &saved).is_ok());
        }
    }
}
