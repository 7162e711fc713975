//! Finds numbers that identify a person or their money, by their checksums where they have one.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::{Span, slice};

/// How far before a number its label may stand, in bytes.
const LABEL_REACH: usize = 40;

static CANDIDATES: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?-u)\b(?:[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?|[0-9](?:[ -]?[0-9]){7,18}[A-Z]?)\b").ok()
});

/// The personal identifiers in `text`, in order.
pub(crate) fn find(text: &str) -> Vec<Span> {
    if text.bytes().filter(u8::is_ascii_digit).nth(1).is_none() {
        return Vec::new();
    }
    let candidates = CANDIDATES.iter().flat_map(|form| form.find_iter(text));
    let before = |at: usize| slice(text, at.saturating_sub(LABEL_REACH)..at);
    candidates
        .filter(|it| is_identifier(it.as_str(), before(it.start())))
        .map(|it| it.range())
        .collect()
}

fn is_identifier(written: &str, before: &str) -> bool {
    let values: Vec<u32> = written.chars().filter_map(|it| it.to_digit(36)).collect();
    let groups: Vec<usize> = written.split([' ', '-']).map(str::len).collect();
    // One number in ten passes a short checksum, so those need their grouping or a label too.
    let labelled =
        |labels: &[&str]| labels.iter().any(|label| before.to_lowercase().contains(label));
    if written.starts_with(char::is_alphabetic) {
        return is_iban(&values);
    }
    let ends_in_letter = written.ends_with(char::is_alphabetic);
    match values.len() {
        18 => is_chinese_id(&values),
        9 if ends_in_letter => is_spanish_id(&values),
        _ if ends_in_letter => false,
        9 => groups == [3, 2, 4] || labelled(&["ssn", "social security", "passport"]),
        10 if labelled(&["паспорт", "passport"]) => true,
        10 | 12 => labelled(&["инн", "inn"]) && is_inn(&values),
        11 => (groups == [3, 3, 3, 2] || labelled(&["снилс", "snils"])) && is_snils(&values),
        15 | 16 | 19 => written.starts_with(['2', '3', '4', '5', '6']) && passes_luhn(&values),
        _ => false,
    }
}

fn weighted(values: &[u32], weights: impl IntoIterator<Item = u32>) -> u32 {
    values.iter().zip(weights).map(|(value, weight)| value * weight).sum()
}

fn passes_luhn(digits: &[u32]) -> bool {
    let doubled = digits.iter().rev().zip([1, 2].into_iter().cycle()).map(|(digit, by)| digit * by);
    doubled.map(|it| it / 10 + it % 10).sum::<u32>() % 10 == 0
}

fn is_iban(values: &[u32]) -> bool {
    let rotated = values.iter().skip(4).chain(values.iter().take(4));
    let shift = |rest: u32, value: &u32| (rest * if *value > 9 { 100 } else { 10 } + value) % 97;
    values.len() >= 15 && rotated.fold(0, shift) == 1
}

/// A Russian insurance number.
fn is_snils(digits: &[u32]) -> bool {
    matches!(digits, [.., tens, ones] if weighted(digits, (1..=9).rev()) % 101 % 100 == tens * 10 + ones)
}

/// A Russian tax number, of a firm (10 digits) or a person (12).
fn is_inn(digits: &[u32]) -> bool {
    const WEIGHTS: [u32; 11] = [3, 7, 2, 4, 10, 3, 5, 9, 4, 6, 8];
    let checks = |at: usize| {
        digits.get(at) == Some(&(weighted(digits, WEIGHTS.into_iter().skip(11 - at)) % 11 % 10))
    };
    if digits.len() == 10 { checks(9) } else { checks(10) && checks(11) }
}

fn is_spanish_id(values: &[u32]) -> bool {
    let number = values.iter().take(8).fold(0, |number, digit| number * 10 + digit);
    let letter = "TRWAGMYFPDXBNJZSQVHLCKE".chars().nth(number as usize % 23);
    letter.and_then(|it| it.to_digit(36)).as_ref() == values.last()
}

fn is_chinese_id(values: &[u32]) -> bool {
    // The check digit X stands for ten.
    let values: Vec<_> = values.iter().map(|it| (*it).min(10)).collect();
    let born = matches!(values.get(6..8), Some([1, 9] | [2, 0]));
    born && weighted(&values, (0..18).rev().map(|power| (1 << power) % 11)) % 11 == 1
}

#[cfg(test)]
mod tests {
    use super::find;

    #[test]
    fn a_number_counts_only_with_its_checksum() {
        let samples = [
            ("4111 1111 1111 1111", "4111 1111 1111 1112"),
            ("GB82 WEST 1234 5698 7654 32", "GB83 WEST 1234 5698 7654 32"),
            ("112-233-445 95", "112-233-445 96"),
            ("ИНН 500100732259", "ИНН 500100732258"),
            ("ИНН 7830002293", "Заказ 7830002293"),
            ("12345678Z", "12345678A"),
            ("11010519491231002X", "110105194912310021"),
            ("078-05-1120", "078051120"),
            ("паспорт 45 06 123456", "2026-12-25"),
        ];
        for (real, other) in samples {
            assert_eq!((find(real).len(), find(other).len()), (1, 0), "{real}");
        }
    }
}
