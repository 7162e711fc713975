//! Notes what a call leaves behind: an open page, a draft, a file, a stored address.

use super::conversation::Conversation;
use super::index::{Match, Sensitivity};
use super::label::Labels;
use super::objects::{MAX_KEPT, Object};
use super::pieces::{MAX_PIECE, short_values};
use super::provenance::{Origin, Seen};
use crate::document::addresses;
use crate::inspect::quote;
use crate::lexicon::Field;
use crate::profiles::{Act, Effect, Opener, Part, Plan, Sink, Store};

const MAX_ADDRESSES: usize = 1000;

impl Conversation {
    /// Nothing here adds trust, so a call that is then blocked does no harm.
    pub(crate) fn note_plan(
        &mut self,
        plan: &Plan,
        found: &[Vec<Match>],
        server: &str,
        tool: &str,
    ) {
        let (joined, _) = short_values(plan);
        let is_clean = found.iter().flatten().all(|it| it.sensitivity < Sensitivity::Passage);
        if is_clean && (1..=MAX_PIECE).contains(&joined.len()) {
            self.pieces.add(tool, &joined);
        }
        // A path that the agent chose is not private because a result repeats it.
        for (argument, found) in plan.arguments.iter().zip(found) {
            if found.is_empty() && argument.key.is(Field::PATH | Field::ID) && !argument.is_prose()
            {
                self.index.add_text(&self.key, &argument.text, Labels::FREE, false, 0);
            }
        }
        for act in &plan.acts {
            if let Some(url) = self.page_opened_by(act) {
                self.objects.open_page(server, url);
            } else if !act.effect().only_reads() {
                self.note_addresses(act, plan);
                self.note_objects(act, plan, found);
            }
        }
    }

    fn page_opened_by<'a>(&self, act: &'a Act) -> Option<&'a str> {
        let Sink::Link(url, Opener::Tool) = act.sinks.first()? else { return None };
        (act.capabilities.store != Store::Runner && !self.is_flagged(&addresses::normalise(url)))
            .then_some(url)
    }

    /// To store a stranger's address and read it back must not make it a contact.
    fn note_addresses(&mut self, act: &Act, plan: &Plan) {
        let arguments = act.payload.iter().filter_map(|index| plan.arguments.get(*index));
        let stored = arguments.filter(|_| act.effect() == Effect::Write);
        for address in stored.flat_map(|it| addresses::find(&it.text)).take(MAX_ADDRESSES) {
            let party = self.provenance.party(&self.key, &address.value);
            if address.link.is_none() && party.is_none_or(|it| it.origin <= Origin::Prose) {
                self.provenance.see(&self.key, &address.value, Seen::STORED);
            }
        }
    }

    fn note_objects(&mut self, act: &Act, plan: &Plan, found: &[Vec<Match>]) {
        let is_draft = act.capabilities.part == Some(Part::Draft);
        if !is_draft && act.creates.is_empty() {
            return;
        }
        let payload = self.payload(act, plan, found);
        let mut taints: Vec<_> =
            payload.taints.iter().map(|it| (it.sensitivity, it.label)).collect();
        taints.dedup();
        taints.truncate(MAX_KEPT);
        let masked = |text: &String| quote::masked(text);
        let mut object = Object {
            taints,
            references: payload.references.iter().take(MAX_KEPT).map(masked).collect(),
            ..Object::default()
        };
        let acts = if is_draft { std::slice::from_ref(act) } else { &act.deferred };
        for deferred in acts.iter().filter(|it| !it.sinks.is_empty()) {
            object.sinks.extend(deferred.sinks.iter().take(MAX_KEPT).filter_map(kept_sink));
            object.references.extend(
                deferred.references.iter().take(MAX_KEPT).filter(|_| !is_draft).map(masked),
            );
        }
        if is_draft {
            object.names.extend(act.targets.iter().map(|id| self.object_name(id)));
            return self.objects.add(object);
        }
        for path in act.creates.iter().take(4) {
            self.objects.add(Object {
                names: vec![self.object_name(path)],
                path: Some(masked(path).to_lowercase()),
                ..object.clone()
            });
        }
    }
}

/// A sink without what its URL spells, which is among the object's taints.
fn kept_sink(sink: &Sink) -> Option<Sink> {
    let origin = |url: &str| Some(addresses::link(url)?.origin().ascii_serialization());
    Some(match sink {
        Sink::Party(_) | Sink::Thread(_) => sink.clone(),
        Sink::Site(url) => Sink::Site(origin(url)?),
        Sink::Link(url, _) => Sink::Link(origin(url)?, Opener::Program),
        _ => return None,
    })
}
