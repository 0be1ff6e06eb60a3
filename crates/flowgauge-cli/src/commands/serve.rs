//! `flowgauge serve`: the page and all routes over a store, and the collector for other processes.

use std::net::SocketAddr;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;
use flowgauge_server::{Access, App, DEFAULT_ADDRESS, Hub, Server};

use crate::options::{self, parse_duration};
use crate::signals::{POLL, Signals};
use crate::{output, warnings};

/// How long stopping waits for the runs that are being collected to reach the disk.
const TIME_TO_STORE: Duration = Duration::from_secs(10);

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    listen: options::Listen,
    #[command(flatten)]
    token: options::Token,
    #[arg(
        help = "Let pages from this origin call the server, such as https://ui.example.com",
        long = "allow-origin",
        env = "FLOWGAUGE_ALLOWED_ORIGINS",
        value_name = "ORIGIN",
        value_delimiter = ','
    )]
    origins: Vec<String>,
    /// Stop after this time, and not only at Ctrl-C
    #[arg(long = "for", value_name = "TIME", value_parser = parse_duration)]
    limit: Option<Duration>,
    #[command(flatten)]
    store: options::Store,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let store = args.store.locate()?;
    let origins: Vec<String> = args
        .origins
        .iter()
        .map(|origin| origin.trim().into())
        .collect();
    let access = Access::new(args.token.secret.as_deref().map(str::trim), &origins)?;
    // This shows a store that cannot be read, and builds the index before a client has to wait.
    for warning in store.list(&Default::default())?.warnings {
        output::warn(warning);
    }
    let signals = Signals::catch()?;
    let address = args.listen.address.unwrap_or(DEFAULT_ADDRESS.to_string());
    let app = App::new(Hub::new()).with_store(&store);
    warnings::show();
    app.collect()
        .context("cannot start the collector's thread")?;
    let server = Server::start(&address, app.clone(), access)?;
    output::note(format_args!("Workflow status: {}", server.url()));
    output::note(format_args!(
        "Other processes report here with FLOWGAUGE_COLLECTOR={}.",
        collector_address(server.address())
    ));
    output::note(format_args!(
        "Serving the runs in {}. Press Ctrl-C to stop.",
        store.folder().display()
    ));
    if !cfg!(target_os = "linux") && args.token.secret.is_none() {
        output::warn(
            "this system does not tell which user calls, so no run is shown or collected without \
             a token: set FLOWGAUGE_TOKEN",
        );
    }
    let began = Instant::now();
    while signals.take().is_none() && args.limit.is_none_or(|limit| began.elapsed() < limit) {
        std::thread::sleep(POLL);
    }
    app.stop_collecting(TIME_TO_STORE);
    Ok(ExitCode::SUCCESS)
}

fn collector_address(address: SocketAddr) -> String {
    match address.ip().is_unspecified() {
        true => format!("THIS_HOST:{}", address.port()),
        false => address.to_string(),
    }
}
