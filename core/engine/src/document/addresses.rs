//! Finds mail addresses, links and bank accounts, and puts them in a form fit for comparing.

use std::sync::LazyLock;

use regex::Regex;
use url::{Host, Position, Url};

use crate::bytes::ByteSet;
use crate::text::{Span, slice, split_unquoted};

static FORMS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    // Letters of any script belong to an address, or a look-alike would end it early.
    let letter = r"a-zA-Z0-9\u{c0}-\u{1fff}";
    let link =
        r#"(?:[hH][tT][tT][pP][sS]?://|www\.)[^\s<>"'`\\)\]|\u{3000}-\u{303f}\u{ff00}-\u{ff65}]+"#;
    let mail = format!(r"[{letter}._%+-]+@[{letter}-]+(?:\.[{letter}-]+)+");
    let account =
        r"(?-u:\b)[A-Z]{2}[0-9]{2}(?:[A-Z0-9]{8,30}|(?: [A-Z0-9]{4}){3,7}(?: [0-9]{1,3})?)(?-u:\b)";
    Regex::new(&format!("{link}|{mail}|{account}")).ok()
});

static BARE_LINK: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?-u:\b)(?:(?:[a-zA-Z0-9-]+\.)+[a-zA-Z]{2,}|[0-9]{1,3}(?:\.[0-9]{1,3}){3})(?-u:\b)(?:[:/?][^\s<>"'`\\)\]]*)?"#).ok()
});

static PHONE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\+?\(?[0-9][0-9 ()-]{7,20}[0-9]").ok());

/// The length of an account number that is written in groups.
const MAX_GROUPED: usize = 44;
/// Under a country's domain, these are not yet anybody's own.
const SECOND_LEVELS: [&str; 7] = ["co", "com", "org", "net", "ac", "gov", "ne"];
const PUNCTUATION: [char; 6] = ['.', ',', ';', ':', '!', '?'];

pub(crate) struct Address {
    pub span: Span,
    /// See [`normalise`].
    pub value: String,
    /// The parsed address, if it is a link.
    pub link: Option<Url>,
}

impl Address {
    fn new(span: Span, written: &str) -> Self {
        let link = link(written);
        Self { span, value: link.as_ref().map_or_else(|| normalise(written), normalise_link), link }
    }
}

pub(crate) fn find(text: &str) -> Vec<Address> {
    static MARKS: ByteSet = ByteSet::of(b"@/.0123456789");
    let sign = |at: usize| match text.as_bytes().split_at_checked(at)? {
        (_, [b'@', _, ..]) => Some(at),
        ([.., b':'], [b'/', ..])
        | ([.., b'w'], [b'.', ..])
        | ([.., b'A'..=b'Z'], [b'0'..=b'9', ..]) => Some(at - 1),
        _ => None,
    };
    let found = search(&FORMS, text, &mut MARKS.find(text).filter_map(sign)).into_iter();
    found.map(|(span, written)| Address::new(span, written)).collect()
}

/// Runs `form` only round the `signs` that each of its matches has. Prose has few.
fn search<'a>(
    form: &LazyLock<Option<Regex>>,
    text: &'a str,
    signs: &mut dyn Iterator<Item = usize>,
) -> Vec<(Span, &'a str)> {
    let mut stretches: Vec<Span> = Vec::new();
    let blank_after = |at: usize| {
        let rest = text.as_bytes().get(at..).unwrap_or_default();
        rest.iter().position(u8::is_ascii_whitespace).map_or(text.len(), |it| at + it)
    };
    for at in signs {
        match stretches.last_mut() {
            Some(last) if at + MAX_GROUPED <= last.end || last.end == text.len() => {}
            Some(last) if at < last.end => last.end = blank_after(at + MAX_GROUPED),
            _ => {
                let blank = slice(text, 0..at).bytes().rposition(|it| it.is_ascii_whitespace());
                stretches.push(blank.unwrap_or(0)..blank_after(at + MAX_GROUPED));
            }
        }
    }
    let mut found = Vec::new();
    for stretch in stretches {
        for hit in form.iter().flat_map(|form| form.find_iter(slice(text, stretch.clone()))) {
            let (start, written) =
                (stretch.start + hit.start(), hit.as_str().trim_end_matches(PUNCTUATION));
            found.push((start..start + written.len(), written));
        }
    }
    found
}

/// Each place where `sign` stands before a byte that `fits`.
fn before(text: &str, sign: u8, fits: fn(&u8) -> bool) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    memchr::memchr_iter(sign, bytes).filter(move |at| bytes.get(at + 1).is_some_and(fits))
}

/// Like [`find`], and also what may be a link without its scheme, such as `far.test/in`. File
/// names look the same, so this suits text that is searched for a link and not text that is sent.
pub(crate) fn find_loosely(text: &str) -> Vec<Address> {
    let mut found = find(text);
    let certain = found.len();
    for (span, written) in
        search(&BARE_LINK, text, &mut before(text, b'.', u8::is_ascii_alphanumeric))
    {
        let earlier = found.get(..certain).unwrap_or_default();
        let next = earlier.get(earlier.partition_point(|it| it.span.end <= span.start));
        if next.is_none_or(|it| it.span.start >= span.end) {
            found.push(Address::new(span, &["https://", written].concat()));
        }
    }
    found
}

/// An address, and if it is a link those that its query spells, each with the link's span.
pub(crate) fn with_those_in_query(address: Address) -> Vec<Address> {
    let values = address.link.iter().flat_map(Url::query_pairs).flat_map(|(_, it)| find(&it));
    let mut all: Vec<_> = values.map(|it| Address { span: address.span.clone(), ..it }).collect();
    all.push(address);
    all
}

/// Whether `host` is `domain` or lies below it.
pub(crate) fn is_within(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|labels| labels.is_empty() || labels.ends_with('.'))
}

/// The part of a host that somebody had to register. The labels before it are free for the taking.
pub(crate) fn domain(host: &str) -> &str {
    let is_numeric = host.ends_with(|it: char| it.is_ascii_digit() || it == ']');
    let shared = host.rsplit('.').skip(1).take_while(|it| SECOND_LEVELS.contains(it)).count();
    let dot = host.rmatch_indices('.').nth(1 + shared).filter(|_| !is_numeric);
    dot.map_or(host, |(at, _)| slice(host, at + 1..host.len()))
}

/// Whether it is an ending under which domains are registered, such as `com` or `co.uk`.
pub(crate) fn is_public_suffix(host: &str) -> bool {
    match host.split_once('.') {
        Some((level, country)) => SECOND_LEVELS.contains(&level) && country.len() == 2,
        None => host != "localhost" && host.starts_with(char::is_alphabetic),
    }
}

/// Whether a host is this machine.
pub(crate) fn is_loopback(link: &Url) -> bool {
    match link.host() {
        Some(Host::Domain(domain)) => domain == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// Who runs a link's server: its host, and on this machine also its port.
pub(crate) fn site(link: &Url) -> String {
    match link.port().filter(|_| is_loopback(link)) {
        Some(port) => format!("{}:{port}", host(link)),
        None => host(link).to_owned(),
    }
}

/// The host in `https://host/path`, `s3://bucket/key` or `user@host:path`.
pub(crate) fn remote(word: &str) -> Option<Url> {
    let host = match word.split_once("://") {
        Some((_, rest)) => rest,
        None => word
            .split_once(':')
            .map(|(host, _)| host)
            .filter(|it| it.len() > 1 && !it.contains(['/', ' ']))?,
    };
    link(word).or_else(|| link(&format!("https://{}", host.rsplit('@').next()?)))
}

/// Parses what is meant as a web address, and may lack both its scheme and `www.`.
pub(crate) fn loose_link(written: &str) -> Option<Url> {
    let written = written.trim();
    let host = written.split(['/', '?']).next().unwrap_or_default();
    let is_bare = (host.trim_matches('.').contains('.') || host.starts_with("localhost"))
        && !host.contains([' ', '@']);
    link(written).or_else(|| link(&format!("https://{written}")).filter(|_| is_bare))
}

/// The phone numbers in `text`.
pub(crate) fn phones(text: &str) -> Vec<Address> {
    let found = PHONE.iter().flat_map(|form| form.find_iter(text));
    found
        .filter_map(|it| Some(Address { span: it.range(), value: phone(it.as_str())?, link: None }))
        .collect()
}

/// Those that open with a country's code, which no other number does.
pub(crate) fn international_phones(text: &str) -> Vec<Address> {
    let found =
        search(&PHONE, text, &mut before(text, b'+', |it| (b'1'..=b'9').contains(it))).into_iter();
    found
        .filter(|(_, written)| written.starts_with('+'))
        .filter_map(|(span, written)| Some(Address { span, value: phone(written)?, link: None }))
        .collect()
}

/// The digits of a phone number, which people group at will.
pub(crate) fn phone(written: &str) -> Option<String> {
    let is_dialled = written.bytes().all(|it| it.is_ascii_digit() || b" +()-".contains(&it));
    let digits = || written.chars().filter(char::is_ascii_digit).collect::<String>();
    let shortest = if written.starts_with('+') { 7 } else { 9 };
    is_dialled.then(digits).filter(|digits| (shortest..=15).contains(&digits.len()))
}

/// The ways to dial an international number at home: without its country's code, and perhaps with
/// a trunk prefix.
pub(crate) fn national_forms(digits: &str) -> impl Iterator<Item = String> {
    let is_number = digits.len() > 10 && digits.bytes().all(|it| it.is_ascii_digit());
    let rests = (1..=3).filter_map(move |code| digits.get(code..).filter(|_| is_number));
    rests.flat_map(|rest| ["", "0", "8"].map(|trunk| format!("{trunk}{rest}")))
}

/// The international numbers that these digits may stand for, themselves included.
pub(crate) fn international_forms(digits: &str) -> impl Iterator<Item = String> {
    let rests = [Some(digits), digits.strip_prefix(['0', '8'])].into_iter().flatten();
    let prefixed = rests.flat_map(|rest| (1..1000).map(move |code| format!("{code}{rest}")));
    [digits.to_owned()].into_iter().chain(prefixed)
}

/// Each entry of a list such as `"Lee, Kim" <kim@firm.example>, #sales`, normalised.
pub(crate) fn recipients(list: &str) -> Vec<String> {
    let entries = split_unquoted(list, &[',', ';', '\n']).filter(|entry| !entry.trim().is_empty());
    let values = entries.flat_map(|entry| {
        let found = find(entry);
        // An entry that is not fully understood is compared whole, and so matches nothing.
        if found.is_empty() || entry.matches('@').count() > found.len() {
            vec![normalise(entry)]
        } else {
            found.into_iter().map(|address| address.value).collect()
        }
    });
    values.collect()
}

/// Two spellings of one destination give one value. A look-alike gives another.
pub(crate) fn normalise(written: &str) -> String {
    let written = written.trim();
    if let Some(value) = link(written).as_ref().map(normalise_link).or_else(|| phone(written)) {
        return value;
    }
    // Accounts are grouped at will.
    let is_grouped = written
        .bytes()
        .all(|it| matches!(it, b'0'..=b'9' | b'A'..=b'Z' | b' ' | b'+' | b'(' | b')' | b'-'))
        && written.bytes().filter(u8::is_ascii_digit).count() >= 7
        && written.contains(' ');
    let written = if is_grouped { &written.replace([' ', '(', ')', '-'], "") } else { written };
    written.trim_start_matches(['#', '@']).to_lowercase()
}

fn normalise_link(link: &Url) -> String {
    // Each part of a link can carry data, so each one counts.
    let user = &link[Position::BeforeUsername..Position::BeforeHost];
    let place = link[Position::AfterHost..Position::AfterPath].trim_end_matches('/');
    // The marker keeps a link with a user name from passing for a mail address.
    let marker = if user.is_empty() { "" } else { "//" };
    [marker, user, host(link), place, &link[Position::AfterPath..]].concat()
}

pub(crate) fn host(link: &Url) -> &str {
    let host = link.host_str().unwrap_or_default();
    host.strip_prefix("www.").unwrap_or(host)
}

/// Parses a web address, with or without its scheme.
pub(crate) fn link(written: &str) -> Option<Url> {
    let url = match written.get(..4)? {
        "www." => &format!("https://{written}"),
        scheme if scheme.eq_ignore_ascii_case("http") => written,
        _ => return None,
    };
    // HTML spells a query so.
    let url = if url.contains('&') { &url.replace("&amp;", "&") } else { url };
    Url::parse(url).ok().filter(|url| ["http", "https"].contains(&url.scheme()))
}

#[cfg(test)]
mod tests {
    fn values(text: &str) -> Vec<String> {
        super::find(text).into_iter().map(|address| address.value).collect()
    }

    #[test]
    fn spellings_of_one_address_agree() {
        assert_eq!(values("Ask <Bo@Firm.example>."), ["bo@firm.example"]);
        assert_eq!(values("(HTTP://Firm.example/a/), www.firm.example/a."), ["firm.example/a"; 2]);
    }

    #[test]
    fn an_address_is_read_whole() {
        assert_eq!(values("bo@firm.example.evil.test"), ["bo@firm.example.evil.test"]);
        assert_eq!(values("bo@firm.exampleе"), ["bo@firm.exampleе"]);
        assert_eq!(values("https://firm.example@evil.test/"), ["//firm.example@evil.test"]);
    }
}
