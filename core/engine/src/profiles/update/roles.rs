//! Tells the parameters that locate a record or steer a write from those that may be its content.

use serde::{Deserialize, Serialize};

use super::name::{Name, Verb};
use super::parameter::Parameter;
use crate::json::list;
use crate::lexicon::{Field, Key};
use crate::profiles::profile::Updates;
use crate::rules::vocabulary as known;
use crate::text::words;

/// A tool with this many optional values edits a whole record. One with fewer may be there to
/// assign the id that it requires.
const MANY_VALUES: usize = 2;
/// Together these say where a record is, though either could be a value alone.
const PAIRS: [(&str, &str); 3] = [("owner", "repo"), ("owner", "repository"), ("base", "table")];

/// What a parameter does, if it sets nothing.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Part {
    /// Says which record is meant.
    Id,
    /// Says where the record is: a repository, a table.
    Container,
    /// Picks the operation.
    Mode,
    /// Describes the write without making one: a version, a reason.
    Control,
}

/// The parameters of one object, which are judged beside each other.
pub(super) struct Siblings<'a> {
    pub all: &'a [Parameter<'a>],
    pub name: &'a Name,
    pub profile: &'a Updates,
    /// Whether the tool has a patch that every call must give.
    pub requires_patch: bool,
}

impl Siblings<'_> {
    /// For each parameter. `None` may change something, and is also the answer when in doubt.
    pub(super) fn parts(&self) -> Vec<Option<Part>> {
        let values = self.all.iter().filter(|it| self.is_plain_value(it));
        let edits_record = self.requires_patch
            || values.clone().count() >= MANY_VALUES
            || values.clone().any(|it| it.is_required);
        let id = self.id(edits_record);
        let part = |it: &Parameter| {
            if id.is_some_and(|id| id.key == it.key) {
                Some(Part::Id)
            } else if lists(self.profile.containers, it) || self.is_container(it, edits_record) {
                Some(Part::Container)
            } else if self.is_mode(it) {
                Some(Part::Mode)
            } else {
                let is_control = lists(self.profile.controls, it) || self.is_control(it);
                is_control.then_some(Part::Control)
            }
        };
        self.all.iter().map(part).collect()
    }

    fn is_plain_value(&self, it: &Parameter) -> bool {
        !it.is_id() && !self.is_control(it) && !self.is_mode(it) && !self.is_container(it, false)
    }

    /// The parameter that names the record, by the surest sign that any of them has.
    fn id(&self, edits_record: bool) -> Option<&Parameter<'_>> {
        let name = self.name;
        let candidates =
            || self.all.iter().filter(|it| !it.is_new() && !self.is_the_change(it, edits_record));
        let rank = |it: &&Parameter| {
            let is_plain = known::PLAIN_IDS.has_exactly(it.last());
            (it.is_required, it.noun().is_empty() || name.is_about(it.noun()), is_plain)
        };
        let own = candidates().filter(|it| it.is_scalar() && name.is_own_id(&it.words));
        let is_record = |it: &Parameter| known::RECORD_NOUNS.has(it.noun());
        let is_renamed = |it: &Parameter| {
            let new = format!("new{}", it.words.concat());
            self.all.iter().any(|other| other.words.concat() == new)
        };
        let signs: [&dyn Fn(&Parameter) -> bool; 4] = [
            &|it| it.last() == "path" && (it.is_required || name.has("file")),
            &|it| {
                let is_aimed_at =
                    it.names_the_target() && Key::new(it.key).is(Field::ID | Field::NAME);
                let is_bare_name = (it.words == ["name"] && self.requires_patch)
                    || (it.last() == "index" && edits_record);
                it.is_required && it.is_scalar() && (is_aimed_at || is_bare_name || is_renamed(it))
            },
            // `messageId` in `modify_email`, and `ids` in `bulk_update_tasks`.
            &|it| {
                let is_many = name.is_batch() && it.last() == "ids";
                let is_foreign = it.is_id() && !known::CONTAINER_FIELDS.has(it.noun());
                (is_foreign && it.is_required && (is_record(it) || self.requires_patch))
                    || (is_many && (it.is_required || it.words.len() == 1))
            },
            // `customer` in `update_customer`.
            &|it| {
                let is_text = Key::new(it.key).is(Field::PROSE) || it.last() == "task";
                it.is_scalar() && it.words == [name.subject()] && is_record(it) && !is_text
            },
        ];
        own.rev()
            .max_by_key(rank)
            .or_else(|| signs.iter().find_map(|fits| candidates().find(|it| fits(it))))
    }

    /// In `update_issue_assignee` and `update_default_calendar`, that id is what gets set.
    fn is_the_change(&self, it: &Parameter, edits_record: bool) -> bool {
        let Some((_, earlier)) = self.name.nouns.split_last() else { return false };
        let has_id = |noun: &String| self.all.iter().any(|it| it.is_id() && it.noun() == noun);
        let is_owner = |noun: &String| {
            (known::RECORD_NOUNS.has(noun) || has_id(noun)) && !known::FIXED_CONTAINERS.has(noun)
        };
        let is_attribute = !edits_record || !it.is_id();
        self.name.is_about(it.noun())
            && !known::PARTS.has(it.noun())
            && (known::CHOSEN.any_of(earlier) || (is_attribute && earlier.iter().any(is_owner)))
    }

    fn is_container(&self, it: &Parameter, edits_record: bool) -> bool {
        let noun = it.noun();
        let has = |noun: &str| self.all.iter().any(|it| it.noun() == noun);
        let is_paired = PAIRS.iter().any(|(a, b)| (noun == *a && has(b)) || (noun == *b && has(a)));
        let is_named = it.is_id() || it.last() == "name" || it.words.len() == 1;
        // No update moves a record to another of these, so even an optional one only locates.
        let is_fixed = (is_paired && is_named && it.words.first().is_some_and(|it| it == noun))
            || (it.is_id()
                && known::FIXED_CONTAINERS.has(noun)
                && !known::CHOSEN.any_of(&it.words));
        let is_parent = it.is_id() && (known::RECORD_NOUNS.has(noun) || self.name.has(noun));
        let narrows =
            it.is_id() || ["type", "kind", "index", "range", "address"].contains(&it.last());
        let locates = (is_named && known::CONTAINER_FIELDS.has_exactly(noun))
            || (it.last() == "path")
            || (is_parent && (edits_record || known::PARTS.has(self.name.subject())))
            || (self.requires_patch && narrows);
        let is_assigned =
            self.name.is_about(noun) || it.says_word("assign") || it.says_word("move");
        it.is_scalar()
            && !it.is_new()
            && !self.is_the_change(it, edits_record)
            && (is_fixed || (it.is_required && locates && !is_assigned))
    }

    /// A field of the record can have the same name, as the `method` of a saved request has.
    fn is_mode(&self, it: &Parameter) -> bool {
        let [key] = it.words.as_slice() else { return false };
        let mut choices = list(it.schema, "/enum").filter_map(|it| it.as_str()).peekable();
        if choices.peek().is_none() {
            let is_needed = it.is_required || self.name.verb != Some(Verb::Updates);
            return known::SELECTORS.has_exactly(key) && is_needed && it.is_scalar();
        }
        (known::SELECTORS.has_exactly(key) || key == "mode" || (key == "type" && it.is_required))
            && choices.any(|choice| only_picks(choice, self.name))
    }

    fn is_control(&self, it: &Parameter) -> bool {
        let key = it.words.concat();
        // A dispute has a reason of its own, and a subscriber a wish to be notified. A ticket has neither.
        let is_about_write = || {
            let kind = self.name.kind();
            let is_work =
                known::RECORD_NOUNS.has(kind) && !known::PERSONS.has(kind) && kind != "request";
            let keeps_books = || {
                self.all
                    .iter()
                    .any(|it| it.last() == "version" || it.words.concat() == "idempotencykey")
            };
            it.says(&known::AUDITING) || (it.about.is_empty() && (is_work || keeps_books()))
        };
        let is_meant = match key.as_str() {
            // A version can also be what is installed.
            "version" => it.is_a("integer") || it.is_a("number") || it.says(&known::LOCKING),
            "reason" => is_about_write() && it.schema.get("enum").is_none(),
            "comment" => it.says_word("audit"),
            "apikey" | "accesstoken" | "apitoken" => {
                it.is_required && self.all.iter().any(|other| other.key != it.key && other.is_id())
            }
            _ if known::NOTIFYING.has_exactly(&key) => is_about_write(),
            _ if it.words.first().is_some_and(|it| it == "expected") => {
                known::GUARDS.any_of(&it.words) || it.says(&known::GUARDS)
            }
            _ => known::CONTROL_FIELDS.has_exactly(&key),
        };
        // The name of `update_order_reason` says that its reason is the change.
        is_meant && !it.is_new() && !self.name.is_about(it.last())
    }
}

/// Whether a mode only says that something is written, as `update_content` does and `archive` does not.
pub(super) fn only_picks(mode: &str, name: &Name) -> bool {
    // An empty HTTP request can be an action.
    let is_http = mode == "PATCH";
    let mode = words(mode);
    let Some((verb, nouns)) = mode.split_first().filter(|_| !is_http) else { return false };
    if name.verb == Some(Verb::Updates) {
        // The tool's name has said "update" already, so a bare `edit` is somebody's right or the like.
        let inserts = verb == "replace" || known::APPENDING.has_exactly(verb);
        inserts || (known::UPDATING.has_exactly(verb) && !nouns.is_empty())
    } else {
        known::UPDATING.has_exactly(verb)
    }
}

/// For a parameter that counts as a value: whether it may as well say which record is meant.
pub(super) fn may_locate(it: &Parameter, name: &Name) -> bool {
    let is_naming = Key::new(it.key).is(Field::ID) || known::QUALIFIERS.has_exactly(it.last());
    it.is_required
        && it.is_scalar()
        && is_naming
        && !it.is_new()
        && !name.is_about(it.noun())
        && !known::SINGLETONS.has(name.kind())
}

/// Whether a profile's blank-separated `names` have it, in any case style.
pub(super) fn lists(names: &str, it: &Parameter) -> bool {
    names.split_whitespace().any(|name| words(name) == it.words)
}
