//! Carries the sampler's tracing events to the host's subscriber, which may be slow.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crossbeam_channel::Sender;
use tracing::Dispatch;

use crate::types::limits;

type Entry = Box<dyn FnOnce() + Send>;

/// `None` if the system would not start the thread.
static QUEUE: OnceLock<Option<Sender<Entry>>> = OnceLock::new();
/// Set while the subscriber has outlasted a flush, so that no later run waits for it.
static STUCK: AtomicBool = AtomicBool::new(false);

/// The subscriber that was in force where a run started.
#[derive(Clone)]
pub(crate) struct Log(Dispatch);

impl Log {
    pub(crate) fn here() -> Self {
        Self(tracing::dispatcher::get_default(Dispatch::clone))
    }

    /// Runs `event`, which calls a tracing macro, on the log's thread. It never waits.
    pub(crate) fn emit(&self, event: impl FnOnce() + Send + 'static) {
        let is_silent = |dispatch: &Dispatch| dispatch.is::<tracing::subscriber::NoSubscriber>();
        // The host may have installed its subscriber after the run started.
        let dispatch = if is_silent(&self.0) {
            Self::here().0
        } else {
            self.0.clone()
        };
        if is_silent(&dispatch) {
            return;
        }
        if let Some(queue) = QUEUE.get_or_init(start) {
            let _ = queue.try_send(Box::new(move || {
                tracing::dispatcher::with_default(&dispatch, event)
            }));
        }
    }
}

fn start() -> Option<Sender<Entry>> {
    let (queue, entries) = crossbeam_channel::bounded::<Entry>(limits::LOG_EVENTS);
    let write = move || {
        for entry in entries {
            let _ = catch_unwind(AssertUnwindSafe(entry));
            STUCK.store(false, Ordering::Relaxed);
        }
    };
    flowgauge_probe::spawn("flowgauge-log", write)
        .ok()
        .map(|_| queue)
}

/// Waits until the events so far have been written, or until `deadline`.
pub(crate) fn flush(deadline: Instant) {
    let Some(Some(queue)) = QUEUE.get().filter(|_| !STUCK.load(Ordering::Relaxed)) else {
        return;
    };
    let (reached, done) = crossbeam_channel::bounded::<()>(1);
    let _ = queue.try_send(Box::new(move || drop(reached)));
    if done
        .recv_deadline(deadline)
        .is_err_and(|error| error.is_timeout())
    {
        STUCK.store(true, Ordering::Relaxed);
    }
}
