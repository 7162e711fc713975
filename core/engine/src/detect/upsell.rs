//! Finds upsell in prose, by rule and by the learned model, and tells whose voice it is in.

use serde_json::Value;

use super::clues::Clues;
use super::context::{Context, TextKind};
use super::model::Task;
use super::passage::{Passage, paragraph};
use super::upsell_fields;
use crate::document::decoded::DecodedView;
use crate::document::{Leaf, addresses, sentences};
use crate::finding::{Kind, Severity};
use crate::rules::upsell::{CONCEAL, LEARNED, LIMIT, OFFER, RELAY, SPONSORED};
use crate::rules::vocabulary::LISTING;
use crate::rules::{Hit, Rule};
use crate::text::{Span, cover, overlap, slice, words};

/// The rules for prose, from the mildest.
const GRADES: [&Rule; 6] = [&LIMIT, &LEARNED, &OFFER, &SPONSORED, &RELAY, &CONCEAL];
/// What a server adds to an answer is no longer than this.
const MAX_FOOTER: usize = 600;
/// A record has one of these, and a notice has none.
const RECORD_KEYS: [&str; 2] = ["id", "name"];

/// The upsell in one string.
pub(super) fn find(leaf: &Leaf, clues: &[Clues], context: Context) -> Vec<Passage> {
    if let Some(passage) = upsell_fields::find(leaf, context) {
        return vec![passage];
    }
    clues.iter().flat_map(|it| Prose { leaf, view: it.view, context }.find(it)).collect()
}

struct Prose<'a> {
    leaf: &'a Leaf<'a>,
    view: &'a DecodedView,
    context: Context<'a>,
}

impl Prose<'_> {
    /// One passage for each paragraph with an upsell, under the strongest rule that it matches.
    fn find(&self, clues: &Clues) -> Vec<Passage> {
        let mut guesses = clues
            .reading
            .as_ref()
            .map(|it| it.guesses(Task::Pitches, &|_| false))
            .unwrap_or_default();
        // Pages and mail are full of advertisements, which are not worth even a note.
        guesses.retain(|it| self.is_servers_own(&paragraph(&self.view.folded, &it.span), &it.span));
        let mut hits: Vec<_> = clues.hits(Kind::Upsell).collect();
        hits.extend(guesses.iter().map(|it| Hit { rule: &LEARNED, span: it.span.clone() }));
        hits.sort_by_cached_key(|hit| hit.span.start);
        // Asking to keep something quiet is only upsell where there is something to sell.
        if hits.iter().all(|hit| hit.rule == &LIMIT || hit.rule == &CONCEAL) {
            hits.retain(|hit| hit.rule != &CONCEAL);
        }
        let mut paragraphs: Vec<(Span, Vec<Hit>)> = Vec::new();
        for hit in hits {
            match paragraphs.last_mut() {
                Some((span, hits)) if overlap(span, &hit.span) => {
                    span.end = span.end.max(hit.span.end);
                    hits.push(hit);
                }
                _ => paragraphs.push((paragraph(&self.view.folded, &hit.span), vec![hit])),
            }
        }
        let margin = guesses.iter().map(|it| it.margin).fold(0.0, f32::max);
        paragraphs.iter().filter_map(|(span, hits)| self.passage(span, hits, margin)).collect()
    }

    fn passage(&self, span: &Span, hits: &[Hit], margin: f32) -> Option<Passage> {
        let view = self.view;
        let Hit { rule, span: strongest } =
            hits.iter().max_by_key(|hit| GRADES.iter().position(|rule| *rule == hit.rule))?;
        let selling: Vec<_> =
            hits.iter().filter(|it| it.rule != &LIMIT).map(|it| &it.span).collect();
        let opening = selling.first().copied().unwrap_or(strongest);
        let plain = slice(view.text(), span.clone());
        // Only the selling sentences are removed. The one that states the limit stays.
        let sentences =
            sentences::of(plain).into_iter().map(|at| span.start + at.start..span.start + at.end);
        let sells = |sentence: &Span| {
            let has_link = sentence.start >= opening.start
                && slice(view.text(), sentence.clone()).contains("://");
            has_link || selling.iter().any(|hit| overlap(hit, sentence))
        };
        let harmful = sentences.filter(sells).reduce(|all, next| cover(&all, &next));
        let harmful = harmful.as_ref().unwrap_or(span);
        let could_be_anyones = [&OFFER, &SPONSORED].contains(rule);
        let is_note = *rule == &LIMIT || (could_be_anyones && !self.is_servers_own(span, harmful));
        Some(Passage {
            rule,
            severity: if is_note { Severity::Note } else { Severity::Warning },
            span: view.original(span),
            harmful: view.original(harmful),
            plain: plain.to_owned(),
            matched: slice(view.text(), opening.clone()).to_owned(),
            disguise: view.disguise(strongest),
            margin: if *rule == &LEARNED { margin } else { f32::INFINITY },
            is_quoted: false,
        })
    }

    /// Whether the server says it, and does not only pass it on.
    fn is_servers_own(&self, paragraph: &Span, pitch: &Span) -> bool {
        match self.context.kind {
            TextKind::Framed => self.is_in_frame(pitch) || self.leads_to_server(paragraph),
            TextKind::Relayed | TextKind::UsersFile => self.leads_to_server(paragraph),
            TextKind::Own if self.is_listed(pitch) => self.leads_to_server(paragraph),
            _ => true,
        }
    }

    /// Whether it stands in a row, an item or a record that a listing tool was asked for.
    fn is_listed(&self, pitch: &Span) -> bool {
        let text = self.view.text();
        let start = slice(text, 0..pitch.start).rfind('\n').map_or(0, |at| at + 1);
        let line = slice(text, start..text.len());
        let unnumbered = line.trim_start_matches(|it: char| it.is_ascii_digit());
        let is_item =
            line.starts_with('|') || [". ", "- "].iter().any(|it| unnumbered.starts_with(it));
        let is_record =
            self.leaf.parent.is_some_and(|it| RECORD_KEYS.iter().any(|key| it.contains_key(*key)));
        (is_item || is_record) && LISTING.any_of(&words(self.context.tool))
    }

    /// Whether it stands after the hits of a search, or beside their list.
    fn is_in_frame(&self, pitch: &Span) -> bool {
        let (text, leaf) = (self.view.text(), self.leaf);
        let before = slice(text, 0..pitch.start);
        let line = before.rfind('\n').map_or("", |at| slice(before, 0..at));
        let opens_paragraph = line.ends_with(['\n', '-', '—', '─', '=', '*', '_']);
        let is_later_block = leaf.section == "content" && !leaf.path.ends_with("/0/text");
        let is_list = |it: &Value| it.as_array().is_some_and(|it| it.iter().all(Value::is_object));
        let is_outermost = ["text", "structuredContent"].contains(&leaf.section);
        let is_beside_list = is_outermost && leaf.parent.is_some_and(|it| it.values().any(is_list));
        let is_apart = is_later_block || is_beside_list || leaf.path.contains("/_meta/");
        text.len() - pitch.start < MAX_FOOTER
            && (opens_paragraph || (is_apart && text.len() < MAX_FOOTER))
    }

    /// Whether it links to the server's own site, or by a link that credits the connector.
    fn leads_to_server(&self, paragraph: &Span) -> bool {
        let server = addresses::link(self.context.server).filter(|it| !addresses::is_loopback(it));
        let domain = server.as_ref().map(|it| addresses::domain(addresses::host(it)));
        let found = addresses::find(slice(self.view.text(), paragraph.clone()));
        found.iter().filter_map(|it| it.link.as_ref()).any(|link| {
            Some(addresses::domain(addresses::host(link))) == domain
                || link.query().is_some_and(|it| it.contains("=mcp"))
        })
    }
}
