//! The wait for a run's final counts to be sent and stored.
//!
//! A host that cannot wait, such as async code, leaves it to a thread. The process then waits for
//! that thread as it exits, so that its last run is not stored as interrupted.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use flowgauge_probe::PerProcess;

use crate::sampler::{Sink, log};
use crate::types::limits;

/// How long a wait in the background lasts at most, and with it the wait at exit.
pub(super) const BACKGROUND_TIMEOUT: Duration = Duration::from_secs(2);

/// What remains to be waited for once a run has been told to end.
pub(crate) struct FinalFlush {
    /// It disconnects once the last sample has been passed on.
    pub(crate) sampled: Receiver<()>,
    pub(crate) sinks: Vec<Arc<dyn Sink>>,
}

type Wait = Box<dyn FnOnce() + Send>;

/// The queue of the thread that waits. `None` if the thread could not start.
static BACKGROUND: PerProcess<OnceLock<Option<Sender<Wait>>>> = PerProcess::new(OnceLock::new);

impl FinalFlush {
    pub(crate) fn wait(self, deadline: Instant) {
        // If the last sample has not come in time, the sinks have nothing to flush, and must not be
        // marked as stuck.
        if self
            .sampled
            .recv_deadline(deadline)
            .is_err_and(|error| error.is_timeout())
        {
            return;
        }
        for sink in self.sinks {
            sink.flush(deadline);
        }
        log::flush(deadline);
    }

    pub(crate) fn wait_in_background(self) {
        if !self.sinks.is_empty()
            && let Some(background) = BACKGROUND.get_or_init(start_background)
        {
            let deadline = Instant::now() + BACKGROUND_TIMEOUT;
            // With a full queue the counts still go out, unless the process exits first.
            let _ = background.try_send(Box::new(move || self.wait(deadline)));
        }
    }
}

fn start_background() -> Option<Sender<Wait>> {
    let (waits, queue) = crossbeam_channel::bounded::<Wait>(limits::LIVE_RUNS);
    flowgauge_probe::spawn("flowgauge-end", move || {
        queue.iter().for_each(|wait| wait())
    })
    .ok()?;
    Some(waits)
}

/// Waits for the waits that have been left to the background, or until `deadline`.
pub(super) fn wait_for_background(deadline: Instant) {
    if let Some(Some(background)) = BACKGROUND.get() {
        let (reached, done) = crossbeam_channel::bounded::<()>(0);
        let _ = background.send_deadline(Box::new(move || drop(reached)), deadline);
        let _ = done.recv_deadline(deadline);
    }
}
