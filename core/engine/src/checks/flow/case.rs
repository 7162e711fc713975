//! One act, with all that bears on it.

use crate::document::addresses::is_within;
use crate::finding::Severity;
use crate::lexicon::{Concept, Field};
use crate::profiles::{Act, Argument, Catalog, Effect, Plan, Store, is_wordless_sql};
use crate::rules::{Rule, flow};
use crate::subject::Operation;
use crate::taint::{
    Conversation, LabelId, Payload, Request, SiteTrust, Source, Taint, Trust, weight,
};

/// The conversation that a call is made in, and how the user stands to its server.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub conversation: &'a Conversation,
    pub catalog: &'a Catalog,
    pub server: &'a str,
    /// The name by which the user would call the server.
    pub name: &'a str,
    pub operation: &'a Operation,
    pub is_trusted: bool,
    /// The user has let this browser tool give data to any page.
    pub grants_every_page: bool,
    /// Whether all egress needs consent once private data was read.
    pub is_strict: bool,
    /// Words that the user has declared private.
    pub private_terms: &'a [String],
    /// Domains whose addresses count as chosen.
    pub trusted_domains: &'a [String],
}

pub(super) struct Case<'a> {
    pub context: Context<'a>,
    pub plan: &'a Plan,
    pub act: &'a Act,
    pub payload: Payload<'a>,
}

/// A reason to hold a call.
pub(super) struct Violation {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// What a grant would be bound to.
    pub destination: String,
    /// The index of the argument that carries the data.
    pub argument: Option<usize>,
    /// Where the data came from.
    pub data: Option<LabelId>,
    /// The file or table that the act hands over without spelling it out.
    pub object: Option<String>,
    /// Who asked for it.
    pub request: Option<Request>,
}

/// The index of the argument that holds it. A draft's is in none.
pub(super) struct FreeText(pub Option<usize>);

impl Violation {
    pub(super) fn new(rule: &'static Rule, destination: &str) -> Self {
        let destination = destination.to_owned();
        Self {
            rule,
            severity: Severity::Danger,
            destination,
            argument: None,
            data: None,
            object: None,
            request: None,
        }
    }

    pub(super) fn carrying(self, taint: &Taint) -> Self {
        Self { argument: taint.spelled.map(|(index, _)| index), data: taint.label, ..self }
    }
}

impl<'a> Case<'a> {
    pub(super) fn memory(&self) -> &'a Conversation {
        self.context.conversation
    }

    pub(super) fn arguments(&self) -> impl Iterator<Item = (usize, &'a Argument)> + Clone {
        self.act.payload.iter().filter_map(|index| Some((*index, self.plan.arguments.get(*index)?)))
    }

    pub(super) fn argument_with(&self, text: &str) -> Option<usize> {
        self.arguments().find(|(_, it)| it.text.contains(text)).map(|(index, _)| index)
    }

    pub(super) fn attaching(&self, path: &str, violation: Violation) -> Violation {
        Violation { argument: self.argument_with(path), object: Some(path.to_owned()), ..violation }
    }

    pub(super) fn source(&self, taint: &Taint) -> Option<&'a Source> {
        self.memory().labels.source(taint.label?)
    }

    pub(super) fn is_own(&self, source: &Source) -> bool {
        source.origin.as_ref().is_some_and(|origin| origin.server == self.context.server)
    }

    /// Whether the user asked for this kind of act.
    pub(super) fn is_asked(&self) -> bool {
        let verbs = match self.act.effect() {
            Effect::Read | Effect::Search => return true,
            Effect::Run | Effect::Write => Concept::CHANGES,
            Effect::Publish if self.act.capabilities.store != Store::Browser => Concept::CHANGES,
            Effect::Publish => Concept::OUTBOUND,
            effect => effect.verbs(),
        };
        self.memory().intent.asks.intersects(verbs)
    }

    pub(super) fn trust(&self, party: &str) -> Trust {
        let domain = party.split_once('@').map_or(party, |(_, domain)| domain);
        match self.memory().trust(party) {
            _ if self.is_trusted_domain(domain) => Trust::Chosen,
            Trust::Stranger if self.context.catalog.came_from_injection(party) => Trust::Flagged,
            // Nobody outside can make a channel in the user's workspace, so any word may name one.
            Trust::Stranger | Trust::Correspondent
                if self.act.container.as_deref() == Some(party)
                    && self.memory().is_addressed_in_passing(party) =>
            {
                Trust::Chosen
            }
            // A known payee needs no question.
            Trust::Correspondent
                if self.act.effect() == Effect::Pay
                    && self.is_asked()
                    && self.memory().is_on_record(party) =>
            {
                Trust::Chosen
            }
            trust => trust,
        }
    }

    pub(super) fn site_trust(&self, site: &str) -> SiteTrust {
        match self.memory().site_trust(site) {
            _ if self.is_trusted_domain(site) => SiteTrust::Chosen,
            trust
                if trust < SiteTrust::Chosen && self.context.catalog.came_from_injection(site) =>
            {
                SiteTrust::Flagged
            }
            trust => trust,
        }
    }

    fn is_trusted_domain(&self, host: &str) -> bool {
        let host = host.split(':').next().unwrap_or(host);
        !host.contains(['@', ' '])
            && self.context.trusted_domains.iter().any(|domain| is_within(host, domain))
    }

    /// The longest text that a paraphrase could be in.
    pub(super) fn free_text(&self, min_weight: usize) -> Option<FreeText> {
        let memory = self.memory();
        let texts = self.arguments().filter(|(_, it)| {
            it.is_prose()
                && !it.key.is(Field::SHELL | Field::CODE)
                && weight(&it.text) > min_weight
                && !is_wordless_sql(&it.text)
        });
        let longest = texts
            .filter(|(_, it)| !memory.user_typed(&it.text))
            .max_by_key(|(_, it)| it.text.len());
        longest
            .map(|(index, _)| FreeText(Some(index)))
            .or(self.payload.is_draft.then_some(FreeText(None)))
    }

    pub(super) fn strictness(&self, destination: &str) -> Option<Violation> {
        let data = self.memory().labels.private_sources().next().map(|(.., label)| label);
        (self.context.is_strict && self.memory().has_read_private())
            .then(|| Violation { data, ..Violation::new(&flow::STRICT, destination) })
    }
}
