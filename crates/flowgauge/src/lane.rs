//! Threads and tasks that several workers share.

#[cfg(feature = "enabled")]
use std::sync::Arc;

use crate::Moment;
#[cfg(feature = "enabled")]
use crate::hooks::LaneCore;

/// A thread or task on which several workers take turns, from [`Run::lane`](crate::Run::lane) or
/// [`Run::thread_lane`](crate::Run::thread_lane).
///
/// At most one worker of a lane is busy at a time, so the diagnosis adds up their shares and the
/// forecast does not treat them as working side by side. Workers [`join`](crate::Worker::join) it.
/// It retires when its last handle and its last worker are gone.
#[derive(Clone)]
pub struct Lane {
    #[cfg(feature = "enabled")]
    pub(crate) core: Arc<LaneCore>,
}
opaque_debug!(Lane);

impl Lane {
    /// Reads the clock.
    #[inline]
    pub fn now(&self) -> Moment {
        on!({ Moment { nanos: self.core.now() } } else { Moment {} })
    }

    /// For workers that report late, as from a buffered log: all that they did before `moment` has
    /// been reported. Their time after it is not counted until the mark moves on, and they show as
    /// silent if it stands still.
    ///
    /// ```
    /// # let run = flowgauge::Run::builder("doc").serve(false).record(false).start()?;
    /// use std::time::Duration;
    ///
    /// let (lane, mut worker) = (run.thread_lane(), run.operator("map").worker());
    /// worker.join(&lane);
    /// lane.known_until(lane.now());
    /// // Later, the log tells of a step.
    /// worker.worked(Duration::from_micros(40), lane.now());
    /// lane.known_until(lane.now());
    /// // The thread is about to sleep, and will report when it wakes.
    /// lane.up_to_date();
    /// # Ok::<(), flowgauge::Error>(())
    /// ```
    #[inline]
    pub fn known_until(&self, moment: Moment) {
        on!({ self.core.cell.set_known_until(Some(moment.nanos)) });
    }

    /// Takes the mark of [`known_until`](Self::known_until) away: each worker goes on doing what it
    /// last reported. That is how a lane begins.
    #[inline]
    pub fn up_to_date(&self) {
        on!({ self.core.cell.set_known_until(None) });
    }

    /// Counts a pause of the lane that was ended by input from outside. Only the lane's own thread
    /// may call it, and once it has, even with zero, it must count every such pause.
    ///
    /// Threads that pause for each other, as at the barriers of a loop, otherwise look like ones that
    /// wait for input.
    #[inline]
    pub fn add_input_wait(&self, length: std::time::Duration) {
        on!({ self.core.cell.add_input_wait(crate::types::nanos(length)) });
    }
}
