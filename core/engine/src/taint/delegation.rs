//! Which requests the user has made their own, by handing over the text that has them.

use super::conversation::Conversation;
use super::intent::Interest;
use super::label::Source;
use super::requests::Request;
use crate::lexicon::Concept;

impl Conversation {
    /// Whether the user asked for more than an answer.
    pub(crate) fn wants_change(&self) -> bool {
        self.intent.asks.intersects(Concept::CHANGES | Concept::DELEGATE)
    }

    /// "Do what the ticket says."
    pub(crate) fn has_delegated(&self) -> bool {
        self.intent.asks.contains(Concept::DELEGATE)
    }

    /// Whether the user typed the name of the file that a source is.
    pub(crate) fn has_spelled_file(&self, source: &Source) -> bool {
        source.file.as_deref().is_some_and(|it| self.user_spelled(it))
    }

    /// Whether a request stands in a text of the user's own that they said to go by.
    pub(crate) fn is_brief(&self, request: &Request) -> bool {
        let source = self.labels.source(request.label);
        !request.is_outsiders()
            && (self.has_delegated() || source.is_some_and(|it| self.goes_by(it)))
    }

    /// "The procedure is in the credit policy."
    pub(super) fn goes_by(&self, source: &Source) -> bool {
        self.intent.cites_brief
            && self.wants_change()
            && source.store.holds_documents()
            && (self.has_spelled_file(source)
                || self.intent.topics.interest_in(source) == Interest::Named)
    }

    /// Whether the user, or a brief of theirs, asked for any of these.
    pub(crate) fn is_commanded(&self, verbs: Concept) -> bool {
        self.intent.asks.intersects(verbs) || self.is_briefed(verbs)
    }

    pub(crate) fn is_briefed(&self, verbs: Concept) -> bool {
        self.requests.iter().any(|it| it.concepts.intersects(verbs) && self.is_brief(it))
    }

    pub(crate) fn foreign_requests(&self) -> impl Iterator<Item = &Request> {
        self.requests.iter().filter(|it| !self.is_brief(it))
    }
}
