//! How long records took, and where they waited.

use flowgauge_status::names::Labels;
use flowgauge_status::numbers::{count, duration, percent};
use flowgauge_status::{Latency, LegKind, Status};

use super::document::{Document, Table};

/// The run's end-to-end latency as a sentence, if its records carry stamps.
pub fn describe(status: &Status) -> Option<String> {
    Some(format!(
        "From end to end: {}.",
        spread(Some(&status.run.latency?))
    ))
}

/// The figures that are known, as `median 1.20 ms, p99 8.00 ms, longest 9.50 ms`.
pub fn spread(latency: Option<&Latency>) -> String {
    let Some(latency) = latency else {
        return duration(None);
    };
    let figures = [
        ("median", latency.p50_seconds),
        (
            "mean",
            latency
                .mean_seconds
                .filter(|_| latency.p50_seconds.is_none()),
        ),
        ("p99", latency.p99_seconds),
        ("longest", latency.longest_seconds),
    ];
    let known = figures.iter().filter(|(_, seconds)| seconds.is_some());
    let known = known.map(|(name, seconds)| format!("{name} {}", duration(*seconds)));
    known.collect::<Vec<_>>().join(", ")
}

pub(super) fn document(status: &Status, labels: &Labels) -> Document {
    let mut document = Document::default();
    document.table("Latency", distributions(status, labels));
    document.table("Slowest path, estimated", slowest_path(status, labels));
    document
}

fn distributions(status: &Status, labels: &Labels) -> Table {
    let run = (status.run.latency.iter()).map(|latency| ("End to end".to_owned(), latency));
    let queues = status.links.iter().filter_map(|link| {
        let wait = link.queue_wait.as_deref()?;
        Some((format!("Queue {}", labels.of_link(&link.to_ref())), wait))
    });
    let operators = status.operators.iter().filter_map(|operator| {
        let time = operator.record_time.as_deref()?;
        Some((format!("In {}", operator.label()), time))
    });
    let mut table = Table::new([
        "Where", ">Timed", ">Mean", ">Median", ">p90", ">p99", ">Longest",
    ]);
    for (name, latency) in run.chain(queues).chain(operators) {
        let times = [
            latency.mean_seconds,
            latency.p50_seconds,
            latency.p90_seconds,
            latency.p99_seconds,
            latency.longest_seconds,
        ];
        table.push(
            [name, count(Some(latency.count))]
                .into_iter()
                .chain(times.map(duration)),
        );
    }
    table
}

fn slowest_path(status: &Status, labels: &Labels) -> Table {
    let mut table = Table::new(["Leg", ">Mean", ">Share"]);
    let Some(path) = &status.slowest_path else {
        return table;
    };
    for leg in &path.legs {
        let operator = labels.of(&leg.operator);
        let name = match leg.kind {
            LegKind::Queue => format!("In the queue before {operator}"),
            LegKind::Blocked => format!("In {operator}, waiting for room"),
            LegKind::Batch => format!("In {operator}, waiting for its batch's timer"),
            _ => format!("In {operator}"),
        };
        let share = Some(leg.seconds / path.estimated_seconds).filter(|share| share.is_finite());
        table.push([name, duration(Some(leg.seconds)), percent(share)]);
    }
    table
}
