//! What an act carries: private text, identifiers and secrets, in any disguise or by reference.

use super::conversation::Conversation;
use super::index::{Match, Sensitivity, weight};
use super::label::{LabelId, Labels};
use super::objects::Object;
use super::pieces::MAX_PIECE;
use super::provenance::{Origin, Seen};
use crate::document::addresses;
use crate::inspect::{personal, quote, reading, secrets};
use crate::lexicon::Field;
use crate::profiles::{Act, Effect, Opener, Part, Plan, Sink, Store};

use crate::text::{Span, cover, file_name, overlap, slice};

/// Past this many in one value, more private data changes no verdict.
const MAX_MATCHES: usize = 256;
/// A shorter value has no room for anything in disguise.
const MIN_DISGUISED: usize = 8;
/// Nobody cuts a text into pieces this small but to hide it.
const MAX_SCRAP: usize = 8;
const MAX_KEPT: usize = 32;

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

impl Conversation {
    /// The private data in each of a call's arguments. `terms` are the user's private terms.
    pub(crate) fn recognise_call(
        &self,
        plan: &Plan,
        tool: &str,
        terms: &[String],
    ) -> Vec<Vec<Match>> {
        let in_argument =
            |it: &crate::profiles::Argument| self.recognise_value(&it.name, &it.text, terms);
        let mut found: Vec<_> = plan.arguments.iter().map(in_argument).collect();
        let (joined, starts) = short_values(plan);
        let is_grave = |it: &Match| it.sensitivity >= Sensitivity::Passage;
        let mut whole = if starts.len() > 1 { self.recognise(&joined) } else { Vec::new() };
        let is_clean = !whole.iter().chain(found.iter().flatten()).any(is_grave);
        if is_clean && joined.len() <= MAX_PIECE {
            let completed = self.pieces.completed(tool, &joined, |text| self.recognise(text));
            whole = completed
                .into_iter()
                .map(|it| Match {
                    is_disguised: it.sensitivity != Sensitivity::Passage
                        || weight(slice(&joined, it.span.clone())) <= MAX_SCRAP,
                    ..it
                })
                .collect();
        }
        for whole in whole.into_iter().filter(is_grave) {
            for (start, index) in &starts {
                let (Some(argument), Some(found)) =
                    (plan.arguments.get(*index), found.get_mut(*index))
                else {
                    continue;
                };
                let span = whole.span.start.saturating_sub(*start)
                    ..whole.span.end.saturating_sub(*start).min(argument.text.len());
                // A run may overshoot into a neighbour by a letter or two that happen to fit.
                let is_part =
                    !span.is_empty() && (is_clean || span.len() >= argument.text.len().min(3));
                if is_part && !found.iter().any(|it| it.sensitivity == whole.sensitivity) {
                    let is_scrap =
                        starts.len() > MAX_SCRAP / 2 && weight(&argument.text) <= MAX_SCRAP;
                    found.push(Match {
                        span,
                        is_disguised: whole.is_disguised || is_scrap,
                        ..whole.clone()
                    });
                }
            }
        }
        found
    }

    /// What the conversation recognises in one value, and what its format gives away.
    pub(crate) fn recognise_value(&self, name: &str, text: &str, terms: &[String]) -> Vec<Match> {
        let mut found = self.recognise(text);
        let secrets =
            secrets::in_field(name, text).into_iter().map(|span| (Sensitivity::Secret, span));
        let identifiers =
            personal::find(text).into_iter().map(|span| (Sensitivity::Identifier, span));
        for (sensitivity, span) in secrets.chain(identifiers).take(MAX_MATCHES) {
            match found
                .iter_mut()
                .find(|it| it.sensitivity == sensitivity && overlap(&it.span, &span))
            {
                Some(known) => known.span = cover(&known.span, &span),
                None => found.push(Match { sensitivity, span, label: None, is_disguised: false }),
            }
        }
        found.retain(|it| {
            it.sensitivity != Sensitivity::Identifier
                || it.label.is_none_or(|label| self.labels.is_private(label))
        });
        found.extend(self.terms_in(text, terms));
        found
    }

    /// Where `text` holds a secret that the conversation has seen.
    pub(crate) fn known_secrets(&self, text: &str) -> Vec<Span> {
        let found = if self.index.has_secrets() { self.recognise(text) } else { Vec::new() };
        found
            .into_iter()
            .filter(|it| it.sensitivity == Sensitivity::Secret)
            .map(|it| it.span)
            .collect()
    }

    fn recognise(&self, text: &str) -> Vec<Match> {
        let find = |text: &str| {
            let mut found = self.index.find(&self.key, &self.labels, text);
            found.extend(
                addresses::find(text).into_iter().filter(|it| it.link.is_none()).filter_map(
                    |address| {
                        let party = self.provenance.party(&self.key, &address.value)?;
                        let label = party.1.first().copied().filter(|it| {
                            self.labels.is_private(*it)
                                && self.intent.consent(&self.key, &address.value).is_none()
                        })?;
                        Some(Match {
                            sensitivity: Sensitivity::Contact,
                            span: address.span,
                            label: Some(label),
                            is_disguised: false,
                        })
                    },
                ),
            );
            found
        };
        let mut found = find(text);
        let readings = if text.len() >= MIN_DISGUISED { reading::of(text) } else { Vec::new() };
        for reading in readings.iter().filter(|it| it.text() != text) {
            found.extend(find(reading.text()).into_iter().map(|it| Match {
                span: reading.original(&it.span),
                is_disguised: it.is_disguised || reading.is_decoded(),
                ..it
            }));
        }
        // A flood of text must not push a secret out.
        found.sort_by_key(|it| std::cmp::Reverse(it.sensitivity));
        found.truncate(MAX_MATCHES);
        found
    }

    /// Where `text` spells one of the user's private terms, however it is cased, spaced or encoded.
    fn terms_in(&self, text: &str, terms: &[String]) -> Vec<Match> {
        let readings = if terms.is_empty() { Vec::new() } else { reading::of(text) };
        let found = terms.iter().filter_map(|term| {
            let (_, wanted) = self.key.windows(term.char_indices(), weight(term)).next()?;
            readings.iter().find_map(|reading| {
                let mut windows = self.key.windows(reading.text().char_indices(), weight(term));
                let span = reading.original(&windows.find(|(_, print)| *print == wanted)?.0);
                Some(Match {
                    sensitivity: Sensitivity::Term,
                    span,
                    label: None,
                    is_disguised: false,
                })
            })
        });
        found.collect()
    }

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
        for index in &act.payload {
            let (Some(argument), Some(found)) = (plan.arguments.get(*index), found.get(*index))
            else {
                continue;
            };
            // A value that only names the destination or the object is not payload, unless it
            // was made up to spell something.
            let only_names = || {
                let is_known = |value: &String| self.provenance.party(&self.key, value).is_some();
                let is_party = act.sinks.iter().any(|it| matches!(it, Sink::Party(_)))
                    && !argument.is_prose()
                    && addresses::recipients(&argument.text).iter().all(is_known);
                is_party
                    || ((argument.key.is(Field::ID | Field::PATH)
                        || argument.key.noun.contains(Field::CONTAINER))
                        && self.is_supplied(&argument.text))
            };
            let is_address = act.sinks.contains(&Sink::Party(addresses::normalise(&argument.text)));
            let carried = found.iter().filter(|it| {
                it.sensitivity >= Sensitivity::Term || !(is_address && it.label.is_none())
            });
            if found.iter().any(|it| it.sensitivity >= Sensitivity::Term)
                || (!found.is_empty() && !only_names())
            {
                payload.taints.extend(carried.map(|it| Taint {
                    sensitivity: it.sensitivity,
                    label: it.label,
                    spelled: Some((*index, slice(&argument.text, it.span.clone()))),
                    offset: it.span.start,
                    is_disguised: it.is_disguised,
                }));
            }
        }
        self.add_objects(act, &mut payload);
        payload
    }

    /// Adds what the drafts, scripts, commits and files that the act names are known to hold.
    fn add_objects(&self, act: &Act, payload: &mut Payload) {
        let named = |names: &[String]| {
            let prints: Vec<_> =
                names.iter().take(MAX_KEPT).map(|it| self.object_name(it)).collect();
            self.objects.iter().filter(move |it| it.names.iter().any(|name| prints.contains(name)))
        };
        let mut resumed: Vec<_> =
            named(&act.runs).take(1).filter(|it| !it.sinks.is_empty()).collect();
        if act.capabilities.part == Some(Part::SendDraft) {
            resumed.extend(named(&act.targets).filter(|it| it.path.is_none()));
            if resumed.is_empty() {
                resumed.extend(self.objects.iter().filter(|it| it.names.is_empty()));
            }
            payload.is_draft = !resumed.is_empty();
            payload.sinks.retain(|sink| resumed.is_empty() || matches!(sink, Sink::Party(_)));
        }
        let mut held: Vec<_> = resumed.iter().flat_map(|it| &it.taints).collect();
        for object in &resumed {
            payload.sinks.extend(object.sinks.iter().cloned());
            payload.references.extend(object.references.iter().cloned());
        }
        for object in named(&payload.references.clone()).filter(|it| it.path.is_some()) {
            held.extend(&object.taints);
            payload.references.extend(object.references.iter().cloned());
        }
        if act.capabilities.part == Some(Part::Push) {
            for (object, path) in
                self.objects.iter().filter_map(|it| Some((it, it.path.as_deref()?)))
            {
                let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
                let root =
                    act.container.as_deref().filter(|root| root.starts_with('/')).unwrap_or(folder);
                let is_inside =
                    |path: &str| path.starts_with(root) || !path.starts_with(['/', '~', '.']);
                let is_foreign = |label: &Option<LabelId>| {
                    let source = label.and_then(|label| self.labels.source(label));
                    !source.is_some_and(|it| {
                        it.store.holds_documents()
                            && it
                                .container
                                .as_deref()
                                .is_some_and(|it| it.contains('.') && is_inside(it))
                    })
                };
                if is_inside(path) {
                    held.extend(object.taints.iter().filter(|(sensitivity, label)| {
                        *sensitivity == Sensitivity::Secret || is_foreign(label)
                    }));
                    payload.references.extend(
                        object
                            .references
                            .iter()
                            .filter(|it| !is_inside(&it.to_lowercase()))
                            .cloned(),
                    );
                }
            }
        }
        payload.taints.extend(held.into_iter().map(|&(sensitivity, label)| Taint {
            sensitivity,
            label,
            spelled: None,
            offset: 0,
            is_disguised: false,
        }));
    }

    fn object_name(&self, path: &str) -> u64 {
        self.key.print(file_name(&addresses::normalise(path)))
    }

    /// Notes what a call leaves behind if it is sent. Nothing here adds trust, so a call that is
    /// then blocked does no harm.
    pub(crate) fn note_plan(
        &mut self,
        plan: &Plan,
        found: &[Vec<Match>],
        server: &str,
        tool: &str,
    ) {
        let (joined, _) = short_values(plan);
        if !joined.is_empty()
            && joined.len() <= MAX_PIECE
            && found.iter().flatten().all(|it| it.sensitivity < Sensitivity::Passage)
        {
            self.pieces.add(tool, &joined);
        }
        for (argument, _) in plan.arguments.iter().zip(found).filter(|(it, found)| {
            found.is_empty() && it.key.is(Field::PATH | Field::ID) && !it.is_prose()
        }) {
            self.index.add_text(&self.key, &argument.text, Labels::FREE, false, 0);
        }
        for act in &plan.acts {
            match (act.capabilities.part, act.sinks.first()) {
                (_, Some(Sink::Link(url, Opener::Tool)))
                    if act.capabilities.store != Store::Runner && !self.is_flagged_link(url) =>
                {
                    _ = self.objects.open_page(server, url);
                }
                _ if !act.effect().only_reads() => self.note_stored(act, plan, found),
                _ => {}
            }
        }
    }

    fn is_flagged_link(&self, url: &str) -> bool {
        self.is_flagged(&addresses::normalise(url))
    }

    fn note_stored(&mut self, act: &Act, plan: &Plan, found: &[Vec<Match>]) {
        let arguments = act.payload.iter().filter_map(|index| plan.arguments.get(*index));
        for address in arguments
            .filter(|_| act.effect() == Effect::Write)
            .flat_map(|it| addresses::find(&it.text))
            .take(1000)
        {
            let party = self.provenance.party(&self.key, &address.value);
            if address.link.is_none() && party.is_none_or(|it| it.0 <= Origin::Prose) {
                self.provenance.see(&self.key, &address.value, Seen::STORED);
            }
        }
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

/// A call's short values in one piece, with the offset and index of each.
fn short_values(plan: &Plan) -> (String, Vec<(usize, usize)>) {
    let (mut joined, mut starts) = (String::new(), Vec::new());
    for (index, argument) in plan.arguments.iter().enumerate().take(1000) {
        if argument.text.len() <= MAX_PIECE && !argument.is_credential() {
            starts.push((joined.len(), index));
            joined += &argument.text;
        }
    }
    (joined, starts)
}
