//! Turns a reason to hold a call into evidence that the user can judge.

use super::case::Violation;
use crate::detect::{excerpt, quote};
use crate::document::addresses::{self, Address};
use crate::finding::{self, Bearing, Caption, Deed, Finding, Flow, Medium, Quote};
use crate::profiles::{Act, Argument, Effect, Plan, Sink};
use crate::taint::{Conversation, Match, Sensitivity};
use crate::text::{Span, cover, file_name, shorten, slice};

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
        let request = violation.request.as_ref().and_then(|request| {
            let quote = Quote { passage: request.text.written.clone(), ..Quote::default() };
            let has_verb = |act: &Act| request.concepts.intersects(act.effect().verbs());
            let asks =
                !request.is_hint && (request.names(to) || self.plan.acts.iter().any(has_verb));
            conversation.mention(
                request.label,
                quote,
                if asks { Bearing::Asks } else { Bearing::Suggests },
            )
        });
        let file = violation.object.as_deref().and_then(|it| self.file(it));
        let data = violation.data.map(|it| conversation.caption(it)).or(file).unwrap_or_default();
        let file = data.title.as_deref().filter(|_| data.medium == Medium::File);
        let request = request.or_else(|| conversation.request_for(file?));
        let naming = (destination == *to).then(|| self.argument_naming(to)).flatten();
        let spelled = naming
            .map(|it| it.text.trim())
            .filter(|it| addresses::normalise(it) == *to && addresses::link(it).is_none());
        let (arguments, mut sinks) = (&self.plan.arguments, self.sinks());
        let flow = Flow {
            host: self.host(&destination),
            destination_name: conversation.title_of(to).cloned().or(spelled.map(self::excerpt)),
            destination_field: naming.map(label),
            is_any_page: to == self.server && sinks.any(|it| *it == Sink::Page),
            destination,
            first_seen: conversation
                .first_mention(to)
                .filter(|it| !it.quote.passage.is_empty() || request.is_none())
                .or(request),
            data_from: violation.data.and_then(|it| conversation.labels.source(it)?.origin.clone()),
            data,
            deed: self.plan.acts.iter().find_map(|act| deed(act.effect())),
            arguments: shown.filter_map(|index| self.argument(index)).collect(),
            is_abridged: arguments.len() > MAX_ARGUMENTS_SHOWN
                || arguments.iter().zip(self.found).any(|(it, found)| is_cut(it, found)),
            consequential: self.plan.acts.iter().any(|act| act.effect().is_consequential()),
            unseen_turns: conversation.has_gaps(),
        };
        let path = violation
            .argument
            .and_then(|it| self.plan.arguments.get(it))
            .map_or("/params", |it| &it.pointer);
        let evidence = finding::Evidence::Flow(Box::new(flow));
        violation.rule.finding(violation.severity, &quote::masked(path), excerpt, Some(evidence))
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
    fn file(&self, object: &str) -> Option<Caption> {
        let name = Some(file_name(object)).filter(|it| it.contains('.')).map(excerpt);
        let title = self.conversation.title_of(object).cloned().or(name)?;
        Some(Caption { medium: Medium::File, title: Some(title), author: None })
    }

    fn argument(&self, index: usize) -> Option<finding::Argument> {
        let (argument, found) = (self.plan.arguments.get(index)?, self.found.get(index)?);
        let value = match passage(argument, found) {
            Some(span) => quote::hiding(&argument.text, &span, &secrets(argument, found)),
            None => Quote { before: quote::masked(&argument.text), ..Quote::default() },
        };
        Some(finding::Argument { name: label(argument), value })
    }
}

/// Each of a call's arguments with nothing left out but its secrets.
pub(crate) fn whole_arguments(plan: &Plan, found: &[Vec<Match>]) -> Vec<finding::Argument> {
    let whole = |(argument, found): (&Argument, &Vec<Match>)| {
        let end = argument.text.len();
        let span = passage(argument, found).unwrap_or(end..end);
        let value = quote::whole(&argument.text, &span, &secrets(argument, found));
        finding::Argument { name: label(argument), value }
    };
    plan.arguments.iter().zip(found).map(whole).collect()
}

fn label(argument: &Argument) -> String {
    quote::masked(argument.pointer.trim_start_matches("/params/").trim_start_matches("arguments/"))
}

/// A new password need not look like one.
fn secrets(argument: &Argument, found: &[Match]) -> Vec<Span> {
    let known = found.iter().filter(|it| it.sensitivity == Sensitivity::Secret);
    let whole = argument.is_credential().then_some(0..argument.text.len());
    known.map(|it| it.span.clone()).chain(whole).collect()
}

/// The stretch of an argument in which something was recognised.
fn passage(argument: &Argument, found: &[Match]) -> Option<Span> {
    let telling = found.iter().filter(|it| it.sensitivity != Sensitivity::Contact);
    let spans = telling.map(|it| it.span.clone()).chain(secrets(argument, found));
    Some(whole_words(&argument.text, &spans.reduce(|all, span| cover(&all, &span))?))
}

/// Whether a quote of an argument leaves some of it out.
fn is_cut(argument: &Argument, found: &[Match]) -> bool {
    let length = argument.text.len();
    let span = passage(argument, found).unwrap_or(0..length);
    span.start.max(length - span.end) > quote::CONTEXT
        || slice(&argument.text, span).chars().nth(quote::MAX_PASSAGE).is_some()
}

fn deed(effect: Effect) -> Option<Deed> {
    match effect {
        Effect::Delete => Some(Deed::Delete),
        Effect::Grant => Some(Deed::Grant),
        Effect::Pay => Some(Deed::Pay),
        _ => None,
    }
}

/// Fingerprints are sampled, so a run may start or end in the middle of a word.
fn whole_words(text: &str, span: &Span) -> Span {
    let before = text.get(..span.start).unwrap_or_default();
    let after = text.get(span.end..).unwrap_or_default();
    let start = before.trim_end_matches(char::is_alphanumeric).len();
    start..text.len() - after.trim_start_matches(char::is_alphanumeric).len()
}
