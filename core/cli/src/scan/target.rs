//! Works out what there is to scan.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use trifence_engine::{masked, server_name};

use super::config;
use super::options::Options;
use super::variables::Variables;
use crate::client::{Command, Endpoint, Remote};
use crate::{Result, terminal};

pub(super) struct Target {
    /// Without a token.
    pub name: String,
    /// The file that it is, or is named in.
    pub file: Option<PathBuf>,
    pub source: Source,
}

pub(super) enum Source {
    File(PathBuf),
    Server(Endpoint),
    /// It is left alone, for this reason.
    Skipped(&'static str),
    /// It is set up wrongly, in this way.
    Broken(String),
}

pub(super) fn all(options: &Options) -> Result<Vec<Target>> {
    let mut targets: Vec<_> = options.targets.iter().map(|it| named(it)).collect();
    add_credentials(&mut targets, options)?;
    for file in &options.config {
        let broken =
            |cause: Box<_>| vec![(file.display().to_string(), Source::Broken(format!("{cause}")))];
        let servers = config::servers(file, options.run).unwrap_or_else(broken).into_iter();
        targets.extend(servers.map(|(name, source)| Target {
            name: masked(&name),
            file: Some(file.clone()),
            source,
        }));
    }
    if let Some((program, arguments)) = options.command.split_first() {
        let (program, arguments) = (program.clone(), arguments.to_vec());
        let name = Path::new(&program).file_name().unwrap_or_default().display().to_string();
        let command = Command { program, arguments, environment: BTreeMap::new(), folder: None };
        targets.push(Target { name, file: None, source: Source::Server(Endpoint::Local(command)) });
    }
    if !options.sign_in && !terminal::is_attended() {
        remotes(&mut targets).for_each(|it| it.sign_in = None);
    }
    Ok(targets)
}

fn named(written: &str) -> Target {
    let is_file = Path::new(written).exists();
    if let Some((address, _)) =
        written.split_once('?').filter(|_| !is_file && !written.contains("://"))
    {
        let source = Source::Broken("it is no file, and a URL starts with https://".to_owned());
        return Target { name: server_name(address), file: None, source };
    } else if is_file || !written.contains("://") {
        let file = (written != "-").then(|| written.into());
        return Target { name: written.to_owned(), file, source: Source::File(written.into()) };
    }
    let source = Remote::new(written).map(|it| Source::Server(Endpoint::Remote(it.into())));
    let name = if source.is_ok() { server_name(written) } else { "a URL".to_owned() };
    Target { name, file: None, source: source.unwrap_or_else(Source::Broken) }
}

/// Only the URLs on the command line get them: a config's servers may be anybody's.
fn add_credentials(targets: &mut [Target], options: &Options) -> Result<()> {
    let Options { header, token_env, registration, .. } = options;
    let mut remotes: Vec<_> = remotes(targets).collect();
    let has_credentials = !header.is_empty() || token_env.is_some();
    if has_credentials
        && !remotes.iter().zip(remotes.iter().skip(1)).all(|(a, b)| a.shares_origin(b))
    {
        return Err(
            "a header or a token would go to several hosts; scan each by itself, or use --config"
                .into(),
        );
    } else if !header.is_empty() && remotes.is_empty() {
        return Err(
            "--header is for a URL on the command line; a config's servers have their own headers"
                .into(),
        );
    }
    let variables = Variables { workspace: Path::new("."), environment: &BTreeMap::new() };
    for remote in &mut remotes {
        for header in header {
            let (name, value) =
                header.split_once(':').ok_or("a header is written as 'Name: value'")?;
            remote.set_header(name, &variables.expand(value)?)?;
        }
        token_env.iter().try_for_each(|name| remote.set_token_from(name))?;
        remote.sign_in = Some(registration.clone());
    }
    Ok(())
}

fn remotes(targets: &mut [Target]) -> impl Iterator<Item = &mut Remote> {
    targets.iter_mut().filter_map(|target| match &mut target.source {
        Source::Server(Endpoint::Remote(remote)) => Some(&mut **remote),
        _ => None,
    })
}
