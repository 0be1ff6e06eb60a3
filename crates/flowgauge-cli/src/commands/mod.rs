//! The list of commands. Each has a file with its `Args` and a `run` function.
//!
//! `run` returns the exit code. An error is printed with its causes and exits 2.

mod completions;
mod demo;
mod simulate;
mod watch;

use std::process::ExitCode;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Watch a real pipeline count and compress your files
    Demo(demo::Args),
    /// Run a made-up pipeline from a scenario file
    Simulate(simulate::Args),
    /// Show the live status in this terminal
    Watch(watch::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Demo(args) => demo::run(args),
            Self::Simulate(args) => simulate::run(args),
            Self::Watch(args) => watch::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
