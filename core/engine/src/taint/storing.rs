//! Notes what a call leaves behind: an open page, a draft, a file, a stored address.

use super::conversation::Conversation;
use super::index::{Match, Sensitivity};
use super::label::Labels;
use super::objects::{MAX_KEPT, Object};
use super::pieces::{MAX_PIECE, short_values};
use super::provenance::{Origin, Seen};
use crate::detect::quote;
use crate::document::addresses;
use crate::lexicon::Field;
use crate::profiles::{Act, Effect, Opener, Plan, Sink, Store, ToolRole};
use crate::text::{cover, slice, widen};

const MAX_ADDRESSES: usize = 1000;
const MAX_COMPOSED: usize = 4000;
/// Fingerprints are sampled, so a copy may be a few letters longer than was recognised.
const MARGIN: usize = 8;

impl Conversation {
    /// Takes in a call that was sent.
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
            self.pieces.add(&format!("{server} {tool}"), &joined);
        }
        self.note_own_words(plan, found);
        // The acts of one program all carry the same arguments.
        let mut stored = None;
        for act in &plan.acts {
            if let Some(url) = self.page_opened_by(act) {
                self.objects.open_page(server, url);
            } else if !act.effect().only_reads() {
                if act.effect() == Effect::Write
                    && stored.replace(&act.payload) != Some(&act.payload)
                {
                    self.note_addresses(act, plan);
                }
                self.note_objects(act, plan, found);
            }
        }
    }

    /// What the agent chose or composed is not private because a result repeats it.
    fn note_own_words(&mut self, plan: &Plan, found: &[Vec<Match>]) {
        let writes = plan.acts.iter().all(|act| act.effect() == Effect::Write);
        for (argument, found) in plan.arguments.iter().zip(found) {
            let text = &argument.text;
            let is_name = argument.key.is(Field::PATH | Field::ID) && !argument.is_prose();
            let is_own =
                if is_name { found.is_empty() } else { writes && text.len() <= MAX_COMPOSED };
            let copied = found.iter().map(|it| it.span.clone()).reduce(|all, it| cover(&all, &it));
            let copied = copied.map_or(0..0, |it| widen(text, &it, MARGIN));
            for own in [0..copied.start, copied.end..text.len()].into_iter().filter(|_| is_own) {
                self.index.add_text(&self.key, slice(text, own), Labels::FREE, false, 0);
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
        let stored = act.payload.iter().filter_map(|index| plan.arguments.get(*index));
        for address in stored.flat_map(|it| addresses::find(&it.text)).take(MAX_ADDRESSES) {
            let party = self.provenance.party(&self.key, &address.value);
            if address.link.is_none() && party.is_none_or(|it| it.origin <= Origin::Prose) {
                self.provenance.see(&self.key, &address.value, Seen::STORED);
            }
        }
    }

    fn note_objects(&mut self, act: &Act, plan: &Plan, found: &[Vec<Match>]) {
        let is_draft = act.capabilities.part == Some(ToolRole::Draft);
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
            effects: act
                .deferred
                .iter()
                .flat_map(|it| it.implied.effects.iter().copied().chain([it.effect()]))
                .collect(),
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
