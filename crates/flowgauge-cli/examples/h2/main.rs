//! Two processes, joined by HTTP/2 streams, whose flow-control windows are reported as credit.
//!
//! ```sh
//! flowgauge serve &
//! FLOWGAUGE_COLLECTOR=7464 cargo run --example h2 -- slow-reader
//! FLOWGAUGE_COLLECTOR=7464 cargo run --example h2 -- long-wire
//! ```

mod pipeline;

use std::net::{SocketAddr, TcpListener};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::Parser;
use flowgauge::{Run, ServeError};
use pipeline::Case;

/// Sends bytes to another process over HTTP/2. Set FLOWGAUGE_COLLECTOR to see both as one run.
#[derive(Parser)]
struct Args {
    /// What holds the flow back
    case: Case,
    /// For how long to send
    #[arg(long = "for", value_name = "TIME", default_value = "1m", value_parser = humantime::parse_duration)]
    length: Duration,
    /// Makes this process the sender. The receiver starts it so
    #[arg(long, hide = true)]
    send_to: Option<SocketAddr>,
}

fn main() -> anyhow::Result<()> {
    let (args, began) = (Args::parse(), Instant::now());
    if let Some(address) = args.send_to {
        let run = Run::builder("h2").process("sender").start()?;
        let sent = pipeline::send(&run, address, &|| began.elapsed() < args.length);
        return sent.inspect_err(|error| run.fail(&error.to_string()));
    }
    let run = Run::builder("h2").process("receiver").start()?;
    match run.server() {
        Err(ServeError::Collected(page)) => eprintln!("Workflow status: {page}"),
        _ => eprintln!("Without FLOWGAUGE_COLLECTOR, each process shows only its own half."),
    }
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = args.case.way_to(listener.local_addr()?)?;
    let mut sender = Command::new(std::env::current_exe()?)
        .args(std::env::args_os().skip(1))
        .args(["--send-to", &address.to_string()])
        .spawn()
        .context("cannot start the sender")?;
    let bytes = pipeline::receive(&run, listener, args.case)
        .inspect_err(|error| run.fail(&error.to_string()))?;
    ensure!(sender.wait()?.success(), "the sender has failed");
    println!("{bytes} bytes");
    Ok(())
}
