//! Keeps what a server was given out of a report. Servers repeat a token in their errors, and not
//! every token has a form that the engine knows.

use super::endpoint::{Endpoint, Remote};
use super::stdio::Command;

/// A shorter value would be found all over.
const MIN_LENGTH: usize = 6;
/// A value this long is no word, even without a digit.
const MIN_PHRASE: usize = 16;
const LABELS: [&str; 11] =
    ["key", "token", "secret", "pass", "pwd", "auth", "_pat", "session", "cookie", "dsn", "hook"];

#[derive(Default)]
pub(crate) struct Secrets {
    /// What its name shows to be a secret.
    named: Vec<String>,
    /// The rest of what a config sets.
    others: Vec<String>,
}

impl Secrets {
    pub(super) fn of(endpoint: &Endpoint) -> Self {
        match endpoint {
            Endpoint::Remote(remote) => Self { named: in_request(remote), others: Vec::new() },
            Endpoint::Local(command) => Self {
                named: in_command(command),
                others: command.environment.values().cloned().collect(),
            },
        }
    }

    /// For an error, which loses little by a word too many.
    pub(crate) fn hide_all(&self, text: &str) -> String {
        hide(text, self.named.iter().chain(&self.others))
    }

    /// For a definition, which must read the same whether or not `AUTH_MODE` is `production`.
    pub(crate) fn hide(&self, text: &str) -> String {
        let is_no_word =
            |it: &&String| it.len() >= MIN_PHRASE || it.contains(|it: char| it.is_ascii_digit());
        hide(text, self.named.iter().filter(is_no_word))
    }
}

fn hide<'a>(text: &str, values: impl Iterator<Item = &'a String>) -> String {
    let values = values.filter(|it| it.len() >= MIN_LENGTH);
    values.fold(text.to_owned(), |text, value| text.replace(value, "***"))
}

fn in_request(Remote { url, headers, .. }: &Remote) -> Vec<String> {
    let headers = headers.values().filter_map(|it| it.to_str().ok()?.rsplit(' ').next());
    let query =
        url.query_pairs().filter(|(name, _)| is_secret(name)).map(|(_, it)| it.into_owned());
    headers.chain(url.password()).map(str::to_owned).chain(query).collect()
}

fn in_command(Command { arguments, environment, .. }: &Command) -> Vec<String> {
    let inherited = std::env::vars_os()
        .filter_map(|(name, it)| Some((name.into_string().ok()?, it.into_string().ok()?)));
    let apart =
        arguments.iter().zip(arguments.iter().skip(1)).filter(|(it, _)| it.starts_with('-'));
    let joined = arguments.iter().filter_map(|it| it.split_once('='));
    let options = apart.map(|(name, it)| (name.as_str(), it.as_str())).chain(joined);
    let all = inherited
        .chain(environment.clone())
        .chain(options.map(|(name, it)| (name.into(), it.into())));
    all.filter(|(name, _)| is_secret(name)).map(|(_, value)| value).collect()
}

/// `PWD` and `NODE_PATH` are folders.
fn is_secret(name: &str) -> bool {
    let name = name.to_lowercase();
    LABELS.iter().any(|it| name.contains(it))
        && !name.ends_with("path")
        && !["pwd", "oldpwd"].contains(&&*name)
}
