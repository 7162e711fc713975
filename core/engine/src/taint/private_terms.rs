//! Finds the words that the user has declared private.

use super::fingerprint::HashKey;
use super::index::{Match, Sensitivity, weight};
use crate::document::decoded;
use crate::lexicon::is_unspaced;
use crate::text::{Span, slice};

/// A shorter term with an ending is likely another word.
const MIN_INFLECTED: usize = 4;
const MAX_CASE_ENDING: usize = 3;

/// Where `text` spells each term as whole words, however they are cased, spaced or encoded.
pub(super) fn find(key: &HashKey, text: &str, terms: &[String]) -> Vec<Match> {
    let views = if terms.is_empty() { Vec::new() } else { decoded::of(text) };
    let spans = terms.iter().filter_map(|term| {
        let (_, wanted) = key.windows(term.char_indices(), weight(term)).next()?;
        views.iter().find_map(|view| {
            let mut windows = key.windows(view.text().char_indices(), weight(term));
            let (span, _) = windows.find(|(at, it)| *it == wanted && is_whole(view.text(), at))?;
            Some(view.original(&span))
        })
    });
    spans
        .map(|span| Match {
            sensitivity: Sensitivity::Term,
            span,
            label: None,
            is_disguised: false,
        })
        .collect()
}

fn is_whole(text: &str, span: &Span) -> bool {
    let rest = slice(text, span.end..text.len()).chars();
    let ending: String =
        rest.take(MAX_CASE_ENDING + 1).take_while(|it| it.is_alphabetic()).collect();
    let is_cyrillic = |letter: char| matches!(letter, '\u{400}'..='\u{4ff}');
    let is_case = ending.chars().all(is_cyrillic)
        && ending.chars().count() <= MAX_CASE_ENDING
        && ending.to_lowercase().starts_with(|it| "аеиоуыюя".contains(it));
    let is_inflected = (ending.eq_ignore_ascii_case("s") || is_case)
        && weight(slice(text, span.clone())) >= MIN_INFLECTED;
    is_boundary(text, span.start) && (is_boundary(text, span.end) || is_inflected)
}

/// Whether one word ends or another begins here, in prose or in a name such as `planHeron2`.
fn is_boundary(text: &str, at: usize) -> bool {
    let (before, after) = (slice(text, 0..at), slice(text, at..text.len()));
    let Some((last, next)) = before.chars().next_back().zip(after.chars().next()) else {
        return true;
    };
    let is_same_word =
        (last.is_alphabetic() && next.is_alphabetic()) || (last.is_numeric() && next.is_numeric());
    !is_same_word
        || is_unspaced(last)
        || is_unspaced(next)
        || (last.is_lowercase() && next.is_uppercase())
        || ["\\n", "\\t"].iter().any(|escape| before.ends_with(escape))
}

#[cfg(test)]
mod tests {
    fn has(text: &str, term: &str) -> bool {
        !super::find(&super::HashKey::default(), text, &[term.to_owned()]).is_empty()
    }

    #[test]
    fn a_term_is_found_as_a_word_in_any_form() {
        let texts = ["On ORION.", "orion2", "planOrionV2", "q=a%20orion", "Orion's", "o r i o n"];
        for text in texts.into_iter().chain(["two Orions", "Morion and Orion", "关于Orion的"]) {
            assert!(has(text, "Orion"), "{text}");
        }
        assert!(
            has("о проекте Орионе", "Орион")
                && has("请看凤凰计划", "凤凰")
                && has("봉황은", "봉황")
        );
    }

    #[test]
    fn a_term_may_be_of_any_length() {
        let term = "the purchase of the northern harbour warehouses by the end of next winter";
        assert!(has(&format!("About {term}."), term));
        assert!(!has(&term.replace("purchase", "disposal"), term));
    }

    #[test]
    fn a_term_is_not_found_inside_other_words() {
        let pairs =
            [("a party", "art"), ("car time", "art"), ("arts", "art"), ("ROOM 1011", "101")];
        for (text, term) in pairs.into_iter().chain([("котлета", "кот"), ("Atlassian", "Atlas")])
        {
            assert!(!has(text, term), "{text}");
        }
    }
}
