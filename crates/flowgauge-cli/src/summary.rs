//! A status in plain text: one line while the run goes on, and a page when it has ended.

use flowgauge_report::report::{Table, latency, time_split::LEAST_SHOWN};
use flowgauge_status::names::{Labels, abbreviate};
use flowgauge_status::numbers::{compact, count, duration, percent};
use flowgauge_status::{State, Status, Throughput, VerdictKind};

use crate::output::one_line;

/// How many operators, links and hints a summary lists. The report has all of them.
const LISTED: usize = 20;
const LONGEST_NAME: usize = 60;

/// The time, the throughput and the verdict.
pub(crate) fn line(status: &Status) -> String {
    let run = &status.run;
    let state = if run.state == State::Running {
        String::new()
    } else {
        format!("  {}", run.state)
    };
    let throughput = Throughput::of(status);
    let line = format!(
        "{:5.1} s{state}  {:>5} {}/s  {}",
        run.elapsed_seconds,
        compact(throughput.per_second),
        throughput.noun(),
        verdict(status)
    );
    one_line(&line).into_owned()
}

fn verdict(status: &Status) -> String {
    match status.verdict.kind {
        VerdictKind::None => status.verdict.text.clone(),
        kind => format!("{kind}: {}", status.verdict.text),
    }
}

/// What to say when a run has ended.
pub(crate) fn closing(report: &Status) -> String {
    let run = &report.run;
    let ending = if run.state == State::Killed {
        "was killed"
    } else {
        run.state.as_str()
    };
    let throughput = Throughput::of(report);
    let mut lines = vec![format!(
        "Run {} of {} {ending} after {}: {} records {}, {} per second.",
        run.id,
        run.name,
        duration(Some(run.elapsed_seconds)),
        count(throughput.records),
        throughput.verb(),
        compact(throughput.per_second)
    )];
    lines.extend(run.error.iter().map(|error| format!("Cause: {error}")));
    lines.extend(latency::describe(report));
    lines.extend([verdict(report), String::new()]);
    lines.extend(operators(report));
    if !report.links.is_empty() {
        lines.push(String::new());
        lines.extend(links(report));
    }
    let advice: Vec<_> = advice(report)
        .take(LISTED)
        .map(|text| format!("- {text}"))
        .collect();
    if !advice.is_empty() {
        lines.push(String::new());
        lines.extend(advice);
    }
    lines
        .iter()
        .map(|line| one_line(line))
        .collect::<Vec<_>>()
        .join("\n")
}

/// Warnings, suggestions and hints, the most pressing first.
pub(crate) fn advice(status: &Status) -> impl Iterator<Item = &String> {
    let mut suggestions: Vec<_> = status.suggestions.iter().map(|it| &it.text).collect();
    // The engine that `watch` follows may repeat a joint suggestion for each of its operators.
    suggestions.dedup();
    status
        .warnings
        .iter()
        .chain(suggestions)
        .chain(status.hints.iter().map(|hint| &hint.text))
}

fn operators(report: &Status) -> Vec<String> {
    let heading = [
        "operator",
        ">workers",
        ">in",
        ">out",
        ">busy",
        ">starved",
        ">blocked",
        ">awaiting",
    ];
    let any_awaits =
        (report.operators.iter()).any(|operator| operator.awaiting >= Some(LEAST_SHOWN));
    table(
        &heading[..if any_awaits { 8 } else { 7 }],
        &report.operators,
        |operator| operator.busiest_worker,
        |operator| {
            [
                operator.label().to_owned(),
                operator.workers.to_string(),
                count(operator.records_in),
                count(operator.records_out),
                percent(operator.busy),
                percent(operator.starved),
                percent(operator.blocked),
                percent(operator.awaiting),
            ]
        },
    )
}

fn links(report: &Status) -> Vec<String> {
    let heading = [
        "link",
        ">records",
        ">blocked",
        ">credit used",
        ">refused",
        ">dropped",
    ];
    let labels = Labels::new(report);
    let any_refused = report.links.iter().any(|link| link.refused > Some(0));
    table(
        &heading[..if any_refused { 6 } else { 4 }],
        &report.links,
        |link| link.pressure,
        |link| {
            [
                labels.of_link(&link.to_ref()),
                count(link.records),
                percent(link.blocked),
                percent(link.utilization),
                count(link.refused),
                count(link.dropped),
            ]
        },
    )
}

/// If there are too many rows, those with the highest weight are kept. Cells without a heading
/// are left out.
fn table<T, const N: usize>(
    heading: &[&str],
    items: &[T],
    weight: impl Fn(&T) -> Option<f64>,
    cells: impl Fn(&T) -> [String; N],
) -> Vec<String> {
    let mut listed: Vec<_> = items.iter().collect();
    if listed.len() > LISTED {
        listed.sort_by(|left, right| {
            weight(right)
                .unwrap_or(0.0)
                .total_cmp(&weight(left).unwrap_or(0.0))
        });
        listed.truncate(LISTED);
    }
    let mut table = Table::new(heading.iter().copied());
    let rows: Vec<_> = listed.into_iter().map(cells).collect();
    let names: Vec<_> = rows.iter().map(|row| row[0].as_str()).collect();
    for (name, row) in abbreviate(&names, LONGEST_NAME).into_iter().zip(&rows) {
        table.push(
            [name.into_owned()]
                .into_iter()
                .chain(row[1..].iter().cloned()),
        );
    }
    let mut lines: Vec<_> = table.to_text().lines().map(str::to_owned).collect();
    if items.len() > LISTED {
        lines.push(format!("and {} more", items.len() - LISTED));
    }
    lines
}
