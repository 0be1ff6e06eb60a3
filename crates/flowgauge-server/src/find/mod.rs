//! The run that a request picks, and the operator or link in it.
//!
//! A run is looked for in the hub, and then in the store. The store waits for the disk, so it is
//! only called on a blocking thread, and on few at a time.

mod follow;
pub(crate) mod lookup;
mod visible;

use std::{sync::Arc, time::Duration};

use axum::http::StatusCode;
use flowgauge_status::Status;
use flowgauge_store::Subject;

use crate::{
    App,
    hub::{Follower, Published, Wanted},
    query::Params,
    refusal::{Refusal, excerpt},
};

impl App {
    /// The run that `?run=` names, or else the newest: as it is now, or as it was `?at=` a moment.
    /// Every route finds its run here.
    pub(crate) async fn find(&self, params: &Params) -> Result<Arc<Published>, Refusal> {
        let (run, at) = (params.get("run"), params.at()?);
        match self.in_hub(run).filter(|_| at.is_none()) {
            Some(published) => Ok(published),
            None => lookup::snapshot(self, run, at).await.map(Published::new),
        }
    }

    /// The run with this id, or else the newest, if it is in the hub.
    pub(crate) fn in_hub(&self, run: Option<&str>) -> Option<Arc<Published>> {
        /// This long after its end a collected run is in the store, and the store may have a newer
        /// run.
        const STORED_WITHIN: Duration = Duration::from_secs(5);
        let is_stored = |newest: &Arc<Published>| {
            self.stored.stands_alone()
                && newest.snapshot.has_ended()
                && newest.at.elapsed() > STORED_WITHIN
        };
        match run {
            Some(id) => self.hub.latest(id),
            None => self
                .hub
                .newest(&Wanted::all())
                .filter(|newest| !is_stored(newest)),
        }
    }

    /// Follows the run that `?run=` names, or else the newest, which may be yet to come.
    pub(crate) async fn follow(&self, params: &Params) -> Result<Follower, Refusal> {
        self.follow_among(params, Wanted::all()).await
    }

    /// The same, but without `?run=` it passes over the runs that are not `wanted`.
    pub(crate) async fn follow_among(
        &self,
        params: &Params,
        wanted: Wanted,
    ) -> Result<Follower, Refusal> {
        let run = params.get("run");
        if params.at()?.is_some() {
            return Ok(Follower::fixed(&self.hub, self.find(params).await?));
        }
        let is_here = run.is_some() && self.in_hub(run).is_some() || !self.stored.stands_alone();
        match Follower::among(&self.hub, run, wanted.clone()).filter(|_| is_here) {
            Some(follower) => Ok(follower),
            None => follow::follow(self, run, wanted).await,
        }
    }
}

/// Refuses an operator or a link that the run does not have.
pub(crate) fn require(subject: &Subject, status: &Status) -> Result<(), Refusal> {
    let (kind, name) = match subject {
        _ if subject.is_in(status) => return Ok(()),
        Subject::Operator(id) => ("operator", id.clone()),
        Subject::Link(link) => ("link", link.to_string()),
    };
    let message = format!("the run has no {kind} {}", excerpt(&name));
    Err(Refusal::new(StatusCode::NOT_FOUND, message))
}

/// Does work that waits for the disk, or takes long.
pub(crate) async fn blocking<T: Send + 'static>(
    app: &App,
    work: impl FnOnce(&App) -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let thread = app.stored.threads.clone().acquire_owned().await;
    let app = app.clone();
    let done = tokio::task::spawn_blocking(move || {
        let _thread = thread;
        // Under a mounted router this thread is the host's, and `work` may write to the store.
        flowgauge_probe::without_signals(|| work(&app))
    });
    done.await.unwrap_or_else(|_| Err(Refusal::panicked()))
}
