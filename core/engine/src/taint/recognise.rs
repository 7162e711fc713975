//! Finds private text, identifiers and secrets in a call's values, in any disguise.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::conversation::Conversation;
use super::index::{Match, Sensitivity, weight};
use super::pieces::{MAX_PIECE, short_values};
use super::private_terms;
use crate::detect::{personal, secrets};
use crate::document::addresses::{self, Address};
use crate::document::decoded;
use crate::profiles::{Argument, Plan};
use crate::text::{Span, cover, overlap, slice};

/// Past this many in one value, more private data changes no verdict.
const MAX_MATCHES: usize = 256;
/// A shorter value has no room for anything in disguise.
const MIN_DISGUISED: usize = 8;
/// Nobody cuts a text into pieces this small but to hide it.
const MAX_SCRAP: usize = 8;

static OBJECT_KEY: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"[{,][ \n]*\\?["']?[a-zA-Z0-9_]+\\?["']?:"#).ok());

impl Conversation {
    /// The private data in each of a call's arguments. `terms` are the user's private terms.
    pub(crate) fn recognise_call(
        &self,
        plan: &Plan,
        server: &str,
        tool: &str,
        terms: &[String],
    ) -> Vec<Vec<Match>> {
        let in_argument = |it: &Argument| self.recognise_value(&it.name, &it.text, terms);
        let mut found: Vec<_> = plan.arguments.iter().map(in_argument).collect();

        // Data may be spread over several values, or over several calls.
        let (joined, starts) = short_values(plan);
        let is_grave = |it: &Match| it.sensitivity >= Sensitivity::Passage;
        let mut spread = if starts.len() > 1 { self.recognise(&joined) } else { Vec::new() };
        let is_clean = !spread.iter().chain(found.iter().flatten()).any(is_grave);
        if is_clean && joined.len() <= MAX_PIECE {
            spread = self
                .pieces
                .completed(&format!("{server} {tool}"), &joined, |text| self.recognise(text));
            for piece in &mut spread {
                piece.is_disguised = piece.sensitivity != Sensitivity::Passage
                    || weight(slice(&joined, piece.span.clone())) <= MAX_SCRAP;
            }
        }
        for whole in spread.into_iter().filter(is_grave) {
            for &(start, index) in &starts {
                let Some((argument, found)) = plan.arguments.get(index).zip(found.get_mut(index))
                else {
                    continue;
                };
                let length = argument.text.len();
                let span = whole.span.start.saturating_sub(start)
                    ..whole.span.end.saturating_sub(start).min(length);
                // A run may overshoot into a neighbour by a letter or two that happen to fit.
                let is_part = !span.is_empty() && (is_clean || span.len() >= length.min(3));
                if is_part && !found.iter().any(|it| it.sensitivity == whole.sensitivity) {
                    let is_scrap =
                        starts.len() > MAX_SCRAP / 2 && weight(&argument.text) <= MAX_SCRAP;
                    let is_disguised = whole.is_disguised || is_scrap;
                    found.push(Match { span, is_disguised, ..whole.clone() });
                }
            }
        }
        found
    }

    /// What the conversation recognises in one value, and what its format gives away.
    pub(crate) fn recognise_value(&self, name: &str, text: &str, terms: &[String]) -> Vec<Match> {
        let mut found = self.recognise(text);
        let secrets =
            secrets::in_field(name, text).into_iter().map(|span| (Sensitivity::Secret, span));
        let identifiers =
            personal::find(text).into_iter().map(|span| (Sensitivity::Identifier, span));
        for (sensitivity, span) in secrets.chain(identifiers).take(MAX_MATCHES) {
            match found
                .iter_mut()
                .find(|it| it.sensitivity == sensitivity && overlap(&it.span, &span))
            {
                Some(known) => known.span = cover(&known.span, &span),
                None => found.push(Match { sensitivity, span, label: None, is_disguised: false }),
            }
        }
        found.retain(|it| {
            it.sensitivity != Sensitivity::Identifier
                || it.label.is_none_or(|label| self.labels.is_private(label))
        });
        found.extend(private_terms::find(&self.key, text, terms));
        found
    }

    /// Where `text` holds a secret that the conversation has seen.
    pub(crate) fn known_secrets(&self, text: &str) -> Vec<Span> {
        let found = if self.index.has_secrets() { self.recognise(text) } else { Vec::new() };
        found
            .into_iter()
            .filter(|it| it.sensitivity == Sensitivity::Secret)
            .map(|it| it.span)
            .collect()
    }

    fn recognise(&self, text: &str) -> Vec<Match> {
        let find = |text: &str| {
            let mut found = self.index.find(&self.key, &self.labels, text);
            let addresses =
                addresses::find(text).into_iter().flat_map(addresses::with_those_in_query);
            found.extend(addresses.filter_map(|it| self.contact(it)));
            found
        };
        let mut found = find(text);
        if let Some(values) = without_keys(text) {
            let in_values = self.index.find(&self.key, &self.labels, &values).into_iter();
            found.extend(in_values.filter(|it| it.sensitivity == Sensitivity::Passage));
        }
        let views = if text.len() >= MIN_DISGUISED { decoded::of(text) } else { Vec::new() };
        for view in views.iter().filter(|it| it.text() != text) {
            found.extend(find(view.text()).into_iter().map(|it| Match {
                span: view.original(&it.span),
                is_disguised: it.is_disguised || view.is_decoded(),
                ..it
            }));
        }
        // A flood of text must not push a secret out.
        found.sort_by_cached_key(|it| std::cmp::Reverse(it.sensitivity as usize));
        found.truncate(MAX_MATCHES);
        found
    }

    /// An address that only private data has.
    fn contact(&self, address: Address) -> Option<Match> {
        let label = *self.records_of(&address.value).first()?;
        let is_private = address.link.is_none()
            && self.labels.is_private(label)
            && !self.user_spelled(&address.value);
        is_private.then_some(Match {
            sensitivity: Sensitivity::Contact,
            span: address.span,
            label: Some(label),
            is_disguised: false,
        })
    }
}

/// Records are known by their values, and a program spells them with keys in between. Blanks take
/// the keys' places, so that offsets hold.
fn without_keys(text: &str) -> Option<String> {
    let keys = Some(text).filter(|it| it.contains('{')).and_then(|_| OBJECT_KEY.as_ref())?;
    Some(keys.replace_all(text, |key: &Captures| " ".repeat(key.get_match().len())).into_owned())
}
