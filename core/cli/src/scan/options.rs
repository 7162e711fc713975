//! The arguments of `trifence scan`.

use std::path::PathBuf;

use crate::client::Registration;

#[derive(clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "one for each flag")]
pub(crate) struct Options {
    /// A server's URL; a file of tools, results or traffic; or - for standard input
    #[arg(value_name = "TARGET", required_unless_present_any = ["config", "command"])]
    pub(super) targets: Vec<String>,
    /// Every server in a config of Claude Desktop, Claude Code, Cursor or VS Code
    #[arg(long, value_name = "FILE")]
    pub(super) config: Vec<PathBuf>,
    /// Start the commands in those configs. They run with all your rights
    #[arg(long, requires = "config")]
    pub(super) run: bool,
    /// A header for the URL, as 'Name: value'
    #[arg(long, short = 'H')]
    pub(super) header: Vec<String>,
    /// The environment variable that holds a token for the URL
    #[arg(long, value_name = "NAME")]
    pub(super) token_env: Option<String>,
    /// Sign in with OAuth where a server asks for it, even without a terminal
    #[arg(long)]
    pub(super) sign_in: bool,
    #[command(flatten)]
    pub(super) registration: Registration,
    /// Write the definitions to this file, or if it is there report what has changed
    #[arg(long, value_name = "FILE")]
    pub(super) lock: Option<PathBuf>,
    /// Accept what has changed into the lock file
    #[arg(long, requires = "lock")]
    pub(super) update: bool,
    /// Count a reviewed finding in one tool as a note
    #[arg(long, value_name = "RULE:TOOL")]
    pub(super) accept: Vec<String>,
    /// Print the report as JSON
    #[arg(long)]
    pub(super) json: bool,
    /// Print the findings as SARIF 2.1.0
    #[arg(long, conflicts_with = "json")]
    pub(super) sarif: bool,
    /// How long a server may take to start, and to give each answer
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    pub(super) timeout: u64,
    /// A command that starts a server, with its arguments
    #[arg(last = true)]
    pub(super) command: Vec<String>,
}
