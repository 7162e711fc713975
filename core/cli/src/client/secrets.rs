//! Keeps what a server was given out of a report. Servers repeat a token in their errors, and not
//! every token has a form that the engine knows.

use super::endpoint::{Endpoint, Remote};
use super::stdio::Command;

/// A shorter value would be found all over.
const MIN_LENGTH: usize = 8;
const LABELS: [&str; 5] = ["key", "token", "secret", "pass", "auth"];

#[derive(Default)]
pub(crate) struct Secrets(Vec<String>);

impl Secrets {
    pub(super) fn of(endpoint: &Endpoint) -> Self {
        let mut values = match endpoint {
            Endpoint::Remote(remote) => in_request(remote),
            Endpoint::Local(command) => in_command(command),
        };
        values.retain(|it| it.len() >= MIN_LENGTH);
        Self(values)
    }

    pub(crate) fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "***"))
    }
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

fn is_secret(name: &str) -> bool {
    LABELS.iter().any(|it| name.to_lowercase().contains(it))
}
