//! What a worker tells the watcher of itself.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

const RESTING: u64 = u64::MAX;

/// It has cache lines of its own, since its worker writes it at every step.
#[repr(align(128))]
pub(crate) struct Beacon {
    pub(crate) worker: usize,
    /// What the times in its log count from.
    pub(crate) timer: Instant,
    /// The time of its last word, in nanoseconds.
    heard: AtomicU64,
    #[cfg(all(feature = "signal", target_os = "linux"))]
    pub(super) thread: super::signal::Thread,
}

impl Beacon {
    /// Call it on the worker's thread.
    pub(crate) fn new(worker: usize, timer: Instant) -> Self {
        Self {
            worker,
            timer,
            heard: AtomicU64::new(RESTING),
            #[cfg(all(feature = "signal", target_os = "linux"))]
            thread: super::signal::Thread::current(),
        }
    }

    #[inline]
    pub(crate) fn heard(&self, time: Duration) {
        self.heard.store(time.as_nanos() as u64, Ordering::Relaxed);
    }

    /// The worker is parked or has no dataflow, so that no word is due.
    #[inline]
    pub(crate) fn rest(&self) {
        self.heard.store(RESTING, Ordering::Relaxed);
    }

    /// When the worker was last heard and how long ago that is, unless it rests.
    pub(super) fn silence(&self, now: Instant) -> Option<(Instant, Duration)> {
        let heard = Some(self.heard.load(Ordering::Relaxed)).filter(|&heard| heard != RESTING)?;
        let since = self.timer + Duration::from_nanos(heard);
        Some((since, now.saturating_duration_since(since)))
    }

    #[cfg(feature = "signal")]
    pub(crate) fn forbid_signal(&self) {
        #[cfg(target_os = "linux")]
        self.thread.forbid();
    }
}
