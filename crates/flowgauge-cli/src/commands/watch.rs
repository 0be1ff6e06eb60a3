//! `flowgauge watch`: the live status in a terminal.

use std::io::{IsTerminal, stdin, stdout};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use crate::options::{Token, parse_duration};
use crate::watch::{Address, Connection, lines, screen};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The address that the engine or `flowgauge serve` printed, or HOST:PORT, or a port
    #[arg(env = "FLOWGAUGE_LISTEN", default_value = "http://127.0.0.1:7464")]
    url: String,
    /// Stay with the run of this id [default: follow the newest]
    #[arg(long, value_name = "ID")]
    run: Option<String>,
    /// Print each status as a line of JSON
    #[arg(long)]
    json: bool,
    /// Print one status and exit
    #[arg(long)]
    once: bool,
    /// Exit after this time
    #[arg(long = "for", value_name = "TIME", value_parser = parse_duration)]
    limit: Option<Duration>,
    #[command(flatten)]
    token: Token,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let address = Address::parse(&args.url, args.run.as_deref(), args.token.secret.as_deref())?;
    let deadline = args.limit.map(|limit| Instant::now() + limit);
    let connection = Connection::open(address)?;
    let dumb = crate::output::terminal_is_dumb();
    if args.json || args.once || dumb || !stdout().is_terminal() || !stdin().is_terminal() {
        lines::print(
            &connection,
            lines::Options {
                json: args.json,
                once: args.once,
                deadline,
            },
        )?;
    } else {
        screen::show(&connection, deadline)?;
    }
    Ok(ExitCode::SUCCESS)
}
