//! `flowgauge report`: one run's report.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail};
use flowgauge_report::report::Format;

use crate::options::{self, parse_duration};
use crate::output;
use crate::resolve::{RUN_HELP, resolve};
use crate::save::save;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[arg(default_value = "latest", help = RUN_HELP)]
    run: PathBuf,
    /// md, text, json, html, folded (for flame graphs) or dot (for Graphviz)
    /// [default: by the ending of --output, or md]
    #[arg(long)]
    format: Option<Format>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// List every operator and link. Without it, a large graph is summed up in one screen
    #[arg(long)]
    all: bool,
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
    let format = format_of(&args)?;
    let resolved = resolve(&args.run, &args.store)?;
    let render = if args.all {
        Format::render_all
    } else {
        Format::render
    };
    let text = match (args.at, resolved.replay) {
        (None, _) => render(format, &resolved.report),
        (Some(at), Some(mut replay)) => {
            let mut moment = replay.at(at)?.status().clone();
            // The threads of that moment may be gone, so people get no command to profile them.
            if format != Format::Json {
                (moment.operators.iter_mut()).for_each(|operator| operator.thread_ids.clear());
            }
            render(format, &moment)
        }
        (Some(_), None) => bail!("--at needs a run file: a JSON report holds only one moment"),
    };
    match &args.output {
        Some(path) => save(path, text.as_bytes())
            .with_context(|| format!("cannot write {}", path.display()))?,
        None if format == Format::Json => output::print_json_text(&text)?,
        None => output::print(text)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// The format that is asked for, or else the one that the output's name ends in.
fn format_of(args: &Args) -> anyhow::Result<Format> {
    let asked = args.format.or(args.json.then_some(Format::Json));
    let named = args.output.as_ref();
    let Some((path, ending)) = named.and_then(|path| Some((path.display(), path.extension()?)))
    else {
        return Ok(asked.unwrap_or(Format::Markdown));
    };
    if ending == "fgrun" {
        bail!(
            "{path} is named as a run file, which a report must not replace: \
             `flowgauge runs file RUN` tells where a run's file is"
        );
    }
    asked
        .or_else(|| ending.to_str()?.parse().ok())
        .with_context(|| format!("no format ends as {path} does: choose one with --format"))
}
