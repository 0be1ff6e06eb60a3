//! Which figures of a live run become gauges.
//!
//! Several runs of a workflow can be live at once, and they share its series. The function that
//! declares a gauge says how their values are combined.

use flowgauge_status::{LinkStatus, OperatorStatus, State, Status};

use super::counters::count;

pub(super) struct Gauge<Row> {
    pub(super) name: &'static str,
    pub(super) help: &'static str,
    read: Read<Row>,
    combine: fn(&[f64]) -> f64,
}

type Read<Row> = fn(&Row) -> Option<f64>;

impl<Row> Gauge<Row> {
    /// The value over one subject's `rows`, of which each live run has one. `None` if no run knows it.
    pub(super) fn value(&self, rows: &[&Row]) -> Option<f64> {
        let known: Vec<f64> = rows.iter().filter_map(|row| (self.read)(row)).collect();
        (!known.is_empty()).then(|| (self.combine)(&known))
    }
}

const fn sum<Row>(name: &'static str, help: &'static str, read: Read<Row>) -> Gauge<Row> {
    Gauge {
        name,
        help,
        read,
        combine: |values| values.iter().sum(),
    }
}

const fn mean<Row>(name: &'static str, help: &'static str, read: Read<Row>) -> Gauge<Row> {
    Gauge {
        name,
        help,
        read,
        combine: |values| values.iter().sum::<f64>() / values.len() as f64,
    }
}

const fn highest<Row>(name: &'static str, help: &'static str, read: Read<Row>) -> Gauge<Row> {
    Gauge {
        name,
        help,
        read,
        combine: |values| values.iter().copied().fold(f64::MIN, f64::max),
    }
}

pub(super) const RUN: &[Gauge<Status>] = &[
    highest(
        "flowgauge_run_elapsed_seconds",
        "Time since the run began.",
        |status| Some(status.run.elapsed_seconds),
    ),
    highest(
        "flowgauge_run_paused",
        "1 while the run is paused.",
        |status| Some((status.run.state == State::Paused).into()),
    ),
    highest(
        "flowgauge_run_latency_p50_seconds",
        "The median time from a stamped record's making to the end of the last work on it.",
        |status| status.run.latency?.p50_seconds,
    ),
    highest(
        "flowgauge_run_latency_p99_seconds",
        "The 99th percentile of that time.",
        |status| status.run.latency?.p99_seconds,
    ),
    highest(
        "flowgauge_run_estimated_latency_seconds",
        "The sum of the mean times along the slowest path.",
        |status| Some(status.slowest_path.as_ref()?.estimated_seconds),
    ),
];

pub(super) const OPERATOR: &[Gauge<OperatorStatus>] = &[
    sum("flowgauge_operator_workers", "Live workers.", |row| {
        Some(row.live_workers.into())
    }),
    mean(
        "flowgauge_operator_busy_ratio",
        "Share of the recent window spent working.",
        |row| row.busy,
    ),
    mean(
        "flowgauge_operator_starved_ratio",
        "Share spent waiting for input.",
        |row| row.starved,
    ),
    mean(
        "flowgauge_operator_blocked_ratio",
        "Share spent waiting for credit or room.",
        |row| row.blocked,
    ),
    mean(
        "flowgauge_operator_awaiting_ratio",
        "Share spent waiting on something that has no probe.",
        |row| row.awaiting,
    ),
    mean(
        "flowgauge_operator_runnable_ratio",
        "Share spent waiting for a thread.",
        |row| row.runnable,
    ),
    mean(
        "flowgauge_operator_paused_ratio",
        "Share spent held by the user.",
        |row| row.paused,
    ),
    highest(
        "flowgauge_operator_busiest_worker_ratio",
        "The largest busy share of one worker.",
        |row| row.busiest_worker,
    ),
    highest(
        "flowgauge_operator_record_time_p50_seconds",
        "The median time that a record spends in it, awaits included.",
        |row| row.record_time.as_ref()?.p50_seconds,
    ),
    highest(
        "flowgauge_operator_record_time_p99_seconds",
        "The 99th percentile of that time.",
        |row| row.record_time.as_ref()?.p99_seconds,
    ),
];

pub(super) const LINK: &[Gauge<LinkStatus>] = &[
    mean(
        "flowgauge_link_blocked_ratio",
        "Share of the recent window in which senders waited on it.",
        |row| row.blocked,
    ),
    highest(
        "flowgauge_link_overloaded",
        "1 while it is overloaded.",
        |row| Some(row.overloaded.into()),
    ),
    mean(
        "flowgauge_link_utilization_ratio",
        "Credit in use over the maximum.",
        |row| row.utilization,
    ),
    highest(
        "flowgauge_link_peak_utilization_ratio",
        "Utilization of the fullest channel.",
        |row| row.peak_utilization,
    ),
    highest(
        "flowgauge_link_queue_wait_p50_seconds",
        "The median time that a message waits in its queue.",
        |row| row.queue_wait.as_ref()?.p50_seconds,
    ),
    highest(
        "flowgauge_link_queue_wait_p99_seconds",
        "The 99th percentile of that time.",
        |row| row.queue_wait.as_ref()?.p99_seconds,
    ),
    highest(
        "flowgauge_link_queue_wait_longest_seconds",
        "The longest recent wait in its queue, or the age of its oldest message.",
        |row| row.queue_wait.as_ref()?.longest_seconds,
    ),
    sum("flowgauge_link_channels", "Channels.", |row| {
        Some(row.channels.into())
    }),
    sum(
        "flowgauge_link_channels_overloaded",
        "Channels that are overloaded.",
        |row| Some(row.channels_overloaded.into()),
    ),
];

/// These carry the link's unit as a label.
pub(super) const CREDIT: &[Gauge<LinkStatus>] = &[
    sum(
        "flowgauge_link_credit_maximum",
        "The most credit that can be in use.",
        |row| count(row.maximum),
    ),
    sum(
        "flowgauge_link_credit_in_flight",
        "Credit sent and not yet acknowledged.",
        |row| count(row.in_flight),
    ),
    sum(
        "flowgauge_link_credit_queued",
        "Credit that waits at the receivers.",
        |row| count(row.queued),
    ),
    sum(
        "flowgauge_link_credit_stashed",
        "Credit that senders hold back for lack of room.",
        |row| count(row.stashed),
    ),
];
