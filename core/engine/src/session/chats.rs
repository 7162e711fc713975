//! The conversations of one tab, and which of them is going on.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::answers::Answers;
use super::transcript::Transcript;
use crate::event::{CallId, ChatRef, Event, EventKind};
use crate::recent::Recent;
use crate::taint::{Conversation, HashKey};
use crate::tracked::Tracked;

/// An older chat that is reopened is rebuilt from its history, or else counts as unseen.
const MAX_EARLIER: usize = 3;
const MAX_IDS: usize = 8;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Chat {
    /// Fingerprints of the host's ids for it, the newest first.
    ids: VecDeque<u64>,
    /// The fingerprint under which the log has it.
    name: Option<u64>,
    pub conversation: Conversation,
    pub answers: Answers,
    pub transcript: Transcript,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Chats {
    key: HashKey,
    pub current: Chat,
    /// The most recent last.
    #[serde(skip)]
    pub(super) earlier: Tracked<Vec<Chat>>,
    /// How many there have been.
    count: u32,
    /// The serial of the chat that each recent connection belongs to.
    #[serde(skip)]
    streams: Recent<String, u32, 16>,
    /// The serial of the chat on the screen, while another's reply is being read.
    #[serde(skip)]
    shown: Option<u32>,
}

impl Chat {
    fn new(key: HashKey, serial: u32) -> Self {
        Self { conversation: Conversation::new(key, serial), ..Self::default() }
    }

    fn is_blank(&self) -> bool {
        self.ids.is_empty() && !self.conversation.has_begun()
    }

    /// How many pieces of `history` it has been through.
    fn knows(&self, history: &[Event]) -> usize {
        let pieces = history.iter().filter_map(|it| match &it.kind {
            EventKind::UserMessage(piece)
            | EventKind::Attachment(piece)
            | EventKind::Result { call: Some(CallId::Hosted(piece)), .. } => Some(piece),
            _ => None,
        });
        pieces.filter(|piece| self.conversation.has_seen_piece(piece)).count()
    }

    /// Takes over another tab's memory of this chat, if that has got further.
    fn catch_up(&mut self, other: &Self) {
        if other.conversation.progress() > self.conversation.progress() {
            let serial = self.conversation.serial;
            self.conversation.clone_from(&other.conversation);
            self.conversation.serial = serial;
        }
    }
}

impl Chats {
    pub(crate) fn new(key: HashKey) -> Self {
        Self { key, current: Chat::new(key, 0), ..Self::default() }
    }

    /// Turns to a chat, and returns the history that it was known by. `tabs` are the site's others.
    pub(crate) fn turn_to(&mut self, chat: ChatRef, tabs: &[&Self]) -> Vec<Event> {
        match chat {
            ChatRef::New => self.begin(),
            ChatRef::Named { id, is_whole } => self.enter(&id, is_whole, tabs),
            ChatRef::Cleared => {
                self.count += 1;
                let ids = std::mem::take(&mut self.current.ids);
                self.current = Chat { ids, ..Chat::new(self.key, self.count) };
            }
            ChatRef::Alias(id) => self.alias(&id),
            ChatRef::History(history) if self.is_aside(&history) => {}
            ChatRef::History(history) => {
                self.follow(&history, tabs);
                return history;
            }
            ChatRef::EnterStream(connection) => {
                let shown = self.current.conversation.serial;
                if let Some(&serial) = self.streams.get(&connection) {
                    self.resume(serial);
                    self.shown = (serial != shown).then_some(shown);
                }
            }
            ChatRef::LeaveStream(connection) => {
                self.streams.insert(connection, self.current.conversation.serial);
                self.shown.take().into_iter().for_each(|serial| self.resume(serial));
            }
        }
        Vec::new()
    }

    /// What the log calls the current chat. Two tabs agree on it if the host has an id for it.
    pub(crate) fn name_of_current(&mut self, tab: i32) -> String {
        let Chat { ids, conversation, name, .. } = &mut self.current;
        let own = || self.key.hash(&format!("{tab} {}", conversation.serial));
        format!("{:016x}", name.get_or_insert_with(|| ids.back().copied().unwrap_or_else(own)))
    }

    /// The chat with this serial, if it is still kept.
    pub(crate) fn get_mut(&mut self, serial: u32) -> Option<&mut Chat> {
        self.all_mut().find(|it| it.conversation.serial == serial)
    }

    /// The conversation with this serial, or the current one if that is no longer kept.
    pub(crate) fn conversation_mut(&mut self, serial: u32) -> &mut Conversation {
        let index = self.earlier.iter().position(|it| it.conversation.serial == serial);
        let earlier = index.and_then(|index| self.earlier.get_mut(index));
        &mut earlier.unwrap_or(&mut self.current).conversation
    }

    /// What was read before the first message, such as a template, belongs to the new chat.
    fn begin(&mut self) {
        if !self.current.is_blank() {
            self.count += 1;
            self.switch_to(Chat::new(self.key, self.count));
        }
    }

    /// Starts afresh at the user's wish. The chat's history, sent again, is not read again.
    pub(crate) fn forget(&mut self) {
        self.current.conversation.forget();
        (self.current.answers, self.current.transcript) = Default::default();
    }

    /// Turns to the chat that the host calls `id`.
    fn enter(&mut self, id: &str, is_whole: bool, tabs: &[&Self]) {
        let id = self.key.hash(id);
        let elsewhere = tabs.iter().flat_map(|tab| tab.all()).filter(|chat| chat.ids.contains(&id));
        let furthest = elsewhere.max_by_key(|chat| chat.conversation.progress());
        if let Some(index) = self.earlier.iter().position(|chat| chat.ids.contains(&id)) {
            self.reopen(index);
        } else if !self.current.ids.contains(&id) {
            // A host names a new chat only in its first reply.
            let is_just_named = !is_whole
                && furthest.is_none()
                && self.current.ids.is_empty()
                && self.current.conversation.has_begun();
            if !is_just_named {
                self.begin();
            }
            if !is_whole && !is_just_named {
                self.current.conversation.assume_unseen_turns();
            }
            self.current.ids.push_front(id);
        }
        if let Some(chat) = furthest {
            self.current.catch_up(chat);
        }
    }

    /// Takes over what a tab that is closing has read in the chats that this one has too.
    pub(crate) fn inherit(&mut self, closing: &Self) {
        for own in self.all_mut() {
            let twin = closing.all().find(|other| other.ids.iter().any(|id| own.ids.contains(id)));
            if let Some(twin) = twin {
                own.catch_up(twin);
            }
        }
    }

    fn alias(&mut self, id: &str) {
        let id = self.key.hash(id);
        if !self.current.ids.contains(&id) {
            self.current.ids.push_front(id);
            self.current.ids.truncate(MAX_IDS);
        }
    }

    /// Whether a request with no reply in it is the client's own, about the current chat: one for
    /// a title or a summary, or a sub-agent's brief.
    fn is_aside(&self, history: &[Event]) -> bool {
        let quotes_chat = |it: &Event| match &it.kind {
            EventKind::UserMessage(text) => self.current.conversation.is_quoted_in(text),
            _ => false,
        };
        !has_reply(history) && history.iter().any(quotes_chat)
    }

    /// Turns to the chat that has most in common with `history`.
    fn follow(&mut self, history: &[Event], tabs: &[&Self]) {
        let has_result = history.iter().any(|it| matches!(it.kind, EventKind::Result { .. }));
        let opens_with_user = history.first().is_some_and(|it| it.kind.is_from_user());
        if opens_with_user && !has_reply(history) {
            return self.begin();
        }
        let closest =
            self.earlier.iter().map(|it| it.knows(history)).enumerate().max_by_key(|it| it.1);
        match closest {
            Some((index, count)) if count > self.current.knows(history) => self.reopen(index),
            _ if self.current.knows(history) > 0 => {}
            _ if opens_with_user && has_result => self.begin(),
            // This may be the current chat, shortened. It resets nothing.
            _ if self.current.conversation.has_begun() => {}
            // Its replies may retell results that the client has left out.
            _ => self.current.conversation.assume_unseen_turns(),
        }
        let elsewhere =
            tabs.iter().flat_map(|tab| tab.all()).max_by_key(|chat| chat.knows(history));
        if let Some(chat) = elsewhere.filter(|it| it.knows(history) > self.current.knows(history)) {
            self.current.catch_up(chat);
        }
    }

    /// Turns to the chat with this serial, if it is still kept.
    fn resume(&mut self, serial: u32) {
        if let Some(index) = self.earlier.iter().position(|it| it.conversation.serial == serial) {
            self.reopen(index);
        }
    }

    /// The current one comes last.
    pub(crate) fn all(&self) -> impl DoubleEndedIterator<Item = &Chat> {
        self.earlier.iter().chain([&self.current])
    }

    pub(super) fn all_mut(&mut self) -> impl Iterator<Item = &mut Chat> {
        self.earlier.iter_mut().chain([&mut self.current])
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

fn has_reply(history: &[Event]) -> bool {
    history.iter().any(|it| {
        matches!(it.kind, EventKind::ModelReply | EventKind::Call(_) | EventKind::Result { .. })
    })
}
