//! `flowgauge forecast`: what a change would gain.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::str::FromStr;

use anyhow::bail;
use flowgauge_status::{Change, ForecastError, Name, Status, fewest_workers, forecast, names};

use crate::options::{self, WorkerCount};
use crate::{output, resolve};

#[derive(Debug, clap::Args)]
#[command(
    override_usage = "flowgauge forecast [OPTIONS] [RUN] <--workers <[NAME=]N>|--slots <NAME=N>|--faster <NAME=FACTOR>|--target <RATE>>",
    group = clap::ArgGroup::new("question").required(true).multiple(true).args(["counts", "slots", "faster", "target"]),
    after_help = "Examples:
  flowgauge forecast latest --workers score=4
  flowgauge forecast latest --workers 8
  flowgauge forecast report.json --faster score=2
  flowgauge forecast latest --target 5000"
)]
pub(crate) struct Args {
    #[arg(default_value = "latest", help = resolve::RUN_HELP)]
    run: PathBuf,
    /// Worker counts, such as score=4,parse=2. A count alone is for all operators. A name is an id, a
    /// name as reports show it, or any words of it that only one operator has
    #[arg(long = "workers", value_name = "[NAME=]N", value_parser = parse_counts)]
    counts: Vec<Counts>,
    /// How many pieces of work operators with slots may have under way at once, such as fetch=16
    #[arg(long, value_name = "NAME=N", value_parser = parse_list::<WorkerCount>)]
    slots: Vec<List<WorkerCount>>,
    /// Operators that become this many times as fast, such as score=2
    #[arg(long, value_name = "NAME=FACTOR", value_parser = parse_list::<Factor>)]
    faster: Vec<List<Factor>>,
    /// Find the fewest workers that deliver this many records a second. Exit 1 if none do
    #[arg(long, value_name = "RATE", value_parser = parse_rate, conflicts_with_all = ["counts", "slots", "faster"])]
    target: Option<f64>,
    /// Print the forecast as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    store: options::Store,
}

/// The items of one flag. The alias keeps clap from taking them for several flags.
type List<T> = Vec<T>;

/// One `--workers`.
#[derive(Clone, Debug)]
enum Counts {
    ForAll(u32),
    ByOperator(List<WorkerCount>),
}

fn parse_counts(text: &str) -> Result<Counts, String> {
    match text.trim().parse::<f64>() {
        Ok(_) => Ok(Counts::ForAll(options::parse_workers(text.trim())?)),
        Err(_) => parse_list(text).map(Counts::ByOperator),
    }
}

/// Reads `a=1,b=2`. A name may have commas of its own, as `Sort: amount, cust=2` has, so a comma ends
/// an item only after a value.
fn parse_list<T: FromStr<Err = String>>(text: &str) -> Result<List<T>, String> {
    let (mut items, mut start) = (Vec::new(), 0);
    for (comma, _) in text.match_indices(',') {
        if let Ok(item) = text[start..comma].parse() {
            items.push(item);
            start = comma + 1;
        } else if let Some((name, value)) = text[start..comma].rsplit_once('=')
            && !name.ends_with(' ')
            && value.parse::<f64>().is_ok()
        {
            // A number that is out of range, and no part of a name.
            text[start..comma].parse::<T>()?;
        }
    }
    items.push(text[start..].parse()?);
    Ok(items)
}

/// One `NAME=FACTOR` of `--faster`.
#[derive(Clone, Debug, PartialEq)]
struct Factor(String, f64);

impl FromStr for Factor {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (operator, factor) = text
            .rsplit_once('=')
            .filter(|(operator, _)| !operator.trim().is_empty())
            .ok_or("expected an operator's name and a factor, such as score=2")?;
        let factor =
            positive(factor.trim().trim_end_matches(['x', 'X', '×'])).ok_or_else(|| {
                format!(
                    "`{}` is not a factor: use a number above 0, such as 2 or 1.5",
                    factor.trim()
                )
            })?;
        Ok(Self(operator.trim().to_owned(), factor))
    }
}

fn parse_rate(text: &str) -> Result<f64, String> {
    positive(&text.trim().trim_end_matches("/s").replace('_', ""))
        .ok_or_else(|| format!("`{text}` is not a rate: use records a second, such as 5000 or 2.5"))
}

fn positive(text: &str) -> Option<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number > 0.0)
}

/// The values by the id of the operator that each names.
fn once_each<T>(
    flag: &str,
    report: &Status,
    pairs: impl Iterator<Item = (String, T)>,
) -> anyhow::Result<BTreeMap<Name, T>> {
    let mut map = BTreeMap::new();
    for (operator, value) in pairs {
        if map
            .insert(names::find(report, &operator)?.id.clone(), value)
            .is_some()
        {
            bail!("{flag} names `{operator}` twice");
        }
    }
    Ok(map)
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let report = resolve::resolve(&args.run, &args.store)?.report;
    let (mut change, mut named) = (Change::default(), Vec::new());
    for counts in args.counts {
        match counts {
            Counts::ForAll(workers) => change = change.workers_for_all(&report, workers),
            Counts::ByOperator(counts) => named.extend(counts),
        }
    }
    let named = named.into_iter().map(|it| (it.operator, it.workers));
    change
        .workers
        .extend(once_each("--workers", &report, named)?);
    let slots = args
        .slots
        .into_iter()
        .flatten()
        .map(|it| (it.operator, it.workers));
    change.slots = once_each("--slots", &report, slots)?;
    let faster = args.faster.into_iter().flatten().map(|it| (it.0, it.1));
    change.faster = once_each("--faster", &report, faster)?;
    let forecast = match args.target {
        Some(target) => fewest_workers(&report, target),
        None => forecast(&report, &change),
    };
    let forecast = match forecast {
        // The question was sound, and the answer is no.
        Err(refusal @ ForecastError::OutOfReach { .. }) => {
            output::note(output::one_line(&refusal.to_string()));
            return Ok(ExitCode::FAILURE);
        }
        forecast => forecast?,
    };
    if args.json {
        output::print_json(&forecast)?;
        return Ok(ExitCode::SUCCESS);
    }
    output::print(output::one_line(&forecast.text))?;
    if args.target.is_some() && !forecast.change.workers.is_empty() {
        // The sentence cuts a long list short.
        let counts: Vec<_> = forecast
            .change
            .workers
            .iter()
            .map(|(id, workers)| format!("{id}={workers}"))
            .collect();
        output::print(format_args!(
            "--workers {}",
            output::one_line(&counts.join(","))
        ))?;
    }
    Ok(ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn factors_and_rates_are_read_as_people_type_them() {
        for text in ["score=2", " score = 2.0 ", "score=2x", "score=2×"] {
            assert_eq!(text.parse(), Ok(Factor("score".into(), 2.0)), "{text}");
        }
        for text in [
            "score",
            "=2",
            "score=0",
            "score=-2",
            "score=nan",
            "score=inf",
            "score=twice",
        ] {
            assert!(text.parse::<Factor>().is_err(), "{text}");
        }
        for text in ["5000", "5_000", "5e3", "5000/s"] {
            assert_eq!(parse_rate(text), Ok(5000.0), "{text}");
        }
        assert!(parse_rate("5,000").unwrap_err().contains("`5,000`"));
    }
}
