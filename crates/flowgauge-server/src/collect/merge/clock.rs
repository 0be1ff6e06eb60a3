//! Where a process's own time lies on the collector's clock.

/// Nanoseconds on the collector's clock. A process may have begun before that clock did.
pub(super) type Time = i128;

/// A clock may be slower than the collector's by one part in this many.
const DRIFT: Time = 1000;

/// Estimates when a process began, without wall clocks. Each message gives an estimate: its arrival
/// less the process's age in it. Network delay can only make that late, so the earliest is kept.
#[derive(Debug)]
pub(super) struct Clock {
    began: Time,
    set_at: Time,
}

impl Clock {
    /// The clock of a process that says at `now` that it is `elapsed` old.
    pub(super) fn new(elapsed: u64, now: Time) -> Self {
        Self {
            began: now - Time::from(elapsed),
            set_at: now,
        }
    }

    /// A sample that was taken at `elapsed` has arrived at `now`.
    pub(super) fn correct(&mut self, elapsed: u64, now: Time) {
        let drift = (now - self.set_at).max(0) / DRIFT;
        self.began = (self.began + drift).min(now - Time::from(elapsed));
        self.set_at = now;
    }

    pub(super) fn began(&self) -> Time {
        self.began
    }

    /// The collector's time when the process is `elapsed` old.
    pub(super) fn at(&self, elapsed: u64) -> Time {
        self.began + Time::from(elapsed)
    }

    /// The process's age at the collector's `time`.
    pub(super) fn elapsed(&self, time: Time) -> u64 {
        length(time - self.began)
    }
}

/// A difference of times, or 0 if it is negative.
pub(super) fn length(nanos: Time) -> u64 {
    nanos.clamp(0, u64::MAX.into()) as u64
}
