//! Follows a stored run, which another process may still be writing.

use std::{sync::Arc, time::Duration};

use axum::http::StatusCode;
use flowgauge_status::Snapshot;

use super::lookup::snapshot;
use crate::hub::{Follower, Wanted};
use crate::refusal::Refusal;
use crate::{App, Hub};

/// How often the file of a live run is read.
const POLL_FILE: Duration = Duration::from_millis(200);

/// How often the store is asked whether a newer run has begun.
const POLL_LIST: Duration = Duration::from_secs(1);

/// Follows the run that `run` names. Without a name, follows the newest run that is `wanted`, and
/// then each newer one.
pub(crate) async fn follow(
    app: &App,
    run: Option<&str>,
    wanted: Wanted,
) -> Result<Follower, Refusal> {
    // A hub of the client's own, so that a stored run is followed exactly as a live one is.
    let hub = Hub::new();
    let mut id = None;
    let first = match run {
        Some(_) => Some(snapshot(app, run, None).await?),
        None => newest(app, &wanted).await,
    };
    if let Some(first) = first {
        id = Some(first.run().id.clone());
        hub.publish(first);
    }
    let follower = Follower::new(&hub, run.and(id.as_deref())).ok_or_else(|| {
        Refusal::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the run cannot be followed",
        )
    })?;
    tokio::spawn(poll(app.clone(), hub, run.is_none().then_some(wanted)));
    Ok(follower)
}

/// The newest run of all if it is `wanted`, or else the newest wanted one in the server's memory.
async fn newest(app: &App, wanted: &Wanted) -> Option<Arc<Snapshot>> {
    let newest = snapshot(app, None, None).await.ok();
    let in_hub = || Some(Arc::clone(&app.hub.newest(wanted)?.snapshot));
    newest
        .filter(|newest| wanted.has(newest.run()))
        .or_else(in_hub)
}

async fn poll(app: App, hub: Hub, moves_on: Option<Wanted>) {
    let mut current = hub
        .newest(&Wanted::all())
        .map(|newest| newest.snapshot.clone());
    let mut collected = app.hub.subscribe();
    collected.mark_changed();
    while !hub.is_abandoned() {
        let live = current.as_ref().filter(|current| !current.has_ended());
        let (run, pause) = match live {
            Some(live) => (Some(live.run().id.as_str()), POLL_FILE),
            None if moves_on.is_some() => (None, POLL_LIST),
            None => return,
        };
        // A run that is being collected is in the server's own hub, and need not be waited for.
        tokio::select! {
            () = tokio::time::sleep(pause) => {}
            _ = collected.changed(), if run.is_none() || app.in_hub(run).is_some() => {}
        }
        // A failure is left to the next round: the client keeps the last status meanwhile.
        let next = match (run, &moves_on) {
            (None, Some(wanted)) => newest(&app, wanted).await,
            _ => snapshot(&app, run, None).await.ok(),
        };
        let Some(next) = next else {
            continue;
        };
        let is_new = hub
            .latest(&next.run().id)
            .is_none_or(|last| next.sequence() > last.snapshot.sequence());
        if is_new {
            hub.publish(next.clone());
        }
        current = Some(next);
    }
}
