//! What a gap between a worker's steps was: a wait for input, a wait for other workers, or no wait at all.
//!
//! The log does not say which. A very short gap is only the way from one step to the next. A longer gap is
//! a wait for input if the next step calls a source or has messages that the program sent through an input
//! handle, or if there is no other worker to wait for.

use std::time::Duration;

/// timely's own work between two steps, such as flushing its logs, takes up to this long.
const STEP_OVERHEAD: Duration = Duration::from_micros(3);
/// A gap that is shorter than the step before or after it is no wait either, unless it is long enough for a
/// thread to sleep. The step before counts because the gap begins with the handling of that step's log.
const SHORTEST_SLEEP: Duration = Duration::from_micros(50);

#[derive(Default)]
pub(super) struct InputWaits {
    is_only_worker: bool,
    /// When the worker last left its dataflows. `None` while it is in one, and before the first.
    left_at: Option<Duration>,
    entered_at: Duration,
    /// The time outside its dataflows that has led up to the present step, and the time in them since.
    gap: Duration,
    step: Duration,
    previous_step: Duration,
    has_input: bool,
}

impl InputWaits {
    pub(super) fn new(peers: usize) -> Self {
        let is_only_worker = peers == 1;
        Self {
            is_only_worker,
            has_input: is_only_worker,
            ..Self::default()
        }
    }

    #[inline]
    pub(super) fn leave(&mut self, at: Duration) {
        self.step += at.saturating_sub(self.entered_at);
        self.left_at = Some(at);
    }

    #[inline]
    pub(super) fn enter(&mut self, at: Duration) {
        if let Some(left_at) = self.left_at.take() {
            self.gap += at.saturating_sub(left_at);
            self.entered_at = at;
        }
    }

    /// Whether the present step is known to have input.
    #[inline]
    pub(super) fn has_input(&self) -> bool {
        self.has_input
    }

    /// A source has been called, or the program has sent something from outside its dataflows.
    #[inline]
    pub(super) fn note_input(&mut self) {
        self.has_input = true;
    }

    /// Ends a step. Returns for how long the worker had waited for its input, if it had.
    #[inline]
    pub(super) fn end_step(&mut self) -> Option<Duration> {
        let (gap, step) = (
            std::mem::take(&mut self.gap),
            std::mem::take(&mut self.step),
        );
        // A step in which nothing was called is a part of the gap.
        if gap.is_zero() {
            return None;
        }
        let has_input = std::mem::replace(&mut self.has_input, self.is_only_worker);
        let longer_step = step.max(std::mem::replace(&mut self.previous_step, step));
        (has_input && gap > longer_step.clamp(STEP_OVERHEAD, SHORTEST_SLEEP)).then_some(gap)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The wait before a step, in microseconds.
    fn wait(peers: usize, gap: u64, step: u64, calls_a_source: bool) -> Option<u128> {
        let (mut waits, micros) = (InputWaits::new(peers), Duration::from_micros);
        waits.leave(micros(1000));
        assert_eq!(waits.end_step(), None);
        waits.enter(micros(1000 + gap));
        if calls_a_source {
            waits.note_input();
        }
        waits.leave(micros(1000 + gap + step));
        waits.end_step().map(|wait| wait.as_micros())
    }

    #[test]
    fn the_way_from_one_step_to_the_next_is_no_wait() {
        assert_eq!([wait(1, 2, 1, true), wait(2, 20, 30, true)], [None, None]);
    }

    #[test]
    fn handling_the_log_of_a_long_step_is_no_wait_before_a_short_one() {
        // A closed loop's rounds are a long step and a short one, on a fast machine and on slow ones.
        for slowdown in [1, 10, 40] {
            let (mut waits, mut now) = (InputWaits::new(1), Duration::ZERO);
            waits.leave(now);
            for (gap, step) in [(400, 2_200), (900, 200)].repeat(3) {
                now += Duration::from_nanos(gap * slowdown);
                waits.enter(now);
                now += Duration::from_nanos(step * slowdown);
                waits.leave(now);
                assert_eq!(waits.end_step(), None, "{slowdown} times slower");
            }
        }
    }

    #[test]
    fn a_sleep_or_the_programs_own_work_before_input_is_a_wait_for_input() {
        assert_eq!(
            [wait(2, 500, 600, true), wait(2, 30, 3, true)],
            [Some(500), Some(30)]
        );
    }

    #[test]
    fn a_pause_without_input_is_a_wait_for_other_workers_if_there_are_any() {
        assert_eq!(
            [wait(2, 500, 5, false), wait(1, 500, 5, false)],
            [None, Some(500)]
        );
    }
}
