//! `flowgauge diff`: two runs, operator by operator, and a gate for CI.

use std::path::PathBuf;
use std::process::ExitCode;

use flowgauge_report::compare::{Comparison, Regression, compare};
use serde::Serialize;

use crate::resolve::{RUN_HELP, is_latest, resolve, resolve_beside};
use crate::{options, output};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[arg(help = format!("The run to compare with. {RUN_HELP}"))]
    baseline: PathBuf,
    /// The run to judge, named in the same ways. `latest` is the latest run of the baseline's workflow
    #[arg(default_value = "latest")]
    run: PathBuf,
    /// Exit 1 if the run has not completed, cannot be compared, or if the whole run's or a hot operator's time per record grew by more than this, such as 10%
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent, allow_hyphen_values = true)]
    fail_above: Option<f64>,
    /// Exit 1 if the run has not completed, or if its median or p99 latency is unknown or grew by more than this, such as 20%
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent, allow_hyphen_values = true)]
    fail_latency_above: Option<f64>,
    /// How to write the comparison
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    store: options::Store,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
    #[value(alias = "markdown")]
    Md,
    Json,
}

#[derive(Serialize)]
pub(crate) struct Judged<'a> {
    #[serde(flatten)]
    pub(crate) comparison: &'a Comparison,
    pub(crate) regressions: &'a [Regression],
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let store = &args.store;
    let (baseline, current) = if is_latest(&args.baseline) {
        let current = resolve(&args.run, store)?.report;
        (resolve_beside(&args.baseline, &current, store)?, current)
    } else {
        let baseline = resolve(&args.baseline, store)?.report;
        let current = resolve_beside(&args.run, &baseline, store)?;
        (baseline, current)
    };
    let comparison = compare(&baseline, &current);
    let mut regressions = (args.fail_above).map_or(Vec::new(), |limit| comparison.gate(limit));
    regressions.extend(
        (args.fail_latency_above)
            .into_iter()
            .flat_map(|limit| comparison.latency_gate(limit)),
    );
    // Both gates refuse a run that has not completed.
    regressions.dedup();
    match if args.json { Format::Json } else { args.format } {
        Format::Text => output::print(comparison.document().to_text())?,
        Format::Md => output::print(comparison.document().to_markdown())?,
        Format::Json => output::print_json(&Judged {
            comparison: &comparison,
            regressions: &regressions,
        })?,
    }
    for regression in &regressions {
        let text = output::one_line(&regression.text);
        output::note(format_args!("does not pass: {text}"));
    }
    Ok(match regressions.is_empty() {
        true => ExitCode::SUCCESS,
        false => ExitCode::FAILURE,
    })
}

/// Reads `10%` as 0.1. A bare number is refused, since 0.5 could be half or half a percent.
fn parse_percent(text: &str) -> Result<f64, String> {
    let number = text
        .trim()
        .strip_suffix('%')
        .and_then(|number| number.trim().parse().ok());
    number
        .filter(|percent: &f64| percent.is_finite() && *percent >= 0.0)
        .map(|percent| percent / 100.0)
        .ok_or_else(|| "expected a number and a percent sign, such as 10% or 2.5%".to_owned())
}
