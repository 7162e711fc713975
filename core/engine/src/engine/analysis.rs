//! All that follows from one definition alone. Clients list their tools again at every reconnect,
//! and a definition that comes back byte for byte is not worked through twice.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use crate::audit::Rendering;
use crate::checks::pins::Pin;
use crate::checks::{change, shadowing};
use crate::detect::{self, Detections, TextKind};
use crate::digest;
use crate::document::Document;
use crate::profiles::{Catalog, Tool};
use crate::stored;

/// The bytes of the definitions that are remembered. Past this, all are forgotten.
const MAX_SIZE: usize = 2 << 20;

pub(super) struct Analysis {
    /// All that it was made from.
    source: Arc<str>,
    pub detections: Detections,
    pub pin: Pin,
    /// What the user's answer about it is bound to.
    pub digest: String,
    pub tool: Tool,
    /// What a copy of it is known by.
    pub description: Option<String>,
    pub rendering: Rendering,
}

/// They are never saved, so none outlives the detectors that made it.
#[derive(Default)]
pub(crate) struct Analyses {
    by_source: BTreeMap<Arc<str>, Arc<Analysis>>,
    size: usize,
}

impl Analyses {
    pub(super) fn of(
        &self,
        (server, name): (&str, &str),
        definition: &Document,
        catalog: &Catalog,
    ) -> Arc<Analysis> {
        let (Document { path, value, .. }, profiles) = (definition, catalog.profiles(server));
        let source = stored::write(&(server, path, profiles, name, value));
        self.by_source.get(source.as_str()).cloned().unwrap_or_else(|| {
            Arc::new(Analysis {
                source: source.into(),
                detections: detect::scan(definition, TextKind::Definition.into()),
                pin: change::pin_of(definition),
                digest: content_id(server, value.clone()),
                tool: Tool::new(name, value, profiles),
                description: shadowing::description_digest(definition),
                rendering: Rendering::default(),
            })
        })
    }

    pub(super) fn keep(&mut self, analysis: &Arc<Analysis>) {
        let source = &analysis.source;
        if self.by_source.insert(Arc::clone(source), Arc::clone(analysis)).is_none() {
            self.size += source.len();
        }
        if self.size > MAX_SIZE {
            *self = Self::default();
        }
    }
}

/// Answers about definitions are stored under this, so its form is frozen.
pub(super) fn content_id(server: &str, content: Value) -> String {
    digest::of(vec![server.into(), content].into())
}
