//! What the text formats of a report say, and in which order.

use flowgauge_status::names::{self, Labels};
use flowgauge_status::numbers::{count, duration, percent, rate, timestamp};
use flowgauge_status::words::{counted, shorten};
use flowgauge_status::{Graph, LineStatus, OperatorStatus, OtherParts, Status, Throughput};

use super::document::{Document, Table};
use super::inside;
use super::time_split::{self, LEAST_SHOWN};
use super::tree::{self, Node};
use super::{latency, top};

/// Deeper rows are indented no further, so that the text stays linear in the size of the graph.
const DEEPEST_INDENT: usize = 24;

/// A graph with more operators than this is summed up, since nobody reads its tables through.
const MOST_OPERATORS: usize = 30;
/// How many hints, suggestions and verdicts of other parts such a summary lists.
const MOST_IN_SUMMARY: usize = 3;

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

/// The whole report of a small graph, and the summary of a large one.
pub(super) fn brief(status: &Status) -> Document {
    if status.operators.len() <= MOST_OPERATORS {
        return whole(status);
    }
    let mut document = summary(status, MOST_IN_SUMMARY);
    document.paragraph(format!(
        "For all {} and {}, use flowgauge report --all.",
        counted(status.operators.len() as u64, "operator"),
        counted(status.links.len() as u64, "link"),
    ));
    document
}

pub(super) fn whole(status: &Status) -> Document {
    let mut document = summary(status, usize::MAX);
    document.blocks.extend(tables(status).blocks);
    document
}

/// The verdict, which run it is about, what to do, and in a large graph where the time went. No list
/// has more than `most` items.
pub(super) fn summary(status: &Status, most: usize) -> Document {
    let first = |mut items: Vec<String>| {
        if items.len() > most {
            let more = items.split_off(most).len();
            items.push(format!("And {more} more."));
        }
        items
    };
    let mut document = Document::default();
    document.lead(match status.verdict.text.trim() {
        "" => format!("Verdict: {}.", status.verdict.kind),
        text => text.to_owned(),
    });
    let others = OtherParts::of(status);
    let listed = (others.listed.iter()).map(|other| format!("In another part: {}", other.text));
    document.list(
        None,
        first(listed.collect()).into_iter().chain(others.summary()),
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
    let suggestions = status.suggestions.iter();
    let mut suggestions: Vec<_> = suggestions
        .map(|suggestion| suggestion.text.clone())
        .collect();
    // A saved report may repeat a joint suggestion for each of its operators.
    suggestions.dedup();
    suggestions.retain(|text| !text.is_empty());
    document.list(Some("Suggestions"), first(suggestions));
    let hints = (status.hints.iter()).map(|hint| format!("{} ({})", hint.text, hint.rule));
    document.list(Some("Hints"), first(hints.collect()));
    document.list(Some("What next"), inside::next_steps(status));
    if status.operators.len() > MOST_OPERATORS {
        document.blocks.extend(top::document(status).blocks);
    }
    document
}

/// Every operator, link and phase.
pub(super) fn tables(status: &Status) -> Document {
    let labels = Labels::new(status);
    let mut document = Document::default();
    document.table("Operators", operators(status));
    document.table("Busy time", busy_time(status));
    document.table("Awaiting", awaiting(status, &labels));
    document.table("Slots", inside::slots(status));
    document.table("Time by the line that declares the operator", lines(status));
    document.table("Links", links(status, &labels));
    document
        .blocks
        .extend(latency::document(status, &labels).blocks);
    document.table("Gauges", gauges(status));
    document.table("Phases", phases(status, &labels));
    document
}

fn describe_run(status: &Status) -> String {
    let run = &status.run;
    let elapsed = duration(Some(run.elapsed_seconds));
    let mut text = format!(
        "Run {} of {}: {} after {elapsed}",
        run.id, run.name, run.state
    );
    let throughput = Throughput::of(status);
    if let Some(records) = throughput.records {
        text += &format!(", {} {}", counted(records, "record"), throughput.verb());
    }
    if throughput.per_second.is_some() {
        text += &format!(" at {}", rate(throughput.per_second));
    }
    if throughput.is_read && run.records.is_some() {
        text += &format!(", {} delivered", count(run.records));
    }
    text.push('.');
    if let Some(latency) = latency::describe(status) {
        text += &format!(" {latency}");
    }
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
    let scope_names = names::of_scopes(&graph);
    for (node, depth) in tree::walk(&graph) {
        let indent = "· ".repeat(depth.min(DEEPEST_INDENT));
        let mut row = Vec::new();
        let (busiest, records) = match node {
            Node::Scope(position) => {
                let scope = &status.scopes[position];
                row.extend([format!("{indent}{}/", scope_names[position]), String::new()]);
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

fn awaiting(status: &Status, labels: &Labels) -> Table {
    let mut table = Table::new(["Operator", "Waits for", ">Share"]);
    for operator in &status.operators {
        for (awaited, share) in time_split::awaited(operator, |id| labels.of(id)) {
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
            place(line),
            line.operators.to_string(),
            duration(line.busy_seconds),
        ]);
    }
    table
}

pub(super) fn place(line: &LineStatus) -> String {
    match line.line {
        Some(number) => format!("{}:{number}", line.file),
        None => line.file.to_string(),
    }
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

fn links(status: &Status, labels: &Labels) -> Table {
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
            labels.of_link(&link.to_ref()),
            count(link.records),
            percent(link.blocked),
            percent(link.utilization),
            percent(link.peak_utilization),
            duration(link.longest_blocked_seconds),
            count((!link.inferred).then_some(link.channels.into())),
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

fn phases(status: &Status, labels: &Labels) -> Table {
    let mut table = Table::new([">From", ">To", "Verdict", "Names"]);
    for phase in &status.phases {
        let operators = phase.operators.iter().map(|id| labels.of(id).to_owned());
        let names: Vec<String> = operators
            .chain(phase.links.iter().map(|link| labels.of_link(link)))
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
