//! Two runs, operator by operator and link by link.
//!
//! Runs that read the same number of records are compared by time. Others are compared by time per
//! record. A change under 5% or under 1 ms counts as none.

mod gate;
mod model;
#[cfg(test)]
mod tests;
mod text;

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

pub use gate::Regression;
pub use model::*;

use flowgauge_status::{LinkStatus, OperatorStatus, SCHEMA_VERSION, Settings, Status, numbers};

/// The least change that counts: relative for a time, and absolute for a link's blocked share.
const LEAST_CHANGE: f64 = 0.05;

/// The least change of a time that counts, however large it is in proportion.
const LEAST_SECONDS: f64 = 0.001;

/// Keeps a change of exactly 10% from being read as 10.000000000000009%, or as 9.99999%.
const ROUNDING: f64 = 1e-9;

/// The time that some work took, and the records that it was for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Work {
    seconds: Option<f64>,
    records: Option<u64>,
}

impl Work {
    fn seconds_per_record(self) -> Option<f64> {
        Some(self.seconds? / self.records.filter(|&records| records > 0)? as f64)
    }
}

/// The same work in the baseline and in the current run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Pair {
    before: Work,
    after: Work,
}

impl Pair {
    /// The seconds that the current work would have taken at the baseline's pace, and those that it
    /// took. By record, they are unknown unless both runs had records.
    fn expected_and_actual(self, basis: Basis) -> Option<(f64, f64)> {
        let expected = match basis {
            Basis::Time => self.before.seconds?,
            Basis::TimePerRecord => {
                let records = self.after.records.filter(|&records| records > 0)?;
                self.before.seconds_per_record()? * records as f64
            }
        };
        Some((expected, self.after.seconds?))
    }

    fn judge(self, basis: Basis) -> (Option<Trend>, Option<f64>) {
        let times = self.expected_and_actual(basis).or_else(|| {
            // Work that has no records in either run can only be compared by its time.
            let has_none = |work: Work| work.records.unwrap_or(0) == 0;
            (has_none(self.before) && has_none(self.after))
                .then(|| self.expected_and_actual(Basis::Time))?
        });
        let Some((expected, actual)) = times else {
            return (None, None);
        };
        let least = LEAST_SECONDS.max(LEAST_CHANGE * expected);
        let trend = match actual - expected {
            growth if growth.abs() < least * (1.0 - ROUNDING) => Trend::Unchanged,
            growth if growth > 0.0 => Trend::Slower,
            _ => Trend::Faster,
        };
        (Some(trend), Delta::new(Some(expected), Some(actual)).change)
    }

    fn delta(self, figure: impl Fn(Work) -> Option<f64>) -> Delta {
        Delta::new(figure(self.before), figure(self.after))
    }
}

/// One of the two runs.
struct Side<'a> {
    status: &'a Status,
    hot_seconds: f64,
}

impl<'a> Side<'a> {
    fn new(status: &'a Status) -> Self {
        let mut side = Self {
            status,
            hot_seconds: 0.0,
        };
        let times = status
            .operators
            .iter()
            .filter_map(|operator| side.seconds(operator));
        let threshold = (status.run.hot_threshold).unwrap_or(Settings::default().hot_threshold);
        side.hot_seconds = threshold * times.fold(0.0, f64::max);
        side
    }

    /// The records that its sources made or, if that is unknown, those that it delivered.
    fn size(&self) -> Option<u64> {
        let fed: HashSet<&str> = self.status.links.iter().map(|link| &*link.target).collect();
        let sources = self
            .status
            .operators
            .iter()
            .filter(|row| !fed.contains(&*row.id));
        let read = sources
            .filter_map(|source| source.records_out)
            .reduce(u64::saturating_add);
        read.or(self.status.run.records)
    }

    /// An operator's self time. A report that lacks it has the same as a share.
    fn seconds(&self, operator: &OperatorStatus) -> Option<f64> {
        let run = &self.status.run;
        let busy = operator.busy.filter(|_| run.covers_whole_run());
        let from_share = busy.map(|busy| busy * f64::from(operator.workers) * run.elapsed_seconds);
        operator.busy_seconds.or(from_share)
    }

    fn is_hot(&self, operator: &OperatorStatus) -> bool {
        self.seconds(operator)
            .is_some_and(|seconds| seconds > 0.0 && seconds >= self.hot_seconds)
    }

    fn per_second(&self, records: Option<u64>) -> Option<f64> {
        let elapsed = self.status.run.elapsed_seconds;
        records
            .filter(|_| elapsed > 0.0)
            .map(|records| records as f64 / elapsed)
    }

    /// A link's share over the whole run. `None` for a live status, which has only the recent
    /// window.
    fn share(&self, share: Option<f64>) -> Option<f64> {
        share.filter(|_| self.status.run.covers_whole_run())
    }

    fn name(&self) -> RunName {
        let run = &self.status.run;
        RunName {
            id: run.id.clone(),
            name: run.name.clone(),
            state: run.state,
            started_at: run.started_unix_seconds.and_then(numbers::timestamp),
        }
    }
}

/// Compares `current` with `baseline`. Both should be reports: of a live status, only the totals
/// are used.
pub fn compare(baseline: &Status, current: &Status) -> Comparison {
    let sides = [Side::new(baseline), Side::new(current)];
    let [before, after] = sides.each_ref().map(|side| Work {
        seconds: Some(side.status.run.elapsed_seconds),
        records: side.size(),
    });
    let work = Pair { before, after };
    let basis = match (before.records, after.records) {
        (Some(before), Some(after)) if before != after => Basis::TimePerRecord,
        _ => Basis::Time,
    };
    let (trend, change) = work.judge(basis);
    let operators = matched(&baseline.operators, &current.operators, |row| {
        row.id.clone()
    });
    let links = matched(&baseline.links, &current.links, LinkStatus::to_ref);
    let mut comparison = Comparison {
        schema_version: SCHEMA_VERSION,
        baseline: sides[0].name(),
        current: sides[1].name(),
        basis,
        text: String::new(),
        notes: Vec::new(),
        run: RunChange {
            trend,
            change,
            seconds: work.delta(|work| work.seconds),
            records_read: Delta::of_counts(before.records, after.records),
            records_read_per_second: throughput(&sides, work),
            seconds_per_record_read: work.delta(Work::seconds_per_record),
            work,
        },
        operators: operators
            .map(|(row, rows)| compare_operator(&sides, row, rows, basis))
            .collect(),
        links: links
            .map(|(row, rows)| compare_link(&sides, row, rows))
            .collect(),
    };
    comparison.text = text::summary(&comparison);
    comparison.notes = text::notes(&comparison, [&baseline.run, &current.run]);
    comparison
}

/// Each row of the current run with its match, and then those that only the baseline has. The first
/// of each result is the row that names it.
fn matched<'a, T, K: Hash + Eq>(
    before: &'a [T],
    after: &'a [T],
    key: impl Fn(&T) -> K,
) -> impl Iterator<Item = (&'a T, [Option<&'a T>; 2])> {
    let mut unmatched: HashMap<K, &T> = before.iter().map(|row| (key(row), row)).collect();
    let mut rows: Vec<_> = (after.iter())
        .map(|row| (row, [unmatched.remove(&key(row)), Some(row)]))
        .collect();
    let removed = before
        .iter()
        .filter(|row| unmatched.contains_key(&key(row)));
    rows.extend(removed.map(|row| (row, [Some(row), None])));
    rows.into_iter()
}

fn presence<T>(rows: [Option<T>; 2]) -> Presence {
    match rows {
        [None, _] => Presence::New,
        [_, None] => Presence::Removed,
        _ => Presence::Matched,
    }
}

fn throughput([baseline, current]: &[Side; 2], work: Pair) -> Delta {
    Delta::new(
        baseline.per_second(work.before.records),
        current.per_second(work.after.records),
    )
}

fn compare_operator(
    sides: &[Side; 2],
    named: &OperatorStatus,
    rows: [Option<&OperatorStatus>; 2],
    basis: Basis,
) -> OperatorChange {
    // Work is done per record taken. A source takes none, so its work is per record made.
    let takes_records = rows
        .iter()
        .flatten()
        .any(|row| row.records_in.unwrap_or(0) > 0);
    let [before, after] = [0, 1].map(|side| {
        rows[side].map_or(Work::default(), |row| Work {
            seconds: sides[side].seconds(row),
            records: if takes_records {
                row.records_in
            } else {
                row.records_out
            },
        })
    });
    let work = Pair { before, after };
    let (trend, change) = work.judge(basis);
    let counts = |count: fn(&OperatorStatus) -> Option<u64>| {
        Delta::of_counts(rows[0].and_then(count), rows[1].and_then(count))
    };
    OperatorChange {
        id: named.id.clone(),
        name: named.label().into(),
        presence: presence(rows),
        hot: (0..2).any(|side| rows[side].is_some_and(|row| sides[side].is_hot(row))),
        trend,
        change,
        seconds: work.delta(|work| work.seconds),
        records_in: counts(|row| row.records_in),
        records_out: counts(|row| row.records_out),
        records_read_per_second: throughput(sides, work),
        seconds_per_record_read: work.delta(Work::seconds_per_record),
        work,
    }
}

fn compare_link(
    sides: &[Side; 2],
    named: &LinkStatus,
    rows: [Option<&LinkStatus>; 2],
) -> LinkChange {
    let shares = |share: fn(&LinkStatus) -> Option<f64>| {
        let [before, after] = [0, 1].map(|side| sides[side].share(rows[side].and_then(share)));
        Delta::new(before, after)
    };
    let blocked = shares(|link| link.blocked);
    let trend = blocked
        .before
        .zip(blocked.after)
        .map(|(before, after)| match after - before {
            rise if rise.abs() < LEAST_CHANGE - ROUNDING => PressureTrend::Unchanged,
            rise if rise > 0.0 => PressureTrend::Higher,
            _ => PressureTrend::Lower,
        });
    LinkChange {
        link: named.to_ref(),
        presence: presence(rows),
        trend,
        blocked,
        utilization: shares(|link| link.utilization),
    }
}
