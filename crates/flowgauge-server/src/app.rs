//! The state that all routes share.

use std::{
    sync::{Arc, Mutex, OnceLock},
    time::Duration,
};

use axum::Router;
use flowgauge_report::layout::Layouter;

use crate::{
    Access, Hub, Limits, apply::SharedHandlers, collect::Collector, meters::Meters, routes,
    socket::Sockets, stored::Stored,
};

/// What a server serves. Clones share everything, so one `App` can stand behind both a listener
/// and a mounted router, and one flush reaches the clients of both.
#[derive(Clone)]
pub struct App {
    pub(crate) hub: Hub,
    pub(crate) collector: Arc<OnceLock<std::io::Result<Collector>>>,
    pub(crate) handlers: SharedHandlers,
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

    /// Replaces the limits.
    #[must_use]
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.limits = Arc::new(limits);
        self
    }

    /// The runs that it serves.
    pub fn hub(&self) -> &Hub {
        &self.hub
    }

    /// Every route behind every guard, to nest in another axum app. It runs on that app's runtime.
    pub fn router(&self, access: Access) -> Router {
        routes::mounted(self.clone(), access)
    }

    /// Counts one tick of the sampler towards its cost in `/metrics`.
    pub fn observe_sampler_tick(&self, length: Duration) {
        self.meters.sampler_ticks.observe(length);
    }

    /// Waits until all that was published so far is written to every websocket client, for at most
    /// `patience`, and tells whether it is.
    ///
    /// A client that is slow to read gets only its [`Limits::flush_grace`], and one that has been
    /// stuck for that long gets none. With no clients it returns at once.
    pub fn flush(&self, patience: Duration) -> bool {
        self.sockets.flush(patience)
    }
}
