//! `/api/timeline`: a run's length, its phases, and the stretches of it that can be replayed.

use axum::Json;
use serde_json::{Value, json};

use crate::find::{blocking, lookup};
use crate::{App, query::Params, refusal::Refusal};

pub(super) async fn handle(app: App, params: Params) -> Result<Json<Value>, Refusal> {
    let snapshot = lookup::snapshot(&app, params.get("run"), None).await?;
    blocking(&app, move |app| {
        let (id, status) = (&snapshot.run().id, snapshot.status());
        // A run that is not stored has phases, and nothing to replay.
        let stretches = lookup::with_replay(app, Some(id), |replay| Ok(replay.replayable()));
        let replayable: Vec<[f64; 2]> = (stretches.unwrap_or_default().into_iter())
            .map(|(from, to)| [from.as_secs_f64(), to.as_secs_f64()])
            .collect();
        Ok(Json(json!({
            "run": id,
            "state": status.run.state,
            "elapsedSeconds": status.run.elapsed_seconds,
            "phases": status.phases,
            "replayable": replayable,
        })))
    })
    .await
}
