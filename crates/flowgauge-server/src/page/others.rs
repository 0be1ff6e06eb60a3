//! The runs that a page is told of, beside the one that it shows.

use std::sync::Arc;

use flowgauge_status::Snapshot;
use flowgauge_store::Query;
use serde::Serialize;

use crate::{App, find::blocking, refusal::Refusal};

const MOST_LIVE: usize = 10;

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Others {
    /// The id of the run that is shown.
    pub(super) of: String,
    /// The id of the same workflow's newest run, if that began later.
    newer: Option<String>,
    /// The id and the workflow of other runs that have not ended, the newest first.
    live: Vec<(String, String)>,
}

struct Row {
    started: u64,
    id: String,
    workflow: String,
    has_ended: bool,
}

pub(super) async fn find(app: &App, shown: &Arc<Snapshot>) -> Others {
    let run = shown.run();
    let in_hub = app.hub.snapshots().into_iter().map(|snapshot| Row {
        started: snapshot.run().started_unix_nanos,
        id: snapshot.run().id.clone(),
        workflow: snapshot.run().name.clone(),
        has_ended: snapshot.has_ended(),
    });
    let mut rows: Vec<_> = in_hub.collect();
    // An engine's server follows only its own runs, and may have no index to ask.
    if app.stored.stands_alone() {
        let workflow = run.name.clone();
        let stored = blocking(app, move |app| stored(app, &workflow)).await;
        let is_new = |row: &Row| app.hub.latest(&row.id).is_none();
        rows.extend(stored.into_iter().flatten().filter(is_new));
    }
    rows.retain(|row| row.id != run.id);
    rows.sort_by(|one, other| (other.started, &other.id).cmp(&(one.started, &one.id)));
    rows.dedup_by(|one, other| one.id == other.id);
    let is_newer = |row: &&Row| row.workflow == run.name && row.started > run.started_unix_nanos;
    Others {
        of: run.id.clone(),
        newer: rows.iter().find(is_newer).map(|row| row.id.clone()),
        live: (rows
            .into_iter()
            .filter(|row| !row.has_ended)
            .take(MOST_LIVE))
        .map(|row| (row.id, row.workflow))
        .collect(),
    }
}

/// The workflow's newest stored run, and the stored runs that are running.
fn stored(app: &App, workflow: &str) -> Result<Vec<Row>, Refusal> {
    let mut rows = Vec::new();
    for (key, value, limit) in [("name", workflow, 1), ("state", "running", MOST_LIVE + 1)] {
        let mut query = Query::default();
        query.set(key, value)?.set("limit", &limit.to_string())?;
        rows.extend(app.list_stored(query)?.runs.into_iter().map(|run| Row {
            started: run.started_unix_nanos,
            id: run.id,
            workflow: run.name,
            has_ended: run.state.has_ended(),
        }));
    }
    Ok(rows)
}
