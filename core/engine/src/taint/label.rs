//! Where each record came from, and who may have written it.

use serde::{Deserialize, Serialize};

use crate::finding;
use crate::profiles::Store;
use crate::recent::Recent;
use crate::text::file_name;

/// Past this many, a tool's results are no longer told apart by their containers.
const MAX_SOURCES: usize = 2000;
/// Past this many, a result's records share one label.
const MAX_LABELS: usize = 8000;

/// What one tool returned from one container, or what the user attached.
#[derive(Clone, Default, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(crate) struct Source {
    /// `None` for what came from the user.
    pub origin: Option<finding::Source>,
    pub store: Store,
    /// Normalised, with secrets masked.
    pub container: Option<String>,
    /// The name of the file that it is, in lower case.
    pub file: Option<String>,
    /// The terms of what was asked for: a file's name, a query, a title.
    pub terms: Vec<u32>,
    /// The terms of its connector's name, and of the folder that has it.
    pub whereabouts: Vec<u32>,
    pub is_private: bool,
    pub is_untrusted: bool,
    /// Outsiders' text came first, and may have asked for it.
    pub follows_outsiders: bool,
    /// It has something to retell, unlike a confirmation or an error.
    pub has_content: bool,
    pub has_prose: bool,
    pub has_secret: bool,
    /// The user keeps people's addresses there, if only in prose.
    pub is_address_book: bool,
    /// It was asked for by an id, and the user spoke of the name that goes with the id.
    pub is_named: bool,
}

impl Source {
    /// Whether it only lists people or a folder's files, which is how anything gets addressed at all.
    pub(crate) fn is_directory(&self) -> bool {
        let is_folder = |path: &str| path.contains('/') && !file_name(path).contains('.');
        let lists_files =
            self.store == Store::Files && self.container.as_deref().is_some_and(is_folder);
        !self.has_prose && (self.store == Store::People || lists_files)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LabelId(pub(super) u16);

/// One record, or all of a source's records that need no telling apart.
#[derive(Clone, Default, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(crate) struct Label {
    pub source: usize,
    /// The fingerprints of its container and its ids. Records that share one have one audience.
    pub places: Vec<u32>,
    /// The terms of its title.
    pub title: Vec<u32>,
    pub is_private: bool,
    pub is_untrusted: bool,
    /// It has an author or participants, who see what is written to it.
    pub is_shared: bool,
    pub has_request: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Labels {
    /// Each with the label of its ordinary records.
    sources: Vec<(Source, LabelId)>,
    records: Vec<Label>,
    /// Whether a repository is private, where a record has said so.
    privacy: Recent<u32, bool, 4000>,
}

impl Labels {
    /// Stands for the user's own words, and for whatever else is free to go anywhere.
    pub(super) const FREE: LabelId = LabelId(0);
    /// Stands for all that finds no room.
    const REST: LabelId = LabelId(1);

    pub(super) fn add_source(&mut self, mut source: Source, place: Option<u32>) -> LabelId {
        let is_crowded = self.sources.len() >= MAX_SOURCES;
        if is_crowded {
            (source.container, source.file, source.terms) = (None, None, Vec::new());
        }
        let is_same = |known: &Source| {
            known.origin == source.origin
                && known.container == source.container
                && known.file == source.file
                && known.terms == source.terms
                && (known.is_private, known.has_content) == (source.is_private, source.has_content)
        };
        if let Some((_, label)) = self.sources.iter().skip(2).find(|(known, _)| is_same(known)) {
            return *label;
        }
        let room = u16::try_from(self.records.len()).ok();
        let Some(id) = room.filter(|_| self.sources.len() < 2 * MAX_SOURCES).map(LabelId) else {
            return Self::REST;
        };
        self.records.push(Label {
            source: self.sources.len(),
            places: place.filter(|_| !is_crowded).into_iter().collect(),
            is_private: source.is_private,
            is_untrusted: source.is_untrusted,
            ..Label::default()
        });
        self.sources.push((source, id));
        id
    }

    /// `None` if there is no room.
    pub(super) fn add(&mut self, label: Label) -> Option<LabelId> {
        let id =
            u16::try_from(self.records.len()).ok().filter(|it| usize::from(*it) < MAX_LABELS)?;
        self.records.push(label);
        Some(LabelId(id))
    }

    pub(crate) fn get(&self, id: LabelId) -> Option<&Label> {
        self.records.get(usize::from(id.0))
    }

    pub(super) fn get_mut(&mut self, id: LabelId) -> Option<&mut Label> {
        self.records.get_mut(usize::from(id.0))
    }

    pub(crate) fn source(&self, id: LabelId) -> Option<&Source> {
        self.sources.get(self.get(id)?.source).map(|(source, _)| source)
    }

    pub(super) fn source_mut(&mut self, id: LabelId) -> Option<&mut Source> {
        let index = self.get(id)?.source;
        self.sources.get_mut(index).map(|(source, _)| source)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Label> {
        self.records.iter()
    }

    /// The labels of the records at any of these places.
    pub(crate) fn at(&self, places: &[u32]) -> Vec<LabelId> {
        let labels = (0..).map(LabelId).zip(&self.records);
        labels
            .filter(|(_, it)| it.places.iter().any(|it| places.contains(it)))
            .map(|(id, _)| id)
            .collect()
    }

    /// Each source with private content: its index, and the label of its ordinary records. The
    /// newest comes first.
    pub(crate) fn private_sources(&self) -> impl Iterator<Item = (usize, &Source, LabelId)> {
        let sources = self.sources.iter().enumerate().rev();
        let private = sources.filter(|(_, (source, _))| source.is_private && source.has_content);
        private.map(|(index, (source, label))| (index, source, *label))
    }

    pub(crate) fn is_private(&self, id: LabelId) -> bool {
        self.get(id).is_none_or(|label| label.is_private)
    }

    pub(super) fn set_privacy(&mut self, place: u32, is_private: bool) {
        self.privacy.insert(place, is_private);
    }

    /// Whether a record has said that this container is public.
    pub(super) fn is_open(&self, place: u32) -> bool {
        self.privacy.get(&place) == Some(&false)
    }

    /// Whether a record has said that this container is private.
    pub(crate) fn is_closed(&self, place: u32) -> bool {
        self.privacy.get(&place) == Some(&true)
    }
}

impl Default for Labels {
    fn default() -> Self {
        let rest = Source { is_private: true, follows_outsiders: true, ..Source::default() };
        Self {
            sources: vec![(Source::default(), Self::FREE), (rest, Self::REST)],
            records: vec![
                Label::default(),
                Label { source: 1, is_private: true, ..Label::default() },
            ],
            privacy: Recent::default(),
        }
    }
}
