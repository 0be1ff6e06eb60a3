//! `flowgauge report`: one run's report.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail};
use flowgauge_status::report::Format;

use crate::options::{self, parse_duration};
use crate::output;
use crate::resolve::{RUN_HELP, resolve};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[arg(default_value = "latest", help = RUN_HELP)]
    run: PathBuf,
    /// md, text, json, html, folded (for flame graphs) or dot (for Graphviz)
    /// [default: by the name of --output, or md]
    #[arg(long)]
    format: Option<Format>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write to this file, and not to stdout
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Give the status as it was seen this long after the start, and not over the whole run
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    at: Option<Duration>,
    #[command(flatten)]
    store: options::Store,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let by_name = || args.output.as_ref()?.extension()?.to_str()?.parse().ok();
    let asked = args.format.or(args.json.then_some(Format::Json));
    let format = asked.or_else(by_name).unwrap_or(Format::Markdown);
    let resolved = resolve(&args.run, &args.store)?;
    let text = match (args.at, resolved.replay) {
        (None, _) => format.render(&resolved.report),
        (Some(at), Some(mut replay)) => format.render(replay.at(at)?.status()),
        (Some(_), None) => bail!("--at needs a run file: a JSON report holds only one moment"),
    };
    match &args.output {
        Some(path) => write(path, &text)?,
        None if format == Format::Json => output::print_json_text(&text)?,
        None => output::print(text)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn write(path: &Path, text: &str) -> anyhow::Result<()> {
    if path
        .extension()
        .is_some_and(|extension| extension == "fgrun")
    {
        bail!(
            "{} is named as a run file, which a report must not replace: \
             `flowgauge runs file RUN` tells where a run's file is",
            path.display()
        );
    }
    std::fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}
