//! What the server keeps for stored runs: the store, its open files, and the bounds on disk work.

mod replays;

use std::collections::{HashSet, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use axum::http::StatusCode;
use flowgauge_status::Status;
use flowgauge_store::{Error, Store, WorkflowSettings};
use tokio::sync::Semaphore;

use self::replays::Replays;
use crate::lock;
use crate::refusal::Refusal;

/// A mounted router runs on the host's threads, and must leave it most of them.
const BLOCKING_THREADS: usize = 4;
const UPLOADS_AT_ONCE: usize = 2;

/// Past this many workflows, an engine forgets those so far, and serves each again once it runs.
const MOST_WORKFLOWS: usize = 10_000;

pub(crate) struct Stored {
    /// Routes reach it through [`crate::App::store`] and its like, which check the caller.
    pub(crate) store: OnceLock<Store>,
    workflows: Mutex<Arc<HashSet<String>>>,
    can_change: AtomicBool,
    stands_alone: AtomicBool,
    pub(crate) replays: Replays,
    pub(crate) remembered: Remembered,
    pub(crate) threads: Arc<Semaphore>,
    pub(crate) uploads: Arc<Semaphore>,
}

/// The settings that a server without a store keeps in memory.
#[derive(Default)]
pub(crate) struct Remembered {
    /// By workflow, the one that was changed last at the back.
    pub(crate) settings: Mutex<VecDeque<(String, WorkflowSettings)>>,
    /// The last upload only, with its workflow, since one can be large.
    pub(crate) baseline: Mutex<Option<(String, Status)>>,
}

impl Default for Stored {
    fn default() -> Self {
        Self {
            store: OnceLock::new(),
            workflows: Mutex::default(),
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
    /// Whether the server runs without an engine, so that "the newest run" may be a stored one. An
    /// engine's server never falls back on the store: last week's run would be shown as the new
    /// one.
    pub(crate) fn stands_alone(&self) -> bool {
        self.stands_alone.load(Ordering::Relaxed)
    }

    pub(crate) fn set_stands_alone(&self) {
        self.stands_alone.store(true, Ordering::Relaxed);
    }

    pub(crate) fn attach(&self, store: &Store, allow_changes: Option<bool>) {
        let served = self.store.get_or_init(|| store.clone());
        if let Some(allow) = allow_changes.filter(|_| served.folder() == store.folder()) {
            self.can_change.store(allow, Ordering::Relaxed);
        }
    }

    /// Notes that the engine runs or collects this workflow.
    pub(crate) fn add_workflow(&self, name: &str) {
        let mut workflows = lock(&self.workflows);
        if !workflows.contains(name) {
            if workflows.len() >= MOST_WORKFLOWS {
                *workflows = Arc::default();
            }
            Arc::make_mut(&mut workflows).insert(name.to_owned());
        }
    }

    /// The workflows whose stored runs are served. `None` stands for all.
    pub(crate) fn workflows(&self) -> Option<Arc<HashSet<String>>> {
        (!self.stands_alone()).then(|| Arc::clone(&lock(&self.workflows)))
    }

    pub(crate) fn can_change(&self) -> bool {
        self.can_change.load(Ordering::Relaxed)
    }

    pub(crate) fn require(&self) -> Result<&Store, Refusal> {
        self.store.get().ok_or_else(|| {
            let message = "this server has no store: the engine needs the `record` feature for one";
            Refusal::new(StatusCode::NOT_FOUND, message)
        })
    }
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
