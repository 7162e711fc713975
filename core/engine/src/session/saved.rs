//! The form in which a tab outlives its engine: a JSON object, whose members can be stored apart.
//! Those that are large and seldom change are then written only when they do.

use serde::Deserialize;

use super::chats::Chat;
use super::tab::Session;
use crate::audit::Definitions;
use crate::checks::shadowing::ToolOwners;
use crate::checks::write::Snapshots;
use crate::profiles::Catalog;
use crate::stored::{self, StoredError};
use crate::tracked::Tracked;

const VERSION: u32 = 7;

/// The name and the JSON of each member.
pub(crate) type Parts = Vec<(&'static str, String)>;

#[derive(Deserialize)]
struct Saved {
    rest: Session,
    earlier_chats: Vec<Chat>,
    catalog: Catalog,
    tool_owners: ToolOwners,
    definitions: Definitions,
    snapshots: Snapshots,
}

impl Session {
    pub(crate) fn parts(&self, only_changed: bool) -> Parts {
        let parts = [
            ("version", Some(VERSION.to_string())),
            ("rest", Some(stored::write(self))),
            ("earlier_chats", self.chats.earlier.write(only_changed)),
            ("catalog", self.catalog.write(only_changed)),
            ("tool_owners", self.tool_owners.write(only_changed)),
            ("definitions", self.definitions.write(only_changed)),
            ("snapshots", self.snapshots.write(only_changed)),
        ];
        parts.into_iter().filter_map(|(name, json)| Some((name, json?))).collect()
    }

    pub(crate) fn mark_saved(&mut self, is_saved: bool) {
        self.chats.earlier.is_saved = is_saved;
        self.catalog.is_saved = is_saved;
        self.tool_owners.is_saved = is_saved;
        self.definitions.is_saved = is_saved;
        self.snapshots.is_saved = is_saved;
    }

    pub(crate) fn open(text: &str) -> Result<Self, StoredError> {
        let saved: Saved = stored::open(text, VERSION)?;
        let mut session = saved.rest;
        session.chats.earlier = Tracked::saved(saved.earlier_chats);
        session.catalog = Tracked::saved(saved.catalog);
        session.tool_owners = Tracked::saved(saved.tool_owners);
        session.definitions = Tracked::saved(saved.definitions);
        session.snapshots = Tracked::saved(saved.snapshots);
        Ok(session)
    }
}

pub(crate) fn joined(parts: &Parts) -> String {
    let members: Vec<_> = parts.iter().map(|(name, json)| format!("\"{name}\":{json}")).collect();
    format!("{{{}}}", members.join(","))
}
