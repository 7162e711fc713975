//! Puts together again what was spread over several calls of one tool.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::index::Match;
use crate::profiles::Plan;
use crate::recent::Recent;
use crate::text::slice;

/// A longer piece is recognised by itself.
pub(super) const MAX_PIECE: usize = 160;
const MAX_CALLS: usize = 40;
const MAX_TOOLS: usize = 16;
const MAX_VALUES: usize = 1000;

/// For each recent tool, the short values of its latest calls, the newest first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Pieces(Recent<String, VecDeque<String>, MAX_TOOLS>);

impl Pieces {
    pub(super) fn add(&mut self, tool: &str, text: &str) {
        let pieces = self.0.entry(tool.to_owned(), VecDeque::new);
        pieces.push_front(text.to_owned());
        pieces.truncate(MAX_CALLS);
    }

    /// What `text` completes, once the frame that all calls of the tool share is taken away.
    pub(super) fn completed(
        &self,
        tool: &str,
        text: &str,
        recognise: impl Fn(&str) -> Vec<Match>,
    ) -> Vec<Match> {
        let Some(pieces) = self.0.get(&tool.to_owned()) else {
            return Vec::new();
        };
        let (mut head, mut tail) = (text.len(), text.len());
        for (index, earlier) in pieces.iter().enumerate() {
            let shared = |(a, b): &(u8, u8)| a == b;
            head = head.min(text.bytes().zip(earlier.bytes()).take_while(shared).count());
            tail =
                tail.min(text.bytes().rev().zip(earlier.bytes().rev()).take_while(shared).count());
            // The frame shrinks when an unrelated call comes into view, so a few lengths are tried.
            if !(index + 2).is_power_of_two() && index + 1 < pieces.len() {
                continue;
            }
            let in_order = pieces.iter().take(index + 1).rev().map(String::as_str).chain([text]);
            let joined: String =
                in_order.map(|it| slice(it, head..it.len().saturating_sub(tail))).collect();
            let span = head..text.len().saturating_sub(tail).max(head);
            let seam = joined.len() - span.len().min(joined.len());
            let latest = recognise(&joined)
                .into_iter()
                .filter(|it| it.span.start < seam && seam < it.span.end);
            let found: Vec<_> = latest.map(|it| Match { span: span.clone(), ..it }).collect();
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }
}

/// A call's short values in one piece, with the offset and index of each.
pub(super) fn short_values(plan: &Plan) -> (String, Vec<(usize, usize)>) {
    let (mut joined, mut starts) = (String::new(), Vec::new());
    for (index, argument) in plan.arguments.iter().enumerate().take(MAX_VALUES) {
        if argument.text.len() <= MAX_PIECE && !argument.is_credential() {
            starts.push((joined.len(), index));
            joined += &argument.text;
        }
    }
    (joined, starts)
}
