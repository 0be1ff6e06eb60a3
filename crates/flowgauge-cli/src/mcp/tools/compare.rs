//! `compare_runs`.

use std::collections::HashMap;
use std::mem::take;

use flowgauge_report::compare::{Delta, Presence, PressureTrend, Trend, compare};
use rmcp::schemars;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Sources, identity, joined, without};

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Arguments {
    /// The run to compare with: its id or the start of it, or the path of a run file or a JSON report.
    baseline: String,
    /// The run to judge, named in the same ways. Default: the latest run of the baseline's workflow.
    run: Option<String>,
}

pub(super) fn call(sources: &Sources, arguments: Arguments) -> anyhow::Result<Value> {
    let baseline = sources.find(Some(&arguments.baseline))?.report;
    let current = sources.find_beside(arguments.run.as_deref(), &baseline)?;
    let mut comparison = compare(&baseline, &current);
    let distance = |delta: Delta| (delta.after.unwrap_or(0.0) - delta.before.unwrap_or(0.0)).abs();

    let mut operators = take(&mut comparison.operators);
    operators.retain(|row| {
        let has_moved = matches!(row.trend, Some(Trend::Slower | Trend::Faster));
        has_moved || row.presence != Presence::Matched || row.workers.before != row.workers.after
    });
    operators.sort_by(|a, b| distance(b.seconds).total_cmp(&distance(a.seconds)));
    let known: HashMap<_, _> = baseline
        .operators
        .iter()
        .chain(&current.operators)
        .map(|row| (&row.id, row))
        .collect();
    let operators = operators.iter().map(|row| {
        let change = json!({
            "id": row.id, "presence": row.presence, "trend": row.trend, "change": row.change,
            "seconds": row.seconds, "workers": row.workers, "secondsPerRecordRead": row.seconds_per_record_read,
        });
        joined(change, json!(known.get(&row.id).map(|row| identity(row))))
    });
    let mut links = take(&mut comparison.links);
    links.retain(|row| {
        matches!(
            row.trend,
            Some(PressureTrend::Higher | PressureTrend::Lower)
        )
    });
    links.sort_by(|a, b| distance(b.blocked).total_cmp(&distance(a.blocked)));

    let chosen = json!({
        "verdictBefore": baseline.verdict.text,
        "verdictAfter": current.verdict.text,
        "changedOperators": Vec::from_iter(operators),
        "changedLinks": links,
    });
    Ok(joined(
        without(json!(comparison), &["schemaVersion"]),
        chosen,
    ))
}
