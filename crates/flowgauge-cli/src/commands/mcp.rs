//! `flowgauge mcp`: runs and their verdicts, for a coding agent.

use std::process::ExitCode;

use crate::mcp::{self, Sources};
use crate::options::{Store, Token};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The server to ask for live runs, as `watch` takes it. `off` reads only stored runs
    #[arg(env = "FLOWGAUGE_LISTEN", default_value = "http://127.0.0.1:7464")]
    url: String,
    #[command(flatten)]
    token: Token,
    #[command(flatten)]
    store: Store,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    mcp::serve(Sources::new(args.url, args.token, args.store)?)?;
    Ok(ExitCode::SUCCESS)
}
