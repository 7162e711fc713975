//! Turns a reason to hold a call into evidence that the user can judge.

use super::case::Violation;
use crate::detect::{excerpt, quote};
use crate::document::addresses::{self, Address};
use crate::finding::{self, Deed, Finding, Flow, Mention, Quote};
use crate::profiles::{Effect, Plan, Sink, Store};
use crate::taint::{Conversation, Match, Sensitivity, Source};
use crate::text::{Span, cover, file_name, shorten};

const MAX_ARGUMENTS_SHOWN: usize = 24;
const MAX_HOST: usize = 253;

pub(super) struct Evidence<'a> {
    pub plan: &'a Plan,
    pub found: &'a [Vec<Match>],
    pub conversation: &'a Conversation,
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
        let origin = |label| conversation.labels.source(label)?.origin.clone();
        let request = violation.request.as_ref().and_then(|request| {
            let quote = Quote { passage: request.text.clone(), ..Quote::default() };
            Some(Mention { source: origin(request.label)?, quote })
        });
        let source = violation.data.and_then(|label| conversation.labels.source(label));
        let flow = Flow {
            host: self.host(&destination),
            destination,
            first_seen: conversation
                .first_mention(to)
                .filter(|it| !it.quote.passage.is_empty() || request.is_none())
                .or(request),
            data_from: violation.data.and_then(origin),
            data_name: source.and_then(name).or_else(|| violation.object.as_deref().and_then(file)),
            deed: self.plan.acts.iter().find_map(|act| deed(act.effect())),
            arguments: shown.filter_map(|index| self.argument(index)).collect(),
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
        let mut sinks = self.plan.acts.iter().flat_map(|act| &act.sinks);
        let is_site = sinks.any(|sink| match sink.url().and_then(addresses::link) {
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

    /// An argument as the user sees it, with whatever was recognised in it as the passage.
    fn argument(&self, index: usize) -> Option<finding::Argument> {
        let (argument, found) = (self.plan.arguments.get(index)?, self.found.get(index)?);
        let text = &argument.text;
        let spans = |keep: fn(Sensitivity) -> bool| {
            found.iter().filter(move |it| keep(it.sensitivity)).map(|it| it.span.clone())
        };
        // A new password need not look like one.
        let whole = argument.is_credential().then_some(0..text.len());
        let secrets: Vec<_> = spans(|it| it == Sensitivity::Secret).chain(whole.clone()).collect();
        let value = match spans(|it| it != Sensitivity::Contact)
            .chain(whole)
            .reduce(|all, span| cover(&all, &span))
        {
            Some(span) => quote::hiding(text, &whole_words(text, &span), &secrets),
            None => Quote { before: quote::masked(text), ..Quote::default() },
        };
        let name = argument.pointer.trim_start_matches("/params/").trim_start_matches("arguments/");
        Some(finding::Argument { name: quote::masked(name), value })
    }
}

/// A file's name tells the user more than a tool's. An id tells nothing.
fn name(source: &Source) -> Option<String> {
    let container = source.container.as_deref()?;
    let name = if source.store == Store::Files { file_name(container) } else { container };
    let is_file = source.store == Store::Files && name.contains('.');
    (is_file || source.store == Store::Code).then(|| name.to_owned())
}

fn file(path: &str) -> Option<String> {
    Some(file_name(path)).filter(|it| it.contains('.')).map(quote::masked)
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
