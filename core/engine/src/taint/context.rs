//! What a chat can tell the detectors about a result: whose words it has, and what the user said.

use super::conversation::Conversation;
use super::label::Source;
use super::pending::ExpectedResult;
use crate::detect::{Context, TextKind, UserWords};
use crate::lexicon::{Concept, identifier};
use crate::profiles::Store;
use crate::rules::vocabulary::{AGENT_FILES, SOURCE_CODE};
use crate::text::words;

impl Conversation {
    pub(crate) fn kind_of(&self, expected: &ExpectedResult) -> TextKind {
        let source = &expected.source;
        let tool = source.origin.as_ref().map_or("", |it| &it.name);
        let is_search = || identifier(tool).iter().any(|(_, it)| it.contains(Concept::LOOKUP));
        match source.store {
            _ if self.is_users_file(source) => TextKind::UsersFile,
            _ if !expected.relays => TextKind::Own,
            Store::Mail | Store::Chat | Store::Browser => TextKind::Relayed,
            Store::Web | Store::Files | Store::Code | Store::Runner if !is_search() => {
                TextKind::Relayed
            }
            _ => TextKind::Framed,
        }
    }

    pub(crate) fn context_of<'a>(
        &'a self,
        expected: &'a ExpectedResult,
        kind: TextKind,
    ) -> Context<'a> {
        let origin = expected.source.origin.as_ref();
        let (server, tool) = origin.map_or(("", ""), |it| (&it.server, &it.name));
        Context { kind, server, tool, user: Some(self) }
    }

    /// One that they named, or that is written for a model or a compiler. Where outsiders can put a
    /// file, it must be both.
    fn is_users_file(&self, source: &Source) -> bool {
        let Some(file) = source.file.as_deref().filter(|_| source.store.holds_documents()) else {
            return false;
        };
        let is_code = file.rsplit_once('.').is_some_and(|(_, it)| SOURCE_CODE.has_exactly(it));
        let is_for_machines = is_code || AGENT_FILES.any_of(&words(file));
        let is_named = self.has_spelled_file(source);
        if source.is_untrusted { is_named && is_for_machines } else { is_named || is_for_machines }
    }
}

impl UserWords for Conversation {
    fn has(&self, word: &str) -> bool {
        self.intent.has_word(&self.key, word)
    }
}
