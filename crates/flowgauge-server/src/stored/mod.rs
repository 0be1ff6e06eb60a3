//! Stored runs: the routes that list, replay, compare and report them, and what those share.
//!
//! A run is looked for in the hub, and then in the store. The store waits for the disk, so it is
//! only ever called on a blocking thread, and on few at a time.

pub(crate) mod compare;
mod follow;
pub(crate) mod history;
mod lookup;
pub(crate) mod report;
pub(crate) mod runs;
pub(crate) mod settings;
pub(crate) mod timeline;
mod transfer;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use axum::http::StatusCode;
use flowgauge_store::{Error, Store};
use tokio::sync::Semaphore;

pub(crate) use self::{follow::follow, lookup::snapshot};
use crate::{App, refusal::Refusal};

/// A mounted router runs on the host's threads, and must leave it most of them.
const BLOCKING_THREADS: usize = 4;
const UPLOADS_AT_ONCE: usize = 2;

pub(crate) struct Stored {
    store: OnceLock<Store>,
    can_change: AtomicBool,
    stands_alone: AtomicBool,
    replays: lookup::Replays,
    remembered: settings::Remembered,
    threads: Arc<Semaphore>,
    uploads: Arc<Semaphore>,
}

impl Default for Stored {
    fn default() -> Self {
        Self {
            store: OnceLock::new(),
            can_change: AtomicBool::new(false),
            stands_alone: AtomicBool::new(false),
            replays: Default::default(),
            remembered: Default::default(),
            threads: Arc::new(Semaphore::new(BLOCKING_THREADS)),
            uploads: Arc::new(Semaphore::new(UPLOADS_AT_ONCE)),
        }
    }
}

impl Stored {
    /// Whether the newest run may be a stored one. Inside an engine it is one of the engine's, so
    /// that last week's run is never taken for the one that is starting.
    pub(crate) fn stands_alone(&self) -> bool {
        self.stands_alone.load(Ordering::Relaxed)
    }

    fn can_change(&self) -> bool {
        self.can_change.load(Ordering::Relaxed)
    }

    pub(crate) fn require(&self) -> Result<&Store, Refusal> {
        self.store.get().ok_or_else(|| {
            let message = "this server has no store: the engine needs the `record` feature for one";
            Refusal::new(StatusCode::NOT_FOUND, message)
        })
    }
}

impl App {
    /// Serves an engine's store beside its live runs, unless another store is served already.
    /// `allow_changes` says whether clients may delete and import runs. Until it is said, they may not.
    pub fn attach_store(&self, store: &Store, allow_changes: Option<bool>) {
        let served = self.stored.store.get_or_init(|| store.clone());
        if let Some(allow) = allow_changes.filter(|_| served.folder() == store.folder()) {
            self.stored.can_change.store(allow, Ordering::Relaxed);
        }
    }

    /// Serves a store with no engine: clients may change it, and its newest run is the default one.
    #[must_use]
    pub fn with_store(self, store: &Store) -> Self {
        self.attach_store(store, Some(true));
        self.stored.stands_alone.store(true, Ordering::Relaxed);
        self
    }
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
        work(&app)
    });
    done.await.unwrap_or_else(|_| Err(Refusal::panicked()))
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match &error {
            Error::Invalid(_) | Error::Ambiguous { .. } => StatusCode::BAD_REQUEST,
            Error::NoSuchRun { .. } => StatusCode::NOT_FOUND,
            Error::NoRuns { .. } | Error::NoStatusYet { .. } => StatusCode::SERVICE_UNAVAILABLE,
            Error::Live { .. } | Error::Pinned { .. } | Error::Exists { .. } => {
                StatusCode::CONFLICT
            }
            Error::TooLarge { .. } => StatusCode::PAYLOAD_TOO_LARGE,
            Error::NotARunFile { .. }
            | Error::NotAReport { .. }
            | Error::Newer { .. }
            | Error::CutAtStart { .. }
            | Error::Damaged { .. } => StatusCode::UNPROCESSABLE_ENTITY,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, error.to_string())
    }
}
