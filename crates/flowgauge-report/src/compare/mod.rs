//! Two runs, operator by operator and link by link.
//!
//! Completed runs that finished the same number of records are compared by time. Others are compared
//! by time per finished record. A change under 5% or under 1 ms counts as none.

mod finished;
mod gate;
mod latency;
mod model;
mod partial;
#[cfg(test)]
mod tests;
mod text;

use std::collections::HashMap;
use std::hash::Hash;

pub use gate::Regression;
pub use model::*;

use flowgauge_status::{
    LinkStatus, OperatorStatus, SCHEMA_VERSION, Settings, State, Status, numbers,
};

use self::finished::Progress;

/// The least change that counts: relative for a time, and absolute for a link's blocked share.
const LEAST_CHANGE: f64 = 0.05;

/// The least change of a time that counts, however large it is in proportion.
const LEAST_SECONDS: f64 = 0.001;

/// Keeps a change of exactly 10% from being read as 10.000000000000009%, or as 9.99999%.
const ROUNDING: f64 = 1e-9;

/// With a larger share of its records still in hand, work is too young to be called unchanged.
const MOST_DOUBT: f64 = 0.25;

/// The time that some work took, and the records that it was for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Work {
    seconds: Option<f64>,
    records: Option<u64>,
    /// If the run has not completed: how many of those records may be only partly worked on.
    in_hand: Option<f64>,
}

impl Work {
    /// The share by which its time per record may be off.
    fn doubt(self) -> f64 {
        self.in_hand.unwrap_or(0.0) / self.records.unwrap_or(0).max(1) as f64
    }

    fn per_second(self) -> Option<f64> {
        Some(self.records? as f64 / self.seconds.filter(|&seconds| seconds > 0.0)?)
    }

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
            Basis::Time if self.is_partial() => return None,
            Basis::Time => self.before.seconds?,
            Basis::TimePerRecord => {
                let records = self.after.records.filter(|&records| records > 0)?;
                self.before.seconds_per_record()? * records as f64
            }
        };
        Some((expected, self.after.seconds?))
    }

    /// Whether either run has not completed, so that its time alone says nothing.
    fn is_partial(self) -> bool {
        self.before.in_hand.or(self.after.in_hand).is_some()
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
        let doubt = self.before.doubt().max(self.after.doubt());
        let trend = match actual - expected {
            growth if growth.abs() < least * (1.0 - ROUNDING) => match doubt > MOST_DOUBT {
                true => return (None, None),
                false => Trend::Unchanged,
            },
            growth if growth.abs() < doubt * expected.max(actual) => return (None, None),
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
    progress: Progress<'a>,
    most_workers: u32,
    hot_seconds: f64,
}

impl<'a> Side<'a> {
    fn new(status: &'a Status) -> Self {
        let mut side = Self {
            status,
            progress: Progress::new(status),
            most_workers: status
                .operators
                .iter()
                .map(|row| row.workers)
                .fold(0, u32::max),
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

    /// The records that its sources made, and how many of those are finished. If that is unknown,
    /// both are the records that it delivered.
    fn read_and_finished(&self) -> [Option<u64>; 2] {
        let operators = self.status.operators.iter();
        let made = (operators.filter(|row| self.progress.is_source(row)))
            .filter_map(|source| Some((source, source.records_out?)));
        let read = made.clone().map(|(_, records)| records);
        let finished = made.map(|(source, records)| self.progress.finished(source, records));
        [
            read.reduce(u64::saturating_add),
            finished.reduce(u64::saturating_add),
        ]
        .map(|records| records.or(self.status.run.records))
    }

    /// `in_hand` counts only if the run has not completed.
    fn work(&self, seconds: Option<f64>, records: Option<u64>, in_hand: f64) -> Work {
        let is_whole = matches!(self.status.run.state, State::Completed | State::Unknown);
        Work {
            seconds,
            records,
            in_hand: (!is_whole).then_some(in_hand),
        }
    }

    /// `records`, over the whole time of the run.
    fn flow(&self, records: Option<u64>) -> Work {
        let seconds = Some(self.status.run.elapsed_seconds);
        self.work(seconds, records, self.most_workers.into())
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

    /// A figure over the whole run. `None` for a live status, which has only the recent
    /// window.
    fn of_whole_run(&self, figure: Option<f64>) -> Option<f64> {
        figure.filter(|_| self.status.run.covers_whole_run())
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
    let counts = sides.each_ref().map(Side::read_and_finished);
    let [read, work] = [0, 1].map(|kind| flows(&sides, counts.map(|counts| counts[kind])));
    let basis = match (work.before.records, work.after.records) {
        (Some(before), Some(after)) if before != after => Basis::TimePerRecord,
        _ if work.is_partial() => Basis::TimePerRecord,
        _ => Basis::Time,
    };
    let is_held_back = is_held_back(&sides, work);
    let (trend, change) = match is_held_back {
        true => (None, None),
        false => work.judge(basis),
    };
    let before = partial::join(&baseline.operators, &current.operators);
    let after = partial::join(&current.operators, &baseline.operators);
    let operators = matched(&before, &after, |row| row.id.clone());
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
            records_read: Delta::of_counts(read.before.records, read.after.records),
            records_read_per_second: read.delta(Work::per_second),
            seconds_per_record_read: read.delta(Work::seconds_per_record),
            records_finished: Delta::of_counts(work.before.records, work.after.records),
            records_finished_per_second: work.delta(Work::per_second),
            seconds_per_record_finished: work.delta(Work::seconds_per_record),
            latency: LatencyChange::new(
                &sides,
                [baseline, current].map(|run| run.run.latency.as_ref()),
            ),
            estimated_latency_seconds: latency::estimates(&sides),
            work,
            is_held_back,
        },
        operators: operators
            .map(|(row, rows)| compare_operator(&sides, row, rows, basis))
            .map(|operator| OperatorChange {
                // Throughput is no better known at one operator than in the whole run.
                throughput_trend: trend.and(operator.throughput_trend),
                ..operator
            })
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

/// Each run's `records`, over the whole time of that run.
fn flows([baseline, current]: &[Side; 2], [before, after]: [Option<u64>; 2]) -> Pair {
    Pair {
        before: baseline.flow(before),
        after: current.flow(after),
    }
}

/// Whether a run that has not completed seems to keep records inside an operator, as a sort does,
/// and so many that the outcome depends on them. No queue shows such records. They show as fewer
/// records delivered for each finished one than the other run has.
fn is_held_back(sides: &[Side; 2], finished: Pair) -> bool {
    /// Of the other run's deliveries per finished record, the share that is still usual.
    const USUAL: f64 = 0.9;
    let delivered = flows(sides, sides.each_ref().map(|side| side.status.run.records));
    let ratio = |delivered: Work, finished: Work| {
        Some(delivered.records? as f64 / finished.records.filter(|&records| records > 0)? as f64)
    };
    let before = ratio(delivered.before, finished.before);
    let Some((before, after)) = before.zip(ratio(delivered.after, finished.after)) else {
        return false;
    };
    let lags = |work: Work, own: f64, other: f64| work.in_hand.is_some() && own < USUAL * other;
    let trend = |work: Pair| work.judge(Basis::TimePerRecord).0;
    // Records that a run still keeps can only make that run slower than it seems.
    (lags(finished.after, after, before) && trend(finished) != Some(Trend::Slower)
        || lags(finished.before, before, after) && trend(finished) != Some(Trend::Faster))
        && trend(finished) != trend(delivered)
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
    let records = |row: &OperatorStatus| match takes_records {
        true => row.records_in,
        false => row.records_out,
    };
    let [before, after] = [0, 1].map(|index| {
        let side = &sides[index];
        rows[index].map_or(Work::default(), |row| {
            side.work(side.seconds(row), records(row), side.progress.in_hand(row))
        })
    });
    let work = Pair { before, after };
    let (trend, change) = work.judge(basis);
    let finished = [0, 1].map(|side| {
        let row = rows[side]?;
        Some(sides[side].progress.finished(row, records(row)?))
    });
    let (read, finished) = (
        flows(sides, [before.records, after.records]),
        flows(sides, finished),
    );
    let has_flow = finished.expected_and_actual(Basis::TimePerRecord).is_some();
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
        workers: counts(|row| (!row.short_lived).then_some(row.workers.into())),
        records_read_per_second: read.delta(Work::per_second),
        records_finished_per_second: finished.delta(Work::per_second),
        throughput_trend: finished.judge(Basis::TimePerRecord).0.filter(|_| has_flow),
        seconds_per_record_read: work.delta(Work::seconds_per_record),
        record_time: LatencyChange::new(sides, rows.map(|row| row?.record_time.as_deref())),
        work,
    }
}

fn compare_link(
    sides: &[Side; 2],
    named: &LinkStatus,
    rows: [Option<&LinkStatus>; 2],
) -> LinkChange {
    let shares = |share: fn(&LinkStatus) -> Option<f64>| {
        let [before, after] =
            [0, 1].map(|side| sides[side].of_whole_run(rows[side].and_then(share)));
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
        queue_wait: LatencyChange::new(sides, rows.map(|row| row?.queue_wait.as_deref())),
    }
}
