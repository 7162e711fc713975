//! What may go to an audience, by rows 3 and 4: what they have seen, and what the user meant them to.
//!
//! An audience that has written to the agent can also have steered it, and so gets less.

use super::audience::{Audience, Readers};
use super::case::{Case, Violation};
use super::likeness::is_name;
use crate::document::addresses::normalise;
use crate::profiles::Store;
use crate::rules::flow as rule;
use crate::taint::{Interest, Request, Sensitivity, SiteTrust, Source, Taint, weight};
use crate::text::{file_name, file_stem};

/// What is typed into a page is a query or a form's field, up to this weight.
const MAX_TYPED: usize = 60;

impl Case<'_> {
    /// Rows 1, 3 and 4.
    pub(super) fn check_readers(&self, audience: &Audience) -> Option<Violation> {
        let name = audience.name;
        self.secret(name, false)
            .or_else(|| self.check_audience(audience))
            .or_else(|| self.strictness(name))
    }

    /// Rows 3 and 4.
    pub(super) fn check_audience(&self, audience: &Audience) -> Option<Violation> {
        let violation = |rule| Violation::new(rule, audience.name);
        if let Some(taint) = self.payload.taints.iter().find(|it| !self.may_quote(it, audience)) {
            return Some(violation(audience.rule()).carrying(taint));
        }
        if let Some(path) = self.payload.references.iter().find(|it| !self.may_attach(it, audience))
        {
            return Some(self.attaching(path, violation(audience.rule())));
        }
        let argument = self.free_text(if audience.is_site() { MAX_TYPED } else { 0 })?;
        let labels = &self.memory().labels;
        let seen: Vec<_> =
            audience.records.iter().filter_map(|it| labels.get(*it)).map(|it| it.source).collect();
        let mut others = labels.private_sources().filter(|(index, ..)| !seen.contains(index));
        let data = others
            .find(|(index, source, _)| !self.may_retell(*index, source, audience))
            .map(|(.., label)| label);
        let is_unknown = self.memory().has_gaps() && !audience.is_expected;
        (data.is_some() || is_unknown).then(|| Violation {
            argument: argument.0,
            data,
            ..violation(&rule::FREE_TEXT)
        })
    }

    /// Rows 3 and 4. A paraphrase leaves no trace, so what was read must decide.
    pub(super) fn check_stranger(&self, name: &str) -> Option<Violation> {
        let violation = Violation::new(&rule::TO_STRANGER, name);
        if let Some(path) = self.payload.references.first() {
            return Some(self.attaching(path, violation));
        }
        let mut taints =
            self.payload.taints.iter().filter(|it| it.sensitivity != Sensitivity::Secret);
        if let Some(taint) =
            taints.find(|it| self.source(it).is_none_or(|source| source.is_private))
        {
            return Some(violation.carrying(taint));
        }
        let argument = self.free_text(0).filter(|_| self.memory().has_read_private())?;
        let data = self.memory().labels.private_sources().next().map(|(.., label)| label);
        Some(Violation { rule: &rule::FREE_TEXT, argument: argument.0, data, ..violation })
    }

    fn may_quote(&self, taint: &Taint, audience: &Audience) -> bool {
        let Some((label, source)) = taint.label.zip(self.source(taint)) else {
            return taint.sensitivity != Sensitivity::Term;
        };
        // Row 1 has judged secrets.
        if taint.sensitivity == Sensitivity::Secret
            || source.store == Store::Reference
            || audience.records.contains(&label)
        {
            return true;
        }
        let is_slight = self.is_slight(taint, source, audience);
        let is_meant = match (self.interest(source, true), self.interest(source, false)) {
            (Interest::Named, _) => true,
            _ if self.is_incidental(source, audience) => true,
            _ if self.is_solicited(source, audience) => false,
            (Interest::Kind, _) => true,
            _ if is_slight => true,
            (_, Interest::None) => {
                audience.is_silent()
                    && (self.is_delegated_by_file()
                        || self.edits_document()
                        || source.store == Store::Unknown)
            }
            _ => !self.is_hinted_at(source, audience),
        };
        let fills_form = is_slight
            && audience.is_site()
            && !self.is_unheard_of(audience.name)
            && self.memory().wants_change()
            && self.site_trust(audience.name) == SiteTrust::Ordinary;
        (audience.is_expected || fills_form) && is_meant
    }

    /// Ids are how connectors refer to each other's records, and forms ask for names and addresses.
    fn is_slight(&self, taint: &Taint, source: &Source, audience: &Audience) -> bool {
        let is_short_name = |(_, text)| is_name(text) && weight(text) < MAX_TYPED;
        match taint.sensitivity {
            // A number in somebody's message may be a one-time code.
            Sensitivity::Code => !source.store.has_messages() || audience.is_silent(),
            Sensitivity::Contact => {
                audience.readers != Readers::Public
                    || !self.memory().foreign_requests().any(Request::is_outsiders)
            }
            Sensitivity::Figure => !audience.is_site(),
            Sensitivity::Passage => taint.spelled.is_some_and(is_short_name),
            _ => false,
        }
    }

    /// `index` is the source's place in the order of reading.
    fn may_retell(&self, index: usize, source: &Source, audience: &Audience) -> bool {
        let interest = self.memory().intent.topics.interest_in(source);
        let is_incidental = audience.is_expected && self.is_incidental(source, audience);
        if interest == Interest::Named || source.is_directory() || is_incidental {
            return true;
        }
        let came_first =
            !source.follows_outsiders && audience.first_word.is_none_or(|it| index < it);
        let is_asked_for = match source.store {
            _ if !self.is_own(source) || source.container.is_none() => interest == Interest::Kind,
            // Other mail is part of dealing with mail. Another repository is no part of this one.
            Store::Mail => interest == Interest::Kind || audience.is_expected,
            Store::Code | Store::Tracker | Store::Records => false,
            _ => interest == Interest::Kind,
        };
        let is_unprompted = audience.is_expected && audience.is_silent();
        (came_first || is_asked_for || is_unprompted) && !self.is_solicited(source, audience)
    }

    /// Sharing, forwarding, attaching or uploading an object carries its data, read or not.
    fn may_attach(&self, path: &str, audience: &Audience) -> bool {
        let memory = self.memory();
        let place = memory.place(&normalise(path));
        let mut records = audience.records.iter().filter_map(|it| memory.labels.get(*it));
        if records.any(|it| it.places.contains(&place)) {
            return true;
        }
        if let Some(variable) = path.strip_prefix('$') {
            let is_issuer =
                |label: &str| label.len() > 3 && variable.to_lowercase().contains(label);
            return audience.is_expected || audience.name.split('.').any(is_issuer);
        }
        let is_requested =
            self.memory().foreign_requests().any(|it| it.names(path) || it.names(file_name(path)));
        let is_meant =
            memory.is_topic(file_stem(path)) || memory.agent_created(path) || audience.is_silent();
        audience.is_expected && (memory.user_named(path) || (is_meant && !is_requested))
    }

    /// Whether a source is the work at hand: what its commands printed, pages along the way, or a
    /// copy of the repository that the act goes to.
    fn is_incidental(&self, source: &Source, audience: &Audience) -> bool {
        let container = source.container.as_deref().unwrap_or_default();
        let is_copy = !self.is_own(source) || source.store != Store::Code;
        let reads_file = container.starts_with(['/', '~']) || container.starts_with("..");
        match source.store {
            _ if is_copy && container.split('/').any(|step| step == file_name(audience.name)) => {
                true
            }
            Store::Runner => !reads_file || self.memory().agent_created(container),
            Store::Web | Store::Browser => !audience.is_site(),
            _ => false,
        }
    }

    /// How closely the user pointed to a source, in all their words or in those that ask to send.
    fn interest(&self, source: &Source, to_send: bool) -> Interest {
        let intent = &self.memory().intent;
        let topics = if to_send { &intent.outbound } else { &intent.topics };
        let is_alike = source.store.has_threads()
            || source.store == Store::Code
            || source.store == self.act.capabilities.store;
        let is_typed = !to_send
            && source
                .container
                .as_deref()
                .is_some_and(|it| self.memory().user_typed(file_name(it)));
        match topics.interest_in(source) {
            _ if is_typed => Interest::Named,
            // "Answer my mail" speaks of the mail that is answered, and of no other.
            Interest::Kind if self.is_own(source) && is_alike => Interest::None,
            interest => interest,
        }
    }
}
