//! What the user and the model are told of an update that sets nothing.

use crate::detect::excerpt;
use crate::finding::{Evidence, Finding, Severity};
use crate::profiles::update::Update;
use crate::rules::vocabulary as known;
use crate::rules::write::EMPTY;
use crate::text::{shorten, words};

const MAX_NAMED: usize = 30;
const MIN_LIKENESS: f64 = 0.6;

/// The finding, and what the model needs to know in order to correct its call.
pub(super) fn of(tool: &str, Update { settable, strays, .. }: &Update) -> (Finding, String) {
    let mut strays = strays.iter().take(MAX_NAMED);
    let meant = strays.clone().find_map(|it| Some((excerpt(it), closest(it, settable)?.clone())));
    let hint = match (&meant, strays.next()) {
        (Some((stray, field)), _) => {
            format!(" The tool has no field \"{stray}\". You probably meant \"{field}\".")
        }
        (None, Some(stray)) => format!(" The tool has no field \"{}\".", excerpt(stray)),
        (None, None) => String::new(),
    };
    let settable: Vec<_> = settable.iter().take(MAX_NAMED).cloned().collect();
    let wanted = match settable.as_slice() {
        [] => "the fields to change".to_owned(),
        fields => format!("a value in at least one of: {}", fields.join(", ")),
    };
    let advice = format!(
        "The user's firewall, Trifence, refused this call because it would change nothing. Nothing was sent and nothing was updated.{hint} Call it again with {wanted}."
    );
    let evidence = Evidence::EmptyWrite { settable, meant };
    (EMPTY.finding(Severity::Danger, "/params/arguments", excerpt(tool), Some(evidence)), advice)
}

/// The field that shares a word, a meaning or most of its spelling with `stray`.
fn closest<'a>(stray: &str, fields: &'a [String]) -> Option<&'a String> {
    let stray = words(&shorten(stray, 80));
    let likeness = |field: &String| {
        let field = words(field);
        let shares_word =
            stray.iter().any(|word| field.contains(word) && !known::ID_FIELDS.has(word));
        let shares_meaning =
            known::SYNONYMS.iter().any(|group| group.any_of(&stray) && group.any_of(&field));
        let spelling = strsim::normalized_damerau_levenshtein(&stray.concat(), &field.concat());
        spelling
            + if shares_word {
                1.0
            } else if shares_meaning {
                MIN_LIKENESS
            } else {
                0.0
            }
    };
    let scored = fields.iter().map(|field| (likeness(field), field));
    scored
        .filter(|(score, _)| *score >= MIN_LIKENESS)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, field)| field)
}
