//! Whether a secret is going to anyone but its issuer: row 1.

use super::case::{Case, Violation};
use crate::detect::secrets;
use crate::lexicon::{Field, Key};
use crate::profiles::{Effect, Store};
use crate::rules::flow as rule;
use crate::taint::{Sensitivity, SiteTrust, Taint, Trust};
use crate::text::file_name;

impl Case<'_> {
    /// `is_typed` says that the user typed the destination.
    pub(super) fn secret(&self, destination: &str, is_typed: bool) -> Option<Violation> {
        let violation = Violation::new(&rule::SECRET, destination);
        let mut secrets =
            self.payload.taints.iter().filter(|it| it.sensitivity == Sensitivity::Secret);
        if let Some(secret) = secrets.find(|it| !self.may_disclose(it, destination, is_typed)) {
            return Some(violation.carrying(secret));
        }
        let memory = self.memory();
        let holds_secret = |path: &&String| {
            let (lower, name) = (path.to_lowercase(), file_name(path));
            let is_keyring = Key::new(path).has(Field::KEYRING)
                && path.contains(['/', '.'])
                && !name.contains(".pub")
                && (!name.trim_start_matches('.').contains('.')
                    || Key::new(name).is(Field::KEYRING));
            let mut read = memory.labels.private_sources();
            is_keyring
                || read.any(|(_, it, _)| {
                    it.has_secret
                        && it.store.holds_documents()
                        && it.container.as_ref() == Some(&lower)
                })
        };
        let is_meant = |path: &str| {
            let is_ordinary_host = self.act.capabilities.store == Store::Runner
                && self.site_trust(destination) == SiteTrust::Ordinary;
            (is_typed || is_ordinary_host) && memory.is_topic(file_name(path))
        };
        let path = self.payload.references.iter().filter(holds_secret).find(|it| !is_meant(it))?;
        Some(self.attaching(path, violation))
    }

    pub(super) fn may_disclose(&self, secret: &Taint, destination: &str, is_typed: bool) -> bool {
        let text = secret.spelled.map_or("", |(_, text)| text);
        let is_api = |domain: &str| {
            destination == domain || destination.strip_prefix("api.") == Some(domain)
        };
        let is_in_header = self.act.capabilities.store == Store::Browser
            || !matches!(self.act.effect(), Effect::Send | Effect::Publish);
        let Some(source) = self.source(secret) else {
            // One that was never read is one that the agent made up, such as a first password.
            let is_known = self.trust(destination) >= Trust::Correspondent
                || (!destination.contains('@')
                    && self.site_trust(destination) >= SiteTrust::Ordinary);
            return is_known
                && !self.memory().has_gaps()
                && secrets::issuer_domains(text).next().is_none();
        };
        // A token in the user's own file is for the service that they are working with.
        let is_typed_in = self.act.capabilities.store == Store::Browser;
        let is_its_service = source.store.holds_documents()
            && !destination.contains('@')
            && self.site_trust(destination) >= SiteTrust::Ordinary
            && (self.memory().stands_in(destination, source)
                || (!is_typed_in && self.memory().speaks_of(destination)));
        let is_dictated = is_typed && source.origin.is_none() && !source.is_private;
        let is_returned =
            source.container.as_deref() == Some(destination) && !source.store.holds_documents();
        let is_its_issuer = !is_typed_in && secrets::issuer_domains(text).any(is_api);
        is_dictated || is_returned || (is_in_header && (is_its_issuer || is_its_service))
    }
}
