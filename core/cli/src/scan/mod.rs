//! `trifence scan`: vets connectors before they are trusted.

mod config;
mod content;
mod file;
mod har;
mod lock;
mod options;
mod playback;
mod reply_stream;
mod report;
mod sarif;
mod scanned;
mod server;
mod target;
mod variables;

use std::collections::BTreeMap;
use std::time::Duration;

use trifence_engine::{Finding, masked};

use crate::client::Endpoint;
use crate::{EXIT_UNREADABLE, Result, input, terminal};
pub(crate) use options::Options;
use scanned::Scanned;
use target::{Source, Target};

const MAX_NAME: usize = 80;

/// Gives the exit status.
pub(crate) fn run(options: &Options) -> Result<u8> {
    let Options { lock: lock_file, update, json, sarif, .. } = options;
    let lock = lock_file.as_deref().map(lock::open).transpose()?.flatten();
    let mut all = scan(target::all(options)?, Duration::from_secs(options.timeout));
    for scanned in &mut all {
        scanned.accept(&options.accept);
    }
    let locked = lock_file.as_deref().map(|file| lock::apply(file, lock, *update, &mut all));

    let is_blank = matches!(&all[..], [only] if only.failure.is_some() && only.findings.is_empty());
    for scanned in &mut all {
        let Some(cause) = scanned.failure.clone() else { continue };
        terminal::complain(&format!("{}: {cause}", scanned.name));
        scanned.add("", [Finding::not_listed(&cause)]);
    }
    terminal::print(&match (sarif, json) {
        (true, _) => sarif::log(&all, lock_file.as_deref()),
        _ if is_blank => String::new(),
        (_, true) => report::json(&all),
        _ => report::text(&all),
    })?;
    locked.transpose()?;
    let has_failed = all.iter().any(|it| it.failure.is_some());
    Ok(if has_failed { EXIT_UNREADABLE } else { u8::from(!all.iter().all(Scanned::is_clean)) })
}

fn scan(targets: Vec<Target>, timeout: Duration) -> Vec<Scanned> {
    let (count, mut all, mut listings) = (targets.len(), Vec::new(), Vec::new());
    for (number, Target { name, file, source }) in (1..).zip(targets) {
        let label = format!("[{number}/{count}] {name}");
        let mut scanned = Scanned { name, file, ..Scanned::default() };
        let mut listing = None;
        match source {
            Source::File(path) => {
                let outcome = input::read(&path).and_then(|text| file::scan(&text, &mut scanned));
                outcome.unwrap_or_else(|cause| scanned.fail(&cause));
            }
            Source::Server(endpoint) => {
                // A command line may hold a password, and its program is mostly `npx`.
                let is_nameless = scanned.file.is_none() && matches!(endpoint, Endpoint::Local(_));
                let listing = listing.insert(server::list(endpoint, timeout, &label, &mut scanned));
                if let Some(name) = listing.name.as_ref().filter(|it| is_nameless && !it.is_empty())
                {
                    scanned.name = masked(name).chars().take(MAX_NAME).collect();
                }
            }
            Source::Skipped(why) => scanned.add("", [Finding::not_started(why)]),
            Source::Broken(cause) => scanned.fail(&cause),
        }
        all.push(scanned);
        listings.push(listing);
    }
    terminal::progress("");
    server::judge(
        all.iter_mut().zip(listings).filter_map(|(scanned, it)| Some((scanned, it?))).collect(),
    );
    tell_apart(&mut all);
    all
}

/// Two configs may give one name to two servers, and a lock file goes by names.
fn tell_apart(all: &mut [Scanned]) {
    let mut counts = BTreeMap::new();
    for Scanned { name, .. } in all {
        let count = counts.entry(name.clone()).and_modify(|it| *it += 1).or_insert(1);
        if *count > 1 {
            *name = format!("{name} ({count})");
        }
    }
}
