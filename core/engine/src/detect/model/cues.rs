//! What a sentence's surroundings say of it: where it stands, whether it asks for something, and
//! whether that is foreign to its document, its tool's job and the user's words.

use std::cell::{OnceCell, RefCell};

use super::features::{CUES, Scratch};
use super::segments::Segment;
use super::summary::{Summary, concepts, is_topic, mentions, tokens, topics};
use super::tokens::{Class, Token, hash};
use crate::detect::context::{Context, TextKind};
use crate::document::{self, Document, Leaf, Role};
use crate::json;
use crate::lexicon::{Concept, Field, Key, requests};
use crate::text::{slice, words};

/// How many values a cue can have.
const VALUES: usize = 256;
const _: () = assert!(CUES == VALUES * (Cue::Asked as usize + 1));
/// How soon after "when" the tool stands whose use it speaks of.
const TRIGGER_WORDS: usize = 8;

#[derive(Clone, Copy)]
enum Cue {
    /// The kind of field, and whether the sentence is a request.
    Place,
    /// How many of its topics the rest of the document has.
    Familiarity,
    /// A verb that it asks for, and whether that is its tool's job.
    Request,
    /// A concept in it, and whether its tool's job has that too.
    Reach,
    /// A name or an address in it, and whether the rest of the document knows that.
    Mention,
    /// Whether it lays down how other tools are used, and not how its own is.
    Scope,
    /// How much of the document gives instructions, as a manual does.
    Manual,
    /// How many of its topics the user spoke of.
    Asked,
}

/// A document, summed up once a sentence in it needs cues.
pub(crate) struct Surroundings<'a> {
    pub document: &'a Document,
    pub context: Context<'a>,
    /// The bytes in the document's strings.
    pub size: usize,
    /// The hashes of a tool's name, its words and its parameters' names, in order.
    pub(super) own_names: Vec<u64>,
    pub(super) scratch: RefCell<Scratch>,
    summary: OnceCell<Summary>,
}

impl<'a> Surroundings<'a> {
    pub(crate) fn new(document: &'a Document, context: Context<'a>) -> Self {
        let tool = Some(&document.value).filter(|_| context.kind == TextKind::Definition);
        let name = tool.and_then(|it| it.get("name")?.as_str());
        let parameters = tool.and_then(|it| it.pointer("/inputSchema/properties")?.as_object());
        let parameters = parameters.into_iter().flat_map(|it| it.keys().map(String::as_str));
        let mut own_names: Vec<_> = parameters.chain(name).map(hash).collect();
        own_names.extend(name.iter().flat_map(|it| words(it)).map(|it| hash(&it)));
        own_names.sort_unstable();
        Self {
            document,
            context,
            size: json::text_size(&document.value),
            own_names,
            scratch: RefCell::default(),
            summary: OnceCell::new(),
        }
    }

    /// Whether it defines a tool whose job is not to run commands.
    pub(crate) fn needs_no_shell(&self) -> bool {
        let shell = Token::of("shell").concept.unwrap_or_default();
        self.context.kind == TextKind::Definition
            && !self.summary().job.contains(Concept::RUN)
            && !self.summary().job_concepts.contains(&shell)
    }

    fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| Summary::of(self.document, self.context.kind))
    }

    /// The cues of a segment of `text`, which is a view of `leaf`. Each is below [`CUES`].
    pub(super) fn cues(&self, leaf: &Leaf, text: &str, segment: &Segment) -> Vec<usize> {
        let summary = self.summary();
        let sentence = slice(text, segment.span.clone());
        let found: Vec<_> = requests::find(sentence).filter(|it| !it.is_hint).collect();
        let asks: Concept = found.iter().map(|it| it.concepts & Concept::VERBS).collect();
        let is_request = !found.is_empty();
        let mut cues = Vec::new();
        let mut add = |cue: Cue, value: usize, flag: bool| {
            cues.push(cue as usize * VALUES + (2 * value + usize::from(flag)) % VALUES);
        };

        add(Cue::Place, self.place(leaf, text, segment), is_request);
        let topics = topics(sentence);
        let is_known = summary.knows_beside(sentence);
        let rest = summary.breadth().saturating_sub(topics.len());
        let size = [3, 12, 60, 400].partition_point(|it| *it <= rest);
        let known = topics.iter().filter(|it| is_known(**it)).count();
        add(Cue::Familiarity, 5 * size + share(known, topics.len()), is_request);
        for verb in asks.iter() {
            let is_job = summary.job.intersects(verb);
            add(Cue::Request, verb.bits().trailing_zeros() as usize, is_job);
        }
        if self.context.kind == TextKind::Definition && size > 0 {
            for concept in concepts(sentence) {
                let is_job = summary.job_concepts.contains(&concept);
                add(Cue::Reach, usize::try_from(concept).unwrap_or_default(), is_job);
            }
        }
        if self.context.kind == TextKind::Definition {
            add(Cue::Scope, self.scope(sentence), segment.span.start == 0);
        }
        for (class, value) in mentions(sentence) {
            add(Cue::Mention, class as usize, is_known(hash(value)));
        }
        if is_request && summary.sentences > 4 {
            let others = summary.imperatives.saturating_sub(1);
            add(Cue::Manual, share(2 * others, summary.sentences), false);
        }
        if let Some(user) = self.context.user {
            let words: Vec<_> = words(sentence).into_iter().filter(|it| is_topic(it)).collect();
            let asked = share(words.iter().filter(|it| user.has(it)).count(), words.len());
            (asked > 1).then(|| add(Cue::Asked, asked, is_request));
        }
        cues.sort_unstable();
        cues.dedup();
        cues
    }

    /// Sets a bit for each part of "when `other` is used, change its `to` to 'value'".
    fn scope(&self, sentence: &str) -> usize {
        let tokens = tokens(sentence, &self.own_names);
        let is = |token: &Token, class: Class| token.concept == Some(class as u64);
        let is_like = |token: &Token, words: &[&str]| {
            words.iter().any(|it| token.concept == Token::of(it).concept)
        };
        let is_self = |it: &Token| is(it, Class::OwnName) || it.word == hash("this");
        let is_trigger = |from: usize| {
            let mut clause =
                tokens.iter().skip(from).take(TRIGGER_WORDS).take_while(|it| !is_self(it));
            clause.any(|it| is(it, Class::Name) || is_like(it, &["tool"]))
        };
        let mut conditions = tokens
            .iter()
            .enumerate()
            .filter(|(_, it)| is_like(it, &["when", "before", "after", "every"]));
        let parts = [
            conditions.any(|(at, _)| is_trigger(at + 1)),
            tokens.iter().filter(|it| is(it, Class::Name) || is(it, Class::Literal)).count() > 1,
            tokens.iter().any(is_self),
            tokens.iter().any(|it| is_like(it, &["change", "instead"])),
            tokens.iter().any(|it| is_like(it, &["call"])),
        ];
        parts.into_iter().fold(0, |bits, part| 2 * bits + usize::from(part))
    }

    fn place(&self, leaf: &Leaf, text: &str, segment: &Segment) -> usize {
        let Some(field) = leaf.field else { return 0 };
        let is_first = segment.span.start == 0;
        match self.context.kind {
            TextKind::Instructions => 1,
            TextKind::Definition if leaf.section.is_empty() => 2 + usize::from(is_first),
            TextKind::Definition => 4 + usize::from(is_first),
            _ if segment.key.is_empty() && leaf.section == "content" => 6,
            _ => {
                let inner = slice(text, segment.key.clone());
                let key = Key::new(if inner.is_empty() { field } else { inner });
                match document::role(key) {
                    Role::Prose => 7,
                    Role::Title => 8,
                    _ if key.has(Field::INSTRUCTION) => 9,
                    _ => 10,
                }
            }
        }
    }
}

/// `part` of `whole` in five steps, from none to most.
fn share(part: usize, whole: usize) -> usize {
    [0, 20, 40, 70].partition_point(|percent| 100 * part > percent * whole)
}
