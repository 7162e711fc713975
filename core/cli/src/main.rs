//! The `trifence` command.

mod client;
mod output;
mod probe;
mod recording;
mod retry;
mod scan;

use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use trifence_engine::{Finding, Kind, Mode, Replay, Severity};

const EXIT_UNREADABLE: u8 = 2;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Judge each message of a recorded conversation, starting from no stored state
    Replay {
        /// Print one JSON verdict for each line of the recording
        #[arg(long)]
        json: bool,
        /// One of balanced, strict, monitor and off
        #[arg(long, default_value = "balanced")]
        mode: Mode,
        /// A recording in JSON Lines, or - for standard input
        file: PathBuf,
    },
    /// Check what a server says: in a file of tools, results or traffic, or at its URL
    Scan {
        /// Print the findings as JSON
        #[arg(long)]
        json: bool,
        /// The environment variable that holds a token for the server
        #[arg(long, value_name = "NAME")]
        token_env: Option<String>,
        /// A file, - for standard input, or the URL of a Streamable HTTP server
        source: String,
    },
    /// Test your own server with two accounts, to see whether a cache mixes them up
    ProbeCache(probe::Options),
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Replay { json, mode, file } => replay(&file, mode, json).map(|()| false),
        Command::Scan { json, token_env, source } => scan(&source, token_env.as_deref(), json),
        Command::ProbeCache(options) => probe::run(&options),
    };
    match outcome {
        Ok(has_found) => ExitCode::from(u8::from(has_found)),
        // The reader has seen enough, as with `| head`.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|it| it.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("trifence: {}", output::escaped(&error.to_string()));
            ExitCode::from(EXIT_UNREADABLE)
        }
    }
}

fn read(file: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    if file == Path::new("-") {
        io::stdin().read_to_end(&mut bytes)?;
    } else {
        bytes = std::fs::read(file)?;
    }
    Ok(trifence_engine::decode(&bytes)?)
}

fn replay(file: &Path, mode: Mode, json: bool) -> Result<()> {
    let in_file = |cause: &dyn std::fmt::Display| format!("{}: {cause}", file.display());
    let text = read(file).map_err(|cause| in_file(&cause))?;
    let mut out = io::BufWriter::new(io::stdout().lock());
    let mut replay = Replay::new(mode);
    for line in recording::lines(&text) {
        let line = line.map_err(|cause| in_file(&cause))?;
        let verdict = line.play(&mut replay);
        writeln!(
            out,
            "{}",
            if json {
                output::verdict_json(&verdict)
            } else {
                output::verdict(line.number, &verdict)
            }
        )?;
    }
    Ok(out.flush()?)
}

fn scan(source: &str, token_env: Option<&str>, json: bool) -> Result<bool> {
    let scanned = if source.starts_with("http://") || source.starts_with("https://") {
        scan::server(source, token_env)?
    } else {
        read(Path::new(source))
            .and_then(|text| scan::file(&text))
            .map_err(|cause| format!("{source}: {cause}"))?
    };
    writeln!(
        io::stdout(),
        "{}",
        if json { output::scan_json(&scanned) } else { output::scan(&scanned) }
    )?;
    // What was not read is not known to be clean.
    let counts = |it: &Finding| it.severity > Severity::Note || it.kind == Kind::Uninspected;
    Ok(scanned.findings.iter().any(|(_, finding)| counts(finding)))
}
