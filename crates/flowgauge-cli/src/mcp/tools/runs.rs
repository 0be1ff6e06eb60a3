//! `list_runs`.

use flowgauge_store::Query;
use rmcp::schemars;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Sources;

/// Few enough to fit in an answer with names of any usual length.
const PAGE: &str = "10";

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Arguments {
    /// Only runs of the workflow with this name.
    name: Option<String>,
    /// Only runs that are running, paused, completed, failed, killed or interrupted.
    state: Option<String>,
    /// The `next` of an earlier answer, for the stored runs that follow.
    cursor: Option<String>,
}

pub(super) fn call(sources: &Sources, arguments: Arguments) -> anyhow::Result<Value> {
    let Arguments {
        name,
        state,
        cursor,
    } = arguments;
    let mut query = Query::default();
    query.set("limit", PAGE)?;
    for (key, text) in [("name", &name), ("state", &state), ("cursor", &cursor)] {
        if let Some(text) = text {
            query.set(key, text)?;
        }
    }
    let store = sources.store()?;
    let page = store.list(&query)?;
    let stored = page.runs.iter().map(|run| {
        json!({
            "id": run.id, "name": run.name, "state": run.state, "startedAt": run.started_at,
            "elapsedSeconds": run.elapsed_seconds, "recordsPerSecond": run.records_per_second,
            "verdict": run.verdict.kind, "verdictOperator": run.verdict.operators.first(),
        })
    });

    let mut notes = page.warnings.clone();
    let mut served = Vec::new();
    match cursor.is_none().then(|| sources.server(None)) {
        Some(Ok(visit)) => served = visit.runs,
        Some(Err(cause)) => notes.push(format!("Only stored runs are listed: {cause:#}")),
        None => {}
    }
    let served = served.into_iter().filter(|run| store.file(&run.id).is_err()).filter_map(|run| {
        let own = run.state.trim_start_matches("STATE_").to_lowercase();
        let is_wanted = name.iter().all(|name| *name == run.name) && state.iter().all(|state| *state == own);
        is_wanted.then(|| json!({"id": run.id, "name": run.name, "state": own, "elapsedSeconds": run.elapsed_seconds}))
    });
    Ok(json!({
        "store": store.folder().display().to_string(),
        "stored": Vec::from_iter(stored),
        "next": page.next,
        "onlyOnServer": Vec::from_iter(served),
        "notes": notes,
    }))
}
