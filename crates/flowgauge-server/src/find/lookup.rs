//! Finds a run in the hub or the store.

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use flowgauge_status::{Snapshot, Status};
use flowgauge_store::Replay;

use super::blocking;
use crate::refusal::{Refusal, excerpt};
use crate::{App, Hub};

/// Works on the file of the run that `run` names, or else of the newest. It waits for the disk.
pub(crate) fn with_replay<T>(
    app: &App,
    run: Option<&str>,
    work: impl FnOnce(&mut Replay) -> flowgauge_store::Result<T>,
) -> Result<T, Refusal> {
    let in_hub = app.in_hub(run);
    let wanted = match (&in_hub, run) {
        (Some(in_hub), _) => &in_hub.snapshot.run().id,
        (None, Some(run)) if !app.has_store() => return Err(unknown_run(run)),
        (None, Some(run)) => run,
        (None, None) if app.stored.stands_alone() => "latest",
        (None, None) => {
            let message = "no run has been sampled yet";
            return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message));
        }
    };
    let id = match in_hub {
        // The run may not be stored, and its id must not be taken for the start of another's.
        Some(_) => app.store_with(wanted).map(|_| wanted.to_owned())?,
        None => app.find_stored(wanted)?,
    };
    Ok(app.stored.replays.with(app.require_store()?, &id, work)?)
}

fn unknown_run(id: &str) -> Refusal {
    let message = format!(
        "there is no run {} here: the server holds live runs and the last {} that ended",
        excerpt(id),
        Hub::ENDED_RUNS_KEPT
    );
    Refusal::new(StatusCode::NOT_FOUND, message)
}

/// The run that `run` names, or else the newest: as it is now, or as it was seen `at` a moment.
pub(crate) async fn snapshot(
    app: &App,
    run: Option<&str>,
    at: Option<Duration>,
) -> Result<Arc<Snapshot>, Refusal> {
    if let Some(in_hub) = app.in_hub(run).filter(|_| at.is_none()) {
        return Ok(in_hub.snapshot.clone());
    }
    let run = run.map(str::to_owned);
    let moment = at.unwrap_or(Duration::MAX);
    blocking(app, move |app| {
        with_replay(app, run.as_deref(), |replay| replay.at(moment))
    })
    .await
}

/// A run's status over all of it so far. For a live run that is not stored, its present status.
/// It waits for the disk.
pub(crate) fn report(app: &App, run: Option<&str>) -> Result<Status, Refusal> {
    let Some(in_hub) = app.in_hub(run) else {
        return with_replay(app, run, Replay::report);
    };
    let (id, live) = (&in_hub.snapshot.run().id, in_hub.snapshot.status());
    if in_hub.snapshot.has_ended() {
        return Ok(live.clone());
    }
    // The file may not have caught up with the run's first samples, or the disk may be failing.
    let lag = 1.0 + 2.0 * live.run.interval_seconds.unwrap_or(0.0);
    let is_recent = |report: &Status| {
        report.operators.len() >= live.operators.len()
            && live.run.elapsed_seconds - report.run.elapsed_seconds <= lag
    };
    let stored = with_replay(app, Some(id), Replay::report)
        .ok()
        .filter(is_recent);
    Ok(stored.unwrap_or_else(|| live.clone()))
}
