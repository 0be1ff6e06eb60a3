//! The state that all routes share.

use std::{
    io,
    sync::{Arc, Mutex, OnceLock},
    time::Duration,
};

use axum::{
    extract::FromRequestParts,
    http::{StatusCode, request::Parts},
};
use flowgauge_report::layout::Layouter;
use flowgauge_store::Store;

use crate::{
    ApplyHandler, Hub, Limits,
    access::Caller,
    apply::Handlers,
    collect::Collector,
    meters::Meters,
    refusal::Refusal,
    socket::{Sockets, Upgrade},
    stored::Stored,
};

/// What a server serves. Clones share everything, so one `App` can stand behind both a listener
/// and a mounted router, and one flush reaches the clients of both.
#[derive(Clone)]
pub struct App {
    /// Whom this clone answers. A handler is given a clone for the caller of its request.
    pub(crate) caller: Caller,
    pub(crate) hub: Hub,
    pub(crate) collector: Arc<OnceLock<io::Result<Collector>>>,
    pub(crate) handlers: Arc<Handlers>,
    pub(crate) layouter: Arc<Mutex<Layouter>>,
    pub(crate) limits: Arc<Limits>,
    pub(crate) meters: Arc<Meters>,
    pub(crate) sockets: Arc<Sockets>,
    pub(crate) stored: Arc<Stored>,
}

impl App {
    /// Serves the runs in `hub`, within the default limits.
    pub fn new(hub: Hub) -> Self {
        Self {
            caller: Caller::Trusted,
            hub,
            collector: Arc::default(),
            handlers: Arc::default(),
            layouter: Arc::default(),
            limits: Arc::default(),
            meters: Arc::default(),
            sockets: Arc::default(),
            stored: Arc::default(),
        }
    }

    /// Replaces the limits, so that a test can reach them.
    #[cfg(feature = "testing")]
    #[must_use]
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.limits = Arc::new(limits);
        self
    }

    /// The runs that it serves.
    pub fn hub(&self) -> &Hub {
        &self.hub
    }

    /// Serves the stored runs of an engine's `workflow` beside its live runs, unless another store is
    /// served already.
    /// `allow_changes` says whether clients may delete and import runs. `None` leaves that as it
    /// is, and at first they may not.
    pub fn attach_store(&self, store: &Store, workflow: &str, allow_changes: Option<bool>) {
        self.stored.add_workflow(workflow);
        self.stored.attach(store, allow_changes);
    }

    /// Serves a store with no engine: clients may change it, and its newest run is the default one.
    #[must_use]
    pub fn with_store(self, store: &Store) -> Self {
        self.stored.attach(store, Some(true));
        self.stored.set_stands_alone();
        self
    }

    /// Offers Apply for a run, for as long as the caller keeps `handler`. With `only_workers_of`, it
    /// is offered only for the worker counts of those operators.
    pub fn offer_apply(
        &self,
        run: &str,
        handler: &Arc<ApplyHandler>,
        only_workers_of: Option<&[String]>,
    ) {
        self.handlers.offer(run, handler, only_workers_of);
    }

    /// From now on, other processes may send their runs to `/ingest`. Those are served, and recorded
    /// if there is a store. It fails if the system will not start a thread.
    pub fn collect(&self) -> io::Result<()> {
        let start = || Collector::start(&self.hub, &self.stored, &self.limits);
        let copy = |error: &io::Error| io::Error::new(error.kind(), error.to_string());
        self.collector
            .get_or_init(start)
            .as_ref()
            .map(drop)
            .map_err(copy)
    }

    /// Ends the runs that are being collected, as interrupted unless all their processes have ended,
    /// and waits for at most `timeout` until they are stored. No more is collected after it.
    pub fn stop_collecting(&self, timeout: Duration) {
        if let Some(Ok(collector)) = self.collector.get() {
            collector.stop(timeout);
        }
    }

    /// Counts one tick of the sampler towards its cost in `/metrics`.
    pub fn observe_sampler_tick(&self, length: Duration) {
        self.meters.sampler_ticks.observe(length);
    }

    /// Waits for at most `timeout` until everything published so far is written to every websocket
    /// client. Returns whether it was.
    ///
    /// A slow client is waited for only within [`Limits::flush_budget`], and a client that has
    /// already been stuck for that long is not waited for. With no clients this returns at once.
    pub fn flush(&self, timeout: Duration) -> bool {
        self.sockets.flush(timeout)
    }
}

/// Handlers take `App` this way and never as `State`, which would trust every caller.
impl FromRequestParts<Self> for App {
    type Rejection = StatusCode;

    async fn from_request_parts(parts: &mut Parts, app: &Self) -> Result<Self, StatusCode> {
        // The guard is around every route, and has left the caller.
        let caller = parts
            .extensions
            .get()
            .cloned()
            .ok_or(StatusCode::INTERNAL_SERVER_ERROR)?;
        Ok(Self {
            caller,
            ..app.clone()
        })
    }
}

impl FromRequestParts<App> for Upgrade {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Refusal> {
        Self::new(parts, &app.sockets, &app.limits, &app.meters)
    }
}
