//! The conversations of one tab, and which of them is going on.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use crate::guard::memory::Conversation;
use crate::guard::memory::prints::Key;
use crate::happening::Happening;

/// An older chat that is reopened is rebuilt from its history, or else counts as unseen.
const MAX_EARLIER: usize = 3;
const MAX_IDS: usize = 8;

#[derive(Serialize, Deserialize)]
pub(super) struct Chat {
    /// Fingerprints of the host's ids for it, the newest first.
    ids: VecDeque<u64>,
    pub conversation: Conversation,
    /// By digest, whether the user allowed what was held in this chat.
    pub answers: BTreeMap<String, bool>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Chats {
    key: Key,
    pub current: Chat,
    /// The most recent last.
    earlier: Vec<Chat>,
}

impl Chat {
    fn new(key: Key) -> Self {
        Self {
            ids: VecDeque::new(),
            conversation: Conversation::new(key),
            answers: BTreeMap::new(),
        }
    }

    fn is_blank(&self) -> bool {
        self.ids.is_empty() && !self.conversation.has_begun()
    }
}

impl Chats {
    pub(super) fn new(key: Key) -> Self {
        Self { key, current: Chat::new(key), earlier: Vec::new() }
    }

    /// What was read before the first message, such as a template, belongs to the new chat.
    pub(super) fn begin(&mut self) {
        if !self.current.is_blank() {
            self.switch_to(Chat::new(self.key));
        }
    }

    /// Starts afresh at the user's wish. The chat's history, sent again, is not read again.
    pub(super) fn forget(&mut self) {
        self.current.conversation.forget();
        self.current.answers.clear();
    }

    /// Turns to the chat that the host calls `id`.
    pub(super) fn enter(&mut self, id: &str, is_whole: bool) {
        let id = self.key.print(id);
        if self.current.ids.contains(&id) {
            return;
        }
        if let Some(index) = self.earlier.iter().position(|chat| chat.ids.contains(&id)) {
            return self.reopen(index);
        }
        // A host names a new chat only in its first reply.
        let is_just_named =
            !is_whole && self.current.ids.is_empty() && self.current.conversation.has_begun();
        if !is_just_named {
            self.begin();
        }
        if !is_whole && !is_just_named {
            self.current.conversation.assume_unseen_turns();
        }
        self.current.ids.push_front(id);
    }

    pub(super) fn alias(&mut self, id: &str) {
        let id = self.key.print(id);
        if !self.current.ids.contains(&id) {
            self.current.ids.push_front(id);
            self.current.ids.truncate(MAX_IDS);
        }
    }

    /// Turns to the chat that has most in common with `history`.
    pub(super) fn follow(&mut self, history: &[Happening]) {
        let known = |chat: &Chat| {
            let pieces = history.iter().filter_map(|it| match it {
                Happening::User(piece)
                | Happening::Attachment(piece)
                | Happening::Result { call: piece, .. } => Some(piece),
                _ => None,
            });
            pieces.filter(|piece| chat.conversation.has_heard(piece)).count()
        };
        let has = |test: fn(&Happening) -> bool| history.iter().any(test);
        let opens_with_user =
            matches!(history.first(), Some(Happening::User(_) | Happening::Attachment(_)));
        let closest = self.earlier.iter().map(known).enumerate().max_by_key(|(_, known)| *known);
        match closest {
            _ if !has(|it| {
                matches!(it, Happening::Reply | Happening::Call(_) | Happening::Result { .. })
            }) =>
            {
                self.begin();
            }
            Some((index, count)) if count > known(&self.current) => self.reopen(index),
            _ if known(&self.current) > 0 => {}
            _ if opens_with_user && has(|it| matches!(it, Happening::Result { .. })) => {
                self.begin();
            }
            // This may be the current chat, shortened. It resets nothing.
            _ if !opens_with_user && !self.current.conversation.has_begun() => {
                self.current.conversation.assume_unseen_turns();
            }
            _ => {}
        }
    }

    fn reopen(&mut self, index: usize) {
        let reopened = self.earlier.remove(index);
        self.switch_to(reopened);
    }

    fn switch_to(&mut self, chat: Chat) {
        self.earlier.push(std::mem::replace(&mut self.current, chat));
        if self.earlier.len() > MAX_EARLIER {
            self.earlier.remove(0);
        }
    }
}
