//! What an act carries: the private data in its values, and in the drafts and files that it names.

use std::collections::BTreeSet;

use super::conversation::Conversation;
use super::index::{Match, Sensitivity};
use super::label::LabelId;
use super::objects::{MAX_KEPT, Object};
use crate::document::addresses;
use crate::lexicon::Field;
use crate::profiles::{Act, Argument, Effect, Plan, Sink, ToolRole};
use crate::text::{file_name, slice};

/// One piece of private data in an act.
#[derive(Clone, Copy)]
pub(crate) struct Taint<'a> {
    pub sensitivity: Sensitivity,
    pub label: Option<LabelId>,
    /// The index of the argument that spells it, and the words. `None` inside a draft or a file.
    pub spelled: Option<(usize, &'a str)>,
    /// Where the words stand in their argument.
    pub offset: usize,
    pub is_disguised: bool,
}

/// All that one act carries, and where to.
#[derive(Default)]
pub(crate) struct Payload<'a> {
    pub taints: Vec<Taint<'a>>,
    /// Objects whose content is not known.
    pub references: Vec<String>,
    pub sinks: Vec<Sink>,
    /// It sends a draft.
    pub is_draft: bool,
}

impl Payload<'_> {
    fn hold<'o>(&mut self, taints: impl IntoIterator<Item = &'o (Sensitivity, Option<LabelId>)>) {
        self.taints.extend(taints.into_iter().map(|&(sensitivity, label)| Taint {
            sensitivity,
            label,
            spelled: None,
            offset: 0,
            is_disguised: false,
        }));
    }

    fn include(&mut self, object: &Object) {
        self.hold(&object.taints);
        self.references.extend(object.references.iter().cloned());
    }
}

impl Conversation {
    /// `found` is what [`Self::recognise_call`] gave.
    pub(crate) fn payload<'a>(
        &self,
        act: &Act,
        plan: &'a Plan,
        found: &[Vec<Match>],
    ) -> Payload<'a> {
        let mut payload = Payload {
            sinks: act.sinks.clone(),
            references: act.references.clone(),
            ..Payload::default()
        };
        let parties: rustc_hash::FxHashSet<_> = act.parties().collect();
        for &index in &act.payload {
            let Some((argument, found)) = plan.arguments.get(index).zip(found.get(index)) else {
                continue;
            };
            let is_grave = |it: &Match| it.sensitivity >= Sensitivity::Term;
            if found.is_empty()
                || (!found.iter().any(is_grave) && self.only_names(argument, !parties.is_empty()))
            {
                continue;
            }
            let is_address = !parties.is_empty()
                && parties.contains(addresses::normalise(&argument.text).as_str());
            let carried =
                found.iter().filter(|it| is_grave(it) || !is_address || it.label.is_some());
            payload.taints.extend(carried.map(|it| Taint {
                sensitivity: it.sensitivity,
                label: it.label,
                spelled: Some((index, slice(&argument.text, it.span.clone()))),
                offset: it.span.start,
                is_disguised: it.is_disguised,
            }));
        }
        self.add_objects(act, &mut payload);
        if act.capabilities.part == Some(ToolRole::Push) {
            self.add_pushed(act, &mut payload);
        }
        payload
    }

    /// Where an act goes, and what else it does, by the draft that it sends or the script that it runs.
    pub(crate) fn consequences(&self, act: &Act) -> (Vec<Sink>, BTreeSet<Effect>) {
        let mut payload = Payload { sinks: act.sinks.clone(), ..Payload::default() };
        self.add_objects(act, &mut payload);
        let script = self.objects_named(&act.runs).next();
        (payload.sinks, script.map(|it| it.effects.clone()).unwrap_or_default())
    }

    /// The site that a browser tool of this connector is on.
    pub(crate) fn open_page(&self, server: &str) -> Option<&str> {
        self.objects.page(server)
    }

    /// A value that only names the destination or the object is not payload, unless it was made up
    /// to spell something.
    fn only_names(&self, argument: &Argument, is_addressed: bool) -> bool {
        let is_known = |value: &String| self.provenance.party(&self.key, value).is_some();
        let is_party = is_addressed
            && !argument.is_prose()
            && addresses::recipients(&argument.text).iter().all(is_known);
        let is_object = argument.key.is(Field::ID | Field::PATH)
            || argument.key.noun.contains(Field::CONTAINER);
        is_party || (is_object && self.is_supplied(&argument.text))
    }

    /// Adds what the drafts, scripts and files that the act names are known to hold.
    fn add_objects(&self, act: &Act, payload: &mut Payload) {
        let named = |names| self.objects_named(names);
        let mut resumed: Vec<_> =
            named(&act.runs).take(1).filter(|it| !it.sinks.is_empty()).collect();
        if act.capabilities.part == Some(ToolRole::SendDraft) {
            resumed.extend(named(&act.targets).filter(|it| it.path.is_none()));
            if resumed.is_empty() {
                resumed.extend(self.objects.iter().filter(|it| it.names.is_empty()));
            }
            payload.is_draft = !resumed.is_empty();
            payload.sinks.retain(|sink| resumed.is_empty() || matches!(sink, Sink::Party(_)));
        }
        for object in resumed {
            payload.include(object);
            payload.sinks.extend(object.sinks.iter().cloned());
        }
        for file in self.objects_named(&payload.references).filter(|it| it.path.is_some()) {
            payload.include(file);
        }
    }

    /// A push carries what the agent has brought into the repository from outside it.
    fn add_pushed(&self, act: &Act, payload: &mut Payload) {
        let repository = act.container.as_deref().filter(|root| root.starts_with('/'));
        for object in self.objects.iter() {
            let Some(path) = object.path.as_deref() else { continue };
            let root = repository.unwrap_or(path.rsplit_once('/').map_or("", |(folder, _)| folder));
            let is_inside =
                |path: &str| path.starts_with(root) || !path.starts_with(['/', '~', '.']);
            let is_native = |label: LabelId| {
                let source = self.labels.source(label).filter(|it| it.store.holds_documents());
                let file = source.and_then(|it| it.container.as_deref());
                file.is_some_and(|it| it.contains('.') && is_inside(it))
            };
            if is_inside(path) {
                payload.hold(object.taints.iter().filter(|(sensitivity, label)| {
                    *sensitivity == Sensitivity::Secret || !label.is_some_and(is_native)
                }));
                let outside = object.references.iter().filter(|it| !is_inside(&it.to_lowercase()));
                payload.references.extend(outside.cloned());
            }
        }
    }

    /// The newest first.
    fn objects_named<'a>(&'a self, names: &[String]) -> impl Iterator<Item = &'a Object> + use<'a> {
        let fingerprints: Vec<_> =
            names.iter().take(MAX_KEPT).map(|it| self.object_name(it)).collect();
        self.objects
            .iter()
            .filter(move |it| it.names.iter().any(|name| fingerprints.contains(name)))
    }

    pub(super) fn object_name(&self, path: &str) -> u64 {
        self.key.hash(file_name(&addresses::normalise(path)))
    }
}
