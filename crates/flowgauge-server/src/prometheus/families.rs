//! Which figures of a status become metrics. A name that ends in `_total` is a counter.

use flowgauge_status::{LinkStatus, OperatorStatus, State, Status};

pub(super) struct Metric<Row> {
    pub(super) name: &'static str,
    pub(super) help: &'static str,
    pub(super) read: fn(&Row) -> Option<f64>,
}

const fn metric<Row>(
    name: &'static str,
    help: &'static str,
    read: fn(&Row) -> Option<f64>,
) -> Metric<Row> {
    Metric { name, help, read }
}

fn count(value: Option<u64>) -> Option<f64> {
    value.map(|value| value as f64)
}

pub(super) const RUN: &[Metric<Status>] = &[
    metric(
        "flowgauge_run_elapsed_seconds",
        "Time since the run began.",
        |status| Some(status.run.elapsed_seconds),
    ),
    metric(
        "flowgauge_run_paused",
        "1 while the run is paused.",
        |status| Some((status.run.state == State::Paused).into()),
    ),
    metric(
        "flowgauge_run_records_total",
        "Records taken by operators that have no output link.",
        |status| count(status.run.records),
    ),
];

pub(super) const OPERATOR: &[Metric<OperatorStatus>] = &[
    metric("flowgauge_operator_workers", "Live workers.", |row| {
        Some(row.live_workers.into())
    }),
    metric(
        "flowgauge_operator_failures_total",
        "Workers that failed.",
        |row| Some(row.failures as f64),
    ),
    metric(
        "flowgauge_operator_records_in_total",
        "Records taken.",
        |row| count(row.records_in),
    ),
    metric(
        "flowgauge_operator_records_out_total",
        "Records sent.",
        |row| count(row.records_out),
    ),
    metric("flowgauge_operator_bytes_in_total", "Bytes taken.", |row| {
        count(row.bytes_in)
    }),
    metric("flowgauge_operator_bytes_out_total", "Bytes sent.", |row| {
        count(row.bytes_out)
    }),
    metric(
        "flowgauge_operator_busy_seconds_total",
        "Time at work, summed over workers.",
        |row| row.busy_seconds,
    ),
    metric(
        "flowgauge_operator_idle_seconds_total",
        "All other time, summed over workers.",
        |row| row.idle_seconds,
    ),
    metric(
        "flowgauge_operator_cpu_seconds_total",
        "Processor time of the workers' threads.",
        |row| row.cpu_seconds,
    ),
    metric(
        "flowgauge_operator_busy_ratio",
        "Share of the recent window spent working.",
        |row| row.busy,
    ),
    metric(
        "flowgauge_operator_starved_ratio",
        "Share spent waiting for input.",
        |row| row.starved,
    ),
    metric(
        "flowgauge_operator_blocked_ratio",
        "Share spent waiting for credit or room.",
        |row| row.blocked,
    ),
    metric(
        "flowgauge_operator_awaiting_ratio",
        "Share spent waiting on something that has no probe.",
        |row| row.awaiting,
    ),
    metric(
        "flowgauge_operator_runnable_ratio",
        "Share spent waiting for a thread.",
        |row| row.runnable,
    ),
    metric(
        "flowgauge_operator_paused_ratio",
        "Share spent held by the user.",
        |row| row.paused,
    ),
    metric(
        "flowgauge_operator_busiest_worker_ratio",
        "The largest busy share of one worker.",
        |row| row.busiest_worker,
    ),
];

pub(super) const LINK: &[Metric<LinkStatus>] = &[
    metric(
        "flowgauge_link_blocked_ratio",
        "Share of the recent window in which senders waited on it.",
        |row| row.blocked,
    ),
    metric(
        "flowgauge_link_overloaded",
        "1 while it is overloaded.",
        |row| Some(row.overloaded.into()),
    ),
    metric(
        "flowgauge_link_utilization_ratio",
        "Credit in use over the maximum.",
        |row| row.utilization,
    ),
    metric(
        "flowgauge_link_peak_utilization_ratio",
        "Utilization of the fullest channel.",
        |row| row.peak_utilization,
    ),
    metric("flowgauge_link_channels", "Channels.", |row| {
        Some(row.channels.into())
    }),
    metric(
        "flowgauge_link_channels_overloaded",
        "Channels that are overloaded.",
        |row| Some(row.channels_overloaded.into()),
    ),
    metric("flowgauge_link_messages_total", "Messages sent.", |row| {
        count(row.messages)
    }),
    metric("flowgauge_link_records_total", "Records sent.", |row| {
        count(row.records)
    }),
    metric("flowgauge_link_bytes_total", "Bytes sent.", |row| {
        count(row.bytes)
    }),
    metric(
        "flowgauge_link_refused_total",
        "Sends that failed because the channel was full, retries included.",
        |row| count(row.refused),
    ),
    metric(
        "flowgauge_link_dropped_total",
        "Refused messages that their sender gave up on.",
        |row| count(row.dropped),
    ),
];

/// These carry the link's unit as a label.
pub(super) const CREDIT: &[Metric<LinkStatus>] = &[
    metric(
        "flowgauge_link_credit_maximum",
        "The most credit that can be in use.",
        |row| count(row.maximum),
    ),
    metric(
        "flowgauge_link_credit_in_flight",
        "Credit sent and not yet acknowledged.",
        |row| count(row.in_flight),
    ),
    metric(
        "flowgauge_link_credit_queued",
        "Credit that waits at the receivers.",
        |row| count(row.queued),
    ),
    metric(
        "flowgauge_link_credit_stashed",
        "Credit that senders hold back for lack of room.",
        |row| count(row.stashed),
    ),
];
