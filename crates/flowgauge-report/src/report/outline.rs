//! What the text formats of a report say, and in which order.

use std::collections::HashMap;

use flowgauge_status::numbers::{count, duration, percent, rate, timestamp};
use flowgauge_status::words::shorten;
use flowgauge_status::{Graph, OperatorStatus, Status};

use super::document::{Document, Table};
use super::time_split::{self, LEAST_SHOWN};
use super::tree::{self, Node};

/// Deeper rows are indented no further, so that the text stays linear in the size of the graph.
const DEEPEST_INDENT: usize = 24;

type Share = (&'static str, fn(&OperatorStatus) -> Option<f64>);

/// The first three always have a column. The others have one if some operator spent time so.
const SHARES: [Share; 6] = [
    (">Busy", |operator| operator.busy),
    (">Starved", |operator| operator.starved),
    (">Blocked", |operator| operator.blocked),
    (">Awaiting", |operator| operator.awaiting),
    (">Runnable", |operator| operator.runnable),
    (">Paused", |operator| operator.paused),
];

pub(super) fn document(status: &Status) -> Document {
    let mut document = opening(status);
    document.blocks.extend(body(status).blocks);
    document
}

/// The verdict, and which run it is about.
pub(super) fn opening(status: &Status) -> Document {
    let mut document = Document::default();
    document.lead(match status.verdict.text.trim() {
        "" => format!("Verdict: {}.", status.verdict.kind),
        text => text.to_owned(),
    });
    let others = status.verdicts.iter().skip(1);
    document.list(
        None,
        others.map(|other| format!("In another part: {}", other.text)),
    );
    document.paragraph(describe_run(status));
    let errors = status
        .run
        .error
        .iter()
        .filter(|error| !status.verdict.text.contains(error.as_str()))
        .map(|error| format!("Error: {error}"));
    let warnings = status
        .warnings
        .iter()
        .map(|warning| format!("Warning: {warning}"));
    document.list(None, errors.chain(warnings));
    document
}

/// The figures and the advice.
pub(super) fn body(status: &Status) -> Document {
    let mut document = Document::default();
    document.table("Operators", operators(status));
    document.table("Busy time", busy_time(status));
    document.table("Awaiting", awaiting(status));
    document.table("Source lines", lines(status));
    document.table("Links", links(status));
    document.table("Gauges", gauges(status));
    let hints = status.hints.iter();
    document.list(
        Some("Hints"),
        hints.map(|hint| format!("{} ({})", hint.text, hint.rule)),
    );
    let suggestions = status.suggestions.iter();
    let mut suggestions: Vec<_> = suggestions
        .map(|suggestion| suggestion.text.clone())
        .collect();
    // A saved report may repeat a joint suggestion for each of its operators.
    suggestions.dedup();
    suggestions.retain(|text| !text.is_empty());
    document.list(Some("Suggestions"), suggestions);
    document.table("Phases", phases(status));
    document
}

fn describe_run(status: &Status) -> String {
    let run = &status.run;
    let elapsed = duration(Some(run.elapsed_seconds));
    let mut text = format!(
        "Run {} of {}: {} after {elapsed}",
        run.id, run.name, run.state
    );
    if run.records.is_some() {
        text += &format!(", {} records delivered", count(run.records));
    }
    if run.records_per_second.is_some() {
        text += &format!(" at {}", rate(run.records_per_second));
    }
    text.push('.');
    if let Some(started) = run.started_unix_seconds.and_then(timestamp) {
        text += &format!(" Started {started}.");
    }
    if !run.labels.is_empty() {
        let labels = run
            .labels
            .iter()
            .map(|(key, value)| format!("{key}={value}"));
        text += &format!(" Labels: {}.", labels.collect::<Vec<_>>().join(", "));
    }
    if !run.covers_whole_run() {
        let window = duration(run.window_seconds);
        text += &format!(" Shares and rates cover the last {window}.");
    }
    text
}

fn operators(status: &Status) -> Table {
    let is_used = |(position, (_, share)): &(usize, &Share)| {
        let is_spent = |operator| share(operator).is_some_and(|share| share >= LEAST_SHOWN);
        *position < 3 || status.operators.iter().any(is_spent)
    };
    let shares: Vec<&Share> = (SHARES.iter().enumerate().filter(is_used))
        .map(|(_, share)| share)
        .collect();
    let headings = ["Operator", ">Workers", ">Self", ">Inclusive"].into_iter();
    let headings = headings.chain(shares.iter().map(|(heading, _)| *heading));
    let mut table = Table::new(headings.chain([">Busiest", ">In", ">Out"]));

    let graph = Graph::of(status);
    for (node, depth) in tree::walk(&graph) {
        let indent = "· ".repeat(depth.min(DEEPEST_INDENT));
        let mut row = Vec::new();
        let (busiest, records) = match node {
            Node::Scope(position) => {
                let scope = &status.scopes[position];
                row.extend([
                    format!("{indent}{}/", graph.scopes[position].name),
                    String::new(),
                ]);
                row.extend([scope.self_seconds, scope.inclusive_seconds].map(duration));
                row.extend(shares.iter().map(|_| String::new()));
                (scope.busiest_worker, [scope.records_in, scope.records_out])
            }
            Node::Operator(position) => {
                let operator = &status.operators[position];
                // Its time is its scope's self time, which has been shown.
                if operator.scope_self && depth > 0 {
                    continue;
                }
                row.extend([
                    format!("{indent}{}", operator.label()),
                    operator.workers.to_string(),
                ]);
                row.extend([operator.busy_seconds; 2].map(duration));
                row.extend(shares.iter().map(|(_, share)| percent(share(operator))));
                (
                    operator.busiest_worker,
                    [operator.records_in, operator.records_out],
                )
            }
        };
        row.push(percent(busiest));
        row.extend(records.map(count));
        table.push(row);
    }
    table
}

fn busy_time(status: &Status) -> Table {
    let mut table = Table::new([
        "Operator",
        ">Busy",
        ">Computing",
        ">Core wait",
        ">Sleeping",
        ">Disk",
        ">Network",
        ">Unknown",
    ]);
    for operator in &status.operators {
        if let Some(parts) = &operator.busy_parts
            && operator.busy >= Some(LEAST_SHOWN)
        {
            let shares = time_split::busy_parts(parts).map(|(_, share)| percent(Some(share)));
            table.push(
                [operator.label().to_owned(), percent(operator.busy)]
                    .into_iter()
                    .chain(shares),
            );
        }
    }
    table
}

fn awaiting(status: &Status) -> Table {
    let operators = status.operators.iter();
    let labels: HashMap<&str, &str> = operators.map(|row| (&*row.id, row.label())).collect();
    let mut table = Table::new(["Operator", "Waits for", ">Share"]);
    for operator in &status.operators {
        for (awaited, share) in time_split::awaited(operator, |id| labels.get(id).unwrap_or(&id)) {
            table.push([
                operator.label().to_owned(),
                awaited.to_owned(),
                percent(Some(share)),
            ]);
        }
    }
    table
}

fn lines(status: &Status) -> Table {
    let mut table = Table::new(["Line", ">Operators", ">Self"]);
    // A table of one source line, which declares every operator, would tell nothing.
    for line in status.lines.iter().filter(|_| status.lines.len() > 1) {
        table.push([
            match line.line {
                Some(number) => format!("{}:{number}", line.file),
                None => line.file.to_string(),
            },
            line.operators.to_string(),
            duration(line.busy_seconds),
        ]);
    }
    table
}

fn gauges(status: &Status) -> Table {
    let mut table = Table::new(["Operator", "Gauge", ">Now", ">Peak"]);
    for operator in &status.operators {
        for gauge in &operator.gauges {
            table.push([
                operator.called().to_string(),
                gauge.name.to_string(),
                count(gauge.value),
                count(gauge.peak),
            ]);
        }
    }
    table
}

fn links(status: &Status) -> Table {
    let any_refused = status.links.iter().any(|link| link.refused > Some(0));
    let headings = [
        "Link",
        ">Records",
        ">Blocked",
        ">Utilization",
        ">Fullest",
        ">Longest wait",
        ">Channels",
        "Overloaded",
    ];
    let refusal_headings = [">Refused", ">Dropped"].into_iter().filter(|_| any_refused);
    let mut table = Table::new(headings.into_iter().chain(refusal_headings));
    for link in &status.links {
        // The table leaves out the cells for which it has no heading.
        table.push([
            link.to_ref().to_string(),
            count(link.records),
            percent(link.blocked),
            percent(link.utilization),
            percent(link.peak_utilization),
            duration(link.longest_blocked_seconds),
            link.channels.to_string(),
            match (link.overloaded, link.channels_overloaded) {
                (true, _) => "yes".to_owned(),
                (false, 0) => "no".to_owned(),
                (false, some) => format!("{some} of {}", link.channels),
            },
            count(link.refused),
            count(link.dropped),
        ]);
    }
    table
}

fn phases(status: &Status) -> Table {
    let mut table = Table::new([">From", ">To", "Verdict", "Names"]);
    for phase in &status.phases {
        let operators = phase.operators.iter().map(ToString::to_string);
        let names: Vec<String> = operators
            .chain(phase.links.iter().map(ToString::to_string))
            .collect();
        table.push([
            duration(Some(phase.start_seconds)),
            duration(Some(phase.end_seconds)),
            phase.kind.to_string(),
            shorten(&names.join(", "), 200).into_owned(),
        ]);
    }
    table
}
