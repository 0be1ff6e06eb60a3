//! Scenario files: a made-up pipeline, described in TOML, that `simulate` runs on real threads.
//!
//! A [`Scenario`] has passed every check, so that the simulation needs none of its own.

mod check;
mod file;
mod text;
mod values;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, bail};

use crate::options::WorkerCount;
use crate::output::one_line;

/// Each worker is a thread.
const MAX_WORKERS: u64 = 10_000;
/// Each pair of a sending and a receiving worker is a channel.
const MAX_CHANNELS: u64 = 250_000;
/// Each record on a link with latency takes memory while it travels.
const MAX_DELAYED_CREDIT: u64 = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scenario {
    pub(crate) name: String,
    /// The file's path, for messages and source locations.
    pub(crate) path: String,
    pub(crate) duration: Option<Duration>,
    pub(crate) operators: Vec<Operator>,
    pub(crate) links: Vec<Link>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Operator {
    pub(crate) id: String,
    pub(crate) line: u32,
    pub(crate) kind: String,
    /// The names of the scopes that contain it, the outermost first.
    pub(crate) scope: Vec<String>,
    /// True if no link leads to it.
    pub(crate) is_source: bool,
    pub(crate) workers: u32,
    pub(crate) parallelizable: bool,
    pub(crate) in_order: bool,
    pub(crate) cost: Duration,
    pub(crate) cpu: bool,
    /// Records out per record in.
    pub(crate) selectivity: f64,
    /// Arrivals per second and worker. Without it, a source never waits for a record.
    pub(crate) rate: Option<f64>,
    /// How many records each worker of a source makes.
    pub(crate) records: Option<u64>,
    /// This many of its workers make one record more, where a total does not divide evenly.
    pub(crate) extra_records: u32,
    /// In order of time.
    pub(crate) changes: Vec<Change>,
}

impl Operator {
    /// Rates and counts are per worker. This keeps their totals as they were with `before` workers.
    pub(crate) fn share_out_input_of(&mut self, before: u32) {
        let later_rates = self.changes.iter_mut().map(|change| &mut change.rate);
        for rate in later_rates.chain([&mut self.rate]).flatten() {
            *rate *= f64::from(before) / f64::from(self.workers);
        }
        if let Some(records) = &mut self.records {
            let total =
                (records.saturating_mul(before.into())).saturating_add(self.extra_records.into());
            *records = total / u64::from(self.workers);
            self.extra_records = (total % u64::from(self.workers)) as u32;
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Change {
    pub(crate) at: Duration,
    pub(crate) cost: Option<Duration>,
    pub(crate) rate: Option<f64>,
    pub(crate) hang: Option<bool>,
    pub(crate) panic: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Link {
    pub(crate) line: u32,
    /// A position in [`Scenario::operators`].
    pub(crate) from: usize,
    /// A position in [`Scenario::operators`].
    pub(crate) to: usize,
    pub(crate) port: u32,
    /// Records per channel.
    pub(crate) credit: u64,
    /// One per worker of the target, not all of them 0.
    pub(crate) weights: Option<Vec<f64>>,
    pub(crate) latency: Duration,
}

/// What is wrong with a scenario, and on which line.
#[derive(Debug, PartialEq)]
struct Fault {
    line: u32,
    cause: String,
}

impl Fault {
    fn new(line: u32, cause: impl Into<String>) -> Self {
        Self {
            line,
            cause: cause.into(),
        }
    }
}

impl Scenario {
    pub(crate) fn load(path: &Path) -> anyhow::Result<Self> {
        let bytes = text::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        Self::parse(&bytes, path)
    }

    pub(crate) fn parse(bytes: &[u8], path: &Path) -> anyhow::Result<Self> {
        let text = text::Text::decode(bytes).map_err(|fault| text::describe(&fault, path, None))?;
        check::scenario(&text, path)
            .and_then(|scenario| scenario.check_sizes().map(|()| scenario))
            .map_err(|fault| text::describe(&fault, path, Some(&text)))
    }

    /// The same scenario with other worker counts.
    pub(crate) fn with_workers(&self, counts: &[WorkerCount]) -> anyhow::Result<Self> {
        let mut changed = self.clone();
        for WorkerCount {
            operator: id,
            workers,
        } in counts
        {
            let Some(operator) = changed
                .operators
                .iter_mut()
                .find(|operator| operator.id == *id)
            else {
                bail!("{}", one_line(&unknown_operator(id, &self.operators)));
            };
            if !operator.parallelizable && *workers > operator.workers {
                bail!(
                    "`{}` cannot have more workers: it has `parallelizable = false` (line {})",
                    one_line(id),
                    operator.line
                );
            }
            operator.workers = *workers;
        }
        changed
            .check_sizes()
            .map_err(|fault| text::describe(&fault, Path::new(&self.path), None))?;
        Ok(changed)
    }

    /// The checks that depend on worker counts.
    fn check_sizes(&self) -> Result<(), Fault> {
        let mut workers = 0;
        for operator in &self.operators {
            workers += u64::from(operator.workers);
            if workers > MAX_WORKERS {
                let cause = format!(
                    "too many workers: each is a thread, and the limit is {MAX_WORKERS} in all"
                );
                return Err(Fault::new(operator.line, cause));
            }
        }
        let (mut channels, mut delayed_credit) = (0, 0);
        for link in &self.links {
            let target = &self.operators[link.to];
            let count = u64::from(self.operators[link.from].workers) * u64::from(target.workers);
            channels += count;
            if !link.latency.is_zero() {
                delayed_credit += count * link.credit;
            }
            let weights = link
                .weights
                .as_ref()
                .map_or(target.workers as usize, Vec::len);
            let cause = if weights != target.workers as usize {
                format!(
                    "`weights` needs one number per worker of `{}`: there are {} workers and {weights} weights",
                    target.id, target.workers
                )
            } else if channels > MAX_CHANNELS {
                format!(
                    "too many channels: each pair of workers has one, and the limit is {MAX_CHANNELS} in all"
                )
            } else if delayed_credit > MAX_DELAYED_CREDIT {
                format!(
                    "too much credit: all channels with latency may have {MAX_DELAYED_CREDIT} records together"
                )
            } else {
                continue;
            };
            return Err(Fault::new(link.line, cause));
        }
        Ok(())
    }
}

fn unknown_operator(id: &str, operators: &[Operator]) -> String {
    const LISTED: usize = 12;
    let known: Vec<_> = operators
        .iter()
        .take(LISTED)
        .map(|operator| operator.id.as_str())
        .collect();
    let more = if operators.len() > LISTED {
        ", …"
    } else {
        ""
    };
    format!(
        "unknown operator `{id}`: the operators are {}{more}",
        known.join(", ")
    )
}

#[cfg(test)]
mod tests;
