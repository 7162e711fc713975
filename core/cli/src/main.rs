//! The `trifence` command.

mod client;
mod input;
mod output;
mod probe;
mod recording;
mod replay;
mod scan;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
    Replay(replay::Options),
    /// Check what servers say and can do: by URL, command or client config, or in a saved file
    Scan(scan::Options),
    /// Test your own server with two accounts, to see whether a cache mixes them up
    ProbeCache(probe::Options),
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Replay(options) => replay::run(&options).map(|()| 0),
        Command::Scan(options) => scan::run(&options),
        Command::ProbeCache(options) => probe::run(&options).map(u8::from),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        terminal::complain(&error.to_string());
        EXIT_UNREADABLE
    }))
}
