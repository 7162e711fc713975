//! Tells a credential from a placeholder, a piece of code and an ordinary word.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::text::{slice, words};

/// How a value stands after its label, which says how likely plain words are to be a password.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    Quoted,
    /// `password=value` or `--password value`.
    Assigned,
    /// `Password: value`, and no more words.
    Stated,
    /// `the password is value`, and no more words.
    Prose,
    /// In the middle of a sentence or of code.
    Doubtful,
}

const MIN_PASSWORD: usize = 4;
const MIN_BARE_WORD: usize = 6;
const MAX_PASSWORD: usize = 256;
const MIN_KEY: usize = 8;
/// Bytes of a long value that are enough to judge it.
const SAMPLE: usize = 256;

/// One of these makes a value a stand-in for a credential, or a remark about one.
const STAND_INS: &str = "your yours enter insert replace here example placeholder redacted dummy \
    changeme password passwords passphrase token key apikey required optional must \
    please forgot env пароль ваш введите passwort kennwort ihr dein contraseña passe votre";
/// A value made only of these is a type, a state or a variable.
const ORDINARY: &str = "a an the my new old same as is not no yes none null nil undefined true \
    false string str text varchar char bytes int integer number bool boolean object any type \
    value field input secret pass passwd pwd user username admin name db test sample default \
    empty blank unknown hidden masked hash hashed secure strong weak long short too very valid \
    invalid correct incorrect wrong missing mandatory necessary case sensitive insensitive set \
    unset reset change me update confirm show hide one time auto generated random protected \
    encrypted expired enabled disabled temporary current provided given below above follows \
    prompt stdin file instead option options flag flags argument arguments parameter param args \
    data credentials config email login authentication important different private public unique \
    complex simple ready okay todo tbd foo bar xxx up date read write only based mismatch \
    incomplete insecure inactive erforderlich falsch ungültig vergessen geheim leer ändern \
    obligatoria obligatorio requerida requerido incorrecta incorrecto inválida olvidada \
    obligatoire requis oublié invalide неверный неправильный обязательно обязателен обязательный \
    требуется скрыт изменён изменен отсутствует забыли строка пусто";
/// What sentences are held together with.
const GRAMMAR: &str = "the a an for of to is be in with or and if at not";
const WORD_ENDINGS: &str = "ed ing ion ly ble ive ory ary ent ant ous ful less ый ий ен ан ся";
/// What a program reads a credential from.
const SOURCES: &str = "self this process os env req request args argv config conf cfg settings \
    options opts params props state form data user body ctx context var vars secrets credentials";
/// Stripe's and others' public identifiers.
const PUBLIC_PREFIXES: [&str; 8] =
    ["pk_", "pk.", "pk-", "pi_", "cus_", "tok_", "phc_", "sb_publishable_"];

static ORDINARY_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| ORDINARY.split(' ').collect());
static STAND_IN_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| STAND_INS.split(' ').collect());

pub(super) fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

/// False for a row of x or of zeros.
pub(super) fn is_varied(text: &str) -> bool {
    let seen = text.bytes().take(SAMPLE).fold(0_u128, |seen, byte| seen | 1 << (byte & 127));
    seen.count_ones() >= 7
}

/// Tells a generated string from words, however they are joined.
pub(super) fn looks_random(text: &str) -> bool {
    let text = slice(text, 0..SAMPLE);
    let bytes = text.as_bytes();
    let is_jump = |pair: &&[u8]| {
        matches!(
            pair,
            [b'a'..=b'z' | b'0'..=b'9', b'A'..=b'Z']
                | [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9']
                | [b'0'..=b'9', b'a'..=b'z']
        )
    };
    let is_no_word = |piece: &str| {
        let digits = piece.bytes().filter(u8::is_ascii_digit).count();
        let mut consonants = piece.as_bytes().split(|it| b"aeiouAEIOU".contains(it));
        piece.len() >= 10
            && digits < piece.len()
            && (digits > 1 || consonants.any(|it| it.len() > 5))
    };
    let jumps = bytes.windows(2).filter(is_jump).count();
    let pairs = bytes.windows(2).filter(|pair| pair.iter().all(u8::is_ascii_alphanumeric)).count();
    is_varied(text)
        && ((jumps >= 3 && jumps * 9 >= pairs * 2)
            || text.split(|it: char| !it.is_ascii_alphanumeric()).any(is_no_word))
}

/// Whether `value` can be what a program issued.
pub(super) fn is_key(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let is_wallet = value.len() == 42 && value.starts_with("0x");
    value.len() >= MIN_KEY
        && has(u8::is_ascii_alphabetic)
        && (has(u8::is_ascii_digit) || value.len() >= 20 && looks_random(value))
        && value.bytes().all(|it| it.is_ascii_graphic() && !b"()[]{}<>\",".contains(&it))
        && !is_wallet
        && !PUBLIC_PREFIXES.iter().any(|prefix| value.starts_with(prefix))
        && !is_reference(value)
        && (looks_random(value) || !has_stand_in(&words(slice(value, 0..SAMPLE))))
}

/// Whether `value` can be what a person chose.
pub(super) fn is_password(value: &str, setting: Setting) -> bool {
    if value.len() > MAX_PASSWORD {
        return is_key(value);
    }
    let length = value.chars().count();
    let is_foreign = |it: char| it.is_control() || it >= '\u{2000}';
    if length < MIN_PASSWORD
        || value.contains(is_foreign)
        || value.trim() != value
        || is_reference(value)
        || is_mask(value)
        || (setting != Setting::Quoted && is_expression(value))
    {
        return false;
    }
    let words = words(value);
    let is_plain = words.iter().all(|word| ORDINARY_WORDS.contains(word.as_str()));
    if value.contains(' ') {
        let is_sentence = value.starts_with(char::is_uppercase) || value.ends_with('.');
        let is_remark = is_sentence && words.iter().any(|word| listed(GRAMMAR, word));
        return !(is_plain || is_remark || has_stand_in(&words) || value.contains([':', '(', '"']));
    }
    if value.contains(|it: char| it.is_ascii_digit()) {
        // "8-20" and "12-character" state a rule.
        let is_rule = value.split_once('-').is_some_and(|(number, _)| number.parse::<u8>().is_ok());
        let is_stand_in = words.first().is_some_and(|word| word == "your");
        return !is_rule && !is_stand_in && (setting == Setting::Quoted || length >= MIN_BARE_WORD);
    }
    let is_constant = value.contains('_') && !value.contains(char::is_lowercase);
    if is_plain || is_constant || has_stand_in(&words) || value.to_lowercase().contains("password")
    {
        return false;
    }
    let has_symbol = value.trim_end_matches('!').contains(['!', '@', '#', '$', '%', '^', '&']);
    let is_phrase = value.matches('-').count() >= 2 && !words.iter().any(|it| listed(GRAMMAR, it));
    let is_inflected = || WORD_ENDINGS.split(' ').any(|ending| value.ends_with(ending));
    match setting {
        Setting::Quoted => true,
        _ if length < MIN_BARE_WORD => false,
        _ if has_symbol || is_phrase => true,
        Setting::Assigned => true,
        Setting::Stated => length >= 10 || !is_inflected(),
        Setting::Prose => length >= 8 && value.is_ascii() && !is_inflected(),
        Setting::Doubtful => false,
    }
}

fn has_stand_in(words: &[String]) -> bool {
    words.iter().any(|word| STAND_IN_WORDS.contains(word.as_str()))
}

/// A variable, template, path or address that says where the credential is, or a shortened one.
fn is_reference(value: &str) -> bool {
    let is_name = |name: &str| {
        let is_one_case = !name.contains(char::is_lowercase) || !name.contains(char::is_numeric);
        is_one_case && name.chars().all(|it| it.is_ascii_alphanumeric() || "_:".contains(it))
    };
    let is_path = ["/", "./", "../", "~/"].iter().any(|start| value.starts_with(start));
    value.starts_with(['<', '{', '[', '(', ':'])
        || ["${", "$(", "#{", "%(", "{{", "://", "::", "...", "***", "xxxx", "XXXX"]
            .iter()
            .any(|mark| value.contains(mark))
        || value.strip_prefix(['$', '%']).is_some_and(|it| is_name(it.trim_end_matches('%')))
        || value.split_once('.').is_some_and(|(source, _)| listed(SOURCES, source))
        || (is_path && !(value.contains(char::is_uppercase) && looks_random(value)))
}

fn is_mask(value: &str) -> bool {
    value.chars().all(|it| !it.is_alphanumeric() || it == 'x' || it == 'X')
}

/// A call or a look-up, such as `getpass()` or `row[0]`.
fn is_expression(value: &str) -> bool {
    let name = value.split_once(['(', '[']).map(|(name, _)| name);
    name.is_some_and(|name| {
        name.chars().all(|it| it.is_ascii_alphanumeric() || "_.:!".contains(it))
    })
}
