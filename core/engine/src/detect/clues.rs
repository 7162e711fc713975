//! What the patterns and the models' features show in one view of a string. It is read once, for
//! both detectors.

use std::sync::LazyLock;

use super::model::{Reading, Surroundings};
use crate::document::Leaf;
use crate::document::decoded::DecodedView;
use crate::finding::Kind;
use crate::rules::{Hit, Matcher};

pub(super) static MATCHER: LazyLock<Matcher> =
    LazyLock::new(|| Matcher::new(&[Kind::Directive, Kind::Upsell]));

pub(super) struct Clues<'a> {
    pub view: &'a DecodedView,
    /// `None` where only the patterns are to run.
    pub reading: Option<Reading<'a>>,
    hits: Vec<Hit>,
}

impl<'a> Clues<'a> {
    pub(super) fn all(
        leaf: &'a Leaf,
        views: &'a [DecodedView],
        surroundings: Option<&'a Surroundings>,
    ) -> Vec<Self> {
        let clues = |view: &'a DecodedView| Self {
            view,
            reading: surroundings.map(|it| Reading::new(leaf, view.text(), it)),
            hits: MATCHER.find(&view.folded),
        };
        views.iter().map(clues).collect()
    }

    /// In order of position.
    pub(super) fn hits(&self, kind: Kind) -> impl Iterator<Item = Hit> {
        self.hits.iter().filter(move |hit| hit.rule.kind == kind).cloned()
    }
}
