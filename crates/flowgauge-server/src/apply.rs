//! Passing a suggestion from a client to the engine's handler.
//!
//! A handler is the host's code. It runs on a thread of its own, so that however long it takes and
//! however it ends, the server goes on. The server holds it weakly: it lives, and is dropped, where
//! the host decides.

use std::{
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use axum::http::StatusCode;
use flowgauge_status::Suggestion;
use tokio::sync::{Semaphore, oneshot};

use crate::{lock, refusal::Refusal};

/// How long a client waits for a handler. The handler itself is never interrupted.
const HANDLER_TIMEOUT: Duration = Duration::from_secs(30);
/// Below this many entries, those of dropped handlers are not worth a sweep.
const SWEEP_FROM: usize = 64;

/// Carries out a suggestion. It gives the id of the run that it started, if any, or why it refuses.
pub type ApplyHandler = dyn Fn(&Suggestion) -> Result<Option<String>, String> + Send + Sync;

/// The handler of each run that takes suggestions.
#[derive(Default)]
pub(crate) struct Handlers(Mutex<Table>);

#[derive(Default)]
struct Table {
    by_run: HashMap<String, Entry>,
    /// How many entries the last sweep left. The next sweep comes at twice as many.
    swept_to: usize,
}

#[derive(Clone)]
struct Entry {
    handler: Weak<ApplyHandler>,
    /// The operators whose worker counts the handler can change, if it can do nothing else.
    only_workers_of: Option<Arc<[String]>>,
    /// One permit, which bounds the threads at one per run.
    permit: Arc<Semaphore>,
}

impl Handlers {
    pub(crate) fn offer(
        &self,
        run: &str,
        handler: &Arc<ApplyHandler>,
        only_workers_of: Option<&[String]>,
    ) {
        let mut handlers = lock(&self.0);
        if handlers.by_run.len() >= SWEEP_FROM.max(2 * handlers.swept_to) {
            handlers.by_run.retain(|_, entry| entry.is_alive());
            handlers.swept_to = handlers.by_run.len();
        }
        let entry = Entry {
            handler: Arc::downgrade(handler),
            only_workers_of: only_workers_of.map(Arc::from),
            permit: Arc::new(Semaphore::new(1)),
        };
        handlers.by_run.insert(run.to_owned(), entry);
    }

    pub(crate) fn can_apply(&self, run: &str) -> bool {
        self.handler(run).is_some()
    }

    pub(crate) fn only_workers_of(&self, run: &str) -> Option<Arc<[String]>> {
        self.handler(run)?.only_workers_of
    }

    pub(crate) async fn apply(
        &self,
        run: &str,
        suggestion: Suggestion,
    ) -> Result<Option<String>, Refusal> {
        let no_handler = || {
            Refusal::new(
                StatusCode::NOT_FOUND,
                "the engine takes no suggestions for this run",
            )
        };
        let Entry {
            handler, permit, ..
        } = self.handler(run).ok_or_else(no_handler)?;
        let permit = permit.try_acquire_owned().map_err(|_| {
            Refusal::new(
                StatusCode::CONFLICT,
                "the engine is still applying an earlier suggestion",
            )
        })?;
        let (reply, answer) = oneshot::channel();
        let call = move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                handler.upgrade().map(|handler| handler(&suggestion))
            }));
            // The permit is released before the reply, so that the client can ask again at once.
            drop(permit);
            if let Ok(outcome) = outcome {
                drop(reply.send(outcome));
            }
        };
        flowgauge_probe::spawn("flowgauge-apply", call).map_err(|cause| {
            Refusal::new(
                StatusCode::SERVICE_UNAVAILABLE,
                format!("the system would not start a thread: {cause}"),
            )
        })?;
        match tokio::time::timeout(HANDLER_TIMEOUT, answer).await {
            Ok(Ok(Some(outcome))) => {
                outcome.map_err(|cause| Refusal::new(StatusCode::CONFLICT, cause))
            }
            Ok(Ok(None)) => Err(no_handler()),
            Ok(Err(_)) => {
                tracing::warn!(run, "the engine's suggestion handler panicked");
                Err(Refusal::new(
                    StatusCode::INTERNAL_SERVER_ERROR,
                    "the engine's handler panicked",
                ))
            }
            Err(_) => {
                let message = format!(
                    "the engine has not answered in {HANDLER_TIMEOUT:?}, and may still be applying it"
                );
                Err(Refusal::new(StatusCode::GATEWAY_TIMEOUT, message))
            }
        }
    }

    fn handler(&self, run: &str) -> Option<Entry> {
        lock(&self.0)
            .by_run
            .get(run)
            .filter(|entry| entry.is_alive())
            .cloned()
    }
}

impl Entry {
    /// Avoids `upgrade`: the server could then hold the last reference, and drop the host's
    /// handler.
    fn is_alive(&self) -> bool {
        self.handler.strong_count() > 0
    }
}
