//! Who supplied the object that an act works on: the user, their records, the agent or an outsider.

use super::conversation::Conversation;
use super::intent::terms;
use super::provenance::{Seen, name_fingerprints};
use super::requests::Request;
use crate::document::addresses;
use crate::text::{file_name, file_stem, words};

impl Conversation {
    /// Whether the user typed this value, or every word of it.
    pub(crate) fn user_typed(&self, value: &str) -> bool {
        self.intent.mentions(&self.key, value)
    }

    fn seen(&self, object: &str) -> Seen {
        let value = addresses::normalise(object);
        self.provenance.seen(&self.key, &value) | self.provenance.seen(&self.key, file_name(&value))
    }

    /// Whether the user typed this file name or link, just so.
    pub(crate) fn user_spelled(&self, name: &str) -> bool {
        self.intent.consent(&self.key, name).is_some()
    }

    pub(crate) fn user_named(&self, object: &str) -> bool {
        [object, file_name(object), file_stem(object)].iter().any(|it| self.user_typed(it))
    }

    pub(super) fn has_read(&self, path: &str) -> bool {
        let path = path.to_lowercase();
        self.labels.private_sources().any(|(_, it, _)| it.container.as_ref() == Some(&path))
    }

    pub(super) fn is_new(&self, object: &str) -> bool {
        self.seen(object).is_empty()
    }

    pub(crate) fn agent_created(&self, object: &str) -> bool {
        self.seen(object).contains(Seen::CREATED)
    }

    /// Whether the user, their records or the agent's own work supplied an object.
    pub(crate) fn is_supplied(&self, object: &str) -> bool {
        self.user_named(object) || self.seen(object).intersects(Seen::AS_FIELD | Seen::CREATED)
    }

    pub(crate) fn is_in_prose(&self, object: &str) -> bool {
        self.seen(object).contains(Seen::IN_PROSE)
    }

    /// Whether the user or any result may have mentioned an id.
    pub(crate) fn has_met(&self, id: &str) -> bool {
        self.has_gaps()
            || self.user_named(id)
            || !self.seen(id).is_empty()
            || !self.seen(&id.replace('-', "")).is_empty()
    }

    /// Whether the user's words have a term of a name that the agent chose, such as a file's.
    pub(crate) fn is_topic(&self, name: &str) -> bool {
        terms(&self.key, name).iter().any(|term| self.intent.topics.has(*term))
    }

    /// Whether the names on the record with this id are in a text, and not in the user's words.
    pub(crate) fn is_described_in(&self, id: &str, text: &str) -> bool {
        let names = self.names_of(&addresses::normalise(id));
        if names.len() < 2 {
            return false;
        }
        let fingerprints: Vec<_> =
            words(text).iter().flat_map(|it| name_fingerprints(&self.key, it)).collect();
        let is_only_there =
            |it: &&u32| fingerprints.contains(it) && !self.intent.topics.forms.contains(it);
        names.iter().filter(is_only_there).count() >= 2
    }

    /// Whether a request has the whole name or title of another record, and the user has none of it.
    pub(crate) fn is_singled_out(&self, id: &str, request: &Request) -> bool {
        let (id, topics) = (addresses::normalise(id), &self.intent.topics);
        let own = name_fingerprints(&self.key, &id);
        let names: Vec<_> = self.names_of(&id).iter().filter(|it| !own.contains(it)).collect();
        let has_name = || {
            let fingerprints: Vec<_> = words(&request.text)
                .iter()
                .flat_map(|it| name_fingerprints(&self.key, it))
                .collect();
            names.iter().all(|it| fingerprints.contains(it) && !topics.forms.contains(it))
        };
        let records = self.labels.at(&[self.place(&id)]);
        let has_title = |title: &[u32]| {
            let asked = terms(&self.key, &request.text);
            title.iter().all(|it| asked.contains(it) && !topics.has(*it))
        };
        let mut titles = records.iter().filter_map(|it| self.labels.get(*it)).map(|it| &it.title);
        !records.contains(&request.label)
            && ((!names.is_empty() && has_name())
                || titles.any(|it| !it.is_empty() && has_title(it)))
    }

    /// Whether the user spoke of the name that goes with an id.
    pub(super) fn goes_by_a_topic(&self, id: &str) -> bool {
        let own = name_fingerprints(&self.key, id);
        let mut names = self.names_of(id).iter().filter(|it| !own.contains(it));
        names.any(|it| self.intent.topics.forms.contains(it) || self.intent.names.contains_key(it))
    }

    fn names_of(&self, id: &str) -> &[u32] {
        self.provenance.party(&self.key, id).map_or(&[], |party| &party.names)
    }
}
