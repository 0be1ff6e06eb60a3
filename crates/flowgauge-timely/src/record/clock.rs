//! From the times in a worker's log to moments on flowgauge's clock.

use std::time::{Duration, Instant};

use flowgauge::{Lane, Moment};

/// The two clocks run at slightly different rates, so they are compared anew this often.
const COMPARE_EVERY: Duration = Duration::from_millis(100);

/// A time in the log as nanoseconds, which are quicker to add and compare than a `Duration`.
#[inline]
pub(super) fn nanos(time: Duration) -> u64 {
    time.as_nanos() as u64
}

/// One instant, read on both clocks. It decides only when a step is shown; the step's length comes from
/// the log.
#[derive(Clone, Copy)]
pub(super) struct LogClock {
    moment: Moment,
    time: Duration,
}

impl LogClock {
    pub(super) fn new(lane: &Lane, time: Duration) -> Self {
        Self {
            moment: lane.now(),
            time,
        }
    }

    #[inline]
    pub(super) fn synchronize(&mut self, lane: &Lane, time: Duration, timer: Instant) {
        if time >= self.time + COMPARE_EVERY {
            // A flush can come well after its time was read, if a tee was slow with the last batch.
            *self = Self::new(lane, timer.elapsed().max(time));
        }
    }

    #[inline]
    pub(super) fn moment(self, time: Duration) -> Moment {
        self.moment + time - self.time
    }
}
