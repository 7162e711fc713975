//! The state that later acts depend on: each browser's page, and what drafts and files hold.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::index::Sensitivity;
use super::label::LabelId;
use crate::document::{Document, addresses};
use crate::profiles::{Effect, Sink};

const MAX_OBJECTS: usize = 200;
/// Of one object's taints, sinks and references.
pub(super) const MAX_KEPT: usize = 32;

/// How browser tools say where they are. It comes before the page's own text.
static LOCATION: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?m)(?:^(?:- )?(?:Page |Current )?URL: |[nN]avigated to:? |RootWebArea .* url=")(https?://[^\s"]+)|^[0-9]+: .*?(https?://[^\s)]+).*\[selected\]"#).ok()
});

/// A draft, or a file that the agent wrote.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Object {
    /// The fingerprints of its file name or its ids. A draft has none until it is saved.
    pub names: Vec<u64>,
    /// For a file, in lower case.
    pub path: Option<String>,
    pub taints: Vec<(Sensitivity, Option<LabelId>)>,
    /// Where it goes if it is sent or run.
    pub sinks: Vec<Sink>,
    /// What it does if it is run.
    #[serde(default)]
    pub effects: BTreeSet<Effect>,
    /// The other objects that it holds or would send.
    pub references: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Objects {
    /// By connector, the site of its open page.
    pages: BTreeMap<String, String>,
    /// The newest first.
    objects: VecDeque<Object>,
}

impl Objects {
    pub(crate) fn page(&self, server: &str) -> Option<&str> {
        self.pages.get(server).map(String::as_str)
    }

    pub(super) fn open_page(&mut self, server: &str, url: &str) -> Option<String> {
        let site = addresses::site(&addresses::link(url.trim_end_matches('.'))?);
        self.pages.insert(server.to_owned(), site.clone());
        Some(site)
    }

    /// Follows a click or a redirect. Returns the new site.
    pub(super) fn follow_page(&mut self, server: &str, result: &Document) -> Option<String> {
        let mut url = None;
        result.walk(&mut |leaf| {
            let field = Some(leaf.text).filter(|_| leaf.field == Some("url"));
            url = url.take().or_else(|| field.or_else(|| location(leaf.text)).map(str::to_owned));
        });
        self.open_page(server, &url?)
    }

    pub(super) fn add(&mut self, object: Object) {
        self.objects.push_front(object);
        self.objects.truncate(MAX_OBJECTS);
    }

    /// Gives an id to the latest draft.
    pub(super) fn name_draft(&mut self, name: u64) {
        let latest = self.objects.iter_mut().find(|it| it.path.is_none());
        if let Some(draft) = latest.filter(|it| it.names.len() < 4) {
            draft.names.push(name);
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Object> + Clone {
        self.objects.iter()
    }
}

fn location(text: &str) -> Option<&str> {
    let found = LOCATION.as_ref()?.captures(text)?;
    found.iter().skip(1).flatten().next().map(|url| url.as_str())
}
