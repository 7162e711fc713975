//! `trifence replay`: judges each line of a recording.

use std::path::{Path, PathBuf};

use trifence_engine::{Mode, Replay};

use crate::{Result, input, output, recording, terminal};

/// The bytes of verdicts that are printed at once.
const BUFFER: usize = 16 << 10;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Print one JSON verdict for each line of the recording
    #[arg(long)]
    json: bool,
    /// One of balanced, strict, monitor and off [default: the policy's, or balanced]
    #[arg(long)]
    mode: Option<Mode>,
    /// An administrator's policy, or exported settings, to replay under
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// The chat's address, for the parts of the policy that name a site
    #[arg(long, value_name = "URL", requires = "policy")]
    site: Option<String>,
    /// A recording in JSON Lines, or - for standard input
    file: PathBuf,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let Options { json, mode, policy, file, .. } = options;
    let mut replay = match policy {
        Some(policy) if policy == file => {
            return Err("the policy and the recording are one file".into());
        }
        Some(policy) => under_policy(policy, options).map_err(|cause| in_file(policy, &cause))?,
        None => Replay::new(mode.unwrap_or_default()),
    };
    let text = input::read(file).map_err(|cause| in_file(file, &cause))?;
    let mut verdicts = String::new();
    let outcome = recording::lines(&text).try_for_each(|line| {
        let line = line.map_err(|cause| in_file(file, &cause))?;
        let verdict = line.play(&mut replay);
        verdicts += &if *json {
            output::verdict_json(&verdict)
        } else {
            output::verdict(line.number, &verdict)
        };
        verdicts.push('\n');
        if verdicts.len() > BUFFER {
            terminal::print(&std::mem::take(&mut verdicts))?;
        }
        Ok(())
    });
    terminal::print(&verdicts)?;
    outcome
}

fn under_policy(file: &Path, Options { mode, site, .. }: &Options) -> Result<Replay> {
    let policy = input::edited_json(&input::read(file)?)?;
    Replay::under_policy(&policy, *mode, site.as_deref().unwrap_or_default()).map_err(
        |mut problems| {
            let (last, earlier) = (problems.pop(), problems);
            for problem in earlier {
                terminal::complain(&in_file(file, &problem));
            }
            last.map(|it| it.to_string()).unwrap_or_default().into()
        },
    )
}

fn in_file(file: &Path, cause: &dyn std::fmt::Display) -> String {
    format!("{}: {cause}", file.display())
}
