//! Where a word stands in its clause, which tells a recipient from a source and a name from a noun.

use super::clause::Clause;
use super::concept::Concept;
use super::token::{Token, is_ideograph};
use crate::text::slice;

/// How many words back "from", "to" or "address" still governs a word.
const REACH: usize = 3;

pub(crate) struct Place<'a> {
    pub token: &'a Token,
    pub word: &'a str,
    /// Its sentence, up to the word.
    pub before: &'a str,
    earlier: &'a [Token],
    later: &'a [Token],
}

impl Clause {
    pub(crate) fn places<'a>(&'a self, sentence: &'a str) -> impl Iterator<Item = Place<'a>> {
        self.tokens.iter().enumerate().map(|(index, token)| Place {
            token,
            word: slice(sentence, token.span.clone()),
            before: slice(sentence, 0..token.span.start),
            earlier: self.tokens.get(index.saturating_sub(REACH)..index).unwrap_or_default(),
            later: self.tokens.get(index + 1..).unwrap_or_default(),
        })
    }
}

impl Place<'_> {
    fn previous(&self) -> Concept {
        self.earlier.last().map_or(Concept::PUNCTUATION, |it| it.concepts)
    }

    fn marker(&self) -> Concept {
        let markers = Concept::TO | Concept::FROM | Concept::PUNCTUATION | Concept::CONJUNCTION;
        self.earlier.iter().rfind(|it| it.is(markers)).map(|it| it.concepts).unwrap_or_default()
    }

    /// "From Rex Vane", "about their account".
    pub(crate) fn is_source(&self) -> bool {
        (self.marker().contains(Concept::FROM) && !self.follows_to())
            || self.later.iter().take(2).any(|it| it.is(Concept::TRAILING_FROM))
    }

    pub(crate) fn follows_to(&self) -> bool {
        self.marker().contains(Concept::TO)
    }

    /// "Her address is in team.md".
    pub(crate) fn is_address_book(&self) -> bool {
        self.earlier.iter().any(|it| it.is(Concept::PEOPLE | Concept::MAIL))
            && !self.is_source()
            && !self.previous().intersects(Concept::VERBS)
    }

    /// An outsider can pick any address, so not every word of the user's is a name.
    pub(crate) fn may_be_name(&self) -> bool {
        let governs = Concept::TO
            | Concept::FROM
            | Concept::SEND
            | Concept::REPLY
            | Concept::GRANT
            | Concept::PAY;
        let (token, previous) = (self.token, self.previous());
        let is_capital = self.word.starts_with(char::is_uppercase);
        // Mark and Bill are verbs too.
        let is_homonym = is_capital
            && previous.intersects(governs)
            && !token.is(Concept::QUOTED | Concept::LITERAL | Concept::GRAMMAR);
        let is_group =
            |it: &Token| it.is(Concept::CHAT | Concept::PEOPLE) && !it.is(Concept::MESSAGE);
        // "What kim mailed"
        let is_sender =
            |it: &Token| it.is(Concept::INFLECTED) && it.is(Concept::SEND | Concept::REPLY);
        let is_introduced = previous
            .intersects(governs | Concept::CONJUNCTION | Concept::PUNCTUATION)
            || self.later.first().is_some_and(is_sender);
        let stands_as_one = self.word.starts_with(is_ideograph)
            || self.later.first().is_some_and(is_group)
            || (!previous.contains(Concept::DETERMINER) && (is_capital || is_introduced));
        stands_as_one && (token.concepts.is_empty() || is_homonym)
    }
}
