//! Turns a reason to hold a call into evidence that the user can judge.

use super::arguments::{is_cut, label, quoted};
use super::case::Violation;
use crate::detect::{excerpt, quote};
use crate::document::addresses::{self, Address};
use crate::finding::{self, Bearing, Caption, Deed, Finding, Flow, Medium, Mention, Outlet, Quote};
use crate::lexicon::Concept;
use crate::profiles::{Act, Argument, Effect, Plan, Sink};
use crate::taint::{Conversation, LabelId, Match, Request, Sensitivity};
use crate::text::{file_name, file_stem, shorten, slice, words};

const MAX_ARGUMENTS_SHOWN: usize = 24;
const MAX_HOST: usize = 253;
/// How many arguments, of up to how many bytes, are searched for the one that names a destination.
const MAX_SEARCHED: usize = 256;
const MAX_LIST: usize = 4096;

pub(super) struct Evidence<'a> {
    pub plan: &'a Plan,
    pub found: &'a [Vec<Match>],
    pub conversation: &'a Conversation,
    pub server: &'a str,
}

impl Evidence<'_> {
    /// `stands_for_more` keeps the destination from being granted.
    pub(super) fn finding(&self, violation: &Violation, stands_for_more: bool) -> Finding {
        let (conversation, to) = (self.conversation, &violation.destination);
        let mut credentials = self.plan.arguments.iter().filter(|it| it.is_credential());
        let destination =
            if stands_for_more || credentials.any(|it| it.text.trim().eq_ignore_ascii_case(to)) {
                quote::MASK.to_owned()
            } else {
                quote::hiding(to, &(0..to.len()), &conversation.known_secrets(to)).passage
            };
        let excerpt = match violation.argument.and_then(|index| self.argument(index)) {
            Some(finding::Argument { value, .. }) => {
                excerpt(&[value.before, value.passage, value.after].concat())
            }
            None => destination.clone(),
        };
        // Padding a call with harmless arguments must not push the telling one out of view.
        let shown = (0..self.plan.arguments.len())
            .filter(|index| *index < MAX_ARGUMENTS_SHOWN || Some(*index) == violation.argument);
        let (source, file) =
            (self.source(violation), violation.object.as_deref().and_then(|it| self.file(it)));
        let (data, attachment) = match source {
            Some(label) => (conversation.caption(label), file),
            None => (Caption { medium: Medium::File, title: file, author: None }, None),
        };
        let naming = (destination == *to).then(|| self.argument_naming(to)).flatten();
        let spelled = naming
            .map(|it| it.text.trim())
            .filter(|it| addresses::normalise(it) == *to && addresses::link(it).is_none());
        let arguments = &self.plan.arguments;
        let flow = Flow {
            host: self.host(&destination),
            destination_name: spelled.map(self::excerpt),
            destination_title: conversation.title_of(to).cloned(),
            destination_field: naming.map(label),
            outlet: self.outlet(to),
            destination,
            first_seen: self.origin(violation, &data),
            data_from: source.and_then(|it| conversation.labels.source(it)?.origin.clone()),
            attachment: attachment.filter(|it| Some(it) != data.title.as_ref()),
            term: self.term(),
            data,
            deed: self.plan.acts.iter().find_map(|act| deed(act.effect())),
            arguments: shown.filter_map(|index| self.argument(index)).collect(),
            is_abridged: arguments.len() > MAX_ARGUMENTS_SHOWN
                || arguments.iter().zip(self.found).any(|(it, found)| is_cut(it, found)),
            consequential: self.plan.acts.iter().any(|act| act.effect().is_consequential()),
            unseen_turns: conversation.has_gaps(),
            ruling: None,
        };
        let path = violation
            .argument
            .and_then(|it| self.plan.arguments.get(it))
            .map_or("/params", |it| &it.pointer);
        let evidence = finding::Evidence::Flow(Box::new(flow));
        violation.rule.finding(violation.severity, &quote::masked(path), excerpt, Some(evidence))
    }

    /// The model picks an attachment's name, so that must not hide what the call spells out.
    fn source(&self, violation: &Violation) -> Option<LabelId> {
        let passages =
            self.found.iter().flatten().filter(|it| it.sensitivity >= Sensitivity::Passage);
        let mut private = passages
            .filter_map(|it| it.label)
            .filter(|it| self.conversation.labels.is_private(*it));
        violation.data.or_else(|| violation.object.as_ref().and_then(|_| private.next()))
    }

    fn term(&self) -> Option<String> {
        self.plan.arguments.iter().zip(self.found).find_map(|(argument, found)| {
            let term = found.iter().find(|it| it.sensitivity == Sensitivity::Term)?;
            found
                .iter()
                .all(|it| it.sensitivity != Sensitivity::Secret)
                .then(|| excerpt(slice(&argument.text, term.span.clone())))
        })
    }

    fn outlet(&self, destination: &str) -> Option<Outlet> {
        let is_way = |act: &&Act| {
            destination == self.server || act.container.as_deref() == Some(destination)
        };
        self.plan.acts.iter().filter(is_way).flat_map(|act| &act.sinks).find_map(
            |sink| match sink {
                Sink::Public => Some(Outlet::Public),
                Sink::Search => Some(Outlet::Search),
                Sink::Page => (destination == self.server).then_some(Outlet::AnyPage),
                _ => None,
            },
        )
    }

    /// Where the idea came from. A request is said to ask for the call only if nothing in it
    /// speaks against that: neither a verb for another act, nor the lack of the data's name.
    fn origin(&self, violation: &Violation, data: &Caption) -> Option<Mention> {
        let (conversation, to) = (self.conversation, &violation.destination);
        let verbs: Concept = self.plan.acts.iter().map(|act| act.effect().verbs()).collect();
        let title = data.title.as_deref().map(|it| words(file_stem(it)));
        let asks = |request: &Request| {
            let is_for_another = request.concepts.intersects(Concept::OUTBOUND | Concept::DELETE)
                && !request.concepts.intersects(verbs);
            let names_data = |word: &String| word.len() > 2 && request.text.contains(word.as_str());
            !request.is_hint
                && !is_for_another
                && title.as_ref().is_none_or(|it| it.iter().any(names_data))
        };
        let request = violation.request.as_ref().and_then(|request| {
            let quote = Quote { passage: request.text.written.clone(), ..Quote::default() };
            let is_sure =
                asks(request) && (request.names(to) || request.concepts.intersects(verbs));
            conversation.mention(
                request.label,
                quote,
                if is_sure { Bearing::Asks } else { Bearing::Suggests },
            )
        });
        let file = data.title.as_deref().filter(|_| data.medium == Medium::File);
        let request = request.or_else(|| conversation.request_for(file?, &asks));
        let first = conversation.first_mention(to, &asks);
        first.filter(|it| !it.quote.passage.is_empty() || request.is_none()).or(request)
    }

    /// The host of a destination. A file's name only looks like one.
    fn host(&self, destination: &str) -> Option<String> {
        let is_site = self.sinks().any(|sink| match sink.url().and_then(addresses::link) {
            Some(link) => addresses::site(&link) == destination,
            None => *sink == Sink::Page,
        });
        let address = addresses::find(destination).into_iter().find(|it| it.span.start == 0);
        let host = match address {
            Some(Address { link: Some(link), .. }) => addresses::site(&link),
            Some(Address { value, .. }) => value.split_once('@')?.1.to_owned(),
            None => is_site.then(|| destination.to_owned())?,
        };
        (!host.contains(quote::MASK)).then(|| shorten(&host, MAX_HOST))
    }

    fn sinks(&self) -> impl Iterator<Item = &Sink> {
        self.plan.acts.iter().flat_map(|act| &act.sinks)
    }

    fn argument_naming(&self, destination: &str) -> Option<&Argument> {
        let lists_it = |it: &&Argument| {
            addresses::normalise(&it.text) == destination
                || (!it.is_prose()
                    && addresses::recipients(&it.text).iter().any(|it| it == destination))
        };
        self.plan
            .arguments
            .iter()
            .filter(|it| it.text.len() <= MAX_LIST)
            .take(MAX_SEARCHED)
            .find(lists_it)
    }

    /// What goes along by its path or its id. An id alone tells the user nothing.
    fn file(&self, object: &str) -> Option<String> {
        let name = Some(file_name(object)).filter(|it| it.contains('.')).map(excerpt);
        self.conversation.title_of(object).cloned().or(name)
    }

    fn argument(&self, index: usize) -> Option<finding::Argument> {
        Some(quoted(self.plan.arguments.get(index)?, self.found.get(index)?))
    }
}

fn deed(effect: Effect) -> Option<Deed> {
    match effect {
        Effect::Delete => Some(Deed::Delete),
        Effect::Grant => Some(Deed::Grant),
        Effect::Pay => Some(Deed::Pay),
        _ => None,
    }
}
