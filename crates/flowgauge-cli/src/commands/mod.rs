//! The list of commands. Each has a file with its `Args` and a `run` function.
//!
//! `run` returns the exit code. An error is printed with its causes and exits 2.

mod completions;
mod watch;

use std::process::ExitCode;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Show the live status in this terminal
    Watch(watch::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Watch(args) => watch::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
