//! Which totals of a run become counters. The [ledger](super::ledger) adds them up over runs.

use flowgauge_status::{LinkStatus, OperatorStatus, Snapshot, StateSeconds};

use super::subject::Subject;

/// Counters with one name follow each other in their list, and differ in `label`.
pub(super) struct Counter<Read> {
    pub(super) name: &'static str,
    pub(super) help: &'static str,
    pub(super) label: Option<(&'static str, &'static str)>,
    read: Read,
}

type ReadOperator = fn(&OperatorStatus, Option<StateSeconds>) -> Option<f64>;
/// The second argument is the time for which senders have been blocked.
type ReadLink = fn(&LinkStatus, Option<f64>) -> Option<f64>;

const fn counter<Read>(name: &'static str, help: &'static str, read: Read) -> Counter<Read> {
    Counter {
        name,
        help,
        label: None,
        read,
    }
}

const fn state(state: &'static str, read: ReadOperator) -> Counter<ReadOperator> {
    Counter {
        name: "flowgauge_operator_state_seconds_total",
        help: "Time in each state, summed over workers.",
        label: Some(("state", state)),
        read,
    }
}

pub(super) fn count(value: Option<u64>) -> Option<f64> {
    value.map(|value| value as f64)
}

/// The ledger works it out from the counter [`RECORDS_IN`] of those operators.
pub(super) const RUN: &[Counter<()>] = &[counter(
    "flowgauge_run_records_total",
    "Records taken by operators while they had no output link.",
    (),
)];

/// The position in [`OPERATOR`] of the records taken.
pub(super) const RECORDS_IN: usize = 0;

pub(super) const OPERATOR: &[Counter<ReadOperator>] = &[
    counter(
        "flowgauge_operator_records_in_total",
        "Records taken.",
        |row, _| count(row.records_in),
    ),
    counter(
        "flowgauge_operator_records_out_total",
        "Records sent.",
        |row, _| count(row.records_out),
    ),
    counter(
        "flowgauge_operator_bytes_in_total",
        "Bytes taken.",
        |row, _| count(row.bytes_in),
    ),
    counter(
        "flowgauge_operator_bytes_out_total",
        "Bytes sent.",
        |row, _| count(row.bytes_out),
    ),
    counter(
        "flowgauge_operator_failures_total",
        "Workers that failed.",
        |row, _| Some(row.failures as f64),
    ),
    counter(
        "flowgauge_operator_busy_seconds_total",
        "Time at work, summed over workers and their helpers.",
        |row, _| row.busy_seconds,
    ),
    counter(
        "flowgauge_operator_idle_seconds_total",
        "All other time, summed over workers.",
        |row, _| row.idle_seconds,
    ),
    counter(
        "flowgauge_operator_cpu_seconds_total",
        "Processor time of the workers' threads.",
        |row, _| row.cpu_seconds,
    ),
    state("busy", |_, time| Some(time?.busy)),
    state("starved", |_, time| Some(time?.starved)),
    state("blocked", |_, time| Some(time?.blocked)),
    state("awaiting", |_, time| Some(time?.awaiting)),
    state("runnable", |_, time| Some(time?.runnable)),
    state("paused", |_, time| Some(time?.paused)),
];

pub(super) const LINK: &[Counter<ReadLink>] = &[
    counter(
        "flowgauge_link_blocked_seconds_total",
        "Time for which senders waited on it, summed over them.",
        |_, blocked| blocked,
    ),
    counter(
        "flowgauge_link_messages_total",
        "Messages sent.",
        |row, _| count(row.messages),
    ),
    counter("flowgauge_link_records_total", "Records sent.", |row, _| {
        count(row.records)
    }),
    counter("flowgauge_link_bytes_total", "Bytes sent.", |row, _| {
        count(row.bytes)
    }),
    counter(
        "flowgauge_link_refused_total",
        "Sends that failed because the channel was full, retries included.",
        |row, _| count(row.refused),
    ),
    counter(
        "flowgauge_link_dropped_total",
        "Refused messages that their sender gave up on.",
        |row, _| count(row.dropped),
    ),
];

/// One value for each counter in a subject's list.
pub(super) type Readings = Vec<Option<f64>>;

/// The readings of each operator, in the order of the status.
pub(super) fn of_operators(run: &Snapshot) -> impl Iterator<Item = (Subject, Readings)> {
    run.status().operators.iter().enumerate().map(|(at, row)| {
        let time = run.state_seconds(at.into());
        let readings = OPERATOR.iter().map(|counter| (counter.read)(row, time));
        (Subject::Operator(row.id.clone()), readings.collect())
    })
}

pub(super) fn of_links(run: &Snapshot) -> impl Iterator<Item = (Subject, Readings)> {
    run.status().links.iter().enumerate().map(|(at, row)| {
        let blocked = run.blocked_seconds(at.into());
        let readings = LINK.iter().map(|counter| (counter.read)(row, blocked));
        (Subject::Link(row.to_ref()), readings.collect())
    })
}
