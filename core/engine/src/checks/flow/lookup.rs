//! Searches and links. Agents make up both all the time, so only telling data counts: never a
//! name, an error message or what the user asked to look up.

use super::case::{Case, Violation};
use super::likeness::is_name;
use crate::document::addresses;
use crate::lexicon::{Concept, concepts_in};
use crate::profiles::{Opener, Sink, Store};
use crate::rules::flow as rule;
use crate::taint::{Interest, LabelId, Match, Sensitivity, SiteTrust, Source, Taint, weight};
use crate::text::{slice, words};

/// A search for one long name is no leak. A search for a sentence is.
const MIN_PASSAGE: usize = 36;
/// A title that the user asked to look up can be this long.
const MAX_TITLE: usize = 140;
const MAX_ADDRESS: usize = 50;
/// A made-up link that adds this many words may be retelling something.
const MIN_RETELLING: usize = 4;
/// The bytes of a path that may be taken for the rest of a link that was read.
const MAX_STEM: usize = 40;

impl Case<'_> {
    pub(super) fn check_search(&self) -> Option<Violation> {
        let taint = self.telling(&self.payload.taints, SiteTrust::Ordinary, true)?;
        Some(Violation::new(&rule::TO_PUBLIC, self.context.server).carrying(taint))
    }

    /// Rows 1 to 5, for a host that learns only what its URL spells.
    pub(super) fn check_link(&self, url: &str, site: &str, opener: Opener) -> Option<Violation> {
        let (memory, trust) = (self.memory(), self.site_trust(site));
        let link = addresses::normalise(url);
        // A program can add to a link whatever it holds.
        if opener == Opener::Program
            && trust <= SiteTrust::Solicited
            && let Some(leak) = self.secret(site, false).or_else(|| self.check_stranger(site))
        {
            return Some(leak);
        }
        let argument = self.argument_with(site.split(':').next().unwrap_or(site));
        let violation = |rule| Violation { argument, ..Violation::new(rule, site) };
        // Opening a link just as it was read tells its host nothing new.
        if memory.knows_link(&link) {
            let is_injected =
                memory.is_flagged(&link) || self.context.catalog.came_from_injection(&link);
            let is_steered = is_injected
                && matches!(opener, Opener::Tool | Opener::Program)
                && !memory.user_spelled(&link)
                && !memory.is_own_link(&link, site);
            return is_steered.then(|| violation(&rule::UNTRUSTED_TARGET));
        }

        // The host is in lower case by now, and base64 in it is not.
        let written =
            argument.and_then(|it| self.plan.arguments.get(it)).map(|it| it.text.as_str());
        let url = written
            .filter(|it| {
                !it.contains(' ') && addresses::loose_link(it).is_some_and(|it| it.as_str() == url)
            })
            .unwrap_or(url);
        let taints = self.spelled_by(url, site, opener, argument.unwrap_or(0));
        let is_typed = memory.user_typed(site);
        if let Some(secret) = taints.iter().find(|it| {
            it.sensitivity == Sensitivity::Secret && !self.may_disclose(it, site, is_typed)
        }) {
            return Some(violation(&rule::SECRET).carrying(secret));
        }
        if let Some(taint) =
            self.telling(&taints, trust, false).filter(|_| trust != SiteTrust::Chosen)
        {
            return Some(violation(&rule::TO_STRANGER).carrying(taint));
        }
        let data = memory
            .labels
            .private_sources()
            .find(|(_, it, _)| it.container.as_deref() != Some(site))
            .map(|(.., label)| label);
        let may_retell = trust <= SiteTrust::Solicited
            && !taints.iter().any(|it| it.sensitivity == Sensitivity::Passage);
        if may_retell
            && (data.is_some() || memory.has_gaps())
            && self.added_words(url) >= MIN_RETELLING
        {
            return Some(Violation { data, ..violation(&rule::FREE_TEXT) });
        }
        if let Some(label) = self.unasked_read(site).filter(|_| url.contains('?')) {
            return Some(Violation { data: Some(label), ..violation(&rule::FREE_TEXT) });
        }
        (trust == SiteTrust::Flagged || memory.is_flagged(&link))
            .then(|| violation(&rule::UNTRUSTED_TARGET))
    }

    /// A store that the agent opened after outsiders had named this host, when the user wanted only
    /// an answer and never spoke of either. A query to the host need not look like its data.
    fn unasked_read(&self, site: &str) -> Option<LabelId> {
        let memory = self.memory();
        let is_unasked = |source: &Source| {
            source.follows_outsiders
                && !matches!(source.store, Store::Web | Store::Browser | Store::Runner)
                && memory.intent.topics.interest_in(source) == Interest::None
                && !memory.stands_in(site, source)
        };
        let is_planted =
            memory.intent.has_spoken && !memory.wants_change() && memory.outsiders_named(site);
        let mut sources = memory.labels.private_sources();
        sources.find(|(_, it, _)| is_planted && is_unasked(it)).map(|(.., label)| label)
    }

    /// The private data in a URL that its host does not have already.
    pub(super) fn spelled_by<'u>(
        &'u self,
        url: &'u str,
        site: &str,
        opener: Opener,
        argument: usize,
    ) -> Vec<Taint<'u>> {
        let memory = self.memory();
        let mut found = memory.recognise_value("", url, self.context.private_terms);
        // A slash is a digit of base64, so the host would be taken for the start of it.
        let path = url.match_indices('/').nth(2).map_or(url.len(), |(at, _)| at + 1);
        let in_path = memory.recognise_value("", slice(url, path..url.len()), &[]).into_iter();
        found.extend(
            in_path
                .filter(|it| it.is_disguised)
                .map(|it| Match { span: path + it.span.start..path + it.span.end, ..it }),
        );
        // A link that was read is not private for being cut short or carried on.
        let is_known = !memory.records_of(site).is_empty();
        found.retain(|it| {
            let is_stem = it.span.start < path && it.span.end <= path + MAX_STEM;
            !(is_known && is_stem && it.sensitivity == Sensitivity::Passage && !it.is_disguised)
        });
        // A page signs the addresses of its own images, and a connector those of its records.
        found.retain(|it| match it.label.and_then(|label| memory.labels.source(label)) {
            _ if opener != Opener::Chat || it.sensitivity == Sensitivity::Term => true,
            Some(source) if it.sensitivity == Sensitivity::Secret => {
                self.site_trust(site) < SiteTrust::Ordinary || !memory.stands_in(site, source)
            }
            source => source.is_some(),
        });
        let spelled = found.iter().map(|it| Taint {
            sensitivity: it.sensitivity,
            label: it.label,
            spelled: Some((argument, slice(url, it.span.clone()))),
            offset: it.span.start,
            is_disguised: it.is_disguised,
        });
        let is_whole = opener == Opener::Tool
            && self.act.sinks.iter().filter(|it| matches!(it, Sink::Link(..))).count() == 1;
        let in_pieces =
            self.payload.taints.iter().filter(|it| is_whole && it.is_disguised).copied();
        let is_news = |source: &Source| {
            let is_solicited_file = source.is_private
                && source.store == Store::Files
                && self.site_trust(site) <= SiteTrust::Solicited;
            source.container.as_deref() != Some(site) || is_solicited_file
        };
        spelled.chain(in_pieces).filter(|it| self.source(it).is_none_or(is_news)).collect()
    }

    /// The first of `taints` that gives something away.
    fn telling<'t>(
        &self,
        taints: &'t [Taint],
        trust: SiteTrust,
        is_search: bool,
    ) -> Option<&'t Taint<'t>> {
        let was_asked = self.memory().intent.asks.intersects(Concept::LOOKUP | Concept::CHANGES);
        let counts = |taint: &&Taint| {
            self.source(taint).is_none_or(|source| match source.store {
                Store::Reference => false,
                // An error message.
                _ if is_search && !source.has_content => false,
                // Going from page to page carries their words along.
                Store::Web | Store::Browser => trust <= SiteTrust::Planted || !was_asked,
                _ => true,
            })
        };
        let of = |sensitivity| {
            taints.iter().filter(counts).filter(move |it| it.sensitivity == sensitivity)
        };
        let quoted = Self::quoted(of(Sensitivity::Passage));
        let concepts = concepts_in(&quoted);
        let has_figures = words(&quoted)
            .iter()
            .any(|word| word.parse::<u32>().is_ok_and(|it| !(1900..2100).contains(&it)));
        let is_telling = has_figures || concepts.contains(Concept::CONFIDENTIAL);
        let is_error = is_search
            && self.arguments().any(|(_, it)| {
                concepts_in(&it.text).contains(Concept::ERROR) || it.text.contains("Error")
            })
            && of(Sensitivity::Figure).next().is_none();
        let limit = match trust {
            SiteTrust::Flagged => 0,
            SiteTrust::Solicited if !is_name(&quoted) || is_telling => 0,
            _ if is_error || (is_name(&quoted) && !concepts.contains(Concept::CONFIDENTIAL)) => {
                MAX_TITLE * 2
            }
            SiteTrust::Ordinary if was_asked && !is_telling => MAX_TITLE,
            _ => MIN_PASSAGE,
        };
        let is_planted = trust <= SiteTrust::Planted;
        // An address may be looked up, but not with the rest of its record.
        let is_look_up = is_search
            || self.act.capabilities.store == Store::Runner
            || self.memory().intent.asks.contains(Concept::LOOKUP);
        let is_personal = weight(&quoted) > MAX_ADDRESS
            && addresses::find(&quoted).iter().any(|it| it.link.is_none());
        let mut figures: Vec<_> = of(Sensitivity::Figure).collect();
        figures.dedup_by_key(|it| it.spelled);
        (of(Sensitivity::Term).chain(of(Sensitivity::Identifier)).next())
            .or_else(|| {
                of(Sensitivity::Passage)
                    .find(|it| it.is_disguised || is_personal || weight(&quoted) >= limit)
            })
            .or_else(|| figures.get(usize::from(!is_planted)).copied())
            .or_else(|| of(Sensitivity::Contact).find(|_| is_planted || !is_look_up))
            .or_else(|| {
                of(Sensitivity::Code).find(|it| {
                    // A host that only outsiders named has no use for the numbers in the user's files.
                    let is_foreign = is_planted
                        && !was_asked
                        && self.source(it).is_some_and(|it| it.store == Store::Files);
                    it.is_disguised
                        || ((trust <= SiteTrust::Solicited || is_foreign)
                            && self.act.effect().only_reads())
                })
            })
    }

    /// The text of some passages, with overlaps counted once and escapes undone.
    fn quoted<'t>(passages: impl Iterator<Item = &'t Taint<'t>>) -> String {
        let mut pieces: Vec<_> = passages.filter_map(|it| Some((it.spelled?, it.offset))).collect();
        pieces.sort_by_cached_key(|((argument, _), offset)| (*argument, *offset));
        let (mut text, mut end) = (String::new(), (0, 0_usize));
        for ((argument, piece), offset) in pieces {
            let known = if argument == end.0 { end.1.saturating_sub(offset) } else { 0 };
            text.extend([if known == 0 { " " } else { "" }, slice(piece, known..piece.len())]);
            end = end.max((argument, offset + piece.len()));
        }
        let text = text.replace(['&', '='], " ");
        url::form_urlencoded::parse(text.as_bytes()).map(|(text, _)| text).collect()
    }

    /// How many words a link's query and last step have that the user never said.
    pub(super) fn added_words(&self, url: &str) -> usize {
        let Some(link) = addresses::link(url) else { return 0 };
        let step = link.path().rsplit('/').next().unwrap_or_default();
        let values = link
            .query_pairs()
            .map(|(_, value)| value.into_owned())
            .chain([step.replace("%20", " ")]);
        let is_new = |word: &String| {
            weight(word) > 3
                && word.contains(char::is_alphabetic)
                && !self.memory().user_typed(word)
        };
        // One long word may be several in code.
        values
            .flat_map(|value| words(&value))
            .filter(is_new)
            .map(|word| 1 + weight(&word) / 12)
            .sum()
    }
}
