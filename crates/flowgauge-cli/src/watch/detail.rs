//! All that the status says about one operator or one link.

use flowgauge_report::report::latency::spread;
use flowgauge_report::report::time_split::{self, LEAST_SHOWN};
use flowgauge_status::numbers::{compact, count, credit, duration, percent};
use flowgauge_status::{LengthSummary, LinkStatus, OperatorStatus, Status};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};

use super::tables::{BLOCKED, BUSY, STARVED, bar};
use crate::output::one_line;

const BAR_LENGTH: u16 = 20;

pub(super) fn operator(status: &Status, operator: &OperatorStatus) -> Vec<Line<'static>> {
    let mut about = vec![
        operator.state.to_string(),
        format!("workers: {}", operator.workers),
    ];
    about.extend(Some(operator.kind.to_string()).filter(|kind| !kind.is_empty()));
    about.extend(operator.scope.iter().map(|scope| format!("in {scope}")));
    about.extend(operator.location.iter().map(ToString::to_string));
    let mut lines = vec![text(&about.join(" · "))];

    lines.extend([
        share("busy", operator.busy, BUSY),
        share("starved", operator.starved, STARVED),
        share("blocked", operator.blocked, BLOCKED),
    ]);
    for (label, value) in [
        ("awaiting", operator.awaiting),
        ("runnable", operator.runnable),
        ("paused", operator.paused),
    ] {
        if value.is_some_and(|value| value >= LEAST_SHOWN) {
            lines.push(share(label, value, Color::Blue));
        }
    }
    let busy_parts = operator.busy_parts.as_deref().map(time_split::busy_parts);
    lines.extend(parts("busy with", busy_parts.into_iter().flatten()));
    let awaited = time_split::awaited(operator, |id| {
        status.operator(id).map_or(id, OperatorStatus::label)
    });
    lines.extend(parts("waits for", awaited));
    let slots = operator.slots.as_deref().map(time_split::slots_in_use);
    lines.extend(slots.map(|slots| field("in use", slots)));
    if operator.worker_busy.len() > 1 {
        const LEVELS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
        let levels = operator
            .worker_busy
            .iter()
            .map(|busy| LEVELS[(busy.clamp(0.0, 1.0) * 7.0).round() as usize]);
        let busiest = format!("  busiest {}", percent(operator.busiest_worker));
        lines.push(Line::from(vec![
            label("workers"),
            levels.collect::<String>().fg(BUSY),
            busiest.into(),
        ]));
    }
    let sends = status.links.iter().any(|link| link.source == operator.id);
    lines.extend([
        field(
            "records in",
            flow(operator.records_in, operator.records_in_per_second),
        ),
        field(
            "records out",
            flow(operator.records_out, operator.records_out_per_second),
        ),
        field(
            "busy time",
            format!(
                "{}, {} per record {}",
                duration(operator.busy_seconds),
                duration(operator.seconds_per_record),
                if sends { "sent" } else { "taken" }
            ),
        ),
        field("per record", spread(operator.record_time.as_deref())),
        field("steps", lengths(operator.steps)),
        field("blocked for", lengths(operator.blocked_waits)),
        field("starved for", lengths(operator.starved_waits)),
    ]);
    lines.extend(time_split::perf_command(operator).map(|command| field("profile", command)));
    let suggestions = status
        .suggestions
        .iter()
        .filter(|it| it.operator == operator.id || it.together_with.contains_key(&operator.id))
        .map(|it| &it.text);
    let hints = status
        .hints
        .iter()
        .filter(|hint| hint.operator == operator.id)
        .map(|hint| &hint.text);
    let mut advice: Vec<_> = suggestions.chain(hints).collect();
    advice.dedup();
    lines.extend(advice.into_iter().map(|advice| bullet(advice)));
    lines
}

pub(super) fn link(status: &Status, link: &LinkStatus) -> Vec<Line<'static>> {
    if link.inferred {
        let [forth, back] = if link.undirected {
            ["waits", "waited for"]
        } else {
            ["blocked", "starved"]
        };
        return vec![
            text("Found from which operator wakes which. Only its waits are seen."),
            share(forth, link.blocked, BLOCKED),
            share(back, link.starved, STARVED),
        ];
    }
    let amount = |value| credit(value, link.unit);
    let waits = format!(
        "{}, the longest {}",
        count(link.blocked_wait_count),
        duration(link.longest_blocked_seconds)
    );
    let mut lines = vec![
        field(
            "channels",
            format!("{}, {} overloaded", link.channels, link.channels_overloaded),
        ),
        share("blocked", link.blocked, BLOCKED),
        share("starved", link.starved, STARVED),
        share("in use", link.utilization, Color::Blue),
        field(
            "credit",
            if link.unbounded {
                "unbounded".to_owned()
            } else {
                amount(link.maximum)
            },
        ),
        field("available", amount(link.available)),
        field("in flight", amount(link.in_flight)),
        field("queued", amount(link.queued)),
    ];
    for (label, value) in [("stashed", link.stashed), ("discarded", link.discarded)] {
        if value.is_some_and(|value| value > 0) {
            lines.push(field(label, amount(value)));
        }
    }
    lines.extend([
        field("records", flow(link.records, link.records_per_second)),
        field("queue wait", spread(link.queue_wait.as_deref())),
        field("waits", waits),
    ]);
    if link.refused > Some(0) {
        lines.extend([
            field("refused", flow(link.refused, link.refused_per_second)),
            field("dropped", flow(link.dropped, link.dropped_per_second)),
        ]);
    }
    let name = Some(link.to_ref());
    lines.extend(
        status
            .hints
            .iter()
            .filter(|hint| hint.link == name)
            .map(|hint| bullet(&hint.text)),
    );
    lines
}

pub(super) fn text(text: &str) -> Line<'static> {
    one_line(text).into_owned().into()
}

pub(super) fn bullet(advice: &str) -> Line<'static> {
    text(&format!("• {advice}"))
}

fn label(label: &str) -> Span<'static> {
    format!("{label:<12}").dim()
}

fn field(name: &str, value: String) -> Line<'static> {
    Line::from(vec![label(name), value.into()])
}

fn share(name: &str, value: Option<f64>, colour: Color) -> Line<'static> {
    std::iter::once(label(name))
        .chain(bar(value, BAR_LENGTH, colour))
        .collect()
}

/// A line for each part of a share that is worth showing. The first line has the label.
fn parts<'a>(
    name: &str,
    parts: impl IntoIterator<Item = (&'a str, f64)>,
) -> impl Iterator<Item = Line<'static>> {
    let shown = parts.into_iter().filter(|(_, share)| *share >= LEAST_SHOWN);
    let names = std::iter::once(name).chain(std::iter::repeat(""));
    shown.zip(names).map(|((part, share), name)| {
        field(
            name,
            format!("{:>4} {}", percent(Some(share)), one_line(part)),
        )
    })
}

fn flow(records: Option<u64>, rate: Option<f64>) -> String {
    format!("{}, {} per second", count(records), compact(rate))
}

fn lengths(summary: Option<LengthSummary>) -> String {
    let Some(summary) = summary else {
        return duration(None);
    };
    let [median, p99, longest] = [
        summary.p50_seconds,
        summary.p99_seconds,
        summary.longest_seconds,
    ]
    .map(Some)
    .map(duration);
    format!("median {median}, p99 {p99}, longest {longest}")
}
