//! Credentials that their own text gives away, as listed in `formats.txt`.

use std::sync::LazyLock;

use super::values::{is_varied, looks_random};
use crate::keywords::Keywords;
use crate::text::{Span, slice};

/// A prefix this short turns up by chance inside encoded data.
const SHORT_PREFIX: usize = 4;
const MAX_BLOCK: usize = 16 * 1024;

static FORMATS: LazyLock<Vec<Format>> = LazyLock::new(|| rows().filter_map(Format::new).collect());
static PREFIXES: LazyLock<Keywords> =
    LazyLock::new(|| Keywords::new(FORMATS.iter().map(|format| format.prefix).zip(0..).collect()));

fn rows() -> impl Iterator<Item = &'static str> {
    include_str!("formats.txt").lines().filter(|row| !row.is_empty() && !row.starts_with('#'))
}

type Alphabet = fn(u8) -> bool;

fn alphabet(name: &str) -> Option<Alphabet> {
    Some(match name {
        "digit" => |it| it.is_ascii_digit(),
        "hex" => |it| it.is_ascii_hexdigit(),
        "uuid" => |it| it.is_ascii_hexdigit() || it == b'-',
        "lower" => |it| it.is_ascii_lowercase() || it.is_ascii_digit(),
        "upper" => |it| it.is_ascii_uppercase() || it.is_ascii_digit(),
        "alnum" => |it| it.is_ascii_alphanumeric(),
        "b64" => is_base64,
        "url" => is_url_safe,
        "dotted" => |it| is_url_safe(it) || it == b'.',
        "tilde" => |it| is_url_safe(it) || it == b'.' || it == b'~',
        "padded" => |it| is_url_safe(it) || it == b'=',
        "path" => |it| is_url_safe(it) || it == b'/',
        "escaped" => |it| is_base64(it) || it == b'%',
        "lines" => is_wrapped_base64,
        _ => return None,
    })
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

fn is_wrapped_base64(byte: u8) -> bool {
    is_base64(byte) || byte.is_ascii_whitespace() || byte == b'\\'
}

fn is_url_safe(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}

struct Run {
    alphabet: Alphabet,
    min: usize,
    max: usize,
}

impl Run {
    fn new(run: &str) -> Option<Self> {
        let (name, length) = run.split_once(':')?;
        let (min, max) = length.split_once(['-', '+']).unwrap_or((length, length));
        let max = if max.is_empty() { usize::MAX } else { max.parse().ok()? };
        Some(Self { alphabet: alphabet(name)?, min: min.parse().ok()?, max })
    }

    fn measure(&self, bytes: impl Iterator<Item = u8>) -> usize {
        bytes.take(self.max).take_while(|byte| (self.alphabet)(*byte)).count()
    }
}

enum Part {
    Literal(&'static str),
    Run(Run),
    Block,
}

struct Format {
    lead: Option<Run>,
    prefix: &'static str,
    /// The prefix is an address or a heading, which stays readable.
    is_prefix_public: bool,
    rest: Vec<Part>,
    domains: &'static str,
}

impl Format {
    fn new(row: &'static str) -> Option<Self> {
        let (columns, domains) = row.rsplit_once(" |")?;
        let format = columns.split_once("| ")?.1.trim_end();
        let (lead, format) = match format.strip_prefix('{').and_then(|it| it.split_once('}')) {
            Some((lead, format)) => (Some(Run::new(lead)?), format),
            None => (None, format),
        };
        let (prefix, rest) = format.split_at_checked(format.find(['^', '{'])?)?;
        let pieces = rest.trim_start_matches('^').split(['{', '}']).enumerate();
        let parts = pieces.filter(|(_, it)| !it.is_empty()).map(|(index, piece)| match piece {
            _ if index % 2 == 0 => Some(Part::Literal(piece)),
            "block" => Some(Part::Block),
            _ => Run::new(piece).map(Part::Run),
        });
        let is_prefix_public = rest.starts_with('^');
        Some(Self { lead, prefix, is_prefix_public, rest: parts.collect::<Option<_>>()?, domains })
    }

    /// Where the credential starts whose prefix is at `prefix`.
    fn start(&self, text: &str, prefix: &Span) -> Option<usize> {
        let before = slice(text, 0..prefix.start);
        if self.is_prefix_public {
            return Some(prefix.end);
        }
        if let Some(lead) = &self.lead {
            let length = lead.measure(before.bytes().rev());
            let before = slice(before, 0..before.len() - length);
            // Telegram's addresses put the token right after "bot".
            let is_apart = ends_word(before) || before.ends_with("/bot");
            return (length >= lead.min && is_apart).then_some(before.len());
        }
        let is_inside_data = prefix.len() <= SHORT_PREFIX && before.ends_with(['-', '_', '+']);
        let is_apart = ends_word(before) || self.prefix.starts_with('-');
        (is_apart && !is_inside_data).then_some(prefix.start)
    }

    /// How much of `text` the part after the prefix takes, or how much was read in vain.
    fn read_rest(&self, text: &str) -> Result<usize, usize> {
        let mut at = 0;
        for part in &self.rest {
            let rest = slice(text, at..text.len());
            let (length, min) = match part {
                Part::Literal(it) => (if rest.starts_with(it) { it.len() } else { 0 }, it.len()),
                Part::Run(run) => (run.measure(rest.bytes()), run.min),
                Part::Block => (block_length(rest), 16),
            };
            at += length;
            if length < min {
                return Err(at);
            }
        }
        if text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric) {
            return Err(at);
        }
        // A full stop after a token belongs to the sentence.
        Ok(slice(text, 0..at).trim_end_matches('.').len())
    }
}

/// Whether a new word can start after `before`. Escapes such as `\n` and `%3D` end a word too.
pub(super) fn ends_word(before: &str) -> bool {
    match before.as_bytes() {
        [] | [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', b'0'..=b'3', _] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}

/// The length of a key file's body: up to its last line or, if it was cut, as far as base64 goes.
fn block_length(text: &str) -> usize {
    let dashes = text.as_bytes().windows(2).take(MAX_BLOCK).position(|pair| pair == b"--");
    let whole = dashes.filter(|at| slice(text, *at..text.len()).starts_with("-----END"));
    let length =
        whole.unwrap_or_else(|| text.bytes().take_while(|it| is_wrapped_base64(*it)).count());
    slice(text, 0..length).trim_end().len()
}

/// Each credential with the index of its format. They may overlap.
pub(super) fn find(text: &str) -> Vec<(Span, usize)> {
    let mut found = Vec::new();
    // No format reads the same bytes twice, so the time is linear whatever the text.
    let mut read_to = Vec::new();
    for (hit, index) in PREFIXES.find(text) {
        let Some(format) = FORMATS.get(index) else { continue };
        let Some(start) = format.start(text, &hit) else { continue };
        read_to.resize(FORMATS.len(), 0);
        let Some(read) = read_to.get_mut(index).filter(|it| **it <= hit.start) else { continue };
        let rest = format.read_rest(slice(text, hit.end..text.len()));
        let (Ok(length) | Err(length)) = rest;
        *read = hit.end + length;
        let body = if format.lead.is_some() { start } else { hit.end }..*read;
        let body = slice(text, body);
        // After a webhook's address, only a placeholder can be mistaken for the secret.
        let is_hook =
            || format.is_prefix_public && body.starts_with(char::is_numeric) && is_varied(body);
        if rest.is_ok() && (looks_random(body) || is_hook()) {
            found.push((start..*read, index));
        }
    }
    found
}

/// The domains of the format that the whole of `secret` has, with spaces between them.
pub(super) fn domains(secret: &str) -> &'static str {
    let whole = find(secret).into_iter().filter(|(span, _)| span.len() == secret.len());
    let format = whole.map(|(_, index)| index).min().and_then(|index| FORMATS.get(index));
    // A webhook's secret comes without its address, so only its shape can tell.
    let fits = |it: &&Format| {
        it.is_prefix_public && !it.domains.is_empty() && it.read_rest(secret) == Ok(secret.len())
    };
    format.or_else(|| FORMATS.iter().find(fits)).map_or("", |format| format.domains)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A made-up credential: what stays readable, and the secret.
    fn example(format: &Format, seed: &mut u64) -> (&'static str, String) {
        let mut fill = |run: &Run| -> String {
            let letters: Vec<u8> = (0..128).filter(|it| (run.alphabet)(*it)).collect();
            let mut pick = || {
                *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                char::from(letters[usize::try_from(*seed >> 33).unwrap() % letters.len()])
            };
            let mut text: String = (1..run.min).map(|_| pick()).collect();
            text.extend(std::iter::repeat_with(pick).find(char::is_ascii_alphanumeric));
            text
        };
        let (public, prefix) =
            if format.is_prefix_public { (format.prefix, "") } else { ("", format.prefix) };
        let mut secret = format.lead.as_ref().map(&mut fill).unwrap_or_default() + prefix;
        for part in &format.rest {
            secret += &match part {
                Part::Literal(text) => (*text).to_owned(),
                Part::Run(run) => fill(run),
                Part::Block => "\n".to_owned() + &fill(&Run::new("b64:64").unwrap()),
            };
        }
        (public, secret)
    }

    #[test]
    fn every_row_is_understood() {
        for row in rows() {
            assert!(Format::new(row).is_some_and(|it| it.prefix.len() >= 2), "{row}");
        }
    }

    #[test]
    fn every_format_is_found_and_names_its_issuer() {
        let (mut seed, mut weak) = (1, Vec::new());
        for format in FORMATS.iter() {
            let mut missed = 0;
            for _ in 0..100 {
                let (public, secret) = example(format, &mut seed);
                let text = format!("Take {public}{secret}, please.");
                let spans = super::super::find(&text);
                let is_found = spans.iter().map(|it| slice(&text, it.clone())).eq([&*secret]);
                missed += usize::from(!is_found || domains(&secret) != format.domains);
            }
            // A short random body now and then reads like words.
            if missed > 5 {
                weak.push((format.prefix, missed));
            }
        }
        assert_eq!(weak, []);
    }

    #[test]
    fn a_key_file_is_secret_up_to_its_last_line() {
        let line = |edge| format!("-----{edge} RSA PRIVATE KEY-----");
        let key = line("BEGIN") + r"\nProc-Type: 4,ENCRYPTED\n\nm4deUp7Tq2Lx9Vb5m4deUp7Tq2\n";
        assert_eq!(find(&format!("{key}{} and so on", line("END")))[0].0, 0..key.len());
        assert!(find(&format!("{}\n...\n{}", line("BEGIN"), line("END"))).is_empty());
    }
}
