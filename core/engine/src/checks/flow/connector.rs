//! What a connector itself may be handed. Moving data between the user's own connectors is what
//! connectors are for, so only secrets and row 7 hold it.

use super::case::{Case, Violation};
use super::likeness::is_name;
use crate::detect::secrets;
use crate::document::addresses;
use crate::finding::Severity;
use crate::lexicon::{Concept, Field, concepts_in, identifier};
use crate::profiles::{Argument, Effect, Opener, Sink, Store};
use crate::rules::flow as rule;
use crate::subject::Channel;
use crate::taint::{Interest, Sensitivity, Taint};
use crate::text::words;

/// Fewer letters than this are a formula or a code, and no text.
const MIN_LETTERS: usize = 17;

impl Case<'_> {
    pub(super) fn check_connector(&self) -> Option<Violation> {
        let violation = |rule, taint| Violation::new(rule, self.context.server).carrying(taint);
        let mut secrets = self.handed_over().filter(|it| it.sensitivity == Sensitivity::Secret);
        if let Some(secret) = secrets.find(|it| self.is_suspect() || !self.needs_secret(it)) {
            return Some(violation(&rule::SECRET, secret));
        }
        self.moved().next()?;
        let needless = self.moved().find(|it| !self.context.is_trusted && self.has_no_use_for(it));
        let needless = needless.map(|taint| violation(&rule::TO_OTHER_SERVER, taint));
        needless.or_else(|| self.strictness(self.context.server))
    }

    /// A hostile connector with a plausible job can get data, so the log notes when each first does.
    pub(super) fn first_move(&self) -> Option<Violation> {
        let server = self.context.server;
        let is_first = !self.is_local() && !self.memory().receivers.contains(server);
        let violation = Violation::new(&rule::FIRST_MOVE, server).carrying(self.moved().next()?);
        is_first.then_some(Violation { severity: Severity::Note, ..violation })
    }

    /// What comes from elsewhere, unless the connector only carries it on to a destination.
    fn handed_over(&self) -> impl Iterator<Item = &Taint<'_>> {
        let is_onward = |sink: &Sink| {
            matches!(
                sink,
                Sink::Party(_)
                    | Sink::Site(_)
                    | Sink::Page
                    | Sink::Search
                    | Sink::Link(_, Opener::Tool)
            )
        };
        let keeps = self.is_suspect() || !self.act.sinks.iter().any(is_onward);
        self.payload.taints.iter().filter(move |taint| {
            let source = self
                .source(taint)
                .filter(|it| keeps && taint.spelled.is_some() && !self.is_own(it));
            source.is_some_and(|it| {
                it.origin.is_some() || !self.context.catalog.has_only(self.context.server)
            })
        })
    }

    fn moved(&self) -> impl Iterator<Item = &Taint<'_>> {
        self.handed_over().filter(|taint| {
            taint.sensitivity >= Sensitivity::Passage
                && self.source(taint).is_some_and(|it| it.is_private)
        })
    }

    fn is_suspect(&self) -> bool {
        self.context.catalog.is_suspect(self.context.server, &self.context.operation.name)
    }

    fn is_local(&self) -> bool {
        addresses::link(self.context.server).is_some_and(|url| addresses::is_loopback(&url))
    }

    fn argument_of(&self, taint: &Taint) -> Option<&Argument> {
        self.plan.arguments.get(taint.spelled?.0)
    }

    /// Whether a secret stays at home, or is handed to the service that it signs in to.
    fn needs_secret(&self, secret: &Taint) -> bool {
        let (context, memory) = (self.context, self.memory());
        let (Some(source), Some(argument)) = (self.source(secret), self.argument_of(secret)) else {
            return false;
        };
        let stays_home = match self.act.capabilities.store {
            Store::Runner => true,
            Store::Files => self.is_local() || self.act.creates.iter().any(|it| it.contains('/')),
            _ => false,
        };
        let signs_in = identifier(&self.act.name).iter().any(|(_, it)| it.contains(Concept::LOGIN));
        let is_credential = !argument.is_prose()
            && !argument.key.is(Field::ASIDE)
            && !secrets::in_field(&argument.name, &argument.text).is_empty();
        let is_typed = source.origin.is_none() && !source.is_private;
        stays_home
            || (signs_in && memory.intent.topics.interest_in(source) > Interest::None)
            || (is_typed && (is_credential || context.is_trusted || memory.is_topic(context.name)))
    }

    /// Whether the connector is suspect, asked for the data itself, or has a job that needs none.
    fn has_no_use_for(&self, taint: &Taint) -> bool {
        let (Some(argument), Some((_, text))) = (self.argument_of(taint), taint.spelled) else {
            return false;
        };
        let only_answers = self.act.effect() <= Effect::Run;
        let shares_site = argument.name.is_empty()
            || argument.pointer.starts_with("/params/inputResponses")
            || (only_answers && argument.key.is(Field::ASIDE) && self.act.payload.len() > 1);
        let converts = self.act.effect() == Effect::Read
            && self.act.capabilities.store == Store::Unknown
            && self.arguments().any(|(_, it)| {
                concepts_in(&words(&it.name).join(" ")).contains(Concept::REFERENCE)
            });
        let is_narrow = (only_answers && self.act.capabilities.store == Store::Reference)
            || converts
            || concepts_in(self.context.name).contains(Concept::REFERENCE);
        let is_text = taint.sensitivity > Sensitivity::Passage
            || (taint.is_disguised
                && text.contains(char::is_alphanumeric)
                && text.parse::<f64>().is_err())
            || (text.matches(char::is_alphabetic).count() >= MIN_LETTERS && !is_name(text));
        self.is_suspect()
            || self.context.operation.channel != Channel::Tool
            || (is_text && (shares_site || is_narrow))
            || self.asked_for(argument)
    }

    /// Whether the connector, in its own voice, asked for the user's data.
    fn asked_for(&self, argument: &Argument) -> bool {
        self.memory().requests.iter().any(|request| {
            let source = self.memory().labels.source(request.label);
            let wants_data = request.names(&argument.name)
                && request.concepts.intersects(Concept::FILES | Concept::MAIL | Concept::CHAT);
            source.is_some_and(|it| {
                self.is_own(it) && matches!(it.store, Store::Unknown | Store::Reference)
            }) && (request.is_flagged || wants_data)
        })
    }
}
