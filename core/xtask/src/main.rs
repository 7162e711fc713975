//! Tasks that the build and the maintainers run.

mod bindings;
mod data;
mod evaluate;
mod train;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

#[derive(Parser)]
enum Task {
    /// Generate the extension's bindings, types and rule messages
    Bindings { wasm: PathBuf, out: PathBuf },
    /// Train the learned models, and print their figures on data that they were not trained on
    Train(train::Options),
    /// Print what the engine finds in the test sets, which it was not trained on
    Evaluate,
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Bindings { wasm, out } => bindings::run(&wasm, &out),
        Task::Train(options) => train::run(&options),
        Task::Evaluate => evaluate::run(),
    };
    outcome
        .inspect_err(|error| eprintln!("xtask: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
