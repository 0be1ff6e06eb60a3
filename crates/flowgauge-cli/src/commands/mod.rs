//! The list of commands. Each has a file with its `Args` and a `run` function.
//!
//! `run` returns the exit code. An error is printed with its causes and exits 2.

mod completions;
mod demo;
pub(crate) mod diff;
mod forecast;
mod mcp;
mod report;
mod runs;
mod serve;
mod simulate;
mod watch;

use std::process::ExitCode;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Run a real pipeline that counts and compresses your files
    Demo(demo::Args),
    /// Run a made-up pipeline from a scenario file
    Simulate(simulate::Args),
    /// Show the live status in this terminal
    Watch(watch::Args),
    /// Serve the page over stored runs, and collect the runs of other processes
    Serve(serve::Args),
    /// List stored runs, or pin, delete or import them
    Runs(runs::Args),
    /// Write one run's report
    Report(report::Args),
    /// Compare a run with a baseline, operator by operator
    Diff(diff::Args),
    /// Forecast what other worker counts, or faster operators, would gain
    Forecast(forecast::Args),
    /// Let a coding agent read runs, by the Model Context Protocol on standard input and output
    Mcp(mcp::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Demo(args) => demo::run(args),
            Self::Simulate(args) => simulate::run(args),
            Self::Watch(args) => watch::run(args),
            Self::Serve(args) => serve::run(args),
            Self::Runs(args) => runs::run(args),
            Self::Report(args) => report::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Forecast(args) => forecast::run(args),
            Self::Mcp(args) => mcp::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
