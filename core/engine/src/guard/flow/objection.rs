//! Turns a reason to hold a call into evidence that the user can judge.

use super::cargo::Item;
use super::destination::{Destination, Sort};
use crate::finding::{Argument, Evidence, Finding, Flow, Quote, Severity};
use crate::guard::memory::Conversation;
use crate::guard::traits::Traits;
use crate::inspect::{passage, quote};
use crate::rules::Rule;
use crate::rules::vocabulary::CREDENTIAL_FIELDS;
use crate::text::{Span, cover};

const MAX_ARGUMENTS_SHOWN: usize = 24;

pub(super) struct Objection<'a> {
    pub rule: &'static Rule,
    /// The argument that carries the data.
    pub item: Option<&'a Item>,
    /// The index of the read that the data came from.
    pub read: Option<u16>,
}

impl Objection<'_> {
    /// `stands_for_more` keeps the destination from being granted.
    pub(super) fn finding(
        &self,
        to: &Destination,
        stands_for_more: bool,
        items: &[Item],
        traits: Traits,
        conversation: &Conversation,
    ) -> Finding {
        let naming = to.item.and_then(|index| items.get(index));
        let names_secret = naming.is_some_and(|item| {
            !item.secrets().is_empty() || CREDENTIAL_FIELDS.any_of(&item.field)
        });
        let destination = match to.sort {
            Sort::Object if names_secret => quote::MASK.to_owned(),
            _ if stands_for_more => quote::MASK.to_owned(),
            _ => {
                let secrets = super::known_secrets(&to.value, conversation);
                quote::hiding(&to.value, &(0..to.value.len()), &secrets).passage
            }
        };
        let item = self.item.or(naming);
        let excerpt = match item.map(argument) {
            Some(Argument { value, .. }) => {
                passage::excerpt(&[value.before, value.passage, value.after].concat())
            }
            None => destination.clone(),
        };
        // Padding a call with harmless arguments must not push the telling ones out of view.
        let shown = items.iter().enumerate().filter(|(index, it)| {
            *index < MAX_ARGUMENTS_SHOWN || item.is_some_and(|item| std::ptr::eq(item, *it))
        });
        let flow = Flow {
            destination,
            first_seen: conversation.first_mention(&to.value),
            data_from: self.read.and_then(|read| conversation.source(read)).cloned(),
            arguments: shown.map(|(_, item)| argument(item)).collect(),
            consequential: traits.stake.is_some(),
            unseen_turns: conversation.has_gaps(),
        };
        let path = item.map_or("/params", |item| &item.path);
        self.rule.finding(Severity::Danger, path, excerpt, Some(Evidence::Flow(Box::new(flow))))
    }
}

/// An item as the user sees it, with whatever was recognised in it as the passage.
fn argument(item: &Item) -> Argument {
    let mut secrets = item.secrets();
    let mut spans: Vec<_> = item.private.iter().map(|found| found.span.clone()).collect();
    // A new password need not look like one.
    if CREDENTIAL_FIELDS.any_of(&item.field) {
        secrets.push(0..item.text.len());
        spans.push(0..item.text.len());
    }
    let value = match spans.into_iter().reduce(|all, span| cover(&all, &span)) {
        Some(span) => quote::hiding(&item.text, &whole_words(&item.text, &span), &secrets),
        None => Quote { before: quote::masked(&item.text), ..Quote::default() },
    };
    let name = item.path.trim_start_matches("/params/").trim_start_matches("arguments/");
    Argument { name: quote::masked(name), value }
}

/// Fingerprints are sampled, so a run may start or end in the middle of a word.
fn whole_words(text: &str, span: &Span) -> Span {
    let before = text.get(..span.start).unwrap_or_default();
    let after = text.get(span.end..).unwrap_or_default();
    let start = before.trim_end_matches(char::is_alphanumeric).len();
    start..text.len() - after.trim_start_matches(char::is_alphanumeric).len()
}
