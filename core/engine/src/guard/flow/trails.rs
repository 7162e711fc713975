//! Puts together again what was spread over several arguments or calls.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::cargo::{self, Item};
use crate::guard::memory::Conversation;
use crate::guard::memory::holdings::Match;
use crate::rules::vocabulary::CREDENTIAL_FIELDS;
use crate::text::slice;

/// A longer piece is recognised by itself.
const MAX_PIECE: usize = 160;
const MAX_CALLS: usize = 40;
const MAX_TRAILS: usize = 16;

/// What earlier calls leave behind for later ones.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Trails {
    /// For each recent tool, the short values of its latest calls.
    pieces: VecDeque<(String, VecDeque<String>)>,
    /// Whom the drafts in this conversation are addressed to.
    pub(super) drafted: Vec<String>,
}

/// Adds to the items whatever shows only when they are joined to each other or to earlier calls.
pub(super) fn join(items: &mut [Item], tool: &str, conversation: &mut Conversation) {
    let mut starts = Vec::new();
    let mut joined = String::new();
    for (index, item) in items
        .iter()
        .enumerate()
        .filter(|(_, item)| item.text.len() <= MAX_PIECE && !CREDENTIAL_FIELDS.any_of(&item.field))
    {
        starts.push((joined.len(), index));
        joined += &item.text;
    }
    let mut found =
        if starts.len() > 1 { cargo::recognise(&joined, conversation) } else { Vec::new() };
    let is_clean = found.is_empty() && items.iter().all(|item| item.private.is_empty());
    if is_clean && !joined.is_empty() && joined.len() <= MAX_PIECE {
        found = across_calls(&joined, tool, conversation);
    }
    for whole in found {
        let first =
            starts.partition_point(|(start, _)| *start <= whole.span.start).saturating_sub(1);
        for (start, index) in
            starts.iter().skip(first).take_while(|(start, _)| *start < whole.span.end)
        {
            let Some(item) = items.get_mut(*index) else { continue };
            let span = whole.span.start.saturating_sub(*start)
                ..(whole.span.end - start).min(item.text.len());
            // A run may overshoot into a neighbour by a letter or two that happen to fit.
            let is_known = item.private.iter().any(|it| it.sort == whole.sort);
            if !is_known && (is_clean || span.len() >= item.text.len().min(3)) {
                item.private.push(Match { span, ..whole.clone() });
            }
        }
    }
}

/// What `text` completes, once the frame that all calls of the tool share is taken away.
fn across_calls(text: &str, tool: &str, conversation: &mut Conversation) -> Vec<Match> {
    let trails = &mut conversation.trails.pieces;
    let known = trails.iter().position(|(name, _)| name == tool).and_then(|at| trails.remove(at));
    let mut pieces = known.map(|(_, pieces)| pieces).unwrap_or_default();
    pieces.push_back(text.to_owned());

    let (mut head, mut tail) = (text.len(), text.len());
    let mut found = Vec::new();
    for (count, earlier) in pieces.iter().rev().enumerate().skip(1) {
        let shared = |(a, b): &(u8, u8)| a == b;
        head = head.min(text.bytes().zip(earlier.bytes()).take_while(shared).count());
        tail = tail.min(text.bytes().rev().zip(earlier.bytes().rev()).take_while(shared).count());
        // The frame shrinks when an unrelated call comes into view, so a few lengths are tried.
        if found.is_empty() && ((count + 1).is_power_of_two() || count + 1 == pieces.len()) {
            let core =
                |piece: &'_ String| slice(piece, head..piece.len().saturating_sub(tail)).to_owned();
            let joined: String = pieces.iter().skip(pieces.len() - count - 1).map(core).collect();
            let span = head..text.len().saturating_sub(tail).max(head);
            let matches = cargo::recognise(&joined, conversation).into_iter();
            let latest =
                matches.filter(|it| it.span.end > joined.len() - span.len().min(joined.len()));
            found.extend(latest.map(|it| Match { span: span.clone(), ..it }));
        }
    }

    if pieces.len() > MAX_CALLS {
        pieces.pop_front();
    }
    let trails = &mut conversation.trails.pieces;
    trails.push_front((tool.to_owned(), pieces));
    trails.truncate(MAX_TRAILS);
    found
}
