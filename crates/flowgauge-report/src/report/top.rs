//! Where the time went, in a few rows: by operator, by kind and by source line.

use std::collections::BTreeMap;

use flowgauge_status::numbers::{count, duration, percent};
use flowgauge_status::{Status, names::abbreviate};

use super::document::{Document, Table};

/// The rows of each list.
const LISTED: usize = 5;
const NAME_WIDTH: usize = 50;

/// A name, how many operators it stands for, and their self time.
type Row = (String, u64, f64);

pub(super) fn document(status: &Status) -> Document {
    let timed = || (status.operators.iter()).filter_map(|row| Some((row, row.busy_seconds?)));
    let total: f64 = timed().map(|(_, seconds)| seconds).sum();
    let mut kinds: BTreeMap<&str, (u64, f64)> = BTreeMap::new();
    for (row, seconds) in timed() {
        let sum = kinds.entry(row.kind_or_name()).or_default();
        *sum = (sum.0 + 1, sum.1 + seconds);
    }
    let operators = timed().map(|(row, seconds)| {
        // By its name alone, a scope's own work would pass for the whole scope.
        let own = if row.scope_self { ", own work" } else { "" };
        (format!("{}{own}", row.called()), 1, seconds)
    });
    let kinds = (kinds.into_iter()).map(|(kind, sum)| (kind.to_owned(), sum.0, sum.1));
    let lines = status.lines.iter().filter_map(|line| {
        Some((
            super::outline::place(line),
            line.operators.into(),
            line.busy_seconds?,
        ))
    });

    let mut document = Document::default();
    document.table(
        "Time by operator",
        table("Operator", operators.collect(), total),
    );
    for (heading, column, rows) in [
        ("Time by kind", "Kind", kinds.collect::<Vec<_>>()),
        (
            "Time by the line that declares the operator",
            "Line",
            lines.collect(),
        ),
    ] {
        // One group of all operators, or a group for each, would tell nothing new.
        if rows.len() > 1 && rows.iter().any(|row| row.1 > 1) {
            document.table(heading, table(column, rows, total));
        }
    }
    document
}

fn table(column: &str, mut rows: Vec<Row>, total: f64) -> Table {
    let are_groups = rows.iter().any(|row| row.1 > 1);
    let headings = [column, ">Self", ">Share", ">Operators"];
    let mut table = Table::new(headings.into_iter().take(if are_groups { 4 } else { 3 }));
    rows.retain(|row| row.2 > 0.0);
    rows.sort_by(|one, other| other.2.total_cmp(&one.2));
    let names: Vec<_> = rows.iter().map(|row| row.0.as_str()).collect();
    for (name, row) in abbreviate(&names, NAME_WIDTH)
        .into_iter()
        .zip(&rows)
        .take(LISTED)
    {
        table.push([
            name.into_owned(),
            duration(Some(row.2)),
            percent(Some(row.2 / total)),
            count(Some(row.1)),
        ]);
    }
    table
}
