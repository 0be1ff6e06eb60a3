//! Time by activity, and its shares.

use std::ops::AddAssign;

use flowgauge_proto as proto;

/// Nanoseconds by activity. Floats, so that no sum over workers can overflow.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Times {
    pub(crate) busy: f64,
    pub(crate) starved_named: f64,
    pub(crate) starved_any: f64,
    pub(crate) starved_outside: f64,
    pub(crate) blocked: f64,
    pub(crate) awaiting: f64,
    pub(crate) runnable: f64,
    pub(crate) paused: f64,
}

impl Times {
    pub(crate) fn starved(&self) -> f64 {
        self.starved_named + self.starved_any + self.starved_outside
    }

    pub(crate) fn lived(&self) -> f64 {
        self.busy + self.starved() + self.blocked + self.awaiting + self.runnable + self.paused
    }

    /// What was added after `earlier`. A counter that fell, as none should, adds 0.
    pub(crate) fn since(&self, earlier: &Self) -> Self {
        self.zip(earlier, |now, before| (now - before).max(0.0))
    }

    fn zip(&self, other: &Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            busy: combine(self.busy, other.busy),
            starved_named: combine(self.starved_named, other.starved_named),
            starved_any: combine(self.starved_any, other.starved_any),
            starved_outside: combine(self.starved_outside, other.starved_outside),
            blocked: combine(self.blocked, other.blocked),
            awaiting: combine(self.awaiting, other.awaiting),
            runnable: combine(self.runnable, other.runnable),
            paused: combine(self.paused, other.paused),
        }
    }
}

impl AddAssign for Times {
    fn add_assign(&mut self, other: Self) {
        *self = self.zip(&other, |first, second| first + second);
    }
}

impl From<&proto::Times> for Times {
    fn from(times: &proto::Times) -> Self {
        Self {
            busy: times.data_nanos as f64 + times.control_nanos as f64,
            starved_named: times.starved_named_nanos as f64,
            starved_any: times.starved_any_nanos as f64,
            starved_outside: times.starved_outside_nanos as f64,
            blocked: times.blocked_nanos as f64,
            awaiting: times.awaiting_nanos as f64,
            runnable: times.runnable_nanos as f64,
            paused: times.paused_nanos as f64,
        }
    }
}

/// The higher of two values, of which either may be unknown.
pub(crate) fn higher(first: Option<f64>, second: Option<f64>) -> Option<f64> {
    first.into_iter().chain(second).reduce(f64::max)
}
