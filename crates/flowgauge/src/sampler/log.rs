//! Carries the sampler's tracing events to the host's subscriber, which may be slow.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crossbeam_channel::Sender;
use flowgauge_probe::PerProcess;
use tracing::{Dispatch, subscriber::NoSubscriber};

use crate::types::limits;

type Entry = Box<dyn FnOnce() + Send>;

/// `None` if the system would not start the thread.
static QUEUE: PerProcess<OnceLock<Option<Sender<Entry>>>> = PerProcess::new(OnceLock::new);
/// Set while the subscriber has outlasted a flush, so that no later run waits for it.
static STUCK: AtomicBool = AtomicBool::new(false);

/// The subscriber that was in force where a run started.
#[derive(Clone)]
pub(crate) struct Log(Dispatch);

impl Log {
    pub(crate) fn here() -> Self {
        Self(tracing::dispatcher::get_default(Dispatch::clone))
    }

    /// The host may have installed its subscriber after the run started.
    fn subscriber(&self) -> Option<Dispatch> {
        let heard = |log: Self| Some(log.0).filter(|dispatch| !dispatch.is::<NoSubscriber>());
        heard(self.clone()).or_else(|| heard(Self::here()))
    }

    /// Runs `event`, which calls a tracing macro, on the log's thread. It never waits.
    pub(crate) fn emit(&self, event: impl FnOnce() + Send + 'static) {
        if let Some(dispatch) = self.subscriber() {
            enqueue(move || tracing::dispatcher::with_default(&dispatch, event));
        }
    }

    /// Logs a warning that the user must not miss, because there may be no page to show it.
    #[cfg(feature = "serve")]
    pub(crate) fn warn_or_print(&self, warning: String) {
        self.print_if_unheard(&warning);
        self.emit(move || tracing::warn!(target: "flowgauge", "{warning}"));
    }

    /// Writes `warning` to stderr as one line, if the host has no subscriber. It never waits.
    pub(crate) fn print_if_unheard(&self, warning: &str) {
        if self.subscriber().is_none() {
            let warning = warning.replace(char::is_control, " ");
            enqueue(move || drop(print(&format!("flowgauge: warning: {warning}\n"))));
        }
    }
}

fn enqueue(entry: impl FnOnce() + Send + 'static) {
    if let Some(queue) = QUEUE.get_or_init(start) {
        let _ = queue.try_send(Box::new(entry));
    }
}

fn print(line: &str) -> io::Result<()> {
    // This avoids std's lock on stderr, which a child that is forked meanwhile could never take.
    #[cfg(unix)]
    let mut stderr =
        std::fs::File::from(std::os::fd::AsFd::as_fd(&io::stderr()).try_clone_to_owned()?);
    #[cfg(not(unix))]
    let mut stderr = io::stderr();
    stderr.write_all(line.as_bytes())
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
