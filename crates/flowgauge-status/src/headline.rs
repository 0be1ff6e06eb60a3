//! What every view of a run puts first: one rate, and the verdicts that are worth reading.

use std::collections::HashSet;

use serde::Serialize;

use crate::{
    model::{Status, Verdict, VerdictKind},
    words::grouped,
};

/// A run that reads more than this many records for each that it delivers is measured by what it reads.
const READ_PER_DELIVERED: u64 = 10;

/// The rate that says how fast a run goes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Throughput {
    /// Whether it counts the records that the sources read. Otherwise it counts those delivered.
    pub is_read: bool,
    /// How many there were so far.
    pub records: Option<u64>,
    /// How many there were per second, in the status's window.
    pub per_second: Option<f64>,
}

impl Throughput {
    /// The records delivered, unless they are few beside those read. A query that sums a million rows
    /// delivers one, which says nothing of its speed.
    pub fn of(status: &Status) -> Self {
        let fed: HashSet<_> = status.links.iter().map(|link| &link.target).collect();
        let sources = (status.operators.iter())
            .filter(|row| row.records_out != Some(0) && !fed.contains(&row.id));
        let records = (sources.clone()).try_fold(0, |sum: u64, source| {
            Some(sum.saturating_add(source.records_out?))
        });
        let delivered = status.run.records.unwrap_or(0).max(1);
        match records > Some(delivered.saturating_mul(READ_PER_DELIVERED)) {
            true => Self {
                is_read: true,
                records,
                per_second: sources.map(|source| source.records_out_per_second).sum(),
            },
            false => Self::delivered(status),
        }
    }

    pub(crate) fn delivered(status: &Status) -> Self {
        Self {
            is_read: false,
            records: status.run.records,
            per_second: status.run.records_per_second,
        }
    }

    /// `read` or `delivered`.
    pub fn verb(&self) -> &'static str {
        if self.is_read { "read" } else { "delivered" }
    }

    /// `records read`, or for those delivered just `records`.
    pub fn noun(&self) -> &'static str {
        if self.is_read {
            "records read"
        } else {
            "records"
        }
    }
}

/// The verdicts of a graph's parts, after the first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OtherParts<'a> {
    /// The verdicts to show in full.
    pub listed: Vec<&'a Verdict>,
    /// Those that find no fault, if there are several.
    pub folded: Vec<&'a Verdict>,
}

impl<'a> OtherParts<'a> {
    /// The other parts of `status`.
    pub fn of(status: &'a Status) -> Self {
        let (mut listed, mut folded): (Vec<_>, Vec<_>) =
            (status.verdicts.iter().skip(1)).partition(|it| it.kind < VerdictKind::InputBound);
        if folded.len() == 1 {
            listed.append(&mut folded);
        }
        Self { listed, folded }
    }

    /// One line for all of `folded`, such as `12 other parts wait for input.`
    pub fn summary(&self) -> Option<String> {
        let is_waiting = |verdict: &&&Verdict| verdict.kind == VerdictKind::InputBound;
        let (all, waiting) = (
            self.folded.len(),
            self.folded.iter().filter(is_waiting).count(),
        );
        let what = match waiting {
            0 => "have finished, or show no limit",
            _ if waiting == all => "wait for input",
            _ => "wait for input, have finished, or show no limit",
        };
        (all > 0).then(|| format!("{} other parts {what}.", grouped(all as u64)))
    }
}
