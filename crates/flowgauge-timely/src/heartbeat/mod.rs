//! When a worker last reported, so that the watcher can tell that it has gone silent.

#[cfg(all(feature = "signal", target_os = "linux"))]
mod signal;

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

const IDLE: u64 = u64::MAX;

/// Where a worker's thread is.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(all(feature = "signal", target_os = "linux")), allow(dead_code))]
pub(crate) enum ThreadPosition {
    /// In the operator with this identifier.
    In(usize),
    Outside,
}

/// One worker's heartbeat. It is aligned to cache lines of its own, since the worker writes it at every
/// step.
#[repr(align(128))]
pub(crate) struct Heartbeat {
    pub(crate) worker: usize,
    /// The instant from which the times in the worker's log count.
    pub(crate) timer: Instant,
    /// The log's time of the last report in nanoseconds, or [`IDLE`].
    last_beat: AtomicU64,
    #[cfg(all(feature = "signal", target_os = "linux"))]
    thread: signal::Thread,
}

impl Heartbeat {
    /// Call it on the worker's thread.
    pub(crate) fn new(worker: usize, timer: Instant) -> Self {
        Self {
            worker,
            timer,
            last_beat: AtomicU64::new(IDLE),
            #[cfg(all(feature = "signal", target_os = "linux"))]
            thread: signal::Thread::current(),
        }
    }

    #[inline]
    pub(crate) fn beat(&self, time: Duration) {
        self.last_beat
            .store(time.as_nanos() as u64, Ordering::Relaxed);
    }

    /// Says that the worker is parked or has no dataflow, so that no report is expected.
    #[inline]
    pub(crate) fn mark_idle(&self) {
        self.last_beat.store(IDLE, Ordering::Relaxed);
    }

    /// When the worker last reported, and how long ago that is. `None` while it is idle.
    pub(crate) fn silence(&self, now: Instant) -> Option<(Instant, Duration)> {
        let last_beat =
            Some(self.last_beat.load(Ordering::Relaxed)).filter(|&last_beat| last_beat != IDLE)?;
        let since = self.timer + Duration::from_nanos(last_beat);
        Some((since, now.saturating_duration_since(since)))
    }

    /// Asks the worker's thread where it is. `None` without the `signal` feature, or without an answer.
    #[cfg(all(feature = "signal", target_os = "linux"))]
    pub(crate) fn ask(&self, warn: impl FnOnce(&'static str)) -> Option<ThreadPosition> {
        self.thread.ask(warn)
    }

    #[cfg(not(all(feature = "signal", target_os = "linux")))]
    pub(crate) fn ask(&self, _warn: impl FnOnce(&'static str)) -> Option<ThreadPosition> {
        None
    }

    #[cfg(feature = "signal")]
    pub(crate) fn forbid_signal(&self) {
        #[cfg(target_os = "linux")]
        self.thread.forbid();
    }
}
