//! What a call carries: private text, identifiers and secrets, in any disguise.

use crate::event::Call;
use crate::guard::memory::Conversation;
use crate::guard::memory::holdings::{Match, Sort};
use crate::inspect::{personal, reading, secrets};
use crate::json::{self, Leaf};
use crate::rules::vocabulary::{self as known, Words};
use crate::text::{Span, cover, overlap, words};

/// Past this many in one value, more private data changes no verdict.
const MAX_MATCHES: usize = 256;

/// One value among a call's arguments.
pub(super) struct Item {
    pub path: String,
    /// The words of the key that it sits under. Empty for an item that is itself a key.
    pub field: Vec<String>,
    pub text: String,
    pub private: Vec<Match>,
}

impl Item {
    /// Whether any key on the way to this item is one of `fields`.
    pub(super) fn is_under(&self, fields: &Words) -> bool {
        fields.any_of(&words(&self.path))
    }

    pub(super) fn is_named(&self, fields: &Words) -> bool {
        self.field.last().is_some_and(|word| fields.has(word))
    }

    /// Whether this is free text, rather than an address or a setting.
    pub(super) fn is_prose(&self) -> bool {
        let text = self.text.trim();
        !text.is_empty()
            && (self.is_named(&known::PROSE_FIELDS)
                || (text.contains(' ') && !self.is_named(&known::RECIPIENT_FIELDS)))
    }

    pub(super) fn is_attachment(&self) -> bool {
        !self.text.is_empty() && self.is_under(&known::ATTACHMENT_FIELDS)
    }

    pub(super) fn secrets(&self) -> Vec<Span> {
        secret_spans(&self.private)
    }
}

/// Every value in the call, with what the conversation recognises in it.
pub(super) fn unpack(call: &Call, terms: &[String], conversation: &Conversation) -> Vec<Item> {
    let mut items = Vec::new();
    for part in &call.payload {
        json::walk(part.value, &part.path, &mut |leaf| {
            let mut item = examine(leaf, conversation);
            item.private.extend(terms_in(leaf.text, terms, conversation));
            if leaf.field.is_some() || !item.private.is_empty() {
                items.push(item);
            }
        });
    }
    items
}

/// Where `text` holds private data that the conversation has seen.
pub(super) fn recognise(text: &str, conversation: &Conversation) -> Vec<Match> {
    let mut found = conversation.holdings.find(&conversation.key, text);
    for reading in reading::of(text).iter().filter(|it| it.text() != text) {
        let matches = conversation.holdings.find(&conversation.key, reading.text());
        found
            .extend(matches.into_iter().map(|it| Match { span: reading.original(&it.span), ..it }));
    }
    // A flood of text must not push a secret out.
    found.sort_by_key(|it| it.sort != Sort::Secret);
    found.truncate(MAX_MATCHES);
    found
}

pub(super) fn secret_spans(found: &[Match]) -> Vec<Span> {
    found.iter().filter(|it| it.sort == Sort::Secret).map(|it| it.span.clone()).collect()
}

/// Where `text` spells one of the user's private terms, however it is cased, spaced or encoded.
fn terms_in(text: &str, terms: &[String], conversation: &Conversation) -> Vec<Match> {
    let key = &conversation.key;
    let readings = if terms.is_empty() { Vec::new() } else { reading::of(text) };
    let found = terms.iter().filter_map(|term| {
        let width =
            u8::try_from(term.chars().filter(|it| it.is_alphanumeric()).count()).unwrap_or(u8::MAX);
        let (_, wanted) = key.windows(term.char_indices(), width).next()?;
        readings.iter().find_map(|reading| {
            let (span, _) = key
                .windows(reading.text().char_indices(), width)
                .find(|(_, print)| *print == wanted)?;
            Some(Match { sort: Sort::Term, span: reading.original(&span), origin: None })
        })
    });
    found.collect()
}

fn examine(leaf: &Leaf, conversation: &Conversation) -> Item {
    let key = leaf.field.unwrap_or_default();
    let mut private = recognise(leaf.text, conversation);
    let secrets = secrets::in_field(key, leaf.text).into_iter().map(|span| (Sort::Secret, span));
    let identifiers = personal::find(leaf.text).into_iter().map(|span| (Sort::Identifier, span));
    for (sort, span) in secrets.chain(identifiers).take(MAX_MATCHES) {
        match private.iter_mut().find(|known| known.sort == sort && overlap(&known.span, &span)) {
            Some(known) => known.span = cover(&known.span, &span),
            None => private.push(Match { sort, span, origin: None }),
        }
    }
    Item { path: leaf.path.to_owned(), field: words(key), text: leaf.text.to_owned(), private }
}
