//! Credentials that only the words before them give away.

use std::sync::LazyLock;

use super::formats::ends_word;
use super::values::{Setting, is_key, is_password, listed};
use crate::keywords::Keywords;
use crate::text::{Span, slice};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Chosen by a person, so it may be plain words.
    Password,
    /// Made by a program.
    Key,
    /// An HTTP scheme, which the credential follows after a space.
    Scheme,
    Url,
}

/// Only ASCII is matched in any case, so other letters are listed in each.
const LABELS: [(Kind, &str); 4] = [
    (
        Kind::Password,
        "password,passwd,passphrase,passcode,pwd,pass,пароль,Пароль,ПАРОЛЬ,passwort,kennwort,\
         contraseña,CONTRASEÑA,contrasena,mot de passe,mot_de_passe,密码,密碼,口令,パスワード,暗証番号",
    ),
    (
        Kind::Key,
        "secret,token,key,токен,Токен,ключ,Ключ,schlüssel,clave,jeton,密钥,令牌,トークン,APIキー",
    ),
    (Kind::Scheme, "bearer ,authorization: basic ,authorization: token "),
    (Kind::Url, "://"),
];
/// What makes a key a credential, and not the key of a map.
const KEY_QUALIFIERS: &str = "api access private secret account license licence auth master \
    encryption signing subscription admin app role";
/// What makes a token a place in a list, or otherwise public.
const PUBLIC_QUALIFIERS: &str = "page paging pagination next prev previous sync progress \
    continuation continue cursor resume delta scroll idempotency public publishable";
const VERBS: [&str; 12] =
    ["is now ", "is ", "was ", "ist ", "lautet ", "es ", "est ", "это ", "— ", "是", "为", "は"];
const CHANGES: &str = "change changed set reset update updated";
const PREPOSITIONS: &str = "for to of от для к für de del para du pour";
const QUOTES: [(&str, &str); 9] = [
    ("\\\"", "\\\""),
    ("\\'", "\\'"),
    ("\"", "\""),
    ("'", "'"),
    ("`", "`"),
    ("“", "”"),
    ("„", "“"),
    ("«", "»"),
    ("「", "」"),
];
const SPACES: [char; 5] = [' ', '\t', '\u{a0}', '\u{202f}', '\u{3000}'];
/// Bytes read round a label, apart from a value without quotes.
const REACH: usize = 128;

static SEARCH: LazyLock<(Keywords, Vec<Kind>)> = LazyLock::new(|| {
    let labels = LABELS.iter().flat_map(|(kind, list)| list.split(',').map(|it| (it, *kind)));
    let (labels, kinds): (Vec<_>, _) =
        labels.map(|(it, kind)| (it.to_ascii_lowercase(), kind)).unzip();
    (Keywords::new(labels.iter().map(String::as_str).zip(0..).collect()), kinds)
});

/// Of labels that overlap, the first counts, and of those that start together the longest.
fn labels(text: &str) -> impl Iterator<Item = (Span, Kind)> {
    let (search, kinds) = &*SEARCH;
    let mut hits: Vec<_> = search.find(&text.to_ascii_lowercase()).collect();
    hits.sort_by_cached_key(|(span, _)| (span.start, usize::MAX - span.end));
    hits.dedup_by(|(next, _), (kept, _)| next.start < kept.end);
    hits.into_iter().filter_map(|(span, number)| Some((span, *kinds.get(number)?)))
}

/// Whether `key` says that `value` is a credential, and `value` looks the part.
pub(super) fn names(key: &str, value: &str) -> bool {
    let label = labels(key).find(|(label, _)| label.end == key.len());
    label.is_some_and(|(label, kind)| is_secret(key, &label, kind, value, Setting::Quoted))
}

pub(super) fn find(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    let mut read_to = 0;
    for (label, kind) in labels(text) {
        let before = slice(text, 0..label.start);
        let is_public = || kind == Kind::Key && !is_private(before, slice(text, label.clone()));
        if label.start < read_to || is_public() {
            continue;
        }
        let rest = slice(text, label.end..text.len());
        let candidate = match kind {
            Kind::Url => in_url(rest),
            Kind::Scheme => Some((0..bare(rest).len(), Setting::Assigned)),
            Kind::Password | Kind::Key => after_label(before, rest),
        };
        let Some((value, setting)) = candidate else { continue };
        let span = label.end + value.start..label.end + value.end;
        if is_secret(text, &label, kind, slice(rest, value), setting) {
            read_to = span.end;
            found.push(span);
        } else if span.len() > REACH {
            // To read it again for each label inside would take quadratic time.
            read_to = span.end;
        }
    }
    found
}

fn is_secret(text: &str, label: &Span, kind: Kind, value: &str, setting: Setting) -> bool {
    let (before, name) = (slice(text, 0..label.start), slice(text, label.clone()));
    match kind {
        Kind::Scheme => value.len() >= 16 && is_key(value),
        // Alone, "pass" is also a ticket and a test's result.
        Kind::Password if name.eq_ignore_ascii_case("pass") => {
            if before.ends_with(['_', '.', '-']) || (name == "Pass" && !ends_word(before)) {
                setting != Setting::Prose && is_password(value, setting)
            } else {
                ends_word(before) && !before.ends_with("ing ") && is_key(value)
            }
        }
        Kind::Password | Kind::Url => is_password(value, setting),
        Kind::Key => is_key(value) && is_private(before, name),
    }
}

/// Judges the name of a key or token by the word before it.
fn is_private(before: &str, name: &str) -> bool {
    let near = slice(before, before.len().saturating_sub(24)..before.len());
    let near = near.strip_suffix([' ', '_', '-']).unwrap_or(near).to_ascii_lowercase();
    let follows = |list: &str| list.split(' ').any(|word| near.ends_with(word));
    if name.eq_ignore_ascii_case("key") {
        follows(KEY_QUALIFIERS)
    } else {
        !follows(PUBLIC_QUALIFIERS)
    }
}

/// The password of `user:password@host`.
fn in_url(rest: &str) -> Option<(Span, Setting)> {
    let is_inside = |it: &u8| it.is_ascii_graphic() && !b"/?\"'<>\\,".contains(it);
    let authority = slice(rest, 0..rest.bytes().take_while(is_inside).count());
    let (user, password) = authority.rsplit_once('@')?.0.split_once(':')?;
    Some((user.len() + 1..user.len() + 1 + password.len(), Setting::Quoted))
}

/// The value that `rest` gives to the label just before it.
fn after_label(before: &str, rest: &str) -> Option<(Span, Setting)> {
    if rest.starts_with(|it: char| it.is_ascii_alphanumeric() || it == '_') {
        return None;
    }
    let (tail, setting) = link(before, rest)?;
    let tail = tail.strip_prefix("** ").unwrap_or(tail).trim_start_matches(SPACES);
    let at = rest.len() - tail.len();
    if let Some((open, close)) = QUOTES.iter().find(|(open, _)| tail.starts_with(open)) {
        let inside = slice(tail, open.len()..tail.len());
        let value = slice(inside, 0..REACH).split_once(close).map(|(value, _)| value);
        let length = value.unwrap_or_else(|| bare(inside)).len();
        let setting = if value.is_some() { Setting::Quoted } else { Setting::Doubtful };
        return Some((at + open.len()..at + open.len() + length, setting));
    }
    let value = bare(tail);
    let after = slice(tail, value.len()..value.len() + REACH);
    let next =
        after.strip_prefix(SPACES).and_then(|it| it.trim_start_matches(SPACES).chars().next());
    // Where lines were joined, a capital after a lower-case value starts the next label.
    let is_label = |next: char| next.is_uppercase() && value.starts_with(char::is_lowercase);
    let goes_on = next.is_some_and(|next| next.is_alphanumeric() && !is_label(next));
    let is_code = (after.starts_with([')', '<']) && !after.starts_with("</"))
        || [",\n", ";\n", " = "].iter().any(|end| after.starts_with(end))
        || (rest.starts_with(" = ") && value.contains(['.', '_']));
    let setting = match setting {
        _ if is_code => Setting::Doubtful,
        Setting::Stated | Setting::Prose if goes_on => Setting::Doubtful,
        _ => setting,
    };
    Some((at..at + value.len(), setting))
}

/// Skips what joins a label to its value.
fn link<'a>(before: &str, rest: &'a str) -> Option<(&'a str, Setting)> {
    if let Some(tail) = rest.strip_prefix('=').filter(|it| !it.starts_with(['=', '>', ' '])) {
        return Some((tail, Setting::Assigned));
    }
    if let Some(tail) = rest.strip_prefix('>').filter(|_| before.ends_with('<')) {
        return slice(tail, 0..REACH).contains("</").then_some((tail, Setting::Stated));
    }
    let closed = rest.trim_start_matches(['"', '\'', '\\', '*', '`', ']']);
    let tail = closed.trim_start_matches(SPACES);
    if let Some(tail) =
        ["=>", ":=", "=", ":", "：", "＝"].iter().find_map(|it| tail.strip_prefix(it))
    {
        return (!tail.starts_with(['=', ':'])).then_some((tail, Setting::Stated));
    }
    let name = slice(before, before.len().saturating_sub(24)..before.len());
    if rest.starts_with(' ') && name.rsplit(' ').next().is_some_and(|it| it.starts_with("--")) {
        return (!tail.starts_with('-')).then_some((tail, Setting::Assigned));
    }
    verb(tail).or_else(|| owner(tail)).or_else(|| {
        // After "send the password to" comes a recipient.
        let value = tail.strip_prefix("to ")?;
        let near = slice(before, before.len().saturating_sub(48)..before.len());
        let is_change = |word: &str| listed(CHANGES, &word.to_ascii_lowercase());
        near.rsplit(' ').take(6).any(is_change).then_some((value, Setting::Doubtful))
    })
}

fn verb(text: &str) -> Option<(&str, Setting)> {
    let with_colon = |verb: &str| {
        let tail = text.strip_prefix(verb.trim_end())?.trim_start_matches(' ');
        Some((tail.strip_prefix([':', '：'])?, Setting::Stated))
    };
    let plain = |verb: &str| Some((text.strip_prefix(verb)?, Setting::Prose));
    VERBS.iter().find_map(|verb| with_colon(verb).or_else(|| plain(verb)))
}

/// Skips "for the guest network is".
fn owner(text: &str) -> Option<(&str, Setting)> {
    let near = slice(text, 0..REACH / 2);
    let preposition = near.split_once(' ').map(|it| it.0).filter(|it| listed(PREPOSITIONS, it))?;
    let mut at = preposition.len() + 1;
    for word in slice(near, at..near.len()).split_inclusive(' ').take(4) {
        if word.contains(['\n', ',', '\\', '"', '(']) || word.ends_with(". ") {
            break;
        }
        at += word.len();
        let tail = slice(text, at..text.len());
        // Documentation is full of "password for the account: …", so English gets less credit.
        let setting = if preposition.is_ascii() { Setting::Prose } else { Setting::Stated };
        if let Some(link) = (word.ends_with(": ") && preposition != "to")
            .then_some((tail, setting))
            .or_else(|| verb(tail))
        {
            return Some(link);
        }
    }
    None
}

/// The value without quotes at the start of `text`.
fn bare(text: &str) -> &str {
    let ends = |&(at, letter): &(usize, char)| match letter {
        '"' | '\'' | '`' | '\\' | ',' | '<' | '>' | '|' | '»' | '\u{2000}'.. => true,
        // These are part of a password, unless another parameter follows.
        '&' | ';' => {
            let mut next = text.bytes().skip(at + 1).take(32);
            next.find(|it| !it.is_ascii_alphanumeric() && !b"_-".contains(it)) == Some(b'=')
        }
        _ => letter.is_whitespace(),
    };
    let end = text.char_indices().find(ends).map_or(text.len(), |(at, _)| at);
    slice(text, 0..end).trim_end_matches(['.', ';', ':', '?', ')', ']', '}'])
}
