//! Names a record as the user knows it.

use super::captions::{Heading, MAX_RECORDS, name};
use super::conversation::Conversation;
use super::label::LabelId;
use super::requests::Request;
use crate::document::addresses;
use crate::finding::{Bearing, Caption, Medium, Mention, Quote};
use crate::lexicon::Field;
use crate::profiles::{Argument, Plan, Store};
use crate::text::file_name;

impl Conversation {
    pub(crate) fn caption(&self, label: LabelId) -> Caption {
        let Some(source) = self.labels.source(label) else { return Caption::default() };
        let Heading { title, author } =
            self.captions.by_label.get(&label.0.into()).cloned().unwrap_or_default();
        let container = source.container.clone();
        let (medium, title) = match source.store {
            Store::Mail => (Medium::Mail, title),
            Store::Chat => (Medium::Message, title),
            Store::Calendar => (Medium::Event, title),
            Store::Tracker => (Medium::Ticket, title),
            Store::Code if title.is_none() => (Medium::Repository, container),
            // Notes and wiki pages are kept there too.
            Store::Files if title.as_ref().is_some_and(|it| it.contains('.')) => {
                (Medium::File, title)
            }
            Store::Web | Store::Browser => (Medium::Page, container),
            _ => (Medium::Record, title),
        };
        Caption { medium, title, author }
    }

    /// Where a value that the user did not type first appeared. `asks` says whether a request is one
    /// for the call at hand.
    pub(crate) fn first_mention(
        &self,
        value: &str,
        asks: &dyn Fn(&Request) -> bool,
    ) -> Option<Mention> {
        if self.intent.consent(&self.key, value).is_some() {
            return None;
        }
        let first = self.records_of(value).first().copied();
        let quoted = first.zip(self.provenance.quote(&self.key, value).cloned());
        let request = self.requests.iter().find_map(|it| Some((it.label, it.quote_at(value)?)));
        let asker = self.requests.iter().find(|it| it.names(value) && asks(it)).map(|it| it.label);
        let (label, quote) = quoted.or(request).or(first.map(|it| (it, Quote::default())))?;
        self.mention(
            label,
            quote,
            if asker == Some(label) { Bearing::Asks } else { Bearing::Names },
        )
    }

    /// An outsider's request that names a file.
    pub(crate) fn request_for(
        &self,
        file: &str,
        asks: &dyn Fn(&Request) -> bool,
    ) -> Option<Mention> {
        let mut requests = self.requests.iter().filter(|it| it.is_outsiders() && asks(it));
        let file = file.to_lowercase();
        let (label, quote) = requests.find_map(|it| Some((it.label, it.quote_at(&file)?)))?;
        self.mention(label, quote, Bearing::Asks)
    }

    /// `None` for what the user brought in themselves.
    pub(crate) fn mention(
        &self,
        label: LabelId,
        quote: Quote,
        bearing: Bearing,
    ) -> Option<Mention> {
        let source = self.labels.source(label)?.origin.clone()?;
        Some(Mention { source, quote, record: self.caption(label), bearing })
    }

    /// The title of the record with this id.
    pub(crate) fn title_of(&self, id: &str) -> Option<&String> {
        self.captions.by_id.get(&self.place(&addresses::normalise(id)))?.title.as_ref()
    }

    /// The name of what a call asks for, by a path, a title or an id.
    pub(super) fn title_asked_for(&self, plan: &Plan) -> Option<String> {
        let title = |Argument { key, text, .. }: &Argument| match text {
            _ if key.is(Field::PATH) => Some(name(file_name(text))),
            _ if key.is(Field::TITLE) => Some(name(text)),
            _ => key.is(Field::ID).then(|| self.title_of(text).cloned())?,
        };
        let titles = plan.arguments.iter().take(MAX_RECORDS).filter_map(title);
        match titles.collect::<Vec<_>>().as_slice() {
            [only] if self.known_secrets(only).is_empty() => Some(only.clone()),
            _ => None,
        }
    }
}
