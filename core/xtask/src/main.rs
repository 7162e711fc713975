//! Tasks that the build and the maintainers run.

mod bindings;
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
    /// Train the learned model, and print its figures on data that it was not trained on
    Train {
        /// A folder with {tools,results}-{benign,directive}.jsonl
        corpus: PathBuf,
        /// Leave out the rows of this source or group
        #[arg(long)]
        skip: Vec<String>,
        /// Where the weights go
        #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../engine/src/detect/model"), hide_default_value = true)]
        out: PathBuf,
    },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Bindings { wasm, out } => bindings::run(&wasm, &out),
        Task::Train { corpus, skip, out } => train::run(&corpus, &skip, &out),
    };
    outcome
        .inspect_err(|error| eprintln!("xtask: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
