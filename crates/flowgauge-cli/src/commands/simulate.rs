//! `flowgauge simulate`: a scenario file, run on real threads.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::scenario::Scenario;
use crate::session;
use crate::simulation::Simulation;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The scenario, in TOML
    file: PathBuf,
    #[command(flatten)]
    session: session::Flags,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    session::run(
        &Simulation(Scenario::load(&args.file)?.into()),
        &args.session,
    )
}
