//! `get_verdict`.

use std::collections::HashMap;
use std::mem::take;

use flowgauge_status::{OperatorStatus, State, VerdictKind};
use rmcp::schemars;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Sources, identity, joined, source, without};

/// How many of the operators with the most self time are listed.
const BUSIEST: usize = 10;

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Arguments {
    /// A run's id or the start of it, or the path of a run file or a JSON report. Default: the latest run.
    run: Option<String>,
    /// A moment of a stored run, in seconds since it began. Default: now, or the whole of a run that has ended.
    at: Option<f64>,
}

pub(super) fn call(sources: &Sources, arguments: Arguments) -> anyhow::Result<Value> {
    let mut status = sources.find(arguments.run.as_deref())?.at(arguments.at)?;
    let (operators, links) = (take(&mut status.operators), take(&mut status.links));
    let by_id: HashMap<_, _> = operators.iter().map(|row| (&row.id, row)).collect();
    let source_of = |id| json!({"source": by_id.get(id).and_then(|row| source(row))});

    let named = status
        .verdict
        .operators
        .iter()
        .filter_map(|id| by_id.get(id));
    let failed = operators.iter().filter(|row| row.state == State::Failed);
    let mut busiest: Vec<_> = operators
        .iter()
        .filter(|row| row.busy_seconds > Some(0.0))
        .collect();
    busiest.sort_by(|a, b| {
        b.busy_seconds
            .unwrap_or(0.0)
            .total_cmp(&a.busy_seconds.unwrap_or(0.0))
    });
    let busiest = busiest.into_iter().take(BUSIEST);
    let is_news = |kind| !matches!(kind, VerdictKind::InputBound | VerdictKind::None);
    let others = status
        .verdicts
        .iter()
        .skip(1)
        .filter(|other| is_news(other.kind));
    let mut phases = take(&mut status.phases);
    phases.sort_by(|a, b| {
        (b.end_seconds - b.start_seconds).total_cmp(&(a.end_seconds - a.start_seconds))
    });
    phases.truncate(if phases.len() > 1 { 5 } else { 0 });

    let chosen = json!({
        "run": without(json!(status.run), &["hotThreshold", "skewRatio", "intervalSeconds"]),
        "size": {"operators": operators.len(), "links": links.len()},
        "namedOperators": Vec::from_iter(named.map(|row| in_brief(row))),
        "failedOperators": Vec::from_iter(failed.map(identity)),
        "busiestOperators": Vec::from_iter(busiest.map(|row| joined(identity(row), json!({"busySeconds": row.busy_seconds})))),
        "verdictsOfOtherParts": Vec::from_iter(others.map(|other| json!({"kind": other.kind, "text": other.text}))),
        "suggestions": Vec::from_iter(status.suggestions.iter().map(|row| joined(without(json!(row), &["id"]), source_of(&row.operator)))),
        "hints": Vec::from_iter(status.hints.iter().map(|row| joined(without(json!(row), &["parameters"]), source_of(&row.operator)))),
        "longestPhases": phases,
    });
    if let Some(path) = &mut status.slowest_path {
        path.legs.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    }
    status.scopes.clear();
    status.verdicts.clear();
    status.lines.truncate(BUSIEST);
    Ok(joined(without(json!(status), &["schemaVersion"]), chosen))
}

fn in_brief(row: &OperatorStatus) -> Value {
    let figures = json!({
        "workers": row.workers, "parallelizable": row.parallelizable, "busy": row.busy, "starved": row.starved,
        "blocked": row.blocked, "awaiting": row.awaiting, "busiestWorker": row.busiest_worker,
        "secondsPerRecord": row.seconds_per_record, "namedWaits": row.named_waits, "slots": row.slots,
    });
    joined(identity(row), figures)
}
